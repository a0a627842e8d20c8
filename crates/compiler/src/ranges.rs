//! Replaces loops whose successors are piecewise linear in the loop variable by ranges.
//!
//! The new loop runs the body once for each linear piece. It computes every value at the first
//! iteration of the piece, together with its slope: its change from one iteration to the next. Each
//! comparison, minimum and maximum shortens the piece to the iterations in which its outcome stays
//! the same. All iterations of a piece thus take one path through the body, and the move on that
//! path is a range. The analysis generates code for each path, up to `MAX_BRANCH_COUNT` branches.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::emitter::{Emitter, ONE, ZERO};
use crate::gain::{Form, Term, split_gain};
use crate::ir::Operand::Constant;
use crate::ir::{Label, Move, Operand, Operator, Statement, Variable, list_statements};
use crate::liveness::{count_reads, remove_dead_copies};
use crate::{Array, LoopNote};

/// A loop with constant bounds and at most this many iterations is faster as single moves.
const MAX_SHORT_LENGTH: i128 = 4;
const MAX_BRANCH_COUNT: usize = 32;
/// A larger form becomes an opaque term, since repeated substitution grows exponentially.
const MAX_TERM_COUNT: usize = 64;

type Reason = &'static str;
const CARRIED_VALUE: Reason = "a variable keeps its value after an iteration";

/// The least and the greatest possible value.
type Bounds = (i128, i128);
const UNBOUNDED: Bounds = (i128::MIN, i128::MAX);

/// The results of [`replace_loops`].
pub(crate) struct Analysis {
    /// The functions of the successor, of which the first is 0.
    pub gain_functions: Vec<Form>,
    pub notes: Vec<LoopNote>,
}

/// Replaces every loop of `body` that is a range.
pub(crate) fn replace_loops(
    body: &mut Vec<Statement>,
    field_count: usize,
    arrays: &[Array],
) -> Analysis {
    remove_dead_copies(body);
    let statements = list_statements(body);
    let read_counts = count_reads(&statements);
    let ids = statements.iter().filter_map(|statement| match statement {
        Statement::Block(label, _) => Some(*label),
        _ => statement.target(),
    });
    let max_id = ids.chain(read_counts.keys().copied()).fold(field_count as u32, u32::max);
    let analysis = Analysis { gain_functions: vec![Form::default()], notes: Vec::new() };
    let mut pass = Pass { arrays, read_counts, emitter: Emitter::new(max_id + 1), analysis };
    pass.visit_body(body);
    pass.analysis
}

struct Pass<'a> {
    arrays: &'a [Array],
    read_counts: HashMap<Variable, usize>,
    emitter: Emitter,
    analysis: Analysis,
}

