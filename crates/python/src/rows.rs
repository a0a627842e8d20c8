//! States and moves between the erased game and Python, as lists of keys.
//!
//! A state has one key, or one for each component. A move has the key of its successor, or that of its
//! component followed by its parts.

use std::sync::Arc;

use minimax_core::{ComponentMove, Score};
use pyo3::{exceptions::PyTypeError, prelude::*, types::PyTuple};
use stones::embed::{AnyMove, AnyState};

use crate::{
    game::Move,
    rules::{Kind, Rules},
    states::Key,
};

pub fn get_state_keys(state: &AnyState) -> &[Key] {
    match state.downcast_ref::<Vec<Key>>() {
        Some(components) => components,
        None => state.downcast_ref().map(std::slice::from_ref).unwrap_or_default(),
    }
}

pub fn list_move_keys(mv: &AnyMove) -> Vec<Key> {
    match mv.downcast_ref::<ComponentMove<Key>>() {
        Some(mv) => [mv.component].into_iter().chain(mv.parts.iter().copied()).collect(),
        None => mv.downcast_ref().map(|Move(edge)| edge.next).into_iter().collect(),
    }
}

impl Rules {
    fn read_keys(&self, items: &Bound<'_, PyAny>) -> PyResult<Vec<Key>> {
        self.read_edge(items).map(|edge| edge.parts.into_vec())
    }

    pub fn read_state(&self, state: &Bound<'_, PyAny>) -> PyResult<AnyState> {
        if self.kind != Kind::Impartial {
            return self.states.make_key(state).map(AnyState::new);
        }
        if state.try_iter().is_err() {
            return Err(PyTypeError::new_err(format!(
                "expected a position to be a collection of components, such as [{state:?}]; got {state:?}"
            )));
        }
        let mut components = self.read_keys(state)?;
        components.sort_unstable();
        Ok(AnyState::new(components))
    }

    pub fn read_move(&self, mv: &Bound<'_, PyAny>) -> PyResult<Vec<Key>> {
        if self.kind != Kind::Impartial {
            return Ok(vec![self.states.make_key(mv)?]);
        }
        Ok([vec![self.states.make_key(&mv.get_item(0)?)?], self.read_keys(&mv.get_item(1)?)?]
            .concat())
    }

    pub fn write_state<'py>(&self, py: Python<'py>, keys: &[Key]) -> PyResult<Bound<'py, PyAny>> {
        if self.kind != Kind::Impartial {
            return self.states.get_object(py, keys[0]);
        }
        let components = keys.iter().map(|&key| self.states.get_object(py, key));
        Ok(PyTuple::new(py, components.collect::<PyResult<Vec<_>>>()?)?.into_any())
    }

    /// `None` for no keys.
    pub fn write_move<'py>(&self, py: Python<'py>, keys: &[Key]) -> PyResult<Bound<'py, PyAny>> {
        match keys {
            [] => Ok(py.None().into_bound(py)),
            [component, parts @ ..] if self.kind == Kind::Impartial => {
                let class = py.import("stones._results")?.getattr("ComponentMove")?;
                class.call1((self.states.get_object(py, *component)?, self.write_state(py, parts)?))
            }
            _ => self.write_state(py, keys),
        }
    }
}

/// The rows of a table, packed until Python iterates over them.
#[derive(Default)]
pub struct PackedRows {
    /// The keys of each row's state, and then those of its best move.
    keys: Vec<Key>,
    /// Each row's value, and the counts of those keys.
    rows: Vec<(Score, u32, u32)>,
}

impl PackedRows {
    pub fn push_row(&mut self, state: &AnyState, value: Score, best_move: Option<AnyMove>) {
        let (state, best_move) =
            (get_state_keys(state), best_move.as_ref().map(list_move_keys).unwrap_or_default());
        self.keys.extend(state.iter().chain(&best_move));
        self.rows.push((value, state.len() as u32, best_move.len() as u32));
    }

    pub fn count_bytes(&self) -> u64 {
        (size_of_val(&self.keys[..]) + size_of_val(&self.rows[..])) as u64
    }

    /// Each row's state and value.
    pub fn iter_rows(&self) -> impl Iterator<Item = (&[Key], Score)> + Clone {
        self.rows.iter().scan(0, |offset, &(value, state_length, move_length)| {
            let start = std::mem::replace(offset, *offset + (state_length + move_length) as usize);
            Some((&self.keys[start..][..state_length as usize], value))
        })
    }
}

/// An iterator of `(state, value, best_move)`.
#[pyclass(module = "stones._native")]
pub struct Rows {
    rules: Arc<Rules>,
    table: PackedRows,
    index: usize,
    offset: usize,
}

impl Rows {
    pub fn new(rules: Arc<Rules>, table: PackedRows) -> Self {
        Self { rules, table, index: 0, offset: 0 }
    }
}

type Row<'py> = (Bound<'py, PyAny>, Score, Bound<'py, PyAny>);

#[pymethods]
impl Rows {
    /// Whether the states are known to be in Python's order.
    #[getter]
    fn is_sorted(&self) -> bool {
        !self.table.keys.iter().any(|key| key.is_object())
            && self.table.iter_rows().is_sorted_by_key(|(keys, _)| keys)
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Row<'py>>> {
        let Some(&(value, state_length, move_length)) = self.table.rows.get(self.index) else {
            return Ok(None);
        };
        let keys = &self.table.keys[self.offset..][..(state_length + move_length) as usize];
        let (state, best_move) = keys.split_at(state_length as usize);
        (self.index, self.offset) = (self.index + 1, self.offset + keys.len());
        Ok(Some((self.rules.write_state(py, state)?, value, self.rules.write_move(py, best_move)?)))
    }
}
