//! One game with its engine, its given moves and its limits.

use minimax_core::{
    Budget, Engine, EngineKind, Error, Line, Solution, ZeroSumGame, solve_game_from,
};

use crate::{
    erased::{AnyEngine, AnyGame, AnyLine, AnyState},
    failure::Failure,
    limits::Limits,
    playable::Playable,
    text::quote_text,
};

pub struct Task<'a> {
    pub playable: &'a dyn Playable,
    pub game: AnyGame<'a>,
    /// The engine of `--engine`, if there is one.
    engine: Option<AnyEngine>,
    /// The moves of `--after`.
    pub given_line: AnyLine,
    pub limits: &'a Limits,
}

/// The failure for an `error` of [`AnyGame::find_engine`], whose message starts with "engine".
pub fn make_engine_failure(error: Error) -> Failure {
    Failure::Usage(format!("--{error}"))
}

impl<'a> Task<'a> {
    pub fn new(
        playable: &'a dyn Playable,
        engine_name: Option<&str>,
        given_moves: &[String],
        limits: &'a Limits,
    ) -> Result<Self, Failure> {
        let game = playable.game();
        let engine = engine_name.map(|name| game.select_engine(name).map_err(make_engine_failure));
        let engine = engine.transpose()?;
        let mut given_line = Line::new(&game, game.initial_state()).map_err(Failure::from_usage)?;
        let texts = given_moves.iter().flat_map(|list| playable.split_moves(list));
        for (number, text) in (1..).zip(texts) {
            let mv = playable.parse_move(given_line.end(), &text).map_err(|problem| {
                Failure::Usage(format!("--after: move {number}, {}: {problem}", quote_text(&text)))
            })?;
            given_line.play(&game, mv).map_err(Failure::from_usage)?;
        }
        Ok(Self { playable, game, engine, given_line, limits })
    }

    /// The state after the given moves.
    pub fn state(&self) -> &AnyState {
        self.given_line.end()
    }

    /// The number of given moves.
    pub fn given_count(&self) -> usize {
        self.given_line.turns().len()
    }

    pub fn make_failure(&self, error: Error) -> Failure {
        self.limits.make_failure(&self.playable.format_title(), error)
    }

    pub fn supports_queries(&self) -> bool {
        self.engine.as_ref().is_none_or(|engine| engine.info.supports_queries)
    }

    /// Refuses an engine that gives only a value, as `purpose` needs moves.
    pub fn require_queries(&self, purpose: &str) -> Result<(), Failure> {
        match &self.engine {
            Some(AnyEngine { name, .. }) if !self.supports_queries() => Err(Failure::Usage(
                format!("--engine {name} gives no moves, which {purpose} needs"),
            )),
            _ => Ok(()),
        }
    }

    /// Whether the engine is a general one, which visits the states along a whole line.
    pub fn is_search(&self) -> bool {
        let find_best_kind = || Some(self.game.rules().describe_engines().first()?.info.kind);
        let kind = self.engine.as_ref().map(|engine| engine.info.kind).or_else(find_best_kind);
        kind != Some(EngineKind::Specialized)
    }

    /// Refuses a game whose shortest line would exceed the memory limit.
    pub fn check_line_memory(&self) -> Result<(), Error> {
        self.limits.check_memory(self.playable.estimate_line_bytes(self.state()))
    }

    pub fn solve_from(
        &self,
        start: &AnyState,
        budget: &Budget,
    ) -> Result<Solution<'_, AnyGame<'a>>, Failure> {
        let result = match (self.check_line_memory(), &self.engine) {
            (Err(error), _) if self.is_search() => Err(error),
            (_, Some(engine)) => engine.solve_from(&self.game, start.clone(), budget),
            (_, None) => solve_game_from(&self.game, start.clone(), budget),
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
