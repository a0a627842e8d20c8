//! A table with one cell for each cell of a layout.

use std::fmt::Debug;

use super::{Table, cells::Cells};
use crate::{
    Error, Layout, Meter, Score,
    game::layout::{get_own_cell, make_cell_error},
};

pub(crate) struct DenseTable<L> {
    pub(crate) layout: L,
    /// The layers in order. It is empty until the table is allocated.
    pub(crate) cells: Cells,
}

impl<L> DenseTable<L> {
    pub(crate) fn new(layout: L) -> Self {
        Self { layout, cells: Cells::default() }
    }

    /// The number of cells from one layer to the next.
    #[inline(always)]
    pub(crate) fn get_stride<S>(layout: &L) -> usize
    where
        L: Layout<S>,
    {
        // Long rows that are about a power of two apart would compete for the same few cache sets.
        // A stride of 5 modulo 16 never is, even for moves that also shift the index by 1.
        let width = layout.width();
        if width < 256 { width.max(1) } else { (width | 15).saturating_add(6) }
    }
}

/// Consecutive layers of a table. A move loop makes one first, so that it asks the layout for its
/// width only once.
#[derive(Clone, Copy)]
pub(crate) struct LayerWindow {
    first_layer: usize,
    layer_count: usize,
    width: usize,
    stride: usize,
}

impl LayerWindow {
    #[inline(always)]
    pub(crate) fn new<S>(layout: &impl Layout<S>, first_layer: usize, layer_count: usize) -> Self {
        let (width, stride) = (layout.width(), DenseTable::get_stride(layout));
        Self { first_layer, layer_count, width, stride }
    }

    /// The value of `state`, if it is solved and in one of these layers. `load_value` takes an index
    /// from the start of the first.
    #[inline(always)]
    pub(crate) fn read_value<S: Eq, L: Layout<S>>(
        self,
        layout: &L,
        state: &S,
        load_value: impl FnOnce(usize) -> Option<Score>,
    ) -> Option<Score> {
        let (layer, index) = layout.cell(state)?;
        let row = layer.wrapping_sub(self.first_layer);
        if row >= self.layer_count || index >= self.width {
            return None;
        }
        let value = load_value(row.wrapping_mul(self.stride).wrapping_add(index))?;
        // A solved cell has an owner. Another state that maps to the cell must not get its value.
        let is_shared =
            L::AXIS_COUNT == 0 && layout.state(layer, index).is_some_and(|owner| owner != *state);
        (!is_shared).then_some(value)
    }
}

impl<S: Clone + Eq + Debug, L: Layout<S>> Table<S> for DenseTable<L> {
    fn allocate_table(&mut self, meter: &mut Meter) -> Result<(), Error> {
        if self.cells.get_length() > 0 {
            return Ok(());
        }
        let length = self.layout.layers().saturating_mul(Self::get_stride(&self.layout));
        self.cells.reset_cells(length, meter)
    }

    #[inline(always)]
    fn get_value(&self, state: &S) -> Result<Option<Score>, Box<Error>> {
        let (layout, load_value) = (&self.layout, |index| self.cells.get_value(index));
        match LayerWindow::new(layout, 0, layout.layers()).read_value(layout, state, load_value) {
            // The clone lets the move loop keep `state` in registers.
            None if get_own_cell(layout, state).is_none() => {
                Err(make_cell_error(layout, &state.clone()).into())
            }
            value => Ok(value),
        }
    }

    #[inline(always)]
    fn set_value(&mut self, state: &S, value: Score, meter: &mut Meter) -> Result<(), Error> {
        let cell = self.layout.cell(state);
        let (layer, index) = cell.ok_or_else(|| make_cell_error(&self.layout, state))?;
        self.cells.set_value(layer * Self::get_stride(&self.layout) + index, value, meter)
    }
}
