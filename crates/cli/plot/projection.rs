//! From a state's coordinates to a bin of a picture with one or two axes.

use minimax_core::Error;

use crate::{
    coordinates::{Coordinate, Extent},
    text::{format_count, truncate_text},
};

/// The most bins along an axis of a plot with one panel.
pub const MAX_BIN_COUNT: u128 = 180;

/// Calls its argument with the coordinates and the value of each state to plot.
pub type Points<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&[Coordinate], i128)) -> Result<(), Error>;

/// The values of the states in one cell.
#[derive(Clone, Default)]
pub struct Bin {
    pub state_count: u64,
    pub loss_count: u64,
    pub has_draws: bool,
    /// Whether a value lies outside -1..=1.
    pub has_scores: bool,
    pub sum: i128,
}

impl Bin {
    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.state_count.max(1) as f64
    }
}

pub struct Axis {
    coordinate_index: usize,
    pub name: String,
    pub min: i128,
    /// The greatest coordinate less `min`.
    pub span: u128,
    pub bin_size: u128,
}

impl Axis {
    /// An axis from 0 to `span` that is not a coordinate.
    pub fn new(name: &str, span: u128, bin_size: u128) -> Self {
        Self { coordinate_index: 0, name: name.into(), min: 0, span, bin_size }
    }

    pub fn bin_count(&self) -> usize {
        (self.span / self.bin_size) as usize + 1
    }

    fn find_bin(&self, coordinates: &[Coordinate]) -> Option<usize> {
        let offset = coordinates[self.coordinate_index].as_integer()?.abs_diff(self.min);
        Some((offset / self.bin_size) as usize)
    }
}

pub struct Projection {
    pub x_axis: Axis,
    pub y_axis: Option<Axis>,
    /// The most bins along an axis.
    pub max_bin_count: u128,
    /// The index, name and value of each other coordinate.
    slice: Vec<(usize, (String, Coordinate))>,
}

impl Projection {
    /// The axes are the first two integer coordinates that vary. The others keep their values at `start`.
    pub fn new(
        names: &[String],
        start: &[Coordinate],
        extent: &Extent,
        max_bin_count: u128,
    ) -> Result<Self, Error> {
        let make_axis = |(coordinate_index, range): (usize, &Option<(i128, i128)>)| {
            let (min, max) = (*range)?;
            let (name, span) = (names[coordinate_index].clone(), max.abs_diff(min));
            Some(Axis { coordinate_index, name, min, span, bin_size: span / max_bin_count + 1 })
        };
        let mut axes: Vec<_> = extent.0.iter().enumerate().filter_map(make_axis).collect();
        axes.sort_by_key(|axis| axis.span == 0);
        let mut axes = axes.into_iter();
        let message = "a plot requires states that are integers, or a fixed number of fields with an integer among them";
        let x_axis = axes.next().ok_or_else(|| Error::Unfit(message.into()))?;
        let y_axis = axes.next().filter(|axis| axis.span > 0);
        let entries = names.iter().cloned().zip(start.iter().cloned()).enumerate();
        let slice = entries.filter(|(index, _)| {
            [&x_axis].into_iter().chain(&y_axis).all(|axis| axis.coordinate_index != *index)
        });
        Ok(Self { slice: slice.collect(), x_axis, y_axis, max_bin_count })
    }

    /// The numbers of columns and of rows.
    pub fn shape(&self) -> (usize, usize) {
        (self.x_axis.bin_count(), self.y_axis.as_ref().map_or(1, Axis::bin_count))
    }

    /// The bins in row-major order, with those of `points` that are in the slice.
    pub fn fill_bins(&self, points: Points) -> Result<Vec<Bin>, Error> {
        let (column_count, row_count) = self.shape();
        let mut bins = vec![Bin::default(); column_count * row_count];
        points(&mut |coordinates, value| {
            let Some(index) = self.find_bin(coordinates) else { return };
            let bin = &mut bins[index];
            bin.state_count += 1;
            bin.loss_count += u64::from(value < 0);
            bin.has_draws |= value == 0;
            bin.has_scores |= value.unsigned_abs() > 1;
            bin.sum += value;
        })?;
        Ok(bins)
    }

    /// The index of a state's bin, in row-major order, if the state is in the slice.
    pub fn find_bin(&self, coordinates: &[Coordinate]) -> Option<usize> {
        self.slice.iter().all(|(index, (_, value))| coordinates[*index] == *value).then_some(())?;
        let row = self.y_axis.as_ref().map_or(Some(0), |axis| axis.find_bin(coordinates))?;
        Some(row * self.x_axis.bin_count() + self.x_axis.find_bin(coordinates)?)
    }

    fn iter_axes(&self) -> impl Iterator<Item = &Axis> {
        [&self.x_axis].into_iter().chain(&self.y_axis)
    }

    pub fn is_binned(&self) -> bool {
        self.iter_axes().any(|axis| axis.bin_size > 1)
    }

    /// A sentence for the slice, if there is one.
    pub fn format_slice(&self) -> String {
        if self.slice.is_empty() {
            return String::new();
        }
        let equations: Vec<_> =
            self.slice.iter().map(|(_, (name, value))| format!("{name} = {value}")).collect();
        format!("Slice at {}. ", truncate_text(&equations.join(", "), 50))
    }

    /// A sentence each for the slice and for the size of a bin, where they apply.
    pub fn format_caption(&self) -> String {
        let mut caption = self.format_slice();
        if self.is_binned() {
            let sizes = self.iter_axes().map(|axis| axis.bin_size.try_into().unwrap_or(u64::MAX));
            let sizes: Vec<_> = sizes.map(format_count).collect();
            caption += &format!("A cell is a bin of {} states.", sizes.join(" × "));
        }
        caption
    }
}
