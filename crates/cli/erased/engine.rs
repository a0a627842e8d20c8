//! The engines and solvers of a typed game, as those of the erased one.

use minimax_core::{
    Bytes, Engine, EngineKind, Error, MeasureKind, Meter, Score, Solver, TableReader, ZeroSumGame,
};

use super::{AnyGame, AnyMove, AnyState};

/// An engine of one game, by its index in `list_engines`.
#[derive(Clone)]
pub struct AnyEngine {
    index: usize,
    pub name: &'static str,
    pub kind: EngineKind,
    pub supports_queries: bool,
    needs_least_memory: bool,
    trial_limits: Option<(Bytes, u64)>,
}

impl AnyEngine {
    pub(super) fn new<G: ZeroSumGame>(index: usize, engine: &dyn Engine<G>, game: &G) -> Self {
        Self {
            index,
            name: engine.name(),
            kind: engine.kind(),
            supports_queries: engine.supports_queries(),
            needs_least_memory: engine.needs_least_memory(game),
            trial_limits: engine.limit_trial(game),
        }
    }
}

impl<'a> Engine<AnyGame<'a>> for AnyEngine {
    fn name(&self) -> &'static str {
        self.name
    }

    fn kind(&self) -> EngineKind {
        self.kind
    }

    fn create_solver<'g>(&self, game: &'g AnyGame<'a>) -> AnySolver<'g, 'a> {
        game.rules().create_engine_solver(self.index)
    }

    fn supports_queries(&self) -> bool {
        self.supports_queries
    }

    fn needs_least_memory(&self, _: &AnyGame<'a>) -> bool {
        self.needs_least_memory
    }

    fn limit_trial(&self, _: &AnyGame<'a>) -> Option<(Bytes, u64)> {
        self.trial_limits
    }
}

pub type AnySolver<'g, 'a> = Box<dyn Solver<AnyGame<'a>> + 'g>;

pub fn erase_solver<'g, 'a, G: ZeroSumGame<State: 'static, Move: 'static> + 'g>(
    solver: Box<dyn Solver<G> + 'g>,
) -> AnySolver<'g, 'a> {
    Box::new(Adapter(solver))
}

struct Adapter<'g, G>(Box<dyn Solver<G> + 'g>);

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

    fn list_best_moves<'s>(
        &'s self,
        state: &'s AnyState,
    ) -> Option<Box<dyn Iterator<Item = AnyMove> + 's>> {
        Some(Box::new(self.0.list_best_moves(state.expect_type())?.map(AnyMove::new)))
    }

    fn follow_line(
        &mut self,
        state: &mut AnyState,
        record_move: &mut dyn FnMut(AnyMove) -> bool,
    ) -> bool {
        self.0.follow_line(state.expect_type_mut(), &mut |mv| record_move(AnyMove::new(mv)))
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

    fn iter_values(&self) -> Box<dyn Iterator<Item = (AnyState, Score)> + '_> {
        let table = self.0.table().expect("`Solver::table` gives this reader only with a table");
        Box::new(table.iter_values().map(|(state, value)| (AnyState::new(state), value)))
    }

    fn iter_losing_states(&self) -> Option<Box<dyn Iterator<Item = AnyState> + '_>> {
        Some(Box::new(self.0.table()?.iter_losing_states()?.map(AnyState::new)))
    }
}
