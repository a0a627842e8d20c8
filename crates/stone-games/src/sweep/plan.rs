//! What a sweep retains, from the queries that are expected and the memory that is available.

use std::iter::successors;

use minimax_core::{Bytes, Meter};

use super::{
    Cell, Problem, RetainedCells, Shape, kernel::estimate_working_bytes, two_ended::Checkpoints,
};

/// The queries that a sweep must serve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    /// The root and its successors.
    FirstMoves,
    /// A line from the root. Sweeping again from a later position is faster than first touching the
    /// memory for all rows.
    Line,
    /// Any position.
    Whole,
}

pub(super) struct Plan {
    pub(super) shape: Shape,
    pub(super) checkpoint_interval: Option<usize>,
    /// The memory for the shape and the checkpoints.
    pub(super) bytes: Bytes,
}

impl Plan {
    pub(super) fn from_shape<T: Cell>(problem: &Problem, shape: Shape) -> Self {
        let bytes = RetainedCells::<T>::estimate_bytes(problem, shape);
        Self { shape, checkpoint_interval: None, bytes }
    }

    /// A plan that retains every cell, if `extent` needs that and it fits.
    pub(super) fn choose_whole<T: Cell>(
        problem: &Problem,
        extent: Extent,
        meter: &Meter,
    ) -> Option<Self> {
        let max_bytes = match extent {
            Extent::FirstMoves => return None,
            Extent::Line => problem.tuning.small_table_bytes,
            Extent::Whole => Bytes(u64::MAX),
        };
        let plan = Self::from_shape::<T>(problem, Shape::from_depth(problem.pile_count));
        (plan.bytes <= max_bytes.min(get_spare_bytes::<T>(problem, meter))).then_some(plan)
    }

    /// The plan that serves `extent` best within the memory, or else the smallest plan.
    pub(super) fn choose_plan<T: Cell>(problem: &Problem, extent: Extent, meter: &Meter) -> Self {
        let plan_fraction = |divisor| {
            Self::from_shape::<T>(problem, Shape::cover_line(problem, problem.pile_count / divisor))
        };
        let has_checkpoints = problem.is_two_ended() && problem.rules.m.is_none();
        let small_bytes = problem.tuning.small_table_bytes;
        let max_bytes = match extent {
            Extent::FirstMoves => {
                return Self::from_shape::<T>(problem, Shape::cover_first_moves(problem));
            }
            Extent::Line if has_checkpoints => small_bytes,
            Extent::Line => small_bytes.max(Bytes(plan_fraction(1).bytes.0 / 4)),
            Extent::Whole => Bytes(u64::MAX),
        };
        let max_bytes = max_bytes.min(get_spare_bytes::<T>(problem, meter));
        // With less than a sixteenth of the rows, a line would need too many sweeps.
        let mut plans = [1, 2, 4, 8].into_iter().map(plan_fraction);
        let plan = plans.find(|plan| plan.bytes <= max_bytes).unwrap_or_else(|| plan_fraction(16));
        if !has_checkpoints || plan_fraction(1).bytes <= max_bytes {
            return plan;
        }
        let checkpoints = Self::choose_checkpoints::<T>(problem, max_bytes.min(small_bytes));
        checkpoints.filter(|other| other.bytes <= max_bytes.max(plan.bytes)).unwrap_or(plan)
    }

    /// The most frequent checkpoints that fit `target_bytes`, or else those that need least memory.
    fn choose_checkpoints<T: Cell>(problem: &Problem, target_bytes: Bytes) -> Option<Self> {
        let first_moves = Self::from_shape::<T>(problem, Shape::cover_first_moves(problem));
        let intervals = successors(Some(problem.tuning.min_checkpoint_interval), |interval| {
            Some(interval + interval.div_ceil(4))
        });
        let plans =
            intervals.take_while(|&interval| interval <= problem.pile_count / 2).map(|interval| {
                let bytes = first_moves.bytes + Checkpoints::<T>::estimate_bytes(problem, interval);
                Self { checkpoint_interval: Some(interval), bytes, ..first_moves }
            });
        plans.min_by_key(|plan| plan.bytes.max(target_bytes))
    }
}

fn get_spare_bytes<T>(problem: &Problem, meter: &Meter) -> Bytes {
    Bytes(meter.get_available_bytes().0.saturating_sub(estimate_working_bytes::<T>(problem).0))
}
