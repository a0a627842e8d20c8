//! The retrograde engine: win, loss or draw in a game with cycles.
//!
//! It numbers the reachable states, and then decides them in order of distance: a state is won by its
//! first winning move, and lost once all its moves lose. What remains is drawn. This file is the
//! game's side of that, and `analysis` the algorithm. Time is linear in the states plus the moves.

mod analysis;
mod edges;

use self::{
    analysis::Analysis,
    edges::{FAILED, StateGraph},
};
use super::{
    fallback::{Role, add_fallback},
    graph::Graph,
};
use crate::{
    BoxedIterator, BoxedSolver, Engine, EngineInfo, EngineKind, Error, Layout, MeasureKind, Meter,
    Outcome, Reservation, Score, Solver, TableReader, Transition, ZeroSumGame,
    error::Fault,
    table::{
        StateList, Table,
        numbering::{CHUNK_LENGTH, select_states},
    },
    value::Fold,
};

/// An edge holds a state's index and one more bit in a `u32`.
const MAX_STATE_COUNT: usize = i32::MAX as usize;
/// The index of a state whose analysis was interrupted.
const ROLLED_BACK: Score = -1;

/// Retrograde analysis, for games in which play may return to a state.
///
/// The value is 1 for a win, −1 for a loss and 0 for a draw, which includes endless play.
/// [`Solution::get_outcome`](crate::Solution::get_outcome) has the distance to the end, and best
/// moves win fastest and lose slowest. Moves must have no gains, and terminal payoffs must be 1, 0 or −1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Retrograde {
    ignores_layout: bool,
}

impl Retrograde {
    /// The engine as it runs on a game without a layout.
    pub fn hashed() -> Self {
        Self { ignores_layout: true }
    }
}

impl<G: ZeroSumGame> Engine<G> for Retrograde {
    fn name(&self) -> &'static str {
        if self.ignores_layout { "retrograde-hashed" } else { "retrograde" }
    }

    fn create_solver<'g>(&self, game: &'g G) -> BoxedSolver<'g, G> {
        let make_layout = || game.layout().filter(|_| !self.ignores_layout);
        let create_dense =
            |layout| create_retrograde_solver(game, Some(layout), game.allows_cycles());
        let hashed = create_retrograde_solver(game, make_layout().filter(|_| false), false);
        add_fallback(game, make_layout, create_dense, ("retrograde-hashed", hashed), Role::Engine)
    }

    fn get_info(&self, game: &G) -> EngineInfo {
        EngineInfo::new(EngineKind::Retrograde, self.ignores_layout || game.layout().is_none())
    }
}

/// `has_table` says whether the game's table is that of `layout`, or without one the reachable states.
pub(super) fn create_retrograde_solver<'g, G: ZeroSumGame, L: Layout<G::State> + 'g>(
    game: &'g G,
    layout: Option<L>,
    has_table: bool,
) -> BoxedSolver<'g, G> {
    Box::new(RetrogradeSolver::new(game, layout, has_table))
}

struct RetrogradeSolver<'g, G: ZeroSumGame, L> {
    graph: NumberedStates<'g, G, L>,
    analysis: Analysis,
    has_table: bool,
    /// How many states the first root reaches. Queries add the others.
    reachable_count: usize,
}

/// The index of the state that a move leads to, if it has one, and that move's transition.
type Step<G> = (Option<usize>, Transition<<G as ZeroSumGame>::State>);

struct NumberedStates<'g, G: ZeroSumGame, L> {
    game: &'g G,
    /// The index of each state in `states`.
    indexes: Table<G::State, L>,
    states: StateList<G::State>,
}

impl<G: ZeroSumGame, L: Layout<G::State>> NumberedStates<'_, G, L> {
    fn add_state(&mut self, state: G::State, meter: &mut Meter) -> Result<usize, Error> {
        let index = self.states.len();
        if index == MAX_STATE_COUNT {
            return Err(Error::Unfit("retrograde analysis holds fewer than 2^31 states".into()));
        }
        self.states.push_state(state, meter)?;
        self.indexes.set_value(&self.states[index], index as Score, meter).map(|()| index)
    }

    #[inline(always)]
    fn follow_move(&self, state: &G::State, mv: G::Move) -> Result<Step<G>, Box<Error>> {
        let edge = self.game.make_edge(state, mv)?;
        if edge.gain != 0 {
            return Err(Fault::Gain.make_state_error(state).into());
        }
        let index = self.indexes.get_successor_value(state, &edge.next)?;
        Ok((index.and_then(|index| index.try_into().ok()), edge))
    }
}

