//! Exceptions. One that the rules raise unwinds through the engines, which stay right after that.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use minimax_core::{CheckError, Error};
use pyo3::{exceptions::PyOverflowError, import_exception, prelude::*};

import_exception!(stones._errors, CycleError);
import_exception!(stones._errors, FlawError);
import_exception!(stones._errors, GameError);
import_exception!(stones._errors, MemoryLimitError);
import_exception!(stones._errors, TimeLimitError);

/// Unwinds to [`catch_exception`], without the message of a panic.
pub fn raise_exception(exception: PyErr) -> ! {
    resume_unwind(Box::new(exception))
}

pub fn catch_exception<T>(task: impl FnOnce() -> T) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(task))
        .map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
}

/// `message`, with Python's name for the option that Rust's names.
pub fn translate_message(message: &str) -> String {
    message.replace(
        "call `with_cycles()` or override `allows_cycles`, and use `solve_game`",
        "pass `cycles=True`",
    )
}

pub fn convert_error(error: Error) -> PyErr {
    match error {
        Error::Memory { .. } => MemoryLimitError::new_err(format!("the game {error} (max_memory)")),
        Error::Time(_) => TimeLimitError::new_err(format!("the game {error} (timeout)")),
        Error::Overflow { .. } => PyOverflowError::new_err(error.to_string()),
        Error::Cycle { .. } => CycleError::new_err(translate_message(&error.to_string())),
        _ => GameError::new_err(error.to_string()),
    }
}

/// The exception for a flaw, or else the limit that ended the check.
pub fn convert_check_error(error: CheckError) -> Result<PyErr, Error> {
    match &error {
        CheckError::Flawed { flaw, .. } => {
            Ok(FlawError::new_err((translate_message(&error.to_string()), format!("{flaw:?}"))))
        }
        CheckError::Incomplete(error) => Err(error.clone()),
    }
}
