//! How each engine's time, states and memory grow with the size of the game.

use minimax_core::{Comparison, Error, Timing};

use crate::{
    plot::Series,
    text::{format_count, format_folded_table},
};

/// The engines of all `comparisons`, in order. A game may list other engines at another size.
fn list_engine_names(comparisons: &[Comparison]) -> Vec<&'static str> {
    let mut names = Vec::new();
    for run in comparisons.iter().flat_map(|comparison| &comparison.runs) {
        if !names.contains(&run.engine) {
            names.push(run.engine);
        }
    }
    names
}

fn find_result<'a>(comparison: &'a Comparison, engine: &str) -> Option<&'a Result<Timing, Error>> {
    comparison.runs.iter().find(|run| run.engine == engine).map(|run| &run.result)
}

/// For each engine, the sizes at which it finished with `get_figure`. Log axes cannot show 0.
pub fn collect_series(
    sizes: &[u64],
    comparisons: &[Comparison],
    get_figure: fn(&Timing) -> f64,
) -> Vec<Series> {
    let collect_points = |engine| {
        let get_point = |(&size, comparison)| {
            Some((size as f64, get_figure(find_result(comparison, engine)?.as_ref().ok()?)))
        };
        let points = sizes.iter().zip(comparisons).filter_map(get_point);
        (engine, points.filter(|&(size, figure)| size > 0.0 && figure > 0.0).collect())
    };
    list_engine_names(comparisons).into_iter().map(collect_points).collect()
}

/// The table of one figure, with the exponent of its growth between the last two sizes.
fn format_figure(title: &str, sizes: &[u64], comparisons: &[Comparison], figure: Figure) -> String {
    let series = collect_series(sizes, comparisons, figure.0);
    let make_column = |heading: String, value: String, format_cell: &dyn Fn(&Series) -> String| {
        let cells = [heading].into_iter().chain((title == "size").then_some(value));
        cells.chain(series.iter().map(format_cell)).collect::<Vec<_>>()
    };
    let make_size_column = |(&size, comparison): (&u64, &Comparison)| {
        let value = comparison.value().map_or("?".into(), |value| value.to_string());
        let format_cell = |(engine, _): &Series| match find_result(comparison, engine) {
            Some(Ok(timing)) => figure.1(timing),
            Some(Err(error)) if error.is_limit() => "stopped".into(),
            _ => "-".into(),
        };
        make_column(format_count(size), value, &format_cell)
    };
    let format_growth = |(_, points): &Series| match points[..] {
        [.., (small, low), (large, high)] => {
            format!("n^{:.1}", (high / low).log(large / small)).replace("-0.0", "0.0")
        }
        _ => String::new(),
    };
    let mut columns: Vec<_> = sizes.iter().zip(comparisons).map(make_size_column).collect();
    columns.push(make_column("growth".into(), String::new(), &format_growth));
    let headings = make_column(title.into(), "value".into(), &|&(engine, _)| engine.into());
    format_folded_table(&headings, &columns)
}

/// A figure of a run, as a number and as text.
type Figure = (fn(&Timing) -> f64, fn(&Timing) -> String);

pub fn format_scaling(sizes: &[u64], comparisons: &[Comparison]) -> String {
    let figures: [(_, Figure); 3] = [
        ("size", (|run| run.time.as_secs_f64(), |run| format!("{:.1?}", run.time))),
        ("states", (|run| run.stats.states as f64, |run| format_count(run.stats.states))),
        ("memory", (|run| run.stats.bytes.0 as f64, |run| run.stats.bytes.to_string())),
    ];
    let mut text =
        figures.map(|(title, figure)| format_figure(title, sizes, comparisons, figure)).join("\n");
    for engine in list_engine_names(comparisons) {
        let find_error =
            |(&size, comparison)| Some((size, find_result(comparison, engine)?.as_ref().err()?));
        if let Some((size, error)) = sizes.iter().zip(comparisons).find_map(find_error) {
            text += &format!("{engine} stopped at {}: {error}\n", format_count(size));
        }
    }
    text + match comparisons.iter().any(Comparison::conflict) {
        true => "The engines do not agree.\n",
        false => "At each size, the engines that finished agree.\n",
    }
}
