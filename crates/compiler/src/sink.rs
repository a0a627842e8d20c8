//! The interface through which compiled rules deliver moves.

use std::ops::ControlFlow;

/// The most integers in a state.
pub const MAX_FIELD_COUNT: usize = 12;
/// The integers of a state, followed by zeros.
pub type Fields = [i64; MAX_FIELD_COUNT];

/// Native code could not evaluate a state: a value exceeded 64 bits, the source function would
/// raise an exception, or [`Sink::poll_limits`] ended the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the compiled rules could not evaluate the state")]
pub struct Fault;

/// Receives the moves of a state, in order. `Break` from an `add_` method ends
/// [`add_moves`](crate::Program::add_moves) with `Ok`. A panic in any method aborts the process.
pub trait Sink {
    /// Receives one move.
    fn add_move(&mut self, successor: &[i64], gain: i64, again: bool) -> ControlFlow<()>;

    /// Receives `length` moves, at least one. Move `k` leads to `first + k * step`, which does not
    /// overflow, and gains `gain` plus [`compute_successor_gain`](crate::Program::compute_successor_gain) of `gain_index` and that
    /// successor. `step` may be 0 in every field.
    fn add_range(
        &mut self,
        first: &[i64],
        step: &[i64],
        length: u64,
        gain: i64,
        again: bool,
        gain_index: usize,
    ) -> ControlFlow<()>;

    /// Receives one move of an impartial game: the fields of each of its parts, if it leaves any.
    fn add_parts(&mut self, parts: &[i64]) -> ControlFlow<()>;

    /// Called after every 65,536 loop iterations within one call. `Break` ends it with a [`Fault`].
    fn poll_limits(&mut self) -> ControlFlow<()>;
}

/// `Break` if `condition` holds, as the methods of a [`Sink`] return it.
#[inline(always)]
pub fn break_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// The successor of move `index` of a range, as [`Sink::add_range`] receives it, followed by zeros.
#[inline]
pub fn compute_successor(first: &[i64], step: &[i64], index: u64) -> Fields {
    let mut fields = Fields::default();
    for ((field, first), step) in fields.iter_mut().zip(first).zip(step) {
        *field = first.wrapping_add(step.wrapping_mul(index as i64));
    }
    fields
}
