//! Timing, and its presentation.

use std::{
    hint::black_box,
    ops::RangeInclusive,
    time::{Duration, Instant},
};

use stone_games::random_piles;

pub fn generate_piles(count: usize, values: RangeInclusive<i64>) -> Vec<i64> {
    random_piles(values, 2027).take(count).collect()
}

/// The median of each of `sides`, over at least three rounds and as many as fit in a second. A round
/// measures each side once, so that a burst of noise affects all of them.
pub fn measure_medians<const N: usize>(mut sides: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < 3 || start.elapsed() < Duration::from_secs(1) {
        rounds.push(sides.each_mut().map(|measure| measure()));
    }
    std::array::from_fn(|side| {
        rounds.sort_by(|left: &[f64; N], right| left[side].total_cmp(&right[side]));
        rounds[rounds.len() / 2][side]
    })
}

/// The seconds of one call of `solve`, which must return `expected`.
pub fn time_call<T: PartialEq>(expected: &T, solve: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let actual = black_box(solve());
    let seconds = start.elapsed().as_secs_f64();
    assert!(actual == *expected, "the answer differs from the expected one");
    seconds
}

/// Three significant digits, or all of a larger whole number.
fn format_number(number: f64) -> String {
    let decimals = (2.0 - number.log10().floor()).clamp(0.0, 2.0) as usize;
    format!("{number:.decimals$}")
}

pub fn format_ratio(ratio: f64) -> String {
    format_number(ratio) + "×"
}

pub fn format_seconds(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms")];
    let (scale, unit) =
        units.into_iter().find(|&(scale, _)| seconds >= scale).unwrap_or((1e-6, "µs"));
    format!("{} {unit}", format_number(seconds / scale))
}

/// A Markdown table from rows whose cells are joined by ` | `.
pub fn format_table(headings: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rule = vec!["---"; headings.split(" | ").count()].join(" | ");
    [headings.to_owned(), rule].into_iter().chain(rows).map(|row| format!("| {row} |\n")).collect()
}

/// Whether the command line selects the row `name`: by a part of it, or by naming no row.
pub fn is_selected(name: &str) -> bool {
    let mut patterns = std::env::args().skip(2).filter(|argument| argument != "--bench").peekable();
    patterns.peek().is_none() || patterns.any(|pattern| name.contains(&pattern))
}
