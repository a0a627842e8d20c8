//! Grids of colored cells, with axes and a legend.
//!
//! All cells of one color are one path, in which a run of equal cells takes about ten bytes.

use std::{collections::BTreeMap, iter::successors};

use colorous::{Color, Gradient};
use svg::{
    Node,
    node::element::{Group, Path},
};

use super::{
    elements::{
        AXIS_COLOR, FONT_SIZE, create_document, create_rectangle, create_text, measure_text,
    },
    projection::{Axis, Bin, Projection},
};
use crate::text::truncate_text;

const MAX_CELL_SIZE: f64 = 44.0;
const TOP_MARGIN: f64 = 76.0;
const LEGEND_HEIGHT: f64 = 180.0;
const COLOR_COUNT: usize = 33;

pub struct Cell {
    pub color: Color,
    /// It is drawn if every label fits its cell.
    pub label: Option<String>,
}

pub struct Panel {
    title: String,
    /// One for each bin of the projection. `None` is blank.
    cells: Vec<Option<Cell>>,
}

impl Panel {
    /// A panel in which each bin with a state has the cell of `make_cell`.
    pub fn new(title: &str, bins: &[Bin], make_cell: impl Fn(&Bin) -> Cell) -> Self {
        let cells = bins.iter().map(|bin| (bin.state_count > 0).then(|| make_cell(bin)));
        Self { title: title.into(), cells: cells.collect() }
    }
}

pub struct Legend {
    pub title: &'static str,
    /// From the top down. With more than three, they are drawn as a continuous bar.
    pub entries: Vec<(Color, String)>,
}

impl Legend {
    /// A bar for the colors of `get_color` from 0 to 1, with a label at each end.
    pub fn from_scale(
        title: &'static str,
        get_color: impl Fn(f64) -> Color,
        [low, high]: [String; 2],
    ) -> Self {
        let make_entry =
            |index| (get_color(index as f64 / (COLOR_COUNT - 1) as f64), String::new());
        let mut entries: Vec<_> = (0..COLOR_COUNT).rev().map(make_entry).collect();
        (entries[0].1, entries[COLOR_COUNT - 1].1) = (high, low);
        Self { title, entries }
    }
}

/// The color at `fraction` of `gradient`, rounded to one of a few, so that runs are long.
pub fn sample_gradient(gradient: Gradient, fraction: f64) -> Color {
    let steps = (COLOR_COUNT - 1) as f64;
    gradient.eval_continuous((fraction * steps).round() / steps)
}

/// Round coordinates at least `min_spacing` pixels apart, each with its distance from the origin.
fn list_ticks(axis: &Axis, cell_size: f64, min_spacing: f64) -> Vec<(String, f64)> {
    let scale = cell_size / axis.bin_size as f64;
    let mut steps =
        (0..38).flat_map(|exponent| [1, 2, 5].map(|digit| digit * 10_i128.pow(exponent)));
    let step = steps.find(|&step| step as f64 * scale >= min_spacing).unwrap_or(i128::MAX);
    let first_offset = (step - axis.min.rem_euclid(step)) as u128 % step as u128;
    let offsets = successors(Some(first_offset), |offset| offset.checked_add(step as u128));
    let make_tick = |offset| {
        (axis.min.wrapping_add_unsigned(offset).to_string(), (offset as f64 + 0.5) * scale)
    };
    offsets.take_while(|&offset| offset <= axis.span).map(make_tick).collect()
}

pub fn measure_tick_labels(axis: &Axis) -> f64 {
    measure_text(&axis.min.to_string())
        .max(measure_text(&axis.min.wrapping_add_unsigned(axis.span).to_string()))
}

/// The geometry of one panel.
pub struct Frame<'a> {
    projection: &'a Projection,
    pub cell_width: f64,
    pub cell_height: f64,
    pub width: f64,
    pub height: f64,
}

impl<'a> Frame<'a> {
    fn new(projection: &'a Projection) -> Self {
        let max_size = 3.0 * projection.max_bin_count as f64;
        let (column_count, row_count) = projection.shape();
        let [cell_width, cell_height] = [column_count, row_count]
            .map(|count| (max_size / count as f64).floor().min(MAX_CELL_SIZE));
        Self::stretch(projection, cell_width * column_count as f64, cell_height * row_count as f64)
    }

    /// A frame of exactly `width` by `height` pixels.
    pub fn stretch(projection: &'a Projection, width: f64, height: f64) -> Self {
        let (column_count, row_count) = projection.shape();
        let (cell_width, cell_height) = (width / column_count as f64, height / row_count as f64);
        Self { projection, cell_width, cell_height, width, height }
    }

