//! Spreading outcomes backwards along the stored edges of a graph, which a counting sort reverses.

use crate::{
    Bytes, Error, Meter, Outcome, Reservation, Score,
    error::{Fault, catch_panic, panic_at_cell},
    value::Fold,
};

/// The outcome of a state that can reach an invalid move.
pub(super) const FAILED: Score = Score::MIN;

pub(super) type Graph<'a> = &'a mut dyn StateGraph;
/// The payoff of a state, if it has no move.
pub(super) type Payoff = Result<Option<Score>, Error>;

/// States that are numbered as they are found. An outcome is stored as `MeasureKind::Outcome` says.
pub(super) trait StateGraph: Sync {
    fn count_states(&self) -> usize;
    /// How many states there can be, if threads may share the graph and a pass may skip moves.
    fn count_cells(&self) -> Option<usize>;
    fn describe_state(&self, index: usize) -> String;

    /// Appends twice the index of each successor, plus 1 for an extra turn.
    fn expand_state(
        &mut self,
        index: usize,
        edges: &mut Vec<u32>,
        memory: &mut Reservation,
        meter: &mut Meter,
    ) -> Payoff;

    /// Whether a move leaves the mover an outcome of at least `threshold`; how many moves were
    /// examined; and whether an extra turn was among them.
    fn find_move(
        &self,
        index: usize,
        outcomes: &[Score],
        threshold: Score,
    ) -> Result<(bool, u64, bool), Box<Error>>;
}

/// The moves of the states from `first` on. Their indexes here start from 0.
#[derive(Default)]
pub(super) struct EdgeList {
    first: usize,
    marks_failures: bool,
    pub(super) has_failure: bool,
    /// Each state's count of `edges`.
    edge_counts: Vec<u32>,
    /// Twice the index of an undecided successor, plus 1 for an extra turn.
    edges: Vec<u32>,
    /// A terminal payoff, or the best of a state's moves to decided states, each as one move.
    decided_moves: Vec<(u32, Score)>,
    memory: Reservation,
}

/// The outcome of a move to a state whose outcome is `outcome`.
#[inline(always)]
fn prepend_move(outcome: Score, edge: u32) -> Score {
    Outcome::compute_move_value(0, edge % 2 == 1, outcome).unwrap_or(FAILED)
}

impl EdgeList {
    pub(super) fn new(first: usize, marks_failures: bool) -> Self {
        Self { first, marks_failures, ..Self::default() }
    }

    pub(super) fn discard_edges(&mut self) {
        self.edges.clear();
        self.decided_moves.clear();
    }

    /// Adds the state at `index`, with its moves unless it is decided. Returns how many it has.
    pub(super) fn add_state(
        &mut self,
        graph: Graph,
        index: usize,
        outcomes: &[Score],
        meter: &mut Meter,
    ) -> Result<usize, Error> {
        let (first, first_edge) = (self.first, self.edges.len());
        let get_outcome = |index: usize| {
            outcomes.get(index).copied().filter(|&outcome| index < first || outcome != 0)
        };
        let mut best = match get_outcome(index) {
            None => match self.expand_state(graph, index, meter) {
                Err(error) if self.marks_failures && !error.is_limit() => Some(FAILED),
                payoff => payoff?.map(|payoff| payoff * Score::MAX),
            },
            outcome => outcome,
        };
        let move_count = self.edges.len() - first_edge;
        if !outcomes.is_empty() {
            let mut end = first_edge;
            for edge_index in first_edge..self.edges.len() {
                let edge = self.edges[edge_index];
                match get_outcome(edge as usize / 2) {
                    _ if best == Some(FAILED) => {}
                    Some(FAILED) => best = Some(FAILED),
                    Some(outcome) => best = best.max(Some(prepend_move(outcome, edge))),
                    None => (self.edges[end], end) = (edge - 2 * first as u32, end + 1),
                }
            }
            self.edges.truncate(end);
        }
        if let Some(outcome) = best {
            self.has_failure |= outcome == FAILED;
            let decided_move = ((index - first) as u32, outcome);
            self.memory.push_item(&mut self.decided_moves, decided_move, meter)?;
        }
        let edge_count = u32::try_from(self.edges.len() - first_edge + 1)
            .map_err(|_| Fault::Overflow.make_state_error(&index))?;
        self.memory.push_item(&mut self.edge_counts, edge_count - 1, meter)?;
        meter.record_work(0, move_count as u64).map(|()| move_count)
    }

