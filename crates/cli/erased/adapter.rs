//! Every typed game and solver, as an erased one.

use std::ops::RangeInclusive;

use minimax_core::{
    BoxedIterator, BoxedSolver, Budget, CheckError, Checked, Engine, Error, Grundy, Layout,
    MeasureKind, Memoized, Meter, Score, Solver, TableReader, Tabulated, Transition, Traversal,
    ZeroSumGame, check_within,
};

use super::{AnyEngine, AnyGame, AnyMove, AnyState, Erased, LayoutKind, Trace, game::AnySolver};

impl<G: ZeroSumGame<State: 'static, Move: 'static>> Erased for G {
    fn create_initial_state(&self) -> AnyState {
        AnyState::new(self.initial_state())
    }

    fn iter_moves<'s>(&'s self, state: &'s AnyState) -> BoxedIterator<'s, AnyMove> {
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

    fn validate_edge(&self, state: &AnyState, edge: &Transition<AnyState>) -> Result<(), Error> {
        let (next, gain, again) = (G::State::clone(edge.next.expect_type()), edge.gain, edge.again);
        self.check_transition(state.expect_type(), &Transition { next, gain, again })
    }

    fn query_layout(&self) -> Option<LayoutKind> {
        Some(if self.layout()?.grid().is_some() { LayoutKind::Grid } else { LayoutKind::Layers })
    }

    fn describe_engines(&self) -> Vec<AnyEngine> {
        let describe_engine = |(index, engine): (usize, Box<dyn Engine<G>>)| AnyEngine {
            index,
            name: engine.name(),
            info: engine.get_info(self),
            hook: None,
        };
        self.list_engines().into_iter().enumerate().map(describe_engine).collect()
    }

    fn create_solver<'a>(&self, engine_index: usize) -> AnySolver<'_, 'a> {
        Box::new(Adapter(self.list_engines()[engine_index].create_solver(self)))
    }

    fn create_table<'a>(&self, measure: MeasureKind) -> AnySolver<'_, 'a> {
        Box::new(Adapter(match measure {
            MeasureKind::Grundy => self.create_table_solver::<Grundy>(),
            _ => self.create_table_solver::<Score>(),
        }))
    }

    fn check_rules(&self, budget: &Budget) -> Result<Checked, CheckError> {
        check_within(self, budget)
    }

    fn trace_engines(&self, start: &AnyState, budget: &Budget) -> Result<[Trace; 2], Error> {
        let start: &G::State = start.expect_type();
        let memoized = Memoized::default().trace_order(self, start.clone(), budget)?;
        let tabulated = Tabulated::default().trace_order(self, start.clone(), budget)?;
        Ok([memoized, tabulated].map(|states| Trace {
            state_count: states.len(),
            get_state: Box::new(move |index| AnyState::new(states[index].clone())),
        }))
    }
}

struct Adapter<'g, G>(BoxedSolver<'g, G>);

impl<G: ZeroSumGame<State: 'static, Move: 'static>> Solver<AnyGame<'_>> for Adapter<'_, G> {
    fn compute_value(&mut self, state: &AnyState, meter: &mut Meter) -> Result<Score, Error> {
        self.0.compute_value(state.expect_type(), meter)
    }

    fn measure(&self) -> MeasureKind {
        self.0.measure()
    }

    fn get_name(&self) -> Option<&'static str> {
        self.0.get_name()
    }

    fn prepare_successors(&mut self, state: &AnyState, meter: &mut Meter) -> Result<(), Error> {
        self.0.prepare_successors(state.expect_type(), meter)
    }

    fn list_best_moves<'s>(&'s self, state: &'s AnyState) -> Option<BoxedIterator<'s, AnyMove>> {
        Some(Box::new(self.0.list_best_moves(state.expect_type())?.map(AnyMove::new)))
    }

    fn follow_line(
        &mut self,
        state: &mut AnyState,
        record: &mut dyn FnMut(AnyMove) -> bool,
    ) -> bool {
        self.0.follow_line(state.expect_type_mut(), &mut |mv| record(AnyMove::new(mv)))
    }

    fn complete_table(&mut self, start: &AnyState, meter: &mut Meter) -> Result<bool, Error> {
        self.0.complete_table(start.expect_type(), meter)
    }

    fn table(&self) -> Option<&dyn TableReader<AnyState>> {
        self.0.table().map(|_| self as _)
    }
}

impl<G: ZeroSumGame<State: 'static>> TableReader<AnyState> for Adapter<'_, G> {
    fn get_value(&self, state: &AnyState) -> Option<Score> {
        self.0.table()?.get_value(state.expect_type())
    }

    fn iter_values(&self) -> BoxedIterator<'_, (AnyState, Score)> {
        let table = self.0.table().expect("`Solver::table` gives this reader only with a table");
        Box::new(table.iter_values().map(|(state, value)| (AnyState::new(state), value)))
    }

    fn iter_losing_states(&self) -> Option<BoxedIterator<'_, AnyState>> {
        Some(Box::new(self.0.table()?.iter_losing_states()?.map(AnyState::new)))
    }
}
