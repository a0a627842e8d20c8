//! The current row of the sieve, and the moves that stay within it.

use minimax_core::{Error, Meter};

pub(super) const WORD_BITS: usize = u64::BITS as usize;
/// The number of words that are read as one vector.
pub(super) const CHUNK_WORDS: usize = 4;
pub(super) type Chunk = [u64; CHUNK_WORDS];
const CACHE_BITS: u32 = 8;

pub(super) struct Row {
    /// The states that are known to be winning, and one more chunk that marking may overrun.
    pub(super) winning: Vec<Chunk>,
    length: usize,
    /// The step of each rule, and whether it is a ray.
    moves: Vec<(usize, bool)>,
    /// Bit d is set if a move takes d.
    short_moves: u64,
    /// Recent candidates with their losing states, by hash. Fixed moves give periodic rows, in which few
    /// distinct words occur.
    resolved_words: [(u64, u64); 1 << CACHE_BITS],
}

impl Row {
    /// The chunks that hold `length` states.
    pub(super) fn count_chunks(length: usize) -> usize {
        length.div_ceil(CHUNK_WORDS * WORD_BITS)
    }

    pub(super) fn new(length: usize, meter: &Meter) -> Result<Self, Error> {
        let winning = meter.allocate_table(Self::count_chunks(length) + 1, Chunk::default())?;
        Ok(Self { winning, length, moves: Vec::new(), short_moves: 0, resolved_words: [(0, 0); _] })
    }

    pub(super) fn add_move(&mut self, step: usize, is_ray: bool) {
        self.moves.push((step, is_ray));
        let takes = (step..WORD_BITS).step_by(step).take(if is_ray { WORD_BITS } else { 1 });
        takes.for_each(|take| self.short_moves |= 1 << take);
    }

    /// The number of columns without a move within the row.
    pub(super) fn count_terminal_columns(&self) -> usize {
        self.moves.iter().map(|&(step, _)| step).fold(self.length, usize::min)
    }

    /// Whether a move may take any amount, so that a row has at most one losing state.
    pub(super) fn has_unit_ray(&self) -> bool {
        self.moves.contains(&(1, true))
    }

    /// Makes the first `count` states winning.
    #[inline(always)]
    pub(super) fn mark_prefix(&mut self, count: usize) {
        let words = self.winning.as_flattened_mut();
        words[..count / WORD_BITS].fill(u64::MAX);
        words[count / WORD_BITS] |= (1 << (count % WORD_BITS)) - 1;
    }

    /// The losing states in a word, once all moves that leave the word are marked.
    #[inline(always)]
    pub(super) fn resolve_word(&mut self, word_index: usize) -> u64 {
        let column_count = self.length.saturating_sub(word_index * WORD_BITS).min(WORD_BITS);
        let columns = u64::MAX.unbounded_shr((WORD_BITS - column_count) as u32);
        let mut candidates = columns & !self.winning.as_flattened()[word_index];
        if self.short_moves == u64::MAX << 1 {
            return candidates & candidates.wrapping_neg();
        } else if self.short_moves == 0 {
            return candidates;
        }
        let hash = candidates.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - CACHE_BITS);
        let (key, losing) = &mut self.resolved_words[hash as usize];
        if *key != candidates {
            (*key, *losing) = (candidates, 0);
            while candidates != 0 {
                let bit = candidates.trailing_zeros();
                *losing |= 1 << bit;
                candidates &= !((self.short_moves | 1) << bit);
            }
        }
        *losing
    }

    /// Marks the states of the row that have a move to the `losing` states in a word.
    #[inline(always)]
    pub(super) fn mark_predecessors(&mut self, word_index: usize, losing: u64) {
        let words = self.winning.as_flattened_mut();
        for &(step, is_ray) in &self.moves {
            let start = word_index * WORD_BITS + step;
            if !is_ray {
                if start < self.length {
                    set_bits(words, start, losing);
                }
                continue;
            }
            // Enough multiples of a ray to span a word are combined, and marked together.
            let multiple_count = WORD_BITS.div_ceil(step);
            let pattern =
                (0..multiple_count).fold(0, |bits, k| bits | u128::from(losing) << (k * step));
            for start in (start..self.length).step_by(multiple_count * step) {
                set_bits(words, start, pattern as u64);
                set_bits(words, start + WORD_BITS, (pattern >> WORD_BITS) as u64);
            }
        }
    }
}

/// Sets `bits` in `words` from bit `start` on. The word after that of `start` must exist.
#[inline(always)]
fn set_bits(words: &mut [u64], start: usize, bits: u64) {
    let shifted = u128::from(bits) << (start % WORD_BITS);
    let words = &mut words[start / WORD_BITS..][..2];
    words[0] |= shifted as u64;
    words[1] |= (shifted >> WORD_BITS) as u64;
}
