//! Depth-first search on an explicit stack, for every engine that works top-down.
//!
//! A stack frame cannot keep an iterator that borrows its state. So the search scans a batch of a
//! state's moves at a time: it adds those whose successors are solved, and queues the others. It then
//! solves the queued successors in order. A known win thus ends a state before any search below it.
//! The time is linear in the moves examined, and no game is too deep for the thread's stack.

use std::mem::replace;

use super::graph::Graph;
use crate::{Bytes, Error, Meter, Reservation, Score, table::StateList};

/// How many unsolved successors a first scan queues.
const BATCH_LENGTH: usize = 64;
/// How many moves a first scan examines at most, so that the limits are polled within a state.
const SCAN_LENGTH: usize = 1 << 16;
/// A batch may own this fraction of the free memory, so that the rest remains for its search.
const BATCH_MEMORY_DIVISOR: u64 = 16;
/// Deeper states queue one successor at first, so that the stack of a deep game stays small.
const MAX_BATCHED_DEPTH: usize = 256;

/// What a search stores, and how it folds the moves of a state.
pub(super) trait Search<G: Graph> {
    /// The moves of a state that are added so far.
    type Accumulator;
    const MAY_BE_DENSE: bool = false;

    /// The accumulator for a state whose exact value is needed.
    fn make_accumulator() -> Self::Accumulator;

    /// Adds `edge` to `accumulator`, if its successor is solved. `solved_value` is given if the search
    /// has just stored that successor.
    fn add_edge(
        &self,
        state: &G::State,
        accumulator: &mut Self::Accumulator,
        edge: &mut G::Edge,
        solved_value: Option<Score>,
    ) -> Result<Step<Self::Accumulator>, Box<Error>>;

    /// The memory that `accumulator` owns.
    fn count_accumulator_bytes(_accumulator: &Self::Accumulator) -> Bytes {
        Bytes(0)
    }

    /// The move loop is compiled once for each answer.
    fn has_dense_table(&self) -> bool {
        false
    }

    /// Whether a move may be added only after all earlier ones.
    fn is_in_order(&self) -> bool {
        false
    }

    /// Fails if a search from the unsolved `successor` is known to fail.
    fn check_successor(&self, _successor: &G::State) -> Result<(), Error> {
        Ok(())
    }

    /// Receives each state on the path to an error.
    fn record_failure(&mut self, _state: &G::State) {}

    /// Whether to call [`order_edges`](Self::order_edges).
    fn is_ordered(&self) -> bool {
        false
    }

    /// Reorders `edges`, which are searched from the last to the first.
    fn order_edges(&self, _edges: &mut [G::Edge]) {}

    /// Stores a finished state, and returns its value. `accumulator` is `None` if it has no move.
    fn store_state(
        &mut self,
        state: &G::State,
        accumulator: Option<&Self::Accumulator>,
        meter: &mut Meter,
    ) -> Result<Score, Error>;
}

pub(super) enum Step<A> {
    Added,
    /// The edge is added, and the remaining ones cannot matter.
    Cutoff,
    /// The successor must be searched first, starting from this accumulator.
    Unsolved(A),
}

struct Frame<A> {
    accumulator: A,
    scanned_count: usize,
    /// How many of the top edges on the stack are this frame's. The edge below them leads to its state.
    queued_count: u32,
    /// Whether some moves that matter are not yet scanned.
    needs_scan: bool,
}

struct Stack<G: Graph, A> {
    ancestors: Vec<Frame<A>>,
    /// The queued edges of all frames, each frame's in reverse order.
    edges: Vec<G::Edge>,
    /// The buffer that a scan queues edges in.
    batch: Vec<Option<G::Edge>>,
    /// Brent's test: a search that enters a cycle repeats it for ever, so it suffices to compare each
    /// state with its ancestor at the last power of two. These are the indexes of those ancestors' edges.
    checkpoints: [usize; usize::BITS as usize],
    memory: Reservation,
}

impl<A> Frame<A> {
    fn new(accumulator: A) -> Self {
        Self { accumulator, scanned_count: 0, queued_count: 0, needs_scan: true }
    }
}

/// Solves and stores `root`, and every unsolved state that its value depends on.
pub(super) fn run_search<G: Graph, S: Search<G>>(
    graph: &G,
    search: &mut S,
    root: &G::State,
    meter: &mut Meter,
) -> Result<(), Error> {
    let (ancestors, edges, batch, memory) = Default::default();
    let mut stack = Stack { ancestors, edges, batch, checkpoints: [0; _], memory };
    let mut path_prefix = follow_first_moves(graph, search, root, meter)?;
    while let Some(state) = path_prefix.pop_state() {
        if let Err(error) = solve_state(graph, search, &path_prefix, &state, &mut stack, meter) {
            if !error.is_limit() {
                let path = list_path::<G, _>(&path_prefix, &state, &stack.ancestors, &stack.edges);
                path.into_iter().for_each(|state| search.record_failure(state));
            }
            return Err(error);
        }
    }
    Ok(())
}