impl Pass<'_> {
    fn visit_body(&mut self, body: &mut [Statement]) {
        for statement in body {
            let gain_function_count = self.analysis.gain_functions.len();
            match self.convert_loop(statement) {
                Ok(Some(replacement)) => {
                    *statement = replacement;
                    continue;
                }
                Ok(None) => {}
                Err(reason) => {
                    self.analysis.gain_functions.truncate(gain_function_count);
                    if let Statement::For { line: Some(line), body, .. } = statement {
                        let note = LoopNote { line: *line, reason };
                        if has_direct_move(body) && !self.analysis.notes.contains(&note) {
                            self.analysis.notes.push(note);
                        }
                    }
                }
            }
            statement.bodies_mut().into_iter().for_each(|inner| self.visit_body(inner));
        }
    }

    /// Returns the loop over the pieces of `statement`, or `None` if it is no candidate.
    fn convert_loop(&mut self, statement: &Statement) -> Result<Option<Statement>, Reason> {
        let &Statement::For { variable, start, stop, step, ref body, .. } = statement else {
            return Ok(None);
        };
        if let (Constant(start), Constant(stop)) = (start, stop) {
            let distance = (i128::from(stop) - i128::from(start)) * i128::from(step.signum());
            if distance <= MAX_SHORT_LENGTH * i128::from(step).abs() {
                return Ok(None);
            }
        }
        let statements = list_statements(body);
        let assigned: HashSet<_> = statements.iter().filter_map(|inner| inner.target()).collect();
        let inner_counts = count_reads(&statements);
        if assigned.iter().any(|target| inner_counts.get(target) != self.read_counts.get(target)) {
            return Err(CARRIED_VALUE);
        }

        let emitter = &mut self.emitter;
        let [end, remaining, last] = std::array::from_fn(|_| emitter.allocate_id());
        let mut tracer = Tracer {
            arrays: self.arrays,
            gain_functions: &mut self.analysis.gain_functions,
            assigned,
            variable,
            step,
            end,
            remaining,
            last,
            branch_count: 0,
        };
        let mut path = Path { pending: body.iter().rev().map(Ok).collect(), ..Path::default() };
        let counter = path.add_leaf(variable, Some(Constant(step)));
        path.values.insert(variable, counter);
        let mut result = Ok(());
        let code = emitter.collect(|emitter| {
            let (low, high) = if step > 0 { (start, stop) } else { (stop, start) };
            let is_empty = emitter.compute(Operator::LessEqual, &[high, low]);
            emitter.code.push(Statement::If(is_empty, vec![Statement::Exit(end)], Vec::new()));
            let distance = emitter.subtract(high, low);
            let distance = emitter.subtract(distance, ONE);
            let stride = Constant(step.saturating_abs());
            let count = emitter.compute(Operator::FloorDivide, &[distance, stride]);
            emitter.assign(remaining, count);
            emitter.assign(variable, start);
            let piece = emitter.collect(|emitter| {
                emitter.assign(last, Operand::Variable(remaining));
                result = tracer.trace_path(emitter, path);
            });
            emitter.code.push(Statement::Loop(piece));
        });
        result.map(|()| Some(Statement::Block(end, code)))
    }
}

/// Whether `body` has a move outside its inner loops.
fn has_direct_move(body: &[Statement]) -> bool {
    body.iter().any(|statement| match statement {
        Statement::If(_, then, otherwise) => has_direct_move(then) || has_direct_move(otherwise),
        Statement::Block(_, body) => has_direct_move(body),
        _ => matches!(statement, Statement::Move(_)),
    })
}

/// What is known of a value throughout one piece.
#[derive(Clone)]
struct Value {
    /// The value at the first iteration.
    first: Operand,
    /// `None` if the value is not linear.
    slope: Option<Operand>,
    form: Form,
    bounds: Bounds,
}

impl Value {
    fn from_constant(value: i64) -> Self {
        let form = Form::from_constant(value);
        let bounds = (value.into(), value.into());
        Self { first: Constant(value), slope: Some(ZERO), form, bounds }
    }

    fn is_invariant(&self) -> bool {
        self.slope == Some(ZERO)
    }
}

/// The state of the analysis on one path through the body.
#[derive(Clone, Default)]
struct Path<'a> {
    /// A stack of the statements still to run. `Err` marks the end of a block.
    pending: Vec<Result<&'a Statement, Label>>,
    values: HashMap<Variable, Value>,
    terms: BTreeMap<Term, Value>,
    /// The outcomes of the branches taken.
    conditions: Vec<(Operand, bool)>,
    /// Operations to repeat at the last iteration, each with the slope of its first operand.
    checks: Vec<(Operator, Vec<Operand>, Operand)>,
    has_unchecked_operation: bool,
    /// The successor, the gain and the `again` flag of the move.
    found_move: Option<(Vec<Value>, Value, Value)>,
    is_shortened: bool,
}

impl Path<'_> {
    /// Adds a term for the value of `variable`.
    fn add_leaf(&mut self, variable: Variable, slope: Option<Operand>) -> Value {
        let term = Term::Variable(variable);
        let first = Operand::Variable(variable);
        let value = Value { first, slope, form: term.clone().into(), bounds: UNBOUNDED };
        self.terms.insert(term, value.clone());
        value
    }
}

