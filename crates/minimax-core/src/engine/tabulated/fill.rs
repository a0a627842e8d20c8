//! The loop that evaluates cells. It is the only part of a fill that is compiled for each game.

use std::{
    marker::PhantomData,
    ops::{ControlFlow, Range},
    sync::atomic::Ordering::Relaxed,
};

use crate::{
    CellRange, GridRules, Meter, MoveSink, Score, Shape,
    budget::PendingWork,
    engine::scheduler::{Batch, Interruption, Worker},
    table::cells::{CellView, Cells, SharedCells},
    value::{Bounds, Fold},
};

/// Receives successors. `None` stands for a move that has no cell, or that the rules cannot give.
pub(crate) type EdgeVisitor<'a> = &'a mut dyn FnMut(Option<CellRange>) -> ControlFlow<()>;

/// Rules and a method of evaluating them, as the driver sees them.
pub(crate) trait Filler: Send {
    /// Calls `visit` with the successors of the cell at `position`, if it is a state.
    fn visit_edges(&self, shape: &Shape, position: usize, visit: EdgeVisitor);

    /// Fills `batch`, all earlier cells being filled, and returns the work.
    fn fill_batch(
        &mut self,
        shape: &Shape,
        cells: &mut Cells,
        batch: &mut Batch,
        meter: &mut Meter,
    ) -> Result<u64, Interruption>;
}

/// The filler that examines each move.
pub(crate) struct MoveFiller<R, V>(pub(crate) R, pub(crate) PhantomData<fn() -> V>);

impl<R: GridRules, V: Fold> Filler for MoveFiller<R, V> {
    fn visit_edges(&self, shape: &Shape, position: usize, visit: EdgeVisitor) {
        visit_edges(&self.0, shape, position, visit);
    }

    fn fill_batch(
        &mut self,
        shape: &Shape,
        cells: &mut Cells,
        batch: &mut Batch,
        meter: &mut Meter,
    ) -> Result<u64, Interruption> {
        let cells = cells.share_cells();
        batch.run_blocks(meter, &|positions, worker| {
            fill_cells::<R, V, _>(&self.0, shape, &cells, positions, worker, &mut NoIndex)
        })
    }
}

pub(crate) fn visit_edges(
    rules: &impl GridRules,
    shape: &Shape,
    position: usize,
    visit: EdgeVisitor,
) {
    struct EdgeSink<'a>(EdgeVisitor<'a>);
    impl MoveSink for EdgeSink<'_> {
        fn add_move(&mut self, position: Option<usize>, _: Score, _: bool) -> ControlFlow<()> {
            self.0(position.map(CellRange::from_position))
        }
        fn add_range(
            &mut self,
            cells: Option<CellRange>,
            _: Score,
            _: bool,
            _: usize,
        ) -> ControlFlow<()> {
            self.0(cells)
        }
        fn add_parts(
            &mut self,
            mut positions: impl Iterator<Item = Option<usize>>,
        ) -> ControlFlow<()> {
            positions.try_for_each(|position| self.add_move(position, 0, false))
        }
    }
    let mut sink = EdgeSink(visit);
    let result = rules.visit_states(shape, position..position + 1, |_, state| {
        rules.add_moves(shape, state, &mut sink)
    });
    if result.is_err() {
        _ = sink.0(None);
    }
}

/// Finds the best move of a range without examining each.
pub(crate) trait RangeIndex {
    const IS_PRESENT: bool = true;

    /// The value of the best move to `cells`, which precede `position`, or `None` if one is unsolved.
    /// `effect` is the gain, the extra turn and the gain index. It adds the cells that it reads to
    /// `step_count`.
    fn find_best_value(
        &mut self,
        cells: CellRange,
        effect: (Score, bool, usize),
        position: usize,
        worker: &Worker,
        step_count: &mut u64,
    ) -> Option<Score>;

    /// Records the `value` of the cell at `position`, if it has one.
    fn finish_cell(
        &mut self,
        position: usize,
        value: Option<Score>,
        get_successor_gain: impl Fn(usize) -> Option<Score>,
    ) -> Result<(), Interruption>;
}

/// For rules whose ranges have no successor's gain.
pub(super) struct NoIndex;

impl RangeIndex for NoIndex {
    const IS_PRESENT: bool = false;

    fn find_best_value(
        &mut self,
        _: CellRange,
        _: (Score, bool, usize),
        _: usize,
        _: &Worker,
        _: &mut u64,
    ) -> Option<Score> {
        None
    }

    #[inline(always)]
    fn finish_cell(
        &mut self,
        _: usize,
        _: Option<Score>,
        _: impl Fn(usize) -> Option<Score>,
    ) -> Result<(), Interruption> {
        Ok(())
    }
}

#[inline(never)]
pub(crate) fn fill_cells<R: GridRules, V: Fold, I: RangeIndex>(
    rules: &R,
    shape: &Shape,
    cells: &SharedCells,
    positions: Range<usize>,
    worker: &mut Worker,
    index: &mut I,
) -> Result<(), Interruption> {
    evaluate_cells::<R, V, I, _>(rules, shape, cells, positions, worker, index)
}

