//! The Grundy values of a table: a heat map for two coordinates, and a scatter plot for one.

use std::collections::BTreeSet;

use colorous::{Color, VIRIDIS};
use svg::{
    Node,
    node::element::{Group, Path},
};

use super::{
    elements::{create_document, create_text, measure_text},
    heat_map::{Cell, Frame, Legend, Panel, draw_heat_map, measure_tick_labels, sample_gradient},
    projection::{Axis, Projection},
    values::{LOSS_COLOR, ValuePlot},
};
use crate::{coordinates::Coordinate, text::format_count};

/// The size of a scatter plot in pixels, which bounds its count of points.
const SCATTER_WIDTH: u128 = 720;
const SCATTER_HEIGHT: u128 = 360;
/// Losing states stand out from the gradient.
const ZERO_COLOR: Color = Color { r: 214, g: 39, b: 40 };

pub struct GrundyPlot {
    projection: Projection,
    /// For a heat map, each bin's count of states and sum of values.
    bins: Vec<(u64, u128)>,
    /// For a scatter plot, each distinct bin and value, in bins of `2^value_shift` values.
    points: BTreeSet<(usize, u64)>,
    value_shift: u32,
    max_value: u64,
}

impl GrundyPlot {
    pub const MAX_BIN_COUNT: u128 = ValuePlot::MAX_BIN_COUNT;

    pub fn new(mut projection: Projection) -> Self {
        if projection.y_axis.is_none() {
            projection.x_axis.bin_size = projection.x_axis.span / SCATTER_WIDTH + 1;
        }
        let bins = projection.create_bins();
        Self { projection, bins, points: BTreeSet::new(), value_shift: 0, max_value: 0 }
    }

    pub fn add_state(&mut self, coordinates: &[Coordinate], value: u64) {
        let Some(index) = self.projection.find_bin(coordinates) else { return };
        self.max_value = self.max_value.max(value);
        if self.projection.y_axis.is_some() {
            self.bins[index].0 += 1;
            self.bins[index].1 += u128::from(value);
            return;
        }
        // The greatest value is not known in advance, so the bins double as it grows.
        while u128::from(value >> self.value_shift) >= SCATTER_HEIGHT {
            self.points = self.points.iter().map(|&(index, row)| (index, row / 2)).collect();
            self.value_shift += 1;
        }
        self.points.insert((index, value >> self.value_shift));
    }

    pub fn draw_svg(self, game_title: &str) -> String {
        let title = format!("Grundy values: {game_title}");
        match self.projection.y_axis {
            Some(_) => self.draw_cells(&title),
            None => self.draw_points(&title),
        }
    }

    fn draw_cells(&self, title: &str) -> String {
        let compute_mean = |&(count, sum): &(u64, u128)| sum as f64 / count.max(1) as f64;
        let max_mean = self.bins.iter().map(compute_mean).fold(1.0, f64::max);
        let is_binned = self.projection.is_binned();
        let get_color = |fraction: f64| match fraction == 0.0 && !is_binned {
            true => ZERO_COLOR,
            false => sample_gradient(VIRIDIS, fraction),
        };
        let make_cell = |bin: &(u64, u128)| {
            let color = get_color(compute_mean(bin) / max_mean);
            (bin.0 > 0).then(|| Cell { color, label: Some(bin.1.to_string()) })
        };
        let panel =
            Panel { title: String::new(), cells: self.bins.iter().map(make_cell).collect() };
        let subject = if is_binned { "mean value" } else { "Grundy value" };
        let labels = [0, max_mean.round() as u64].map(format_count);
        let legend = Legend::from_scale(subject, get_color, labels);
        draw_heat_map(title, &self.projection, &[panel], &legend)
    }

    fn draw_points(mut self, title: &str) -> String {
        let caption = self.projection.format_slice();
        let y_axis = Axis::new("Grundy value", self.max_value.into(), 1 << self.value_shift);
        let left_margin = measure_tick_labels(&y_axis) + 40.0;
        self.projection.y_axis = Some(y_axis);
        let frame = Frame::stretch(&self.projection, SCATTER_WIDTH as f64, SCATTER_HEIGHT as f64);
        // A segment of no length with round caps is a dot, in a few bytes.
        let format_dot = |&(column, row): &(usize, u64)| {
            let x = (column as f64 + 0.5) * frame.cell_width;
            format!("M{x:.0} {:.0}h0", frame.height - (row as f64 + 0.5) * frame.cell_height)
        };
        let dots = Path::new()
            .set("stroke", format!("#{LOSS_COLOR:x}"))
            .set("stroke-linecap", "round")
            .set("stroke-width", frame.cell_width.min(frame.cell_height).clamp(2.0, 7.0).round())
            .set("d", self.points.iter().map(format_dot).collect::<String>());
        let mut group = Group::new().set("transform", format!("translate({left_margin:.0} 62)"));
        group.append(frame.draw_axes());
        group.append(dots);
        let width = (left_margin + frame.width + 20.0).max(1.3 * measure_text(title)) + 20.0;
        create_document(title, width.ceil(), frame.height + 116.0)
            .add(create_text(&caption, 20.0, 47.0, "start").set("fill", "#555"))
            .add(group)
            .to_string()
    }
}