/// Generates the code of one piece.
struct Tracer<'a> {
    arrays: &'a [Array],
    gain_functions: &'a mut Vec<Form>,
    /// The variables that the body assigns.
    assigned: HashSet<Variable>,
    variable: Variable,
    step: i64,
    /// The block around the loop.
    end: Label,
    /// The count of iterations after the first of the piece: in the loop, and in the piece.
    remaining: Variable,
    last: Variable,
    branch_count: usize,
}

impl Tracer<'_> {
    fn trace_path(&mut self, emitter: &mut Emitter, mut path: Path) -> Result<(), Reason> {
        while let Some(next) = path.pending.pop() {
            let Ok(statement) = next else { continue };
            let operands = statement.list_operands().into_iter();
            let inputs = operands.map(|operand| self.read_operand(&mut path, operand));
            let mut inputs = inputs.collect::<Result<Vec<_>, _>>()?;
            match statement {
                Statement::Compute(target, operator, _) => {
                    let value = self.apply_operator(emitter, &mut path, *operator, inputs)?;
                    path.values.insert(*target, value);
                }
                Statement::If(_, then, otherwise) => {
                    return self.trace_branch(emitter, path, &inputs[0], [otherwise, then]);
                }
                Statement::Block(label, body) => {
                    path.pending.push(Err(*label));
                    path.pending.extend(body.iter().rev().map(Ok));
                }
                Statement::Exit(label) if path.pending.contains(&Err(*label)) => {
                    while path.pending.pop() != Some(Err(*label)) {}
                }
                Statement::Exit(_) | Statement::Fault => {
                    if path.found_move.is_some() {
                        emitter.assign(self.last, ZERO);
                        self.emit_range(emitter, &mut path)?;
                    }
                    emitter.code.push(statement.clone());
                    return Ok(());
                }
                Statement::Move(_) if path.found_move.is_none() => {
                    let rest = inputs.split_off(inputs.len() - 2);
                    path.found_move = Some((inputs, rest[0].clone(), rest[1].clone()));
                }
                Statement::Loop(_) | Statement::For { .. } => return Err("it contains a loop"),
                _ => return Err("an iteration has more than one move"),
            }
        }
        self.finish_piece(emitter, path)
    }

    /// Continues with `bodies[1]` if `condition` holds, and with `bodies[0]` if not.
    fn trace_branch<'a>(
        &mut self,
        emitter: &mut Emitter,
        mut path: Path<'a>,
        condition: &Value,
        bodies: [&'a [Statement]; 2],
    ) -> Result<(), Reason> {
        let slope = condition.slope.ok_or("a condition is not linear in the loop variable")?;
        let tested = match path.conditions.iter().find(|known| known.0 == condition.first) {
            Some(&(_, outcome)) => Constant(outcome.into()),
            None => condition.first,
        };
        if !matches!(tested, Constant(_)) {
            self.shorten_at_zero(emitter, &mut path, tested, slope);
            self.branch_count += 1;
        }
        if self.branch_count > MAX_BRANCH_COUNT {
            return Err("it has too many conditions");
        }
        let mut result = Ok(());
        emitter.branch(tested, |emitter, outcome| {
            let mut path = path.clone();
            path.conditions.push((tested, outcome));
            path.pending.extend(bodies[usize::from(outcome)].iter().rev().map(Ok));
            result = result.and_then(|()| self.trace_path(emitter, path));
        });
        result
    }

    fn read_operand(&self, path: &mut Path, operand: Operand) -> Result<Value, Reason> {
        match operand {
            Constant(value) => Ok(Value::from_constant(value)),
            Operand::Variable(variable) => match path.values.get(&variable) {
                Some(value) => Ok(value.clone()),
                None if self.assigned.contains(&variable) => Err(CARRIED_VALUE),
                None => Ok(path.add_leaf(variable, Some(ZERO))),
            },
        }
    }

    fn apply_operator(
        &self,
        emitter: &mut Emitter,
        path: &mut Path,
        operator: Operator,
        mut inputs: Vec<Value>,
    ) -> Result<Value, Reason> {
        if operator == Operator::Copy {
            return Ok(inputs.swap_remove(0));
        }
        let term = Term::Apply(operator, inputs.iter().map(|input| input.form.clone()).collect());
        if let Some(value) = path.terms.get(&term) {
            return Ok(value.clone());
        }
        let operands: Vec<_> = inputs.iter().map(|input| input.first).collect();
        let first = emitter.compute(operator, &operands);
        let slope = if inputs.iter().all(Value::is_invariant) {
            Some(ZERO)
        } else {
            record_check(path, operator, &inputs);
            self.compute_slope(emitter, path, operator, &inputs, first)
        };
        let linear_form = match (operator, &inputs[..]) {
            (Operator::Check, _) => return Ok(inputs.swap_remove(0)),
            (Operator::Add, [a, b]) => a.form.clone().add_scaled(&b.form, 1),
            (Operator::Subtract, [a, b]) => a.form.clone().add_scaled(&b.form, -1),
            (
                Operator::Multiply,
                [a, Value { first: Constant(factor), slope: Some(ZERO), .. }]
                | [Value { first: Constant(factor), slope: Some(ZERO), .. }, a],
            ) => Form::default().add_scaled(&a.form, *factor),
            _ => None,
        };
        let form = linear_form.unwrap_or_else(|| term.clone().into());
        let mut value =
            Value { first, slope, form, bounds: self.compute_bounds(operator, &inputs) };
        if value.form.count_terms() > MAX_TERM_COUNT {
            let variable = emitter.allocate_id();
            emitter.assign(variable, first);
            value.form = path.add_leaf(variable, slope).form;
        }
        path.terms.insert(term, value.clone());
        Ok(value)
    }

    fn compute_bounds(&self, operator: Operator, inputs: &[Value]) -> Bounds {
        let bounds: Vec<_> = inputs.iter().map(|input| input.bounds).collect();
        let combine = |combine: fn(i128, i128) -> Option<i128>| {
            let (a, b) = (bounds[0], bounds[1]);
            let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)];
            corners.into_iter().try_fold((i128::MAX, i128::MIN), |(low, high), (a, b)| {
                combine(a, b).map(|corner| (low.min(corner), high.max(corner)))
            })
        };
        let result = match operator {
            Operator::Load(array) => {
                let (low, high) = self.arrays[array].compute_bounds();
                Some((low.into(), high.into()))
            }
            _ if bounds.contains(&UNBOUNDED) => None,
            Operator::Add => combine(i128::checked_add),
            Operator::Subtract => combine(i128::checked_sub),
            Operator::Multiply => combine(i128::checked_mul),
            _ => None,
        };
        result.unwrap_or(UNBOUNDED)
    }

    /// Returns the slope of `result`, after shortening the piece to where it is linear.
    fn compute_slope(
        &self,
        emitter: &mut Emitter,
        path: &mut Path,
        operator: Operator,
        inputs: &[Value],
        result: Operand,
    ) -> Option<Operand> {
        use Operator::*;
        let slopes = inputs.iter().map(|input| input.slope).collect::<Option<Vec<_>>>()?;
        match operator {
            Add | Subtract => Some(emitter.compute(operator, &slopes)),
            Multiply => {
                let factor = inputs.iter().position(Value::is_invariant)?;
                Some(emitter.compute(Multiply, &[inputs[factor].first, slopes[1 - factor]]))
            }
            Select => {
                self.shorten_at_zero(emitter, path, inputs[0].first, slopes[0]);
                Some(emitter.compute(Select, &[inputs[0].first, slopes[1], slopes[2]]))
            }
            Less | LessEqual | Equal | NotEqual | Minimum | Maximum => {
                let difference = emitter.subtract(inputs[0].first, inputs[1].first);
                let slope = emitter.subtract(slopes[0], slopes[1]);
                match operator {
                    Less => self.shorten_at_sign(emitter, path, result, difference, slope, [0, 1]),
                    LessEqual => {
                        self.shorten_at_sign(emitter, path, result, difference, slope, [1, 0]);
                    }
                    Equal | NotEqual => self.shorten_at_zero(emitter, path, difference, slope),
                    _ => {
                        // At a tie, the slopes decide, which gives the longer piece.
                        let sign = emitter.compute(Select, &[difference, difference, slope]);
                        let is_less = emitter.compute(Less, &[sign, ZERO]);
                        self.shorten_at_sign(emitter, path, is_less, difference, slope, [0, 0]);
                        let chosen = usize::from(operator == Maximum);
                        let choices = [is_less, slopes[chosen], slopes[1 - chosen]];
                        return Some(emitter.compute(Select, &choices));
                    }
                }
                Some(ZERO)
            }
            _ => None,
        }
    }

    /// Shortens the piece so that `value` stays at most `-margins[1]` if `is_negative` holds, and
    /// at least `margins[0]` if not.
    fn shorten_at_sign(
        &self,
        emitter: &mut Emitter,
        path: &mut Path,
        is_negative: Operand,
        value: Operand,
        slope: Operand,
        margins: [i64; 2],
    ) {
        if slope == ZERO {
            return;
        }
        path.is_shortened = true;
        emitter.branch(is_negative, |emitter, is_negative| {
            let rate = if is_negative { slope } else { emitter.subtract(ZERO, slope) };
            let is_approaching = emitter.compute(Operator::Less, &[ZERO, rate]);
            emitter.branch(is_approaching, |emitter, is_approaching| {
                if is_approaching {
                    let distance = match is_negative {
                        true => emitter.subtract(Constant(-margins[1]), value),
                        false => emitter.subtract(value, Constant(margins[0])),
                    };
                    let count = emitter.compute(Operator::FloorDivide, &[distance, rate]);
                    let operands = vec![Operand::Variable(self.last), count];
                    emitter.code.push(Statement::Compute(self.last, Operator::Minimum, operands));
                }
            });
        });
    }

    /// Shortens the piece so that `value` is 0 in all its iterations or in none.
    fn shorten_at_zero(
        &self,
        emitter: &mut Emitter,
        path: &mut Path,
        value: Operand,
        slope: Operand,
    ) {
        if slope == ZERO {
            return;
        }
        path.is_shortened = true;
        emitter.branch(value, |emitter, is_nonzero| {
            if is_nonzero {
                let is_negative = emitter.compute(Operator::Less, &[value, ZERO]);
                self.shorten_at_sign(emitter, path, is_negative, value, slope, [1, 1]);
            } else {
                let operands = [slope, ZERO, Operand::Variable(self.last)];
                let last = emitter.compute(Operator::Select, &operands);
                emitter.assign(self.last, last);
            }
        });
    }

    /// Checks the last iteration of the piece, delivers its range, and advances to the next piece.
    fn finish_piece(&mut self, emitter: &mut Emitter, mut path: Path) -> Result<(), Reason> {
        let last = Operand::Variable(self.last);
        for (operator, mut operands, slope) in std::mem::take(&mut path.checks) {
            operands[0] = emitter.add_product(operands[0], last, slope);
            emitter.compute(operator, &operands);
        }
        self.emit_range(emitter, &mut path)?;
        if path.has_unchecked_operation {
            return Err("an operation could fail between the first and the last iteration");
        }
        let exit = Statement::Exit(self.end);
        if !path.is_shortened {
            emitter.code.push(exit);
            return Ok(());
        }
        let remaining = Operand::Variable(self.remaining);
        let is_final = emitter.compute(Operator::Equal, &[last, remaining]);
        emitter.code.push(Statement::If(is_final, vec![exit], Vec::new()));
        let length = emitter.compute(Operator::Add, &[last, ONE]);
        let remaining = emitter.subtract(remaining, length);
        emitter.assign(self.remaining, remaining);
        let next =
            emitter.add_product(Operand::Variable(self.variable), length, Constant(self.step));
        emitter.assign(self.variable, next);
        Ok(())
    }

    fn emit_range(&mut self, emitter: &mut Emitter, path: &mut Path) -> Result<(), Reason> {
        let Some((successor, gain, again)) = path.found_move.take() else { return Ok(()) };
        let step: Option<Vec<_>> = successor.iter().map(|field| field.slope).collect();
        let step = step.ok_or("the successor is not piecewise linear in the loop variable")?;
        if !again.is_invariant() {
            return Err("whether the player moves again depends on the loop variable");
        }
        let (gain, function) = self
            .emit_invariant_gain(emitter, path, &successor, gain)
            .ok_or("the gain is not an invariant plus a function of the successor")?;
        let known_index = self.gain_functions.iter().position(|known| *known == function);
        let gain_index = known_index.unwrap_or_else(|| {
            self.gain_functions.push(function);
            self.gain_functions.len() - 1
        });
        let last = Operand::Variable(self.last);
        for (field, &slope) in successor.iter().zip(&step) {
            // Computing the last successor checks it for overflow.
            emitter.add_product(field.first, last, slope);
        }
        let length = emitter.compute(Operator::Add, &[last, ONE]);
        let successor = successor.iter().map(|field| field.first).collect();
        let first = Move { successor, gain, again: again.first };
        emitter.code.push(Statement::Range { first, step, length, gain_index });
        Ok(())
    }

    /// Computes the invariant part of `gain`, and returns it with the function of the successor.
    fn emit_invariant_gain(
        &self,
        emitter: &mut Emitter,
        path: &Path,
        successor: &[Value],
        gain: Value,
    ) -> Option<(Operand, Form)> {
        if gain.is_invariant() {
            return Some((gain.first, Form::default()));
        }
        let is_invariant = |term: &Term| {
            *term == Term::One || path.terms.get(term).is_some_and(Value::is_invariant)
        };
        let fields: Vec<_> = successor.iter().map(|field| &field.form).collect();
        if let Some((invariant, function)) = split_gain(&gain.form, &fields, is_invariant) {
            let sum = invariant.0.iter().fold(ZERO, |sum, (term, &coefficient)| {
                let value = path.terms.get(term).map_or(ONE, |value| value.first);
                emitter.add_product(sum, value, Constant(coefficient))
            });
            return Some((sum, function));
        }
        // A field `a * x + b`, divided by `a`, differs from the loop variable `x` by an invariant.
        let counter = Term::Variable(self.variable);
        let get_coefficient = |form: &Form| {
            let is_linear = form.0.keys().all(|term| *term == counter || is_invariant(term));
            form.0.get(&counter).copied().filter(|_| is_linear)
        };
        let factor = get_coefficient(&gain.form)?;
        let (index, divisor) =
            (0..).zip(fields).find_map(|(index, form)| Some((index, get_coefficient(form)?)))?;
        let operands = [successor[index as usize].first, Constant(divisor)];
        let quotient = emitter.compute(Operator::FloorDivide, &operands);
        let invariant = emitter.add_product(gain.first, quotient, Constant(factor.checked_neg()?));
        let forms = vec![Term::Field(index).into(), Form::from_constant(divisor)];
        let quotient = Term::Apply(Operator::FloorDivide, forms).into();
        Some((invariant, Form::default().add_scaled(&quotient, factor)?))
    }
}

/// Records what shows that an operation on varying inputs is defined in every iteration of a
/// piece, given that it is in the first.
fn record_check(path: &mut Path, operator: Operator, inputs: &[Value]) {
    use Operator::*;
    let (low, high) = inputs[0].bounds;
    let is_proven = match operator {
        FloorDivide | Modulo | Power | ShiftLeft | ShiftRight => inputs[1].is_invariant(),
        SquareRoot => low >= 0,
        Index => low >= 0 && high < inputs[1].bounds.0,
        Check => inputs[1].bounds.1 <= low && high <= inputs[2].bounds.0,
        _ => true,
    };
    match inputs[0].slope {
        _ if is_proven => {}
        Some(slope) if inputs[1..].iter().all(Value::is_invariant) => {
            path.checks.push((operator, inputs.iter().map(|input| input.first).collect(), slope));
        }
        _ => path.has_unchecked_operation = true,
    }
}
