//! When to sweep, and from which position.

use minimax_core::{Error, Meter, Score};

use super::{
    Cell, Job, Problem, RetainedCells, Tuning,
    kernel::{estimate_working_bytes, sweep_cells},
    plan::{Extent, Plan},
    two_ended::Checkpoints,
};
use crate::{
    Piles, Position, RowRules,
    row::{PositionSolver, make_position_error},
};

/// After this many sweeps for positions off the current line, a whole table replaces the checkpoints.
const MAX_RANDOM_ACCESS_COUNT: usize = 64;

pub(super) struct SweepSolver<T> {
    piles: Piles,
    rules: RowRules,
    tuning: Tuning,
    /// The first position that was solved.
    origin: Option<Position>,
    /// The last position whose successors were requested.
    line_end: Option<Position>,
    random_access_count: usize,
    table: Option<RetainedCells<T>>,
    checkpoints: Option<Checkpoints<T>>,
}

impl<T: Cell> PositionSolver for SweepSolver<T> {
    fn compute_value(&mut self, position: Position, meter: &mut Meter) -> Result<Score, Error> {
        if let Some(value) = self.get_value(position) {
            return Ok(value);
        }
        let extent = match self.origin {
            Some(_) => Extent::Whole,
            None if meter.get_budget().keeps_table() => Extent::Line,
            None => Extent::FirstMoves,
        };
        self.replace_table(position, extent, meter)?;
        self.get_value(position).ok_or_else(|| make_position_error(position))
    }

    fn prepare_successors(&mut self, position: Position, meter: &mut Meter) -> Result<(), Error> {
        if !self.table.as_ref().is_some_and(|table| table.has_successors(position)) {
            self.replace_table(position, Extent::Line, meter)?;
        }
        self.line_end = Some(position);
        Ok(())
    }
}

impl<T: Cell> SweepSolver<T> {
    pub(super) fn new(piles: Piles, rules: RowRules, tuning: Tuning) -> Self {
        let (origin, line_end, table, checkpoints) = (None, None, None, None);
        Self { piles, rules, tuning, origin, line_end, random_access_count: 0, table, checkpoints }
    }

    #[inline]
    fn get_value(&self, position: Position) -> Option<Score> {
        self.table.as_ref()?.get_value(position)
    }

    /// Replaces the table with one that has `position`.
    fn replace_table(
        &mut self,
        position: Position,
        mut extent: Extent,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.table = None;
        let [problem, origin] = [position, *self.origin.get_or_insert(position)]
            .map(|root| Problem::new(&self.piles, &self.rules, root, self.tuning));
        let resumed_shape =
            self.checkpoints.as_ref().and_then(|list| list.get_resumed_shape(&problem));
        if resumed_shape.is_some() {
            let is_on_line = self.line_end.is_some_and(|end| end.contains_piles_of(position));
            self.random_access_count += usize::from(!is_on_line);
            let is_random = self.random_access_count > MAX_RANDOM_ACCESS_COUNT;
            extent = if is_random { Extent::Whole } else { Extent::Line };
        }
        // A whole table from the origin serves all later queries too.
        let whole_plan = Plan::choose_whole::<T>(&origin, extent, meter)
            .filter(|_| origin.contains_position(position));
        let is_resumed = whole_plan.is_none() && resumed_shape.is_some();
        self.checkpoints = self.checkpoints.take().filter(|_| is_resumed);
        let (plan, problem) = match (whole_plan, resumed_shape) {
            (Some(plan), _) => (plan, &origin),
            (None, Some(shape)) => (Plan::from_shape::<T>(&problem, shape), &problem),
            (None, None) => (Plan::choose_plan::<T>(&problem, extent, meter), &problem),
        };
        let bytes = self.checkpoints.as_ref().map_or(plan.bytes, |list| list.bytes + plan.bytes);
        meter.set_table_bytes(bytes + estimate_working_bytes::<T>(problem))?;
        let mut table = RetainedCells::new(problem, plan.shape)?;
        let job = &mut Job { problem, retained: &mut table, meter };
        if let Some(checkpoints) = &self.checkpoints {
            checkpoints.resume_sweep(job)?;
        } else if let Some(interval) = plan.checkpoint_interval {
            self.checkpoints = Some(Checkpoints::record_sweep(interval, job)?);
        } else {
            sweep_cells(job)?;
        }
        self.table = Some(table);
        meter.set_table_bytes(bytes)
    }
}
