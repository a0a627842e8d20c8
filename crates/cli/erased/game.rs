//! The erased game, its engines, and the interface behind it.

use std::{
    cell::Cell,
    fmt,
    future::poll_fn,
    ops::RangeInclusive,
    rc::Rc,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use minimax_core::{
    BoxedIterator, BoxedSolver, Budget, CheckError, Checked, Comparison, Engine, EngineInfo,
    EngineKind, Error, Measure, MeasureKind, NoLayout, Outcome, Score, Transition, ZeroSumGame,
    compare_engines, create_table_solver,
};

use super::{AnyMove, AnyState};
use crate::args::AUTO_ENGINE;

/// The states that an engine solved, in order. They are boxed only as they are read.
pub struct Trace {
    pub state_count: usize,
    pub get_state: Box<dyn Fn(usize) -> AnyState>,
}

#[derive(PartialEq, Eq)]
pub enum LayoutKind {
    Grid,
    Layers,
}

/// The method names differ from those of [`ZeroSumGame`], to keep calls unambiguous.
pub trait Erased: Sync {
    fn create_initial_state(&self) -> AnyState;
    fn iter_moves<'s>(&'s self, state: &'s AnyState) -> BoxedIterator<'s, AnyMove>;
    fn compute_transition(&self, state: &AnyState, mv: &AnyMove) -> Transition<AnyState>;
    fn compute_payoff(&self, state: &AnyState) -> Score;
    fn query_bounds(&self) -> Option<RangeInclusive<Score>>;
    fn is_cyclic(&self) -> bool;
    fn is_legal_move(&self, state: &AnyState, mv: &AnyMove) -> bool;
    fn validate_edge(&self, state: &AnyState, edge: &Transition<AnyState>) -> Result<(), Error>;
    fn query_layout(&self) -> Option<LayoutKind>;
    fn describe_engines(&self) -> Vec<AnyEngine>;
    fn create_solver<'a>(&self, engine_index: usize) -> AnySolver<'_, 'a>;
    /// The table solver of Grundy values, or else of margins.
    fn create_table<'a>(&self, measure: MeasureKind) -> AnySolver<'_, 'a>;
    fn check_rules(&self, budget: &Budget) -> Result<Checked, CheckError>;
    /// The traces of the memoized and the tabulated engine, each within `budget`.
    fn trace_engines(&self, start: &AnyState, budget: &Budget) -> Result<[Trace; 2], Error>;
}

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
    pub fn check(&self, budget: &Budget) -> Result<Checked, CheckError> {
        self.rules().check_rules(budget)
    }

    /// [`compare_engines`] for the engines of `names`, or for all if it is empty.
    pub fn compare(&self, names: &[String], budget: &Budget) -> Result<Comparison, Error> {
        Ok(self.run_engines(&self.initial_state(), self.select_engines(names)?, budget))
    }

    pub(crate) fn run_engines(
        &self,
        start: &AnyState,
        engines: impl IntoIterator<Item = AnyEngine>,
        budget: &Budget,
    ) -> Comparison {
        let lacks_layout = self.rules().query_layout().is_none();
        Comparison { lacks_layout, ..compare_engines(self, start, &box_engines(engines), budget) }
    }

    /// This game's engine called `name`. `auto` is the first. An error names those that apply.
    pub fn find_engine(&self, name: &str) -> Result<Box<dyn Engine<Self>>, Error> {
        Ok(Box::new(self.select_engine(name)?))
    }

    pub(crate) fn select_engine(&self, name: &str) -> Result<AnyEngine, Error> {
        let engines = self.rules().describe_engines();
        // Without an exact match, a general engine matches with or without the `-hashed` suffix.
        let is_base = |engine: &&AnyEngine| {
            engine.name.trim_end_matches("-hashed") == name.trim_end_matches("-hashed")
                && engine.info.kind != EngineKind::Specialized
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

fn box_engines<'a>(
    engines: impl IntoIterator<Item = AnyEngine>,
) -> Vec<Box<dyn Engine<AnyGame<'a>>>> {
    engines.into_iter().map(|engine| Box::new(engine) as _).collect()
}

impl ZeroSumGame for AnyGame<'_> {
    type State = AnyState;
    type Move = AnyMove;

    fn initial_state(&self) -> AnyState {
        self.rules().create_initial_state()
    }

    /// The boxed iterator lives for the intersection of two lifetimes, which a return type cannot name. The locals of
    /// an `async` block are no part of its type, so the block holds the iterator and serves as a
    /// generator: each poll yields one move.
    fn moves(&self, state: &AnyState) -> impl Iterator<Item = AnyMove> {
        let receiver = Rc::new(Cell::new(None));
        let sender = receiver.clone();
        let mut generator = Box::pin(async move {
            let mut moves = self.rules().iter_moves(state).fuse();
            poll_fn(|_| {
                sender.set(moves.next());
                Poll::<()>::Pending
            })
            .await;
        });
        std::iter::from_fn(move || {
            _ = generator.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            receiver.take()
        })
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

    fn create_table_solver<V: Measure>(&self) -> BoxedSolver<'_, Self> {
        match V::KIND {
            // Distances are rarely needed, so their solver is not compiled for each typed game.
            MeasureKind::Outcome if !self.allows_cycles() => {
                create_table_solver::<Self, Outcome, NoLayout>(self, || None)
            }
            // With cycles, the solver of margins computes outcomes.
            measure => self.rules().create_table(measure),
        }
    }

    fn is_legal(&self, state: &AnyState, mv: &AnyMove) -> bool {
        self.rules().is_legal_move(state, mv)
    }

    fn check_transition(&self, state: &AnyState, edge: &Transition<AnyState>) -> Result<(), Error> {
        self.rules().validate_edge(state, edge)
    }
}

impl fmt::Debug for AnyGame<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("AnyGame").field("start", &self.initial_state()).finish()
    }
}

/// An engine of one game, by its index in `list_engines`.
#[derive(Clone)]
pub struct AnyEngine {
    pub(super) index: usize,
    pub name: &'static str,
    pub info: EngineInfo,
    /// It is called before each solve.
    pub(super) hook: Option<Rc<dyn Fn()>>,
}

impl AnyEngine {
    pub fn with_hook(self, hook: impl Fn() + 'static) -> Self {
        Self { hook: Some(Rc::new(hook)), ..self }
    }
}

impl<'a> Engine<AnyGame<'a>> for AnyEngine {
    fn name(&self) -> &'static str {
        self.name
    }

    fn create_solver<'g>(&self, game: &'g AnyGame<'a>) -> AnySolver<'g, 'a> {
        self.hook.as_ref().inspect(|hook| hook());
        game.rules().create_solver(self.index)
    }

    fn get_info(&self, _: &AnyGame<'a>) -> EngineInfo {
        self.info
    }
}

pub type AnySolver<'g, 'a> = BoxedSolver<'g, AnyGame<'a>>;
