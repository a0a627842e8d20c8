//! A state as a list of coordinates, for tables and plots.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Coordinate {
    Integer(i128),
    Text(String),
}

impl Coordinate {
    pub fn as_integer(&self) -> Option<i128> {
        if let Self::Integer(integer) = self { Some(*integer) } else { None }
    }
}

impl From<u64> for Coordinate {
    fn from(integer: u64) -> Self {
        Self::Integer(integer.into())
    }
}

impl fmt::Display for Coordinate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// Names for `count` coordinates that have none: `a`, `b`, `c` and so on.
pub fn generate_names(count: usize) -> Vec<String> {
    match count {
        ..=26 => ('a'..='z').take(count).map(String::from).collect(),
        _ => (1..=count).map(|number| format!("x{number}")).collect(),
    }
}

/// The least and the greatest value of each coordinate, or `None` for one that is not an integer.
pub struct Extent(pub Vec<Option<(i128, i128)>>);

impl Extent {
    pub fn from_point(coordinates: &[Coordinate]) -> Self {
        Self(coordinates.iter().map(|value| value.as_integer().zip(value.as_integer())).collect())
    }

    pub fn include_point(&mut self, coordinates: &[Coordinate]) {
        for (range, coordinate) in self.0.iter_mut().zip(coordinates) {
            let pair = range.zip(coordinate.as_integer());
            *range = pair.map(|((min, max), value)| (min.min(value), max.max(value)));
        }
    }
}
