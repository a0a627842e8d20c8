//! `compare`.

use std::{cell::Cell, io::Write};

use minimax_core::{
    Bytes, Comparison, Engine, EngineKind, Error, Progress, Run, Score, Solver, Stats, Timing,
    compare_engines,
};
use serde::Serialize;

use super::{
    Context,
    answer::compute_margin,
    require_single_game, scaling,
    task::{Task, make_engine_failure},
};
use crate::{
    args::CompareArgs,
    erased::{AnyEngine, AnyGame},
    failure::Failure,
    limits::Limits,
    order::draw_order,
    output::{Output, write_json},
    plot::draw_growth,
};

#[derive(Serialize)]
struct ComparisonJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u64>,
    agree: bool,
    engines: Vec<RunJson>,
    explanation: Vec<String>,
}

#[derive(Serialize)]
struct LayersJson {
    kept: u64,
    total: u64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RunJson {
    Finished {
        engine: &'static str,
        margin: Score,
        seconds: f64,
        spread_seconds: Option<f64>,
        states: u64,
        moves: u64,
        depth: u64,
        bytes: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        layers: Option<LayersJson>,
    },
    Stopped {
        engine: &'static str,
        stopped: String,
        states: u64,
        moves: u64,
        fraction: Option<f64>,
    },
    Inapplicable {
        engine: &'static str,
        inapplicable: String,
    },
    Failed {
        engine: &'static str,
        failed: String,
    },
}

pub fn run_compare(
    args: &CompareArgs,
    context: &Context,
    output: &mut Output,
) -> Result<(), Failure> {
    for file in args.plot.iter().chain(&args.plot_order) {
        file.check_access()?;
        output.ignores_closed_pipe = true;
    }
    let comparisons = match args.sizes.is_empty() {
        true => compare_games(args, context, output)?,
        false => compare_sizes(args, context, output)?,
    };
    let iter_errors = || {
        comparisons
            .iter()
            .flat_map(|comparison| &comparison.runs)
            .filter_map(|run| run.result.as_ref().err())
    };
    let origin = context.source.limits.memory_origin();
    if !args.json && iter_errors().any(|error| matches!(error, Error::Memory { .. })) {
        writeln!(output, "Memory limit: {origin}.")?;
    }
    if comparisons.iter().any(Comparison::conflict) {
        Err(Failure::Flaw("the engines do not agree".into()))
    } else if comparisons.iter().all(Comparison::agree) {
        Ok(())
    } else if !iter_errors().any(Error::is_limit) {
        Err(Failure::from_usage("none of these engines applies to this game"))
    } else {
        let unfinished_count = comparisons.iter().filter(|comparison| !comparison.agree()).count();
        let games = match comparisons.len() {
            1 => String::new(),
            count => format!(" {unfinished_count} of the {count} games"),
        };
        Err(Failure::Limit(format!(
            "no engine finished{games} within --timeout and the memory limit ({origin})"
        )))
    }
}

/// Compares the engines on each game of the input.
fn compare_games(
    args: &CompareArgs,
    context: &Context,
    output: &mut Output,
) -> Result<Vec<Comparison>, Failure> {
    let mut games = context.source.read_games(false)?;
    if args.plot_order.is_some() {
        require_single_game(&games, "--plot-order")?;
    }
    let game_count = games.len();
    let compare_game = |index| {
        context.run_on_game(&mut games, index, |playable, limits| {
            let task = Task::new(playable, None, context.given_moves(), limits)?;
            let comparison = run_engines(args, &task, None)?;
            if args.json {
                write_json(output, &convert_to_json(&comparison, None))?;
            } else {
                let separator = if index > 0 { "\n" } else { "" };
                writeln!(output, "{separator}{}\n{comparison}", playable.format_title())?;
            }
            output.flush()?;
            if let Some(file) = &args.plot_order {
                let job = format!("tracing {}", playable.format_title());
                let svg = draw_order(playable, task.state(), &limits.create_retry_budget());
                file.save_svg(&svg.map_err(|error| limits.make_failure(&job, error))?)?;
            }
            Ok(comparison)
        })
    };
    (0..game_count).map(compare_game).collect()
}

/// Compares the engines on a game of each of the `--sizes`.
fn compare_sizes(
    args: &CompareArgs,
    context: &Context,
    output: &mut Output,
) -> Result<Vec<Comparison>, Failure> {
    let (limits, mut sizes) = (context.source.limits, args.sizes.clone());
    sizes.sort_unstable();
    sizes.dedup();
    let mut comparisons: Vec<Comparison> = Vec::new();
    for &size in &sizes {
        let comparison = match (context.source.create_sized_game(size)?, comparisons.last()) {
            (Ok(numbers), previous) => {
                let limits = limits.reserve_memory(Bytes::of::<i64>(numbers.len()));
                let playable = (context.build)(numbers)?;
                run_engines(
                    args,
                    &Task::new(&*playable, None, context.given_moves(), &limits)?,
                    previous,
                )?
            }
            // If the piles alone exceed a limit, every engine stops at this size.
            (Err(error), Some(previous)) => {
                let (mut comparison, (error, _)) =
                    (previous.clone(), limits.translate_error(error));
                for run in comparison.runs.iter_mut().filter(|run| run.result.is_ok()) {
                    run.result = Err(error.clone());
                    run.progress = Progress { stats: Stats::default(), fraction: None };
                }
                comparison
            }
            (Err(error), None) => return Err(limits.make_failure(&format!("size {size}"), error)),
        };
        if args.json {
            write_json(output, &convert_to_json(&comparison, Some(size)))?;
            output.flush()?;
        }
        comparisons.push(comparison);
    }
    if !args.json {
        output.print_text(scaling::format_scaling(&sizes, &comparisons))?;
    }
    if let Some(file) = &args.plot {
        let unit = if context.source.shape.sized_number_count.is_some() { "size" } else { "piles" };
        let series =
            scaling::collect_series(&sizes, &comparisons, |timing| timing.time.as_secs_f64());
        // If no engine finished, the caller reports that instead.
        if comparisons.iter().any(Comparison::agree) {
            file.save_svg(&draw_growth(&series, unit).map_err(Failure::from_usage)?)?;
        }
    }
    Ok(comparisons)
}

/// Runs the engines, except those that were stopped in the `previous` comparison, of a smaller game.
fn run_engines(
    args: &CompareArgs,
    task: &Task,
    previous: Option<&Comparison>,
) -> Result<Comparison, Failure> {
    let engines = task.game.select_engines(&args.engine).map_err(make_engine_failure)?;
    let find_stopped_run = |engine: &AnyEngine| {
        previous?.runs.iter().find(|run| run.engine == engine.name && run.result.is_err())
    };
    let remaining_engines: Vec<_> = engines
        .iter()
        .filter(|engine| find_stopped_run(engine).is_none())
        .map(|engine| Box::new(RetryEngine(engine.clone(), Some(task.limits.clone()).into())) as _)
        .collect();
    let budget = task.limits.create_budget();
    let mut new_runs = compare_engines(&task.game, task.state(), &remaining_engines, &budget)
        .runs
        .into_iter()
        .map(|run| Run { result: translate_result(task, run.result), ..run });
    let get_run = |engine| find_stopped_run(engine).cloned().or_else(|| new_runs.next());
    let runs = engines.iter().filter_map(get_run).collect();
    Ok(Comparison { runs, lacks_layout: !task.game.rules().has_layout() })
}

/// `result` with Alice's margin over the whole game, or with an error for the whole process.
fn translate_result(task: &Task, result: Result<Timing, Error>) -> Result<Timing, Error> {
    let timing = result.map_err(|error| task.limits.translate_error(error).0)?;
    match compute_margin(&task.given_line, timing.value).try_into() {
        Ok(value) => Ok(Timing { value, ..timing }),
        Err(_) => Err(Error::Overflow { successor: None, state: format!("{:?}", task.state()) }),
    }
}

/// An engine that may follow one that reached the memory limit. Before its first solve, it adjusts
/// the limits for the memory that the allocator has retained.
struct RetryEngine(AnyEngine, Cell<Option<Limits>>);

impl<'a> Engine<AnyGame<'a>> for RetryEngine {
    fn name(&self) -> &'static str {
        self.0.name
    }

