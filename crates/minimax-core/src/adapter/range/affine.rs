//! Coordinates that are piecewise linear in the parameter of a range.

use std::ops::{Add, Mul, Sub};

/// The parameter `x` of a range of moves, or a coordinate computed from it.
///
/// It supports `+`, `-`, multiplication by a `usize`, [`min`](Self::min) and [`max`](Self::max).
/// Write `x.max(m)`, because `m.max(x)` is a method of `usize`. Intermediate results may be negative.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    /// The value at the first move.
    pub(super) value: i64,
    /// The change from one move to the next.
    pub(super) slope: i64,
    /// For how many moves it stays linear.
    pub(super) length: u64,
    /// A flag apart from the numbers, so that a constant slope stays a constant for the optimiser.
    pub(super) has_overflowed: bool,
}

/// An operand of [`Affine`] arithmetic.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a coordinate of a range's successor",
    note = "a coordinate is a `usize` or an expression in `x`; convert other integers with `as usize`"
)]
pub trait Coordinate: Sized {
    /// The operand as a function of `x`.
    fn into_affine(self) -> Affine;

    /// The operand as an upper limit, for which any number from 2^63 − 1 on has the same effect.
    #[inline(always)]
    fn into_limit(self) -> Affine {
        self.into_affine()
    }
}

impl Coordinate for Affine {
    fn into_affine(self) -> Affine {
        self
    }
}

impl Coordinate for usize {
    fn into_affine(self) -> Affine {
        Affine::new(self as u64, 0)
    }

    #[inline(always)]
    fn into_limit(self) -> Affine {
        Affine::new((self as u64).min(i64::MAX as u64), 0)
    }
}

/// A factor that keeps an [`Affine`] linear.
#[diagnostic::on_unimplemented(
    message = "`x` can be multiplied only by a `usize`, not by `{Self}`",
    note = "a range's successor must be piecewise linear in `x`; for a product such as `x * x`, \
            loop over `x` and call `add_move`"
)]
pub trait Factor: Coordinate {}

impl Factor for usize {}

impl Affine {
    pub(super) fn new(value: u64, slope: i64) -> Self {
        Self { value: value as i64, slope, length: u64::MAX, has_overflowed: (value as i64) < 0 }
    }

    /// The result of an operation on `self` and `other`, from its value and slope with their carries.
    #[inline(always)]
    fn make_result(self, other: Self, value: (i64, bool), slope: (i64, bool)) -> Self {
        let has_overflowed = self.has_overflowed | other.has_overflowed | value.1 | slope.1;
        let length = Ord::min(self.length, other.length);
        Self { value: value.0, slope: slope.0, length, has_overflowed }
    }

    /// `self`, chosen over `other` for `length` moves.
    fn choose_over(self, other: Self, length: u64) -> Self {
        Self { length, has_overflowed: self.has_overflowed | other.has_overflowed, ..self }
    }

    /// The smaller of the two, for each `x`.
    #[inline(always)]
    #[must_use]
    pub fn min(self, other: impl Coordinate) -> Self {
        let other = other.into_limit();
        let is_smaller = (self.value, self.slope) <= (other.value, other.slope);
        let (lower, upper) = if is_smaller { (self, other) } else { (other, self) };
        lower.choose_over(upper, count_until_crossing(lower, upper))
    }

    /// The larger of the two, for each `x`.
    #[inline(always)]
    #[must_use]
    pub fn max(self, other: impl Coordinate) -> Self {
        let other = other.into_affine();
        let is_smaller = (self.value, self.slope) <= (other.value, other.slope);
        let (lower, upper) = if is_smaller { (self, other) } else { (other, self) };
        upper.choose_over(lower, count_until_crossing(lower, upper))
    }
}

/// For how many moves both stay linear and `lower` stays at most `upper`.
#[inline(always)]
fn count_until_crossing(lower: Affine, upper: Affine) -> u64 {
    let length = lower.length.min(upper.length);
    if lower.slope <= upper.slope {
        return length;
    }
    let (gap, rate) = (upper.value.abs_diff(lower.value), lower.slope.abs_diff(upper.slope));
    // The optimiser cannot always see that `rate` is a constant, and division is slow.
    let step_count = if rate == 1 { gap } else { gap / rate };
    length.min(step_count.saturating_add(1))
}

macro_rules! implement_operator {
    ($operator:ident, $method:ident, $overflowing_method:ident) => {
        impl<T: Coordinate> $operator<T> for Affine {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into_affine();
                let value = self.value.$overflowing_method(other.value);
                self.make_result(other, value, self.slope.$overflowing_method(other.slope))
            }
        }

        impl $operator<Affine> for usize {
            type Output = Affine;

            #[inline(always)]
            fn $method(self, other: Affine) -> Affine {
                self.into_affine().$method(other)
            }
        }
    };
}

implement_operator!(Add, add, overflowing_add);
implement_operator!(Sub, sub, overflowing_sub);

impl<T: Factor> Mul<T> for Affine {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        let factor = factor.into_affine();
        let value = self.value.overflowing_mul(factor.value);
        self.make_result(factor, value, self.slope.overflowing_mul(factor.value))
    }
}

impl Mul<Affine> for usize {
    type Output = Affine;

    #[inline(always)]
    fn mul(self, other: Affine) -> Affine {
        other * self
    }
}
