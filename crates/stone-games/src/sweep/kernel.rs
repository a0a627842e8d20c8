//! The choice of a kernel for the rules.

use fearless_simd::dispatch;
use minimax_core::{Error, Meter};

use super::{cell::Cell, front, problem::Problem, retained::RetainedCells, two_ended};
use crate::{Next, row::MRule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kernel {
    FrontCounts,
    FrontMax(MRule),
    FrontLast(MRule),
    TwoEndedCounts,
    TwoEndedMax(MRule),
    TwoEndedLast(MRule),
}

impl Kernel {
    pub(super) fn select_kernel(problem: &Problem) -> Self {
        match (problem.is_two_ended(), problem.rules.m) {
            (false, None) => Self::FrontCounts,
            (false, Some(rule @ MRule { next: Next::Max, .. })) => Self::FrontMax(rule),
            (false, Some(rule)) => Self::FrontLast(rule),
            (true, None) => Self::TwoEndedCounts,
            (true, Some(rule @ MRule { next: Next::Max, .. })) => Self::TwoEndedMax(rule),
            (true, Some(rule)) => Self::TwoEndedLast(rule),
        }
    }

    /// The memory that the kernel needs while it runs, in cells.
    pub(super) fn count_cells(self, problem: &Problem) -> usize {
        match self {
            Self::FrontCounts => front::counts::count_cells(problem),
            Self::FrontMax(rule) => front::max::count_cells(problem, rule),
            Self::FrontLast(_) => front::last::count_cells(problem),
            Self::TwoEndedCounts => two_ended::counts::count_cells(problem),
            Self::TwoEndedMax(rule) => two_ended::max::count_cells(problem, rule),
            Self::TwoEndedLast(_) => two_ended::last::count_cells(problem),
        }
    }

    /// Computes every cell of `problem`, and writes those within the shape of `retained`.
    pub(super) fn sweep_cells<T: Cell>(
        self,
        problem: &Problem,
        retained: &mut RetainedCells<T>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        dispatch!(problem.tuning.level, simd => match self {
            Self::FrontCounts => front::counts::sweep_cells(problem, retained, meter),
            Self::FrontMax(rule) => front::max::sweep_cells(simd, problem, rule, retained, meter),
            Self::FrontLast(rule) => front::last::sweep_cells(simd, problem, rule, retained, meter),
            Self::TwoEndedCounts => two_ended::counts::sweep_cells(simd, problem, retained, meter),
            Self::TwoEndedMax(rule) => two_ended::max::sweep_cells(simd, problem, rule, retained, meter),
            Self::TwoEndedLast(rule) => two_ended::last::sweep_cells(simd, problem, rule, retained, meter),
        })
    }
}
