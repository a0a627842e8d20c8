//! A range game, as the range-query engine sees it.

use std::{
    marker::PhantomData,
    ops::{Range, RangeInclusive},
};

use super::{Moves, RangeGame, RangeState, moves::Target};
use crate::{
    Bytes, Codec, Engine, GridRules, MoveSink, RuleError, Score, Shape, Solver,
    adapter::scoring::Scoring, engine::create_range_solver, table::numbering,
};

/// A table that was not asked for and has more cells than this is worth a short search first.
const TRIAL_CELL_COUNT: usize = 1 << 26;
/// The memory and the moves that limit that search.
const TRIAL_LIMITS: (Bytes, u64) = (Bytes(1 << 18), 1 << 18);

pub(super) struct RangeQuery;

impl<S, F, K, H, P, T> Engine<RangeGame<S, F, K, H, P, T>> for RangeQuery
where
    S: RangeState,
    F: Fn(S, &mut Moves<S, K>) + Sync,
    K: Scoring<S>,
    H: Fn(S) -> Score + Sync,
    P: Fn(S) -> Score + Sync,
    T: Codec<S>,
{
    fn name(&self) -> &'static str {
        "range-query"
    }

    fn create_solver<'g>(
        &self,
        game: &'g RangeGame<S, F, K, H, P, T>,
    ) -> Box<dyn Solver<RangeGame<S, F, K, H, P, T>> + 'g> {
        create_range_solver(game, &game.grid, Rules(game), false)
    }

    fn limit_trial(&self, game: &RangeGame<S, F, K, H, P, T>) -> Option<(Bytes, u64)> {
        (!game.has_grid && numbering::make_shape(&game.grid).cell_count > TRIAL_CELL_COUNT)
            .then_some(TRIAL_LIMITS)
    }
}

pub(super) struct Rules<'g, G>(pub(super) &'g G);

impl<S, F, K, H, P, T> GridRules for Rules<'_, RangeGame<S, F, K, H, P, T>>
where
    S: RangeState,
    F: Fn(S, &mut Moves<S, K>) + Sync,
    K: Scoring<S>,
    H: Fn(S) -> Score + Sync,
    P: Fn(S) -> Score + Sync,
    T: Codec<S>,
{
    type State = S;

    #[inline(always)]
    fn visit_states<E>(
        &self,
        shape: &Shape,
        positions: Range<usize>,
        visit: impl FnMut(usize, &S) -> Result<(), E>,
    ) -> Result<(), E> {
        numbering::visit_states(&self.0.grid, shape, positions, visit)
    }

    #[inline(always)]
    fn add_moves(
        &self,
        shape: &Shape,
        &state: &S,
        moves: &mut impl MoveSink,
    ) -> Result<(), RuleError> {
        let mut add_range = |cells, gain, again| moves.add_range(cells, gain, again, 0);
        (self.0.add_moves)(
            state,
            &mut Moves { target: Target::Visitor(shape, &mut add_range), types: PhantomData },
        );
        Ok(())
    }

    #[inline(always)]
    fn terminal_payoff(&self, &state: &S) -> Result<Score, RuleError> {
        Ok((self.0.get_payoff)(state))
    }

    #[inline(always)]
    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        K::BOUNDS
    }

    #[inline(always)]
    fn get_successor_gain(&self, _: usize, &successor: &S) -> Result<Score, RuleError> {
        Ok((self.0.get_successor_gain)(successor))
    }
}
