//! A box of states that are a few integers.

use super::{GridState, MAX_AXIS_COUNT};

/// Converts between states and the coordinates of a [`Grid`].
///
/// A [`GridState`] needs none. Implement it for another type of state, or for a count of axes that is
/// known only at run time.
pub trait Codec<S>: Send + Sync {
    /// The number of coordinates, from 1 to [`MAX_AXIS_COUNT`].
    fn axis_count(&self) -> usize;

    /// The coordinate of `state` on `axis`. Any value above the grid's stands for "outside".
    fn get_coordinate(&self, state: &S, axis: usize) -> usize;

    /// The state whose coordinates start `coordinates`, or `None` if that cell is not a state.
    fn make_state(&self, coordinates: &[usize]) -> Option<S>;
}

/// The [`Codec`] of a [`GridState`], in which every cell is a state.
#[derive(Clone, Copy, Debug)]
pub struct NoFilter;

impl<S: GridState> Codec<S> for NoFilter {
    fn axis_count(&self) -> usize {
        S::AXIS_COUNT
    }
    #[inline(always)]
    fn get_coordinate(&self, state: &S, axis: usize) -> usize {
        state.get_coordinate(axis)
    }
    #[inline(always)]
    fn make_state(&self, coordinates: &[usize]) -> Option<S> {
        Some(S::from_coordinates(coordinates))
    }
}

/// A filter is the codec of the cells for which it returns true.
impl<S: GridState, F: Fn(S) -> bool + Send + Sync> Codec<S> for F {
    fn axis_count(&self) -> usize {
        S::AXIS_COUNT
    }
    #[inline(always)]
    fn get_coordinate(&self, state: &S, axis: usize) -> usize {
        state.get_coordinate(axis)
    }
    #[inline(always)]
    fn make_state(&self, coordinates: &[usize]) -> Option<S> {
        Some(S::from_coordinates(coordinates)).filter(|&state| self(state))
    }
}

/// A [`Layout`](super::Layout) of all states whose coordinates lie between 0 and those of a maximum state.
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
pub struct Grid<S, C = NoFilter> {
    max_state: S,
    pub(crate) codec: C,
}

impl<S: GridState> Grid<S> {
    /// The grid from all zeros to `max_state`, inclusive. A state may have 1 to 32 coordinates.
    pub fn new(max_state: S) -> Self {
        const { assert!(S::AXIS_COUNT > 0 && S::AXIS_COUNT <= MAX_AXIS_COUNT) };
        Self { max_state, codec: NoFilter }
    }

    /// Leaves out the cells for which `is_state` returns false. A move to one of them is an error.
    pub fn with_filter<F: Fn(S) -> bool + Send + Sync>(self, is_state: F) -> Grid<S, F> {
        Grid::from_codec(self.max_state, is_state)
    }
}

impl<S, C: Codec<S>> Grid<S, C> {
    /// The grid up to `max_state`, with the coordinates that `codec` gives.
    pub fn from_codec(max_state: S, codec: C) -> Self {
        Self { max_state, codec }
    }

    #[inline(always)]
    pub(crate) fn get_axis_length(&self, axis: usize) -> usize {
        self.codec.get_coordinate(&self.max_state, axis).saturating_add(1)
    }

    pub(crate) fn list_axis_lengths(&self) -> impl Iterator<Item = usize> {
        (0..self.codec.axis_count()).map(|axis| self.get_axis_length(axis))
    }

    #[inline(always)]
    pub(crate) fn is_within_bounds(&self, state: &S) -> bool {
        (0..self.codec.axis_count())
            .all(|axis| self.codec.get_coordinate(state, axis) < self.get_axis_length(axis))
    }

    /// Whether `state` is within the bounds and passes the filter.
    #[inline(always)]
    pub(crate) fn contains_state(&self, state: &S) -> bool {
        let mut coordinates = [0; MAX_AXIS_COUNT];
        for (axis, coordinate) in coordinates.iter_mut().enumerate().take(self.codec.axis_count()) {
            *coordinate = self.codec.get_coordinate(state, axis);
        }
        self.is_within_bounds(state) && self.codec.make_state(&coordinates).is_some()
    }
}
