//! A checked row of piles.

use std::{
    fmt,
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use minimax_core::Score;

use crate::SetupError;

/// A row of piles whose absolute values sum to less than 2^62, so that no margin can overflow.
///
/// Piles may be negative or zero. Clones share their memory. Every game's constructor takes
/// `Piles`, or a vector, array or slice to check.
#[derive(Clone, PartialEq, Eq)]
pub struct Piles {
    /// For each pile, the sum from it to the end, and then a 0. They replace the piles, so that any
    /// gain is one subtraction and no engine needs an array of its own.
    pub(crate) suffix_sums: Arc<Vec<Score>>,
    /// The sum of the absolute values.
    pub(crate) magnitude: u64,
}

impl Piles {
    /// Checks `piles`, reusing the memory of a vector. It fails with [`SetupError::PilesTooLarge`].
    pub fn new(piles: impl Into<Vec<Score>>) -> Result<Self, SetupError> {
        let mut sums = piles.into();
        let (mut sum, mut magnitude): (Score, u64) = (0, 0);
        for pile in sums.iter_mut().rev() {
            magnitude = magnitude.saturating_add(pile.unsigned_abs());
            sum = sum.wrapping_add(*pile);
            *pile = sum;
        }
        if magnitude >= 1 << 62 {
            return Err(SetupError::PilesTooLarge);
        }
        sums.reserve_exact(1);
        sums.push(0);
        Ok(Self { suffix_sums: Arc::new(sums), magnitude })
    }

    /// The number of piles.
    #[inline]
    pub fn len(&self) -> usize {
        self.suffix_sums.len() - 1
    }

    /// Whether there are no piles.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The piles, from the front.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Score> + ExactSizeIterator {
        self.iter_range(0..self.len())
    }

    /// The piles in `range`, which must be within the row.
    pub(crate) fn iter_range(
        &self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Score> + ExactSizeIterator {
        self.suffix_sums[range.start..=range.end].windows(2).map(|pair| pair[0] - pair[1])
    }

    /// The sum of the piles in `range`, in constant time. Past the end of the row there are none.
    #[inline]
    pub fn sum(&self, range: Range<usize>) -> Score {
        let get_sum = |pile: usize| self.suffix_sums.get(pile).copied().unwrap_or(0);
        get_sum(range.start) - get_sum(range.end)
    }

    /// [`sum`](Self::sum) for a `range` within the row, such as that of a legal move.
    #[inline]
    pub(crate) fn sum_taken(&self, range: Range<usize>) -> Score {
        self.suffix_sums[range.start] - self.suffix_sums[range.end]
    }
}

impl Default for Piles {
    fn default() -> Self {
        Self { suffix_sums: Arc::new(vec![0]), magnitude: 0 }
    }
}

macro_rules! implement_try_from {
    ($([$($parameters:tt)*] $list:ty),*) => {$(
        impl<$($parameters)*> TryFrom<$list> for Piles {
            type Error = SetupError;

            fn try_from(piles: $list) -> Result<Self, SetupError> {
                Self::new(piles)
            }
        }
    )*};
}

implement_try_from!([] Vec<Score>, [] &[Score], [const N: usize] [Score; N]);

impl fmt::Debug for Piles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// An infinite sequence of random piles from `values`, or none if that range is empty.
///
/// A seed gives the same piles on every machine and in every release, which is why the generator
/// (SplitMix64) is fixed here instead of coming from a library.
pub fn random_piles(values: RangeInclusive<Score>, seed: u64) -> impl Iterator<Item = Score> {
    let (low, high) = values.into_inner();
    let value_count = u128::from(high.abs_diff(low)) + 1;
    let mut state = seed;
    std::iter::from_fn(move || {
        state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        let offset = (u128::from(mixed ^ (mixed >> 31)) * value_count) >> 64;
        (low <= high).then(|| low.wrapping_add_unsigned(offset as u64))
    })
}
