//! A user's functions, and what they return.

use std::sync::Arc;

use minimax_core::Score;
use pyo3::{
    exceptions::{PyOverflowError, PyTypeError},
    prelude::*,
    types::{PyBytes, PyIterator, PyList, PyString, PyTuple},
};
use smallvec::{SmallVec, smallvec};
use stone_compiler::Program;

use crate::{
    errors::raise_exception,
    limits::Limits,
    states::{Key, States},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A game without scores, with the payoff of a terminal state.
    Plain(Score),
    Scored,
    Impartial,
}

/// A move: its successor, or in an impartial game the parts that it leaves.
pub struct Edge {
    pub parts: SmallVec<[Key; 2]>,
    pub gain: Score,
    pub again: bool,
}

/// A function of a state, and whether it gets a tuple unpacked.
#[derive(FromPyObject)]
pub struct Function(Py<PyAny>, bool);

pub struct Rules {
    pub kind: Kind,
    pub moves: Function,
    pub terminal_payoff: Option<Function>,
    pub program: Option<Arc<Program>>,
    pub states: Arc<States>,
    pub limits: Arc<Limits>,
}

impl Rules {
    /// Raises an exception of the rules at `state`, with a note that names it.
    #[cold]
    pub fn raise_at(&self, py: Python<'_>, state: Key, exception: PyErr) -> ! {
        _ = exception
            .value(py)
            .call_method1("add_note", (format!("in the rules, at the state {state:?}"),));
        raise_exception(exception)
    }

    fn call_function<'py>(
        &self,
        py: Python<'py>,
        Function(function, unpacks): &Function,
        state: Key,
    ) -> PyResult<Bound<'py, PyAny>> {
        let object = self.states.get_object(py, state)?;
        match object.cast::<PyTuple>() {
            _ if !unpacks => function.bind(py).call1((object,)),
            Ok(arguments) => function.bind(py).call1(arguments),
            Err(_) => Err(PyTypeError::new_err(format!(
                "expected a tuple as the state, because the function has several parameters; got {object:?}"
            ))),
        }
    }

    pub fn call_moves<'py>(&self, py: Python<'py>, state: Key) -> PyResult<Bound<'py, PyIterator>> {
        let moves = self.call_function(py, &self.moves, state)?;
        moves.try_iter().map_err(|error| match error.is_instance_of::<PyTypeError>(py) {
            true => PyTypeError::new_err(format!(
                "expected `moves` to yield its moves or return an iterable of them; got {moves:?}"
            )),
            false => error,
        })
    }

    /// Converts one of the items that `moves` gives.
    #[inline]
    pub fn read_edge(&self, item: &Bound<'_, PyAny>) -> PyResult<Edge> {
        let make_error = |expected| {
            PyTypeError::new_err(format!("expected a move to be {expected}; got {item:?}"))
        };
        let mut edge = Edge { parts: smallvec![], gain: 0, again: false };
        match self.kind {
            Kind::Plain(_) => edge.parts.push(self.states.make_key(item)?),
            Kind::Scored => {
                let tuple = item
                    .cast::<PyTuple>()
                    .cloned()
                    .or_else(|_| item.cast::<PyList>().map(|list| list.to_tuple()));
                let tuple = tuple.ok().filter(|tuple| matches!(tuple.len(), 2 | 3));
                let tuple = tuple.ok_or_else(|| {
                    make_error("(successor, gain) or (successor, gain, moves_again)")
                })?;
                edge.gain = read_score(&*tuple.get_borrowed_item(1)?, "gain")?;
                edge.again = tuple.len() == 3 && tuple.get_borrowed_item(2)?.is_truthy()?;
                edge.parts.push(self.states.make_key(&*tuple.get_borrowed_item(0)?)?);
            }
            Kind::Impartial => {
                // Text is iterable, but is meant as one part.
                let parts = item.try_iter().ok().filter(|_| {
                    !item.is_instance_of::<PyString>() && !item.is_instance_of::<PyBytes>()
                });
                for part in parts.ok_or_else(|| {
                    make_error("a collection of parts, such as [part] or (left, right)")
                })? {
                    edge.parts.push(self.states.make_key(&part?)?);
                }
            }
        }
        Ok(edge)
    }

    pub fn compute_payoff(&self, state: Key) -> Score {
        let function = match (self.kind, &self.terminal_payoff) {
            (Kind::Plain(payoff), _) => return payoff,
            (Kind::Scored, Some(function)) => function,
            (Kind::Scored, None) => return 0,
            (Kind::Impartial, _) => return -1,
        };
        let native = self.program.as_ref().zip(self.states.unpack_key(state));
        native
            .and_then(|(program, fields)| {
                program.compute_terminal_payoff(&fields[..program.field_count()])?.ok()
            })
            .unwrap_or_else(|| {
                Python::attach(|py| {
                    let payoff = self
                        .call_function(py, function, state)
                        .and_then(|payoff| read_score(&payoff, "terminal payoff"));
                    payoff.unwrap_or_else(|exception| self.raise_at(py, state, exception))
                })
            })
    }
}

#[inline]
fn read_score(object: &Bound<'_, PyAny>, name: &str) -> PyResult<Score> {
    object.extract().or_else(|error: PyErr| match object.extract::<bool>() {
        // NumPy's `bool` has no `__index__`.
        Ok(flag) => Ok(flag.into()),
        Err(_) if error.is_instance_of::<PyOverflowError>(object.py()) => {
            Err(PyOverflowError::new_err(format!(
                "expected a {name} that fits 64 bits; got {object:?}"
            )))
        }
        Err(_) => {
            Err(PyTypeError::new_err(format!("expected an integer as the {name}; got {object:?}")))
        }
    })
}
