//! The moves of one state, for the engines that search.
//!
//! Native code pushes moves, and a search pulls them, so they are buffered in chunks that grow. Where
//! native code faults, the Python function continues from the same move, with the exact integer or the
//! real exception.

use std::ops::ControlFlow;

use pyo3::{prelude::*, types::PyIterator};
use smallvec::{SmallVec, smallvec};
use stone_compiler::{Program, Sink, break_if, compute_successor};

use crate::{
    errors::raise_exception,
    rules::{Edge, Rules},
    states::Key,
};

const FIRST_CHUNK_LENGTH: usize = 12;
const MAX_CHUNK_LENGTH: usize = 1 << 20;

pub struct Edges<'a> {
    rules: &'a Rules,
    state: Key,
    /// The index of the next move after those in `buffer`.
    index: usize,
    buffer: std::vec::IntoIter<Edge>,
    source: Source,
}

enum Source {
    Native {
        chunk_length: usize,
    },
    Uncalled,
    /// The function's iterator, and how many moves it has given.
    Called(Py<PyIterator>, usize),
    Finished,
}

impl<'a> Edges<'a> {
    #[inline]
    pub fn new(rules: &'a Rules, state: Key) -> Self {
        let source = if rules.program.is_none() {
            Source::Uncalled
        } else {
            Source::Native { chunk_length: FIRST_CHUNK_LENGTH }
        };
        Self { rules, state, index: 0, buffer: Vec::new().into_iter(), source }
    }

    fn fill_buffer(&mut self, chunk_length: usize) {
        self.source = Source::Uncalled;
        let (Some(program), Some(fields)) =
            (&self.rules.program, self.rules.states.unpack_key(self.state))
        else {
            return;
        };
        let edges = Vec::with_capacity(chunk_length.min(64));
        let mut chunk = Chunk {
            rules: self.rules,
            program,
            skipped_count: self.index as u64,
            chunk_length,
            edges,
            has_fault: false,
        };
        if program.add_moves(&fields[..program.field_count()], &mut chunk).is_err()
            || chunk.has_fault
        {
            if let Some(exception) = self.rules.limits.take_exception() {
                raise_exception(exception);
            }
        } else if chunk.edges.len() < chunk_length {
            self.source = Source::Finished;
        } else {
            self.source = Source::Native { chunk_length: (8 * chunk_length).min(MAX_CHUNK_LENGTH) };
        }
        self.index += chunk.edges.len();
        self.buffer = chunk.edges.into_iter();
    }

    #[inline]
    fn call_next(&mut self, py: Python<'_>) -> PyResult<Option<Edge>> {
        if let Source::Uncalled = self.source {
            self.source = Source::Called(self.rules.call_moves(py, self.state)?.unbind(), 0);
        }
        let Source::Called(iterator, given_count) = &mut self.source else { return Ok(None) };
        for item in iterator.bind(py) {
            let item = item?;
            *given_count += 1;
            if *given_count > self.index {
                self.index = *given_count;
                return self.rules.read_edge(&item).map(Some);
            }
        }
        Ok(None)
    }
}

impl Iterator for Edges<'_> {
    type Item = Edge;

    #[inline]
    fn next(&mut self) -> Option<Edge> {
        loop {
            match self.source {
                _ if self.buffer.len() > 0 => return self.buffer.next(),
                Source::Native { chunk_length } => self.fill_buffer(chunk_length),
                Source::Finished => return None,
                _ => {
                    return Python::attach(|py| {
                        self.call_next(py).unwrap_or_else(|exception| {
                            self.rules.raise_at(py, self.state, exception)
                        })
                    });
                }
            }
        }
    }

    /// A skipped move is neither converted nor stored.
    fn nth(&mut self, count: usize) -> Option<Edge> {
        let Some(excess) = count.checked_sub(self.buffer.len()) else {
            return self.buffer.nth(count);
        };
        self.buffer = Vec::new().into_iter();
        self.index += excess;
        self.next()
    }
}

/// `Edges` with `convert` applied. Unlike `Map`, it keeps the quick `nth`.
pub struct Converted<'a, T>(pub Edges<'a>, pub fn(Edge) -> T);

impl<T> Iterator for Converted<'_, T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        self.0.next().map(self.1)
    }

    fn nth(&mut self, count: usize) -> Option<T> {
        self.0.nth(count).map(self.1)
    }
}

struct Chunk<'a> {
    rules: &'a Rules,
    program: &'a Program,
    /// How many more moves to skip.
    skipped_count: u64,
    chunk_length: usize,
    edges: Vec<Edge>,
    has_fault: bool,
}

impl Chunk<'_> {
    /// `parts` is `None` if one does not fit a key.
    #[inline]
    fn push_edge(
        &mut self,
        parts: Option<SmallVec<[Key; 2]>>,
        gain: Option<i64>,
        again: bool,
    ) -> ControlFlow<()> {
        match parts.zip(gain) {
            _ if self.skipped_count > 0 => self.skipped_count -= 1,
            Some((parts, gain)) => self.edges.push(Edge { parts, gain, again }),
            None => self.has_fault = true,
        }
        break_if(self.has_fault || self.edges.len() == self.chunk_length)
    }
}

impl Sink for Chunk<'_> {
    #[inline]
    fn add_move(&mut self, successor: &[i64], gain: i64, again: bool) -> ControlFlow<()> {
        self.push_edge(
            self.rules.states.pack_fields(successor).map(|key| smallvec![key]),
            Some(gain),
            again,
        )
    }

    fn add_range(
        &mut self,
        first: &[i64],
        step: &[i64],
        length: u64,
        gain: i64,
        again: bool,
        gain_index: usize,
    ) -> ControlFlow<()> {
        let start = self.skipped_count.min(length);
        self.skipped_count -= start;
        (start..length).try_for_each(|index| {
            let fields = &compute_successor(first, step, index)[..first.len()];
            let gain = self
                .program
                .compute_successor_gain(gain_index, fields)
                .ok()
                .and_then(|rest| rest.checked_add(gain));
            self.push_edge(
                self.rules.states.pack_fields(fields).map(|key| smallvec![key]),
                gain,
                again,
            )
        })
    }

    fn add_parts(&mut self, parts: &[i64]) -> ControlFlow<()> {
        let parts = parts
            .chunks_exact(self.program.field_count())
            .map(|part| self.rules.states.pack_fields(part));
        self.push_edge(parts.collect(), Some(0), false)
    }

    fn poll_limits(&mut self) -> ControlFlow<()> {
        break_if(self.rules.limits.should_stop())
    }
}
