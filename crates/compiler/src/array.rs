//! Immutable arrays of integers, stored at the width of their source.

use std::sync::{Arc, OnceLock};

/// A snapshot of captured integers. Clones share the storage.
#[derive(Clone, Debug)]
pub struct Array {
    bytes: Arc<Vec<u8>>,
    width: usize,
    is_signed: bool,
    bounds: OnceLock<(i64, i64)>,
}

impl Array {
    /// Reads `bytes` as native-endian integers of `width` bytes each. Returns `None` unless they
    /// are a whole count of elements of a primitive type that fits `i64`.
    pub fn from_bytes(bytes: Vec<u8>, width: usize, is_signed: bool) -> Option<Self> {
        let is_supported = matches!((width, is_signed), (1 | 2 | 4, _) | (8, true));
        (is_supported && bytes.len().is_multiple_of(width)).then(|| Self {
            bytes: Arc::new(bytes),
            width,
            is_signed,
            bounds: OnceLock::new(),
        })
    }

    /// Collects `integers`, or returns `None` if one of them is `None`.
    pub fn from_integers(integers: impl Iterator<Item = Option<i64>>) -> Option<Self> {
        let mut bytes = Vec::with_capacity(8 * integers.size_hint().0);
        for integer in integers {
            bytes.extend_from_slice(&integer?.to_ne_bytes());
        }
        Self::from_bytes(bytes, 8, true)
    }

    /// The sums of the first 0, 1, 2, … elements, or `None` if one exceeds 64 bits.
    pub fn compute_prefix_sums(&self) -> Option<Self> {
        let mut sum = 0_i64;
        let sums = (0..self.len()).map(|index| {
            sum = sum.checked_add(self.read_element(index))?;
            Some(sum)
        });
        Self::from_integers(std::iter::once(Some(0)).chain(sums))
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes.len() / self.width
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn is_signed(&self) -> bool {
        self.is_signed
    }

    pub(crate) fn address(&self) -> usize {
        self.bytes.as_ptr().expose_provenance()
    }

    /// An interval that contains 0 and every element.
    pub(crate) fn compute_bounds(&self) -> (i64, i64) {
        *self.bounds.get_or_init(|| {
            let elements = (0..self.len()).map(|index| self.read_element(index));
            elements.fold((0, 0), |(low, high), element| (low.min(element), high.max(element)))
        })
    }

    /// Whether the array, which must be sorted, contains `value`.
    pub(crate) fn contains(&self, value: i64) -> bool {
        let mut candidates = 0..self.len();
        while !candidates.is_empty() {
            let middle = candidates.start.midpoint(candidates.end);
            match self.read_element(middle).cmp(&value) {
                std::cmp::Ordering::Less => candidates.start = middle + 1,
                std::cmp::Ordering::Equal => return true,
                std::cmp::Ordering::Greater => candidates.end = middle,
            }
        }
        false
    }

    fn read_element(&self, index: usize) -> i64 {
        match (self.width, self.is_signed) {
            (1, true) => i8::from_ne_bytes(self.read_bytes(index)).into(),
            (1, false) => u8::from_ne_bytes(self.read_bytes(index)).into(),
            (2, true) => i16::from_ne_bytes(self.read_bytes(index)).into(),
            (2, false) => u16::from_ne_bytes(self.read_bytes(index)).into(),
            (4, true) => i32::from_ne_bytes(self.read_bytes(index)).into(),
            (4, false) => u32::from_ne_bytes(self.read_bytes(index)).into(),
            _ => i64::from_ne_bytes(self.read_bytes(index)),
        }
    }

    fn read_bytes<const WIDTH: usize>(&self, index: usize) -> [u8; WIDTH] {
        self.bytes.as_chunks().0[index]
    }
}
