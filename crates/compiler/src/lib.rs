//! Compiles the rules of a game from a small integer IR to native code.
//!
//! A front end describes the moves of one state as [`Rules`]. [`Program::compile`] replaces the
//! loops whose successors are piecewise linear by ranges, and generates code that pushes the moves
//! to a [`Sink`]. Arithmetic is exact: a result outside 64 bits is a [`Fault`].

mod array;
mod codegen;
mod emitter;
mod gain;
mod ir;
mod liveness;
#[allow(unsafe_code)]
mod native;
mod program;
mod ranges;

pub use array::Array;
pub use ir::{Label, Move, Operand, Operator, Rules, Statement, Variable};
pub use program::{CompileError, Fault, LoopNote, Program, Sink};
