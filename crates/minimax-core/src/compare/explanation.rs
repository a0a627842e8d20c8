//! Why the engines differ, computed from their figures.

use super::{Comparison, Run};
use crate::EngineKind;

impl Comparison {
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

pub(super) fn group_digits(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", group_digits(number / 1000), number % 1000),
    }
}
