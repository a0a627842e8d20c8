//! Ends a process that is blocked after its timeout, as on a pipe.

use std::{
    process,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use crate::failure::Failure;

/// How long the command has to stop by itself, and then how long the message has to be written.
const GRACE_PERIOD: Duration = Duration::from_millis(400);

/// The timer is cancelled when this is dropped, as a host process may continue.
pub type Timer = mpsc::Sender<()>;

/// Exits with `failure`, which is a reached limit, if the timer still runs after `timeout`.
pub fn start_timer(timeout: Duration, failure: Failure) -> Timer {
    let (timer, receiver) = mpsc::channel();
    let create_builder = || thread::Builder::new().stack_size(1 << 16);
    _ = create_builder().spawn(move || {
        let result = receiver.recv_timeout(timeout.saturating_add(GRACE_PERIOD));
        if result != Err(RecvTimeoutError::Timeout) {
            return;
        }
        // Standard error may be blocked too, so this thread must not write to it.
        _ = create_builder().spawn(|| process::exit(failure.report_error().into()));
        thread::sleep(GRACE_PERIOD);
        process::exit(3);
    });
    timer
}
