//! Tabulation of a game without a layout.
//!
//! A depth-first search numbers the reachable states so that each follows all its successors. A second
//! pass evaluates them in that order.

use crate::{
    Error, Layout, MeasureKind, Meter, Reservation, Score, Solver, ZeroSumGame,
    engine::{
        graph::Graph,
        memoized::{Memoizer, Mode},
    },
    value::{Bounds, Fold},
};

/// The entry of a state that has no value. No measure produces it.
const FAILED: Score = Score::MIN;

pub(super) struct TopologicalSolver<'g, G: ZeroSumGame, V, L> {
    /// Its table has the index of each state.
    pub(super) numbering: Memoizer<'g, G, V, L>,
    values: Vec<Score>,
    memory: Reservation,
}

impl<'g, G: ZeroSumGame, V: Fold, L: Layout<G::State>> TopologicalSolver<'g, G, V, L> {
    /// `no_layout` is `None`. Its type lets this share the compiled search with the other engines.
    pub(super) fn new(game: &'g G, no_layout: Option<L>) -> Self {
        let numbering = Memoizer::new(game, no_layout, Mode::Numbering);
        Self { numbering, values: Vec::new(), memory: Reservation::default() }
    }

    /// The value of `state`, if its moves have values. It counts those that it examines.
    fn evaluate_state(&self, state: &G::State, move_count: &mut u64) -> Option<Score> {
        let game = self.numbering.game;
        let bounds = Bounds::new::<V>(game.bounds());
        let mut accumulator = V::EMPTY;
        for mv in game.moves(state) {
            let edge = game.make_edge(state, mv).ok()?;
            let index = *self.numbering.table.hashed.get_entry(&edge.next)?;
            let successor_value =
                *self.values.get(index as usize).filter(|&&value| value != FAILED)?;
            let value = V::compute_move_value(edge.gain, edge.again, successor_value).ok()?;
            V::add_move(&mut accumulator, value);
            *move_count += 1;
            if bounds.is_cutoff(value) {
                break;
            }
        }
        let accumulator = (*move_count > 0).then_some(&accumulator);
        bounds.finish_state::<V>(accumulator, || game.terminal_payoff(state)).ok()
    }
}

impl<G: ZeroSumGame, V: Fold, L: Layout<G::State>> Solver<G> for TopologicalSolver<'_, G, V, L> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        let old_count = self.numbering.order.len();
        let index = self.numbering.compute_value(state, meter)? as usize;
        let state_count = self.numbering.order.len();
        // The second pass counts the states.
        meter.stats.states -= (state_count - old_count) as u64;
        while self.values.len() <= index {
            let mut move_count = 0;
            let value =
                self.evaluate_state(&self.numbering.order[self.values.len()], &mut move_count);
            self.memory.push_item(&mut self.values, value.unwrap_or(FAILED), meter)?;
            meter.report_progress(self.values.len() as u64, state_count as u64);
            meter.record_work(1, move_count)?;
        }
        match self.values[index] {
            // A search of its own finds the error.
            FAILED => Memoizer::<G, V, L>::new(self.numbering.game, None, Mode::InOrder)
                .compute_value(state, meter),
            value => Ok(value),
        }
    }

    fn measure(&self) -> MeasureKind {
        V::KIND
    }
}
