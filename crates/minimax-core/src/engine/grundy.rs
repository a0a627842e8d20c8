//! The Grundy engine: a sum of components by the Sprague–Grundy theorem.
//!
//! The value of a sum is the exclusive or of its components' values, and a component's value is the
//! mex of its options' values. A depth-first search memoizes one value for each component, so the time
//! is linear in the options of the reachable components.

use std::{fmt::Debug, hash::Hash};

use super::{
    depth_first::{Search, Step, run_search},
    graph::Graph,
};
use crate::{
    Bytes, ComponentMove, Engine, Error, Grundy, ImpartialGame, Layout, Meter, Mex, Score, Solver,
    ZeroSumGame, budget::estimate_owned_bytes, error::Fault, find_winning_moves,
    game::impartial::iter_distinct, table::HashedTable, value::Fold,
};

pub(crate) struct ComponentGrundy;

impl<C, F, I, L> Engine<ImpartialGame<C, F, I, L>> for ComponentGrundy
where
    C: Clone + Ord + Hash + Debug + Send + Sync,
    F: Fn(C) -> I + Sync,
    L: Layout<C>,
    I: IntoIterator<Item: IntoIterator<Item = C>>,
{
    fn name(&self) -> &'static str {
        "grundy"
    }

    fn create_solver<'g>(
        &self,
        game: &'g ImpartialGame<C, F, I, L>,
    ) -> Box<dyn Solver<ImpartialGame<C, F, I, L>> + 'g> {
        Box::new(GrundySolver {
            game,
            unallocated_grid: game.grid.as_ref(),
            cells: Vec::new(),
            values: HashedTable::default(),
        })
    }

    fn needs_least_memory(&self, _: &ImpartialGame<C, F, I, L>) -> bool {
        true
    }
}

struct GrundySolver<'g, C, F, I, L> {
    game: &'g ImpartialGame<C, F, I, L>,
    /// The game's grid, until the first solve.
    unallocated_grid: Option<&'g L>,
    /// For each cell of the game's grid, its value plus 1, or 0 if it is unsolved.
    cells: Vec<u32>,
    /// The values of the components that have no cell.
    values: HashedTable<C, u64>,
}

impl<C: Clone + Eq + Hash, F, I, L: Layout<C>> GrundySolver<'_, C, F, I, L> {
    /// Allocates the cells, unless they would take over half the budget.
    fn allocate_cells(&mut self, grid: &L, meter: &mut Meter) -> Result<(), Error> {
        let length = grid.layers().saturating_mul(grid.width());
        let bytes = Bytes::of::<u32>(length);
        if bytes.0 <= meter.get_free_bytes().0 / 2
            && let Ok(cells) = meter.allocate_zeroed(length)
        {
            meter.add_table_bytes(bytes)?;
            self.cells = cells;
        }
        Ok(())
    }

    #[inline(always)]
    fn find_cell(&self, component: &C) -> Option<usize> {
        let grid = self.game.grid.as_ref().filter(|_| L::AXIS_COUNT > 0)?;
        let (layer, index) = grid.cell(component)?;
        Some(layer.wrapping_mul(grid.width()).wrapping_add(index))
            .filter(|&cell| cell < self.cells.len())
    }

    #[inline(always)]
    fn find_value(&self, component: &C) -> Option<u64> {
        match self.find_cell(component) {
            Some(cell) => u64::from(self.cells[cell]).checked_sub(1),
            None => self.values.get_entry(component).copied(),
        }
    }

    fn sum_values(&self, components: &[C]) -> Option<u64> {
        components.iter().try_fold(0, |sum, component| Some(sum ^ self.find_value(component)?))
    }
}

