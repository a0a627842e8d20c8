//! The option values of a block of consecutive heaps.
//!
//! Consecutive heaps have consecutive options at the same distance. So one bounds check serves the
//! whole block, and each mark costs one load and one store.

/// The number of heaps that are marked together.
pub(super) const BLOCK_LENGTH: usize = 8;
pub(super) const MARKED: u8 = u8::MAX;

/// A flag for each `u16`, so that indexing needs no check. The padding keeps the first flags of
/// each heap in different cache sets. Only the pages of the values that occur are touched.
type Marks = [u8; (1 << 16) + 512];

pub(super) struct BlockMarks(Vec<u8>);

impl BlockMarks {
    pub(super) fn new() -> Self {
        Self(vec![0; BLOCK_LENGTH * size_of::<Marks>()])
    }

    /// The flags of `heap`, which the caller must clear after use.
    #[inline(always)]
    pub(super) fn get_marks(&mut self, heap: usize) -> &mut Marks {
        &mut self.0.as_chunks_mut().0[heap % BLOCK_LENGTH]
    }

    /// For each heap of the block that starts at `values.len()`, and each `(distance, value)` in
    /// `terms`, marks `values[heap - distance] ^ value`. No distance is below `BLOCK_LENGTH`.
    #[inline(never)]
    pub(super) fn mark_block(&mut self, terms: &[(u32, u16)], values: &[u16]) {
        let block: &mut [Marks] = &mut self.0.as_chunks_mut().0[..BLOCK_LENGTH];
        for &(distance, value) in terms {
            let others = &values[values.len() - distance as usize..][..BLOCK_LENGTH];
            for (marks, other) in block.iter_mut().zip(others) {
                marks[usize::from(value ^ other)] = MARKED;
            }
        }
    }
}
