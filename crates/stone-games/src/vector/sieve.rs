//! The losing states of a vector game, by a sieve that solves 64 states at a time.
//!
//! A row is the states that differ only in the last heap, with a bit for each. Rows are solved in
//! lexicographic order. The [`LineFlags`] of each rule give the states with a move to a losing state
//! in an earlier row. The other states are then losing in ascending order, each one marking the later
//! states of the row that can move to it.
//!
//! For n states and r rules it takes O(r·n/64), plus O(1) for each losing state if a rule stays within
//! the row. A rule needs one bit for each state that its step spans.

use fearless_simd::{Level, dispatch, prelude::*, u64x4};
use fearless_simd_macros::simd;
use minimax_core::{Bytes, Error, Meter};

use super::{
    VectorRule,
    line_flags::LineFlags,
    row::{CHUNK_WORDS, Chunk, Row},
    table::LosingTable,
};

/// Fills an empty `table`.
pub(super) fn run_sieve(
    rules: &[VectorRule],
    is_misere: bool,
    table: &mut LosingTable,
    meter: &mut Meter,
) -> Result<(), Error> {
    let chunk_count = Row::count_chunks(table.row_length());
    meter.set_table_bytes(Bytes::of::<Chunk>(chunk_count + 1))?;
    let (mut row, mut lines) = (Row::new(table.row_length(), meter)?, Vec::new());
    for &rule in rules.iter().filter(|rule| table.max_state.dominates(&rule.step)) {
        match table.locate_state(&rule.step) {
            (0, column_step) => row.add_move(column_step, rule.is_ray),
            step => lines.push(LineFlags::new(rule, step, chunk_count, meter)?),
        }
    }

    dispatch!(Level::new(), simd => solve_rows(simd, row, lines, is_misere, table, meter))?;
    meter.set_table_bytes(Bytes(0))
}

#[simd]
fn solve_rows<S: Simd>(
    simd: S,
    mut row: Row,
    mut lines: Vec<LineFlags>,
    is_misere: bool,
    table: &mut LosingTable,
    meter: &mut Meter,
) -> Result<(), Error> {
    let (word_count, row_count) = (table.count_row_words(), table.count_rows());
    let chunk_count = Row::count_chunks(table.row_length());
    let has_unit_ray = row.has_unit_ray();
    let mut last_state = table.first_row_end();
    for row_index in 0..row_count {
        let winning = &mut row.winning[..chunk_count];
        winning.fill(Chunk::default());
        for line in &mut lines {
            line.advance_row(simd, last_state.dominates(&line.rule.step), winning);
        }
        if is_misere {
            let lines = lines.iter().filter(|line| last_state.dominates(&line.rule.step));
            let column_steps = lines.map(|line| line.column_step);
            row.mark_prefix(column_steps.fold(row.count_terminal_columns(), usize::min));
        }
        'row: for chunk_index in 0..chunk_count {
            let is_full = u64x4::load_array_ref(simd, &row.winning[chunk_index]).simd_eq(u64::MAX);
            let mut lanes = (!is_full).to_bitmask();
            while lanes != 0 {
                let word_index = chunk_index * CHUNK_WORDS + lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let losing = row.resolve_word(word_index);
                if losing == 0 {
                    continue;
                }
                lines.iter_mut().for_each(|line| line.add_losing_states(word_index, losing));
                table.push_word(row_index * word_count + word_index, losing, meter)?;
                if has_unit_ray {
                    break 'row;
                }
                row.mark_predecessors(word_index, losing);
                meter.record_work(0, 1)?;
            }
        }
        table.advance_row(&mut last_state);
        meter.report_progress(row_index as u64, row_count as u64);
        meter.record_work(table.row_length() as u64, (word_count * lines.len()) as u64)?;
    }
    Ok(())
}
