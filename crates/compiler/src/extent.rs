//! The box of states that play reaches, estimated from playouts.
//!
//! For each field and each direction in which a move changes it, one playout always takes the move that
//! goes furthest that way. Further playouts do so with some random moves. A bound that few playouts reach gets a margin. The
//! estimate affects only the speed: a box that proves too small grows.

use std::ops::ControlFlow;

use crate::{Fields, MAX_FIELD_COUNT, Program, Sink, break_if, compute_successor};

/// How many moves of one state are sampled.
const MAX_SAMPLE_COUNT: usize = 1 << 12;
/// The sampled moves after which no random playout starts, and after which every playout ends.
const RANDOM_WORK: u64 = 1 << 14;
const MAX_WORK: u64 = 1 << 24;
/// A bound that so many playouts reach is taken to be exact.
const MIN_HIT_COUNT: u32 = 3;

/// The least and the greatest value of each field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The least values.
    pub min: Fields,
    /// The greatest values.
    pub max: Fields,
}

impl Extent {
    /// The number of states in the box, saturating.
    pub fn count_cells(&self) -> u64 {
        let lengths =
            self.min.iter().zip(self.max).map(|(min, max)| min.abs_diff(max).saturating_add(1));
        lengths.fold(1, u64::saturating_mul)
    }

    /// Extends the box to `fields`. A bound that moves goes at least `1 / margin_divisor` of the
    /// field's span further, though not from a positive value to below 0.
    pub fn include_state(&mut self, fields: &[i64], margin_divisor: u64) {
        for ((min, max), &field) in self.min.iter_mut().zip(&mut self.max).zip(fields) {
            let margin = min.abs_diff(*max) / margin_divisor;
            if field > *max {
                *max = field.max(max.saturating_add_unsigned(margin));
            } else if field < *min {
                *min = field.min(min.saturating_sub_unsigned(margin).max(if field < 0 {
                    i64::MIN
                } else {
                    0
                }));
            }
        }
    }
}

/// What playouts have shown about a game.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// The box that play is expected to stay in.
    pub extent: Extent,
    /// A lower bound on the reachable states.
    pub min_state_count: u64,
    /// The single moves and ranges of a typical state.
    pub call_count: u64,
    /// The moves of the longest range.
    pub max_range_length: u64,
}

struct Explorer<'a> {
    program: &'a Program,
    should_stop: &'a dyn Fn() -> bool,
    /// The sampled successors of the current state, one after another.
    successors: Vec<i64>,
    random_bits: u64,
    work: u64,
    state_count: u64,
    call_count: u64,
    max_range_length: u64,
    max_depth: u64,
    /// For each field, whether a move has lowered it and whether one has raised it.
    directions: [[bool; 2]; MAX_FIELD_COUNT],
}

impl Survey {
    /// Plays from each of `starts`. Returns `None` if the states leave `max_cell_count` cells, the native
    /// code faults, play does not end, or `should_stop` holds.
    pub fn from_playouts(
        program: &Program,
        starts: &[Fields],
        max_cell_count: u64,
        should_stop: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let mut explorer = Explorer {
            program,
            should_stop,
            successors: Vec::new(),
            random_bits: 1,
            work: 0,
            state_count: 0,
            call_count: 0,
            max_range_length: 0,
            max_depth: 1,
            directions: Default::default(),
        };
        let mut extent = Extent { min: *starts.first()?, max: starts[0] };
        starts.iter().for_each(|start| extent.include_state(start, u64::MAX));
        let start_extent = extent;
        let mut playouts = Vec::new();
        let mut goals: Vec<_> =
            (0..program.field_count()).flat_map(|field| [(field, 0), (field, 1)]).collect();
        let mut reached_goals = Vec::new();
        for start in starts.iter().cycle() {
            let is_due =
                |&(field, direction): &(usize, usize)| explorer.directions[field][direction];
            let new_goal = goals.iter().position(is_due).map(|index| goals.swap_remove(index));
            if new_goal.is_none()
                && explorer.work >= RANDOM_WORK.min(256 + extent.count_cells() / 16)
            {
                break;
            }
            reached_goals.extend(new_goal);
            let goal = new_goal
                .or(reached_goals.get(playouts.len() % reached_goals.len().max(1)).copied());
            let playout = explorer.play_game(*start, goal, new_goal.is_none(), max_cell_count)?;
            extent.include_state(&playout.min, u64::MAX);
            extent.include_state(&playout.max, u64::MAX);
            playouts.push(playout);
        }
        // One past each bound that may not be exact.
        let (mut below, mut above) = (extent.min, extent.max);
        for field in 0..program.field_count() {
            let is_uncertain = |get_bounds: fn(&Extent) -> &Fields| {
                let is_hit =
                    |other: &Extent| get_bounds(other)[field] == get_bounds(&extent)[field];
                !is_hit(&start_extent)
                    && playouts.iter().filter(|playout| is_hit(playout)).count()
                        < MIN_HIT_COUNT as usize
            };
            below[field] = below[field]
                .saturating_sub((below[field] != 0 && is_uncertain(|extent| &extent.min)).into());
            above[field] = above[field].saturating_add(is_uncertain(|extent| &extent.max).into());
        }
        extent.include_state(&below, 8);
        extent.include_state(&above, 8);
        (extent.count_cells() <= max_cell_count).then_some(Self {
            extent,
            min_state_count: explorer.max_depth.max(explorer.max_range_length),
            call_count: explorer.call_count.div_ceil(explorer.state_count),
            max_range_length: explorer.max_range_length,
        })
    }
}

