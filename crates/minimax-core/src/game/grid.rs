//! A layout for states that are a few integers.

use std::{fmt::Debug, hash::Hash};

use super::Layout;

/// The most coordinates that a [`Grid`] may have.
pub(crate) const MAX_AXIS_COUNT: usize = 32;

/// A state that a [`Grid`] can index: an integer, a `bool`, or a tuple or array of such states.
#[diagnostic::on_unimplemented(
    message = "a grid cannot index `{Self}`",
    note = "use an integer, a `bool`, or a tuple or array of those; or leave out the grid, and \
            the engines hash the states"
)]
pub trait GridState: Copy + Eq + Hash + Debug + Send + Sync {
    /// The number of coordinates.
    const AXIS_COUNT: usize;

    /// The coordinate on `axis`, or `usize::MAX` if it is negative or too large for a `usize`.
    fn get_coordinate(&self, axis: usize) -> usize;

    /// The state whose coordinates are the first [`AXIS_COUNT`](Self::AXIS_COUNT) of `coordinates`.
    fn from_coordinates(coordinates: &[usize]) -> Self;
}

macro_rules! implement_for_integers {
    ($($integer:ty),*) => {$(
        impl GridState for $integer {
            const AXIS_COUNT: usize = 1;

            #[inline(always)]
            fn get_coordinate(&self, _: usize) -> usize {
                usize::try_from(*self).unwrap_or(usize::MAX)
            }
            #[inline(always)]
            fn from_coordinates(coordinates: &[usize]) -> Self {
                coordinates[0] as Self
            }
        }
    )*};
}

implement_for_integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

impl GridState for bool {
    const AXIS_COUNT: usize = 1;

    #[inline(always)]
    fn get_coordinate(&self, _: usize) -> usize {
        usize::from(*self)
    }
    #[inline(always)]
    fn from_coordinates(coordinates: &[usize]) -> Self {
        coordinates[0] != 0
    }
}

impl<T: GridState, const N: usize> GridState for [T; N] {
    const AXIS_COUNT: usize = N * T::AXIS_COUNT;

    #[inline(always)]
    fn get_coordinate(&self, axis: usize) -> usize {
        self[axis / T::AXIS_COUNT].get_coordinate(axis % T::AXIS_COUNT)
    }
    #[inline(always)]
    fn from_coordinates(coordinates: &[usize]) -> Self {
        std::array::from_fn(|index| T::from_coordinates(&coordinates[index * T::AXIS_COUNT..]))
    }
}

macro_rules! implement_for_tuple {
    ($($field:ident $index:tt),*) => {
        #[expect(unused_assignments, reason = "the last field also advances the cursor")]
        impl<$($field: GridState),*> GridState for ($($field,)*) {
            const AXIS_COUNT: usize = 0 $(+ $field::AXIS_COUNT)*;

            #[inline(always)]
            fn get_coordinate(&self, mut axis: usize) -> usize {
                $(
                    if axis < $field::AXIS_COUNT {
                        return self.$index.get_coordinate(axis);
                    }
                    axis -= $field::AXIS_COUNT;
                )*
                usize::MAX
            }
            #[inline(always)]
            fn from_coordinates(mut coordinates: &[usize]) -> Self {
                ($({
                    let field = $field::from_coordinates(coordinates);
                    coordinates = &coordinates[$field::AXIS_COUNT..];
                    field
                },)*)
            }
        }
    };
}

implement_for_tuple!(A 0);
implement_for_tuple!(A 0, B 1);
implement_for_tuple!(A 0, B 1, C 2);
implement_for_tuple!(A 0, B 1, C 2, D 3);
implement_for_tuple!(A 0, B 1, C 2, D 3, E 4);
implement_for_tuple!(A 0, B 1, C 2, D 3, E 4, F 5);

/// Which cells of a grid are states.
pub trait Filter<S>: Send + Sync {
    /// Whether `state` is one.
    fn accepts(&self, state: S) -> bool;
}

