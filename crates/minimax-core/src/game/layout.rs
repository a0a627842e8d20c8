//! A dense numbering of states.

use super::{Codec, Grid, Shape};

/// Maps states to the cells of a table `dp[layer][index]`, such that every move goes to a lower layer.
///
/// The table may have empty cells, and may hold states that no play reaches. Engines call these
/// methods for every move, so keep them cheap. [`check`](crate::check()) verifies a layout.
///
/// For a state of integers, a [`Grid`](crate::Grid) needs no code. Implement this trait for another
/// kind of state, or to declare a [`reach`](Self::reach).
///
/// Engines use it only if [`ZeroSumGame::layout`](crate::ZeroSumGame::layout) returns it. For a game
/// on the intervals `start..end` of a row, the length is the layer:
///
/// ```
/// # use minimax_core::Layout;
/// struct Intervals {
///     len: usize,
/// }
///
/// impl Layout<(usize, usize)> for Intervals {
///     fn layers(&self) -> usize {
///         self.len + 1
///     }
///     fn width(&self) -> usize {
///         self.len + 1
///     }
///     fn cell(&self, &(start, end): &(usize, usize)) -> Option<(usize, usize)> {
///         Some((end - start, start))
///     }
///     fn state(&self, length: usize, start: usize) -> Option<(usize, usize)> {
///         (start + length <= self.len).then_some((start, start + length))
///     }
/// }
/// ```
pub trait Layout<State>: Send + Sync {
    /// How many layers there are.
    fn layers(&self) -> usize;

    /// How many cells the widest layer has.
    fn width(&self) -> usize;

    /// How many cells `layer` has, if that is fewer than the widest has. The tabulated engine then
    /// skips the rest.
    fn width_of(&self, _layer: usize) -> usize {
        self.width()
    }

    /// The `(layer, index)` of a state. No two states may share one. For a state that has no cell,
    /// return `None` or a cell outside the table.
    fn cell(&self, state: &State) -> Option<(usize, usize)>;

    /// The state in a cell, or `None` if the cell is empty.
    fn state(&self, layer: usize, index: usize) -> Option<State>;

    /// The most layers that one move goes down. The tabulated engine drops those further below. By
    /// default there is no limit, and it keeps them all.
    fn reach(&self) -> usize {
        usize::MAX
    }

    /// The grid that this layout is, if it is one. Engines then ignore its layers, and infer an order
    /// of its cells from the moves.
    #[inline(always)]
    fn grid(&self) -> Option<&Grid<State, impl Codec<State>>> {
        None::<&Grid<State, NoLayout>>
    }
}

/// Lets a game be its own layout: `fn layout(&self) -> … { Some(self) }`.
impl<State, L: Layout<State>> Layout<State> for &L {
    #[inline(always)]
    fn layers(&self) -> usize {
        L::layers(self)
    }
    #[inline(always)]
    fn width(&self) -> usize {
        L::width(self)
    }
    #[inline(always)]
    fn width_of(&self, layer: usize) -> usize {
        L::width_of(self, layer)
    }
    #[inline(always)]
    fn cell(&self, state: &State) -> Option<(usize, usize)> {
        L::cell(self, state)
    }
    #[inline(always)]
    fn state(&self, layer: usize, index: usize) -> Option<State> {
        L::state(self, layer, index)
    }
    fn reach(&self) -> usize {
        L::reach(self)
    }
    #[inline(always)]
    fn grid(&self) -> Option<&Grid<State, impl Codec<State>>> {
        L::grid(self)
    }
}

/// The layout of a game that has none.
#[derive(Clone, Copy, Debug)]
pub enum NoLayout {}

impl<State> Layout<State> for NoLayout {
    fn layers(&self) -> usize {
        match *self {}
    }
    fn width(&self) -> usize {
        match *self {}
    }
    fn cell(&self, _: &State) -> Option<(usize, usize)> {
        match *self {}
    }
    fn state(&self, _: usize, _: usize) -> Option<State> {
        match *self {}
    }
}

impl<State> Codec<State> for NoLayout {
    fn axis_count(&self) -> usize {
        match *self {}
    }
    fn get_coordinate(&self, _: &State, _: usize) -> usize {
        match *self {}
    }
    fn make_state(&self, _: &[usize]) -> Option<State> {
        match *self {}
    }
}

/// The first coordinate is the layer, and the others form the index.
impl<S: Send + Sync, C: Codec<S>> Layout<S> for Grid<S, C> {
    fn layers(&self) -> usize {
        self.get_axis_length(0)
    }

    fn width(&self) -> usize {
        self.list_axis_lengths().skip(1).fold(1, usize::saturating_mul)
    }

    fn cell(&self, state: &S) -> Option<(usize, usize)> {
        let add_axis = |index: usize, axis| {
            let coordinate = self.codec.get_coordinate(state, axis);
            index.wrapping_mul(self.get_axis_length(axis)).wrapping_add(coordinate)
        };
        let index = (1..self.codec.axis_count()).fold(0, add_axis);
        self.is_within_bounds(state).then(|| (self.codec.get_coordinate(state, 0), index))
    }

    fn state(&self, layer: usize, index: usize) -> Option<S> {
        let shape = Shape::new(self.list_axis_lengths());
        self.codec.make_state(&shape.find_coordinates(layer * self.width() + index))
    }

    #[inline(always)]
    fn grid(&self) -> Option<&Grid<S, impl Codec<S>>> {
        Some(self)
    }
}
