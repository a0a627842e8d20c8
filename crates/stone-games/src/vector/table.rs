//! The losing states that a sieve has found.
//!
//! States are numbered by row and column, with 64 columns in a word. Only the words that contain a
//! losing state are stored, since a game with rays has few. A lookup is a binary search.

use minimax_core::{Error, Meter, Reservation};

use super::{Vector, row::WORD_BITS};

/// The losing states among those that `max_state` dominates. Their number must fit a `usize`.
pub(super) struct LosingTable {
    pub(super) max_state: Vector,
    /// The words before this index are dropped.
    first_word_index: usize,
    /// The index and the bits of each nonzero word, in ascending order.
    words: Vec<(usize, u64)>,
    memory: Reservation,
}

impl LosingTable {
    /// An empty table that retains the states from `first_state` on, in lexicographic order.
    pub(super) fn new(max_state: Vector, first_state: Vector) -> Self {
        let (first_word_index, words, memory) = Default::default();
        let table = Self { max_state, first_word_index, words, memory };
        Self { first_word_index: table.locate_bit(&first_state).0, ..table }
    }

    pub(super) fn has_dropped_states(&self) -> bool {
        self.first_word_index > 0
    }

    #[inline]
    fn column_axis(&self) -> usize {
        self.max_state.len() - 1
    }

    #[inline]
    pub(super) fn row_length(&self) -> usize {
        self.max_state[self.column_axis()] as usize + 1
    }

    #[inline]
    pub(super) fn count_row_words(&self) -> usize {
        self.row_length().div_ceil(WORD_BITS)
    }

    pub(super) fn count_rows(&self) -> usize {
        self.locate_state(&self.max_state).0 + 1
    }

    pub(super) fn count_losing_states(&self) -> usize {
        self.words.iter().map(|(_, losing)| losing.count_ones() as usize).sum()
    }

    /// The row and the column of `state`.
    #[inline]
    pub(super) fn locate_state(&self, state: &Vector) -> (usize, usize) {
        let column_axis = self.column_axis();
        let row =
            (0..column_axis).fold(0, |row, axis| row * (self.max_state[axis] + 1) + state[axis]);
        (row as usize, state[column_axis] as usize)
    }

    /// The index of the word of `state`, and of its bit in that word.
    #[inline]
    fn locate_bit(&self, state: &Vector) -> (usize, usize) {
        let (row, column) = self.locate_state(state);
        (row * self.count_row_words() + column / WORD_BITS, column % WORD_BITS)
    }

    /// The state in the last column of the first row.
    pub(super) fn first_row_end(&self) -> Vector {
        let column_axis = self.column_axis();
        self.max_state.make_zero().replace_component(column_axis, self.max_state[column_axis])
    }

    /// Moves `state` to the same column of the next row.
    #[inline]
    pub(super) fn advance_row(&self, state: &mut Vector) {
        state.increment_axes(self.column_axis(), &self.max_state);
    }

    /// Appends a nonzero word.
    #[inline]
    pub(super) fn push_word(
        &mut self,
        index: usize,
        word: u64,
        meter: &Meter,
    ) -> Result<(), Error> {
        if index < self.first_word_index {
            return Ok(());
        }
        self.memory.push_item(&mut self.words, (index, word), meter)
    }

    /// Whether `state` is losing, if the table has it.
    #[inline]
    pub(super) fn is_losing(&self, state: &Vector) -> Option<bool> {
        let (index, bit) = self.max_state.dominates(state).then(|| self.locate_bit(state))?;
        let entry = self.words.binary_search_by_key(&index, |&(index, _)| index);
        let is_losing = entry.is_ok_and(|entry| self.words[entry].1 >> bit & 1 == 1);
        (index >= self.first_word_index).then_some(is_losing)
    }

    /// The losing states, in lexicographic order.
    pub(super) fn iter_losing_states(&self) -> impl Iterator<Item = Vector> {
        let (word_count, column_axis) = (self.count_row_words(), self.column_axis());
        let (mut row_state, mut row_start) = (self.max_state.make_zero(), 0);
        let (mut words, mut index, mut losing) = (self.words.iter(), 0, 0);
        // This is several times faster than `flat_map` behind a `dyn Iterator`.
        std::iter::from_fn(move || {
            if losing == 0 {
                (index, losing) = *words.next()?;
            }
            while index - row_start >= word_count {
                self.advance_row(&mut row_state);
                row_start += word_count;
            }
            let column = (index - row_start) * WORD_BITS + losing.trailing_zeros() as usize;
            losing &= losing - 1;
            Some(row_state.replace_component(column_axis, column as u64))
        })
    }
}
