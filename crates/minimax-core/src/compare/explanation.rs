//! Why the engines differ, computed from their figures.

use super::{Comparison, Timing};

impl Comparison {
    /// Sentences that relate the memoized engine's work to the tabulated one's, and the fastest
    /// engine's to theirs.
    pub fn explain_differences(&self) -> Vec<String> {
        let find_run = |prefix| self.iter_finished().find(|(name, _)| name.starts_with(prefix));
        let (memoized, tabulated) = (find_run("memoized"), find_run("tabulated"));
        let mut clauses = Vec::new();
        if let Some(((_, memoized), (_, tabulated))) = memoized.zip(tabulated) {
            let share = format_share(memoized.stats.states, tabulated.stats.states);
            let depth = group_digits(memoized.stats.depth);
            clauses.push(format!(
                "Memoized solved {share} the states that tabulated did, at depths to {depth}."
            ));
        }
        if let Some((kept, all)) = tabulated.and_then(|(_, timing)| timing.stats.retained_layers) {
            clauses.push(format!(
                "Tabulated kept {} of {} layers.",
                group_digits(kept),
                group_digits(all)
            ));
        }
        let get_time = |(_, timing): &(_, &Timing)| timing.time;
        let fastest = self.iter_finished().min_by_key(get_time);
        let rivals = memoized.into_iter().chain(tabulated);
        let rival = rivals
            .filter(|&(name, _)| fastest.is_some_and(|(best, _)| best != name))
            .min_by_key(get_time);
        if let Some(((name, fastest), (rival_name, rival))) = fastest.zip(rival) {
            let (ratio, share) =
                (self.ratio(rival), format_share(fastest.stats.moves, rival.stats.moves));
            clauses.push(format!(
                "Fastest: {name}, {ratio:.1}× {rival_name}; it examined {share} the moves."
            ));
        }
        clauses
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
