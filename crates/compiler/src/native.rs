//! Owns generated code and calls it. This is the only module with `unsafe`.
//!
//! Its soundness rests on these invariants, which `codegen` upholds for any IR:
//!
//! - Every function has the signature [`Function`]. It reads `field_count` integers of the state,
//!   and writes only its own stack frame and the result.
//! - It checks the index of every load from an array. The arrays are immutable, and [`Code`] keeps
//!   them at fixed addresses for as long as the code exists.
//! - It passes the sink unchanged to the callbacks, with an aligned pointer to as many initialized
//!   integers as it declares, and keeps no pointer after it returns.
//! - It never executes an instruction that traps, such as a division by 0.

use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};
use std::{fmt, mem, slice};

use cranelift_jit::JITModule;

use crate::{
    Array, CompileError, Fault, Sink, Statement,
    codegen::{self, Callbacks},
};

/// Takes the state, the sink, its callbacks and the result. Returns whether it faulted.
type Function = unsafe extern "C" fn(*const i64, *mut c_void, *const Callbacks, *mut i64) -> bool;

/// Executable functions, with the data that they read.
pub(crate) struct Code {
    functions: Vec<Function>,
    field_count: usize,
    arrays: Vec<Array>,
    /// The mutex is never locked: it makes the module `Sync` until `drop` frees it.
    module: Option<Mutex<JITModule>>,
}

impl Code {
    pub fn generate(
        bodies: &[Vec<Statement>],
        field_count: usize,
        arrays: Vec<Array>,
    ) -> Result<Self, CompileError> {
        let mut code = Self { functions: Vec::new(), field_count, arrays, module: None };
        let module = code.module.insert(Mutex::new(codegen::create_module()?));
        let module = module.get_mut().unwrap_or_else(PoisonError::into_inner);
        for address in codegen::define_functions(module, bodies, field_count, &code.arrays)? {
            // SAFETY: `address` is the entry of a finalized function with this signature.
            code.functions.push(unsafe { mem::transmute::<*const u8, Function>(address) });
        }
        Ok(code)
    }

    #[inline]
    pub fn field_count(&self) -> usize {
        self.field_count
    }

    #[inline]
    pub fn call_function<S: Sink>(
        &self,
        index: usize,
        state: &[i64],
        sink: &mut S,
    ) -> Result<i64, Fault> {
        assert!(state.len() == self.field_count, "the length of the state is not field_count");
        let callbacks = &const {
            Callbacks {
                add_move: add_move::<S> as *const (),
                add_range: add_range::<S> as *const (),
                add_parts: add_parts::<S> as *const (),
                poll_limits: poll_limits::<S> as *const (),
            }
        };
        let sink = std::ptr::from_mut(sink).cast();
        let mut result = 0;
        // SAFETY: `self` keeps the code alive, `state` has `field_count` integers, and `callbacks`
        // are those of the type of `sink`.
        let is_fault =
            unsafe { self.functions[index](state.as_ptr(), sink, callbacks, &mut result) };
        if is_fault { Err(Fault) } else { Ok(result) }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: every call borrows `self`, and no function pointer leaves it.
            unsafe { module.into_inner().unwrap_or_else(PoisonError::into_inner).free_memory() }
        }
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Code").field("functions", &self.functions).finish_non_exhaustive()
    }
}

unsafe extern "C" fn add_move<S: Sink>(
    sink: *mut c_void,
    fields: *const i64,
    count: usize,
    gain: i64,
    again: u64,
) -> bool {
    // SAFETY: `sink` is the `&mut S` of `call_function`, and `fields` has `count` integers.
    let (sink, successor) =
        unsafe { (&mut *sink.cast::<S>(), slice::from_raw_parts(fields, count)) };
    sink.add_move(successor, gain, again != 0).is_break()
}

/// `fields` holds the first successor and then the step. `flags` is `2 * gain_index + again`, so
/// that all arguments fit in registers.
unsafe extern "C" fn add_range<S: Sink>(
    sink: *mut c_void,
    fields: *const i64,
    count: usize,
    gain: i64,
    flags: u64,
    length: u64,
) -> bool {
    // SAFETY: as in `add_move`.
    let (sink, fields) = unsafe { (&mut *sink.cast::<S>(), slice::from_raw_parts(fields, count)) };
    let (first, step) = fields.split_at(count / 2);
    sink.add_range(first, step, length, gain, flags & 1 != 0, (flags >> 1) as usize).is_break()
}

unsafe extern "C" fn add_parts<S: Sink>(
    sink: *mut c_void,
    fields: *const i64,
    count: usize,
) -> bool {
    // SAFETY: as in `add_move`.
    let (sink, parts) = unsafe { (&mut *sink.cast::<S>(), slice::from_raw_parts(fields, count)) };
    sink.add_parts(parts).is_break()
}

unsafe extern "C" fn poll_limits<S: Sink>(sink: *mut c_void) -> bool {
    // SAFETY: `sink` is the `&mut S` of `call_function`.
    unsafe { &mut *sink.cast::<S>() }.poll_limits().is_break()
}
