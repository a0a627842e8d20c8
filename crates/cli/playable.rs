//! What the subcommands need from a game beyond its rules: notation, and shortcuts.

use minimax_core::{
    Budget, Bytes, Error, Line, Memoized, Outcome, Score, Solution, Traversal, ZeroSumGame,
};

use crate::{coordinates::Coordinate, failure::Failure, limits::Limits, text::split_items};

pub type LineOf<G> = Line<<G as ZeroSumGame>::State, <G as ZeroSumGame>::Move>;

/// The rows of `table`, as a game lists them.
pub struct TableStates<'a, S> {
    /// The initial state, as it is written among `states`.
    pub start: &'a S,
    pub count: u64,
    pub states: Box<dyn Iterator<Item = S> + 'a>,
}

/// Builds a game from its numbers.
pub type Builder<'a, G> =
    dyn Fn(Vec<i64>) -> Result<Box<dyn Playable<G> + 'a>, Failure> + Sync + 'a;

/// How many legal moves a prompt or a message lists.
pub const MAX_PROMPT_MOVES: usize = 8;

/// A game with its notation. It is a separate object, as a wrapper would lose the game's engines.
pub trait Playable<G: ZeroSumGame> {
    fn get_game(&self) -> &G;
    /// The game and its size, for messages.
    fn format_title(&self) -> String;
    /// Whether to show a best line without `--line`.
    fn is_small(&self) -> bool;
    /// `state`, in about `max_width` characters.
    fn format_state(&self, state: &G::State, max_width: usize) -> String;
    fn format_move(&self, mv: &G::Move) -> String;
    /// The move that `text` names if it is legal at `state`, or else an error message.
    fn parse_move(&self, state: &G::State, text: &str) -> Result<G::Move, String>;
    fn list_coordinate_names(&self) -> Vec<String>;
    /// Appends the coordinates of `state`. Returns false if they do not correspond to the names.
    fn write_coordinates(&self, state: &G::State, coordinates: &mut Vec<Coordinate>) -> bool;

    /// The states of the table, if they are not those of the engine.
    fn list_table_states(&self) -> Option<TableStates<'_, G::State>> {
        None
    }

    /// The moves in one value of `--after`.
    fn split_moves(&self, list: &str) -> Vec<String> {
        split_items(list).map(String::from).collect()
    }

    /// Whether the players have totals. Otherwise the game is won, drawn or lost.
    fn is_scored(&self) -> bool {
        !self.get_game().bounds().is_some_and(|bounds| *bounds.start() >= -1 && *bounds.end() <= 1)
    }

    /// The verb for [`format_effect`](Self::format_effect), unless a move's name shows its effect.
    fn get_effect_verb(&self) -> Option<&'static str> {
        Some("leaves")
    }

    /// What `mv` takes or leaves, in about `max_width` characters.
    fn format_effect(&self, state: &G::State, mv: &G::Move, max_width: usize) -> String {
        self.format_state(&self.get_game().transition(state, mv).next, max_width)
    }

    /// The first legal moves, for a prompt or a message.
    fn format_legal_moves(&self, state: &G::State) -> String {
        let mut moves = self.get_game().moves(state).map(|mv| self.format_move(&mv));
        let mut names: Vec<_> = moves.by_ref().take(MAX_PROMPT_MOVES).collect();
        names.extend(moves.next().map(|_| "…".into()));
        names.join(" ")
    }

    /// The message for a well-formed move that is not legal at `state`.
    fn format_illegal_move(&self, state: &G::State) -> String {
        match self.format_legal_moves(state) {
            moves if moves.is_empty() => "the game is already over".into(),
            moves => format!("not legal here; the moves are {moves}"),
        }
    }

    /// What the game's own engine does, for the message if it reaches a limit.
    fn format_job(&self) -> String {
        self.format_title()
    }

    /// The DP table, if it is small enough to read, with `state` marked.
    fn format_dp_table(
        &self,
        _state: &G::State,
        _budget: &Budget,
    ) -> Result<Option<String>, Error> {
        Ok(None)
    }

    /// The row of piles, each marked with the turn of `line` that takes it.
    fn format_marked_row(&self, _line: &LineOf<G>) -> Option<String> {
        None
    }

    /// The sum of the two totals, if it is the same on every line.
    fn get_constant_sum(&self) -> Option<Score> {
        None
    }

    /// The Grundy value of `state`, for an engine that does not compute it.
    fn compute_grundy_value(
        &self,
        _state: &G::State,
        _limits: &Limits,
    ) -> Result<Option<u64>, Error> {
        Ok(None)
    }

    /// Solves a game without scores for the distance to the end.
    fn solve_outcomes(
        &self,
        start: &G::State,
        budget: &Budget,
    ) -> Option<Solution<'_, G, Outcome>> {
        Memoized::default().measure_from(self.get_game(), start.clone(), budget).ok()
    }

    /// A lower bound on the memory of a whole line from `state`, and so of a search.
    fn estimate_line_bytes(&self, _state: &G::State) -> Bytes {
        Bytes(0)
    }
}
