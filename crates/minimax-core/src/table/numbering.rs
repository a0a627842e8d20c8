//! The position of each state in a dense table. Only this file distinguishes a grid from layers.

use std::{convert::Infallible, fmt::Debug, ops::Range};

use crate::{Codec, Error, Layout, Shape};

/// How many cells are read at a time, which keeps an iterator's `next` small.
pub(crate) const CHUNK_LENGTH: usize = 1024;

/// The shape of `layout` in lexicographic order. Layers are the first of two axes.
#[inline(never)]
pub(crate) fn make_shape<S>(layout: &impl Layout<S>) -> Shape {
    if let Some(grid) = layout.grid() {
        return Shape::new(grid.list_axis_lengths());
    }
    Shape::new([layout.layers(), get_stride(layout)].into_iter())
}

/// The number of cells from one layer to the next. A constant width makes it a constant.
#[inline(always)]
fn get_stride<S>(layout: &impl Layout<S>) -> usize {
    // Long rows that are about a power of two apart would compete for the same few cache sets.
    // A stride of 5 modulo 16 never is, even for moves that also shift the index by 1.
    let width = layout.width();
    if width < 256 { width.max(1) } else { (width | 15).saturating_add(6) }
}

/// The number of cells in `layer`, which must be less than `layers()`.
#[inline(always)]
fn count_cells<S>(layout: &impl Layout<S>, layer: usize) -> usize {
    layout.width_of(layer).min(layout.width())
}

/// The position of `state`. It skips the checks of [`has_cell`] that fail only at unsolved cells.
#[inline(always)]
pub(crate) fn find_position<S: Eq>(
    layout: &impl Layout<S>,
    shape: &Shape,
    state: &S,
) -> Option<usize> {
    if let Some(grid) = layout.grid() {
        let codec = &grid.codec;
        return shape.find_position(
            codec.axis_count(),
            #[inline(always)]
            |axis| codec.get_coordinate(state, axis),
        );
    }
    let (layer, index) = find_own_cell(layout, shape.lengths[0], state)?;
    Some(layer.wrapping_mul(get_stride(layout)).wrapping_add(index))
}

/// Another state that maps to a cell must not get its owner's value.
#[inline(always)]
fn find_own_cell<S: Eq>(
    layout: &impl Layout<S>,
    layers: usize,
    state: &S,
) -> Option<(usize, usize)> {
    let (layer, index) = layout.cell(state)?;
    let is_inside = layer < layers && index < count_cells(layout, layer);
    (is_inside && layout.state(layer, index)? == *state).then_some((layer, index))
}

/// Whether `state` has a cell of its own.
#[inline(always)]
pub(crate) fn has_cell<S: Eq>(layout: &impl Layout<S>, state: &S) -> bool {
    match layout.grid() {
        Some(grid) => grid.contains_state(state),
        None => find_own_cell(layout, layout.layers(), state).is_some(),
    }
}

pub(crate) fn check_cell<S: Eq + Debug>(layout: &impl Layout<S>, state: &S) -> Result<(), Error> {
    if has_cell(layout, state) { Ok(()) } else { Err(make_cell_error(layout, state)) }
}

/// Calls `visit` with each of `positions` that is a state's own cell, and with that state.
#[inline(always)]
pub(crate) fn visit_states<S, E>(
    layout: &impl Layout<S>,
    shape: &Shape,
    positions: Range<usize>,
    mut visit: impl FnMut(usize, &S) -> Result<(), E>,
) -> Result<(), E> {
    if let Some(grid) = layout.grid() {
        return shape.visit_cells(
            grid.codec.axis_count(),
            positions,
            #[inline(always)]
            |position, coordinates| match grid.codec.make_state(coordinates) {
                Some(state) => visit(position, &state),
                None => Ok(()),
            },
        );
    }
    let stride = get_stride(layout);
    let (mut layer, mut index) = (positions.start / stride, positions.start % stride);
    // One flat loop, as a layer may be a single cell.
    while layer * stride + index < positions.end {
        if index < count_cells(layout, layer)
            && let Some(state) = layout.state(layer, index)
            && layout.cell(&state) == Some((layer, index))
        {
            visit(layer * stride + index, &state)?;
        }
        let is_last = index + 1 >= count_cells(layout, layer);
        (layer, index) = if is_last { (layer + 1, 0) } else { (layer, index + 1) };
    }
    Ok(())
}

