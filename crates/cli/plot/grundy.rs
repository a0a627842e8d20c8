//! The Grundy values of a table: a heat map for two coordinates, and a scatter plot for one.

use std::collections::BTreeSet;

use colorous::{Color, VIRIDIS};
use minimax_core::Error;
use svg::node::element::{Group, Path};

use super::{
    elements::{create_document, create_text, measure_text},
    heat_map::{Cell, Frame, Legend, Panel, draw_heat_map, measure_tick_labels, sample_gradient},
    projection::{Axis, Bin, Points, Projection},
    values::LOSS_COLOR,
};
use crate::text::format_count;

/// The size of a scatter plot in pixels, which bounds its count of points.
const SCATTER_WIDTH: u128 = 720;
const SCATTER_HEIGHT: u128 = 360;
/// Losing states stand out from the gradient.
const ZERO_COLOR: Color = Color { r: 214, g: 39, b: 40 };

pub fn draw_grundy_values(
    game_title: &str,
    projection: Projection,
    points: Points,
) -> Result<String, Error> {
    let draw = if projection.y_axis.is_some() { draw_cells } else { draw_dots };
    draw(&format!("Grundy values: {game_title}"), projection, points)
}

fn draw_cells(title: &str, projection: Projection, points: Points) -> Result<String, Error> {
    let bins = projection.fill_bins(points)?;
    let max_mean = bins.iter().map(Bin::mean).fold(1.0, f64::max);
    let is_binned = projection.is_binned();
    let get_color = |fraction: f64| match fraction == 0.0 && !is_binned {
        true => ZERO_COLOR,
        false => sample_gradient(VIRIDIS, fraction),
    };
    let panel = Panel::new("", &bins, |bin| Cell {
        color: get_color(bin.mean() / max_mean),
        label: Some(bin.sum.to_string()),
    });
    let subject = if is_binned { "mean value" } else { "Grundy value" };
    let labels = [0, max_mean.round() as u64].map(format_count);
    let legend = Legend::from_scale(subject, get_color, labels);
    Ok(draw_heat_map(title, &projection, &[panel], &legend))
}

fn draw_dots(title: &str, mut projection: Projection, points: Points) -> Result<String, Error> {
    projection.x_axis.bin_size = projection.x_axis.span / SCATTER_WIDTH + 1;
    // Each distinct column and row, where a row has `2^shift` values.
    let mut dots = BTreeSet::<(usize, u64)>::new();
    let (mut shift, mut max_value) = (0, 0);
    points(&mut |coordinates, value| {
        let Some(column) = projection.find_bin(coordinates) else { return };
        max_value = value.unsigned_abs().max(max_value);
        // The greatest value is not known in advance, so the rows double as it grows.
        while max_value >> shift >= SCATTER_HEIGHT {
            dots = dots.iter().map(|&(column, row)| (column, row / 2)).collect();
            shift += 1;
        }
        dots.insert((column, (value >> shift) as u64));
    })?;
    let y_axis = Axis::new("Grundy value", max_value, 1 << shift);
    let left_margin = measure_tick_labels(&y_axis) + 40.0;
    projection.y_axis = Some(y_axis);
    let frame = Frame::stretch(&projection, SCATTER_WIDTH as f64, SCATTER_HEIGHT as f64);
    // A segment of no length with round caps is a dot, in a few bytes.
    let format_dot = |&(column, row): &(usize, u64)| {
        let x = (column as f64 + 0.5) * frame.cell_width;
        format!("M{x:.0} {:.0}h0", frame.height - (row as f64 + 0.5) * frame.cell_height)
    };
    let path = Path::new()
        .set("stroke", format!("#{LOSS_COLOR:x}"))
        .set("stroke-linecap", "round")
        .set("stroke-width", frame.cell_width.min(frame.cell_height).clamp(2.0, 7.0).round())
        .set("d", dots.iter().map(format_dot).collect::<String>());
    let group = Group::new().set("transform", format!("translate({left_margin:.0} 62)"));
    let width = (left_margin + frame.width + 20.0).max(1.3 * measure_text(title)) + 20.0;
    let document = create_document(title, width.ceil(), frame.height + 116.0)
        .add(create_text(&projection.format_slice(), 20.0, 47.0, "start").set("fill", "#555"))
        .add(group.add(frame.draw_axes()).add(path));
    Ok(document.to_string())
}
