//! The native module of the Python package. It turns Python's rules into a game for the engines, and
//! their results into Python's values.

mod command;
mod errors;
mod game;
mod growing;
mod limits;
mod moves;
mod plan;
mod problem;
mod program;
mod rows;
mod rules;
mod solution;
mod states;
mod sum;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        command::{run_command, run_stones},
        problem::Problem,
        program::{Array, Program},
        rows::Rows,
        solution::Solution,
    };
}
