//! The states and the moves of a vector game.

use std::{fmt, ops::Deref, str::FromStr};

use minimax_core::Codec;

use crate::{
    SetupError,
    counts::{split_list, strip_brackets},
};

pub(super) const MAX_HEAP_COUNT: usize = 4;

/// A number for each heap of a [`VectorGame`](crate::VectorGame): the sizes in a state, or the amounts
/// that a move takes. It dereferences to a slice, and is written `3,5`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Vector {
    /// The components from `length` on are 0.
    pub(super) components: [u64; MAX_HEAP_COUNT],
    pub(super) length: u8,
}

/// The coordinates of vectors of this length.
pub(super) struct VectorCodec(pub(super) u8);

impl Codec<Vector> for VectorCodec {
    /// A constant count unrolls the move loops.
    fn axis_count(&self) -> usize {
        MAX_HEAP_COUNT
    }

    #[inline(always)]
    fn get_coordinate(&self, state: &Vector, axis: usize) -> usize {
        usize::try_from(state.components[axis]).unwrap_or(usize::MAX)
    }

    #[inline(always)]
    fn make_state(&self, coordinates: &[usize]) -> Option<Vector> {
        let components = std::array::from_fn(|axis| coordinates[axis] as u64);
        Some(Vector { components, length: self.0 })
    }
}

impl Vector {
    /// A vector of `components`, or [`SetupError::HeapCount`].
    pub fn new(components: &[u64]) -> Result<Self, SetupError> {
        let length = components.len();
        if !(1..=MAX_HEAP_COUNT).contains(&length) {
            return Err(SetupError::HeapCount(length));
        }
        let components = std::array::from_fn(|axis| components.get(axis).copied().unwrap_or(0));
        Ok(Self { components, length: length as u8 })
    }

    /// Applies `combine` to each pair of components. It must map two zeros to zero.
    #[inline]
    pub(super) fn combine_with(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let combine_axis = |axis: usize| combine(self.components[axis], other.components[axis]);
        Self { components: std::array::from_fn(combine_axis), ..self }
    }

    /// A copy with `value` on `axis`. It avoids a dynamic index, so the copy can stay in registers.
    #[inline]
    pub(super) fn replace_component(self, axis: usize, value: u64) -> Self {
        let select = |index| if index == axis { value } else { self.components[index] };
        Self { components: std::array::from_fn(select), ..self }
    }

    /// Whether no component of `other` is larger than that of `self`.
    #[inline]
    pub(super) fn dominates(&self, other: &Self) -> bool {
        self.components.iter().zip(&other.components).all(|(own, other)| own >= other)
    }

    /// Moves the first `axis_count` components to their next values in lexicographic order, up to those
    /// of `max`. It returns false if they wrap around to 0.
    #[inline]
    pub(super) fn increment_axes(&mut self, axis_count: usize, max: &Self) -> bool {
        (0..axis_count).rev().any(|axis| {
            let has_next = self.components[axis] < max.components[axis];
            self.components[axis] = if has_next { self.components[axis] + 1 } else { 0 };
            has_next
        })
    }

    /// The vector of zeros with the same length.
    pub(super) fn make_zero(self) -> Self {
        Self { components: [0; MAX_HEAP_COUNT], ..self }
    }

    /// The vectors that `self` dominates, in lexicographic order.
    pub(super) fn iter_dominated(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self.make_zero()), move |&(mut vector)| {
            vector.increment_axes(self.len(), &self).then_some(vector)
        })
    }

    /// The number of vectors that `self` dominates, saturating.
    pub(super) fn count_dominated(&self) -> u64 {
        self.iter().fold(1, |count, size| count.saturating_mul(size.saturating_add(1)))
    }
}

impl Deref for Vector {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.components[..self.length.into()]
    }
}

impl fmt::Debug for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(u64::to_string).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for Vector {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let components = split_list(strip_brackets(text)).into_iter().map(str::parse);
        let components = components.collect::<Result<Vec<u64>, _>>();
        let error = SetupError::Rule("expected a number for each heap, such as 1,2");
        Self::new(&components.map_err(|_| error)?)
    }
}
