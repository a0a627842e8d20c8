//! A compiled program as the rules of a dense table.

use std::ops::{ControlFlow, Range, RangeInclusive};

use minimax_core::{GridRules, MoveSink, RangeEffect, RuleError, RuleResult, Score, Shape};

use crate::{Extent, Fields, MAX_FIELD_COUNT, Program, Sink, break_if};

/// The loop iterations between two calls of [`Sink::poll_limits`].
const POLL_INTERVAL: u64 = 1 << 16;

/// The [`GridRules`] of a program on a box of states, whose coordinates count from its least fields.
///
/// `N` is the count of fields, which unrolls the move loop, or 0 if it is known only at run time.
#[derive(Clone, Copy, Debug)]
pub struct CompiledGrid<'a, const N: usize> {
    program: &'a Program,
    origin: Fields,
    /// The payoff of every terminal state of a game without scores.
    fixed_payoff: Option<Score>,
    /// A cell may loop for ever if play never reaches it, so one that takes more polls is left unsolved.
    max_poll_count: u64,
}

impl<'a, const N: usize> CompiledGrid<'a, N> {
    /// The rules on `extent`. A game without scores has a `fixed_payoff`.
    pub fn new(program: &'a Program, extent: &Extent, fixed_payoff: Option<Score>) -> Self {
        let spans = extent.min.iter().zip(extent.max).map(|(min, max)| min.abs_diff(max));
        let max_poll_count =
            spans.fold(0, u64::saturating_add).min(1 << 22) * 16 / POLL_INTERVAL + 1;
        Self { program, origin: extent.min, fixed_payoff, max_poll_count }
    }

    #[inline(always)]
    fn count_fields(&self) -> usize {
        if N > 0 { N } else { self.program.field_count().min(MAX_FIELD_COUNT) }
    }

    #[inline(always)]
    fn find_position(&self, shape: &Shape, fields: &[i64]) -> Option<usize> {
        let fields = fields.get(..self.count_fields())?;
        shape.find_position(
            fields.len(),
            #[inline(always)]
            |axis| {
                usize::try_from(fields[axis].wrapping_sub(self.origin[axis]).cast_unsigned())
                    .unwrap_or(usize::MAX)
            },
        )
    }
}

impl<const N: usize> GridRules for CompiledGrid<'_, N> {
    type State = [i64];

    #[inline(always)]
    fn visit_states<E>(
        &self,
        shape: &Shape,
        positions: Range<usize>,
        mut visit: impl FnMut(usize, &[i64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut fields = [0; MAX_FIELD_COUNT];
        let fields = &mut fields[..self.count_fields()];
        shape.visit_cells(
            fields.len(),
            positions,
            #[inline(always)]
            |position, coordinates| {
                for ((field, origin), &coordinate) in
                    fields.iter_mut().zip(self.origin).zip(coordinates)
                {
                    *field = origin.wrapping_add(coordinate as i64);
                }
                visit(position, fields)
            },
        )
    }

    #[inline(always)]
    fn add_moves(&self, shape: &Shape, state: &[i64], moves: &mut impl MoveSink) -> RuleResult<()> {
        let mut sink = PositionSink { rules: self, shape, moves, poll_count: 0 };
        self.program.add_moves(state, &mut sink).map_err(|_| RuleError)
    }

    #[inline(always)]
    fn terminal_payoff(&self, state: &[i64]) -> RuleResult<Score> {
        self.program
            .compute_terminal_payoff(state)
            .unwrap_or(Ok(self.fixed_payoff.unwrap_or(0)))
            .map_err(|_| RuleError)
    }

    #[inline(always)]
    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        self.fixed_payoff.map(|_| -1..=1)
    }

    #[inline(always)]
    fn get_successor_gain(&self, gain_index: usize, successor: &[i64]) -> RuleResult<Score> {
        if gain_index == 0 {
            return Ok(0);
        }
        self.program.compute_successor_gain(gain_index, successor).map_err(|_| RuleError)
    }
}

struct PositionSink<'a, M, const N: usize> {
    rules: &'a CompiledGrid<'a, N>,
    shape: &'a Shape,
    moves: &'a mut M,
    poll_count: u64,
}

impl<M: MoveSink, const N: usize> Sink for PositionSink<'_, M, N> {
    #[inline(always)]
    fn add_move(&mut self, successor: &[i64], gain: i64, again: bool) -> ControlFlow<()> {
        self.moves.add_move(self.rules.find_position(self.shape, successor), gain, again)
    }

    #[inline(always)]
    fn add_range(
        &mut self,
        first: &[i64],
        step: &[i64],
        length: u64,
        gain: i64,
        again: bool,
        gain_index: usize,
    ) -> ControlFlow<()> {
        let field_count = self.rules.count_fields();
        let (first, step) = (&first[..field_count], &step[..field_count]);
        let get_terms =
            |axis: usize| (first[axis].wrapping_sub(self.rules.origin[axis]), step[axis]);
        let cells = (length <= 1 << 63)
            .then(|| self.shape.find_range(field_count, length, get_terms))
            .flatten();
        self.moves.add_range(cells, RangeEffect { gain, again, gain_index })
    }

    #[inline(always)]
    fn add_parts(&mut self, parts: &[i64]) -> ControlFlow<()> {
        let (rules, shape) = (self.rules, self.shape);
        let mut find_position = std::convert::identity(
            #[inline(always)]
            |part| rules.find_position(shape, part),
        );
        // One part is the commonest case, and without a loop it takes half the time.
        if parts.len() == rules.count_fields() {
            return self.moves.add_parts(std::iter::once(find_position(parts)));
        }
        self.moves.add_parts(parts.chunks_exact(rules.count_fields()).map(&mut find_position))
    }

    fn poll_limits(&mut self) -> ControlFlow<()> {
        self.poll_count += 1;
        break_if(self.poll_count >= self.rules.max_poll_count)
    }
}