/// The chain of first moves from `root` through unsolved states, or only `root` if that is short.
///
/// A deep game spends most of its time mapping the memory of its stack. These states need no frames,
/// because they can be solved from the far end.
fn follow_first_moves<G: Graph, S: Search<G>>(
    graph: &G,
    search: &S,
    root: &G::State,
    meter: &mut Meter,
) -> Result<StateList<G::State>, Error> {
    let (mut path_prefix, mut checkpoint) = (StateList::default(), root.clone());
    let mut next = Some(root.clone());
    while let Some(state) = next.take() {
        // The search proper reports an error or a cycle.
        if let Some(mv) = (!search.is_ordered()).then(|| graph.list_moves(&state).next()).flatten()
            && let Ok(mut edge) = graph.make_edge(&state, mv)
            && let Ok(Step::Unsolved(_)) =
                search.add_edge(&state, &mut S::make_accumulator(), &mut edge, None)
            && search.check_successor(G::get_successor(&edge)).is_ok()
        {
            next = Some(G::get_successor(&edge).clone());
        }
        if path_prefix.len().is_power_of_two() {
            checkpoint = state.clone();
        }
        path_prefix.push_state(state, meter)?;
        meter.record_overhead(1)?;
        let is_cycle = next.as_ref() == Some(&checkpoint);
        if is_cycle || next.is_none() && path_prefix.len() < MAX_BATCHED_DEPTH {
            while path_prefix.len() > 1 {
                path_prefix.pop_state();
            }
            break;
        }
    }
    Ok(path_prefix)
}

/// Solves `root`, to which the states of `path_prefix` lead.
#[inline(always)]
fn solve_state<G: Graph, S: Search<G>>(
    graph: &G,
    search: &mut S,
    path_prefix: &[G::State],
    root: &G::State,
    Stack { ancestors, edges, batch, checkpoints, memory }: &mut Stack<G, S::Accumulator>,
    meter: &mut Meter,
) -> Result<(), Error> {
    let (mut frame, mut solved_value) = (Frame::new(S::make_accumulator()), None);
    let mut max_batch_length = BATCH_LENGTH;
    meter.record_depth(path_prefix.len() + 1);
    loop {
        let first_queued = edges.len() - frame.queued_count as usize;
        let (path_edges, queued_edges) = edges.split_at_mut(first_queued);
        let state = path_edges.last().map_or(root, G::get_successor);
        if let Some(edge) = queued_edges.last_mut() {
            match search.add_edge(state, &mut frame.accumulator, edge, solved_value.take())? {
                Step::Added => pop_edges::<G>(edges, 1, &mut frame.queued_count, memory),
                Step::Cutoff => {
                    pop_edges::<G>(edges, frame.queued_count, &mut frame.queued_count, memory);
                    frame.needs_scan = false;
                }
                Step::Unsolved(accumulator) => {
                    search.check_successor(G::get_successor(edge))?;
                    memory.add_bytes(S::count_accumulator_bytes(&frame.accumulator), meter)?;
                    let parent = replace(&mut frame, Frame::new(accumulator));
                    memory.push_item(ancestors, parent, meter)?;
                    let (depth, top) = (ancestors.len(), edges.len() - 1);
                    meter.record_depth(path_prefix.len() + depth + 1);
                    let checkpoint = &mut checkpoints[depth.ilog2() as usize];
                    let get_state = |index: usize| G::get_successor(&edges[index]);
                    if depth.is_power_of_two() {
                        *checkpoint = top;
                    } else if get_state(*checkpoint) == get_state(top) {
                        let path = list_path::<G, _>(path_prefix, root, ancestors, edges);
                        return Err(make_cycle_error(graph, &path));
                    }
                }
            }
        } else if frame.needs_scan {
            // Batches and scans that double keep the cost of skipping earlier moves linear.
            let min_length = if ancestors.len() < MAX_BATCHED_DEPTH { BATCH_LENGTH } else { 1 };
            let old_count = frame.scanned_count;
            let length = old_count.clamp(min_length, max_batch_length);
            while batch.len() < length {
                memory.push_item(batch, None, meter)?;
            }
            let max_bytes = Bytes(meter.free_bytes().0 / BATCH_MEMORY_DIVISOR);
            let free_batch = &mut batch[..length];
            let (queued_count, queued_bytes) = if const { S::MAY_BE_DENSE }
                && search.has_dense_table()
            {
                scan_edges::<G, S, true>(graph, search, state, &mut frame, free_batch, max_bytes)
            } else {
                scan_edges::<G, S, false>(graph, search, state, &mut frame, free_batch, max_bytes)
            }?;
            memory.add_bytes(queued_bytes, meter)?;
            for edge in batch[..queued_count].iter_mut().rev().filter_map(Option::take) {
                memory.push_item(edges, edge, meter)?;
            }
            frame.queued_count = queued_count as u32;
            max_batch_length = max_batch_length.max((2 * queued_count).min(u32::MAX as usize));
            if queued_count > 1 && search.is_ordered() {
                search.order_edges(&mut edges[first_queued..]);
            }
            meter.record_work(0, (frame.scanned_count - old_count) as u64)?;
        } else {
            let accumulator = (frame.scanned_count > 0).then_some(&frame.accumulator);
            solved_value = Some(search.store_state(state, accumulator, meter)?);
            meter.record_work(1, 0)?;
            let Some(parent) = ancestors.pop() else { return Ok(()) };
            memory.release_bytes(S::count_accumulator_bytes(&parent.accumulator));
            frame = parent;
        }
    }
}

