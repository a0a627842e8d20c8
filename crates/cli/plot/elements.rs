//! The SVG elements that all plots share.

use svg::{
    Document,
    node::element::{Rectangle, Text},
};

use crate::text::escape_controls;

pub const FONT_SIZE: f64 = 13.0;
/// An upper bound on the average width of a character.
const CHARACTER_WIDTH: f64 = 8.3;
pub const AXIS_COLOR: &str = "#777";

pub fn measure_text(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER_WIDTH
}

pub fn create_text(text: &str, x: f64, y: f64, anchor: &str) -> Text {
    let text = Text::new(escape_controls(text)).set("text-anchor", anchor);
    text.set("x", x.round()).set("y", y.round())
}

pub fn create_rectangle([x, y, width, height]: [f64; 4], fill: &str) -> Rectangle {
    let corner = Rectangle::new().set("x", x).set("y", y);
    corner.set("width", width).set("height", height).set("fill", fill)
}

/// A white document with `title` at its top left.
pub fn create_document(title: &str, width: f64, height: f64) -> Document {
    Document::new()
        .set("viewBox", (0.0, 0.0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "sans-serif")
        .set("font-size", FONT_SIZE)
        .add(create_rectangle([0.0, 0.0, width, height], "white"))
        .add(create_text(title, 20.0, 28.0, "start").set("font-size", 17))
}
