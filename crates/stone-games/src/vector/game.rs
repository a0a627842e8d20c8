//! Any vector rules as a game.

use std::ops::RangeInclusive;

use minimax_core::{
    BoxedSolver, Engine, Grid, Layout, Score, Transition, ZeroSumGame, general_engines,
};

use super::{
    Vector, VectorRule,
    components::VectorCodec,
    rule::VectorRules,
    solver::{MAX_STATE_COUNT, create_sieve_solver},
};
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
    rules: VectorRules,
}

impl VectorGame {
    /// Normal play: whoever cannot move loses. It fails with [`SetupError::HeapCount`] or
    /// [`SetupError::VectorLength`].
    pub fn new(rules: impl Into<Vec<VectorRule>>, heaps: &[u64]) -> Result<Self, SetupError> {
        let (rules, heaps) = (rules.into(), Vector::new(heaps)?);
        if let Some(rule) = rules.iter().find(|rule| rule.count_heaps() != heaps.len()) {
            let (rule, heap_count) = (rule.to_string(), heaps.len());
            return Err(SetupError::VectorLength { rule, heap_count });
        }
        Ok(Self { rules: VectorRules::new(rules, heaps) })
    }

    /// Misère play: whoever cannot move wins.
    #[must_use]
    pub fn misere(self) -> Self {
        Self { rules: VectorRules { is_misere: true, ..self.rules } }
    }

    /// Whether this is misère play.
    pub fn is_misere(&self) -> bool {
        self.rules.is_misere
    }
}

impl ZeroSumGame for VectorGame {
    type State = Vector;
    type Move = Vector;

    fn initial_state(&self) -> Vector {
        self.rules.heaps
    }

    #[inline]
    fn moves(&self, heaps: &Vector) -> impl Iterator<Item = Vector> {
        self.rules.iter_all_moves(heaps)
    }

    #[inline]
    fn transition(&self, heaps: &Vector, take: &Vector) -> Transition<Vector> {
        Transition::to(heaps.combine_with(*take, u64::saturating_sub))
    }

    fn terminal_payoff(&self, _: &Vector) -> Score {
        if self.rules.is_misere { 1 } else { -1 }
    }

    fn layout(&self) -> Option<impl Layout<Vector>> {
        Some(Grid::from_codec(self.rules.heaps, VectorCodec(self.rules.heaps.length)))
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        Some(-1..=1)
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        let mut engines: Vec<Box<dyn Engine<Self>>> = vec![Box::new(Sieve)];
        // A search would delay the sieve's refusal indefinitely.
        if self.rules.heaps.count_dominated() <= MAX_STATE_COUNT {
            engines.extend(general_engines(self));
        }
        engines
    }

    fn is_legal(&self, heaps: &Vector, take: &Vector) -> bool {
        heaps.dominates(take) && self.rules.list.iter().any(|rule| rule.allows_take(take))
    }
}

/// Solves a [`VectorGame`] for every state up to its heaps, 64 states at a time, and stores only the
/// losing ones. It refuses more than 2^44 states. In the statistics, 64 moves by one rule count as one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sieve;

impl Engine<VectorGame> for Sieve {
    fn name(&self) -> &'static str {
        "sieve"
    }

    fn create_solver<'g>(&self, game: &'g VectorGame) -> BoxedSolver<'g, VectorGame> {
        create_sieve_solver(&game.rules)
    }
}
