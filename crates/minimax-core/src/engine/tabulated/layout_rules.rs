//! Filling the layout of any game, move by move.

use std::ops::{Range, RangeInclusive};

use super::fill::{Filler, Job, NoIndex, create_filler, evaluate_cells};
use crate::{
    GridRules, Layout, MoveSink, RuleError, RuleResult, Score, Shape, ZeroSumGame,
    engine::scheduler::{Interruption, Worker},
    table::{
        cells::{CellView, TypedCells, select_width},
        numbering,
    },
    value::Fold,
};

pub(super) fn create_layout_filler<'g, G: ZeroSumGame, V: Fold>(
    game: &'g G,
    layout: impl Layout<G::State> + 'g,
) -> Box<dyn Filler + 'g> {
    create_filler(LayoutRules(game, layout), |rules, Job { shape, cells, batch, meter }| {
        let (LayoutRules(game, layout), cells) = (rules, cells.share_cells());
        batch.run_blocks(meter, &|positions, worker| {
            select_width!(cells => fill_layout::<G, V>(game, layout, shape, &cells, positions, worker))
        })
    })
}

/// The compiler hoists the reads of `game` and `layout` only if they are parameters.
#[inline(never)]
fn fill_layout<G: ZeroSumGame, V: Fold>(
    game: &G,
    layout: &impl Layout<G::State>,
    shape: &Shape,
    cells: &impl CellView,
    positions: Range<usize>,
    worker: &mut Worker,
) -> Result<(), Interruption> {
    evaluate_cells::<V>(&LayoutRules(game, layout), shape, cells, positions, worker, &mut NoIndex)
}

/// The [`GridRules`] that every game with a layout has.
struct LayoutRules<'g, G, L>(&'g G, L);

impl<G: ZeroSumGame, L: Layout<G::State>> GridRules for LayoutRules<'_, G, L> {
    type State = G::State;

    #[inline(always)]
    fn visit_states<E>(
        &self,
        shape: &Shape,
        positions: Range<usize>,
        visit: impl FnMut(usize, &G::State) -> Result<(), E>,
    ) -> Result<(), E> {
        numbering::visit_states(&self.1, shape, positions, visit)
    }

    #[inline(always)]
    fn add_moves(
        &self,
        shape: &Shape,
        state: &G::State,
        moves: &mut impl MoveSink,
    ) -> RuleResult<()> {
        // Not `try_for_each`: the optimiser leaves that of `Map` and `Chain` out of line, at twice the time.
        for mv in self.0.moves(state) {
            let edge = self.0.apply_move(state, mv);
            self.0.check_transition(state, &edge).map_err(|_| RuleError)?;
            let position = numbering::find_position(&self.1, shape, &edge.next);
            if moves.add_move(position, edge.gain, edge.again).is_break() {
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn terminal_payoff(&self, state: &G::State) -> RuleResult<Score> {
        Ok(self.0.terminal_payoff(state))
    }

    #[inline(always)]
    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        self.0.bounds()
    }
}
