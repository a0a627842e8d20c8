//! The Grundy engine: a sum of components by the Sprague–Grundy theorem.
//!
//! The value of a sum is the exclusive or of its components' values, and a component's value is the
//! mex of its options' values. A depth-first search memoizes one value for each component, so the time
//! is linear in the options of the reachable components.

use std::fmt::Debug;

use super::{
    depth_first::{Search, Step, run_search},
    graph::Graph,
    tabulated::{dense::drive_table, driver::Driver, fill::create_move_filler},
};
use crate::{
    BoxedIterator, BoxedSolver, Bytes, ComponentRules, Error, GridRules, Grundy, Layout,
    MeasureKind, Meter, Mex, Score, Solver, TableReader, budget::estimate_owned_bytes,
    table::Table, value::Fold,
};

/// The solver of the `grundy` engine. It stores the components of `grid` densely if that fits, and
/// hashes the others.
pub fn create_grundy_solver<'g, G: ComponentRules>(
    game: &'g G,
    grid: Option<impl Layout<G::Component> + 'g>,
) -> BoxedSolver<'g, G> {
    Box::new(GrundySolver { game, table: Table::new(grid), driver: None, is_allocated: false })
}

/// As [`create_grundy_solver`], but it first fills `grid` by `rules`, whose moves are parts.
pub fn create_filling_grundy_solver<'g, G: ComponentRules>(
    game: &'g G,
    grid: impl Layout<G::Component> + 'g,
    rules: impl GridRules + 'g,
) -> BoxedSolver<'g, G> {
    let driver = Some(Driver::new(create_move_filler::<Grundy>(rules), None));
    Box::new(GrundySolver { game, table: Table::new(Some(grid)), driver, is_allocated: false })
}

struct GrundySolver<'g, G: ComponentRules, L> {
    game: &'g G,
    table: Table<G::Component, L>,
    driver: Option<Driver<'g>>,
    is_allocated: bool,
}

impl<G: ComponentRules, L: Layout<G::Component>> GrundySolver<'_, G, L> {
    #[inline(always)]
    fn find_value(&self, component: &G::Component) -> Option<Score> {
        match (&self.table.dense, self.table.find_position(component)) {
            (Some(dense), Some(position)) => dense.cells.get_value(position),
            _ => self.table.hashed.get_entry(component).copied(),
        }
    }

    fn solve_part(&mut self, component: &G::Component, meter: &mut Meter) -> Result<(), Error> {
        if !std::mem::replace(&mut self.is_allocated, true) {
            // The cells must be able to widen to 4 bytes without discarding their values.
            let fits = self.table.dense.as_ref().is_some_and(|dense| {
                Bytes::of::<u64>(dense.shape.cell_count) <= meter.free_bytes()
            });
            if !fits || self.table.allocate_table(meter).is_err() {
                self.table.dense = None;
            }
        }
        if let Some((driver, dense)) = self.driver.as_mut().zip(self.table.dense.as_mut())
            && let Some(position) = dense.find_position(component)
        {
            drive_table(dense, |target| driver.prepare_table(target, position, true, meter))?;
            let position = dense.find_position(component).unwrap_or(0);
            drive_table(dense, |target| driver.fill_until(target, position + 1, meter))?;
        }
        if self.find_value(component).is_none() {
            // The search may write cells, which can then no longer be reordered.
            self.driver.take_if(|driver| driver.fits_moves.is_none());
            run_search(&Components(self.game), self, component, meter)?;
        }
        Ok(())
    }

    fn sum_values(&self, components: &[G::Component]) -> Option<Score> {
        components.iter().try_fold(0, |sum, component| Some(sum ^ self.find_value(component)?))
    }
}

