//! The rows of a solved table, streamed without a copy of it.

mod pattern;
pub mod print;

use minimax_core::{BoxedIterator, Budget, Error, Grundy, Meter, Score, Solution, ZeroSumGame};

use crate::{
    coordinates::{Coordinate, Extent},
    erased::{AnyGame, AnyMove, AnyState},
    playable::Playable,
    plot::{MAX_BIN_COUNT, Projection, draw_grundy_values, draw_values},
};

/// A table of up to this many rows is sorted. A larger one has the engine's order.
const MAX_SORTED_ROWS: u64 = 1 << 14;

/// Which rows and values a table has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableOptions {
    /// Whether to keep only the states in which the mover loses.
    pub is_losing_only: bool,
    /// Whether to add Grundy values, which a plot then draws.
    pub has_grundy_values: bool,
}

#[derive(Clone, Default)]
struct Row {
    coordinates: Vec<Coordinate>,
    value: Score,
    grundy_value: Option<u64>,
    best_move: Option<String>,
}

impl Row {
    /// The value that a plot and the observed period use.
    fn principal_value(&self) -> i128 {
        self.grundy_value.map_or(self.value.into(), i128::from)
    }
}

/// Takes a state, its value, its Grundy value and its best move. Returns whether to continue.
type StateVisitor<'v> = &'v mut dyn FnMut(&AnyState, Score, Option<u64>, Option<AnyMove>) -> bool;

pub struct Table<'a, 'g, 'r> {
    playable: &'a dyn Playable,
    solution: &'a mut Solution<'g, AnyGame<'r>>,
    options: TableOptions,
    /// Limits each pass over the rows.
    budget: Budget,
    names: Vec<String>,
    start: Vec<Coordinate>,
    /// Of the rows that were surveyed.
    extent: Extent,
    /// Whether the states have the same coordinates. If not, one column has the text of each.
    is_regular: bool,
    is_sorted: bool,
}

impl<'a, 'g, 'r> Table<'a, 'g, 'r> {
    /// Surveys the states to find the columns. Where the game fixes those, it reads only the first
    /// rows, unless the caller `needs_extent` for [`draw_svg`](Self::draw_svg).
    pub fn new(
        playable: &'a dyn Playable,
        solution: &'a mut Solution<'g, AnyGame<'r>>,
        options: TableOptions,
        budget: Budget,
        needs_extent: bool,
    ) -> Result<Self, Error> {
        if options.has_grundy_values && playable.is_scored() {
            refuse_scores(solution)?;
        }
        let listed_start = playable.list_table_states().map(|list| list.start);
        // Listed states are in order already.
        let max_sorted_count = if listed_start.is_some() { 0 } else { MAX_SORTED_ROWS };
        let start_state = listed_start.unwrap_or_else(|| solution.start().clone());
        let mut start = Vec::new();
        let mut is_regular =
            playable.write_coordinates(&start_state, &mut start) && !start.is_empty();
        let mut extent = Extent::from_point(&start);
        let mut table = Self {
            playable,
            solution,
            options,
            budget,
            names: playable.list_coordinate_names(),
            start,
            extent: Extent(vec![None]),
            is_regular,
            is_sorted: false,
        };
        let reads_all_rows = needs_extent || !playable.has_fixed_coordinates();
        let (mut coordinates, mut row_count) = (Vec::new(), 0);
        table.visit_states(false, &mut |state, _, _, _| {
            coordinates.clear();
            is_regular = is_regular && playable.write_coordinates(state, &mut coordinates);
            extent.include_point(&coordinates);
            row_count += 1;
            row_count <= max_sorted_count || reads_all_rows && is_regular
        })?;
        (table.is_regular, table.is_sorted) = (is_regular, row_count <= max_sorted_count);
        if is_regular {
            table.extent = extent;
        } else {
            table.names = vec!["state".into()];
            table.start = vec![Coordinate::Text(playable.format_state(&start_state, usize::MAX))];
        }
        Ok(table)
    }

    pub fn draw_svg(&mut self) -> Result<String, Error> {
        let projection = Projection::new(&self.names, &self.start, &self.extent, MAX_BIN_COUNT)?;
        let (title, options) = (self.playable.format_title(), self.options);
        let mut points = |add_point: &mut dyn FnMut(&[Coordinate], i128)| {
            self.visit_rows(false, &mut |row| {
                add_point(&row.coordinates, row.principal_value());
                true
            })
        };
        match options.has_grundy_values {
            true => draw_grundy_values(&title, projection, &mut points),
            false => draw_values(&title, &projection, &mut points, options.is_losing_only),
        }
    }

