//! Python's states as 16-byte keys.
//!
//! A state of integers that has the form of the start is packed into its key. Any other, a big integer
//! included, is kept in a list, and its key has its index. A key also names its game's `States`, so that
//! it prints as Python's `repr`.

use std::{
    cmp::Ordering,
    collections::BTreeMap,
    fmt,
    hash::{Hash, Hasher},
    sync::{Arc, Mutex, PoisonError, Weak, atomic::Ordering::Relaxed},
};

use pyo3::{
    IntoPyObjectExt,
    exceptions::PyTypeError,
    prelude::*,
    types::{PyDict, PyInt, PyList, PyTuple},
};
use smallvec::SmallVec;
use stone_compiler::{Fields, MAX_FIELD_COUNT};

use crate::limits::Limits;

/// From the top of a key: the id of its `States`, whether it is an object, and the payload.
const PAYLOAD_BITS: u32 = 104;
const OBJECT_BIT: u64 = 1 << (PAYLOAD_BITS - 64);
const ID_SHIFT: u32 = PAYLOAD_BITS - 63;

/// The live `States` by id. It is locked only under the GIL, so never during a fork.
static REGISTRY: Mutex<BTreeMap<u64, Weak<States>>> = Mutex::new(BTreeMap::new());

/// An object's key has the index of the first equal object in `low`, and its own index in `high`.
#[derive(Clone, Copy)]
pub struct Key {
    high: u64,
    low: u64,
}

impl Key {
    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.high & OBJECT_BIT != 0
    }

    /// Packed keys have the order of their fields.
    #[inline(always)]
    fn identity(self) -> (u64, u64) {
        (if self.is_object() { u64::MAX } else { self.high }, self.low)
    }
}

impl PartialEq for Key {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Key {}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl Hash for Key {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Python::attach(|py| {
            let registry = REGISTRY.lock().unwrap_or_else(PoisonError::into_inner);
            let states = registry.get(&(self.high >> ID_SHIFT)).and_then(Weak::upgrade);
            drop(registry);
            let text = states.and_then(|states| {
                states.get_object(py, *self).and_then(|object| object.repr()).ok()
            });
            // Python refuses to print an integer of thousands of digits.
            formatter.write_str(
                &text.map_or("<a state whose repr failed>".into(), |text| text.to_string()),
            )
        })
    }
}

/// The form of a state of integers.
#[derive(Clone, Copy)]
pub struct Schema {
    pub is_tuple: bool,
    pub field_count: usize,
    /// A bit for each field that is a `bool`.
    pub bool_fields: u16,
}

impl Schema {
    /// The schema and the fields of `object`, if it is an integer or a flat tuple of them. An instance of
    /// a subclass, such as a named tuple, is not.
    #[inline]
    pub fn read_object(object: &Bound<'_, PyAny>) -> Option<(Self, Fields)> {
        let tuple = object.cast_exact::<PyTuple>().ok();
        let field_count = tuple.map_or(1, |tuple| tuple.len());
        let mut schema = Self { is_tuple: tuple.is_some(), field_count, bool_fields: 0 };
        let mut fields = [0; MAX_FIELD_COUNT];
        for (index, field) in
            fields.get_mut(..field_count).filter(|_| field_count > 0)?.iter_mut().enumerate()
        {
            let item = tuple
                .map_or(Some(object.as_borrowed()), |tuple| tuple.get_borrowed_item(index).ok())?;
            if item.is_exact_instance_of::<PyInt>() {
                *field = item.extract().ok()?;
            } else if let Ok(flag) = item.extract::<bool>() {
                *field = flag.into();
                schema.bool_fields |= 1 << index;
            } else if item.get_type().module().is_ok_and(|module| module == "numpy") {
                *field = item.extract().ok()?;
            } else {
                return None;
            }
        }
        Some((schema, fields))
    }

    pub fn make_object<'py>(self, py: Python<'py>, fields: &Fields) -> PyResult<Bound<'py, PyAny>> {
        let make_item = |index: usize| match fields[index] {
            flag @ 0..=1 if self.bool_fields >> index & 1 == 1 => (flag == 1).into_bound_py_any(py),
            integer => integer.into_bound_py_any(py),
        };
        if !self.is_tuple {
            return make_item(0);
        }
        let items = (0..self.field_count).map(make_item).collect::<PyResult<SmallVec<[_; 4]>>>()?;
        Ok(PyTuple::new(py, items)?.into_any())
    }
}

/// The states of one solve.
pub struct States {
    id: u64,
    /// That of the packed states.
    pub schema: Option<Schema>,
    /// Whether a packed state may have a `bool` for an `int` or the reverse, as it may in native code.
    coerces_bools: bool,
    field_bits: u32,
    indexes: Py<PyDict>,
    objects: Py<PyList>,
    /// Whether equal objects are kept apart, so that `check` can compare how they play.
    keeps_variants: bool,
    limits: Arc<Limits>,
}

