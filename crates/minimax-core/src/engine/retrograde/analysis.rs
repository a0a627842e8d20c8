//! Deciding a numbered graph of states, with stored edges only where passes would be slower.
//!
//! States with few moves have their `edges` stored while they are found. States with many are decided
//! by passes instead, on all threads: the pass for distance d finds the states with a move that wins
//! within d, or with none that avoids a loss within d. Once the passes have cost about as much as
//! storing the edges would, the edges of the undecided states are stored after all.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use super::edges::{EdgeList, FAILED, Graph, StateGraph};
use crate::{
    Bytes, Error, Meter, Reservation, Score,
    engine::scheduler::{Batch, Interruption},
};

/// Edges are stored from the start while there are at most so many for each state, and so many more.
const EDGES_PER_STATE: usize = 32;
const SPARE_EDGE_COUNT: usize = 1 << 14;
/// Storing and reversing an edge costs about as much as examining it in so many passes.
const STORAGE_COST: u64 = 8;

#[derive(Default)]
pub(super) struct Analysis {
    outcomes: Vec<Score>,
    /// The later `outcomes` are those of an interrupted analysis.
    decided_count: usize,
    /// The greatest distance among `outcomes`.
    max_distance: Score,
    memory: Reservation,
}

impl Analysis {
    pub(super) fn outcomes(&self) -> &[Score] {
        &self.outcomes[..self.decided_count]
    }

    /// Appends the outcomes of the last state of `graph`, and of the new states that it reaches. After
    /// an error or a panic, it has appended none.
    pub(super) fn decide_states(
        &mut self,
        graph: Graph,
        marks_failures: bool,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.outcomes.truncate(self.decided_count);
        let first = self.decided_count;
        self.append_outcomes(graph, marks_failures, meter)?;
        self.decided_count = self.outcomes.len();
        let distances =
            self.outcomes[first..].iter().filter(|&&outcome| outcome != 0 && outcome != FAILED);
        self.max_distance =
            distances.map(|outcome| Score::MAX - outcome.abs()).fold(self.max_distance, Score::max);
        Ok(())
    }

    fn append_outcomes(
        &mut self,
        graph: Graph,
        marks_failures: bool,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let first = self.outcomes.len();
        let mut edges = EdgeList::new(first, marks_failures);
        let (mut end, mut move_count, mut is_stored) = (first, 0, true);
        // Passes find the moves again, so the search for states can end once every cell has been found.
        while end < graph.count_states()
            && (is_stored || first > 0 || graph.count_cells() != Some(graph.count_states()))
        {
            move_count += edges.add_state(graph, end, &self.outcomes, meter)?;
            end += 1;
            is_stored &= move_count <= EDGES_PER_STATE * (end - first) + SPARE_EDGE_COUNT;
            if !is_stored {
                edges.discard_edges();
            }
        }
        while self.outcomes.len() < graph.count_states() {
            self.memory.push_item(&mut self.outcomes, 0, meter)?;
        }
        let state_count = self.outcomes.len() - first;
        meter.record_work(state_count as u64, 0)?;
        if !is_stored {
            let max_work = STORAGE_COST * (move_count / (end - first) * state_count) as u64;
            if !edges.has_failure && self.run_passes(graph, first, max_work, meter)? {
                return Ok(());
            }
            edges = EdgeList::new(first, marks_failures);
            for index in first..self.outcomes.len() {
                edges.add_state(graph, index, &self.outcomes, meter)?;
            }
        }
        edges.spread_outcomes(&mut self.outcomes[first..], meter)
    }

    /// Decides the states from `first` on, by distance. Returns false if it stops after `max_work` moves.
    fn run_passes(
        &mut self,
        graph: Graph,
        first: usize,
        max_work: u64,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        let mut memory = Reservation::default();
        memory.add_bytes(Bytes::of::<[u32; 3]>(self.outcomes.len() - first), meter)?;
        let mut undecided: Vec<u32> = (first as u32..self.outcomes.len() as u32).collect();
        let has_extra_turns = AtomicBool::new(false);
        let work_limit = meter.get_stats().moves.saturating_add(max_work);
        // Removes and returns the undecided states for which `find_move` gives `is_found`.
        let mut run_pass =
            |graph: &dyn StateGraph, outcomes: &[Score], threshold, is_found, meter: &mut Meter| {
                let selected = Mutex::new(Vec::new());
                let batch = Batch {
                    positions: 0..undecided.len(),
                    block_length: 64,
                    has_aligned_blocks: false,
                    is_parallel: graph.count_cells().is_some(),
                    describe_cell: &|position| graph.describe_state(undecided[position] as usize),
                };
                let result = batch.run_blocks(meter, &|positions, worker| {
                    for position in positions {
                        worker.current_cell().store(position, Relaxed);
                        let index = undecided[position];
                        let result = graph.find_move(index as usize, outcomes, threshold);
                        let (has_move, move_count, has_extra_turn) = result.map_err(Error::from)?;
                        if has_move == is_found {
                            selected.lock().unwrap_or_else(PoisonError::into_inner).push(index);
                        }
                        if has_extra_turn {
                            has_extra_turns.store(true, Relaxed);
                        }
                        worker.meter.record_work(0, move_count)?;
                    }
                    Ok(())
                });
                if let Err(Interruption::Failed(error)) = result {
                    return Err(error);
                }
                let mut selected = selected.into_inner().unwrap_or_else(PoisonError::into_inner);
                selected.sort_unstable();
                undecided.retain(|index| selected.binary_search(index).is_err());
                Ok(selected)
            };
        for index in run_pass(graph, &self.outcomes, Score::MIN, false, meter)? {
            let payoff = graph.expand_state(index as usize, &mut Vec::new(), &mut memory, meter)?;
            self.outcomes[index as usize] = payoff.unwrap_or(0) * Score::MAX;
        }
        // Whether a state has been won, and lost, at the previous distance.
        let mut has_outcome = [true; 2];
        for distance in 1.. {
            // The states of earlier analyses may have any distance.
            if first > 0 && distance <= self.max_distance + 1 {
                has_outcome = [true; 2];
            }
            if has_outcome == [false; 2] || meter.get_stats().moves > work_limit {
                break;
            }
            // The value of a win at the previous distance. Those of this one are below every threshold.
            let win = Score::MAX - (distance - 1);
            let previous = has_outcome;
            for (kind, threshold, outcome) in [(0, win, win - 1), (1, 1 - win, 1 - win)] {
                has_outcome[kind] = false;
                if previous[1 - kind] || previous[kind] && has_extra_turns.load(Relaxed) {
                    let indexes = run_pass(graph, &self.outcomes, threshold, kind == 0, meter)?;
                    indexes.iter().for_each(|&index| self.outcomes[index as usize] = outcome);
                    has_outcome[kind] = !indexes.is_empty();
                }
            }
        }
        Ok(has_outcome == [false; 2])
    }
}
