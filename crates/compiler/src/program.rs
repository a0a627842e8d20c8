//! Compiled rules.

use std::collections::HashSet;
use std::ops::ControlFlow;

use crate::ir::{Operator, Rules, Statement, list_statements};
use crate::native::Code;
use crate::ranges::replace_loops;
use crate::{CompileError, Fault, LoopNote, Sink, break_if};

/// A function that returns a value faults after this many polls, which are 2^26 iterations.
const MAX_POLL_COUNT: u32 = 1024;

/// Rules as native code, with a snapshot of their data.
#[derive(Debug)]
pub struct Program {
    /// The moves, then the gain functions, then the terminal payoff if there is one.
    code: Code,
    gain_function_count: usize,
    has_ranges: bool,
    has_terminal_payoff: bool,
    loop_notes: Vec<LoopNote>,
}

impl Program {
    /// Finds the ranges of `rules`, and generates their code.
    ///
    /// # Errors
    ///
    /// If the IR is malformed, or the host is not supported.
    pub fn compile(rules: Rules) -> Result<Self, CompileError> {
        validate_rules(&rules)?;
        let Rules { field_count, arrays, mut moves, terminal_payoff } = rules;
        let analysis = replace_loops(&mut moves, field_count, &arrays);
        let is_range = |statement: &&Statement| matches!(statement, Statement::Range { .. });
        let has_ranges = list_statements(&moves).iter().any(is_range);
        let has_terminal_payoff = terminal_payoff.is_some();
        let mut functions = vec![moves];
        let gain_functions = analysis.gain_functions.iter();
        functions.extend(gain_functions.map(|form| form.build_function(field_count)));
        functions.extend(terminal_payoff);
        Ok(Self {
            code: Code::generate(&functions, field_count, arrays)?,
            gain_function_count: analysis.gain_functions.len(),
            has_ranges,
            has_terminal_payoff,
            loop_notes: analysis.notes,
        })
    }

    /// The count of integers in a state.
    #[inline]
    pub fn field_count(&self) -> usize {
        self.code.field_count()
    }

    /// Whether the program can call [`Sink::add_range`].
    pub fn has_ranges(&self) -> bool {
        self.has_ranges
    }

    /// The count of distinct gain functions, including the zero function at index 0.
    pub fn gain_function_count(&self) -> usize {
        self.gain_function_count
    }

    /// The loops around a move that are not ranges.
    pub fn loop_notes(&self) -> &[LoopNote] {
        &self.loop_notes
    }

    /// Delivers the moves of `state` to `sink`.
    ///
    /// # Errors
    ///
    /// On a [`Fault`], the moves already delivered are a prefix of the true moves.
    ///
    /// # Panics
    ///
    /// If the length of `state` is not `field_count`, as do the other methods.
    #[inline]
    pub fn add_moves<S: Sink>(&self, state: &[i64], sink: &mut S) -> Result<(), Fault> {
        self.code.call_function(0, state, sink).map(drop)
    }

    /// Computes the part of the gain of a move in a range that depends on its `successor`.
    ///
    /// # Errors
    ///
    /// On overflow, or on an invalid index for a `successor` that no range with `gain_index` has.
    ///
    /// # Panics
    ///
    /// If `gain_index` is not below `gain_function_count`.
    #[inline]
    pub fn compute_successor_gain(
        &self,
        gain_index: usize,
        successor: &[i64],
    ) -> Result<i64, Fault> {
        assert!(gain_index < self.gain_function_count, "gain_index {gain_index} is out of range");
        self.code.call_function(1 + gain_index, successor, &mut PollCounter(0))
    }

    /// Computes the payoff of `state`, or returns `None` if the rules have no such function. It
    /// faults after 2^26 loop iterations.
    #[inline]
    pub fn compute_terminal_payoff(&self, state: &[i64]) -> Option<Result<i64, Fault>> {
        let index = 1 + self.gain_function_count;
        self.has_terminal_payoff.then(|| self.code.call_function(index, state, &mut PollCounter(0)))
    }
}

/// The sink of a function that delivers no moves.
struct PollCounter(u32);

impl Sink for PollCounter {
    fn add_move(&mut self, _: &[i64], _: i64, _: bool) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn add_range(
        &mut self,
        _: &[i64],
        _: &[i64],
        _: u64,
        _: i64,
        _: bool,
        _: usize,
    ) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn add_parts(&mut self, _: &[i64]) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn poll_limits(&mut self) -> ControlFlow<()> {
        self.0 += 1;
        break_if(self.0 >= MAX_POLL_COUNT)
    }
}

fn validate_rules(rules: &Rules) -> Result<(), CompileError> {
    for body in std::iter::once(&rules.moves).chain(&rules.terminal_payoff) {
        let mut labels = HashSet::new();
        for statement in list_statements(body) {
            let is_valid = match statement {
                Statement::Compute(_, Operator::Load(array) | Operator::Contains(array), _)
                    if *array >= rules.arrays.len() =>
                {
                    false
                }
                Statement::Compute(_, operator, operands) => {
                    operands.len() == operator.operand_count()
                }
                Statement::Block(label, _) => labels.insert(label),
                Statement::For { step, .. } => *step != 0 && *step != i64::MIN,
                Statement::Move(first) => first.successor.len() == rules.field_count,
                Statement::Parts(fields) => fields.len().is_multiple_of(rules.field_count),
                Statement::Range { .. } => false,
                _ => true,
            };
            if !is_valid {
                return Err(CompileError(format!("the statement {statement:?} is malformed")));
            }
        }
    }
    Ok(())
}
