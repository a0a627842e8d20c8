//! Builds a compiled program from the IR that `stones._lowering` writes as nested tuples.

use std::ops::ControlFlow;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString, PyTuple};
use stone_compiler::{
    Move, Operand, Operator, Rules, Sink, Statement, break_if, compute_successor,
};

/// A snapshot of captured integers.
#[pyclass(frozen, module = "stones._native")]
pub struct Array(stone_compiler::Array);

#[pymethods]
impl Array {
    /// Copies native-endian integers of `width` bytes, or returns `None` for an unsupported type.
    #[staticmethod]
    fn from_bytes(data: &[u8], width: usize, is_signed: bool) -> Option<Self> {
        stone_compiler::Array::from_bytes(data.to_vec(), width, is_signed).map(Self)
    }

    /// Copies `items`, or returns `None` unless each is exactly an `int` that fits 64 bits.
    #[staticmethod]
    fn from_integers(items: &Bound<'_, PyList>) -> Option<Self> {
        let integers = items.iter().map(|item| item.cast_exact::<PyInt>().ok()?.extract().ok());
        stone_compiler::Array::from_integers(integers).map(Self)
    }

    /// Returns the sums of the first 0, 1, 2, … elements, or `None` if one exceeds 64 bits.
    fn compute_prefix_sums(&self) -> Option<Self> {
        self.0.compute_prefix_sums().map(Self)
    }
}

/// Rules compiled to native code.
#[pyclass(frozen, module = "stones._native")]
pub struct Program {
    /// The code, which threads can share without the GIL.
    pub program: Arc<stone_compiler::Program>,
}

#[pymethods]
impl Program {
    #[new]
    fn new(
        field_count: usize,
        arrays: Vec<Bound<'_, Array>>,
        moves: &Bound<'_, PyAny>,
        terminal_payoff: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let rules = Rules {
            field_count,
            arrays: arrays.iter().map(|array| array.get().0.clone()).collect(),
            moves: read_body(moves)?,
            terminal_payoff: terminal_payoff.map(read_body).transpose()?,
        };
        match stone_compiler::Program::compile(rules) {
            Ok(program) => Ok(Self { program: Arc::new(program) }),
            Err(error) => Err(PyValueError::new_err(error.to_string())),
        }
    }

    /// Whether some loop became a range.
    #[getter]
    fn has_ranges(&self) -> bool {
        self.program.has_ranges()
    }

    /// The count of gain functions, including the zero function.
    #[getter]
    fn gain_function_count(&self) -> usize {
        self.program.gain_function_count()
    }

    /// The line and the reason for each loop around a move that is not a range.
    #[getter]
    fn loop_notes(&self) -> Vec<(u32, &'static str)> {
        self.program.loop_notes().iter().map(|note| (note.line, note.reason)).collect()
    }

    /// Returns the first `max_count` moves of `state` as `(fields, gain, again)`, with ranges
    /// expanded, and whether a fault followed them. More than 2^24 loop iterations are a fault.
    #[pyo3(signature = (state, max_count = 1_000_000))]
    fn list_moves(&self, state: Vec<i64>, max_count: usize) -> PyResult<(Vec<ListedMove>, bool)> {
        self.check_state(&state)?;
        let program = &self.program;
        let mut list =
            MoveList { program, moves: Vec::new(), max_count, poll_count: 0, has_fault: false };
        let result = program.add_moves(&state, &mut list);
        Ok((list.moves, list.has_fault || result.is_err()))
    }

    /// Returns the terminal payoff of `state`, or `None` on a fault or without such a function.
    fn compute_terminal_payoff(&self, state: Vec<i64>) -> PyResult<Option<i64>> {
        self.check_state(&state)?;
        Ok(self.program.compute_terminal_payoff(&state).and_then(Result::ok))
    }
}

impl Program {
    fn check_state(&self, state: &[i64]) -> PyResult<()> {
        let expected = self.program.field_count();
        if state.len() == expected {
            return Ok(());
        }
        Err(PyValueError::new_err(format!("state {state:?} must have {expected} fields")))
    }
}

type ListedMove = (Vec<i64>, i128, bool);

struct MoveList<'a> {
    program: &'a stone_compiler::Program,
    moves: Vec<ListedMove>,
    max_count: usize,
    poll_count: u32,
    has_fault: bool,
}

impl MoveList<'_> {
    fn push_move(&mut self, listed: ListedMove) -> ControlFlow<()> {
        if self.moves.len() < self.max_count {
            self.moves.push(listed);
        }
        break_if(self.moves.len() == self.max_count)
    }
}

