//! A comparison as a table.

use std::fmt;

use super::{Comparison, Run, Timing};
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
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name_width = self.runs.iter().map(|run| run.engine.len()).fold(6, usize::max);
        let mut widths = HEADINGS.map(str::len);
        for (_, timing) in self.iter_finished() {
            for (width, cell) in widths.iter_mut().zip(self.format_cells(timing)) {
                *width = cell.chars().count().max(*width);
            }
        }
        let format_row = |cells: [String; 8]| -> String {
            cells.iter().zip(widths).map(|(cell, width)| format!(" {cell:>width$}")).collect()
        };
        writeln!(f, "{:name_width$}{}", "engine", format_row(HEADINGS.map(String::from)))?;
        for Run { engine, result } in &self.runs {
            let row = match result {
                Ok(timing) => format_row(self.format_cells(timing)),
                Err(Error::Unfit(reason)) => format!(" does not apply: {reason}"),
                Err(error) if error.is_limit() => format!(" stopped: {error}"),
                Err(error) => format!(" failed: {error}"),
            };
            writeln!(f, "{engine:name_width$}{row}")?;
        }
        if self.lacks_layout {
            writeln!(f, "The game has no layout or grid, so the general engines hash its states.")?;
        }
        write!(f, "{}", self.format_verdict())?;
        self.explain_differences().iter().try_for_each(|sentence| write!(f, "\n{sentence}"))
    }
}
