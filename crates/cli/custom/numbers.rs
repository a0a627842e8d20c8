//! From the numbers of the input to the parameter of a user's closure.

use crate::text::format_quantity;

/// A parameter for the closure of [`run_cli`](crate::run_cli): an array or a `Vec` of any integer
/// type. Implement it for a type of your own to validate the input.
#[diagnostic::on_unimplemented(
    note = "the closure's parameter is an array such as `[u32; 1]`, or a vector such as `Vec<i64>`"
)]
pub trait FromNumbers: Sized {
    /// How many numbers a game has, if that is fixed. `compare --sizes` then sets each to the size,
    /// and otherwise generates that many random numbers.
    const COUNT: Option<usize> = None;

    /// Converts the numbers of one game, or returns a message for the user if they describe none.
    fn from_numbers(numbers: Vec<i64>) -> Result<Self, String>;
}

impl<T: TryFrom<i64>> FromNumbers for Vec<T> {
    fn from_numbers(numbers: Vec<i64>) -> Result<Self, String> {
        let make_message =
            |number| format!("{number} is outside the range of {}", std::any::type_name::<T>());
        let convert_number = |number: i64| number.try_into().map_err(|_| make_message(number));
        numbers.into_iter().map(convert_number).collect()
    }
}

impl<T: TryFrom<i64>, const N: usize> FromNumbers for [T; N] {
    const COUNT: Option<usize> = Some(N);

    fn from_numbers(numbers: Vec<i64>) -> Result<Self, String> {
        let make_message = |items: Vec<T>| {
            format!("a game has {}; got {}", format_quantity(N, "number"), items.len())
        };
        Vec::from_numbers(numbers)?.try_into().map_err(make_message)
    }
}
