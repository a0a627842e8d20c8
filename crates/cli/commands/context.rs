//! The games of a subcommand.

use minimax_core::Bytes;

use crate::{
    failure::Failure,
    input::Games,
    limits::Limits,
    playable::{Builder, Playable},
    source::Source,
};

/// The input of a subcommand, and how to build games from it.
pub struct Context<'a, 'b> {
    pub source: Source<'a>,
    pub build: &'a Builder<'b>,
}

impl Context<'_, '_> {
    /// The moves of `--after`.
    pub fn given_moves(&self) -> &[String] {
        &self.source.args.after
    }

    /// Refuses `--after` for a subcommand, whose `description` starts with its name.
    pub fn refuse_given_moves(&self, description: &str) -> Result<(), Failure> {
        let message = format!("--after does not apply to {description}");
        if self.given_moves().is_empty() { Ok(()) } else { Err(Failure::Usage(message)) }
    }

    /// Builds the game at `index` and runs `job` on it, with the limits that the input leaves.
    pub fn run_on_game<T>(
        &self,
        games: &mut Games,
        index: usize,
        job: impl FnOnce(&dyn Playable, &Limits) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let is_batch = games.len() > 1;
        let copy_count = self.source.shape.copy_count + usize::from(is_batch);
        let copy_bytes = Bytes::of::<i64>(games.get_numbers(index).len() * copy_count);
        let limits = self.source.limits.reserve_memory(games.allocated_bytes());
        limits
            .check_memory(copy_bytes)
            .map_err(|error| limits.make_failure("the input", error))
            .and_then(|()| (self.build)(games.take_numbers(index)))
            .and_then(|playable| job(&*playable, &limits.reserve_memory(copy_bytes)))
            .map_err(|failure| if is_batch { add_game_number(failure, index) } else { failure })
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
