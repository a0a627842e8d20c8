//! A range of moves, cut into the segments on which its successor is linear.

use std::{
    array::from_fn,
    ops::{Bound, RangeBounds},
};

use super::affine::{Affine, Coordinate};
use crate::{GridState, RangeEffect, Score};

pub(crate) const MAX_RANGE_AXES: usize = 6;
/// The coordinate of a successor whose computation overflowed.
const OVERFLOWED: i64 = i64::MIN;

/// The state of a [`RangeGame`](crate::RangeGame): a `usize`, or a tuple of two to six.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the state of a `RangeGame`",
    note = "use a `usize` or a tuple of two to six; `ClosureGame` takes any type of state"
)]
pub trait RangeState: GridState {}

/// A state of type `S` whose coordinates may depend on `x`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a successor of the state `{S}`",
    note = "return one coordinate for each of the state's, each a `usize` or an expression in `x`"
)]
pub trait Successor<S> {
    /// The coordinates, followed by zeros.
    fn into_coordinates(self) -> [Affine; MAX_RANGE_AXES];
}

impl RangeState for usize {}

impl<A: Coordinate> Successor<usize> for A {
    #[inline(always)]
    fn into_coordinates(self) -> [Affine; MAX_RANGE_AXES] {
        let mut coordinates = [0.into_affine(); MAX_RANGE_AXES];
        coordinates[0] = self.into_affine();
        coordinates
    }
}

macro_rules! implement_for_tuple {
    ($state:ty; $($field:ident $index:tt),*) => {
        impl RangeState for $state {}

        impl<$($field: Coordinate),*> Successor<$state> for ($($field),*) {
            #[inline(always)]
            fn into_coordinates(self) -> [Affine; MAX_RANGE_AXES] {
                let mut coordinates = [0.into_affine(); MAX_RANGE_AXES];
                $(coordinates[$index] = self.$index.into_affine();)*
                coordinates
            }
        }
    };
}

implement_for_tuple!((usize, usize); A 0, B 1);
implement_for_tuple!((usize, usize, usize); A 0, B 1, C 2);
implement_for_tuple!((usize, usize, usize, usize); A 0, B 1, C 2, D 3);
implement_for_tuple!((usize, usize, usize, usize, usize); A 0, B 1, C 2, D 3, E 4);
implement_for_tuple!((usize, usize, usize, usize, usize, usize); A 0, B 1, C 2, D 3, E 4, F 5);

/// `length` moves, of which move `k` leads to `start + k × slope`.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub(crate) start: [i64; MAX_RANGE_AXES],
    pub(crate) slope: [i64; MAX_RANGE_AXES],
    pub(crate) length: u64,
    pub(crate) effect: RangeEffect,
}

impl Segment {
    /// One move whose successor has overflowed.
    const INVALID: Self = Self {
        start: [OVERFLOWED; MAX_RANGE_AXES],
        slope: [0; MAX_RANGE_AXES],
        length: 1,
        effect: RangeEffect { gain: 0, again: false, gain_index: 0 },
    };

    /// One move to `successor`. A `usize` that has wrapped below zero becomes negative.
    #[inline(always)]
    pub(super) fn from_move<S: RangeState>(successor: S, gain: Score, again: bool) -> Self {
        let get_start = |axis| successor.get_coordinate(axis) as isize as i64;
        let start = from_fn(|axis| if axis < S::AXIS_COUNT { get_start(axis) } else { 0 });
        Self { start, effect: RangeEffect { gain, again, gain_index: 0 }, ..Self::INVALID }
    }

    /// A coordinate of move `index`, or [`OVERFLOWED`].
    #[inline(always)]
    pub(crate) fn get_coordinate(&self, axis: usize, index: u64) -> i64 {
        let offset =
            i64::try_from(index).ok().and_then(|index| index.checked_mul(self.slope[axis]));
        offset.and_then(|offset| offset.checked_add(self.start[axis])).unwrap_or(OVERFLOWED)
    }

    /// The successor of move `index`. A negative coordinate wraps to a `usize` above `isize::MAX`.
    #[inline(always)]
    pub(crate) fn get_successor<S: RangeState>(&self, index: u64) -> S {
        let mut coordinates = [0; MAX_RANGE_AXES];
        for (axis, coordinate) in coordinates.iter_mut().enumerate().take(S::AXIS_COUNT) {
            *coordinate =
                isize::try_from(self.get_coordinate(axis, index)).unwrap_or(isize::MIN) as usize;
        }
        S::from_coordinates(&coordinates)
    }

    pub(super) fn sum_coordinates(&self, index: u64) -> i128 {
        (0..MAX_RANGE_AXES).map(|axis| i128::from(self.get_coordinate(axis, index))).sum()
    }

    /// The same moves in the opposite order.
    pub(super) fn reverse_moves(&mut self) {
        self.start = from_fn(|axis| self.get_coordinate(axis, self.length - 1));
        self.slope = self.slope.map(i64::wrapping_neg);
    }
}

/// Calls `visit` with the segments of `range`, by rising `x`. An overflow is one last, invalid move.
#[inline(always)]
pub(super) fn split_range<S: RangeState, T: Successor<S>>(
    range: impl RangeBounds<usize>,
    (gain, again): (Score, bool),
    make_successor: impl Fn(Affine) -> T,
    mut visit: impl FnMut(&Segment),
) {
    let mut x = match range.start_bound() {
        Bound::Included(&start) => start as u64,
        Bound::Excluded(&start) => (start as u64).saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => (end as u64).saturating_add(1),
        Bound::Excluded(&end) => end as u64,
        Bound::Unbounded => u64::MAX,
    };
    // A length of at most 2^63 keeps the arithmetic on segments within an `i64`.
    if end > 1 << 63 && x < end {
        return visit(&Segment::INVALID);
    }
    let effect = RangeEffect { gain, again, gain_index: 0 };
    while x < end {
        let coordinates = make_successor(Affine::new(x, 1)).into_coordinates();
        let mut segment = Segment { length: end - x, effect, start: [0; _], slope: [0; _] };
        for (axis, coordinate) in coordinates.iter().enumerate().take(S::AXIS_COUNT) {
            if coordinate.has_overflowed {
                return visit(&Segment::INVALID);
            }
            (segment.start[axis], segment.slope[axis]) = (coordinate.value, coordinate.slope);
            segment.length = segment.length.min(coordinate.length);
        }
        visit(&segment);
        x += segment.length;
    }
}