impl Explorer<'_> {
    /// A xorshift generator with a fixed seed, so that a game always gets the same table.
    fn draw_index(&mut self, count: u64) -> u64 {
        self.random_bits ^= self.random_bits << 13;
        self.random_bits ^= self.random_bits >> 7;
        self.random_bits ^= self.random_bits << 17;
        ((u128::from(self.random_bits) * u128::from(count)) >> 64) as u64
    }

    /// The box of one playout and its sampled moves. `goal` is a field, and 1 to raise it or 0 to lower it.
    fn play_game(
        &mut self,
        mut state: Fields,
        goal: Option<(usize, usize)>,
        has_random_moves: bool,
        max_cell_count: u64,
    ) -> Option<Extent> {
        let (program, field_count) = (self.program, self.program.field_count());
        let mut extent = Extent { min: state, max: state };
        let mut checkpoint = state;
        for depth in 1_u64.. {
            self.state_count += 1;
            self.successors.clear();
            program.add_moves(&state[..field_count], self).ok()?;
            let count = self.successors.len() / field_count;
            self.work += count as u64 + 1;
            for successor in self.successors.chunks_exact(field_count) {
                for (field, &value) in successor.iter().enumerate() {
                    (extent.min[field], extent.max[field]) =
                        (extent.min[field].min(value), extent.max[field].max(value));
                    self.directions[field][usize::from(value > state[field])] |=
                        value != state[field];
                }
            }
            if depth % 64 == 0
                && (self.work > MAX_WORK
                    || extent.count_cells() > max_cell_count
                    || (self.should_stop)())
            {
                return None;
            } else if count == 0 {
                self.max_depth = self.max_depth.max(depth);
                break;
            }
            let goal = goal.filter(|_| !has_random_moves || self.draw_index(4) > 0);
            let random_index = self.draw_index(count as u64) as usize;
            let rank = |index: usize| {
                goal.map(|(field, direction)| {
                    (
                        self.successors[index * field_count + field] ^ (direction as i64 - 1),
                        index == random_index,
                    )
                })
            };
            let index = if goal.is_some() {
                (0..count).max_by_key(|&index| rank(index))?
            } else {
                random_index
            };
            state[..field_count]
                .copy_from_slice(&self.successors[index * field_count..][..field_count]);
            // Brent's test for a cycle.
            if state[..field_count] == checkpoint[..field_count] {
                return None;
            } else if depth.is_power_of_two() {
                checkpoint = state;
            }
        }
        Some(extent)
    }
}

impl Sink for Explorer<'_> {
    fn add_move(&mut self, successor: &[i64], _: i64, _: bool) -> ControlFlow<()> {
        self.add_parts(successor)
    }

    fn add_range(
        &mut self,
        first: &[i64],
        step: &[i64],
        length: u64,
        _: i64,
        _: bool,
        _: usize,
    ) -> ControlFlow<()> {
        if step.iter().any(|&step| step != 0) {
            self.max_range_length = self.max_range_length.max(length);
        }
        for index in [0, self.draw_index(length), length - 1] {
            self.successors.extend(&compute_successor(first, step, index)[..first.len()]);
        }
        self.add_parts(&[])
    }

    fn add_parts(&mut self, parts: &[i64]) -> ControlFlow<()> {
        self.call_count += 1;
        self.successors.extend_from_slice(parts);
        break_if(self.successors.len() >= MAX_SAMPLE_COUNT * self.program.field_count())
    }

    fn poll_limits(&mut self) -> ControlFlow<()> {
        self.work += 1 << 14;
        break_if(self.work > MAX_WORK || (self.should_stop)())
    }
}
