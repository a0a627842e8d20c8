//! The loop that evaluates cells. It is the only part of a fill that is compiled for each game.

use std::{
    ops::{ControlFlow, Range},
    sync::atomic::Ordering::Relaxed,
};

use crate::{
    CellRange, GridRules, Meter, MoveSink, RangeEffect, Score, Shape,
    budget::PendingWork,
    engine::scheduler::{Batch, Interruption, Worker},
    game::break_if,
    table::cells::{CellView, Cells, SharedCells},
    value::{Bounds, Fold},
};

/// Receives successors. `None` stands for a move that has no cell, or that the rules cannot give.
pub(crate) type EdgeVisitor<'a> = &'a mut dyn FnMut(Option<CellRange>) -> ControlFlow<()>;

/// One batch of a table to fill, all earlier cells being filled.
pub(crate) struct Job<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) cells: &'a mut Cells,
    pub(crate) batch: Batch<'a>,
    pub(crate) meter: &'a mut Meter,
}

/// Rules and a method of evaluating them, as the driver sees them.
pub(crate) trait Filler: Send {
    /// Calls `visit` with the successors of the cell at `position`, if it is a state.
    fn visit_edges(&self, shape: &Shape, position: usize, visit: EdgeVisitor);

    /// Fills the batch of `job`, and returns the work.
    fn fill_batch(&mut self, job: Job) -> Result<u64, Interruption>;
}

/// The filler that evaluates `rules` with `fill`, which has the indexes that it needs.
pub(crate) fn create_filler<'g, R: GridRules + 'g>(
    rules: R,
    fill: impl FnMut(&R, Job) -> Result<u64, Interruption> + Send + 'g,
) -> Box<dyn Filler + 'g> {
    Box::new((rules, fill))
}

/// The filler that examines each move.
pub(crate) fn create_move_filler<'g, V: Fold>(rules: impl GridRules + 'g) -> Box<dyn Filler + 'g> {
    create_filler(rules, |rules, Job { shape, cells, batch, meter }| {
        let cells = cells.share_cells();
        batch.run_blocks(meter, &|positions, worker| {
            fill_cells::<V>(rules, shape, &cells, positions, worker, &mut NoIndex)
        })
    })
}

impl<R: GridRules, F: FnMut(&R, Job) -> Result<u64, Interruption> + Send> Filler for (R, F) {
    fn visit_edges(&self, shape: &Shape, position: usize, visit: EdgeVisitor) {
        let (rules, mut sink) = (&self.0, EdgeSink(visit));
        let add_moves = |_, state: &R::State| rules.add_moves(shape, state, &mut sink);
        if rules.visit_states(shape, position..position + 1, add_moves).is_err() {
            _ = sink.0(None);
        }
    }

    fn fill_batch(&mut self, job: Job) -> Result<u64, Interruption> {
        self.1(&self.0, job)
    }
}

struct EdgeSink<'a>(EdgeVisitor<'a>);

impl MoveSink for EdgeSink<'_> {
    fn add_move(&mut self, position: Option<usize>, _: Score, _: bool) -> ControlFlow<()> {
        self.0(position.map(CellRange::from_position))
    }

    fn add_range(&mut self, cells: Option<CellRange>, _: RangeEffect) -> ControlFlow<()> {
        self.0(cells)
    }

    fn add_parts(&mut self, mut parts: impl Iterator<Item = Option<usize>>) -> ControlFlow<()> {
        parts.try_for_each(|position| self.add_move(position, 0, false))
    }
}

/// A range of moves from the cell at `position`, which its `cells` precede.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) cells: CellRange,
    pub(crate) effect: RangeEffect,
    pub(crate) position: usize,
    pub(crate) worker: &'a Worker<'a>,
}

/// Finds the best move of a range without examining each.
pub(crate) trait RangeIndex {
    const IS_PRESENT: bool = true;

    /// The value of the best move of `query`, or `None` if one is unsolved. It adds the cells that it
    /// reads to `step_count`.
    fn find_best_value(&mut self, _query: Query, _step_count: &mut u64) -> Option<Score> {
        None
    }

