//! Compiles the rules of a game from a small integer IR to native code.
//!
//! A front end describes the moves of one state as [`Rules`]. [`Program::compile`] replaces the
//! loops whose successors are piecewise linear by ranges, and generates code that pushes the moves
//! to a [`Sink`]. Arithmetic is exact: a result outside 64 bits is a [`Fault`].
//!
//! A [`Survey`] then estimates the box of states that play reaches, and [`CompiledGrid`] lets the
//! engines of `minimax-core` fill it.

mod array;
mod codegen;
mod emitter;
mod extent;
mod gain;
mod grid;
mod ir;
mod liveness;
#[allow(unsafe_code)]
mod native;
mod program;
mod ranges;
mod sink;

pub use array::Array;
pub use extent::{Extent, Survey};
pub use grid::CompiledGrid;
pub use ir::{CompileError, Label, LoopNote, Move, Operand, Operator, Rules, Statement, Variable};
pub use program::Program;
pub use sink::{Fault, Fields, MAX_FIELD_COUNT, Sink, break_if, compute_successor};