impl<C, F, I, L> Solver<ImpartialGame<C, F, I, L>> for GrundySolver<'_, C, F, I, L>
where
    C: Clone + Ord + Hash + Debug + Send + Sync,
    F: Fn(C) -> I + Sync,
    L: Layout<C>,
    I: IntoIterator<Item: IntoIterator<Item = C>>,
{
    fn compute_value(&mut self, components: &Vec<C>, meter: &mut Meter) -> Result<Score, Error> {
        if let Some(grid) = self.unallocated_grid.take() {
            self.allocate_cells(grid, meter)?;
        }
        for component in components {
            if self.find_value(component).is_none() {
                run_search(&Components(self.game), self, component, meter)?;
            }
        }
        meter.record_overhead(components.len() as u64)?;
        Ok(if self.sum_values(components) == Some(0) { -1 } else { 1 })
    }

    fn get_grundy_value(&self, components: &Vec<C>) -> Option<u64> {
        self.sum_values(components)
    }

    fn list_best_moves<'s>(
        &'s self,
        components: &'s Vec<C>,
    ) -> Option<Box<dyn Iterator<Item = ComponentMove<C>> + 's>> {
        let sum_value = self.sum_values(components)?;
        if sum_value == 0 {
            // In a lost state all moves tie.
            return Some(Box::new(self.game.moves(components)));
        }
        let values = iter_distinct(components)
            .filter_map(|component| Some((component, self.find_value(component)?)));
        Some(Box::new(find_winning_moves(sum_value, values, move |component, target_value| {
            self.game
                .list_component_moves(component)
                .filter(move |mv| self.sum_values(&mv.parts) == Some(target_value))
        })))
    }
}

/// An option whose parts are added up one at a time.
struct PartialSum<C, P: IntoIterator> {
    /// The exclusive or of the parts before `part`.
    value: u64,
    /// The part to add next, until all are added.
    part: Option<C>,
    later_parts: P::IntoIter,
    owned_bytes: Bytes,
}

/// The graph whose states are single components.
struct Components<'g, C, F, I, L>(&'g ImpartialGame<C, F, I, L>);

impl<C, F, I, L> Graph for Components<'_, C, F, I, L>
where
    C: Clone + Eq + Hash + Debug,
    F: Fn(C) -> I,
    I: IntoIterator<Item: IntoIterator<Item = C>>,
{
    type State = C;
    type Move = I::Item;
    type Edge = PartialSum<C, I::Item>;

    #[inline(always)]
    fn list_moves(&self, component: &C) -> impl Iterator<Item = I::Item> {
        (self.0.list_options)(component.clone()).into_iter()
    }

    #[inline(always)]
    fn make_edge(&self, _: &C, parts: I::Item) -> Result<Self::Edge, Box<Error>> {
        let mut later_parts = parts.into_iter();
        let part = later_parts.next();
        Ok(PartialSum { value: 0, owned_bytes: estimate_owned_bytes(&part), part, later_parts })
    }

    #[inline(always)]
    fn get_successor(edge: &Self::Edge) -> &C {
        edge.part.as_ref().expect("an unsolved option has a part to add")
    }

    #[inline(always)]
    fn estimate_edge_bytes(edge: &Self::Edge) -> Bytes {
        edge.owned_bytes
    }

    fn find_move(&self, component: &C, part: &C) -> Option<impl Debug> {
        self.0.list_component_moves(component).find(|mv| mv.parts.contains(part))
    }
}

impl<'g, C, F, I, L> Search<Components<'g, C, F, I, L>> for GrundySolver<'g, C, F, I, L>
where
    C: Clone + Eq + Hash + Debug,
    F: Fn(C) -> I,
    L: Layout<C>,
    I: IntoIterator<Item: IntoIterator<Item = C>>,
{
    type Accumulator = Mex;

    #[inline(always)]
    fn make_accumulator() -> Mex {
        Mex::default()
    }

    #[inline(always)]
    fn count_accumulator_bytes(mex: &Mex) -> Bytes {
        Grundy::count_owned_bytes(mex)
    }

    #[inline(always)]
    fn add_edge(
        &self,
        _: &C,
        mex: &mut Mex,
        edge: &mut PartialSum<C, I::Item>,
        mut solved_value: Option<Score>,
    ) -> Result<Step<Mex>, Box<Error>> {
        while let Some(part) = &edge.part {
            let value =
                solved_value.take().map(Score::unsigned_abs).or_else(|| self.find_value(part));
            let Some(value) = value else { return Ok(Step::Unsolved(Mex::default())) };
            edge.value ^= value;
            edge.part = edge.later_parts.next();
        }
        mex.insert_value(edge.value);
        Ok(Step::Added)
    }

    #[inline(always)]
    fn store_state(
        &mut self,
        component: &C,
        mex: &Mex,
        _: bool,
        meter: &mut Meter,
    ) -> Result<Score, Error> {
        let value = mex.get_value();
        match self.find_cell(component) {
            Some(cell) => {
                self.cells[cell] = u32::try_from(value + 1)
                    .map_err(|_| Fault::Overflow.make_state_error(component))?
            }
            None => self.values.set_entry(component, value, meter)?,
        }
        Ok(value as Score)
    }
}
