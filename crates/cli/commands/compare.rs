//! `compare`.

use std::{cell::Cell, collections::BTreeSet, io::Write};

use minimax_core::{Bytes, Comparison, Error, Progress, Run, Stats, Timing};
use serde_json::{Value, json};

use super::{
    answer::compute_margin,
    context::{Context, require_single_game},
    scaling,
    task::{Task, make_engine_failure},
};
use crate::{
    args::CompareArgs,
    erased::AnyEngine,
    failure::Failure,
    limits::Limits,
    order::draw_order,
    output::{Output, write_json},
    plot::draw_growth,
};

type Comparisons = Result<Vec<Comparison>, Failure>;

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
    let runs = comparisons.iter().flat_map(|comparison| &comparison.runs);
    let errors: Vec<_> = runs.filter_map(|run| run.result.as_ref().err()).collect();
    let origin = context.limits.memory_origin();
    if !args.json && errors.iter().any(|error| matches!(error, Error::Memory { .. })) {
        writeln!(output, "Memory limit: {origin}.")?;
    }
    if comparisons.iter().any(Comparison::conflict) {
        Err(Failure::Flaw("the engines do not agree".into()))
    } else if comparisons.iter().all(Comparison::agree) {
        Ok(())
    } else if !errors.iter().any(|error| error.is_limit()) {
        Err(Failure::from_usage("none of these engines applies to this game"))
    } else {
        let unfinished_count = comparisons.iter().filter(|comparison| !comparison.agree()).count();
        let games = match comparisons.len() {
            1 => String::new(),
            count => format!(" {unfinished_count} of the {count} games"),
        };
        let limits = format!("--timeout and the memory limit ({origin})");
        Err(Failure::Limit(format!("no engine finished{games} within {limits}")))
    }
}

/// Compares the engines on each game of the input.
fn compare_games(args: &CompareArgs, context: &Context, output: &mut Output) -> Comparisons {
    let mut games = context.read_games()?;
    if args.plot_order.is_some() {
        require_single_game(&games, "--plot-order")?;
    }
    let game_count = games.len();
    let compare_game = |index| {
        context.run_on_game(&mut games, index, |playable, limits| {
            let task = context.create_task(playable, limits)?;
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
                limits.allow_retained_memory();
                let svg = draw_order(playable, task.state(), &limits.create_budget());
                file.save_svg(&svg.map_err(|error| limits.make_failure(&job, error))?)?;
            }
            Ok(comparison)
        })
    };
    (0..game_count).map(compare_game).collect()
}

/// Compares the engines on a game of each of the `--sizes`.
fn compare_sizes(args: &CompareArgs, context: &Context, output: &mut Output) -> Comparisons {
    let limits = context.limits;
    let sizes = Vec::from_iter(BTreeSet::from_iter(args.sizes.iter().copied()));
    let mut comparisons: Vec<Comparison> = Vec::new();
    for &size in &sizes {
        let comparison = match (context.create_sized_game(size)?, comparisons.last()) {
            (Ok(numbers), previous) => {
                let limits = limits.reserve_memory(Bytes::of::<i64>(numbers.len()));
                let playable = (context.build)(numbers)?;
                run_engines(args, &context.create_task(&*playable, &limits)?, previous)?
            }
            // If the piles alone exceed a limit, every engine stops at this size.
            (Err(error), Some(previous)) => {
                let (mut comparison, error) = (previous.clone(), limits.translate_error(error).0);
                for run in comparison.runs.iter_mut().filter(|run| run.result.is_ok()) {
                    (run.result, run.progress) = (Err(error.clone()), Progress::default());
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
        let unit = if context.shape.sized_number_count.is_some() { "size" } else { "piles" };
        let series = scaling::collect_series(&sizes, &comparisons, |run| run.time.as_secs_f64());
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
    // Before an engine's first solve, the limits adjust for the memory that the allocator has retained.
    let add_hook = |engine: &AnyEngine| {
        let limits = Cell::new(Some(task.limits.clone()));
        engine.clone().with_hook(move || _ = limits.take().inspect(Limits::allow_retained_memory))
    };
    let remaining =
        engines.iter().filter(|engine| find_stopped_run(engine).is_none()).map(add_hook);
    let comparison = task.game.run_engines(task.state(), remaining, &task.limits.create_budget());
    let translate_run = |run: Run| Run { result: translate_result(task, run.result), ..run };
    let mut new_runs = comparison.runs.into_iter().map(translate_run);
    let get_run = |engine| find_stopped_run(engine).cloned().or_else(|| new_runs.next());
    Ok(Comparison { runs: engines.iter().filter_map(get_run).collect(), ..comparison })
}

/// `result` with Alice's margin over the whole game, or with an error for the whole process.
fn translate_result(task: &Task, result: Result<Timing, Error>) -> Result<Timing, Error> {
    let timing = result.map_err(|error| task.limits.translate_error(error).0)?;
    match compute_margin(&task.given_line, timing.value).try_into() {
        Ok(value) => Ok(Timing { value, ..timing }),
        Err(_) => Err(Error::Overflow { successor: None, state: format!("{:?}", task.state()) }),
    }
}

fn convert_to_json(comparison: &Comparison, size: Option<u64>) -> Value {
    let convert_run = |run: &Run| {
        let Stats { states, moves, depth, bytes, retained_layers } = run.progress.stats;
        let mut object = match &run.result {
            Ok(Timing { value, time, spread, .. }) => json!({
                "margin": value, "states": states, "moves": moves, "depth": depth, "bytes": bytes.0,
                "seconds": time.as_secs_f64(), "spread_seconds": spread.map(|time| time.as_secs_f64()),
            }),
            Err(error) if error.is_limit() => json!({
                "stopped": error.to_string(), "fraction": run.progress.fraction,
                "states": states, "moves": moves,
            }),
            Err(Error::Unfit(reason)) => json!({ "inapplicable": reason }),
            Err(error) => json!({ "failed": error.to_string() }),
        };
        object["engine"] = run.engine.into();
        if let Some((kept, total)) = retained_layers.filter(|_| run.result.is_ok()) {
            object["layers"] = json!({ "kept": kept, "total": total });
        }
        object
    };
    let engines: Vec<_> = comparison.runs.iter().map(convert_run).collect();
    let (agree, explanation) = (comparison.agree(), comparison.explain_differences());
    let mut object = json!({ "agree": agree, "engines": engines, "explanation": explanation });
    size.inspect(|&size| object["size"] = size.into());
    object
}
