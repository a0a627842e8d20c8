//! An `ImpartialGame`, and its engines.

use std::{ops::RangeInclusive, sync::Arc};

use minimax_core::{
    BoxedSolver, ComponentMove, ComponentRules, Engine, EngineInfo, Grid, Measure, MeasureKind,
    NoLayout, Score, Transition, ZeroSumGame, create_filling_grundy_solver, create_grundy_solver,
    create_table_solver, general_engines,
};
use smallvec::SmallVec;
use stone_compiler::Survey;

use crate::{
    moves::{Converted, Edges},
    plan::{KeyCodec, Plan, dispatch_fields, make_grid},
    rules::Rules,
    states::Key,
};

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

    fn create_table_solver<V: Measure>(&self) -> BoxedSolver<'_, Self> {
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

struct ComponentEngine {
    name: &'static str,
    has_grid: bool,
}

impl Engine<Sum> for ComponentEngine {
    fn name(&self) -> &'static str {
        self.name
    }

    fn create_solver<'g>(&self, game: &'g Sum) -> BoxedSolver<'g, Sum> {
        let create_dense_solver = |Survey { extent, .. }| {
            let (program, grid) =
                (game.rules.program.as_deref()?, make_grid(&game.rules.states, &extent)?);
            Some(
                dispatch_fields!(program, &extent, Some(-1), rules => create_filling_grundy_solver(game, grid, rules)),
            )
        };
        let dense = game.plan.survey.filter(|_| self.has_grid).and_then(create_dense_solver);
        let solver =
            dense.unwrap_or_else(|| create_grundy_solver(game, None::<Grid<Key, KeyCodec>>));
        game.plan.list_states(&game.rules, solver, |key| vec![key])
    }

    fn get_info(&self, game: &Sum) -> EngineInfo {
        let trial_limits = game.plan.limit_trial().filter(|_| self.has_grid);
        EngineInfo { trial_limits, ..EngineInfo::LEAST_MEMORY }
    }
}
