//! A `Game` or a `ScoredGame`, and its engines.

use std::{fmt, ops::RangeInclusive, sync::Arc};

use minimax_core::{
    AlphaBeta, BoxedSolver, Engine, EngineInfo, EngineKind, Measure, Memoized, NoLayout, Score,
    Tabulated, Transition, ZeroSumGame, create_table_solver, general_engines,
};
use stone_compiler::Extent;

use crate::{
    growing::create_growing_solver,
    moves::{Converted, Edges},
    plan::Plan,
    rules::{Kind, Rules},
    states::Key,
};

pub struct Game {
    pub rules: Arc<Rules>,
    pub plan: Plan,
    pub start: Key,
    pub allows_cycles: bool,
}

/// It prints as the state that it leads to.
#[derive(Clone, PartialEq)]
pub struct Move(pub Transition<Key>);

impl fmt::Debug for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.next.fmt(formatter)
    }
}

impl ZeroSumGame for Game {
    type State = Key;
    type Move = Move;

    fn initial_state(&self) -> Key {
        self.start
    }

    #[inline]
    fn moves(&self, &state: &Key) -> impl Iterator<Item = Move> {
        Converted(Edges::new(&self.rules, state), |edge| {
            Move(Transition { next: edge.parts[0], gain: edge.gain, again: edge.again })
        })
    }

    #[inline]
    fn transition(&self, _: &Key, mv: &Move) -> Transition<Key> {
        mv.0.clone()
    }

    fn terminal_payoff(&self, &state: &Key) -> Score {
        self.rules.compute_payoff(state)
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        (self.rules.kind != Kind::Scored).then_some(-1..=1)
    }

    fn allows_cycles(&self) -> bool {
        self.allows_cycles
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        let memoized = Box::new(Memoized::default());
        match GridEngine::new(self) {
            Some(engine) => {
                vec![Box::new(engine), memoized, Box::new(AlphaBeta), Box::new(Tabulated::hashed())]
            }
            None if self.allows_cycles || self.rules.program.is_some() => general_engines(self),
            // Alpha-beta orders the moves by counting the replies, which costs too many calls.
            None => vec![memoized, Box::new(AlphaBeta), Box::new(Tabulated::default())],
        }
    }

    fn create_table_solver<V: Measure>(&self) -> BoxedSolver<'_, Self> {
        match self.plan.survey.filter(|_| self.plan.is_worth_filling()) {
            Some(survey) => GridEngine::create_measure_solver::<V>(self, survey.extent, true),
            None => self.plan.list_states(
                &self.rules,
                create_table_solver::<Self, V, NoLayout>(self, || None),
                |key| key,
            ),
        }
    }
}

struct GridEngine {
    extent: Extent,
    has_ranges: bool,
}

impl GridEngine {
    fn new(game: &Game) -> Option<Self> {
        Some(Self {
            extent: game.plan.survey?.extent,
            has_ranges: game.rules.program.as_ref()?.has_ranges(),
        })
    }

    fn create_measure_solver<V: Measure>(
        game: &Game,
        extent: Extent,
        is_secondary: bool,
    ) -> BoxedSolver<'_, Game> {
        let solver = create_growing_solver::<_, V>(game, &game.rules, extent, is_secondary);
        game.plan.list_states(&game.rules, solver, |key| key)
    }
}

impl Engine<Game> for GridEngine {
    fn name(&self) -> &'static str {
        if self.has_ranges { "range-query" } else { "tabulated" }
    }

    fn create_solver<'g>(&self, game: &'g Game) -> BoxedSolver<'g, Game> {
        Self::create_measure_solver::<Score>(game, self.extent, false)
    }

    /// It is not specialized: a search must not be refused, as it would have run without compiling.
    fn get_info(&self, game: &Game) -> EngineInfo {
        EngineInfo {
            kind: EngineKind::Tabulated,
            trial_limits: game.plan.limit_trial(),
            ..EngineInfo::SPECIALIZED
        }
    }
}
