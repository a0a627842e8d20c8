//! The rules of a row game, as checked data.

use std::str::FromStr;

use crate::{
    Counts, SetupError,
    counts::{parse_count, split_range, strip_brackets},
};

/// Where a move takes its piles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    /// From the front.
    Front,
    /// From one end, which the mover chooses.
    Either,
    /// From both ends, in any split.
    Both,
}

/// What M becomes after a move that takes X piles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// max(M, X).
    Max,
    /// X.
    Last,
}

/// What the mover scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// The piles taken.
    Taken,
    /// The piles that remain after the move.
    Rest,
}

/// The rules of a game on a row of piles. It ends when the mover has no move, and piles that are
/// left count for neither player.
///
/// Start from the number of piles that a move takes, parsed from `1..3`, `1,3,4`, `any` or `1..2M`. Piles come
/// from the front and score for whoever takes them, by default.
///
/// ```
/// # use stone_games::{Ends, Next, RowRules};
/// let coin_game = "1..2M".parse::<RowRules>()?.next(Next::Last)?;
/// let two_sided = RowRules::up_to_m(2)?.from(Ends::Either);
/// # Ok::<(), stone_games::SetupError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowRules {
    pub(crate) ends: Ends,
    pub(crate) counts: Counts,
    pub(crate) m: Option<MRule>,
    pub(crate) scoring: Scoring,
}

/// A move takes at most `factor` × M piles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MRule {
    pub(crate) factor: usize,
    pub(crate) next: Next,
    pub(crate) start: usize,
}

impl RowRules {
    /// The rules of [`StoneGameII`](crate::StoneGameII).
    pub const STONE_GAME_II: Self = Self::with_m(Ends::Front, 2);
    /// The rules of [`StoneGameIII`](crate::StoneGameIII).
    pub const STONE_GAME_III: Self = Self::new(Counts::from_max(3));
    /// The rules of [`TwoSided`](crate::TwoSided).
    pub const TWO_SIDED: Self = Self::with_m(Ends::Either, 2);

    /// A move takes one of `counts` piles.
    pub const fn new(counts: Counts) -> Self {
        Self { ends: Ends::Front, counts, m: None, scoring: Scoring::Taken }
    }

    /// A move takes 1 to `factor` × M piles. M starts at 1 and follows [`Next::Max`]. It fails if
    /// `factor` is 0.
    pub fn up_to_m(factor: usize) -> Result<Self, SetupError> {
        let rules = (factor > 0).then(|| Self::with_m(Ends::Front, factor));
        rules.ok_or(SetupError::Rule("the factor of M must be at least 1"))
    }

    const fn with_m(ends: Ends, factor: usize) -> Self {
        let m = Some(MRule { factor, next: Next::Max, start: 1 });
        Self { ends, counts: Counts::ANY, m, scoring: Scoring::Taken }
    }

    /// Sets where piles are taken.
    #[must_use]
    pub fn from(self, ends: Ends) -> Self {
        Self { ends, ..self }
    }

    /// Sets what the mover scores.
    #[must_use]
    pub fn score(self, scoring: Scoring) -> Self {
        Self { scoring, ..self }
    }

    /// Sets how M changes. It fails if the rules have no M.
    pub fn next(self, next: Next) -> Result<Self, SetupError> {
        Ok(Self { m: Some(MRule { next, ..self.get_m_rule()? }), ..self })
    }

    /// Sets M for the first move. It fails if the rules have no M, or `start` is 0.
    pub fn start_m(self, start: usize) -> Result<Self, SetupError> {
        let rules = Self { m: Some(MRule { start, ..self.get_m_rule()? }), ..self };
        (start > 0).then_some(rules).ok_or(SetupError::Rule("M must start at 1 or more"))
    }

    fn get_m_rule(&self) -> Result<MRule, SetupError> {
        self.m.ok_or(SetupError::Rule("this requires a take of the form 1..kM, such as 1..2M"))
    }

    /// Where piles are taken.
    pub fn get_ends(&self) -> Ends {
        self.ends
    }

    /// Whether a position's M matters.
    pub fn has_m(&self) -> bool {
        self.m.is_some()
    }

    /// Whether the two totals always add up to the whole row, so that they follow from the margin.
    pub fn is_constant_sum(&self) -> bool {
        self.scoring == Scoring::Taken && self.counts.min == 1
    }

    /// A bound on the piles that one move takes from a row of `pile_count`, once `taken` are gone.
    pub(crate) fn get_take_bound(&self, pile_count: usize, taken: usize) -> usize {
        let max_take_for_m = self.m.map_or(usize::MAX, |m| m.get_max_take(m.get_max_m(taken)));
        (self.counts.max.min((pile_count - taken) as u64) as usize).min(max_take_for_m)
    }
}

impl MRule {
    /// The maximum number of piles that `m` allows.
    #[inline]
    pub(crate) fn get_max_take(self, m: usize) -> usize {
        self.factor.saturating_mul(m)
    }

    /// Limits `m` to the value that allows taking all `remaining` piles.
    #[inline]
    pub(crate) fn clamp_m(self, m: usize, remaining: usize) -> usize {
        if self.get_max_take(m) > remaining { remaining.div_ceil(self.factor).max(1) } else { m }
    }

    /// A bound on M once `taken` piles are gone, which every move within it keeps. M grows by at
    /// most (k − 1)/k for each pile that a move takes.
    #[inline]
    pub(crate) fn get_max_m(self, taken: usize) -> usize {
        self.start.saturating_add(taken - taken.div_ceil(self.factor))
    }

    /// The minimum number of piles taken for which [`get_max_m`](Self::get_max_m) allows `m`.
    pub(crate) fn get_min_taken(self, m: usize) -> usize {
        match (m.saturating_sub(self.start), self.factor) {
            (0, _) => 0,
            (_, 1) => usize::MAX,
            (growth, factor) => growth.saturating_add(growth.div_ceil(factor - 1)),
        }
    }
}

impl FromStr for RowRules {
    type Err = SetupError;

    fn from_str(take: &str) -> Result<Self, SetupError> {
        let Some(prefix) = strip_brackets(take).strip_suffix(['M', 'm']) else {
            return take.parse().map(Self::new);
        };
        let factor = split_range(prefix).filter(|(min, _)| min.trim() == "1");
        let factor = factor.and_then(|(_, factor)| match factor.trim().trim_end_matches('*') {
            "" => Some(1),
            digits => parse_count(digits).ok()?.try_into().ok(),
        });
        Self::up_to_m(factor.ok_or(SetupError::Rule("expected 1..kM, such as 1..M or 1..2M"))?)
    }
}
