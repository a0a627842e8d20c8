//! Amounts of memory.

use std::fmt;

/// An amount of memory. It prints in binary units, as in `1.5 GiB`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl Bytes {
    /// The size of `count` values of type `T`, saturating.
    pub fn of<T>(count: usize) -> Self {
        Self((count as u64).saturating_mul(size_of::<T>() as u64))
    }
}

impl std::ops::Add for Bytes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.max(1).ilog(1024);
        let unit = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize];
        let amount = self.0 as f64 / 1024_u64.pow(power) as f64;
        let decimals = usize::from(power > 0 && amount < 9.95);
        f.pad(&format!("{amount:.decimals$} {unit}"))
    }
}
