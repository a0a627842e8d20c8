//! Why the command stops, and with which exit status.

use std::io::{self, Write};

#[derive(Debug)]
pub enum Failure {
    /// The engines disagree, or the game has a flaw.
    Flaw(String),
    /// Bad usage or input.
    Usage(String),
    /// A memory limit was reached.
    Memory(String),
    /// Another limit was reached.
    Limit(String),
    /// Standard output cannot be written.
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    pub fn from_usage(message: impl ToString) -> Self {
        Self::Usage(message.to_string())
    }

    /// Prefixes the message with the flag, file or game that it is about.
    pub fn add_context(mut self, context: &str) -> Self {
        use Failure::{Flaw, Limit, Memory, Usage};
        if let Flaw(message) | Usage(message) | Memory(message) | Limit(message) = &mut self {
            *message = format!("{context}: {message}");
        }
        self
    }

    /// Prints the message, and returns the exit status.
    pub fn report_error(self) -> u8 {
        let (status, message) = match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
            Self::Flaw(message) => (1, message),
            Self::Usage(message) => (2, message),
            Self::Output(error) => (2, format!("cannot write the output: {error}")),
            Self::Memory(message) | Self::Limit(message) => (3, message),
        };
        // If standard error is closed too, only the status can report the failure.
        _ = writeln!(io::stderr(), "error: {message}");
        status
    }
}
