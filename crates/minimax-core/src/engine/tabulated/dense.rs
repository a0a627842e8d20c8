//! Tabulation of a layout, and its complete table.
//!
//! A cell that the fill leaves unsolved goes to a search on the same table when it is asked about. The
//! search solves it if only the order was wrong, and otherwise finds the error. Both examine a state's
//! moves in order up to a cutoff, so which cells have a value depends only on the game.

use super::{
    driver::{Driver, Target},
    fill::Filler,
    reachable::find_reachable_cells,
};
use crate::{
    BoxedIterator, Error, Layout, MeasureKind, Meter, Score, Shape, Solver, TableReader,
    ZeroSumGame,
    engine::{
        graph::Graph,
        memoized::{Memoizer, Mode},
    },
    error::name_cell_in_panic,
    table::{
        CellSet, DenseTable,
        numbering::{self, CHUNK_LENGTH},
    },
    value::Fold,
};

const NO_ORDER: &str = "no order of the coordinates makes every move go to an earlier cell; use a \
                        coordinate that no move raises, such as the total";

pub(crate) struct DenseSolver<'g, G: ZeroSumGame, V, L> {
    memoizer: Memoizer<'g, G, V, L>,
    driver: Driver<'g>,
    /// The name to report after a search. Without one, a grid that has no order is an error.
    pub(crate) searched_name: Option<&'static str>,
    has_searched: bool,
    /// Whether the game's table is this solver's.
    has_table: bool,
    /// Whether that table has only the cells that the start reaches.
    pub(crate) is_reachable_only: bool,
    /// Whether it decides which cells have no value. A range's query may solve one that a search cannot,
    /// so only the game's table solver does.
    pub(crate) is_table_solver: bool,
    /// The states of a complete table: all that have a value, or only these.
    table_cells: Option<Option<CellSet>>,
}

/// Runs `task` on the parts of `table` that the driver needs.
pub(crate) fn drive_table<S: Clone + std::fmt::Debug, L: Layout<S>, T>(
    table: &mut DenseTable<S, L>,
    task: impl FnOnce(&mut Target) -> T,
) -> T {
    let DenseTable { layout, shape, cells, .. } = table;
    let describe_cell = &|shape: &Shape, position| {
        let mut states = numbering::list_states(layout, shape, position..position + 1, &|_| true);
        states.pop().map_or(String::new(), |state| format!("{state:?}"))
    };
    task(&mut Target { shape, cells, describe_cell })
}

impl<'g, G: ZeroSumGame, V: Fold, L: Layout<G::State>> DenseSolver<'g, G, V, L> {
    pub(crate) fn new(game: &'g G, layout: L, filler: Box<dyn Filler + 'g>) -> Self {
        let reach = layout.grid().is_none().then(|| layout.reach());
        Self {
            memoizer: Memoizer::new(game, Some(layout), Mode::InOrder),
            driver: Driver::new(filler, reach),
            searched_name: Some("tabulated-searched"),
            has_searched: false,
            // The retrograde engine has the table of a game with cycles.
            has_table: !game.allows_cycles() || V::KIND == MeasureKind::Grundy,
            is_reachable_only: false,
            is_table_solver: false,
            table_cells: None,
        }
    }

    #[inline(always)]
    fn dense(&self) -> &DenseTable<G::State, L> {
        self.memoizer.table.dense.as_ref().expect("the solver has a layout")
    }

    fn run_driver<T>(&mut self, task: impl FnOnce(&mut Driver, &mut Target) -> T) -> T {
        let table = self.memoizer.table.dense.as_mut().expect("the solver has a layout");
        drive_table(table, |target| task(&mut self.driver, target))
    }

    /// Allocates and orders the table, unless that is done. Returns the position of `state`.
    fn prepare_table(
        &mut self,
        state: &G::State,
        keeps_all: bool,
        meter: &mut Meter,
    ) -> Result<usize, Error> {
        numbering::check_cell(&self.dense().layout, state)?;
        let position = self.dense().find_position(state).unwrap_or(0);
        self.run_driver(|driver, target| driver.prepare_table(target, position, keeps_all, meter))?;
        Ok(self.dense().find_position(state).unwrap_or(0))
    }

    /// Searches from each unsolved state, in linear time. Returns whether any has no value.
    fn search_unsolved_cells(&mut self, meter: &mut Meter) -> Result<bool, Error> {
        let cell_count = self.dense().shape.cell_count;
        let mut failed_cells = CellSet::allocate(cell_count, meter)?;
        let mut has_failure = false;
        for start in (0..cell_count).step_by(CHUNK_LENGTH) {
            meter.record_overhead(CHUNK_LENGTH as u64)?;
            for state in self.dense().list_chunk(start, |value| value.is_none()) {
                let search =
                    || self.memoizer.search_unless_failed(&state, &mut failed_cells, meter);
                has_failure |= !name_cell_in_panic(|| format!("{state:?}"), search)?;
            }
        }
        Ok(has_failure)
    }

