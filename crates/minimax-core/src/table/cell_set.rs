//! A set of positions in a dense table.

use crate::{Error, Meter, Reservation};

#[derive(Default)]
pub(crate) struct CellSet {
    words: Vec<u64>,
    _memory: Reservation,
}

impl CellSet {
    pub(crate) fn allocate(cell_count: usize, meter: &Meter) -> Result<Self, Error> {
        let mut memory = Reservation::default();
        Ok(Self { words: memory.allocate_zeroed(cell_count / 64 + 1, meter)?, _memory: memory })
    }

    #[inline]
    pub(crate) fn contains_position(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 == 1
    }

    /// Returns whether `position` is new.
    #[inline]
    pub(crate) fn insert_position(&mut self, position: usize) -> bool {
        let is_new = !self.contains_position(position);
        self.words[position / 64] |= 1 << (position % 64);
        is_new
    }

    /// The greatest member below `end`.
    pub(crate) fn find_previous(&self, end: usize) -> Option<usize> {
        let last_word = self.words[end / 64] & !(u64::MAX << (end % 64));
        let mut words =
            self.words[..end / 64].iter().copied().enumerate().chain([(end / 64, last_word)]);
        let (index, word) = words.rfind(|&(_, word)| word != 0)?;
        Some(64 * index + word.ilog2() as usize)
    }
}
