//! One game with its engine, its given moves and its limits.

use minimax_core::{
    Budget, Engine, Error, Line, Solution, ZeroSumGame, general_engines, solve_game_from,
};

use crate::{
    args::AUTO_ENGINE,
    failure::Failure,
    limits::Limits,
    playable::{LineOf, Playable},
    text::quote_text,
};

pub struct Task<'a, G: ZeroSumGame> {
    pub playable: &'a dyn Playable<G>,
    pub game: &'a G,
    /// The engine of `--engine`, if there is one.
    engine: Option<Box<dyn Engine<G>>>,
    /// The moves of `--after`.
    pub given_line: LineOf<G>,
    pub limits: &'a Limits,
}

pub fn find_engine<G: ZeroSumGame>(game: &G, name: &str) -> Result<Box<dyn Engine<G>>, Failure> {
    let mut engines = game.list_engines();
    let names: Vec<_> = engines.iter().map(|engine| engine.name()).collect();
    let find_index = |name| names.iter().position(|&known| known == name || name == AUTO_ENGINE);
    // The engines of a game without a layout always hash, and their names omit the suffix.
    let base_name = name.strip_suffix("-hashed").filter(|&base| {
        game.layout().is_none() && general_engines(game).iter().any(|engine| engine.name() == base)
    });
    match find_index(name).or_else(|| find_index(base_name?)) {
        Some(index) => Ok(engines.swap_remove(index)),
        None => Err(Failure::Usage(format!(
            "--engine {name} does not apply to this game; these do: {}",
            names.join(", ")
        ))),
    }
}

impl<'a, G: ZeroSumGame> Task<'a, G> {
    pub fn new(
        playable: &'a dyn Playable<G>,
        engine_name: Option<&str>,
        given_moves: &[String],
        limits: &'a Limits,
    ) -> Result<Self, Failure> {
        let game = playable.get_game();
        let engine = engine_name.map(|name| find_engine(game, name)).transpose()?;
        let mut given_line = Line::new(game, game.initial_state()).map_err(Failure::from_usage)?;
        for (number, text) in
            (1..).zip(given_moves.iter().flat_map(|list| playable.split_moves(list)))
        {
            let mv = playable.parse_move(given_line.end(), &text).map_err(|problem| {
                Failure::Usage(format!("--after: move {number}, {}: {problem}", quote_text(&text)))
            })?;
            given_line.play(game, mv).map_err(Failure::from_usage)?;
        }
        Ok(Self { playable, game, engine, given_line, limits })
    }

    /// The state after the given moves.
    pub fn get_state(&self) -> &G::State {
        self.given_line.end()
    }

    pub fn make_failure(&self, error: Error) -> Failure {
        self.limits.make_failure(&self.playable.format_title(), error)
    }

    pub fn supports_queries(&self) -> bool {
        self.engine.as_ref().is_none_or(|engine| engine.supports_queries())
    }

    /// Refuses an engine that gives only a value, as `purpose` needs moves.
    pub fn require_queries(&self, purpose: &str) -> Result<(), Failure> {
        match &self.engine {
            Some(engine) if !self.supports_queries() => Err(Failure::Usage(format!(
                "--engine {} gives no moves, which {purpose} needs",
                engine.name()
            ))),
            _ => Ok(()),
        }
    }

    /// Whether the engine is a general one, which visits the states along a whole line.
    pub fn is_search(&self) -> bool {
        let get_best_name = || self.game.list_engines().first().map(|engine| engine.name());
        let name = self.engine.as_ref().map(|engine| engine.name()).or_else(get_best_name);
        general_engines(self.game).iter().any(|engine| Some(engine.name()) == name)
    }

    /// Refuses a game whose shortest line would exceed the memory limit.
    pub fn check_line_memory(&self) -> Result<(), Error> {
        self.limits.check_memory(self.playable.estimate_line_bytes(self.get_state()))
    }

    pub fn solve_from(
        &self,
        start: &G::State,
        budget: &Budget,
    ) -> Result<Solution<'a, G>, Failure> {
        let result = match (self.check_line_memory(), &self.engine) {
            (Err(error), _) if self.is_search() => Err(error),
            (_, Some(engine)) => engine.solve_from(self.game, start.clone(), budget),
            (_, None) => solve_game_from(self.game, start.clone(), budget),
        };
        result.map_err(|error| self.make_solve_failure(error))
    }

    /// The failure for an `error` of the solve itself, as opposed to a later query.
    pub fn make_solve_failure(&self, error: Error) -> Failure {
        match self.is_search() {
            true => self.make_failure(error),
            false => self.limits.make_failure(&self.playable.format_job(), error),
        }
    }
}
