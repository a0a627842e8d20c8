//! Where the numbers of a game come from: arguments, a file, standard input or a generator.

use std::{
    fs::File,
    io::{self, IsTerminal},
    ops::RangeInclusive,
    path::Path,
};

use minimax_core::{Bytes, Error, Meter};
use stone_games::random_piles;

use crate::{
    args::GameArgs,
    failure::Failure,
    input::{Games, InputError, ReadOptions, read_arguments, read_games},
    limits::Limits,
    text::format_quantity,
};

/// What the numbers of one kind of game are like.
pub struct InputShape<'a> {
    /// How many numbers a game of `--sizes` has, each equal to the size. With `None`, the size is
    /// the count of random piles.
    pub sized_number_count: Option<usize>,
    /// The default of `--values`.
    pub random_values: RangeInclusive<i64>,
    /// How many copies of the numbers a command may hold, in states that no engine counts.
    pub copy_count: usize,
    /// Whether games differ only in their initial state, so that one solution serves them all.
    pub shares_rules: bool,
    /// Whether the games of a batch must be solved one at a time, on the calling thread.
    pub is_sequential: bool,
    /// A lower bound on the memory that the best engine needs for a count of numbers.
    pub estimate_table_bytes: &'a (dyn Fn(u64) -> Bytes + Sync),
}

impl Default for InputShape<'_> {
    fn default() -> Self {
        Self {
            sized_number_count: None,
            random_values: 1..=10_000,
            copy_count: 0,
            shares_rules: false,
            is_sequential: false,
            estimate_table_bytes: &|_| Bytes(0),
        }
    }
}

pub struct Source<'a> {
    pub args: &'a GameArgs,
    pub shape: &'a InputShape<'a>,
    pub limits: &'a Limits,
}

impl Source<'_> {
    pub fn is_stdin(&self) -> bool {
        self.args.numbers.is_empty()
            && self.args.random.is_none()
            && self.args.file.as_ref().is_none_or(|file| file == Path::new("-"))
    }

    /// Reads all games. If the command `uses_best_engine`, random piles that it could not solve are
    /// refused before they are generated.
    pub fn read_games(&self, uses_best_engine: bool) -> Result<Games, Failure> {
        if let Some(count) = self.args.random {
            let estimate = uses_best_engine.then(|| (self.shape.estimate_table_bytes)(count));
            let numbers = self.generate_numbers(count, estimate.unwrap_or_default());
            let job = format!("a game of {}", format_quantity(count, "random pile"));
            let make_failure = |error| self.limits.make_failure(&job, error);
            return numbers.map(Games::from_numbers).map_err(make_failure);
        }
        self.refuse_random_flags("--random")?;
        let number_count = self.shape.sized_number_count;
        let options = ReadOptions { number_count, ..self.args.read_options };
        let meter = Meter::start(&self.limits.create_input_budget());
        let make_failure = |error| match error {
            InputError::Invalid(message) => Failure::Usage(message),
            InputError::Limit(error) => self.limits.make_failure("reading the input", error),
        };
        let meter = meter.map_err(InputError::Limit).map_err(make_failure)?;
        match &self.args.file {
            None if self.is_stdin() && io::stdin().is_terminal() => {
                Err(Failure::from_usage("no numbers given; list them, or use --file or --random"))
            }
            _ if self.is_stdin() => read_games(io::stdin(), options, meter).map_err(make_failure),
            Some(path) => File::open(path)
                .map_err(Failure::from_usage)
                .and_then(|file| read_games(file, options, meter).map_err(make_failure))
                .map_err(|failure| failure.add_context(&path.display().to_string())),
            None => read_arguments(&self.args.numbers, options, meter).map_err(make_failure),
        }
    }

    /// The numbers of the game for one of the `--sizes`. The inner error is a limit.
    pub fn create_sized_game(&self, size: u64) -> Result<Result<Vec<i64>, Error>, Failure> {
        let Some(count) = self.shape.sized_number_count else {
            return Ok(self.generate_numbers(size, Bytes(0)));
        };
        self.refuse_random_flags("a row or --random")?;
        Ok(Ok(vec![size.try_into().map_err(Failure::from_usage)?; count]))
    }

    fn refuse_random_flags(&self, requirement: &str) -> Result<(), Failure> {
        match (&self.args.seed, &self.args.values) {
            (Some(_), _) => Err(Failure::Usage(format!("--seed requires {requirement}"))),
            (_, Some(_)) => Err(Failure::Usage(format!("--values requires {requirement}"))),
            _ => Ok(()),
        }
    }

    /// `count` random numbers, if they fit beside `table_bytes`.
    fn generate_numbers(&self, count: u64, table_bytes: Bytes) -> Result<Vec<i64>, Error> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.limits.check_memory(Bytes::of::<i64>(count) + table_bytes)?;
        let mut meter = Meter::start(&self.limits.create_input_budget())?;
        meter.set_table_bytes(Bytes::of::<i64>(count))?;
        // `Piles::new` appends one element.
        let mut numbers = meter.allocate_table(count.saturating_add(1), 0)?;
        numbers.pop();
        let values = self.args.values.as_ref().unwrap_or(&self.shape.random_values);
        let mut generator = random_piles(values.clone(), self.args.seed.unwrap_or(0));
        for chunk in numbers.chunks_mut(1 << 16) {
            chunk.iter_mut().zip(&mut generator).for_each(|(number, pile)| *number = pile);
            meter.record_work(chunk.len() as u64, 0)?;
        }
        Ok(numbers)
    }
}
