//! The IR: three-address operations on 64-bit integers, inside structured control flow.

use crate::Array;

/// The index of a mutable integer variable. The first variables hold the fields of the state, and
/// the others start at 0.
pub type Variable = u32;

/// Identifies a [`Statement::Block`].
pub type Label = u32;

/// An input of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A literal.
    Constant(i64),
    /// The current value of a variable.
    Variable(Variable),
}

/// An operation on exact integers. It faults if its result is undefined or exceeds 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operator {
    /// `a`.
    Copy,
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a * b`.
    Multiply,
    /// `a / b`, rounded down.
    FloorDivide,
    /// The remainder of `FloorDivide`, which has the sign of `b`.
    Modulo,
    /// `a` to the power of `b`, for `b >= 0`.
    Power,
    /// `a << b`, for `0 <= b < 64`.
    ShiftLeft,
    /// `a >> b`, for `b >= 0`.
    ShiftRight,
    /// `a & b`.
    And,
    /// `a | b`.
    Or,
    /// `a ^ b`.
    Xor,
    /// The lesser of `a` and `b`.
    Minimum,
    /// The greater of `a` and `b`.
    Maximum,
    /// 1 if `a < b`, else 0.
    Less,
    /// 1 if `a <= b`, else 0.
    LessEqual,
    /// 1 if `a == b`, else 0.
    Equal,
    /// 1 if `a != b`, else 0.
    NotEqual,
    /// `b` if `a` is not 0, else `c`.
    Select,
    /// The non-negative greatest common divisor of `a` and `b`.
    Gcd,
    /// The square root of `a`, rounded down.
    SquareRoot,
    /// The count of ones in the absolute value of `a`.
    BitCount,
    /// The count of significant bits in the absolute value of `a`.
    BitLength,
    /// The index `a` into a sequence of length `b`, counted from the end if negative. Faults unless
    /// `-b <= a < b`.
    Index,
    /// `a`. Faults unless `b <= a <= c`.
    Check,
    /// Element `a` of the array with this index. Its bounds check only protects memory, and a range
    /// defers it to the gain function, so an index that can be invalid must pass `Index` first.
    Load(usize),
    /// 1 if the sorted array with this index contains `a`, else 0.
    Contains(usize),
}

impl Operator {
    pub(crate) fn operand_count(self) -> usize {
        match self {
            Self::Copy | Self::SquareRoot | Self::BitCount | Self::BitLength => 1,
            Self::Load(_) | Self::Contains(_) => 1,
            Self::Select | Self::Check => 3,
            _ => 2,
        }
    }
}

/// The arguments of [`Sink::add_move`](crate::Sink::add_move).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// One operand for each field.
    pub successor: Vec<Operand>,
    /// The score of the move.
    pub gain: Operand,
    /// Not 0 if the same player moves again.
    pub again: Operand,
}

/// One step of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Assigns the result of an operator to a variable.
    Compute(Variable, Operator, Vec<Operand>),
    /// Runs the first body if the operand is not 0, else the second.
    If(Operand, Vec<Statement>, Vec<Statement>),
    /// Runs a body that `Exit` can leave.
    Block(Label, Vec<Statement>),
    /// Continues after the enclosing block with this label.
    Exit(Label),
    /// Repeats a body until it exits.
    Loop(Vec<Statement>),
    /// Runs `body` for each value from `start` up to, or down to, `stop`, which is excluded.
    For {
        /// The loop variable, which only this statement assigns.
        variable: Variable,
        /// The first value.
        start: Operand,
        /// The bound, which is read once.
        stop: Operand,
        /// The increment, which is not 0.
        step: i64,
        /// The source line to report if the loop does not become a range.
        line: Option<u32>,
        /// The statements of one iteration.
        body: Vec<Statement>,
    },
    /// Delivers one move.
    Move(Move),
    /// Delivers a range of moves. The analysis generates it.
    Range {
        /// The first successor, and the part of the gain that all the moves share.
        first: Move,
        /// The difference between consecutive successors.
        step: Vec<Operand>,
        /// The count of moves.
        length: Operand,
        /// The index of the function that gives the rest of the gain.
        gain_index: usize,
    },
    /// Delivers one move of an impartial game, as the fields of all its parts.
    Parts(Vec<Operand>),
    /// Ends the function with a result.
    Return(Operand),
    /// Ends the function with a fault.
    Fault,
}

impl Statement {
    /// The operands that the statement itself reads, without those of its bodies.
    pub(crate) fn list_operands(&self) -> Vec<Operand> {
        let list_move = |first: &Move| [&first.successor[..], &[first.gain, first.again]].concat();
        match self {
            Self::Compute(_, _, operands) | Self::Parts(operands) => operands.clone(),
            Self::If(operand, ..) | Self::Return(operand) => vec![*operand],
            Self::For { start, stop, .. } => vec![*start, *stop],
            Self::Move(first) => list_move(first),
            Self::Range { first, step, length, .. } => {
                [&list_move(first)[..], step, &[*length]].concat()
            }
            Self::Block(..) | Self::Exit(_) | Self::Loop(_) | Self::Fault => Vec::new(),
        }
    }

    /// The variable that the statement itself assigns.
    pub(crate) fn target(&self) -> Option<Variable> {
        match self {
            Self::Compute(variable, ..) | Self::For { variable, .. } => Some(*variable),
            _ => None,
        }
    }

    pub(crate) fn bodies_mut(&mut self) -> Vec<&mut Vec<Statement>> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Block(_, body) | Self::Loop(body) | Self::For { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }
}

/// Lists the statements of `body` at every depth.
pub(crate) fn list_statements(body: &[Statement]) -> Vec<&Statement> {
    let mut statements: Vec<_> = body.iter().collect();
    let mut index = 0;
    while let Some(&statement) = statements.get(index) {
        match statement {
            Statement::If(_, then, otherwise) => statements.extend(then.iter().chain(otherwise)),
            Statement::Block(_, body) | Statement::Loop(body) | Statement::For { body, .. } => {
                statements.extend(body);
            }
            _ => {}
        }
        index += 1;
    }
    statements
}

/// The rules of a game, as functions of the fields of a state.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The count of integers in a state.
    pub field_count: usize,
    /// The data that `Load` and `Contains` read.
    pub arrays: Vec<Array>,
    /// The function that delivers the moves.
    pub moves: Vec<Statement>,
    /// The function that returns the payoff of a state without moves.
    pub terminal_payoff: Option<Vec<Statement>>,
}

/// The IR is malformed, or code cannot be generated on this host.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("code generation failed: {0}")]
pub struct CompileError(pub(crate) String);

/// Why a loop around a move is not a range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopNote {
    /// The source line of the loop.
    pub line: u32,
    /// A clause such as "it contains a loop".
    pub reason: &'static str,
}
