//! The growth of each engine's time, on log axes.

use std::time::Duration;

use svg::{
    Node,
    node::element::{Circle, Group, Polyline},
};

use super::elements::{AXIS_COLOR, create_document, create_rectangle, create_text, measure_text};
use crate::text::format_count;

/// Okabe and Ito's colors, which stay distinct for color-blind readers.
const COLORS: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000"];
const GRID_COLOR: &str = "#ddd";
const CHART_WIDTH: f64 = 560.0;
const CHART_HEIGHT: f64 = 390.0;
const LEFT_MARGIN: f64 = 76.0;
const TOP_MARGIN: f64 = 50.0;

/// An engine's name, and a positive figure for each positive size.
pub type Series = (&'static str, Vec<(f64, f64)>);

/// Draws seconds against sizes, which are in `unit`.
pub fn draw_growth(series: &[Series], unit: &str) -> Result<String, &'static str> {
    let (mut sizes, mut times): (Vec<f64>, Vec<f64>) =
        series.iter().flat_map(|(_, points)| points).copied().unzip();
    if sizes.is_empty() {
        return Err("no engine finished at a size above 0, so there is nothing to draw");
    }
    sizes.sort_by(f64::total_cmp);
    sizes.dedup();
    times.sort_by(f64::total_cmp);
    let min_size = sizes[0] / 1.2;
    let max_size = sizes[sizes.len() - 1] * 1.2;
    let min_exponent = times[0].log10().floor();
    let max_exponent = times[times.len() - 1].log10().floor() + 1.0;
    let compute_x = |size: f64| (CHART_WIDTH * (size / min_size).log(max_size / min_size)).round();
    let compute_y = |seconds: f64| {
        (CHART_HEIGHT * (max_exponent - seconds.log10()) / (max_exponent - min_exponent)).round()
    };

    let mut chart = Group::new().set("transform", format!("translate({LEFT_MARGIN} {TOP_MARGIN})"));
    let mut label_end = f64::MIN;
    for size in sizes {
        let x = compute_x(size);
        chart.append(create_rectangle([x, 0.0, 1.0, CHART_HEIGHT], GRID_COLOR));
        let label = format_count(size as u64);
        let half_width = measure_text(&label) / 2.0 + 3.0;
        // A label that would overlap the previous one is omitted.
        if x - half_width >= label_end {
            chart.append(create_text(&label, x, CHART_HEIGHT + 19.0, "middle"));
            label_end = x + half_width;
        }
    }
    for exponent in min_exponent as i32..=max_exponent as i32 {
        let seconds = 10_f64.powi(exponent);
        let y = compute_y(seconds);
        chart.append(create_rectangle([0.0, y, CHART_WIDTH, 1.0], GRID_COLOR));
        let label = format!("{:?}", Duration::from_secs_f64(seconds));
        chart.append(create_text(&label, -8.0, y + 5.0, "end"));
    }
    let frame = create_rectangle([0.5, 0.5, CHART_WIDTH, CHART_HEIGHT], "none");
    chart.append(frame.set("stroke", AXIS_COLOR));
    chart.append(create_text(unit, CHART_WIDTH / 2.0, CHART_HEIGHT + 42.0, "middle"));

    let mut legend_width = 0.0_f64;
    for (index, (engine, points)) in series.iter().enumerate() {
        let color = COLORS[index % COLORS.len()];
        let pixels: Vec<_> =
            points.iter().map(|&(size, seconds)| (compute_x(size), compute_y(seconds))).collect();
        chart.append(draw_line(&pixels, color));
        let y = 12.0 + 24.0 * index as f64;
        chart.append(create_rectangle([CHART_WIDTH + 20.0, y - 2.0, 22.0, 4.0], color));
        chart.append(create_text(engine, CHART_WIDTH + 50.0, y + 5.0, "start"));
        legend_width = legend_width.max(50.0 + measure_text(engine));
    }
    let width = LEFT_MARGIN + CHART_WIDTH + legend_width.ceil() + 20.0;
    let height = TOP_MARGIN + CHART_HEIGHT + 60.0;
    Ok(create_document("Time of one solve (log axes)", width, height).add(chart).to_string())
}

/// A line through `pixels`, with a marker at each.
fn draw_line(pixels: &[(f64, f64)], color: &str) -> Group {
    let points: Vec<_> = pixels.iter().map(|(x, y)| format!("{x},{y}")).collect();
    let line = Polyline::new()
        .set("points", points.join(" "))
        .set("fill", "none")
        .set("stroke", color)
        .set("stroke-width", 2);
    pixels.iter().fold(Group::new().set("fill", color).add(line), |group, &(x, y)| {
        group.add(Circle::new().set("cx", x).set("cy", y).set("r", 4))
    })
}

#[test]
fn a_power_law_is_a_straight_line() {
    let points = vec![(10.0, 1e-6), (100.0, 1e-4), (1000.0, 1e-2)];
    let svg = draw_growth(&[("sweep", points)], "piles").unwrap();
    // Five decades take 390 pixels, and the sizes are symmetric about the middle of 560.
    assert!(svg.contains(r#"points="21,390 280,234 539,78""#), "{svg}");
    assert!(["1µs", "100ms", "1,000"].iter().all(|label| svg.contains(label)), "{svg}");
}
