//! A repeating pattern in a table with one coordinate. It is an observation, with no proof.

use crate::coordinates::Coordinate;

/// How many of the last values are examined.
const WINDOW_LENGTH: usize = 1 << 16;
const MIN_REPETITION_COUNT: usize = 3;

#[derive(Default)]
pub struct PatternFinder {
    /// For each remainder modulo its length, the greatest coordinate and its value.
    window: Vec<Option<(i128, i128)>>,
    min_coordinate: Option<i128>,
    row_count: u64,
}

impl PatternFinder {
    /// Adds a row, in any order.
    pub fn add_row(&mut self, coordinates: &[Coordinate], value: i128) {
        self.row_count += 1;
        let [Coordinate::Integer(coordinate)] = *coordinates else { return };
        self.window.resize(WINDOW_LENGTH, None);

        let entry = &mut self.window[coordinate as usize % WINDOW_LENGTH];
        *entry = (*entry).max(Some((coordinate, value)));
        self.min_coordinate = Some(self.min_coordinate.unwrap_or(coordinate).min(coordinate));
    }

    /// Describes a pattern that covers at least half of the values, up to either end. There is none
    /// unless the table has one coordinate, and a row for each of its values.
    pub fn describe_pattern(self, name: &str, subject: &str) -> Option<String> {
        let mut entries: Vec<_> = self.window.into_iter().flatten().collect();
        entries.sort_unstable();
        let span = entries.last()?.0.abs_diff(self.min_coordinate?);
        (span == u128::from(self.row_count - 1)).then_some(())?;
        let mut values: Vec<_> = entries.iter().map(|&(_, value)| value).collect();
        let value_count = values.len();
        let prefix = find_periodic_prefix(&values).map(|(length, period)| (length, period, 0));
        values.reverse();
        let suffix = find_periodic_prefix(&values)
            .map(|(length, period)| (length, period, value_count - length));
        let (length, period, offset) = prefix.max(suffix)?;
        let [first, last] = [offset, offset + length - 1].map(|index| entries[index].0);
        Some(format!(
            "Observed in this table only: from {name} = {first} to {last}, the {subject} repeat with period {period}."
        ))
    }
}

/// The length and the least period of the longest prefix that repeats, by the failure function of
/// Knuth, Morris and Pratt.
fn find_periodic_prefix(values: &[i128]) -> Option<(usize, usize)> {
    let mut borders = vec![0; values.len()];
    for index in 1..values.len() {
        let mut border = borders[index - 1];
        while border > 0 && values[index] != values[border] {
            border = borders[border - 1];
        }
        borders[index] = border + usize::from(values[index] == values[border]);
    }
    let lengths = (values.len().div_ceil(2)..=values.len()).rev();
    let mut prefixes = lengths.map(|length| (length, length - borders[length - 1]));
    prefixes.find(|&(length, period)| length >= MIN_REPETITION_COUNT * period.max(2))
}
