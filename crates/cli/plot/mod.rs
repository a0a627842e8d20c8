//! Plots, as SVG.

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
