//! Why there is no answer.

use std::{
    fmt::Debug,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    time::Duration,
};

use crate::Bytes;

/// Why an engine gave no answer. States and moves appear as their `Debug` text.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The job does not fit the budget's memory, or an allocation failed.
    #[error("needs {} of memory; the limit is {limit}", format_lower_bound(*.needed, *.limit))]
    Memory {
        /// The total that the next allocation would have reached.
        needed: Bytes,
        /// The memory that was available.
        limit: Bytes,
    },
    /// The budget's timeout expired.
    #[error("did not finish in {0:?}")]
    Time(Duration),
    /// The budget's cancellation test returned true.
    #[error("cancelled")]
    Cancelled,
    /// Play can return to a state, and the engine needs an acyclic game.
    #[error(
        "the game has a cycle: from {state}, the moves {} lead back to it; if endless play is a \
         draw, call `with_cycles()` or override `allows_cycles`, and use `solve_game`",
        abridge_moves(.cycle)
    )]
    Cycle {
        /// A state on the cycle.
        state: String,
        /// The moves that lead to that state.
        path: Vec<String>,
        /// The moves that lead from it back to it.
        cycle: Vec<String>,
    },
    /// A value or a total does not fit a [`Score`](crate::Score).
    #[error("the score overflows 64 bits at {state}{}", format_clause(", in the move to", .successor))]
    Overflow {
        /// The state whose value or move overflows.
        state: String,
        /// The state that the move leads to, if the overflow is in a move.
        successor: Option<String>,
    },
    /// The game's [`Layout`](crate::Layout) breaks its contract.
    #[error("invalid layout at {state}: {problem}")]
    Layout {
        /// The state that has no valid cell.
        state: String,
        /// Which requirement fails.
        problem: String,
    },
    /// A state is not in the game's [`Grid`](crate::Grid).
    #[error("{state} is outside {grid}{}", format_clause(", and is reached from", .predecessor))]
    OutsideGrid {
        /// The state.
        state: String,
        /// The state whose move leads to it.
        predecessor: Option<String>,
        /// The range of each coordinate.
        grid: String,
        /// The coordinates of the state, as its [`Codec`](crate::Codec) gives them.
        coordinates: Vec<usize>,
    },
    /// A move of a [`RangeGame`](crate::RangeGame) gives a coordinate that is negative or overflows.
    #[error(
        "the move from {state} to {successor} is invalid: a coordinate must be from 0 to 2^63 − 1"
    )]
    Coordinate {
        /// The state that has the move.
        state: String,
        /// The coordinates that the move gives.
        successor: String,
    },
    /// A value lies outside the game's declared bounds.
    #[error("the value of {state} lies outside the declared bounds")]
    Bounds {
        /// The state that has it.
        state: String,
    },
    /// The engine or measure does not apply to this game or state.
    #[error("{0}")]
    Unfit(String),
    /// A given move is not legal.
    #[error("move {turn}, {mv}, is not legal at {state}")]
    IllegalMove {
        /// Its index in the line, from 1.
        turn: usize,
        /// Where it was played.
        state: String,
        /// The move.
        mv: String,
    },
    /// The engine panicked with this message. Only a [`Comparison`](crate::Comparison) catches panics.
    #[error("panicked: {0}")]
    Panic(String),
}

impl Error {
    /// Whether a larger budget might give an answer.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::Memory { .. } | Self::Time(_) | Self::Cancelled)
    }

    /// Names the state whose move left the grid.
    #[cold]
    pub(crate) fn with_predecessor(mut self, state: &impl Debug) -> Self {
        if let Self::OutsideGrid { predecessor, .. } = &mut self {
            *predecessor = Some(format!("{state:?}"));
        }
        self
    }
}

impl From<Box<Self>> for Error {
    fn from(error: Box<Self>) -> Self {
        *error
    }
}

/// The message, because `unwrap` and a `main` that returns this error show its `Debug` text.
impl Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
}

/// Runs `task`, and turns a panic into [`Error::Panic`]. A payload that is not a message is not a
/// failure of the engine, so it continues to unwind.
pub(crate) fn catch_panic<T>(task: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(task)).unwrap_or_else(|payload| {
        let literal = payload.downcast_ref::<&str>().map(|&message| message.into());
        let message = literal.or_else(|| payload.downcast_ref().cloned());
        Err(Error::Panic(message.unwrap_or_else(|| resume_unwind(payload))))
    })
}

/// Runs `task`, which calls the rules on a cell that play may never reach. A panic names that cell.
pub(crate) fn name_cell_in_panic<T>(
    describe_cell: impl FnOnce() -> String,
    task: impl FnOnce() -> T,
) -> T {
    catch_panic(|| Ok(task())).unwrap_or_else(|error| panic_at_cell(error, describe_cell()))
}

/// Resumes the panic in `error`, with the `cell` that the rules were called on.
pub(crate) fn panic_at_cell(error: Error, cell: String) -> ! {
    let message = if let Error::Panic(message) = error { message } else { String::new() };
    let advice =
        "if that is not a state of the game, leave it out with `with_filter` or a smaller grid";
    panic!("{message}, in the rules at the cell {cell}; {advice}")
}

fn format_clause(prefix: &str, state: &Option<String>) -> String {
    state.as_ref().map_or(String::new(), |state| format!("{prefix} {state}"))
}

/// `needed` and `limit` may round to the same text.
fn format_lower_bound(needed: Bytes, limit: Bytes) -> String {
    let relation = if needed.to_string() == limit.to_string() { "over" } else { "at least" };
    format!("{relation} {needed}")
}

/// A list of moves for a message, cut to a readable length.
pub(crate) fn abridge_moves(moves: &[String]) -> String {
    const MAX_MOVE_COUNT: usize = 40;
    match moves.split_at_checked(MAX_MOVE_COUNT) {
        Some((shown, rest @ [_, ..])) => format!("[{}, and {} more]", shown.join(", "), rest.len()),
        _ => format!("[{}]", moves.join(", ")),
    }
}

/// Why a value cannot be computed, in one byte for the move loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Overflow,
    OutOfBounds,
    Gain,
    ExtraTurn,
    NotALoss,
    Nondeterministic,
}

impl Fault {
    #[cold]
    pub(crate) fn make_state_error(self, state: &impl Debug) -> Error {
        self.make_error(format!("{state:?}"), None)
    }

    /// It takes `successor` by value, so that a move loop can keep it in registers.
    #[cold]
    pub(crate) fn make_move_error<S: Debug>(self, state: &S, successor: S) -> Error {
        self.make_error(format!("{state:?}"), Some(format!("{successor:?}")))
    }

    fn make_error(self, state: String, successor: Option<String>) -> Error {
        let requirement = match self {
            Self::Overflow => return Error::Overflow { state, successor },
            Self::OutOfBounds => return Error::Bounds { state },
            Self::Nondeterministic => "engines need rules that are the same on every call",
            Self::Gain => "outcomes, Grundy values and games with cycles need moves without gains",
            Self::ExtraTurn => "Grundy values need turns that alternate",
            Self::NotALoss => "Grundy values need every terminal state to be a loss for the mover",
        };
        Error::Unfit(format!("{requirement}, which fails at the state {state}"))
    }
}
