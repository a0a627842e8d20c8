//! Plots. Each is returned as SVG text, and only [`PlotFile`] writes to a file.

mod elements;
mod file;
mod growth;
mod heat_map;
mod order;
mod projection;
mod values;

pub use self::{
    file::PlotFile,
    growth::{Series, draw_growth},
    order::OrderPlot,
    projection::Projection,
    values::ValuePlot,
};
