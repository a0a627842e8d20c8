//! The cells of a dense table that play reaches.
//!
//! A sweep from the start down the fill order marks each cell's successors. It remembers the interval
//! that it last marked on each line of cells, so that overlapping ranges cost only their new cells.

use hashbrown::HashMap;

use super::fill::Filler;
use crate::{CellRange, Error, Meter, Reservation, Shape, game::break_if, table::CellSet};

/// A range of at most this many cells is marked without looking up its line.
const SHORT_RANGE_LENGTH: usize = 32;
const MAX_LINE_COUNT: usize = 1 << 18;

pub(super) struct Reach {
    pub(super) cells: CellSet,
    /// A reachable cell that has a move without a cell. The sweep ends there.
    pub(super) invalid_position: Option<usize>,
    /// Whether every move goes to an earlier cell, which rules out a cycle.
    pub(super) is_ordered: bool,
}

pub(super) fn find_reachable_cells(
    shape: &Shape,
    filler: &dyn Filler,
    start: usize,
    meter: &mut Meter,
) -> Result<Reach, Error> {
    let cells = CellSet::allocate(shape.cell_count, meter)?;
    let mut reach = Reach { cells, invalid_position: None, is_ordered: true };
    let mut marked_intervals = HashMap::new();
    // The cells that were marked after the sweep had passed them.
    let mut later_cells = Vec::new();
    let mut memory = Reservation::default();
    let mut cursor = start + 1;
    reach.cells.insert_position(start);
    while reach.invalid_position.is_none() {
        let advance_cursor =
            || reach.cells.find_previous(cursor).inspect(|&position| cursor = position);
        let Some(position) = later_cells.pop().or_else(advance_cursor) else { break };
        let mut mark_cells = |cells: CellRange| {
            reach.is_ordered &= cells.high < position;
            // The cells from `skipped.0` to `skipped.1` are marked already.
            let mut skipped = (usize::MAX, 0);
            if cells.length > SHORT_RANGE_LENGTH {
                if marked_intervals.len() == MAX_LINE_COUNT {
                    marked_intervals.clear();
                }
                let line = (cells.stride, cells.low % cells.stride);
                let interval = marked_intervals.entry(line).or_insert(skipped);
                if interval.0 <= cells.high && cells.low <= interval.1 {
                    skipped = *interval;
                }
                *interval = (cells.low.min(skipped.0), cells.high.max(skipped.1));
            }
            let below = cells.iter_positions().take_while(|&cell| cell < skipped.0);
            let last_skipped = skipped.0.max(skipped.1);
            let above = cells.iter_positions().rev().take_while(|&cell| cell > last_skipped);
            below.chain(above).try_for_each(|cell| {
                if reach.cells.insert_position(cell) && cell >= cursor {
                    memory.push_item(&mut later_cells, cell, meter)?;
                }
                meter.record_overhead(1)
            })
        };
        let (mut result, mut is_valid) = (Ok(()), true);
        filler.visit_edges(shape, position, &mut |cells| {
            match cells {
                Some(cells) if result.is_ok() => result = mark_cells(cells),
                _ => is_valid = false,
            }
            break_if(!is_valid)
        });
        result.and_then(|()| meter.record_overhead(1))?;
        reach.invalid_position = (!is_valid).then_some(position);
    }
    Ok(reach)
}