impl<G: ComponentRules, L: Layout<G::Component>> Solver<G> for GrundySolver<'_, G, L> {
    fn compute_value(&mut self, sum: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        loop {
            meter.record_overhead(sum.len() as u64)?;
            if let Some(value) = self.sum_values(sum) {
                return Ok(value);
            }
            sum.iter().try_for_each(|component| self.solve_part(component, meter))?;
        }
    }

    fn measure(&self) -> MeasureKind {
        MeasureKind::Grundy
    }

    fn list_best_moves<'s>(&'s self, sum: &'s G::State) -> Option<BoxedIterator<'s, G::Move>> {
        let sum_value = self.sum_values(sum)?;
        if sum_value == 0 {
            // In a lost state all moves tie.
            return Some(Box::new(self.game.moves(sum)));
        }
        let components = sum.chunk_by(PartialEq::eq).map(|equal| &equal[0]);
        Some(Box::new(components.flat_map(move |component| {
            let target_value = self.find_value(component).map(|value| value ^ sum_value);
            let moves = self.game.list_component_moves(component);
            moves.filter(move |mv| self.sum_values(&mv.parts) == target_value)
        })))
    }

    fn table(&self) -> Option<&dyn TableReader<G::State>> {
        Some(self)
    }
}

impl<G: ComponentRules, L: Layout<G::Component>> TableReader<G::State> for GrundySolver<'_, G, L> {
    fn get_value(&self, components: &Vec<G::Component>) -> Option<Score> {
        self.sum_values(components)
    }

    /// It never completes a table of its own: a game lists the sums that it wants.
    fn iter_values(&self) -> BoxedIterator<'_, (Vec<G::Component>, Score)> {
        Box::new(std::iter::empty())
    }
}

/// An option whose parts are added up one at a time.
struct PartialSum<P: IntoIterator> {
    /// The exclusive or of the parts before `part`.
    value: Score,
    /// The part to add next, until all are added.
    part: Option<P::Item>,
    later_parts: P::IntoIter,
    owned_bytes: Bytes,
}

/// The graph whose states are single components.
struct Components<'g, G>(&'g G);

impl<G: ComponentRules> Graph for Components<'_, G> {
    type State = G::Component;
    type Move = G::Parts;
    type Edge = PartialSum<G::Parts>;

    #[inline(always)]
    fn list_moves(&self, component: &G::Component) -> impl Iterator<Item = G::Parts> {
        self.0.list_options(component)
    }

    #[inline(always)]
    fn make_edge(&self, _: &G::Component, parts: G::Parts) -> Result<Self::Edge, Box<Error>> {
        let mut later_parts = parts.into_iter();
        let part = later_parts.next();
        Ok(PartialSum { value: 0, owned_bytes: estimate_owned_bytes(&part), part, later_parts })
    }

    #[inline(always)]
    fn get_successor(edge: &Self::Edge) -> &G::Component {
        edge.part.as_ref().expect("an unsolved option has a part to add")
    }

    fn estimate_edge_bytes(edge: &Self::Edge) -> Bytes {
        edge.owned_bytes
    }

    fn find_move(&self, component: &G::Component, part: &G::Component) -> Option<impl Debug> {
        self.0.list_component_moves(component).find(|mv| mv.parts.contains(part))
    }
}

impl<'g, G: ComponentRules, L: Layout<G::Component>> Search<Components<'g, G>>
    for GrundySolver<'g, G, L>
{
    type Accumulator = Mex;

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
        _: &G::Component,
        mex: &mut Mex,
        edge: &mut PartialSum<G::Parts>,
        mut solved_value: Option<Score>,
    ) -> Result<Step<Mex>, Box<Error>> {
        while let Some(part) = &edge.part {
            let value = solved_value.take().or_else(|| self.find_value(part));
            let Some(value) = value else { return Ok(Step::Unsolved(Mex::default())) };
            edge.value ^= value;
            edge.part = edge.later_parts.next();
        }
        Grundy::add_move(mex, edge.value);
        Ok(Step::Added)
    }

    #[inline(always)]
    fn store_state(
        &mut self,
        component: &G::Component,
        mex: Option<&Mex>,
        meter: &mut Meter,
    ) -> Result<Score, Error> {
        let value = mex.map_or(0, Grundy::get_value);
        self.table.set_value(component, value, meter).map(|()| value)
    }
}
