//! The values of a table: a heat map, or the losing states of a game without scores.

use colorous::{BLUES, Color, RED_BLUE};
use minimax_core::Score;

use super::{
    heat_map::{Cell, Legend, Panel, draw_heat_map, sample_gradient},
    projection::Projection,
};
use crate::{coordinates::Coordinate, text::format_count};

const WIN_COLOR: Color = Color { r: 238, g: 238, b: 238 };
const DRAW_COLOR: Color = Color { r: 230, g: 159, b: 0 };
pub const LOSS_COLOR: Color = Color { r: 8, g: 48, b: 107 };

#[derive(Clone, Default)]
struct Bin {
    state_count: u64,
    loss_count: u64,
    value_sum: i128,
}

pub struct ValuePlot {
    projection: Projection,
    bins: Vec<Bin>,
    max_magnitude: u64,
    has_draws: bool,
}

type Style<'a> = (&'static str, Box<dyn Fn(&Bin) -> Cell + 'a>, Legend);

impl ValuePlot {
    pub const MAX_BIN_COUNT: u128 = 180;

    pub fn new(projection: Projection) -> Self {
        Self { bins: projection.create_bins(), projection, max_magnitude: 0, has_draws: false }
    }

    pub fn add_state(&mut self, coordinates: &[Coordinate], value: Score) {
        let Some(index) = self.projection.find_bin(coordinates) else { return };
        let bin = &mut self.bins[index];
        bin.state_count += 1;
        bin.loss_count += u64::from(value < 0);
        bin.value_sum += i128::from(value);
        self.max_magnitude = self.max_magnitude.max(value.unsigned_abs());
        self.has_draws |= value == 0;
    }

    pub fn draw_svg(&self, game_title: &str, is_losing_only: bool) -> String {
        let (subject, make_cell, legend) = match self.projection.is_binned() {
            _ if self.max_magnitude > 1 => self.make_heat_style(),
            false => self.make_outcome_style(is_losing_only),
            true if self.has_draws => self.make_heat_style(),
            true => self.make_density_style(),
        };
        let cells =
            self.bins.iter().map(|bin| (bin.state_count > 0).then(|| make_cell(bin))).collect();
        let panel = Panel { title: String::new(), cells };
        draw_heat_map(&format!("{subject}: {game_title}"), &self.projection, &[panel], &legend)
    }

    fn make_outcome_style(&self, is_losing_only: bool) -> Style<'_> {
        let get_color =
            |bin: &Bin| [LOSS_COLOR, DRAW_COLOR, WIN_COLOR][(bin.value_sum.signum() + 1) as usize];
        let entries = [
            (LOSS_COLOR, "loses", true),
            (DRAW_COLOR, "draws", self.has_draws),
            (WIN_COLOR, "wins", !is_losing_only),
        ];
        let entries = entries.iter().filter(|&&(.., is_shown)| is_shown);
        let entries = entries.map(|&(color, label, _)| (color, label.into()));
        let legend = Legend { title: "the mover", entries: entries.collect() };
        ("Losing states", Box::new(move |bin| Cell { color: get_color(bin), label: None }), legend)
    }

    /// A single losing state in a bin stays visible, which it would not in a mean.
    fn make_density_style(&self) -> Style<'_> {
        let max_count = self.bins.iter().map(|bin| bin.loss_count).fold(1, u64::max);
        let get_color = |fraction: f64| sample_gradient(BLUES, 0.45 + 0.55 * fraction);
        let make_cell = move |bin: &Bin| {
            let get_shade = |excess| get_color(excess as f64 / (max_count - 1).max(1) as f64);
            Cell { color: bin.loss_count.checked_sub(1).map_or(WIN_COLOR, get_shade), label: None }
        };
        let legend = match max_count {
            1 => Legend { title: "losing states", entries: vec![(get_color(0.0), "1".into())] },
            _ => Legend::from_scale("losing states", get_color, [1, max_count].map(format_count)),
        };
        ("Losing states", Box::new(make_cell), legend)
    }

    /// Red for the mover's losses and blue for their wins, with white at 0.
    fn make_heat_style(&self) -> Style<'_> {
        let compute_mean = |bin: &Bin| bin.value_sum as f64 / bin.state_count.max(1) as f64;
        let means = self.bins.iter().map(compute_mean);
        let (min, max) = (means.clone().fold(0.0, f64::min), means.fold(0.0, f64::max));
        let get_color = move |mean: f64| {
            sample_gradient(RED_BLUE, 0.5 + 0.5 * mean / max.max(-min).max(f64::MIN_POSITIVE))
        };
        let precision = if self.projection.is_binned() && max - min < 10.0 { 2 } else { 0 };
        let title = if self.projection.is_binned() { "mean value" } else { "value" };
        let labels = [min, max].map(|bound| format!("{bound:.precision$}"));
        let legend =
            Legend::from_scale(title, |fraction| get_color(min + fraction * (max - min)), labels);
        let make_cell = move |bin: &Bin| Cell {
            color: get_color(compute_mean(bin)),
            label: Some(bin.value_sum.to_string()),
        };
        ("Values", Box::new(make_cell), legend)
    }
}
