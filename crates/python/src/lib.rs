//! The native module of the Python package.

mod program;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<program::Array>()?;
    module.add_class::<program::Program>()
}
