//! Plots. Each is returned as SVG text, and only [`PlotFile`] writes to a file.

mod elements;
mod file;
mod growth;
mod grundy;
mod heat_map;
mod projection;
mod values;

pub use self::{
    file::PlotFile,
    growth::{Series, draw_growth},
    grundy::draw_grundy_values,
    heat_map::{Cell, Legend, Panel, draw_heat_map, sample_gradient},
    projection::{MAX_BIN_COUNT, Projection},
    values::draw_values,
};
