//! The object to which the rules of a range game add their moves.

use std::marker::PhantomData;
use std::ops::{ControlFlow, RangeBounds};

use super::affine::Affine;
use super::segment::{RangeState, Segment, Successor, split_range};
use crate::adapter::scoring::{Scored, Scoring, Unscored};
use crate::{CellRange, RangeEffect, Score, Shape};

/// The moves of one state of a [`RangeGame`](crate::RangeGame).
pub struct Moves<'a, S, K = Unscored> {
    target: Target<'a>,
    types: PhantomData<(S, K)>,
}

pub(super) enum Target<'a> {
    /// Collects the segments, for engines that examine each move.
    List(&'a mut Vec<Segment>),
    /// Receives each segment at once as cells of a shape, with its effect. It returns
    /// whether the later ones can be skipped.
    Visitor(&'a Shape, &'a mut dyn FnMut(Option<CellRange>, RangeEffect) -> ControlFlow<()>),
    Finished,
}

impl<'a, S: RangeState, K: Scoring<S>> Moves<'a, S, K> {
    pub(super) fn new(target: Target<'a>) -> Self {
        Self { target, types: PhantomData }
    }

    /// Adds a move to `make_successor(x)` for each `x` in `range`.
    ///
    /// Scored games list these moves by rising `x`. Others start from the end whose coordinates have
    /// the smaller sum, which keeps a search shallow.
    #[inline(always)]
    pub fn add_range<T: Successor<S>>(
        &mut self,
        range: impl RangeBounds<usize>,
        make_successor: impl Fn(Affine) -> T,
    ) {
        self.add_segments(range, (0, false), make_successor);
    }

    /// Adds one move, to any `successor`.
    #[inline(always)]
    pub fn add_move(&mut self, successor: S) {
        self.add_segment(&Segment::from_move(successor, 0, false));
    }

    #[inline(always)]
    fn add_segments<T: Successor<S>>(
        &mut self,
        range: impl RangeBounds<usize>,
        effect: (Score, bool),
        make_successor: impl Fn(Affine) -> T,
    ) {
        let first_index = match &self.target {
            Target::List(segments) => segments.len(),
            Target::Visitor(..) => 0,
            Target::Finished => return,
        };
        split_range(
            range,
            effect,
            make_successor,
            #[inline(always)]
            |segment| self.add_segment(segment),
        );
        if let Target::List(segments) = &mut self.target
            && K::BOUNDS.is_some()
        {
            put_smallest_first(&mut segments[first_index..]);
        }
    }

    #[inline(always)]
    fn add_segment(&mut self, segment: &Segment) {
        match &mut self.target {
            Target::List(segments) => segments.push(*segment),
            Target::Visitor(shape, visit) => {
                let cells = shape.find_range(
                    S::AXIS_COUNT,
                    segment.length,
                    #[inline(always)]
                    |axis| (segment.start[axis], segment.slope[axis]),
                );
                if visit(cells, segment.effect).is_break() {
                    self.target = Target::Finished;
                }
            }
            Target::Finished => {}
        }
    }
}

fn put_smallest_first(segments: &mut [Segment]) {
    if let Some((first, last)) = segments.first().zip(segments.last())
        && last.sum_coordinates(last.length - 1) < first.sum_coordinates(0)
    {
        segments.reverse();
        segments.iter_mut().for_each(Segment::reverse_moves);
    }
}

impl<S: RangeState> Moves<'_, S, Scored> {
    /// As [`add_range`](Self::add_range), where each move gains `gain` plus the
    /// [gain of its successor](crate::RangeGame::with_successor_gain).
    #[inline(always)]
    pub fn add_scored_range<T: Successor<S>>(
        &mut self,
        range: impl RangeBounds<usize>,
        gain: Score,
        make_successor: impl Fn(Affine) -> T,
    ) {
        self.add_segments(range, (gain, false), make_successor);
    }

    /// As [`add_scored_range`](Self::add_scored_range), where the mover then moves again.
    #[inline(always)]
    pub fn add_extra_turn_range<T: Successor<S>>(
        &mut self,
        range: impl RangeBounds<usize>,
        gain: Score,
        make_successor: impl Fn(Affine) -> T,
    ) {
        self.add_segments(range, (gain, true), make_successor);
    }

    /// Adds one move that gains `gain` plus the gain of `successor`.
    #[inline(always)]
    pub fn add_scored_move(&mut self, gain: Score, successor: S) {
        self.add_segment(&Segment::from_move(successor, gain, false));
    }

    /// As [`add_scored_move`](Self::add_scored_move), where the mover then moves again.
    #[inline(always)]
    pub fn add_extra_turn_move(&mut self, gain: Score, successor: S) {
        self.add_segment(&Segment::from_move(successor, gain, true));
    }
}