impl States {
    pub fn new(
        py: Python<'_>,
        schema: Option<Schema>,
        coerces_bools: bool,
        keeps_variants: bool,
        limits: Arc<Limits>,
    ) -> Arc<Self> {
        let (indexes, objects) = (PyDict::new(py).unbind(), PyList::empty(py).unbind());
        let mut registry = REGISTRY.lock().unwrap_or_else(PoisonError::into_inner);
        let next_id = registry.last_key_value().map_or(0, |(id, _)| id + 1);
        let id = Some(next_id)
            .filter(|id| id >> (64 - ID_SHIFT) == 0)
            .or_else(|| (0..).find(|id| !registry.contains_key(id)))
            .unwrap_or(0);
        let field_bits =
            schema.map_or(64, |schema| (PAYLOAD_BITS / schema.field_count as u32).min(64));
        let states = Arc::new(Self {
            id,
            schema,
            coerces_bools,
            field_bits,
            indexes,
            objects,
            keeps_variants,
            limits,
        });
        registry.insert(id, Arc::downgrade(&states));
        states
    }

    /// Returns `None` if a field needs more bits than it has.
    #[inline]
    pub fn pack_fields(&self, fields: &[i64]) -> Option<Key> {
        let unused_bits = 64 - self.field_bits;
        let mut payload = 0_u128;
        for &field in fields {
            let biased = field.wrapping_sub(i64::MIN >> unused_bits).cast_unsigned();
            if biased > u64::MAX >> unused_bits {
                return None;
            }
            payload = payload << self.field_bits | u128::from(biased);
        }
        Some(Key { high: self.id << ID_SHIFT | (payload >> 64) as u64, low: payload as u64 })
    }

    /// A field of a packed `key`.
    #[inline(always)]
    pub fn get_field(&self, key: Key, field_count: usize, index: usize) -> i64 {
        let unused_bits = 64 - self.field_bits;
        let payload = (u128::from(key.high) << 64 | u128::from(key.low))
            >> (self.field_bits * (field_count - 1 - index) as u32);
        (payload as u64 & u64::MAX >> unused_bits)
            .cast_signed()
            .wrapping_add(i64::MIN >> unused_bits)
    }

    #[inline]
    pub fn unpack_key(&self, key: Key) -> Option<Fields> {
        let field_count = self.schema.filter(|_| !key.is_object())?.field_count;
        let mut fields = [0; MAX_FIELD_COUNT];
        for (index, field) in fields.iter_mut().enumerate().take(field_count) {
            *field = self.get_field(key, field_count, index);
        }
        Some(fields)
    }

    #[inline]
    pub fn make_key(&self, object: &Bound<'_, PyAny>) -> PyResult<Key> {
        if let Some(expected) = self.schema
            && let Some((schema, fields)) = Schema::read_object(object)
            && (schema.is_tuple, schema.field_count) == (expected.is_tuple, expected.field_count)
            && (self.coerces_bools || schema.bool_fields == expected.bool_fields)
            && let Some(key) = self.pack_fields(&fields[..schema.field_count])
        {
            return Ok(key);
        }
        let low =
            self.find_index(object, object).map_err(|error| describe_unhashable(object, error))?;
        let mut own_index = low;
        if self.keeps_variants {
            own_index = self.find_index(
                (object.py().Ellipsis(), low, object.repr()?)
                    .into_bound_py_any(object.py())?
                    .as_any(),
                object,
            )?;
        }
        Ok(Key { high: self.id << ID_SHIFT | OBJECT_BIT | own_index, low })
    }

    /// The index under `name`, where it stores `object` if there is none.
    #[inline]
    fn find_index(&self, name: &Bound<'_, PyAny>, object: &Bound<'_, PyAny>) -> PyResult<u64> {
        let (indexes, objects) = (self.indexes.bind(name.py()), self.objects.bind(name.py()));
        if let Some(index) = indexes.get_item(name)? {
            return index.extract();
        }
        let index = objects.len() as u64;
        self.limits.has_objects.store(true, Relaxed);
        objects.append(object)?;
        indexes.set_item(name, index).map(|()| index)
    }

    #[inline]
    pub fn get_object<'py>(&self, py: Python<'py>, key: Key) -> PyResult<Bound<'py, PyAny>> {
        match self.schema.filter(|_| !key.is_object()) {
            Some(schema) => schema.make_object(py, &self.unpack_key(key).unwrap_or_default()),
            None => self.objects.bind(py).get_item((key.high % OBJECT_BIT) as usize),
        }
    }
}

impl Drop for States {
    fn drop(&mut self) {
        Python::try_attach(|_| {
            REGISTRY.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.id)
        });
    }
}

#[cold]
fn describe_unhashable(object: &Bound<'_, PyAny>, error: PyErr) -> PyErr {
    if !error.is_instance_of::<PyTypeError>(object.py()) || object.hash().is_ok() {
        return error;
    }
    let reason = error.value(object.py());
    PyTypeError::new_err(format!(
        "expected a hashable state, such as an int, a str, a tuple or a frozenset; got {object:?} ({reason})"
    ))
}
