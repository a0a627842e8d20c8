//! A game with its limits, ready to be solved, compared or checked.

use std::{sync::Arc, time::Duration};

use minimax_core::{Budget, Error, Score};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
};
use stones::embed::{AnyGame, ProgressDisplay, draw_order, query_default_memory_limit};

use crate::{
    errors::{convert_check_error, translate_message},
    game::Game,
    limits::{Limits, get_thread_pool},
    plan::Plan,
    program::Program,
    rules::{Function, Kind, Rules},
    states::{Schema, States},
    sum::Sum,
};

/// The attributes of `stones._games.Definition`.
#[derive(FromPyObject)]
struct Definition<'py> {
    kind: String,
    /// The start, or the components of an impartial game.
    starts: Vec<Bound<'py, PyAny>>,
    moves: Function,
    terminal_payoff: Option<Function>,
    misere: bool,
    cycles: bool,
    max_state: Option<Bound<'py, PyAny>>,
    column_names: Vec<String>,
    program: Option<Bound<'py, Program>>,
    bool_fields: Vec<bool>,
}

/// For each engine: its name, and its value and seconds if it finished.
type Runs = Vec<(&'static str, Option<Score>, Option<f64>)>;
/// The text, the table, the closing sentences, the agreed value, the runs, and the most states.
type Comparison = (String, Vec<Vec<String>>, Vec<String>, Option<Score>, Runs, u64);

#[pyclass(frozen, module = "stones._native")]
#[derive(Clone)]
pub struct Problem {
    pub game: AnyGame<'static>,
    pub rules: Arc<Rules>,
    pub column_names: Vec<String>,
    pub budget: Budget,
    progress: ProgressDisplay,
}

impl Problem {
    pub fn run_call<T: Send>(
        &self,
        py: Python<'_>,
        task: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.rules.limits.run_call(py, self.rules.program.is_some(), &self.progress, task)
    }
}

fn read_max_state(
    max_state: &Bound<'_, PyAny>,
    start: Option<&Bound<'_, PyAny>>,
) -> PyResult<(Schema, stone_compiler::Fields)> {
    let expected = start
        .and_then(Schema::read_object)
        .map(|(schema, _)| (schema.is_tuple, schema.field_count));
    match Schema::read_object(max_state) {
        Some((_, fields)) if fields.iter().any(|&field| field < 0) => Err(PyValueError::new_err(
            format!("expected a max_state without negative numbers; got {max_state:?}"),
        )),
        Some((schema, fields))
            if start.is_none() || expected == Some((schema.is_tuple, schema.field_count)) =>
        {
            Ok((schema, fields))
        }
        _ => Err(PyTypeError::new_err(format!(
            "expected max_state and the states to be integers, or tuples of equally many integers, up to 12; got {max_state:?}"
        ))),
    }
}

#[pymethods]
impl Problem {
    /// With `keeps_variants`, equal states stay apart for `check`.
    #[new]
    fn new(
        py: Python<'_>,
        definition: Definition<'_>,
        timeout: Option<f64>,
        max_memory: Option<u64>,
        threads: Option<usize>,
        keeps_variants: bool,
    ) -> PyResult<Self> {
        let Definition { starts, bool_fields, column_names, cycles, .. } = definition;
        let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let limits =
            Arc::new(Limits::new(timeout, max_memory.unwrap_or_else(query_default_memory_limit)));
        let program = definition.program.map(|program| program.get().program.clone());
        let schema = program.as_ref().map(|program| Schema {
            is_tuple: starts
                .first()
                .is_some_and(|start| start.is_instance_of::<pyo3::types::PyTuple>()),
            field_count: program.field_count(),
            bool_fields: bool_fields
                .iter()
                .rev()
                .fold(0, |bits, &is_bool| bits << 1 | u16::from(is_bool)),
        });
        let schema = schema.or_else(|| Some(Schema::read_object(starts.first()?)?.0));
        let kind = match definition.kind.as_str() {
            "scored" => Kind::Scored,
            "impartial" => Kind::Impartial,
            _ => Kind::Plain(if definition.misere { 1 } else { -1 }),
        };
        let states = States::new(py, schema, program.is_some(), keeps_variants, limits.clone());
        let mut keys =
            starts.iter().map(|start| states.make_key(start)).collect::<PyResult<Vec<_>>>()?;
        keys.sort_unstable();
        let max_state = definition
            .max_state
            .map(|max_state| read_max_state(&max_state, starts.first()))
            .transpose()?;
        let progress = ProgressDisplay::from_stderr();
        let mut budget = progress.attach_to_budget(limits.create_budget());
        let Definition { moves, terminal_payoff, .. } = definition;
        let rules = Arc::new(Rules { kind, moves, terminal_payoff, program, states, limits });
        let create_plan = || Ok(Plan::new(&rules, if cycles { &[] } else { &keys }, max_state));
        let plan = rules.limits.run_call(py, rules.program.is_some(), &progress, create_plan)?;
        if plan.survey.is_some() {
            budget = budget.thread_pool(get_thread_pool(py, threads)?);
        }
        let game = match (kind, &keys[..]) {
            (Kind::Plain(_) | Kind::Scored, &[start]) => AnyGame::from_owned(Game {
                rules: rules.clone(),
                plan,
                start,
                allows_cycles: cycles,
            }),
            _ => AnyGame::from_owned(Sum { rules: rules.clone(), plan, components: keys }),
        };
        Ok(Self { game, rules, column_names, budget, progress })
    }

    /// `timeout` is that of each engine.
    fn compare_engines(
        &self,
        py: Python<'_>,
        engines: Vec<String>,
        timeout: Option<f64>,
    ) -> PyResult<Comparison> {
        let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let budget = timeout.into_iter().fold(self.budget.clone(), Budget::time);
        let comparison = self.run_call(py, || self.game.compare(&engines, &budget))?;
        let runs = comparison.runs.iter().map(|run| {
            let timing = run.result.as_ref().ok();
            (
                run.engine,
                timing.map(|timing| timing.value),
                timing.map(|timing| timing.time.as_secs_f64()),
            )
        });
        let rows = comparison
            .list_rows()
            .iter()
            .map(|row| row.iter().map(|cell| translate_message(cell)).collect())
            .collect();
        let max_state_count =
            comparison.runs.iter().map(|run| run.progress.stats.states).fold(0, u64::max);
        Ok((
            translate_message(&comparison.to_string()),
            rows,
            comparison.list_conclusions(),
            comparison.value(),
            runs.collect(),
            max_state_count,
        ))
    }

    fn draw_order(&self, py: Python<'_>) -> PyResult<String> {
        self.run_call(py, || draw_order(&self.game, &self.column_names, &self.budget))
    }

    /// Returns the states and the moves that were checked.
    fn check_game(&self, py: Python<'_>) -> PyResult<(u64, u64)> {
        self.run_call(py, || match self.game.check(&self.budget) {
            Ok(checked) => Ok(Ok((checked.states, checked.moves))),
            Err(error) => convert_check_error(error).map(Err),
        })?
    }
}