impl Sink for MoveList<'_> {
    fn add_move(&mut self, successor: &[i64], gain: i64, again: bool) -> ControlFlow<()> {
        self.push_move((successor.to_vec(), gain.into(), again))
    }

    fn add_range(
        &mut self,
        first: &[i64],
        step: &[i64],
        length: u64,
        gain: i64,
        again: bool,
        gain_index: usize,
    ) -> ControlFlow<()> {
        (0..length).try_for_each(|index| {
            let successor = compute_successor(first, step, index)[..first.len()].to_vec();
            let Ok(rest) = self.program.compute_successor_gain(gain_index, &successor) else {
                self.has_fault = true;
                return ControlFlow::Break(());
            };
            self.push_move((successor, i128::from(gain) + i128::from(rest), again))
        })
    }

    fn add_parts(&mut self, parts: &[i64]) -> ControlFlow<()> {
        self.add_move(parts, 0, false)
    }

    fn poll_limits(&mut self) -> ControlFlow<()> {
        self.poll_count += 1;
        break_if(self.poll_count == 256)
    }
}

fn read_body(body: &Bound<'_, PyAny>) -> PyResult<Vec<Statement>> {
    body.try_iter()?.map(|statement| read_statement(statement?.cast()?)).collect()
}

/// Reads a tuple of the name of a statement and its members.
fn read_statement(tuple: &Bound<'_, PyTuple>) -> PyResult<Statement> {
    let item = |index| tuple.get_item(index);
    let operand = |index| read_operand(&item(index)?);
    let operands = |index| -> PyResult<Vec<_>> {
        item(index)?.try_iter()?.map(|operand| read_operand(&operand?)).collect()
    };
    let body = |index| read_body(&item(index)?);
    Ok(match item(0)?.cast::<PyString>()?.to_str()? {
        "compute" => {
            let operator =
                read_operator(item(2)?.cast::<PyString>()?.to_str()?, item(4)?.extract()?)?;
            Statement::Compute(item(1)?.extract()?, operator, operands(3)?)
        }
        "if" => Statement::If(operand(1)?, body(2)?, body(3)?),
        "block" => Statement::Block(item(1)?.extract()?, body(2)?),
        "exit" => Statement::Exit(item(1)?.extract()?),
        "loop" => Statement::Loop(body(1)?),
        "for" => Statement::For {
            variable: item(1)?.extract()?,
            start: operand(2)?,
            stop: operand(3)?,
            step: item(4)?.extract()?,
            line: item(5)?.extract()?,
            body: body(6)?,
        },
        "move" => {
            Statement::Move(Move { successor: operands(1)?, gain: operand(2)?, again: operand(3)? })
        }
        "parts" => Statement::Parts(operands(1)?),
        "return" => Statement::Return(operand(1)?),
        "fault" => Statement::Fault,
        name => return Err(PyValueError::new_err(format!("unknown statement {name:?}"))),
    })
}

/// Reads a constant, or a tuple that holds the index of a variable.
fn read_operand(operand: &Bound<'_, PyAny>) -> PyResult<Operand> {
    Ok(match operand.cast::<PyTuple>() {
        Ok(tuple) => Operand::Variable(tuple.get_item(0)?.extract()?),
        Err(_) => Operand::Constant(operand.extract()?),
    })
}

fn read_operator(name: &str, array: usize) -> PyResult<Operator> {
    Ok(match name {
        "copy" => Operator::Copy,
        "add" => Operator::Add,
        "subtract" => Operator::Subtract,
        "multiply" => Operator::Multiply,
        "floor_divide" => Operator::FloorDivide,
        "modulo" => Operator::Modulo,
        "power" => Operator::Power,
        "shift_left" => Operator::ShiftLeft,
        "shift_right" => Operator::ShiftRight,
        "and" => Operator::And,
        "or" => Operator::Or,
        "xor" => Operator::Xor,
        "minimum" => Operator::Minimum,
        "maximum" => Operator::Maximum,
        "less" => Operator::Less,
        "less_equal" => Operator::LessEqual,
        "equal" => Operator::Equal,
        "not_equal" => Operator::NotEqual,
        "select" => Operator::Select,
        "gcd" => Operator::Gcd,
        "square_root" => Operator::SquareRoot,
        "bit_count" => Operator::BitCount,
        "bit_length" => Operator::BitLength,
        "index" => Operator::Index,
        "check" => Operator::Check,
        "load" => Operator::Load(array),
        "contains" => Operator::Contains(array),
        _ => return Err(PyValueError::new_err(format!("unknown operator {name:?}"))),
    })
}
