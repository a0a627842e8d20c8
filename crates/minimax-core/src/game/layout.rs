//! A dense numbering of states.

use std::fmt::Debug;

use super::grid::MAX_AXIS_COUNT;
use crate::Error;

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

    /// The number of coordinates of a [`Grid`](crate::Grid), and 0 for any other layout. A grid's
    /// moves need not go to a lower layer, so engines order its cells through the methods below.
    #[doc(hidden)]
    const AXIS_COUNT: usize = 0;

    #[doc(hidden)]
    fn get_axis_length(&self, _axis: usize) -> usize {
        0
    }

    #[doc(hidden)]
    fn get_coordinate(&self, _state: &State, _axis: usize) -> usize {
        0
    }

    /// The state at `coordinates`, or `None` if the grid's filter rejects it.
    #[doc(hidden)]
    fn make_state(&self, _coordinates: &[usize]) -> Option<State> {
        None
    }
}

/// Lets a game be its own layout: `fn layout(&self) -> … { Some(self) }`.
impl<State, L: Layout<State>> Layout<State> for &L {
    const AXIS_COUNT: usize = L::AXIS_COUNT;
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
    #[inline(always)]
    fn reach(&self) -> usize {
        L::reach(self)
    }
    #[inline(always)]
    fn get_axis_length(&self, axis: usize) -> usize {
        L::get_axis_length(self, axis)
    }
    #[inline(always)]
    fn get_coordinate(&self, state: &State, axis: usize) -> usize {
        L::get_coordinate(self, state, axis)
    }
    #[inline(always)]
    fn make_state(&self, coordinates: &[usize]) -> Option<State> {
        L::make_state(self, coordinates)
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

/// The number of cells in `layer`, which must be less than `layers()`.
#[inline(always)]
pub(crate) fn count_cells<S>(layout: &impl Layout<S>, layer: usize) -> usize {
    layout.width_of(layer).min(layout.width())
}

/// Every state in the first `layer_count` layers, in the order of their cells.
pub(crate) fn iter_states<S>(
    layout: &impl Layout<S>,
    layer_count: usize,
) -> impl Iterator<Item = S> {
    (0..layer_count).flat_map(move |layer| {
        (0..count_cells(layout, layer)).filter_map(move |index| layout.state(layer, index))
    })
}

/// The cell of `state`, if `Layout::state` maps that cell back to `state`.
#[inline(always)]
pub(crate) fn get_own_cell<S: Eq, L: Layout<S>>(layout: &L, state: &S) -> Option<(usize, usize)> {
    layout.cell(state).filter(|&(layer, index)| {
        if L::AXIS_COUNT > 0 {
            // By coordinates, because the index wraps in a grid that is too large for any table.
            let mut coordinates = [0; MAX_AXIS_COUNT];
            (0..L::AXIS_COUNT)
                .for_each(|axis| coordinates[axis] = layout.get_coordinate(state, axis));
            return layout.make_state(&coordinates).is_some();
        }
        layer < layout.layers()
            && index < count_cells(layout, layer)
            && layout.state(layer, index).is_some_and(|owner| owner == *state)
    })
}

/// As [`get_own_cell`], with the reason if there is none.
#[inline]
pub(crate) fn find_cell<S: Eq + Debug>(
    layout: &impl Layout<S>,
    state: &S,
) -> Result<(usize, usize), Error> {
    get_own_cell(layout, state).ok_or_else(|| make_cell_error(layout, state))
}

/// Why `state` has no cell of its own.
#[cold]
pub(crate) fn make_cell_error<S: Debug, L: Layout<S>>(layout: &L, state: &S) -> Error {
    let (cell, state) = (layout.cell(state), format!("{state:?}"));
    if L::AXIS_COUNT > 0 {
        let format_axis = |axis| format!("0..={}", layout.get_axis_length(axis) - 1);
        let axes = (0..L::AXIS_COUNT).map(format_axis).collect::<Vec<_>>().join(", ");
        let part = if cell.is_some() { "the filter of the grid" } else { "the grid" };
        return Error::OutsideGrid { state, predecessor: None, grid: format!("{part} ({axes})") };
    }
    let problem = match cell {
        None => format!("Layout::cell({state}) returned None"),
        Some((layer, _)) if layer >= layout.layers() => {
            format!("its layer is {layer}, but Layout::layers() is {}", layout.layers())
        }
        Some((layer, index)) if index >= count_cells(layout, layer) => {
            let width = count_cells(layout, layer);
            format!("its index is {index}, but the width of layer {layer} is {width}")
        }
        Some((layer, index)) => {
            let owner = layout.state(layer, index);
            format!(
                "its cell is ({layer}, {index}), but Layout::state({layer}, {index}) is {owner:?}"
            )
        }
    };
    Error::Layout { state, problem }
}

/// Checks that `successor` has a cell that a move from `state` may read.
pub(crate) fn check_successor<S: Eq + Debug, L: Layout<S>>(
    layout: &L,
    state: &S,
    successor: &S,
) -> Result<(), Error> {
    let (to, _) = find_cell(layout, successor).map_err(|error| error.with_predecessor(state))?;
    let (from, _) = find_cell(layout, state)?;
    let problem = match from.saturating_sub(to) {
        _ if L::AXIS_COUNT > 0 => return Ok(()),
        0 => "does not go to a lower layer".into(),
        distance if distance > layout.reach() => {
            format!("goes down {distance} layers, but Layout::reach() is {}", layout.reach())
        }
        _ => return Ok(()),
    };
    let problem = format!("the move from {state:?} in layer {from} to layer {to} {problem}");
    Err(Error::Layout { state: format!("{successor:?}"), problem })
}
