//! The object-safe interface of a game, and its adapter for every typed game.

use std::ops::RangeInclusive;

use minimax_core::{
    Budget, CheckError, Checked, Error, Grundy, Layout, Memoized, Score, Tabulated, Transition,
    Traversal, ZeroSumGame, check_within,
};

use super::{
    AnyEngine, AnyMove, AnyState,
    engine::{AnySolver, erase_solver},
};

/// The states that an engine solved, in order. They are boxed only as they are read.
pub struct Trace {
    pub state_count: usize,
    pub get_state: Box<dyn Fn(usize) -> AnyState>,
}

/// A method with a namesake in [`ZeroSumGame`] has a verb before it, to keep calls unambiguous.
pub trait Erased: Sync {
    fn create_initial_state(&self) -> AnyState;
    fn iter_moves<'s>(&'s self, state: &'s AnyState) -> Box<dyn Iterator<Item = AnyMove> + 's>;
    fn compute_transition(&self, state: &AnyState, mv: &AnyMove) -> Transition<AnyState>;
    fn compute_payoff(&self, state: &AnyState) -> Score;
    fn query_bounds(&self) -> Option<RangeInclusive<Score>>;
    fn is_cyclic(&self) -> bool;
    fn is_legal_move(&self, state: &AnyState, mv: &AnyMove) -> bool;
    fn validate_transition(
        &self,
        state: &AnyState,
        transition: &Transition<AnyState>,
    ) -> Result<(), Error>;
    fn has_layout(&self) -> bool;
    fn has_grid_layout(&self) -> bool;
    fn describe_engines(&self) -> Vec<AnyEngine>;
    fn create_engine_solver<'a>(&self, engine_index: usize) -> AnySolver<'_, 'a>;
    fn create_margin_table<'a>(&self) -> AnySolver<'_, 'a>;
    fn create_grundy_table<'a>(&self) -> AnySolver<'_, 'a>;
    fn check_rules(&self, budget: &Budget) -> Result<Checked, CheckError>;
    /// The traces of the memoized and the tabulated engine, each within `budget`.
    fn trace_engines(&self, start: &AnyState, budget: &Budget) -> Result<[Trace; 2], Error>;
}

impl<G: ZeroSumGame<State: 'static, Move: 'static>> Erased for G {
    fn create_initial_state(&self) -> AnyState {
        AnyState::new(self.initial_state())
    }

    fn iter_moves<'s>(&'s self, state: &'s AnyState) -> Box<dyn Iterator<Item = AnyMove> + 's> {
        Box::new(self.moves(state.expect_type()).map(AnyMove::new))
    }

    fn compute_transition(&self, state: &AnyState, mv: &AnyMove) -> Transition<AnyState> {
        let Transition { next, gain, again } =
            self.transition(state.expect_type(), mv.expect_type());
        Transition { next: AnyState::new(next), gain, again }
    }

    fn compute_payoff(&self, state: &AnyState) -> Score {
        self.terminal_payoff(state.expect_type())
    }

    fn query_bounds(&self) -> Option<RangeInclusive<Score>> {
        self.bounds()
    }

    fn is_cyclic(&self) -> bool {
        self.allows_cycles()
    }

    fn is_legal_move(&self, state: &AnyState, mv: &AnyMove) -> bool {
        mv.downcast_ref().is_some_and(|mv| self.is_legal(state.expect_type(), mv))
    }

    fn validate_transition(
        &self,
        state: &AnyState,
        &Transition { ref next, gain, again }: &Transition<AnyState>,
    ) -> Result<(), Error> {
        let next = next.expect_type::<G::State>().clone();
        self.check_transition(state.expect_type(), &Transition { next, gain, again })
    }

    fn has_layout(&self) -> bool {
        self.layout().is_some()
    }

    fn has_grid_layout(&self) -> bool {
        self.layout().is_some_and(|layout| layout.grid().is_some())
    }

    fn describe_engines(&self) -> Vec<AnyEngine> {
        let engines = self.list_engines();
        (0..).zip(&engines).map(|(index, engine)| AnyEngine::new(index, &**engine, self)).collect()
    }

    fn create_engine_solver<'a>(&self, engine_index: usize) -> AnySolver<'_, 'a> {
        erase_solver(self.list_engines()[engine_index].create_solver(self))
    }

    fn create_margin_table<'a>(&self) -> AnySolver<'_, 'a> {
        erase_solver(self.create_table_solver::<Score>())
    }

    fn create_grundy_table<'a>(&self) -> AnySolver<'_, 'a> {
        erase_solver(self.create_table_solver::<Grundy>())
    }

    fn check_rules(&self, budget: &Budget) -> Result<Checked, CheckError> {
        check_within(self, budget)
    }

    fn trace_engines(&self, start: &AnyState, budget: &Budget) -> Result<[Trace; 2], Error> {
        let start: &G::State = start.expect_type();
        Ok([
            erase_trace(Memoized::default().trace_order(self, start.clone(), budget)?),
            erase_trace(Tabulated::default().trace_order(self, start.clone(), budget)?),
        ])
    }
}

fn erase_trace<S>(states: Vec<S>) -> Trace
where
    S: Clone + Eq + std::hash::Hash + std::fmt::Debug + Send + Sync + 'static,
{
    let state_count = states.len();
    Trace { state_count, get_state: Box::new(move |index| AnyState::new(states[index].clone())) }
}
