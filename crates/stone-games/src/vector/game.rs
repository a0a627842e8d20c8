//! Any vector rules as a game.

use std::ops::RangeInclusive;

use minimax_core::{Engine, Grid, Layout, Score, Transition, ZeroSumGame, general_engines};

use super::{Sieve, Vector, VectorRule, components::VectorCodec, solver::MAX_STATE_COUNT};
use crate::SetupError;

/// One to four heaps under some [`VectorRule`]s. The value is 1 for a win and −1 for a loss.
///
/// A state is the sizes of the heaps, and a move is the amounts that it takes. Moves are in the order
/// of the rules, with larger multiples first.
///
/// ```
/// # use stone_games::{Sieve, VectorGame, minimax_core::Engine};
/// let rules = ["k,0".parse()?, "0,k".parse()?, "k,k".parse()?];
/// let wythoff = VectorGame::new(rules, &[4, 6])?;
/// assert_eq!(Sieve.solve(&wythoff)?.best_moves()?, ["1,1".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct VectorGame {
    pub(super) rules: Vec<VectorRule>,
    /// For each rule, the earlier rules that may allow the same moves.
    parallel_rules: Vec<Vec<VectorRule>>,
    heaps: Vector,
    is_misere: bool,
}

impl VectorGame {
    /// Normal play: whoever cannot move loses.
    ///
    /// # Errors
    /// [`SetupError::HeapCount`] or [`SetupError::VectorLength`].
    pub fn new(rules: impl Into<Vec<VectorRule>>, heaps: &[u64]) -> Result<Self, SetupError> {
        let (rules, heaps) = (rules.into(), Vector::new(heaps)?);
        if let Some(rule) = rules.iter().find(|rule| rule.count_heaps() != heaps.len()) {
            return Err(SetupError::VectorLength {
                rule: rule.to_string(),
                heap_count: heaps.len(),
            });
        }
        let list_parallel_rules = |(index, rule): (usize, &VectorRule)| {
            rules[..index].iter().copied().filter(|earlier| earlier.is_parallel_to(rule)).collect()
        };
        let parallel_rules = rules.iter().enumerate().map(list_parallel_rules).collect();
        Ok(Self { rules, parallel_rules, heaps, is_misere: false })
    }

    /// Misère play: whoever cannot move wins.
    #[must_use]
    pub fn misere(self) -> Self {
        Self { is_misere: true, ..self }
    }

    /// Whether this is misère play.
    pub fn is_misere(&self) -> bool {
        self.is_misere
    }

    /// The distinct moves with the multiples that `list_multiples` gives for each rule and its index.
    #[inline]
    pub(super) fn iter_moves<I: IntoIterator<Item = u64>>(
        &self,
        list_multiples: impl Fn(usize, &VectorRule) -> I,
    ) -> impl Iterator<Item = Vector> {
        let rules = self.rules.iter().zip(&self.parallel_rules).enumerate();
        rules.flat_map(move |(index, (rule, parallel_rules))| {
            let takes =
                list_multiples(index, rule).into_iter().map(|multiple| rule.scale_step(multiple));
            takes.filter(|take| !parallel_rules.iter().any(|earlier| earlier.allows_take(take)))
        })
    }
}

impl ZeroSumGame for VectorGame {
    type State = Vector;
    type Move = Vector;

    fn initial_state(&self) -> Vector {
        self.heaps
    }

    #[inline]
    fn moves(&self, heaps: &Vector) -> impl Iterator<Item = Vector> {
        self.iter_moves(|_, rule| (0..rule.get_max_multiple(heaps)).rev().map(|index| index + 1))
    }

    #[inline]
    fn transition(&self, heaps: &Vector, take: &Vector) -> Transition<Vector> {
        Transition::to(heaps.combine_with(*take, u64::saturating_sub))
    }

    fn terminal_payoff(&self, _: &Vector) -> Score {
        if self.is_misere { 1 } else { -1 }
    }

    fn layout(&self) -> Option<impl Layout<Vector>> {
        Some(Grid::from_codec(self.heaps, VectorCodec(self.heaps.length)))
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        Some(-1..=1)
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        let mut engines: Vec<Box<dyn Engine<Self>>> = vec![Box::new(Sieve)];
        // A search would delay the sieve's refusal indefinitely.
        if self.heaps.count_dominated() <= MAX_STATE_COUNT {
            engines.extend(general_engines(self));
        }
        engines
    }

    fn is_legal(&self, heaps: &Vector, take: &Vector) -> bool {
        heaps.dominates(take) && self.rules.iter().any(|rule| rule.allows_take(take))
    }
}