/// As [`visit_states`], compiled once for all callers that are not hot.
#[inline(never)]
pub(crate) fn list_states<S: Clone>(
    layout: &impl Layout<S>,
    shape: &Shape,
    positions: Range<usize>,
    is_selected: &dyn Fn(usize) -> bool,
) -> Vec<S> {
    let mut states = Vec::new();
    let Ok(()) = visit_states::<S, Infallible>(layout, shape, positions, |position, state| {
        if is_selected(position) {
            states.push(state.clone());
        }
        Ok(())
    });
    states
}

/// What `select` returns for each state, in the order of `shape`.
pub(crate) fn select_states<S, T>(
    layout: &impl Layout<S>,
    shape: Shape,
    select: impl Fn(&S) -> Option<T>,
) -> impl Iterator<Item = T> {
    let mut starts = (0..shape.cell_count).step_by(CHUNK_LENGTH);
    // In reverse order.
    let mut chunk = Vec::new();
    let mut read_chunk = std::convert::identity(
        #[inline(never)]
        move |chunk: &mut Vec<T>| {
            while chunk.is_empty() {
                let start = starts.next()?;
                let positions = start..shape.cell_count.min(start.saturating_add(CHUNK_LENGTH));
                let Ok(()) = visit_states::<S, Infallible>(
                    layout,
                    &shape,
                    positions,
                    #[inline(always)]
                    |_, state| {
                        if let Some(item) = select(state) {
                            chunk.push(item);
                        }
                        Ok(())
                    },
                );
            }
            chunk.reverse();
            chunk.pop()
        },
    );
    std::iter::from_fn(move || chunk.pop().or_else(|| read_chunk(&mut chunk)))
}

/// Why `state` has no cell of its own.
#[cold]
pub(crate) fn make_cell_error<S: Debug>(layout: &impl Layout<S>, state: &S) -> Error {
    if let Some(grid) = layout.grid() {
        let coordinates =
            (0..grid.codec.axis_count()).map(|axis| grid.codec.get_coordinate(state, axis));
        let part = if grid.is_within_bounds(state) { "the filter of the grid" } else { "the grid" };
        return Error::OutsideGrid {
            state: format!("{state:?}"),
            predecessor: None,
            grid: format!("{part} ({})", make_shape(layout)),
            coordinates: coordinates.collect(),
        };
    }
    let problem = match layout.cell(state) {
        None => format!("Layout::cell({state:?}) returned None"),
        Some((layer, _)) if layer >= layout.layers() => {
            format!("its layer is {layer}, but Layout::layers() is {}", layout.layers())
        }
        Some((layer, index)) if index >= count_cells(layout, layer) => {
            let width = count_cells(layout, layer);
            format!("its index is {index}, but the width of layer {layer} is {width}")
        }
        Some(cell @ (layer, index)) => {
            format!(
                "its cell is {cell:?}, but Layout::state{cell:?} is {:?}",
                layout.state(layer, index)
            )
        }
    };
    Error::Layout { state: format!("{state:?}"), problem }
}

/// Checks that the move from `state` to `successor` goes down as far as the layers require.
pub(crate) fn check_descent<S: Debug>(
    layout: &impl Layout<S>,
    state: &S,
    successor: &S,
) -> Result<(), Error> {
    let cells = layout.cell(state).zip(layout.cell(successor));
    let (None, Some(((from, _), (to, _)))) = (layout.grid(), cells) else { return Ok(()) };
    let problem = match from.saturating_sub(to) {
        0 => "does not go to a lower layer".into(),
        distance if distance > layout.reach() => {
            format!("goes down {distance} layers, but Layout::reach() is {}", layout.reach())
        }
        _ => return Ok(()),
    };
    let problem = format!("the move from {state:?} in layer {from} to layer {to} {problem}");
    Err(Error::Layout { state: format!("{successor:?}"), problem })
}