/// Evaluates the states at `positions`. One that needs an unsolved cell stays unsolved.
#[inline(always)]
pub(super) fn evaluate_cells<R: GridRules, V: Fold, I: RangeIndex, C: CellView>(
    rules: &R,
    shape: &Shape,
    cells: &C,
    positions: Range<usize>,
    worker: &mut Worker,
    index: &mut I,
) -> Result<(), Interruption> {
    let bounds = Bounds::new::<V>(rules.bounds());
    let current_cell = worker.current_cell();
    let mut work = PendingWork::new(&worker.meter);
    rules.visit_states(
        shape,
        positions,
        #[inline(always)]
        |position, state| {
            current_cell.store(position, Relaxed);
            let mut moves = Evaluation::<V, I, C> {
                cells,
                worker,
                index,
                position,
                bounds,
                accumulator: V::EMPTY,
                step_count: 0,
                has_failed: false,
            };
            let is_complete =
                rules.add_moves(shape, state, &mut moves).is_ok() && !moves.has_failed;
            let Evaluation { accumulator, step_count, .. } = moves;
            let value = match (is_complete, step_count) {
                (true, 1..) => bounds.finish_state::<V>(Some(&accumulator), || 0).ok(),
                (true, 0) => rules
                    .terminal_payoff(state)
                    .ok()
                    .and_then(|payoff| bounds.finish_state::<V>(None, || payoff).ok()),
                (false, _) => {
                    std::hint::cold_path();
                    None
                }
            };
            if let Some(value) = value {
                cells.store_value(position, value).ok_or(Interruption::CellOverflow(value))?;
            }
            index.finish_cell(position, value, |gain_index| {
                rules.get_successor_gain(gain_index, state).ok()
            })?;
            if work.add_state(value.is_some(), step_count) {
                work.flush_work(&mut worker.meter)?;
            }
            Ok::<_, Interruption>(())
        },
    )?;
    Ok(work.flush_work(&mut worker.meter)?)
}

/// The moves of the state at `position`, as far as they are added.
struct Evaluation<'a, V: Fold, I, C> {
    cells: &'a C,
    worker: &'a Worker<'a>,
    index: &'a mut I,
    position: usize,
    bounds: Bounds,
    accumulator: V::Accumulator,
    step_count: u64,
    has_failed: bool,
}

impl<V: Fold, I, C: CellView> Evaluation<'_, V, I, C> {
    #[inline(always)]
    fn read_value(&self, position: Option<usize>) -> Option<Score> {
        let position = position?;
        self.cells
            .get_value(position)
            .or_else(|| wait_for_value(self.cells, self.worker, position, self.position))
    }

    #[inline(always)]
    fn add_value(&mut self, move_value: Option<Score>) -> ControlFlow<()> {
        let Some(move_value) = move_value else {
            std::hint::cold_path();
            self.has_failed = true;
            return ControlFlow::Break(());
        };
        V::add_move(&mut self.accumulator, move_value);
        if self.bounds.is_cutoff(move_value) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

#[cold]
#[inline(never)]
fn wait_for_value(
    cells: &dyn CellView,
    worker: &Worker,
    position: usize,
    own_position: usize,
) -> Option<Score> {
    if position >= own_position {
        return None;
    }
    worker.wait_for_cells(position..position + 1, &|| cells.get_value(position).is_some());
    cells.get_value(position)
}

impl<V: Fold, I: RangeIndex, C: CellView> MoveSink for Evaluation<'_, V, I, C> {
    #[inline(always)]
    fn add_move(&mut self, position: Option<usize>, gain: Score, again: bool) -> ControlFlow<()> {
        self.step_count += 1;
        let value = self.read_value(position);
        self.add_value(value.and_then(|value| V::compute_move_value(gain, again, value).ok()))
    }

    #[inline(always)]
    fn add_range(
        &mut self,
        cells: Option<CellRange>,
        gain: Score,
        again: bool,
        gain_index: usize,
    ) -> ControlFlow<()> {
        match cells.filter(|cells| cells.high < self.position) {
            Some(cells) if I::IS_PRESENT => {
                let value = self.index.find_best_value(
                    cells,
                    (gain, again, gain_index),
                    self.position,
                    self.worker,
                    &mut self.step_count,
                );
                self.add_value(value)
            }
            Some(cells) => cells
                .iter_positions()
                .try_for_each(|position| self.add_move(Some(position), gain, again)),
            None => self.add_value(None),
        }
    }

    #[inline(always)]
    fn add_parts(&mut self, positions: impl Iterator<Item = Option<usize>>) -> ControlFlow<()> {
        self.step_count += 1;
        let mut sum = 0;
        for position in positions {
            let Some(value) = self.read_value(position) else { return self.add_value(None) };
            sum ^= value;
        }
        self.add_value(Some(sum))
    }
}
