//! The integers in a table, and vectors of them.

use fearless_simd::{Simd, SimdBase, SimdInt, SimdIntElement};
use minimax_core::Score;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The maximum number of lanes in a vector. Buffers are this much longer than their contents, so that
/// kernels run whole vectors only. The lanes in the padding are never used.
pub(super) const PADDING: usize = 16;

/// `i32` or `i64`. Arithmetic wraps, as only the cells of real states are known to fit.
pub(super) trait Cell:
    SimdIntElement
    + FromBytes
    + IntoBytes
    + Immutable
    + KnownLayout
    + Into<Score>
    + Send
    + Sync
    + 'static
{
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    /// Larger than any real cell.
    const INFINITY: Self;

    /// Truncates `value` to the width of a cell.
    fn from_score(value: Score) -> Self;

    #[inline(always)]
    fn subtract_cell(self, other: Self) -> Self {
        Self::from_score(self.into().wrapping_sub(other.into()))
    }

    #[inline(always)]
    fn count_lanes<S: Simd>(_: S) -> usize {
        <Self::Vector<S>>::LEN
    }

    #[inline(always)]
    fn splat_vector<S: Simd>(self, simd: S) -> Self::Vector<S> {
        SimdBase::splat(simd, self)
    }

    #[inline(always)]
    fn load_vector<S: Simd>(simd: S, cells: &[Self], offset: usize) -> Self::Vector<S> {
        SimdBase::from_slice(simd, &cells[offset..][..Self::count_lanes(simd)])
    }

    #[inline(always)]
    fn store_vector<S: Simd>(vector: Self::Vector<S>, cells: &mut [Self], offset: usize) {
        vector.store_slice(&mut cells[offset..][..<Self::Vector<S>>::LEN]);
    }
}

impl Cell for i32 {
    type Vector<S: Simd> = S::i32s;
    const INFINITY: Self = Self::MAX;

    #[inline(always)]
    fn from_score(value: Score) -> Self {
        value as Self
    }
}

impl Cell for i64 {
    type Vector<S: Simd> = S::i64s;
    const INFINITY: Self = Self::MAX;

    #[inline(always)]
    fn from_score(value: Score) -> Self {
        value
    }
}

/// `cells` from the first cache line that starts among the first [`PADDING`] of them. A vector that
/// straddles two lines costs two accesses.
pub(super) fn align_cells<T>(cells: &mut [T]) -> &mut [T] {
    let start = cells.as_ptr().align_offset(64).min(PADDING);
    &mut cells[start..]
}

/// Calls [`combine_cells`] with an inlined closure, which would otherwise lose the instruction set.
macro_rules! update_cells {
    ($simd:expr, $length:expr, $targets:expr, $sources:expr, $combine:expr) => {
        $crate::sweep::cell::combine_cells(
            $simd,
            $length,
            $targets,
            $sources,
            #[inline(always)]
            $combine,
        )
    };
}
pub(super) use update_cells;

/// Replaces the first `length` cells of each target with `combine(targets, sources)`, lane by lane.
#[inline(always)]
pub(super) fn combine_cells<S: Simd, T: Cell, const TARGETS: usize, const SOURCES: usize>(
    simd: S,
    length: usize,
    mut targets: [&mut [T]; TARGETS],
    mut sources: [&[T]; SOURCES],
    combine: impl Fn([T::Vector<S>; TARGETS], [T::Vector<S>; SOURCES]) -> [T::Vector<S>; TARGETS],
) {
    // Plain loops, since an adapter that is not inlined would lose the instruction set.
    let lane_count = T::count_lanes(simd);
    let length = length.next_multiple_of(lane_count);
    for target in &mut targets {
        *target = &mut std::mem::take(target)[..length];
    }
    for source in &mut sources {
        *source = &source[..length];
    }
    let infinity = T::INFINITY.splat_vector(simd);
    let mut offset = 0;
    while offset < length && lane_count <= length - offset {
        let (mut old, mut inputs) = ([infinity; TARGETS], [infinity; SOURCES]);
        for index in 0..TARGETS {
            old[index] = T::load_vector(simd, targets[index], offset);
        }
        for index in 0..SOURCES {
            inputs[index] = T::load_vector(simd, sources[index], offset);
        }
        let new = combine(old, inputs);
        for index in 0..TARGETS {
            T::store_vector(new[index], targets[index], offset);
        }
        offset += lane_count;
    }
}
