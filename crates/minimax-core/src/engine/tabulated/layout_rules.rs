//! Filling the layout of any game, move by move.

use std::{
    marker::PhantomData,
    ops::{Range, RangeInclusive},
};

use super::fill::{EdgeVisitor, Filler, NoIndex, evaluate_cells, visit_edges};
use crate::{
    Error, GridRules, Layout, Meter, MoveSink, RuleError, Score, Shape, ZeroSumGame,
    engine::scheduler::{Batch, Interruption, Worker},
    table::{
        cells::{AnyTypedCells, CellView, Cells},
        numbering,
    },
    value::Fold,
};

pub(super) struct LayoutFiller<'g, G, L, V>(
    pub(super) &'g G,
    pub(super) L,
    pub(super) PhantomData<fn() -> V>,
);

impl<G: ZeroSumGame, L: Layout<G::State>, V: Fold> Filler for LayoutFiller<'_, G, L, V> {
    fn visit_edges(&self, shape: &Shape, position: usize, visit: EdgeVisitor) {
        visit_edges(&LayoutRules(self.0, &self.1), shape, position, visit);
    }

    fn fill_batch(
        &mut self,
        shape: &Shape,
        cells: &mut Cells,
        batch: &mut Batch,
        meter: &mut Meter,
    ) -> Result<u64, Interruption> {
        let cells = cells.share_cells().select_width();
        let Self(game, layout, _) = &*self;
        batch.run_blocks(meter, &|positions, worker| match &cells {
            AnyTypedCells::One(cells) => {
                fill_layout::<G, L, V, _>(game, layout, shape, cells, positions, worker)
            }
            AnyTypedCells::Two(cells) => {
                fill_layout::<G, L, V, _>(game, layout, shape, cells, positions, worker)
            }
            AnyTypedCells::Four(cells) => {
                fill_layout::<G, L, V, _>(game, layout, shape, cells, positions, worker)
            }
            AnyTypedCells::Eight(cells) => {
                fill_layout::<G, L, V, _>(game, layout, shape, cells, positions, worker)
            }
        })
    }
}

/// The compiler hoists the reads of `game` and `layout` only if they are parameters.
#[inline(never)]
fn fill_layout<G: ZeroSumGame, L: Layout<G::State>, V: Fold, C: CellView>(
    game: &G,
    layout: &L,
    shape: &Shape,
    cells: &C,
    positions: Range<usize>,
    worker: &mut Worker,
) -> Result<(), Interruption> {
    evaluate_cells::<_, V, _, _>(
        &LayoutRules(game, layout),
        shape,
        cells,
        positions,
        worker,
        &mut NoIndex,
    )
}

/// The [`GridRules`] that every game with a layout has.
struct LayoutRules<'g, G, L>(&'g G, &'g L);

impl<G: ZeroSumGame, L: Layout<G::State>> GridRules for LayoutRules<'_, G, L> {
    type State = G::State;

    #[inline(always)]
    fn visit_states<E>(
        &self,
        shape: &Shape,
        positions: Range<usize>,
        visit: impl FnMut(usize, &G::State) -> Result<(), E>,
    ) -> Result<(), E> {
        numbering::visit_states(self.1, shape, positions, visit)
    }

    #[inline(always)]
    fn add_moves(
        &self,
        shape: &Shape,
        state: &G::State,
        moves: &mut impl MoveSink,
    ) -> Result<(), RuleError> {
        // Not `try_for_each`: the optimiser leaves that of `Map` and `Chain` out of line, at twice the time.
        for mv in self.0.moves(state) {
            let edge = self.0.apply_move(state, mv);
            self.0.check_transition(state, &edge).map_err(|_: Error| RuleError)?;
            if moves
                .add_move(
                    numbering::find_position(self.1, shape, &edge.next),
                    edge.gain,
                    edge.again,
                )
                .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn terminal_payoff(&self, state: &G::State) -> Result<Score, RuleError> {
        Ok(self.0.terminal_payoff(state))
    }

    #[inline(always)]
    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        self.0.bounds()
    }
}
