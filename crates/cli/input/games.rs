//! The options, the result and the memory of the reader.

use std::ops::Range;

use minimax_core::{Bytes, Error, Meter};

/// How lines of bare numbers are split into games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// All numbers are one game
    Row,
    /// One game a line
    Lines,
    /// Each game is a count alone on its line, then that many numbers
    Counted,
    /// A count of games, then each game as one line or as a count and its numbers
    Cases,
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct ReadOptions {
    /// How to split lines of numbers into games
    #[arg(long)]
    pub format: Option<Format>,
    /// Skip the first N lines; 0 declares that there is no title or header
    #[arg(long, value_name = "N")]
    pub skip_lines: Option<usize>,
    /// How many numbers a game has, if that is fixed.
    #[arg(skip)]
    pub number_count: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputError {
    Invalid(String),
    Limit(Error),
}

impl From<Error> for InputError {
    fn from(error: Error) -> Self {
        Self::Limit(error)
    }
}

pub type Result<T> = std::result::Result<T, InputError>;
pub type Spans = Vec<Range<usize>>;

/// The numbers of one or more games.
#[derive(Debug)]
pub struct Games {
    pub numbers: Vec<i64>,
    pub spans: Spans,
}

impl Games {
    pub fn from_numbers(numbers: Vec<i64>) -> Self {
        Self { spans: std::iter::once(0..numbers.len()).collect(), numbers }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn allocated_bytes(&self) -> Bytes {
        Bytes::of::<i64>(self.numbers.len()) + Bytes::of::<Range<usize>>(self.spans.len())
    }

    pub fn get_numbers(&self, index: usize) -> &[i64] {
        &self.numbers[self.spans[index].clone()]
    }

    /// The numbers of a game. A single game's are moved out, as a copy would double the memory.
    pub fn take_numbers(&mut self, index: usize) -> Vec<i64> {
        let [span] = &self.spans[..] else { return self.get_numbers(index).to_vec() };
        let mut numbers = std::mem::take(&mut self.numbers);
        numbers.truncate(span.end);
        numbers.drain(..span.start);
        numbers
    }
}

/// Grows the reader's vectors within a budget.
pub struct Allocator {
    pub meter: Meter,
    pub allocated: Bytes,
}

impl Allocator {
    pub fn push_item<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<()> {
        self.reserve_items(items, 1).map(|()| items.push(item))
    }

    pub fn reserve_items<T>(&mut self, items: &mut Vec<T>, count: usize) -> Result<()> {
        if items.capacity() - items.len() >= count {
            return Ok(());
        }
        let capacity = items.len() + items.len() / 16 + count + 256;
        let limit = self.allocated;
        self.declare_bytes(Bytes::of::<T>(capacity - items.capacity()))?;
        let make_error = |_| Error::Memory { needed: self.allocated, limit }.into();
        items.try_reserve_exact(capacity - items.len()).map_err(make_error)
    }

    pub fn declare_bytes(&mut self, bytes: Bytes) -> Result<()> {
        self.allocated = self.allocated + bytes;
        self.meter.set_table_bytes(self.allocated)?;
        Ok(self.meter.check_limits()?)
    }
}
