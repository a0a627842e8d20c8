//! The command line.

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::{
    errors::{catch_exception, raise_exception},
    problem::Problem,
};

/// Runs `stones`, and returns its exit status.
#[pyfunction]
pub fn run_stones(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| stones::embed::run_stones(arguments))
}

/// Runs the subcommands on the games that `build` makes of a list of numbers. It returns a `Problem`, or
/// the message for numbers that describe no game.
#[pyfunction]
pub fn run_command(
    py: Python<'_>,
    arguments: Vec<OsString>,
    number_count: Option<usize>,
    build: Py<PyAny>,
) -> PyResult<u8> {
    let build_game = |numbers: Vec<i64>| {
        Python::attach(|py| {
            let result = build
                .bind(py)
                .call1((numbers,))
                .unwrap_or_else(|exception| raise_exception(exception));
            let problem = result.cast::<Problem>().map_err(|_| result.to_string())?.get();
            Ok((problem.game.clone(), problem.column_names.clone()))
        })
    };
    py.detach(|| {
        catch_exception(|| stones::embed::run_command(arguments, number_count, &build_game))
    })
}
