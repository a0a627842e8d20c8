//! The partition of Grundy values into rare and common ones.
//!
//! The key of a split is its value with the parity of its remainder as one more bit. A heap has the
//! key of a split of it with the heap's own value. A key is *common* if it has an odd number of bits
//! under a mask, and *rare* otherwise. The key of a split is the exclusive or of the keys of its parts,
//! so a split with a common key has exactly one rare part.
//!
//! The Walsh–Hadamard transform of the key frequencies counts the rare heaps under every mask at once,
//! in O(v log v) for v keys.

/// A mask is used if at most one heap in this many is rare. With more, marking their splits is slower
/// than a vector search of all splits.
const MIN_HEAPS_PER_RARE_HEAP: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct ParityMask {
    bits: usize,
    /// A take that may split a heap.
    take: usize,
}

#[inline(always)]
fn make_key(remainder: usize, value: usize) -> usize {
    value << 1 | remainder & 1
}

impl ParityMask {
    /// The mask under which `values` have the fewest rare heaps, if they are few enough.
    pub(super) fn choose_mask(values: &[u32], take: usize) -> Option<Self> {
        let key_count = (make_key(1, *values.iter().max()? as usize) + 1).next_power_of_two();
        let mut spectrum = vec![0_i64; key_count];
        for (heap, &value) in values.iter().enumerate() {
            spectrum[make_key(heap ^ take, value as usize)] += 1;
        }
        for half in (0..key_count.ilog2()).map(|level| 1 << level) {
            for block in spectrum.chunks_exact_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        // Each entry is now the number of rare heaps minus the number of common ones.
        let (bits, difference) = spectrum.into_iter().enumerate().min_by_key(|entry| entry.1)?;
        let rare_count = (values.len() as i64 + difference) as usize / 2;
        (rare_count <= values.len() / MIN_HEAPS_PER_RARE_HEAP).then_some(Self { bits, take })
    }

    #[inline(always)]
    pub(super) fn is_common_split(self, remainder: usize, value: usize) -> bool {
        (make_key(remainder, value) & self.bits).count_ones() % 2 == 1
    }

    #[inline(always)]
    pub(super) fn is_rare_heap(self, heap: usize, value: u16) -> bool {
        !self.is_common_split(heap ^ self.take, value.into())
    }
}
