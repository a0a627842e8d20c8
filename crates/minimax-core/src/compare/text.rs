//! A comparison as a table, with sentences on why the engines differ.

use std::fmt;

use super::{Comparison, Run, Timing};
use crate::{EngineKind, Error};

const HEADINGS: [&str; 8] =
    ["value", "time", "spread", "ratio", "states", "moves", "depth", "memory"];

impl Comparison {
    fn format_cells(&self, timing @ Timing { value, time, spread, stats }: &Timing) -> [String; 8] {
        let format_spread = |spread: std::time::Duration| {
            format!("±{:.0}%", 100.0 * spread.as_secs_f64() / time.as_secs_f64().max(1e-9))
        };
        [
            value.to_string(),
            format!("{time:.1?}"),
            spread.map_or("-".into(), format_spread),
            format!("{:.1}×", self.ratio(timing)),
            stats.states.to_string(),
            stats.moves.to_string(),
            stats.depth.to_string(),
            stats.bytes.to_string(),
        ]
    }

    fn format_verdict(&self) -> String {
        let failed_count = self.runs.iter().filter(|run| run.has_failed()).count();
        match (self.iter_finished().count(), self.runs.len()) {
            (_, all) if failed_count > 0 => {
                format!("{failed_count} of {all} engines failed. `check` may find the cause.")
            }
            _ if self.conflict() => "The engines do not agree. `check` may find the cause.".into(),
            (0, _) => "No engine finished.".into(),
            (1, _) => "Only one engine finished, so none confirms its value.".into(),
            (finished, all) if finished == all => format!("All {all} engines agree."),
            (finished, _) => format!("The {finished} engines that finished agree."),
        }
    }

    /// The table: its headings, and then for each engine its name with either its figures or one cell
    /// that says why it has none.
    pub fn list_rows(&self) -> Vec<Vec<String>> {
        let make_row = |Run { engine, result, progress, .. }: &Run| {
            let cells = match result {
                Ok(timing) => self.format_cells(timing).into(),
                Err(Error::Unfit(reason)) => vec![format!("does not apply: {reason}")],
                Err(error) if error.is_limit() && progress.stats.moves > 0 => {
                    let [states, moves] =
                        [progress.stats.states, progress.stats.moves].map(group_digits);
                    let format_share = |part| format!(" ({:.0}% of its table)", 100.0 * part);
                    let share = progress.fraction.map_or(String::new(), format_share);
                    vec![format!(
                        "stopped: {error}, after {states} states and {moves} moves{share}"
                    )]
                }
                Err(error) if error.is_limit() => vec![format!("stopped: {error}")],
                Err(error) => vec![format!("failed: {error}")],
            };
            [engine.to_string()].into_iter().chain(cells).collect()
        };
        let headings = ["engine"].into_iter().chain(HEADINGS).map(String::from).collect();
        [headings].into_iter().chain(self.runs.iter().map(make_row)).collect()
    }

    /// Sentences that relate the memoized engine's work to the tabulated one's, and the fastest
    /// engine's to the runner-up's.
    pub fn explain_differences(&self) -> Vec<String> {
        let find_run = |kind| self.iter_finished().find(|(run, _)| run.kind == kind);
        let (memoized, tabulated) =
            (find_run(EngineKind::Memoized), find_run(EngineKind::Tabulated));
        let mut sentences = Vec::new();
        if let Some(((_, memoized), (Run { engine, .. }, tabulated))) = memoized.zip(tabulated) {
            let share = format_share(memoized.stats.states, tabulated.stats.states);
            let depth = group_digits(memoized.stats.depth);
            sentences.push(format!(
                "Memoized solved {share} the states that {engine} did, at depths to {depth}."
            ));
        }
        if let Some((kept, all)) = tabulated.and_then(|(_, timing)| timing.stats.retained_layers) {
            let [kept, all] = [kept, all].map(group_digits);
            sentences.push(format!("Tabulated kept {kept} of {all} layers."));
        }
        let mut ranking: Vec<_> = self.iter_finished().collect();
        ranking.sort_by_key(|(_, timing)| timing.time);
        if let [(first, fastest), (second, runner_up), ..] = ranking[..] {
            let share = format_share(fastest.stats.moves, runner_up.stats.moves);
            let (first, second, ratio) = (first.engine, second.engine, self.ratio(runner_up));
            sentences.push(format!(
                "Fastest: {first}, {ratio:.1}× {second}; it examined {share} the moves."
            ));
        }
        sentences
    }

    /// The sentences below the table.
    pub fn list_conclusions(&self) -> Vec<String> {
        let note = "The general engines hash the states, as they are given no layout.";
        let notes = self.lacks_layout.then(|| note.into()).into_iter();
        notes.chain([self.format_verdict()]).chain(self.explain_differences()).collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.list_rows();
        let measure_column = |column: usize| {
            let aligned_rows = rows.iter().filter(|row| row.len() > 2 || column == 0);
            aligned_rows.map(|row| row[column].chars().count()).fold(0, usize::max)
        };
        for row in &rows {
            write!(f, "{:1$}", row[0], measure_column(0))?;
            for (column, cell) in row.iter().enumerate().skip(1) {
                write!(f, " {cell:>0$}", measure_column(column))?;
            }
            writeln!(f)?;
        }
        write!(f, "{}", self.list_conclusions().join("\n"))
    }
}

/// `part` relative to `whole`, as the words before "the states".
fn format_share(part: u64, whole: u64) -> String {
    match part as f64 / whole.max(1) as f64 {
        share if share >= 2.0 => format!("{share:.1} times"),
        share if share >= 0.01 => format!("{:.0}% of", 100.0 * share),
        _ if part == 0 => "none of".into(),
        _ => format!("1/{} of", group_digits(whole / part)),
    }
}

fn group_digits(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", group_digits(number / 1000), number % 1000),
    }
}
