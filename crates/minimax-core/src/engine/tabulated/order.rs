//! An order of a grid's cells in which every move goes to an earlier cell.
//!
//! The order is lexicographic, and inferred from a sample of moves. An axis can be outermost if no
//! move changes it in both directions; the moves that change it are then ordered, and the others
//! decide the inner axes. A move that the sample missed may break the order, and is left to a search.

use super::fill::Filler;
use crate::{Error, Meter, Shape, error::name_cell_in_panic, game::break_if};

/// The most moves that one state of a playout contributes.
const MAX_MOVES_PER_STATE: usize = 1 << 12;
/// How many cells are sampled beside the states that play reaches.
const SAMPLED_CELL_COUNT: usize = 32;

/// A bit for each axis on which a move's coordinate rises, and for each on which it falls.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Direction {
    rising: u32,
    falling: u32,
}

/// Orders `shape` by playouts from the cell at `start`, and then by evenly spaced cells as far as their
/// moves fit too. Returns whether the order fits the playouts.
pub(super) fn infer_order(
    shape: &mut Shape,
    filler: &dyn Filler,
    start: usize,
    describe_cell: &dyn Fn(&Shape, usize) -> String,
    meter: &mut Meter,
) -> Result<bool, Error> {
    let original = shape.clone();
    // Adds the directions of up to `limit` moves or ends of ranges, and returns their successors.
    let mut sample_moves = |directions: &mut Vec<Direction>, position, limit| {
        let (mut successors, mut move_count) = (Vec::new(), 0);
        let visit_edges = || {
            filler.visit_edges(&original, position, &mut |cells| {
                successors.extend(cells.map(|cells| cells.low));
                successors.extend(cells.filter(|cells| cells.length > 1).map(|cells| cells.high));
                move_count += 1;
                break_if(move_count >= limit)
            })
        };
        name_cell_in_panic(|| describe_cell(&original, position), visit_edges);
        let from = original.find_coordinates(position);
        for &successor in &successors {
            let to = original.find_coordinates(successor);
            let mut direction = Direction { rising: 0, falling: 0 };
            for axis in 0..original.axis_count {
                direction.rising |= u32::from(to[axis] > from[axis]) << axis;
                direction.falling |= u32::from(to[axis] < from[axis]) << axis;
            }
            if !directions.contains(&direction) {
                directions.push(direction);
            }
        }
        meter.record_overhead(move_count as u64 + 1).map(|()| (successors, move_count + 1))
    };
    let (mut directions, mut position, mut total_work) = (Vec::new(), start, 0);
    while total_work < (original.cell_count / 16).clamp(32, 1 << 12) {
        let (successors, work) = sample_moves(&mut directions, position, MAX_MOVES_PER_STATE)?;
        total_work += work;
        let choice = total_work.wrapping_mul(0x9E37_79B9) >> 8;
        position = successors.get(choice % successors.len().max(1)).copied().unwrap_or(start);
    }
    let fits_moves = arrange_axes(shape, &directions);
    let spacing = (original.cell_count / SAMPLED_CELL_COUNT).max(16) | 1;
    for position in (0..original.cell_count).step_by(spacing) {
        let old_length = directions.len();
        sample_moves(&mut directions, position, 64)?;
        if directions.len() > old_length && !arrange_axes(shape, &directions) {
            directions.truncate(old_length);
        }
    }
    Ok(fits_moves)
}

/// Gives `shape` an order that fits `directions`, and returns whether there is one.
fn arrange_axes(shape: &mut Shape, directions: &[Direction]) -> bool {
    let (mut unordered, mut outermost_first) = (directions.to_vec(), Vec::new());
    let mut remaining_axes: Vec<usize> = (0..shape.axis_count).collect();
    while !remaining_axes.is_empty() {
        let rising = unordered.iter().fold(0, |bits, direction| bits | direction.rising);
        let falling = unordered.iter().fold(0, |bits, direction| bits | direction.falling);
        let is_monotonic = |&axis: &usize| (rising & falling) >> axis & 1 == 0;
        let Some(index) = remaining_axes.iter().position(is_monotonic) else { return false };
        let axis = remaining_axes.remove(index);
        outermost_first.push((axis, rising >> axis & 1 == 1));
        unordered.retain(|direction| (direction.rising | direction.falling) >> axis & 1 == 0);
    }
    if unordered.is_empty() {
        shape.arrange_axes(&mut outermost_first.into_iter().rev());
    }
    unordered.is_empty()
}
