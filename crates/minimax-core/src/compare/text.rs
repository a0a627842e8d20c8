//! A comparison as a table.

use std::fmt;

use super::{Comparison, Run, Timing, explanation::group_digits};
use crate::Error;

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
