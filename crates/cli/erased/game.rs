//! The erased game.

use std::{fmt, ops::RangeInclusive, sync::Arc};

use minimax_core::{
    Budget, CheckError, Checked, Comparison, Engine, EngineKind, Error, Measure, MeasureKind,
    NoLayout, Outcome, Score, Solver, Transition, ZeroSumGame, compare_engines,
    create_table_solver,
};

use super::{AnyEngine, AnyMove, AnyState, Erased, moves::iter_moves};
use crate::args::AUTO_ENGINE;

/// Any game, with the types of its states and moves erased. Its engines are those of the typed
/// game, and run at their full speed.
///
/// Its methods panic on a state of another type than the typed game's.
#[derive(Clone)]
pub struct AnyGame<'a>(Pointer<'a>);

#[derive(Clone)]
enum Pointer<'a> {
    Borrowed(&'a dyn Erased),
    Shared(Arc<dyn Erased + Send + 'a>),
}

impl<'a> AnyGame<'a> {
    /// Borrows `game`.
    pub fn from_ref<G: ZeroSumGame<State: 'static, Move: 'static>>(game: &'a G) -> Self {
        Self::from_rules(game)
    }

    /// Owns `game`, which clones share.
    pub fn from_owned<G: ZeroSumGame<State: 'static, Move: 'static> + Send + 'a>(game: G) -> Self {
        Self(Pointer::Shared(Arc::new(game)))
    }

    pub(crate) fn from_rules(rules: &'a dyn Erased) -> Self {
        Self(Pointer::Borrowed(rules))
    }

    pub(crate) fn rules(&self) -> &dyn Erased {
        match &self.0 {
            Pointer::Borrowed(rules) => *rules,
            Pointer::Shared(rules) => &**rules,
        }
    }

    /// [`check_within`](minimax_core::check_within) on the typed game, which has the layout.
    ///
    /// # Errors
    /// The first flaw, or why the check is incomplete.
    pub fn check(&self, budget: &Budget) -> Result<Checked, CheckError> {
        self.rules().check_rules(budget)
    }

    /// [`compare_engines`] from `start`, for the engines of `engine_names`, or all if it is empty.
    ///
    /// # Errors
    /// As for [`find_engine`](Self::find_engine).
    pub fn compare(
        &self,
        start: &AnyState,
        engine_names: &[String],
        budget: &Budget,
    ) -> Result<Comparison, Error> {
        let engines = box_engines(self.select_engines(engine_names)?);
        let lacks_layout = !self.rules().has_layout();
        Ok(Comparison { lacks_layout, ..compare_engines(self, start, &engines, budget) })
    }

    /// This game's engine called `name`. `auto` is the first.
    ///
    /// # Errors
    /// [`Error::Unfit`], which names the engines that apply.
    pub fn find_engine(&self, name: &str) -> Result<Box<dyn Engine<Self>>, Error> {
        Ok(Box::new(self.select_engine(name)?))
    }

    pub(crate) fn select_engine(&self, name: &str) -> Result<AnyEngine, Error> {
        let engines = self.rules().describe_engines();
        // The general engines of a game without a layout always hash, and omit the suffix.
        let base_name = name.strip_suffix("-hashed").filter(|_| !self.rules().has_layout());
        let is_base = |engine: &&AnyEngine| {
            Some(engine.name) == base_name && engine.kind != EngineKind::Specialized
        };
        let engine = engines.iter().find(|engine| engine.name == name || name == AUTO_ENGINE);
        engine.or_else(|| engines.iter().find(is_base)).cloned().ok_or_else(|| {
            let names = engines.iter().map(|engine| engine.name).collect::<Vec<_>>().join(", ");
            Error::Unfit(format!("engine {name} does not apply to this game; these do: {names}"))
        })
    }

    /// The engines of `names`, or all if it is empty.
    pub(crate) fn select_engines(&self, names: &[String]) -> Result<Vec<AnyEngine>, Error> {
        match names {
            [] => Ok(self.rules().describe_engines()),
            _ => names.iter().map(|name| self.select_engine(name)).collect(),
        }
    }
}

fn box_engines<'a>(engines: Vec<AnyEngine>) -> Vec<Box<dyn Engine<AnyGame<'a>>>> {
    engines.into_iter().map(|engine| Box::new(engine) as _).collect()
}

impl ZeroSumGame for AnyGame<'_> {
    type State = AnyState;
    type Move = AnyMove;

    fn initial_state(&self) -> AnyState {
        self.rules().create_initial_state()
    }

    fn moves(&self, state: &AnyState) -> impl Iterator<Item = AnyMove> {
        iter_moves(self.rules(), state)
    }

    fn transition(&self, state: &AnyState, mv: &AnyMove) -> Transition<AnyState> {
        self.rules().compute_transition(state, mv)
    }

    fn terminal_payoff(&self, state: &AnyState) -> Score {
        self.rules().compute_payoff(state)
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        self.rules().query_bounds()
    }

    fn allows_cycles(&self) -> bool {
        self.rules().is_cyclic()
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        box_engines(self.rules().describe_engines())
    }

    fn create_table_solver<V: Measure>(&self) -> Box<dyn Solver<Self> + '_> {
        match V::KIND {
            MeasureKind::Grundy => self.rules().create_grundy_table(),
            // Distances are rarely needed, so their solver is not compiled for each typed game.
            MeasureKind::Outcome if !self.allows_cycles() => {
                create_table_solver::<Self, Outcome, NoLayout>(self, || None)
            }
            // With cycles, the solver of margins computes outcomes.
            _ => self.rules().create_margin_table(),
        }
    }

    fn is_legal(&self, state: &AnyState, mv: &AnyMove) -> bool {
        self.rules().is_legal_move(state, mv)
    }

    fn check_transition(
        &self,
        state: &AnyState,
        transition: &Transition<AnyState>,
    ) -> Result<(), Error> {
        self.rules().validate_transition(state, transition)
    }
}

impl fmt::Debug for AnyGame<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("AnyGame").field("start", &self.initial_state()).finish()
    }
}