/// The filter that accepts every cell.
#[derive(Clone, Copy, Debug)]
pub struct NoFilter;

impl<S> Filter<S> for NoFilter {
    #[inline(always)]
    fn accepts(&self, _: S) -> bool {
        true
    }
}

impl<S, F: Fn(S) -> bool + Send + Sync> Filter<S> for F {
    #[inline(always)]
    fn accepts(&self, state: S) -> bool {
        self(state)
    }
}

/// A [`Layout`] of all states whose coordinates lie between 0 and those of a maximum state.
///
/// Coordinates may rise or fall: the engines infer the fill order from the moves. The tabulated
/// engine calls the rules on every cell, reachable or not, so [filter](Self::with_filter) out the
/// cells on which they would panic.
///
/// ```
/// # use minimax_core::Grid;
/// let intervals = Grid::new((100, 100)).with_filter(|(start, end): (usize, usize)| start <= end);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grid<S, F = NoFilter> {
    max_state: S,
    filter: F,
}

impl<S: GridState> Grid<S> {
    /// The grid from all zeros to `max_state`, inclusive. A state may have 1 to 32 coordinates.
    pub fn new(max_state: S) -> Self {
        const { assert!(S::AXIS_COUNT > 0 && S::AXIS_COUNT <= MAX_AXIS_COUNT) };
        Self { max_state, filter: NoFilter }
    }

    /// Leaves out the cells for which `is_state` returns false. A move to one of them is an error.
    pub fn with_filter<F: Fn(S) -> bool + Send + Sync>(self, is_state: F) -> Grid<S, F> {
        Grid { max_state: self.max_state, filter: is_state }
    }
}

impl<S: GridState, F: Filter<S>> Grid<S, F> {
    #[inline(always)]
    pub(crate) fn contains_state(&self, state: S) -> bool {
        (0..S::AXIS_COUNT).all(|axis| state.get_coordinate(axis) < self.get_axis_length(axis))
            && self.filter.accepts(state)
    }
}

/// The first coordinate is the layer, and the others form the index.
impl<S: GridState, F: Filter<S>> Layout<S> for Grid<S, F> {
    const AXIS_COUNT: usize = S::AXIS_COUNT;

    #[inline(always)]
    fn layers(&self) -> usize {
        self.get_axis_length(0)
    }

    #[inline(always)]
    fn width(&self) -> usize {
        (1..S::AXIS_COUNT).map(|axis| self.get_axis_length(axis)).fold(1, usize::saturating_mul)
    }

    #[inline(always)]
    fn cell(&self, state: &S) -> Option<(usize, usize)> {
        let mut index: usize = 0;
        for axis in 1..S::AXIS_COUNT {
            let (coordinate, length) = (state.get_coordinate(axis), self.get_axis_length(axis));
            if coordinate >= length {
                return None;
            }
            // If this wraps, `width` saturates, and no table is allocated.
            index = index.wrapping_mul(length).wrapping_add(coordinate);
        }
        let layer = state.get_coordinate(0);
        (layer < self.layers()).then_some((layer, index))
    }

    #[inline(always)]
    fn state(&self, layer: usize, mut index: usize) -> Option<S> {
        let mut coordinates = [0; MAX_AXIS_COUNT];
        for axis in (2..S::AXIS_COUNT).rev() {
            let length = self.get_axis_length(axis);
            (index, coordinates[axis]) = (index / length, index % length);
        }
        (coordinates[0], coordinates[1]) = (layer, index);
        self.make_state(&coordinates)
    }

    #[inline(always)]
    fn get_axis_length(&self, axis: usize) -> usize {
        self.max_state.get_coordinate(axis).saturating_add(1)
    }

    #[inline(always)]
    fn get_coordinate(&self, state: &S, axis: usize) -> usize {
        state.get_coordinate(axis)
    }

    #[inline(always)]
    fn make_state(&self, coordinates: &[usize]) -> Option<S> {
        Some(S::from_coordinates(coordinates)).filter(|&state| self.filter.accepts(state))
    }
}
