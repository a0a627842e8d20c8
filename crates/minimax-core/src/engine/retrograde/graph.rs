//! A game as the analysis sees it.

use crate::{Error, Meter, Reservation, Score};

/// The outcome of a state that can reach an invalid move.
pub(super) const FAILED: Score = Score::MIN;

/// States that are numbered as they are found. An outcome is stored as `MeasureKind::Outcome` says.
pub(super) trait StateGraph: Sync {
    fn count_states(&self) -> usize;
    /// How many states there can be, if threads may share the graph and a pass may skip moves.
    fn count_cells(&self) -> Option<usize>;
    fn describe_state(&self, index: usize) -> String;

    /// Appends twice the index of each successor, plus 1 for an extra turn. Returns the payoff of a
    /// state without moves.
    fn expand_state(
        &mut self,
        index: usize,
        edges: &mut Vec<u32>,
        memory: &mut Reservation,
        meter: &mut Meter,
    ) -> Result<Option<Score>, Error>;

    /// Whether a move leaves the mover an outcome of at least `threshold`; how many moves were
    /// examined; and whether an extra turn was among them.
    fn find_move(
        &self,
        index: usize,
        outcomes: &[Score],
        threshold: Score,
    ) -> Result<(bool, u64, bool), Box<Error>>;
}
