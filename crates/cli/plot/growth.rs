//! The growth of each engine's time, as SVG.

use std::{error::Error, time::Duration};

use plotters::prelude::*;

use crate::text::format_count;

/// Okabe and Ito's colors, which stay distinct for color-blind readers.
const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(0, 0, 0),
];

/// An engine's name, and a figure for each size.
pub type Series = (&'static str, Vec<(f64, f64)>);

/// Draws seconds against sizes, which are in `unit`.
pub fn draw_growth(series: &[Series], unit: &str) -> Result<String, Box<dyn Error>> {
    let find_range = |axis: fn(&(f64, f64)) -> f64| {
        let values = series.iter().flat_map(|(_, points)| points).map(axis);
        values
            .clone()
            .reduce(f64::min)
            .zip(values.reduce(f64::max))
            .ok_or("no engine finished, so there is nothing to draw")
    };
    let ((min_size, max_size), (min_seconds, max_seconds)) =
        (find_range(|point| point.0)?, find_range(|point| point.1)?);
    let mut ticks: Vec<_> =
        series.iter().flat_map(|(_, points)| points).map(|point| point.0).collect();
    ticks.sort_by(f64::total_cmp);
    ticks.dedup();
    let round_to_decade = |seconds: f64, round: fn(f64) -> f64| 10_f64.powf(round(seconds.log10()));

    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (820, 500)).into_drawing_area();
        area.fill(&WHITE)?;
        let (graph, legend) = area.split_horizontally(650);
        let mut chart = ChartBuilder::on(&graph)
            .caption("Time of one solve (log axes)", ("sans-serif", 22))
            .margin(16)
            .x_label_area_size(48)
            .y_label_area_size(64)
            .build_cartesian_2d(
                (min_size / 1.2..max_size * 1.2).log_scale().with_key_points(ticks),
                (round_to_decade(min_seconds, f64::floor)
                    ..round_to_decade(max_seconds * 1.01, f64::ceil))
                    .log_scale(),
            )?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .label_style(("sans-serif", 16))
            .x_desc(unit)
            .x_label_formatter(&|&size| format_count(size as u64))
            .y_label_formatter(&|&seconds| {
                format!("{:?}", Duration::from_nanos((seconds * 1e9).round() as u64))
            })
            .draw()?;
        for ((row, (engine, points)), color) in (0..).zip(series).zip(COLORS.iter().cycle()) {
            chart.draw_series(
                LineSeries::new(points.clone(), color.filled().stroke_width(2)).point_size(4),
            )?;
            let y = 70 + 26 * row;
            legend.draw(&PathElement::new([(0, y), (22, y)], color.stroke_width(4)))?;
            legend.draw(&Text::new(*engine, (30, y - 7), ("sans-serif", 17)))?;
        }
        area.present()?;
    }
    Ok(svg)
}
