//! Any row rules as a game.

use minimax_core::{Engine, Layout, Score, Transition, ZeroSumGame};

use super::{
    Ends, Next, OnARow, Position, RowRules, Scoring, Take, layout::RowLayout, row_engines,
};
use crate::{Piles, SetupError};

/// A row of piles under any [`RowRules`].
///
/// Its moves come in this order: from the left, from the right, then split; each by ascending count.
#[derive(Clone, Debug)]
pub struct RowGame {
    rules: RowRules,
    piles: Piles,
}

impl RowGame {
    /// Creates the game. It fails if the piles are so large that a total could overflow.
    pub fn new(
        rules: RowRules,
        piles: impl TryInto<Piles, Error: Into<SetupError>>,
    ) -> Result<Self, SetupError> {
        let piles = piles.try_into().map_err(Into::into)?;
        let max_total = u128::from(piles.magnitude) * piles.len() as u128;
        if rules.scoring == Scoring::Rest && max_total >= 1 << 63 {
            return Err(SetupError::RestOverflows);
        }
        Ok(Self { rules, piles })
    }
}

impl ZeroSumGame for RowGame {
    type State = Position;
    type Move = Take;

    fn initial_state(&self) -> Position {
        let end = self.piles.len();
        Position { start: 0, end, m: self.rules.m.map_or(1, |rule| rule.clamp_m(rule.start, end)) }
    }

    #[inline(always)]
    fn moves(&self, position: &Position) -> impl Iterator<Item = Take> {
        let RowRules { ends, counts, m, .. } = &self.rules;
        // A position that is not within the row has no move.
        let remaining =
            if position.end <= self.piles.len() { position.count_remaining() } else { 0 };
        let max_take = m.map_or(remaining, |rule| rule.get_max_take(position.m).min(remaining));
        // Taking all remaining piles is one move, from the left.
        let max_partial_take = max_take.min(remaining.saturating_sub(1));
        let iter_counts = |is_allowed: bool, limit: usize| {
            counts.iter_up_to(if is_allowed { limit as u64 } else { 0 }).map(|count| count as usize)
        };
        let splits = iter_counts(*ends == Ends::Both, max_partial_take)
            .flat_map(|count| (1..count).map(move |left| Take { left, right: count - left }));
        (iter_counts(true, max_take).map(Take::from_left))
            .chain(iter_counts(*ends != Ends::Front, max_partial_take).map(Take::from_right))
            .chain(splits)
    }

    #[inline(always)]
    fn transition(&self, position: &Position, take: &Take) -> Transition<Position> {
        let (start, end) = (position.start + take.left, position.end - take.right);
        let m = self.rules.m.map_or(1, |rule| {
            let min_m = if rule.next == Next::Max { position.m } else { 1 };
            rule.clamp_m(min_m.max(take.left + take.right), end - start)
        });
        let rest = self.piles.sum(start..end);
        let gain = match self.rules.scoring {
            Scoring::Taken => self.piles.sum(position.start..position.end) - rest,
            Scoring::Rest => rest,
        };
        Transition::to(Position { start, end, m }).gaining(gain)
    }

    fn terminal_payoff(&self, _: &Position) -> Score {
        0
    }

    fn layout(&self) -> Option<impl Layout<Position>> {
        Some(RowLayout::new(&self.rules, self.piles.len()))
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        row_engines(self)
    }
}

impl OnARow for RowGame {
    fn get_piles(&self) -> &Piles {
        &self.piles
    }
    fn get_rules(&self) -> RowRules {
        self.rules.clone()
    }
    fn get_position(&self, position: &Position) -> Position {
        *position
    }
    fn get_take(&self, take: &Take) -> Take {
        *take
    }
}
