//! The values of a table: a heat map, or the losing states of a game without scores.

use colorous::{BLUES, Color, RED_BLUE};
use minimax_core::Error;

use super::{
    heat_map::{Cell, Legend, Panel, draw_heat_map, sample_gradient},
    projection::{Bin, Points, Projection},
};
use crate::text::format_count;

const WIN_COLOR: Color = Color { r: 238, g: 238, b: 238 };
const DRAW_COLOR: Color = Color { r: 230, g: 159, b: 0 };
pub const LOSS_COLOR: Color = Color { r: 8, g: 48, b: 107 };

/// The subject of the title, the cells and their legend.
type HeatMapParts = (&'static str, Panel, Legend);

pub fn draw_values(
    game_title: &str,
    projection: &Projection,
    points: Points,
    is_losing_only: bool,
) -> Result<String, Error> {
    let bins = projection.fill_bins(points)?;
    let has_scores = bins.iter().any(|bin| bin.has_scores);
    let has_draws = bins.iter().any(|bin| bin.has_draws);
    let (subject, panel, legend) = match projection.is_binned() {
        false if !has_scores => color_outcomes(&bins, has_draws, is_losing_only),
        true if !has_scores && !has_draws => color_loss_counts(&bins),
        is_binned => color_means(&bins, is_binned),
    };
    Ok(draw_heat_map(&format!("{subject}: {game_title}"), projection, &[panel], &legend))
}

fn color_outcomes(bins: &[Bin], has_draws: bool, is_losing_only: bool) -> HeatMapParts {
    let colors = [LOSS_COLOR, DRAW_COLOR, WIN_COLOR];
    let make_cell =
        |bin: &Bin| Cell { color: colors[(bin.sum.signum() + 1) as usize], label: None };
    let mut entries = vec![(LOSS_COLOR, "loses".into())];
    entries.extend(has_draws.then(|| (DRAW_COLOR, "draws".into())));
    entries.extend((!is_losing_only).then(|| (WIN_COLOR, "wins".into())));
    ("Losing states", Panel::new("", bins, make_cell), Legend { title: "the mover", entries })
}

/// A single losing state in a bin stays visible, which it would not in a mean.
fn color_loss_counts(bins: &[Bin]) -> HeatMapParts {
    let max_count = bins.iter().map(|bin| bin.loss_count).fold(1, u64::max);
    let get_color = |fraction: f64| sample_gradient(BLUES, 0.45 + 0.55 * fraction);
    let make_cell = |bin: &Bin| {
        let get_shade = |excess| get_color(excess as f64 / (max_count - 1).max(1) as f64);
        Cell { color: bin.loss_count.checked_sub(1).map_or(WIN_COLOR, get_shade), label: None }
    };
    let legend = match max_count {
        1 => Legend { title: "losing states", entries: vec![(get_color(0.0), "1".into())] },
        _ => Legend::from_scale("losing states", get_color, [1, max_count].map(format_count)),
    };
    ("Losing states", Panel::new("", bins, make_cell), legend)
}

/// Red for the mover's losses and blue for their wins, with white at 0.
fn color_means(bins: &[Bin], is_binned: bool) -> HeatMapParts {
    let means = bins.iter().map(Bin::mean);
    let (min, max) = (means.clone().fold(0.0, f64::min), means.fold(0.0, f64::max));
    let max_magnitude = max.max(-min).max(f64::MIN_POSITIVE);
    let get_color = |mean: f64| sample_gradient(RED_BLUE, 0.5 + 0.5 * mean / max_magnitude);
    let precision = if is_binned && max - min < 10.0 { 2 } else { 0 };
    let title = if is_binned { "mean value" } else { "value" };
    let labels = [min, max].map(|bound| format!("{bound:.precision$}"));
    let get_scale_color = |fraction| get_color(min + fraction * (max - min));
    let make_cell =
        |bin: &Bin| Cell { color: get_color(bin.mean()), label: Some(bin.sum.to_string()) };
    ("Values", Panel::new("", bins, make_cell), Legend::from_scale(title, get_scale_color, labels))
}