    fn kind(&self) -> EngineKind {
        self.0.kind
    }

    fn create_solver<'g>(&self, game: &'g AnyGame<'a>) -> Box<dyn Solver<AnyGame<'a>> + 'g> {
        self.1.take().inspect(Limits::allow_retained_memory);
        self.0.create_solver(game)
    }
}

fn convert_to_json(comparison: &Comparison, size: Option<u64>) -> ComparisonJson {
    let convert_run = |&Run { engine, ref result, progress, .. }: &Run| match result {
        Ok(timing) => RunJson::Finished {
            engine,
            margin: timing.value,
            seconds: timing.time.as_secs_f64(),
            states: timing.stats.states,
            moves: timing.stats.moves,
            depth: timing.stats.depth,
            bytes: timing.stats.bytes.0,
            spread_seconds: timing.spread.map(|spread| spread.as_secs_f64()),
            layers: timing.stats.retained_layers.map(|(kept, total)| LayersJson { kept, total }),
        },
        Err(error) if error.is_limit() => RunJson::Stopped {
            engine,
            stopped: error.to_string(),
            states: progress.stats.states,
            moves: progress.stats.moves,
            fraction: progress.fraction,
        },
        Err(Error::Unfit(reason)) => RunJson::Inapplicable { engine, inapplicable: reason.clone() },
        Err(error) => RunJson::Failed { engine, failed: error.to_string() },
    };
    ComparisonJson {
        size,
        agree: comparison.agree(),
        explanation: comparison.explain_differences(),
        engines: comparison.runs.iter().map(convert_run).collect(),
    }
}
