//! The reference: an interpreter of the IR that runs every iteration, on 128-bit integers.
//!
//! A range need not fault where an intermediate value of a later iteration exceeds 64 bits, but its
//! moves must then be those of exact arithmetic.

use stone_compiler::{Label, Operand, Operator, Statement};

use crate::notation::ARRAYS;

pub const MAX_ITERATION_COUNT: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExactMove {
    pub successor: [i128; 3],
    pub gain: i128,
    pub again: bool,
}

/// Why a body did not run to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Exit(Label),
    /// An operation is undefined, or a `Fault` statement ran.
    Fault,
    /// A value exceeded 128 bits, or the loops `MAX_ITERATION_COUNT`. Later moves are unknown.
    Limit,
}

#[derive(Default)]
pub struct Interpreter {
    pub moves: Vec<ExactMove>,
    /// The greatest absolute value that was read or assigned.
    pub max_magnitude: u128,
    variables: Vec<i128>,
    iteration_count: usize,
}

impl Interpreter {
    pub fn new(state: [i64; 3]) -> Self {
        Self { variables: state.map(i128::from).into(), ..Self::default() }
    }

    pub fn run_body(&mut self, body: &[Statement]) -> Result<(), Stop> {
        for statement in body {
            match statement {
                Statement::Compute(target, operator, operands) => {
                    let mut values = [0; 3];
                    for index in 0..operands.len() {
                        values[index] = self.read_operand(operands[index]);
                    }
                    self.assign_variable(*target, apply_operator(*operator, values)?);
                }
                Statement::If(condition, then, otherwise) => {
                    let is_true = self.read_operand(*condition) != 0;
                    self.run_body(if is_true { then } else { otherwise })?;
                }
                Statement::Block(label, body) => match self.run_body(body) {
                    Err(Stop::Exit(target)) if target == *label => {}
                    result => result?,
                },
                Statement::Exit(label) => return Err(Stop::Exit(*label)),
                Statement::For { variable, start, stop, step, body, .. } => {
                    let mut value = self.read_operand(*start);
                    let stop = self.read_operand(*stop);
                    while if *step > 0 { value < stop } else { value > stop } {
                        self.iteration_count += 1;
                        if self.iteration_count > MAX_ITERATION_COUNT {
                            return Err(Stop::Limit);
                        }
                        self.assign_variable(*variable, value);
                        self.run_body(body)?;
                        value += i128::from(*step);
                    }
                }
                Statement::Move(found) => {
                    let successor = [0, 1, 2].map(|axis| self.read_operand(found.successor[axis]));
                    let gain = self.read_operand(found.gain);
                    let again = self.read_operand(found.again) != 0;
                    self.moves.push(ExactMove { successor, gain, again });
                }
                Statement::Fault => return Err(Stop::Fault),
                _ => panic!("the notation has no statement {statement:?}"),
            }
        }
        Ok(())
    }

    fn read_operand(&mut self, operand: Operand) -> i128 {
        let value = match operand {
            Operand::Constant(value) => value.into(),
            Operand::Variable(index) => self.variables.get(index as usize).copied().unwrap_or(0),
        };
        self.max_magnitude = self.max_magnitude.max(value.unsigned_abs());
        value
    }

    fn assign_variable(&mut self, variable: u32, value: i128) {
        let index = variable as usize;
        if index >= self.variables.len() {
            self.variables.resize(index + 1, 0);
        }
        self.variables[index] = value;
        self.max_magnitude = self.max_magnitude.max(value.unsigned_abs());
    }
}

fn apply_operator(operator: Operator, [a, b, c]: [i128; 3]) -> Result<i128, Stop> {
    use Operator::*;
    let is_defined = match operator {
        FloorDivide | Modulo => b != 0,
        Power | ShiftRight => b >= 0,
        ShiftLeft => (0..64).contains(&b),
        SquareRoot => a >= 0,
        Index => -b <= a && a < b,
        Check => b <= a && a <= c,
        _ => true,
    };
    if !is_defined {
        return Err(Stop::Fault);
    }
    let divide_floor = || a.checked_mul(b.signum())?.checked_div_euclid(b.checked_abs()?);
    let result = match operator {
        Copy | Check => Some(a),
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        FloorDivide => divide_floor(),
        Modulo => divide_floor().and_then(|quotient| a.checked_sub(b.checked_mul(quotient)?)),
        Power => u32::try_from(b).ok().and_then(|exponent| a.checked_pow(exponent)),
        ShiftLeft => a.checked_mul(1 << b),
        ShiftRight => Some(a >> b.min(127)),
        Xor => Some(a ^ b),
        Minimum => Some(a.min(b)),
        Maximum => Some(a.max(b)),
        Less => Some((a < b).into()),
        LessEqual => Some((a <= b).into()),
        Equal => Some((a == b).into()),
        NotEqual => Some((a != b).into()),
        Select => Some(if a != 0 { b } else { c }),
        SquareRoot => Some(a.isqrt()),
        Index => Some(a.rem_euclid(b)),
        Load(array) => Some(ARRAYS[array][a as usize].into()),
        _ => panic!("the notation has no operator {operator:?}"),
    };
    result.ok_or(Stop::Limit)
}
