//! The sweep as an engine.

use minimax_core::{BoxedSolver, Bytes, Engine, EngineInfo};

use super::{Problem, Tuning, kernel::estimate_working_bytes, solver::SweepSolver};
use crate::{
    Ends, OnARow, Piles, Position, RowRules,
    row::{AnySolver, adapt_solver},
};

/// Tuned kernels for row games that take from the front or from either end.
///
/// Stone Game III takes O(n) time and constant memory, II O(n²) and the two-sided game O(n³). The
/// widest vectors that the processor has are chosen at run time, with `i32` lanes where the piles
/// allow. In the statistics, a whole window of moves counts as one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sweep {
    pub(super) tuning: Tuning,
}

impl Sweep {
    /// The minimum memory that a sweep of `pile_count` piles needs, beside the piles themselves. It
    /// lets you refuse a job before reading or generating them.
    pub fn estimate_min_memory(rules: &RowRules, pile_count: u32) -> Bytes {
        let m = rules.m.map_or(1, |rule| rule.start);
        let root = Position { start: 0, end: pile_count as usize, m };
        let problem = Problem::new(&Piles::default(), rules, root, Tuning::default());
        estimate_working_bytes::<i32>(&problem)
    }

    pub(crate) fn supports_rules(rules: &RowRules) -> bool {
        rules.ends != Ends::Both
    }

    pub(crate) fn create_position_solver(&self, piles: &Piles, rules: RowRules) -> AnySolver {
        // A cell is at most twice the sum of the absolute values.
        if piles.magnitude < 1 << 30 {
            Box::new(SweepSolver::<i32>::new(piles.clone(), rules, self.tuning))
        } else {
            Box::new(SweepSolver::<i64>::new(piles.clone(), rules, self.tuning))
        }
    }
}

impl<G: OnARow> Engine<G> for Sweep {
    fn name(&self) -> &'static str {
        "sweep"
    }

    fn get_info(&self, _: &G) -> EngineInfo {
        EngineInfo::LEAST_MEMORY
    }

    fn create_solver<'g>(&self, game: &'g G) -> BoxedSolver<'g, G> {
        let rules = game.get_rules();
        let solver = Self::supports_rules(&rules)
            .then(|| self.create_position_solver(game.get_piles(), rules));
        adapt_solver(game, solver, "the sweep does not solve moves that take from both ends")
    }
}