    /// The cells that `start` reaches, if all have values and every move goes to an earlier one. It is
    /// an error if one of them leaves the layout, or has no value.
    fn check_reachable_cells(
        &mut self,
        start: usize,
        meter: &mut Meter,
    ) -> Result<Option<CellSet>, Error> {
        let reach = find_reachable_cells(&self.dense().shape, &*self.driver.filler, start, meter)?;

        if let Some(state) = reach.invalid_position.and_then(|cell| self.dense().find_state(cell)) {
            for mv in self.memoizer.game.moves(&state) {
                let edge = self.memoizer.game.make_edge(&state, mv)?;
                numbering::check_cell(&self.dense().layout, &edge.next)
                    .map_err(|error| error.with_predecessor(&state))?;
                meter.record_overhead(1)?;
            }
        }
        let mut end = self.dense().shape.cell_count;
        while let Some(position) = reach.cells.find_previous(end) {
            if self.dense().cells.get_value(position).is_none()
                && let Some(state) = self.dense().find_state(position)
            {
                self.memoizer.compute_value(&state, meter)?;
            }
            end = position;
        }
        Ok((reach.is_ordered && reach.invalid_position.is_none()).then_some(reach.cells))
    }

    /// The solved states, in the order of the fill.
    pub(super) fn iter_solved_states(&self) -> impl Iterator<Item = G::State> {
        let table = self.dense();
        numbering::select_states(&table.layout, table.shape.clone(), |state| {
            table.get_value(state).map(|_| state.clone())
        })
    }

    fn iter_rows<'s, T: 's>(
        &'s self,
        select: impl Fn(&G::State, Score) -> Option<T> + 's,
    ) -> BoxedIterator<'s, T> {
        let (table, cells) = (self.dense(), self.table_cells.as_ref().and_then(Option::as_ref));
        let order = numbering::make_shape(&table.layout);
        Box::new(numbering::select_states(&table.layout, order, move |state| {
            let position = table.find_position(state)?;
            let is_member = cells.is_none_or(|cells| cells.contains_position(position));
            select(state, table.cells.get_value(position).filter(|_| is_member)?)
        }))
    }
}

impl<G: ZeroSumGame, V: Fold, L: Layout<G::State>> Solver<G> for DenseSolver<'_, G, V, L> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        // Only the first pass may drop layers, because a search needs them all.
        for keeps_all in [meter.get_budget().keeps_table(), true] {
            if let Some(value) = self.get_value(state) {
                return Ok(value);
            }
            let position = self.prepare_table(state, keeps_all, meter)?;
            if self.searched_name.is_none() && self.driver.fits_moves == Some(false) {
                return Err(Error::Unfit(NO_ORDER.into()));
            }
            self.run_driver(|driver, target| driver.fill_until(target, position + 1, meter))?;
        }
        match self.get_value(state) {
            Some(value) => Ok(value),
            None => self.memoizer.compute_value(state, meter).inspect(|_| self.has_searched = true),
        }
    }

    fn measure(&self) -> MeasureKind {
        V::KIND
    }

    fn get_name(&self) -> Option<&'static str> {
        self.has_searched.then_some(self.searched_name.unwrap_or("range-searched"))
    }

    fn complete_table(&mut self, start: &G::State, meter: &mut Meter) -> Result<bool, Error> {
        let (cell_count, is_reachable_only) =
            (self.dense().shape.cell_count, self.is_reachable_only);
        if !self.has_table {
            return Ok(false);
        }
        // Widening may discard the values, and then resets `filled_end`.
        while self.table_cells.is_none() || self.dense().cells.filled_end < cell_count {
            self.table_cells = None;
            let start = self.prepare_table(start, true, meter)?;
            self.run_driver(|driver, target| driver.fill_until(target, cell_count, meter))?;

            let mut cells = None;
            if is_reachable_only
                || self.dense().cells.has_unsolved_cell() && self.search_unsolved_cells(meter)?
            {
                if !self.is_table_solver {
                    self.has_table = false;
                    return Ok(false);
                }
                cells = self.check_reachable_cells(start, meter)?.filter(|_| is_reachable_only);
            }
            if is_reachable_only && cells.is_none() {
                return Ok(false);
            }
            self.table_cells = Some(cells);
        }
        Ok(true)
    }

    fn table(&self) -> Option<&dyn TableReader<G::State>> {
        Some(self)
    }
}

impl<G: ZeroSumGame, V: Fold, L: Layout<G::State>> TableReader<G::State>
    for DenseSolver<'_, G, V, L>
{
    #[inline]
    fn get_value(&self, state: &G::State) -> Option<Score> {
        self.dense().get_value(state)
    }

    fn iter_values(&self) -> BoxedIterator<'_, (G::State, Score)> {
        self.iter_rows(|state, value| Some((state.clone(), value)))
    }

    fn iter_losing_states(&self) -> Option<BoxedIterator<'_, G::State>> {
        let is_loss = |value| V::KIND.convert_value(value, MeasureKind::Margin) < 0;
        Some(self.iter_rows(move |state, value| is_loss(value).then(|| state.clone())))
    }
}
