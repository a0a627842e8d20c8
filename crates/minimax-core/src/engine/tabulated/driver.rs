//! Filling a dense table in order, in batches that double so that their work is predictable.
//!
//! The table is a window of the cells. For a layout with a reach it is short, and slides when full.

use super::{
    fill::{Filler, Job},
    order::infer_order,
};
use crate::{
    Error, Meter, Shape,
    engine::scheduler::{Batch, Interruption},
    table::cells::Cells,
};

/// The states and moves that amortise waking another thread.
const MIN_PARALLEL_WORK: f64 = 65_536.0;
/// The states and moves that amortise handing a part of a layer to another thread.
const PART_WORK: f64 = 2048.0;

pub(crate) struct Driver<'g> {
    pub(crate) filler: Box<dyn Filler + 'g>,
    /// The reach of a layout's layers, or `None` for a grid.
    reach: Option<usize>,
    /// Whether the order fits every sampled move, once there is one.
    pub(crate) fits_moves: Option<bool>,
}

/// The parts of a dense table that do not depend on the game's types.
pub(crate) struct Target<'a> {
    pub(crate) shape: &'a mut Shape,
    pub(crate) cells: &'a mut Cells,
    pub(crate) describe_cell: &'a (dyn Fn(&Shape, usize) -> String + Sync),
}

impl<'g> Driver<'g> {
    pub(crate) fn new(filler: Box<dyn Filler + 'g>, reach: Option<usize>) -> Self {
        Self { filler, reach, fits_moves: reach.map(|_| true) }
    }

    /// Ensures a window that reaches the cell at `position`, and with `keeps_all` drops none. The first
    /// call orders a grid by the moves from that cell, which changes every position.
    pub(crate) fn prepare_table(
        &mut self,
        target: &mut Target,
        position: usize,
        keeps_all: bool,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let Target { shape, cells, describe_cell } = target;
        let window = cells.window();
        let is_short = position < window.start || keeps_all && window.len() < shape.cell_count;
        if window.is_empty() || is_short {
            let [layer_count, stride, ..] = shape.lengths;
            // Enough spare cells that sliding is rare, and few enough to fit the cache and the budget.
            let spare_cells = stride.saturating_mul(16).clamp(1 << 12, 1 << 17);
            let spare_cells = (spare_cells as u64).min(meter.free_bytes().0 / 64) as usize;
            let kept_count = self.reach.unwrap_or(usize::MAX).saturating_mul(2);
            let kept_count = kept_count.saturating_add(1 + spare_cells / stride);
            let is_sliding = kept_count < layer_count && !keeps_all && window.is_empty();
            let length =
                if is_sliding { kept_count.saturating_mul(stride) } else { shape.cell_count };
            cells.reset_cells(length, meter)?;
            meter.stats.retained_layers =
                is_sliding.then_some((kept_count as u64, layer_count as u64));
        }
        if self.fits_moves.is_none() {
            self.fits_moves =
                Some(infer_order(shape, &*self.filler, position, describe_cell, meter)?);
        }
        Ok(())
    }

    /// Fills the cells before `end`, if their order fits the moves. A later query fills a grid further,
    /// so that a series of them takes few batches.
    pub(crate) fn fill_until(
        &mut self,
        target: &mut Target,
        end: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (shape, cells) = (&*target.shape, &mut *target.cells);
        let spare_count =
            if self.reach.is_none() && end > cells.filled_end { cells.filled_end / 4 } else { 0 };
        let end = (cells.filled_end + spare_count).clamp(end, shape.cell_count);
        if self.fits_moves != Some(true) {
            cells.filled_end = end.max(cells.filled_end);
        }
        let mut cell_work = 0.0;
        while cells.filled_end < end {
            let start = cells.filled_end;
            if start == cells.window().end {
                cells.slide_window(self.reach.unwrap_or(0) * shape.lengths[1]);
            }
            let (block_length, has_aligned_blocks, has_parallelism) =
                self.choose_blocks(shape, cell_work);
            let length = start.clamp(1, (end / 32).max(1 << 16));
            let batch_end =
                start.saturating_add(length).checked_next_multiple_of(block_length).unwrap_or(end);
            let positions = start..batch_end.min(end).min(cells.window().end);
            cells.touch_pages(positions.clone(), meter)?;
            meter.report_progress(start as u64, end as u64);
            let (batch_end, cell_count) = (positions.end, positions.len() as f64);
            let is_parallel = has_parallelism && cell_work * cell_count >= MIN_PARALLEL_WORK;
            let describe_cell = &|position| (target.describe_cell)(shape, position);
            let batch =
                Batch { positions, block_length, has_aligned_blocks, is_parallel, describe_cell };
            match self.filler.fill_batch(Job { shape, cells, batch, meter }) {
                Ok(work) => (cells.filled_end, cell_work) = (batch_end, work as f64 / cell_count),
                Err(Interruption::Failed(error)) => return Err(*error),
                Err(Interruption::CellOverflow(value)) => cells.widen_cells(value, meter)?,
                Err(Interruption::Retry) => {}
            }
        }
        Ok(())
    }

    /// The length of a block, whether it is a whole row or plane, and whether threads can share the
    /// blocks if a cell takes `cell_work` states and moves.
    fn choose_blocks(&self, shape: &Shape, cell_work: f64) -> (usize, bool, bool) {
        if self.reach.is_some() {
            // The cells of a layer are independent.
            let is_shared = cell_work * shape.lengths[1] as f64 >= 2.0 * PART_WORK;
            let length = if is_shared { (PART_WORK / cell_work).ceil() as usize } else { 4096 };
            return (length, false, is_shared);
        }
        // The cells of whole rows depend on the same offsets of the previous block, so that threads can
        // follow each other closely. Otherwise a cell with few moves waits for the end of that block.
        let mut block_length = 1;
        for (depth, &axis) in shape.axes[..shape.axis_count].iter().enumerate() {
            let axis_length = shape.lengths[usize::from(axis)];
            if block_length >= 256 {
                break;
            } else if depth + 1 == shape.axis_count || block_length * axis_length > 1 << 16 {
                return (block_length << (4096 / block_length).ilog2(), false, cell_work >= 8.0);
            }
            block_length *= axis_length;
        }
        (block_length, true, true)
    }
}
