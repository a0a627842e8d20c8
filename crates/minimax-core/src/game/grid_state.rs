//! States that are a few integers.

use std::{fmt::Debug, hash::Hash};

/// A state that a [`Grid`](crate::Grid) can index: an integer, a `bool`, or a tuple or array of such states.
#[diagnostic::on_unimplemented(
    message = "a grid cannot index `{Self}`",
    note = "use an integer, a `bool`, or a tuple or array of those; or leave out the grid, and \
            the engines hash the states"
)]
pub trait GridState: Copy + Eq + Hash + Debug + Send + Sync {
    /// The number of coordinates.
    const AXIS_COUNT: usize;

    /// The coordinate on `axis`, or `usize::MAX` if it is negative or too large for a `usize`.
    fn get_coordinate(&self, axis: usize) -> usize;

    /// The state whose coordinates are the first [`AXIS_COUNT`](Self::AXIS_COUNT) of `coordinates`.
    fn from_coordinates(coordinates: &[usize]) -> Self;
}

macro_rules! implement_for_scalars {
    ($coordinate:ident => $conversion:expr; $($scalar:ty),*) => {$(
        impl GridState for $scalar {
            const AXIS_COUNT: usize = 1;

            #[inline(always)]
            fn get_coordinate(&self, _: usize) -> usize {
                usize::try_from(*self).unwrap_or(usize::MAX)
            }
            #[inline(always)]
            fn from_coordinates(coordinates: &[usize]) -> Self {
                let $coordinate = coordinates[0];
                $conversion
            }
        }
    )*};
}

implement_for_scalars!(x => x as _; u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
implement_for_scalars!(x => x != 0; bool);

impl<T: GridState, const N: usize> GridState for [T; N] {
    const AXIS_COUNT: usize = N * T::AXIS_COUNT;

    #[inline(always)]
    fn get_coordinate(&self, axis: usize) -> usize {
        self[axis / T::AXIS_COUNT].get_coordinate(axis % T::AXIS_COUNT)
    }
    #[inline(always)]
    fn from_coordinates(coordinates: &[usize]) -> Self {
        std::array::from_fn(|index| T::from_coordinates(&coordinates[index * T::AXIS_COUNT..]))
    }
}

macro_rules! implement_for_tuple {
    ($($field:ident $index:tt),*) => {
        #[expect(unused_assignments, reason = "the last field also advances the cursor")]
        impl<$($field: GridState),*> GridState for ($($field,)*) {
            const AXIS_COUNT: usize = 0 $(+ $field::AXIS_COUNT)*;

            #[inline(always)]
            fn get_coordinate(&self, mut axis: usize) -> usize {
                $(
                    if axis < $field::AXIS_COUNT {
                        return self.$index.get_coordinate(axis);
                    }
                    axis -= $field::AXIS_COUNT;
                )*
                usize::MAX
            }
            #[inline(always)]
            fn from_coordinates(mut coordinates: &[usize]) -> Self {
                ($({
                    let field = $field::from_coordinates(coordinates);
                    coordinates = &coordinates[$field::AXIS_COUNT..];
                    field
                },)*)
            }
        }
    };
}

implement_for_tuple!(A 0);
implement_for_tuple!(A 0, B 1);
implement_for_tuple!(A 0, B 1, C 2);
implement_for_tuple!(A 0, B 1, C 2, D 3);
implement_for_tuple!(A 0, B 1, C 2, D 3, E 4);
implement_for_tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
