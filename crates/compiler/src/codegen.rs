//! Translates the IR to machine code with Cranelift, in one pass over each function.
//!
//! Every failed check branches to one cold block that returns a fault. The code must uphold the
//! invariants that `native` states.

use std::collections::HashMap;
use std::fmt::Display;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlagsData, Signature, StackSlotData, StackSlotKind, Type,
    Value,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::ir::{Label, Operand, Operator, Statement, Variable};

use crate::{Array, CompileError};

/// The `extern "C"` methods of one type of sink. Each takes the sink first, and returns whether to stop.
#[repr(C)]
pub(crate) struct Callbacks {
    pub add_move: *const (),
    pub add_range: *const (),
    pub add_parts: *const (),
    pub poll_limits: *const (),
}

const POLL_INTERVAL: i64 = 65_536;
/// What a runtime function returns instead of an undefined or overflowing result.
const FAULT_RESULT: i64 = i64::MIN;

fn convert_error(error: impl Display) -> CompileError {
    CompileError(error.to_string())
}

pub(crate) fn create_module() -> Result<JITModule, CompileError> {
    if usize::BITS != 64 {
        return Err(convert_error("the host does not have 64-bit addresses"));
    }
    let flags = [
        ("opt_level", "speed"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    let builder = JITBuilder::with_flags(&flags, default_libcall_names()).map_err(convert_error)?;
    Ok(JITModule::new(builder))
}

/// Defines one function for each of `bodies`, and returns their addresses.
pub(crate) fn define_functions(
    module: &mut JITModule,
    bodies: &[Vec<Statement>],
    field_count: usize,
    arrays: &[Array],
) -> Result<Vec<*const u8>, CompileError> {
    let mut context = module.make_context();
    let mut builder_context = FunctionBuilderContext::new();
    let mut ids = Vec::new();
    for body in bodies {
        let signature = &mut context.func.signature;
        signature.params = vec![AbiParam::new(I64); 4];
        signature.returns = vec![AbiParam::new(I8).uext()];
        let id = module.declare_anonymous_function(signature).map_err(convert_error)?;
        let builder = FunctionBuilder::new(&mut context.func, &mut builder_context);
        let mut translator = Translator::new(builder, field_count, arrays);
        translator.translate_body(body)?;
        translator.finish().finalize(module.target_config());
        module.define_function(id, &mut context).map_err(convert_error)?;
        module.clear_context(&mut context);
        ids.push(id);
    }
    module.finalize_definitions().map_err(convert_error)?;
    Ok(ids.into_iter().map(|id| module.get_finalized_function(id)).collect())
}

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    arrays: &'a [Array],
    variables: HashMap<Variable, cranelift_frontend::Variable>,
    /// The blocks that follow the enclosing labelled statements.
    exits: HashMap<Label, Block>,
    /// The count of iterations until the next poll.
    countdown: cranelift_frontend::Variable,
    sink: Value,
    callbacks: Value,
    result: Value,
    success: Block,
    fault: Block,
}

impl<'a> Translator<'a> {
    fn new(mut builder: FunctionBuilder<'a>, field_count: usize, arrays: &'a [Array]) -> Self {
        let [entry, success, fault] = std::array::from_fn(|_| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.set_cold_block(fault);
        let [state, sink, callbacks, result] =
            std::array::from_fn(|index| builder.block_params(entry)[index]);
        let countdown = builder.declare_var(I64);
        let mut translator = Self {
            builder,
            arrays,
            variables: HashMap::new(),
            exits: HashMap::new(),
            countdown,
            sink,
            callbacks,
            result,
            success,
            fault,
        };
        translator.reset_countdown();
        for index in 0..field_count {
            let field = translator.load_word(state, 8 * index);
            translator.assign(index as Variable, field);
        }
        translator
    }

    fn finish(mut self) -> FunctionBuilder<'a> {
        self.builder.ins().jump(self.success, &[]);
        for (block, status) in [(self.success, 0), (self.fault, 1)] {
            self.builder.switch_to_block(block);
            let status = self.builder.ins().iconst(I8, status);
            self.builder.ins().return_(&[status]);
        }
        self.builder.seal_all_blocks();
        self.builder
    }

    fn translate_body(&mut self, body: &[Statement]) -> Result<(), CompileError> {
        body.iter().try_for_each(|statement| self.translate_statement(statement))
    }

    fn translate_statement(&mut self, statement: &Statement) -> Result<(), CompileError> {
        let operands = statement.list_operands();
        let values: Vec<_> = operands.iter().map(|&operand| self.read_operand(operand)).collect();
        match statement {
            Statement::Compute(target, operator, _) => {
                let value = self.translate_operator(*operator, &operands, &values);
                self.assign(*target, value);
            }
            Statement::If(_, then, otherwise) => {
                let [other, end] = std::array::from_fn(|_| self.builder.create_block());
                self.jump_unless(values[0], other);
                self.translate_body(then)?;
                self.jump_and_switch(end, other);
                self.translate_body(otherwise)?;
                self.jump_and_switch(end, end);
            }
            Statement::Block(label, body) => {
                let end = self.builder.create_block();
                self.exits.insert(*label, end);
                self.translate_body(body)?;
                self.exits.remove(label);
                self.jump_and_switch(end, end);
            }
            Statement::Exit(label) => {
                let error = || convert_error(format!("no enclosing block has the label {label}"));
                self.leave_block(*self.exits.get(label).ok_or_else(error)?);
            }
            Statement::Loop(body) => {
                let [header, end] = std::array::from_fn(|_| self.builder.create_block());
                self.jump_and_switch(header, header);
                self.translate_body(body)?;
                self.repeat_loop(header, end);
            }
            Statement::For { variable, step, body, .. } => {
                let [header, end] = std::array::from_fn(|_| self.builder.create_block());
                self.assign(*variable, values[0]);
                self.jump_and_switch(header, header);
                let current = self.read_operand(Operand::Variable(*variable));
                let order =
                    if *step > 0 { IntCC::SignedLessThan } else { IntCC::SignedGreaterThan };
                let is_inside = self.builder.ins().icmp(order, current, values[1]);
                self.jump_unless(is_inside, end);
                self.translate_body(body)?;
                let increment = self.create_constant(*step);
                let next = if step.abs() == 1 {
                    self.builder.ins().iadd(current, increment)
                } else {
                    let (next, has_overflow) = self.builder.ins().sadd_overflow(current, increment);
                    self.jump_if(has_overflow, end);
                    next
                };
                self.assign(*variable, next);
                self.repeat_loop(header, end);
            }
            Statement::Move(first) => {
                let (fields, rest) = values.split_at(first.successor.len());
                self.deliver(offset_of!(Callbacks, add_move), fields, rest);
            }
            Statement::Range { first, step, gain_index, .. } => {
                let (successor, rest) = values.split_at(first.successor.len());
                let fields = [successor, &rest[2..2 + step.len()]].concat();
                let [plain, again] =
                    [0, 1].map(|again| self.create_constant(2 * *gain_index as i64 + again));
                let flags = self.builder.ins().select(rest[1], again, plain);
                let arguments = [rest[0], flags, rest[2 + step.len()]];
                self.deliver(offset_of!(Callbacks, add_range), &fields, &arguments);
            }
            Statement::Parts(_) => self.deliver(offset_of!(Callbacks, add_parts), &values, &[]),
            Statement::Return(_) => {
                self.builder.ins().store(MemFlagsData::trusted(), values[0], self.result, 0);
                self.leave_block(self.success);
            }
            Statement::Fault => self.leave_block(self.fault),
        }
        Ok(())
    }

    fn translate_operator(
        &mut self,
        operator: Operator,
        operands: &[Operand],
        values: &[Value],
    ) -> Value {
        let a = values[0];
        let b = *values.get(1).unwrap_or(&a);
        match operator {
            Operator::Copy => a,
            Operator::Add | Operator::Subtract | Operator::Multiply => {
                let (result, has_overflow) = match operator {
                    Operator::Add => self.builder.ins().sadd_overflow(a, b),
                    Operator::Subtract => self.builder.ins().ssub_overflow(a, b),
                    _ => self.builder.ins().smul_overflow(a, b),
                };
                self.jump_if(has_overflow, self.fault);
                result
            }
            Operator::FloorDivide => self.divide(a, b, operands[1]),
            Operator::Modulo => {
                let quotient = self.divide(a, b, operands[1]);
                let product = self.builder.ins().imul(quotient, b);
                self.builder.ins().isub(a, product)
            }
            Operator::ShiftLeft => {
                self.require_constant(IntCC::UnsignedLessThan, b, 64);
                let result = self.builder.ins().ishl(a, b);
                let restored = self.builder.ins().sshr(result, b);
                self.require(IntCC::Equal, restored, a);
                result
            }
            Operator::ShiftRight => {
                self.require_constant(IntCC::SignedGreaterThanOrEqual, b, 0);
                let max_count = self.create_constant(63);
                let count = self.builder.ins().smin(b, max_count);
                self.builder.ins().sshr(a, count)
            }
            Operator::And => self.builder.ins().band(a, b),
            Operator::Or => self.builder.ins().bor(a, b),
            Operator::Xor => self.builder.ins().bxor(a, b),
            Operator::Minimum => self.builder.ins().smin(a, b),
            Operator::Maximum => self.builder.ins().smax(a, b),
            Operator::Less => self.compare(IntCC::SignedLessThan, a, b),
            Operator::LessEqual => self.compare(IntCC::SignedLessThanOrEqual, a, b),
            Operator::Equal => self.compare(IntCC::Equal, a, b),
            Operator::NotEqual => self.compare(IntCC::NotEqual, a, b),
            Operator::Select => self.builder.ins().select(a, b, values[2]),
            Operator::Power => self.call_runtime(compute_power as *const (), &[a, b]),
            Operator::Gcd => self.call_runtime(compute_gcd as *const (), &[a, b]),
            Operator::SquareRoot => self.call_runtime(compute_square_root as *const (), &[a]),
            Operator::BitCount => {
                let magnitude = self.builder.ins().iabs(a);
                self.builder.ins().popcnt(magnitude)
            }
            Operator::BitLength => {
                let magnitude = self.builder.ins().iabs(a);
                let zero_count = self.builder.ins().clz(magnitude);
                let width = self.create_constant(64);
                self.builder.ins().isub(width, zero_count)
            }
            Operator::Index => {
                if !matches!(operands[1], Operand::Constant(0..)) {
                    self.require_constant(IntCC::SignedGreaterThanOrEqual, b, 0);
                }
                let sign = self.extract_sign(a);
                let offset = self.builder.ins().band(sign, b);
                let index = self.builder.ins().iadd(a, offset);
                self.require(IntCC::UnsignedLessThan, index, b);
                index
            }
            Operator::Check => {
                self.require(IntCC::SignedGreaterThanOrEqual, a, b);
                self.require(IntCC::SignedLessThanOrEqual, a, values[2]);
                a
            }
            Operator::Load(array) => self.load_element(&self.arrays[array], a),
            Operator::Contains(array) => {
                let address = std::ptr::from_ref(&self.arrays[array]).expose_provenance();
                let array = self.create_constant(address as i64);
                self.call_runtime(search_array as *const (), &[array, a])
            }
        }
    }

    /// Divides and rounds down. For a positive divisor and a negative dividend, that equals the
    /// complement of the unsigned quotient of the dividend's complement.
    fn divide(&mut self, dividend: Value, divisor: Value, divisor_operand: Operand) -> Value {
        let sign = self.extract_sign(dividend);
        let magnitude = self.builder.ins().bxor(dividend, sign);
        if let Operand::Constant(constant @ 1..) = divisor_operand {
            if constant.count_ones() == 1 {
                let count = self.create_constant(constant.trailing_zeros().into());
                return self.builder.ins().sshr(dividend, count);
            }
            let quotient = self.builder.ins().udiv(magnitude, divisor);
            return self.builder.ins().bxor(quotient, sign);
        }
        let [wide, end] = std::array::from_fn(|_| self.builder.create_block());
        let result = self.builder.declare_var(I64);
        self.jump_unless(divisor, self.fault);

        // A 32-bit division is several times faster on many processors.
        let bits = self.builder.ins().bor(magnitude, divisor);
        let count = self.create_constant(32);
        let high_bits = self.builder.ins().ushr(bits, count);
        self.jump_if(high_bits, wide);
        let [a, b] = [magnitude, divisor].map(|value| self.builder.ins().ireduce(I32, value));
        let quotient = self.builder.ins().udiv(a, b);
        let quotient = self.builder.ins().uextend(I64, quotient);
        let quotient = self.builder.ins().bxor(quotient, sign);
        self.builder.def_var(result, quotient);
        self.jump_and_switch(end, wide);

        // `sdiv` traps on `i64::MIN / -1`, the only operands for which both masks are 0.
        let min = self.create_constant(i64::MIN);
        let dividend_mask = self.builder.ins().bxor(dividend, min);
        let divisor_mask = self.builder.ins().bnot(divisor);
        let mask = self.builder.ins().bor(dividend_mask, divisor_mask);
        self.jump_unless(mask, self.fault);
        let truncated = self.builder.ins().sdiv(dividend, divisor);
        let product = self.builder.ins().imul(truncated, divisor);
        let is_inexact = self.compare(IntCC::NotEqual, product, dividend);
        let signs = self.builder.ins().bxor(dividend, divisor);
        let is_negative = self.extract_sign(signs);
        let correction = self.builder.ins().band(is_inexact, is_negative);
        let quotient = self.builder.ins().isub(truncated, correction);
        self.builder.def_var(result, quotient);
        self.jump_and_switch(end, end);
        self.builder.use_var(result)
    }

    fn load_element(&mut self, array: &Array, index: Value) -> Value {
        self.require_constant(IntCC::UnsignedLessThan, index, array.len() as i64);
        let base = self.create_constant(array.address() as i64);
        let width = self.create_constant(array.width() as i64);
        let offset = self.builder.ins().imul(index, width);
        let address = self.builder.ins().iadd(base, offset);
        let element_type = Type::int_with_byte_size(array.width() as u16).unwrap_or(I8);
        let flags = MemFlagsData::new().with_notrap();
        let element = self.builder.ins().load(element_type, flags, address, 0);
        match (element_type, array.is_signed()) {
            (I64, _) => element,
            (_, true) => self.builder.ins().sextend(I64, element),
            (_, false) => self.builder.ins().uextend(I64, element),
        }
    }

    /// Calls the callback at `offset` with `fields` on the stack, and returns if it says to stop.
    fn deliver(&mut self, offset: usize, fields: &[Value], rest: &[Value]) {
        let size = 8 * fields.len().max(1) as u32;
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3);
        let slot = self.builder.create_sized_stack_slot(slot);
        let address = self.builder.ins().stack_addr(I64, slot, 0);
        for (index, &field) in (0_i32..).zip(fields) {
            self.builder.ins().store(MemFlagsData::trusted(), field, address, 8 * index);
        }
        let count = self.create_constant(fields.len() as i64);
        let callback = self.load_word(self.callbacks, offset);
        let should_stop = self.call(callback, &[&[self.sink, address, count], rest].concat(), I8);
        self.jump_if(should_stop, self.success);
    }

    /// Jumps back to `header`, polling when the countdown reaches 0, and continues in `end`.
    fn repeat_loop(&mut self, header: Block, end: Block) {
        let countdown = self.builder.use_var(self.countdown);
        let one = self.create_constant(1);
        let countdown = self.builder.ins().isub(countdown, one);
        self.builder.def_var(self.countdown, countdown);
        let poll = self.builder.create_block();
        self.builder.set_cold_block(poll);
        self.builder.ins().brif(countdown, header, &[], poll, &[]);
        self.builder.switch_to_block(poll);
        let callback = self.load_word(self.callbacks, offset_of!(Callbacks, poll_limits));
        let should_stop = self.call(callback, &[self.sink], I8);
        self.reset_countdown();
        self.builder.ins().brif(should_stop, self.fault, &[], header, &[]);
        self.builder.switch_to_block(end);
    }

    fn reset_countdown(&mut self) {
        let interval = self.create_constant(POLL_INTERVAL);
        self.builder.def_var(self.countdown, interval);
    }

    fn call_runtime(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let function = self.create_constant(function.expose_provenance() as i64);
        let result = self.call(function, arguments, I64);
        self.require_constant(IntCC::NotEqual, result, FAULT_RESULT);
        result
    }

    fn call(&mut self, function: Value, arguments: &[Value], result_type: Type) -> Value {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        signature.params = vec![AbiParam::new(I64); arguments.len()];
        signature.returns = vec![AbiParam::new(result_type)];
        let signature = self.builder.import_signature(signature);
        let call = self.builder.ins().call_indirect(signature, function, arguments);
        self.builder.inst_results(call)[0]
    }

    fn declare_variable(&mut self, variable: Variable) -> cranelift_frontend::Variable {
        *self.variables.entry(variable).or_insert_with(|| self.builder.declare_var(I64))
    }

    fn assign(&mut self, variable: Variable, value: Value) {
        let variable = self.declare_variable(variable);
        self.builder.def_var(variable, value);
    }

    fn read_operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Constant(value) => self.create_constant(value),
            Operand::Variable(variable) => {
                let variable = self.declare_variable(variable);
                self.builder.use_var(variable)
            }
        }
    }

    fn create_constant(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    fn load_word(&mut self, address: Value, offset: usize) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, offset as i32)
    }

    /// Returns -1 if `value` is negative, else 0.
    fn extract_sign(&mut self, value: Value) -> Value {
        let count = self.create_constant(63);
        self.builder.ins().sshr(value, count)
    }

    fn compare(&mut self, order: IntCC, left: Value, right: Value) -> Value {
        let flag = self.builder.ins().icmp(order, left, right);
        self.builder.ins().uextend(I64, flag)
    }

    /// Faults unless `left` and `right` are in `order`.
    fn require(&mut self, order: IntCC, left: Value, right: Value) {
        let flag = self.builder.ins().icmp(order, left, right);
        self.jump_unless(flag, self.fault);
    }

    fn require_constant(&mut self, order: IntCC, left: Value, right: i64) {
        let right = self.create_constant(right);
        self.require(order, left, right);
    }

    fn jump_if(&mut self, condition: Value, target: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, target, &[], next, &[]);
        self.builder.seal_block(next);
        self.builder.switch_to_block(next);
    }

    fn jump_unless(&mut self, condition: Value, target: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, next, &[], target, &[]);
        self.builder.seal_block(next);
        self.builder.switch_to_block(next);
    }

    fn jump_and_switch(&mut self, target: Block, next: Block) {
        self.builder.ins().jump(target, &[]);
        self.builder.switch_to_block(next);
    }

    /// Jumps to `target`. Any statements that follow go to an unreachable block.
    fn leave_block(&mut self, target: Block) {
        let unreachable = self.builder.create_block();
        self.jump_and_switch(target, unreachable);
    }
}

extern "C" fn compute_power(base: i64, exponent: i64) -> i64 {
    let power = u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent));
    power.unwrap_or(FAULT_RESULT)
}

extern "C" fn compute_gcd(left: i64, right: i64) -> i64 {
    let mut pair = (left.unsigned_abs(), right.unsigned_abs());
    while pair.1 != 0 {
        pair = (pair.1, pair.0 % pair.1);
    }
    i64::try_from(pair.0).unwrap_or(FAULT_RESULT)
}

extern "C" fn compute_square_root(value: i64) -> i64 {
    value.checked_isqrt().unwrap_or(FAULT_RESULT)
}

extern "C" fn search_array(array: &Array, value: i64) -> i64 {
    array.contains(value).into()
}