    /// Calls `visit` with each row until it returns false. A row has a best move only `with_moves`.
    fn visit_rows(
        &mut self,
        with_moves: bool,
        visit: &mut dyn FnMut(&Row) -> bool,
    ) -> Result<(), Error> {
        let Self { playable, is_regular, is_sorted, .. } = *self;
        let column_count = self.names.len();
        let (mut row, mut rows) = (Row::default(), Vec::new());
        self.visit_states(with_moves, &mut |state, value, grundy_value, best_move| {
            row.coordinates.clear();
            if !(is_regular && playable.write_coordinates(state, &mut row.coordinates)) {
                row.coordinates = vec![Coordinate::Text(String::new()); column_count];
                row.coordinates[0] = Coordinate::Text(playable.format_state(state, usize::MAX));
            }
            (row.value, row.grundy_value) = (value, grundy_value);
            row.best_move = best_move.map(|mv| playable.format_move(&mv));
            rows.extend(is_sorted.then(|| row.clone()));
            is_sorted || visit(&row)
        })?;
        rows.sort_by(|left, right| left.coordinates.cmp(&right.coordinates));
        _ = rows.iter().all(visit);
        Ok(())
    }

    fn visit_states(&mut self, with_moves: bool, visit: StateVisitor) -> Result<(), Error> {
        let TableOptions { is_losing_only, has_grundy_values } = self.options;
        let (solution, game) = (&mut *self.solution, self.playable.game());
        let mut meter = Meter::start(&self.budget)?;
        type Entry = (AnyState, Score, Option<u64>, Option<AnyMove>);
        let convert_grundy = |(state, Grundy(value), best_move)| {
            Ok((state, if value == 0 { -1 } else { 1 }, Some(value), best_move))
        };
        let convert_margin = |(state, value, best_move)| Ok((state, value, None, best_move));
        // In a lost state without scores or distances.
        let all_moves_tie = !(self.playable.is_scored() || with_moves && game.allows_cycles());
        let entries: BoxedIterator<Result<Entry, Error>> = match self.playable.list_table_states() {
            Some(list) => Box::new(list.states.map(|state| {
                let grundy_value =
                    has_grundy_values.then(|| solution.get_grundy_value(&state)).transpose()?;
                let value = solution.value_at(&state)?;
                let best_move = match with_moves && (value < 0 || !is_losing_only) {
                    true => solution.first_best_moves(&state, 1)?.pop(),
                    false => None,
                };
                Ok((state, value, grundy_value, best_move))
            })),
            None if has_grundy_values && with_moves => {
                Box::new(solution.iter_measure_moves()?.map(convert_grundy))
            }
            None if has_grundy_values => {
                let rows = solution.iter_measure()?.map(|(state, value)| (state, value, None));
                Box::new(rows.map(convert_grundy))
            }
            None if is_losing_only && all_moves_tie => {
                Box::new(solution.iter_losing_states()?.map(|state| {
                    let best_move = if with_moves { game.moves(&state).next() } else { None };
                    Ok((state, -1, None, best_move))
                }))
            }
            None if with_moves => Box::new(solution.iter_best_moves()?.map(convert_margin)),
            None => Box::new(
                solution.iter_values()?.map(|(state, value)| Ok((state, value, None, None))),
            ),
        };
        for entry in entries {
            let (state, value, grundy_value, best_move) = entry?;
            meter.record_work(1, 0)?;
            if (value < 0 || !is_losing_only) && !visit(&state, value, grundy_value, best_move) {
                break;
            }
        }
        Ok(())
    }
}

/// A game that declares no bounds may have Grundy values, unless a state is worth more than 1.
fn refuse_scores(solution: &mut Solution<AnyGame>) -> Result<(), Error> {
    match solution.iter_values()?.find(|(_, value)| value.unsigned_abs() > 1) {
        Some((state, value)) => Err(Error::Unfit(format!(
            "Grundy values need a game without scores, but {state:?} has the value {value}"
        ))),
        None => Ok(()),
    }
}
