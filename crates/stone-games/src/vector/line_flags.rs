//! The states that one rule makes winning, for a rule whose moves leave the row.
//!
//! The states that differ by multiples of the rule's step form a line. A state's flag is set if it or
//! an earlier state of its line is losing. So the flags of the row one step earlier, shifted by the
//! step's last component, are the winning states. For a fixed move, a flag lasts for only one step.

use fearless_simd::{prelude::*, u64x4};
use minimax_core::{Bytes, Error, Meter, Reservation};

use super::{
    VectorRule,
    row::{CHUNK_WORDS, Chunk, WORD_BITS},
};

/// A ring buffer of the flags of the rows within one step of the current row.
pub(super) struct LineFlags {
    pub(super) rule: VectorRule,
    pub(super) column_step: usize,
    chunks: Vec<Chunk>,
    /// The index in `chunks` of the current row.
    row_start: usize,
    _memory: Reservation,
}

impl LineFlags {
    /// The flags for a `rule` whose step spans `row_step` rows of `chunk_count` chunks, and less than a
    /// row of columns.
    pub(super) fn new(
        rule: VectorRule,
        (row_step, column_step): (usize, usize),
        chunk_count: usize,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let length = row_step.saturating_mul(chunk_count);
        let mut memory = Reservation::default();
        memory.add_bytes(Bytes::of::<Chunk>(length), meter)?;
        let chunks = meter.allocate_table(length, Chunk::default())?;
        Ok(Self { rule, column_step, chunks, row_start: 0, _memory: memory })
    }

    /// Moves to the next row, and adds its states that have a move to a losing state to `winning`.
    /// `has_prior` is whether the row one step earlier exists.
    #[inline(always)]
    pub(super) fn advance_row<S: Simd>(&mut self, simd: S, has_prior: bool, winning: &mut [Chunk]) {
        self.row_start += winning.len();
        if self.row_start == self.chunks.len() {
            self.row_start = 0;
        }
        let flags = &mut self.chunks[self.row_start..][..winning.len()];
        if !has_prior {
            return flags.fill(Chunk::default());
        }
        if self.column_step >= WORD_BITS {
            let (words, word_step) = (flags.as_flattened_mut(), self.column_step / WORD_BITS);
            words.copy_within(..words.len() - word_step, word_step);
            words[..word_step].fill(0);
        }
        let (shift, mut previous) = ((self.column_step % WORD_BITS) as u32, u64x4::splat(simd, 0));
        for (flags, winning) in flags.iter_mut().zip(winning) {
            let mut bits = u64x4::load_array_ref(simd, flags);
            if shift > 0 {
                let lower = std::mem::replace(&mut previous, bits).slide::<3>(bits);
                bits = bits << shift | lower >> (u64::BITS - shift);
                bits.store_array(flags);
            }
            (u64x4::load_array_ref(simd, winning) | bits).store_array(winning);
        }
        if !self.rule.is_ray {
            flags.fill(Chunk::default());
        }
    }

    /// Records the `losing` states in word `word_index` of the current row.
    #[inline(always)]
    pub(super) fn add_losing_states(&mut self, word_index: usize, losing: u64) {
        self.chunks.as_flattened_mut()[self.row_start * CHUNK_WORDS + word_index] |= losing;
    }
}