    fn draw_cells(&self, cells: &[Option<Cell>]) -> Group {
        let get_color = |cell: &Option<Cell>| cell.as_ref().map(|cell| cell.color.as_tuple());
        let mut paths = BTreeMap::<_, String>::new();
        for (row, cells) in cells.chunks(self.projection.shape().0).rev().enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(|left, right| get_color(left) == get_color(right)) {
                if let Some(color) = get_color(&run[0]) {
                    *paths.entry(color).or_default() += &format!("M{column} {row}h{}", run.len());
                }
                column += run.len();
            }
        }
        let transform = format!("scale({} {}) translate(0 0.5)", self.cell_width, self.cell_height);
        let group = Group::new().set("transform", transform).set("shape-rendering", "crispEdges");
        paths.into_iter().fold(group, |group, ((r, g, b), path)| {
            group.add(Path::new().set("stroke", format!("#{:x}", Color { r, g, b })).set("d", path))
        })
    }

    /// The font size at which all labels of `panels` fit, if it is legible.
    fn fit_labels(&self, panels: &[Panel]) -> Option<f64> {
        let cells = panels.iter().flat_map(|panel| &panel.cells).flatten();
        let widths = cells.filter_map(|cell| cell.label.as_deref()).map(measure_text);
        let width = widths.reduce(f64::max).filter(|_| !self.projection.is_binned())?;
        let size =
            (FONT_SIZE * ((self.cell_width - 2.0) / width).min(1.0)).min(self.cell_height - 3.0);
        (size >= 8.0).then_some(size.floor())
    }

    fn draw_labels(&self, cells: &[Option<Cell>], font_size: f64) -> Group {
        let mut group = Group::new().set("font-size", font_size);
        let (column_count, _) = self.projection.shape();
        for (index, cell) in cells.iter().enumerate() {
            let Some(Cell { color, label: Some(label) }) = cell else { continue };
            let x = ((index % column_count) as f64 + 0.5) * self.cell_width;
            let y = self.height - ((index / column_count) as f64 + 0.5) * self.cell_height
                + font_size * 0.36;
            let is_dark =
                3 * u32::from(color.r) + 6 * u32::from(color.g) + u32::from(color.b) < 1350;
            let fill = if is_dark { "white" } else { "black" };
            group.append(create_text(label, x, y, "middle").set("fill", fill));
        }
        group
    }

    pub fn draw_axes(&self) -> Group {
        let Self { projection: Projection { x_axis, y_axis, .. }, width, height, .. } = *self;
        let border = create_rectangle([-0.5, -0.5, width + 1.0, height + 1.0], "none");
        let mut group = Group::new().add(border.set("stroke", AXIS_COLOR));
        let create_name =
            |axis: &Axis, x, y| create_text(&truncate_text(&axis.name, 30), x, y, "middle");
        for (label, x) in list_ticks(x_axis, self.cell_width, measure_tick_labels(x_axis) + 18.0) {
            group.append(create_rectangle([x.floor(), height, 1.0, 5.0], AXIS_COLOR));
            group.append(create_text(&label, x, height + 19.0, "middle"));
        }
        group.append(create_name(x_axis, width / 2.0, height + 40.0));
        let Some(y_axis) = y_axis else { return group };
        for (label, y) in list_ticks(y_axis, self.cell_height, 30.0) {
            group.append(create_rectangle([-5.0, (height - y).floor(), 5.0, 1.0], AXIS_COLOR));
            group.append(create_text(&label, -8.0, height - y + 5.0, "end"));
        }
        let name = create_name(y_axis, -height / 2.0, -measure_tick_labels(y_axis) - 18.0);
        group.add(name.set("transform", "rotate(-90)"))
    }
}

/// Draws `legend` at the origin. Returns it with its width and its height.
fn draw_legend(legend: &Legend) -> (Group, f64, f64) {
    let title = create_text(legend.title, 0.0, 10.0, "start");
    let mut group = Group::new().set("shape-rendering", "crispEdges").add(title);
    let is_bar = legend.entries.len() > 3;
    let (step, size) =
        if is_bar { ((LEGEND_HEIGHT / COLOR_COUNT as f64).floor(), 6.0) } else { (22.0, 16.0) };
    let mut width = measure_text(legend.title);
    for (index, (color, label)) in legend.entries.iter().enumerate() {
        let y = 24.0 + index as f64 * step;
        let swatch = create_rectangle([0.0, y, 16.0, size], &format!("#{color:x}"));
        group.append(if is_bar { swatch } else { swatch.set("stroke", AXIS_COLOR) });
        if !label.is_empty() {
            group.append(create_text(label, 23.0, y + size / 2.0 + 5.0, "start"));
        }
        width = width.max(23.0 + measure_text(label));
    }
    (group, width, 36.0 + legend.entries.len() as f64 * step)
}

/// Draws `panels` side by side.
pub fn draw_heat_map(
    title: &str,
    projection: &Projection,
    panels: &[Panel],
    legend: &Legend,
) -> String {
    let translate = |group: Group, x: f64| {
        group.set("transform", format!("translate({} {TOP_MARGIN})", x.round()))
    };
    let (frame, caption) = (Frame::new(projection), projection.format_caption());
    let left_margin =
        projection.y_axis.as_ref().map_or(20.0, |axis| measure_tick_labels(axis) + 40.0);
    let (mut content, mut x, font_size) = (Group::new(), 0.0, frame.fit_labels(panels));
    for panel in panels {
        let mut group = Group::new().add(frame.draw_cells(&panel.cells)).add(frame.draw_axes());
        font_size.inspect(|&size| group.append(frame.draw_labels(&panel.cells, size)));
        group.append(create_text(&panel.title, 0.0, -9.0, "start").set("font-weight", "bold"));
        content.append(translate(group, x + left_margin));
        x += left_margin + frame.width.max(1.1 * measure_text(&panel.title)) + 20.0;
    }
    let (legend, legend_width, legend_height) = draw_legend(legend);
    let text_width = 20.0 + measure_text(&caption).max(1.3 * measure_text(title));
    let width = (x + legend_width).max(text_width).ceil() + 20.0;
    let height = TOP_MARGIN + (frame.height + 54.0).max(legend_height);
    create_document(title, width, height)
        .add(create_text(&caption, 20.0, 47.0, "start").set("fill", "#555"))
        .add(content.add(translate(legend, x)))
        .to_string()
}