impl<G: ZeroSumGame, L: Layout<G::State>> StateGraph for NumberedStates<'_, G, L> {
    fn count_states(&self) -> usize {
        self.states.len()
    }

    fn count_cells(&self) -> Option<usize> {
        // Without bounds, a later move might have a gain, and must be checked.
        let is_unscored = self.game.bounds().is_some_and(|bounds| *bounds.end() <= 1);
        self.indexes.dense.as_ref().filter(|_| is_unscored).map(|table| table.shape.cell_count)
    }

    fn describe_state(&self, index: usize) -> String {
        format!("{:?}", self.states[index])
    }

    fn expand_state(
        &mut self,
        index: usize,
        edges: &mut Vec<u32>,
        memory: &mut Reservation,
        meter: &mut Meter,
    ) -> Result<Option<Score>, Error> {
        let (game, state) = (self.game, self.states[index].clone());
        let old_length = edges.len();
        for mv in game.moves(&state) {
            let (index, edge) = self.follow_move(&state, mv)?;
            let index = match index {
                Some(index) => index,
                None => meter.record_overhead(1).and_then(|()| self.add_state(edge.next, meter))?,
            };
            memory.push_item(edges, 2 * index as u32 + u32::from(edge.again), meter)?;
        }
        match (edges.len() == old_length).then(|| game.terminal_payoff(&state)) {
            Some(payoff @ (..-1 | 2..)) => Err(Error::Unfit(format!(
                "retrograde analysis needs terminal payoffs of 1, 0 or −1, but {state:?} has {payoff}"
            ))),
            payoff => Ok(payoff),
        }
    }

    fn find_move(
        &self,
        index: usize,
        outcomes: &[Score],
        threshold: Score,
    ) -> Result<(bool, u64, bool), Box<Error>> {
        let state = &self.states[index];
        let (mut move_count, mut has_extra_turns) = (0, false);
        for mv in self.game.moves(state) {
            let (index, edge) = self.follow_move(state, mv)?;
            let Some(&outcome) = index.and_then(|index| outcomes.get(index)) else {
                return Err(Fault::Nondeterministic.make_state_error(state).into());
            };
            move_count += 1;
            has_extra_turns |= edge.again;
            if (if edge.again { outcome } else { outcome.wrapping_neg() }) >= threshold {
                return Ok((true, move_count, has_extra_turns));
            }
        }
        Ok((false, move_count, has_extra_turns))
    }
}

impl<'g, G: ZeroSumGame, L: Layout<G::State>> RetrogradeSolver<'g, G, L> {
    fn new(game: &'g G, layout: Option<L>, has_table: bool) -> Self {
        let graph =
            NumberedStates { game, indexes: Table::new(layout), states: StateList::default() };
        Self { graph, analysis: Analysis::default(), has_table, reachable_count: 0 }
    }

    /// The stored outcome of `state`, which may be [`FAILED`].
    #[inline]
    fn find_outcome(&self, state: &G::State) -> Option<Score> {
        let index = usize::try_from(self.graph.indexes.get_value(state).ok()??).ok()?;
        self.analysis.outcomes().get(index).copied()
    }

    /// Forgets the states of an interrupted analysis, and readies the table for `root`.
    fn prepare_table(&mut self, root: &G::State, meter: &mut Meter) -> Result<(), Error> {
        let NumberedStates { indexes, states, .. } = &mut self.graph;
        while states.len() > self.analysis.outcomes().len() {
            indexes.set_value(&states[states.len() - 1], ROLLED_BACK, meter)?;
            states.pop_state();
        }
        indexes.get_value(root)?;
        indexes.allocate_table(meter)?;
        // Dense cells take their final width now, because widening may discard them.
        match states.is_empty() {
            true => indexes.set_value(root, -(MAX_STATE_COUNT as Score), meter),
            false => Ok(()),
        }
    }

    /// Decides the new states that `root` reaches.
    fn analyse_from(&mut self, root: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        self.prepare_table(root, meter)?;
        let index = self.graph.add_state(root.clone(), meter)?;
        self.analysis.decide_states(&mut self.graph, false, meter)?;
        if index == 0 {
            self.reachable_count = self.graph.states.len();
        }
        Ok(self.analysis.outcomes()[index])
    }
}

impl<G: ZeroSumGame, L: Layout<G::State>> Solver<G> for RetrogradeSolver<'_, G, L> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        let game = self.graph.game;
        match self.find_outcome(state) {
            None => self.analyse_from(state, meter),
            // An analysis of its own finds the invalid move.
            Some(FAILED) => {
                RetrogradeSolver::new(game, game.layout(), false).analyse_from(state, meter)
            }
            Some(outcome) => Ok(outcome),
        }
    }

    fn measure(&self) -> MeasureKind {
        Outcome::KIND
    }

    fn complete_table(&mut self, start: &G::State, meter: &mut Meter) -> Result<bool, Error> {
        if !self.has_table {
            return Ok(false);
        }
        if self.graph.indexes.dense.is_none() && self.graph.states.first() != Some(start) {
            *self = Self::new(self.graph.game, None, true);
        }
        self.compute_value(start, meter)?;
        self.prepare_table(start, meter)?;
        // All other cells are the roots of one analysis, in which an invalid move is no error.
        let cell_count =
            self.graph.indexes.dense.as_ref().map_or(0, |table| table.shape.cell_count);
        for first in (0..cell_count).step_by(CHUNK_LENGTH) {
            meter.record_overhead(CHUNK_LENGTH as u64)?;
            let is_new = |index: Option<Score>| index.is_none_or(|index| index < 0);
            let table = self.graph.indexes.dense.as_ref();
            for state in table.map_or(Vec::new(), |table| table.list_chunk(first, is_new)) {
                self.graph.add_state(state, meter)?;
            }
        }
        self.analysis.decide_states(&mut self.graph, true, meter).map(|()| true)
    }

    fn table(&self) -> Option<&dyn TableReader<G::State>> {
        Some(self)
    }
}

impl<G: ZeroSumGame, L: Layout<G::State>> TableReader<G::State> for RetrogradeSolver<'_, G, L> {
    fn get_value(&self, state: &G::State) -> Option<Score> {
        self.find_outcome(state).filter(|&outcome| outcome != FAILED)
    }

    fn iter_values(&self) -> BoxedIterator<'_, (G::State, Score)> {
        let add_value = |state: &G::State| Some((state.clone(), self.get_value(state)?));
        match &self.graph.indexes.dense {
            Some(table) => Box::new(select_states(&table.layout, table.shape.clone(), add_value)),
            None => {
                Box::new(self.graph.states[..self.reachable_count].iter().filter_map(add_value))
            }
        }
    }
}
