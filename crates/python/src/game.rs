//! Python's rules as games.

use std::{fmt, ops::RangeInclusive, sync::Arc};

use minimax_core::{
    AlphaBeta, ComponentMove, ComponentRules, Engine, Measure, MeasureKind, Memoized, NoLayout,
    Score, Solver, Tabulated, Transition, ZeroSumGame, create_table_solver, general_engines,
};
use smallvec::SmallVec;

use crate::{
    engines::{ComponentEngine, GridEngine, Plan},
    moves::{Converted, Edges},
    rules::{Kind, Rules},
    states::Key,
};

/// A `Game` or a `ScoredGame`.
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

    fn create_table_solver<V: Measure>(&self) -> Box<dyn Solver<Self> + '_> {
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

/// An `ImpartialGame`.
pub struct Sum {
    pub rules: Arc<Rules>,
    pub plan: Plan,
    pub components: Vec<Key>,
}

impl ComponentRules for Sum {
    type Component = Key;
    type Parts = SmallVec<[Key; 2]>;

    #[inline]
    fn list_options(&self, &component: &Key) -> impl Iterator<Item = Self::Parts> {
        Converted(Edges::new(&self.rules, component), |edge| edge.parts)
    }
}

impl ZeroSumGame for Sum {
    type State = Vec<Key>;
    type Move = ComponentMove<Key>;

    fn initial_state(&self) -> Vec<Key> {
        self.components.clone()
    }

    fn moves(&self, components: &Vec<Key>) -> impl Iterator<Item = ComponentMove<Key>> {
        self.list_sum_moves(components)
    }

    fn transition(&self, components: &Vec<Key>, mv: &ComponentMove<Key>) -> Transition<Vec<Key>> {
        Transition::to(mv.replace_component(components))
    }

    fn terminal_payoff(&self, _: &Vec<Key>) -> Score {
        -1
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        Some(-1..=1)
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        let has_grid = self.plan.survey.is_some();
        let grid_engine = has_grid.then_some(ComponentEngine { name: "grundy", has_grid });
        let hashed_engine = ComponentEngine {
            name: if has_grid { "grundy-hashed" } else { "grundy" },
            has_grid: false,
        };
        let engines =
            grid_engine.into_iter().chain([hashed_engine]).map(|engine| Box::new(engine) as _);
        engines.chain(general_engines(self)).collect()
    }

    fn create_table_solver<V: Measure>(&self) -> Box<dyn Solver<Self> + '_> {
        if self.plan.max_state.is_some() && V::KIND != MeasureKind::Outcome {
            return ComponentEngine { name: "grundy", has_grid: self.plan.is_worth_filling() }
                .create_solver(self);
        }
        self.plan.list_states(
            &self.rules,
            create_table_solver::<Self, V, NoLayout>(self, || None),
            |key| vec![key],
        )
    }
}
