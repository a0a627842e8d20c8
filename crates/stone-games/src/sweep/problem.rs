//! The states that one sweep covers.

use std::ops::Range;

use minimax_core::{Error, Meter, Score, ZeroedCells};

use super::{Cell, Tuning};
use crate::{Counts, Ends, Next, Piles, Position, RowRules, Scoring, row::MRule};

/// The column of states that have no M, or one that allows taking all remaining piles.
pub(super) const UNCONSTRAINED_COLUMN: usize = 0;

/// The game from one position on, as if that were the whole row.
#[derive(Clone)]
pub(super) struct Problem {
    pub(super) piles: Piles,
    /// With M starting at the root's.
    pub(super) rules: RowRules,
    /// The game's own rule for M, which `rules` lacks if it cannot change the moves.
    original_m_rule: Option<MRule>,
    pub(super) root: Position,
    /// The number of piles at the root, which is its row.
    pub(super) pile_count: usize,
    /// The values of M that limit a move in some row. Each is a column.
    pub(super) columns: Range<usize>,
    pub(super) tuning: Tuning,
}

impl Problem {
    /// Only the sizes are valid if `root` is not within `piles`.
    pub(super) fn new(piles: &Piles, rules: &RowRules, root: Position, tuning: Tuning) -> Self {
        let (pile_count, original_m_rule) = (root.count_remaining(), rules.m);
        let (mut rules, mut columns) = (rules.clone(), 1..1);
        if let Some(rule) = &mut rules.m {
            rule.start = root.m;
            let max_take = rule.get_max_take(root.m);
            if rule.next == Next::Max && (rule.factor == 1 || max_take >= pile_count) {
                // M can never change the moves.
                (rules.m, rules.counts) = (None, Counts::from_max(max_take as u64));
            } else {
                let first = if rule.next == Next::Max { rule.start } else { 1 };
                let is_constraining =
                    |m| rule.get_max_take(m).saturating_add(rule.get_min_taken(m)) < pile_count;
                columns = first..find_partition_point(first..pile_count + 1, is_constraining);
            }
        }
        Self { piles: piles.clone(), rules, original_m_rule, root, pile_count, columns, tuning }
    }

    pub(super) fn is_two_ended(&self) -> bool {
        self.rules.ends != Ends::Front
    }

    /// The minimum and the maximum count, each limited to one more than the number of piles.
    pub(super) fn take_range(&self) -> (usize, usize) {
        let limit_count = |count: u64| count.min(self.pile_count as u64 + 1) as usize;
        (limit_count(self.rules.counts.min), limit_count(self.rules.counts.max))
    }

    pub(super) fn allocate_cells<T: Cell>(&self, length: usize) -> Result<ZeroedCells<T>, Error> {
        ZeroedCells::allocate_cells(length, self.tuning.min_huge_page_bytes)
    }

    /// Reports that the columns from `m` on are done. The smaller ones take longer.
    pub(super) fn report_columns(&self, m: usize, meter: &mut Meter) {
        let [done, total] = [self.columns.end - m, self.columns.len()].map(|count| count as u64);
        meter.report_progress(done * done, total * total);
    }

    pub(super) fn count_workers(&self) -> usize {
        (self.tuning.count_workers)(self.pile_count)
    }

    /// The number of cells of `row` in one column.
    #[inline]
    pub(super) fn get_width(&self, row: usize) -> usize {
        if self.is_two_ended() { self.pile_count - row + 1 } else { 1 }
    }

    /// The rows in which play can reach `column`.
    pub(super) fn get_rows(&self, column: usize) -> Range<usize> {
        let pile_count = self.pile_count;
        match self.rules.m {
            Some(rule) if column != UNCONSTRAINED_COLUMN => {
                rule.get_max_take(column) + 1..pile_count + 1 - rule.get_min_taken(column)
            }
            // M may fall again, so these cells depend on other columns and exist only where needed.
            Some(rule) if rule.next == Next::Last => {
                0..find_partition_point(0..pile_count + 1, |row| {
                    rule.get_max_take(rule.get_max_m(pile_count - row)) >= row
                })
            }
            _ => 0..pile_count + 1,
        }
    }

    /// The column, row and cell of `position`, if it is a part of the root's row.
    #[inline]
    pub(super) fn locate_position(&self, position: Position) -> Option<(usize, usize, usize)> {
        let (root, Position { start, end, m }) = (self.root, position);
        let right_end = if self.is_two_ended() { start..=root.end } else { root.end..=root.end };
        if !(root.start..=root.end).contains(&start) || !right_end.contains(&end) {
            return None;
        }
        let (row, cell) = (end - start, if self.is_two_ended() { start - root.start } else { 0 });
        let get_limit = |rule: MRule, m| rule.get_max_take(m).min(row);
        let column = match (self.rules.m, self.original_m_rule) {
            (Some(rule), _) if get_limit(rule, m) < row => self.columns.contains(&m).then_some(m),
            (None, Some(rule)) if get_limit(rule, m) != get_limit(rule, root.m) => None,
            _ => Some(UNCONSTRAINED_COLUMN),
        };
        Some((column?, row, cell))
    }

    pub(super) fn contains_position(&self, position: Position) -> bool {
        self.locate_position(position)
            .is_some_and(|(column, row, _)| self.get_rows(column).contains(&row))
    }

    /// The sum of the piles from each one to the end of the row. Differences give S.
    pub(super) fn sums(&self) -> &[Score] {
        &self.piles.suffix_sums[self.root.start..=self.root.end]
    }

    /// c in the recurrence.
    pub(super) fn weight(&self) -> Score {
        if self.rules.scoring == Scoring::Taken { 2 } else { -1 }
    }

    /// A cell is the margin plus this many times S.
    pub(super) fn bias(&self) -> Score {
        if self.rules.scoring == Scoring::Taken { 1 } else { -1 }
    }

    /// The sums from `start` on times c, as cells. Their differences are correct even where they wrap.
    pub(super) fn iter_sums<T: Cell>(&self, start: usize) -> impl DoubleEndedIterator<Item = T> {
        let weight = self.weight();
        self.sums()[start..].iter().map(move |sum| T::from_score(weight * sum))
    }

    /// c·S for each row of a game that takes from the front.
    pub(super) fn iter_front_gains<T: Cell>(&self) -> impl Iterator<Item = T> {
        let last_sum = T::from_score(self.weight() * self.sums()[self.pile_count]);
        self.iter_sums::<T>(0).rev().map(move |sum| sum.subtract_cell(last_sum))
    }
}

/// The first number in `range` that fails `predicate`, which holds for those before it and none after.
fn find_partition_point(mut range: Range<usize>, predicate: impl Fn(usize) -> bool) -> usize {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if predicate(middle) { middle + 1..range.end } else { range.start..middle };
    }
    range.start
}
