//! Grundy values: the minimum excluded value.

use super::{Fold, MeasureKind};
use crate::{Bytes, Score, error::Fault};

/// The Grundy value of a state in an impartial game. It is 0 exactly where the mover loses.
///
/// As the value of a move, it is that of the state which the move leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grundy(pub u64);

/// A set of Grundy values that yields its mex: the least value that it lacks.
#[derive(Clone, Debug, Default)]
pub struct Mex {
    /// A bit for each value below 64, so that most sets allocate nothing.
    small_values: u64,
    /// A flag for each value from 64.
    large_values: Vec<bool>,
}

impl Mex {
    /// Adds `value`. The set takes a byte for each number up to its largest value.
    #[inline(always)]
    pub fn insert_value(&mut self, value: u64) {
        match (value as usize).checked_sub(64) {
            None => self.small_values |= 1 << value,
            Some(index) => {
                if index >= self.large_values.len() {
                    self.large_values.resize(2 * index + 1, false);
                }
                self.large_values[index] = true;
            }
        }
    }

    /// The least value that is not in the set.
    #[inline]
    pub fn get_value(&self) -> u64 {
        match self.small_values.trailing_ones() {
            64 => 64 + self.large_values.iter().take_while(|&&is_set| is_set).count() as u64,
            value => value.into(),
        }
    }

    /// Empties the set, and keeps its memory.
    #[inline]
    pub fn clear_values(&mut self) {
        self.small_values = 0;
        self.large_values.fill(false);
    }
}

impl Fold for Grundy {
    type Accumulator = Mex;
    const EMPTY: Mex = Mex { small_values: 0, large_values: Vec::new() };
    const KIND: MeasureKind = MeasureKind::Grundy;

    fn compute_terminal_value(payoff: Score) -> Result<Score, Fault> {
        if payoff < 0 { Ok(0) } else { Err(Fault::NotALoss) }
    }

    fn compute_move_value(gain: Score, again: bool, next_value: Score) -> Result<Score, Fault> {
        match (gain, again) {
            (0, false) => Ok(next_value),
            (0, true) => Err(Fault::ExtraTurn),
            _ => Err(Fault::Gain),
        }
    }

    #[inline]
    fn add_move(mex: &mut Mex, move_value: Score) {
        mex.insert_value(move_value.unsigned_abs());
    }

    #[inline]
    fn get_value(mex: &Mex) -> Score {
        mex.get_value() as Score
    }

    #[inline]
    fn count_owned_bytes(mex: &Mex) -> Bytes {
        Bytes::of::<bool>(mex.large_values.capacity())
    }

    fn decode_value(stored: Score) -> Self {
        Self(stored.cast_unsigned())
    }
}
