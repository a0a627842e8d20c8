//! Plots. Each is returned as SVG text, and only [`PlotFile`] writes to a file.

mod elements;
mod file;
mod growth;
mod grundy;
mod heat_map;
mod order;
mod projection;
mod values;

pub use self::{
    file::PlotFile,
    growth::{Series, draw_growth},
    grundy::GrundyPlot,
    order::OrderPlot,
    projection::Projection,
    values::ValuePlot,
};
