//! The games of a subcommand, from arguments, a file, standard input or a generator.

use std::{
    fs::File,
    io::{self, IsTerminal},
    path::Path,
};

use minimax_core::{Bytes, Error, Meter};
use stone_games::random_piles;

use super::task::Task;
use crate::{
    args::{EngineArgs, GameArgs},
    failure::Failure,
    input::{Games, InputError, ReadOptions, read_arguments, read_games},
    limits::Limits,
    playable::{Builder, InputShape, Playable},
    text::format_quantity,
};

/// The input of a subcommand, and how to build games from it.
pub struct Context<'a, 'b> {
    pub args: &'a GameArgs,
    /// `None` for a subcommand that does not solve with one engine.
    pub engine: Option<&'a EngineArgs>,
    pub shape: &'a InputShape,
    pub limits: &'a Limits,
    pub build: &'a Builder<'b>,
}

impl Context<'_, '_> {
    pub fn is_stdin(&self) -> bool {
        self.args.numbers.is_empty()
            && self.args.random.is_none()
            && self.args.file.as_ref().is_none_or(|file| file == Path::new("-"))
    }

    /// Reads all games. Random piles that the best engine could not solve are refused before they
    /// are generated, if the subcommand uses that engine.
    pub fn read_games(&self) -> Result<Games, Failure> {
        if let Some(count) = self.args.random {
            let uses_best_engine = self.engine.is_some_and(|engine| engine.name().is_none());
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

    /// `playable` with the engine of `--engine`, after the moves of `--after`.
    pub fn create_task<'t>(
        &self,
        playable: &'t dyn Playable,
        limits: &'t Limits,
    ) -> Result<Task<'t>, Failure> {
        Task::new(playable, self.engine.and_then(EngineArgs::name), &self.args.after, limits)
    }

    /// Refuses `--after` for a subcommand, whose `description` starts with its name.
    pub fn refuse_given_moves(&self, description: &str) -> Result<(), Failure> {
        let message = format!("--after does not apply to {description}");
        if self.args.after.is_empty() { Ok(()) } else { Err(Failure::Usage(message)) }
    }

    /// Builds the game at `index` and runs `job` on it, with the limits that the input leaves.
    pub fn run_on_game<T>(
        &self,
        games: &mut Games,
        index: usize,
        job: impl FnOnce(&dyn Playable, &Limits) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let is_batch = games.len() > 1;
        let copy_count = self.shape.copy_count + usize::from(is_batch);
        let copy_bytes = Bytes::of::<i64>(games.get_numbers(index).len() * copy_count);
        let limits = self.limits.reserve_memory(games.allocated_bytes());
        limits
            .check_memory(copy_bytes)
            .map_err(|error| limits.make_failure("the input", error))
            .and_then(|()| (self.build)(games.take_numbers(index)))
            .and_then(|playable| job(&*playable, &limits.reserve_memory(copy_bytes)))
            .map_err(|failure| if is_batch { add_game_number(failure, index) } else { failure })
    }

    /// Runs `job` for a `subcommand` that takes one game, and needs its moves.
    pub fn run_single_task(
        &self,
        subcommand: &str,
        job: impl FnOnce(&Task) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut games = self.read_games()?;
        require_single_game(&games, subcommand)?;
        self.run_on_game(&mut games, 0, |playable, limits| {
            let task = self.create_task(playable, limits)?;
            task.require_queries(subcommand)?;
            job(&task)
        })
    }
}

pub fn add_game_number(failure: Failure, index: usize) -> Failure {
    failure.add_context(&format!("game {}", index + 1))
}

/// Refuses an input with several games, which `subject` cannot take.
pub fn require_single_game(games: &Games, subject: &str) -> Result<(), Failure> {
    let message = format!("{subject} takes one game, and the input has {}", games.len());
    if games.len() == 1 { Ok(()) } else { Err(Failure::Usage(message)) }
}
