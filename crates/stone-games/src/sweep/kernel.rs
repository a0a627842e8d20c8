//! The choice of a kernel for the rules.

use fearless_simd::dispatch;
use minimax_core::{Bytes, Error};

use super::{Cell, Job, Problem, front, two_ended};
use crate::Next;

/// The memory that the kernel needs while it runs.
pub(super) fn estimate_working_bytes<T>(problem: &Problem) -> Bytes {
    Bytes::of::<T>(match (problem.is_two_ended(), problem.rules.m) {
        (false, None) => front::counts::count_cells(problem),
        (false, Some(rule)) if rule.next == Next::Max => front::max::count_cells(problem, rule),
        (false, Some(_)) => front::last::count_cells(problem),
        (true, None) => two_ended::counts::count_cells(problem),
        (true, Some(rule)) if rule.next == Next::Max => two_ended::max::count_cells(problem, rule),
        (true, Some(_)) => two_ended::last::count_cells(problem),
    })
}

/// Computes every cell of the problem of `job`.
pub(super) fn sweep_cells<T: Cell>(job: &mut Job<T>) -> Result<(), Error> {
    dispatch!(job.problem.tuning.level, simd => match (job.problem.is_two_ended(), job.problem.rules.m) {
        (false, None) => front::counts::sweep_cells(job),
        (false, Some(rule)) if rule.next == Next::Max => front::max::sweep_cells(simd, rule, job),
        (false, Some(rule)) => front::last::sweep_cells(simd, rule, job),
        (true, None) => two_ended::counts::sweep_cells(job),
        (true, Some(rule)) if rule.next == Next::Max => two_ended::max::sweep_cells(simd, rule, job),
        (true, Some(rule)) => two_ended::last::sweep_cells(simd, rule, job),
    })
}
