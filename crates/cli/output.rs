//! Buffered standard output.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};

use crate::{failure::Failure, progress::ProgressDisplay, text::is_color_enabled};

/// Standard output, which clears the progress bar before it writes.
pub struct Output {
    stream: BufWriter<AutoStream<io::Stdout>>,
    progress: ProgressDisplay,
    /// Whether to discard output after the pipe is closed, because a plot is still to be written.
    pub ignores_closed_pipe: bool,
}

impl Output {
    /// Runs `print`, and flushes what it printed even if it fails.
    pub fn run_buffered(
        progress: &ProgressDisplay,
        print: impl FnOnce(&mut Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        // Without color the text has no escape codes, and `AlwaysAnsi` passes it on unchanged.
        let choice = if is_color_enabled() { ColorChoice::Always } else { ColorChoice::AlwaysAnsi };
        let stream = BufWriter::with_capacity(1 << 16, AutoStream::new(io::stdout(), choice));
        let mut output = Self { stream, progress: progress.clone(), ignores_closed_pipe: false };
        let result = print(&mut output);
        result.and(output.flush().map_err(Failure::from))
    }

    /// Writes and flushes `text`.
    pub fn print_text(&mut self, text: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.write_all(text.as_ref())?;
        Ok(self.flush()?)
    }

    fn recover_error<T>(&self, error: io::Error, value: T) -> io::Result<T> {
        let is_ignored = self.ignores_closed_pipe && error.kind() == io::ErrorKind::BrokenPipe;
        if is_ignored { Ok(value) } else { Err(error) }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() >= self.stream.capacity() - self.stream.buffer().len() {
            self.progress.clear_bar();
        }
        self.stream.write(bytes).or_else(|error| self.recover_error(error, bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.progress.clear_bar();
        self.stream.flush().or_else(|error| self.recover_error(error, ()))
    }
}

/// Writes `value` as one line of JSON.
pub fn write_json(output: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *output, value)?;
    output.write_all(b"\n")
}

/// Refuses a `job` that would print more than 2^32 values. They need no table to hold them, so no
/// other limit would end it.
pub fn check_output_length(job: &str, value_count: u64) -> Result<(), Failure> {
    if value_count > 1 << 32 {
        return Err(Failure::Limit(format!("{job} exceeds the limit of 2^32 values")));
    }
    Ok(())
}
