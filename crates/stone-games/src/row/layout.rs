//! The layout for any row rules.

use minimax_core::Layout;

use super::{Ends, MRule, Next, Position, RowRules};

/// A layer for each number of remaining piles, ordered by M and then by first pile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowLayout {
    pile_count: usize,
    is_two_ended: bool,
    m: Option<MRule>,
    width: usize,
    reach: usize,
}

impl RowLayout {
    pub(crate) fn new(rules: &RowRules, pile_count: usize) -> Self {
        let is_two_ended = rules.ends != Ends::Front;
        let mut layout = Self { pile_count, is_two_ended, m: rules.m, width: 0, reach: 0 };
        // Without M, the last layer is the widest and the first move the longest.
        let step = if rules.has_m() { 1 } else { pile_count.max(1) };
        for taken in (0..=pile_count).step_by(step) {
            layout.width = layout.width.max(layout.width_of(pile_count - taken));
            layout.reach = layout.reach.max(rules.get_take_bound(pile_count, taken));
        }
        layout
    }

    /// The number of indices at which the remaining piles can start.
    fn count_starts(&self, taken: usize) -> usize {
        if self.is_two_ended { taken + 1 } else { 1 }
    }
}

impl Layout<Position> for RowLayout {
    fn layers(&self) -> usize {
        self.pile_count + 1
    }

    fn width(&self) -> usize {
        self.width
    }

    #[inline]
    fn width_of(&self, remaining: usize) -> usize {
        let taken = self.pile_count - remaining;
        let max_m = self.m.map_or(1, |rule| rule.clamp_m(rule.get_max_m(taken), remaining));
        max_m.saturating_mul(self.count_starts(taken))
    }

    #[inline]
    fn cell(&self, &Position { start, end, m }: &Position) -> Option<(usize, usize)> {
        let (remaining, m) = (end.wrapping_sub(start), m.wrapping_sub(1));
        let start_count = self.pile_count.wrapping_sub(remaining).wrapping_add(1);
        let index = m.wrapping_mul(start_count).wrapping_add(start);
        Some((remaining, if self.is_two_ended { index } else { m }))
    }

    #[inline]
    fn state(&self, remaining: usize, index: usize) -> Option<Position> {
        let taken = self.pile_count.checked_sub(remaining)?;
        let start_count = self.count_starts(taken);
        let (m, offset) = match self.m {
            None => (index < start_count).then_some((1, index))?,
            Some(rule) => {
                // Engines call this for every move, so it divides only where it must.
                let (m, offset) = match self.is_two_ended {
                    true => (index / start_count + 1, index % start_count),
                    false => (index.wrapping_add(1), 0),
                };
                let is_reachable =
                    rule.next == Next::Last || m >= rule.start || rule.get_max_take(m) >= remaining;
                is_reachable.then_some((m, offset))?
            }
        };
        let start = if self.is_two_ended { offset } else { taken };
        Some(Position { start, end: start + remaining, m })
    }

    fn reach(&self) -> usize {
        self.reach
    }
}
