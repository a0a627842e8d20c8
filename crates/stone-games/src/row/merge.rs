//! One pile from either end, in linear time.
//!
//! If a pile is at least as large as both neighbours, whoever takes one neighbour loses that pile and
//! then takes the other. So the three merge into one pile of left − middle + right. Once no merge is
//! left, the piles fall and then rise, and taking the larger end is optimal. One stack does it in O(n).
//!
//! The positions of a line differ only at their ends, so the merged piles of nested inner ranges are
//! cached. A move of a line then takes O(log n), plus the number of piles that do not merge. Where
//! those are many, as in a sorted row, the sweep is faster and takes over.

use std::ops::Range;

use minimax_core::{BoxedSolver, Bytes, Engine, EngineInfo, Error, Meter, Reservation, Score};

use super::{AnySolver, Ends, OnARow, Position, PositionSolver, RowRules, adapt_solver};
use crate::{Counts, Piles, Sweep};

/// Each cached range excludes this many times more piles at the ends than the one around it.
const INSET_FACTOR: usize = 8;
/// Merging one pile takes about as long as sweeping this many states.
const STATES_PER_PILE: u64 = 64;

/// Solves the game in which a move takes one pile from either end and scores it, in O(n).
///
/// In the statistics, each pile that is pushed on the stack counts as a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Merge;

impl Merge {
    pub(super) fn supports_rules(rules: &RowRules) -> bool {
        *rules == RowRules::new(Counts::from_max(1)).from(Ends::Either)
    }
}

impl<G: OnARow> Engine<G> for Merge {
    fn name(&self) -> &'static str {
        "merge"
    }

    fn get_info(&self, _: &G) -> EngineInfo {
        EngineInfo::LEAST_MEMORY
    }

    fn create_solver<'g>(&self, game: &'g G) -> BoxedSolver<'g, G> {
        let (piles, rules) = (game.get_piles().clone(), game.get_rules());
        let solver = Self::supports_rules(&rules).then(|| {
            let sweep = Sweep::default().create_position_solver(&piles, rules);
            let (cache, query_count, unmerged_count, is_sweeping) = Default::default();
            Box::new(MergeSolver { piles, cache, query_count, unmerged_count, is_sweeping, sweep })
                as _
        });
        let reason = "merging solves only one pile from either end, scored by its taker";
        adapt_solver(game, solver, reason)
    }
}

struct MergeSolver {
    piles: Piles,
    /// Ranges with their merged piles, from the outermost.
    cache: Vec<(Range<usize>, Vec<Score>)>,
    query_count: usize,
    /// The number of piles that were left after merging, over all queries.
    unmerged_count: u64,
    /// Whether those piles have cost as much as a sweep, which then answers all queries.
    is_sweeping: bool,
    sweep: AnySolver,
}

impl PositionSolver for MergeSolver {
    fn compute_value(&mut self, position: Position, meter: &mut Meter) -> Result<Score, Error> {
        if self.is_sweeping {
            return self.sweep.compute_value(position, meter);
        }
        self.query_count += 1;
        let merged = self.merge_range(position.start..position.end, 0, meter)?;
        self.unmerged_count += merged.len() as u64;
        let (mut remaining, mut margin, mut sign) = (&merged[..], 0, 1);
        while let (Some(&first), Some(&last)) = (remaining.first(), remaining.last()) {
            remaining = &remaining[usize::from(first >= last)..][..remaining.len() - 1];
            (margin, sign) = (margin + sign * first.max(last), -sign);
        }
        meter.record_work(1, 0).map(|()| margin)
    }

    fn prepare_successors(&mut self, position: Position, meter: &mut Meter) -> Result<(), Error> {
        let pile_count = self.piles.len() as u64;
        let sweep_cost = pile_count.saturating_mul(16 + pile_count / STATES_PER_PILE / 2);
        self.is_sweeping = self.unmerged_count > sweep_cost;
        if self.is_sweeping {
            self.cache.clear();
            return self.sweep.prepare_successors(position, meter);
        }
        Ok(())
    }
}

impl MergeSolver {
    /// The merged piles of `range`, through the cache from `level` on.
    fn merge_range(
        &mut self,
        range: Range<usize>,
        level: usize,
        meter: &mut Meter,
    ) -> Result<Vec<Score>, Error> {
        // A level saves time only over about `inset` queries, so the first queries skip it.
        let inset = INSET_FACTOR.pow(level as u32 + 1) / 2;
        let mut inner = (range.end..range.end, &[][..]);
        if range.len() > 4 * inset && inset <= 4 * self.query_count {
            self.cache.resize(self.cache.len().max(level + 1), (0..0, Vec::new()));
            let cached = &self.cache[level].0;
            let is_inside = range.start <= cached.start && cached.end <= range.end;
            if !is_inside || range.len() - cached.len() > 4 * inset {
                let cached = range.start + inset..range.end - inset;
                self.cache[level] = (cached.clone(), self.merge_range(cached, level + 1, meter)?);
            }
            inner = (self.cache[level].0.clone(), &self.cache[level].1);
        }
        let cache_bytes =
            Bytes::of::<Score>(self.cache.iter().map(|entry| entry.1.capacity()).sum());
        meter.set_table_bytes(cache_bytes)?;
        let before = self.piles.iter_range(range.start..inner.0.start);
        let after = self.piles.iter_range(inner.0.end..range.end);
        merge_piles(before.chain(inner.1.iter().copied()).chain(after), meter)
    }
}

/// Merges `piles` until none is at least as large as both neighbours.
fn merge_piles(piles: impl Iterator<Item = Score>, meter: &mut Meter) -> Result<Vec<Score>, Error> {
    let (mut stack, mut memory) = (Vec::<Score>::new(), Reservation::default());
    for mut right in piles {
        while let [.., left, middle] = stack[..]
            && middle >= left.max(right)
        {
            stack.truncate(stack.len() - 2);
            right += left - middle;
        }
        memory.push_item(&mut stack, right, meter)?;
        meter.record_work(0, 1)?;
    }
    Ok(stack)
}