/// Scans the next moves of `state`, until those with unsolved successors fill `batch` or own more than
/// `max_bytes`. Returns how many it holds, which is 0 after a cutoff, and the memory that they own.
///
/// It calls nothing and writes only its arguments, so the compiler can hoist the game's reads.
#[inline(never)]
fn scan_edges<G: Graph, S: Search<G>, const IS_DENSE: bool>(
    graph: &G,
    search: &S,
    state: &G::State,
    frame: &mut Frame<S::Accumulator>,
    batch: &mut [Option<G::Edge>],
    max_bytes: Bytes,
) -> Result<(usize, Bytes), Box<Error>> {
    assert!(search.has_dense_table() == IS_DENSE);
    // Not `skip`, which tests its count on every move.
    let mut moves = graph.list_moves(state);
    if frame.scanned_count > 0 {
        moves.nth(frame.scanned_count - 1);
    }
    let mut accumulator = replace(&mut frame.accumulator, S::make_accumulator());
    let scan_length = frame.scanned_count.max(SCAN_LENGTH);
    let (mut remaining_count, mut queued_count, mut queued_bytes) = (scan_length, 0, Bytes(0));
    let mut is_blocked = false;
    frame.needs_scan = loop {
        let Some(mv) = moves.next() else { break false };
        let mut edge = match graph.make_edge(state, mv) {
            // The error is returned only if no queued move is a cutoff.
            Err(_) if is_blocked => break true,
            edge => edge?,
        };
        remaining_count -= 1;
        let step = match is_blocked {
            true => Step::Unsolved(S::make_accumulator()),
            false => search.add_edge(state, &mut accumulator, &mut edge, None)?,
        };
        match step {
            Step::Added => {}
            Step::Cutoff => {
                batch[..queued_count].fill_with(|| None);
                (queued_count, queued_bytes) = (0, Bytes(0));
                break false;
            }
            Step::Unsolved(_) => {
                queued_bytes = queued_bytes + G::estimate_edge_bytes(&edge);
                batch[queued_count] = Some(edge);
                queued_count += 1;
                if queued_count == batch.len() || queued_bytes > max_bytes {
                    break true;
                }
                is_blocked = search.is_in_order();
            }
        }
        if remaining_count == 0 {
            break true;
        }
    };
    frame.scanned_count += scan_length - remaining_count;
    frame.accumulator = accumulator;
    Ok((queued_count, queued_bytes))
}

#[inline(always)]
fn pop_edges<G: Graph>(
    edges: &mut Vec<G::Edge>,
    count: u32,
    queued: &mut u32,
    memory: &mut Reservation,
) {
    let length = edges.len() - count as usize;
    edges[length..].iter().for_each(|edge| memory.release_bytes(G::estimate_edge_bytes(edge)));
    edges.truncate(length);
    *queued -= count;
}

/// The states from the first of `path_prefix` to the one being searched.
#[cold]
fn list_path<'a, G: Graph, A>(
    path_prefix: &'a [G::State],
    root: &'a G::State,
    ancestors: &[Frame<A>],
    edges: &'a [G::Edge],
) -> Vec<&'a G::State> {
    let successors = ancestors.iter().scan(0, |edge_count, frame| {
        *edge_count += frame.queued_count as usize;
        Some(G::get_successor(&edges[*edge_count - 1]))
    });
    path_prefix.iter().chain([root]).chain(successors).collect()
}

/// Describes the first cycle on a `path` whose last state also occurs earlier.
#[cold]
fn make_cycle_error<G: Graph>(graph: &G, path: &[&G::State]) -> Error {
    let last = path.len() - 1;
    let length = (1..last).find(|length| path[last - length] == path[last]).unwrap_or(last);
    let entry = (0..last - length).take_while(|&depth| path[depth] != path[depth + length]).count();
    let describe_move = |depth: usize| match graph.find_move(path[depth], path[depth + 1]) {
        Some(mv) => format!("{mv:?}"),
        None => format!("to {:?}", path[depth + 1]),
    };
    Error::Cycle {
        state: format!("{:?}", path[entry]),
        path: (0..entry).map(describe_move).collect(),
        cycle: (entry..entry + length).map(describe_move).collect(),
    }
}