    /// Records the value of the cell at a position, if it has one. The function gives that cell's gain
    /// as a successor, by gain index. Returns whether the batch must be repeated.
    fn finish_cell(
        &mut self,
        _: usize,
        _: Option<Score>,
        _: impl Fn(usize) -> Option<Score>,
    ) -> bool {
        false
    }
}

/// For rules whose ranges have no successor's gain.
pub(super) struct NoIndex;

impl RangeIndex for NoIndex {
    const IS_PRESENT: bool = false;
}

#[inline(never)]
pub(crate) fn fill_cells<V: Fold>(
    rules: &impl GridRules,
    shape: &Shape,
    cells: &SharedCells,
    positions: Range<usize>,
    worker: &mut Worker,
    index: &mut impl RangeIndex,
) -> Result<(), Interruption> {
    evaluate_cells::<V>(rules, shape, cells, positions, worker, index)
}

/// Evaluates the states at `positions`. One that needs an unsolved cell stays unsolved.
#[inline(always)]
pub(super) fn evaluate_cells<V: Fold>(
    rules: &impl GridRules,
    shape: &Shape,
    cells: &impl CellView,
    positions: Range<usize>,
    worker: &mut Worker,
    index: &mut impl RangeIndex,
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
            let mut moves = Evaluation::<V, _, _> {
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
                (true, 0) => match rules.terminal_payoff(state) {
                    Ok(payoff) => bounds.finish_state::<V>(None, || payoff).ok(),
                    Err(_) => None,
                },
                (false, _) => {
                    std::hint::cold_path();
                    None
                }
            };
            if let Some(value) = value {
                cells.store_value(position, value).ok_or(Interruption::CellOverflow(value))?;
            }
            let get_gain = |gain_index| rules.get_successor_gain(gain_index, state).ok();
            if index.finish_cell(position, value, get_gain) {
                return Err(Interruption::Retry);
            }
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
        let wait = || wait_for_value(self.cells, self.worker, position, self.position);
        self.cells.get_value(position).or_else(wait)
    }

    #[inline(always)]
    fn add_value(&mut self, move_value: Option<Score>) -> ControlFlow<()> {
        let Some(move_value) = move_value else {
            std::hint::cold_path();
            self.has_failed = true;
            return ControlFlow::Break(());
        };
        V::add_move(&mut self.accumulator, move_value);
        break_if(self.bounds.is_cutoff(move_value))
    }
}

/// The value of `cell`, once its worker has finished it. Those from `end` on have none yet.
#[cold]
#[inline(never)]
fn wait_for_value(cells: &dyn CellView, worker: &Worker, cell: usize, end: usize) -> Option<Score> {
    (cell < end)
        .then(|| worker.wait_for_cells(cell..cell + 1, &|| cells.get_value(cell).is_some()))?;
    cells.get_value(cell)
}

impl<V: Fold, I: RangeIndex, C: CellView> MoveSink for Evaluation<'_, V, I, C> {
    #[inline(always)]
    fn add_move(&mut self, position: Option<usize>, gain: Score, again: bool) -> ControlFlow<()> {
        self.step_count += 1;
        let value = self.read_value(position);
        self.add_value(value.and_then(|value| V::compute_move_value(gain, again, value).ok()))
    }

    #[inline(always)]
    fn add_range(&mut self, cells: Option<CellRange>, effect: RangeEffect) -> ControlFlow<()> {
        let Self { position, worker, .. } = *self;
        let Some(cells) = cells.filter(|cells| cells.high < position) else {
            return self.add_value(None);
        };
        if !I::IS_PRESENT {
            let add_move = |cell| self.add_move(Some(cell), effect.gain, effect.again);
            return cells.iter_positions().try_for_each(add_move);
        }
        let query = Query { cells, effect, position, worker };
        let value = self.index.find_best_value(query, &mut self.step_count);
        self.add_value(value)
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