    fn expand_state(&mut self, graph: Graph, index: usize, meter: &mut Meter) -> Payoff {
        let mut expand = || graph.expand_state(index, &mut self.edges, &mut self.memory, meter);
        if !self.marks_failures {
            return expand();
        }
        catch_panic(|| Ok(expand()))
            .unwrap_or_else(|error| panic_at_cell(error, graph.describe_state(index)))
    }

    /// The edges grouped by successor, each with its predecessor's index, and where each group starts.
    fn reverse_edges(&mut self, meter: &mut Meter) -> Result<(Vec<usize>, Vec<u32>), Error> {
        let mut starts: Vec<usize> =
            self.memory.allocate_zeroed(self.edge_counts.len() + 1, meter)?;
        self.edges.iter().for_each(|edge| starts[(edge / 2) as usize] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut reversed = self.memory.allocate_zeroed(self.edges.len(), meter)?;
        let mut edges = self.edges.iter();
        for (index, &edge_count) in (0..).zip(&self.edge_counts) {
            for edge in edges.by_ref().take(edge_count as usize) {
                let start = &mut starts[(edge / 2) as usize];
                *start -= 1;
                reversed[*start] = 2 * index + edge % 2;
            }
            meter.record_overhead(edge_count.into())?;
        }
        Ok((starts, reversed))
    }

    /// Writes the `outcomes` of the states that are won, lost or [`FAILED`].
    pub(super) fn spread_outcomes(
        mut self,
        outcomes: &mut [Score],
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (starts, reversed) = self.reverse_edges(meter)?;
        self.memory.add_bytes(Bytes::of::<u32>(outcomes.len()), meter)?;
        let mut queue = Vec::with_capacity(outcomes.len());
        // For each state, its moves that are not yet known to lose. It is 0 once the state is decided.
        let mut open_counts = std::mem::take(&mut self.edge_counts);
        self.decided_moves.iter().for_each(|&(index, _)| open_counts[index as usize] += 1);
        self.decided_moves.retain(|&(_, outcome)| outcome != 0);
        // The largest magnitude is a failure, and the next ones are the shortest distances.
        self.decided_moves.sort_unstable_by_key(|&(_, outcome)| outcome.unsigned_abs());
        for queue_index in 0.. {
            let mut add_move =
                |index: u32, outcome: Score, outcomes: &mut [Score], queue: &mut Vec<u32>| {
                    let open_count = &mut open_counts[index as usize];
                    if *open_count == 1 || *open_count > 0 && (outcome > 0 || outcome == FAILED) {
                        (*open_count, outcomes[index as usize]) = (0, outcome);
                        queue.push(index);
                    }
                    *open_count = open_count.saturating_sub(1);
                };
            while let Some(&(index, outcome)) = self.decided_moves.last()
                && queue.get(queue_index).is_none_or(|&next: &u32| {
                    outcome.unsigned_abs() >= outcomes[next as usize].unsigned_abs()
                })
            {
                add_move(index, outcome, outcomes, &mut queue);
                self.decided_moves.pop();
            }
            let Some(&index) = queue.get(queue_index) else { break };
            let outcome = outcomes[index as usize];
            let move_outcomes = [0, 1]
                .map(|edge| if outcome == FAILED { FAILED } else { prepend_move(outcome, edge) });
            let edges = &reversed[starts[index as usize]..starts[index as usize + 1]];
            for edge in edges {
                add_move(edge / 2, move_outcomes[(edge % 2) as usize], outcomes, &mut queue);
            }
            meter.record_overhead(edges.len() as u64 + 1)?;
        }
        Ok(())
    }
}
