//! When to sweep, and from which position.

use minimax_core::{Error, Meter, Score};

use super::{
    cell::Cell,
    kernel::{estimate_working_bytes, sweep_cells},
    plan::{Extent, Plan},
    problem::Problem,
    retained::{Job, RetainedCells},
    tuning::Tuning,
    two_ended::checkpoints::Checkpoints,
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
    table: Option<(RetainedCells<T>, Problem)>,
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
        let table = self.table.as_ref();
        if !table.is_some_and(|(retained, problem)| retained.has_successors(problem, position)) {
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
        self.table.as_ref().and_then(|(retained, problem)| retained.get_value(problem, position))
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
        self.table = Some(match (whole_plan, resumed_shape.zip(self.checkpoints.as_ref())) {
            (Some(plan), _) => (self.sweep_problem(&origin, &plan, meter)?, origin),
            (None, Some((shape, checkpoints))) => {
                let bytes = checkpoints.bytes + RetainedCells::<T>::estimate_bytes(&problem, shape);
                meter.set_table_bytes(bytes + estimate_working_bytes::<T>(&problem))?;
                let mut retained = RetainedCells::new(&problem, shape)?;
                checkpoints.resume_sweep(&mut Job {
                    problem: &problem,
                    retained: &mut retained,
                    meter,
                })?;
                (retained, problem)
            }
            (None, None) => {
                let plan = Plan::choose_plan::<T>(&problem, extent, meter);
                (self.sweep_problem(&problem, &plan, meter)?, problem)
            }
        });
        Ok(())
    }

    fn sweep_problem(
        &mut self,
        problem: &Problem,
        plan: &Plan,
        meter: &mut Meter,
    ) -> Result<RetainedCells<T>, Error> {
        self.checkpoints = None;
        meter.set_table_bytes(plan.bytes + estimate_working_bytes::<T>(problem))?;
        let mut retained = RetainedCells::new(problem, plan.shape)?;
        let job = &mut Job { problem, retained: &mut retained, meter };
        match plan.checkpoint_interval {
            Some(interval) => self.checkpoints = Some(Checkpoints::record_sweep(interval, job)?),
            None => sweep_cells(job)?,
        }
        meter.set_table_bytes(plan.bytes).map(|()| retained)
    }
}
