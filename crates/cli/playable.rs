//! What the subcommands need from a game beyond its rules: notation, and shortcuts.

use std::ops::RangeInclusive;

use minimax_core::{BoxedIterator, Budget, Bytes, Error, Score, ZeroSumGame};

use crate::{
    coordinates::Coordinate,
    erased::{AnyGame, AnyLine, AnyMove, AnyState},
    failure::Failure,
    text::split_items,
};

/// The rows of `table`, as a game lists them. They are in lexicographic order, and have the same
/// coordinates.
pub struct TableStates<'a> {
    /// The initial state, as it is written among `states`.
    pub start: AnyState,
    pub count: u64,
    pub states: BoxedIterator<'a, AnyState>,
}

/// What the numbers of one kind of game are like.
pub struct InputShape {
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
    pub estimate_table_bytes: Box<dyn Fn(u64) -> Bytes + Sync>,
}

impl Default for InputShape {
    fn default() -> Self {
        Self {
            sized_number_count: None,
            random_values: 1..=10_000,
            copy_count: 0,
            shares_rules: false,
            is_sequential: false,
            estimate_table_bytes: Box::new(|_| Bytes(0)),
        }
    }
}

/// Builds a game from its numbers.
pub type Builder<'a> = dyn Fn(Vec<i64>) -> Result<Box<dyn Playable + 'a>, Failure> + Sync + 'a;

/// How many legal moves a prompt or a message lists.
pub const MAX_PROMPT_MOVES: usize = 8;

/// A game with its notation.
pub trait Playable {
    fn game(&self) -> AnyGame<'_>;
    /// The game and its size, for messages.
    fn format_title(&self) -> String;
    /// Whether to show a best line without `--line`.
    fn is_small(&self) -> bool;
    /// `state`, in about `max_width` characters.
    fn format_state(&self, state: &AnyState, max_width: usize) -> String;
    fn format_move(&self, mv: &AnyMove) -> String;
    /// The move that `text` names if it is legal at `state`, or else an error message.
    fn parse_move(&self, state: &AnyState, text: &str) -> Result<AnyMove, String>;
    fn list_coordinate_names(&self) -> Vec<String>;
    /// Appends the coordinates of `state`. Returns false if they do not correspond to the names.
    fn write_coordinates(&self, state: &AnyState, coordinates: &mut Vec<Coordinate>) -> bool;

    /// Whether all states of the table are expected to have the same coordinates.
    fn has_fixed_coordinates(&self) -> bool {
        true
    }

    /// The states of the table, if they are not those of the engine.
    fn list_table_states(&self) -> Option<TableStates<'_>> {
        None
    }

    /// The moves in one value of `--after`.
    fn split_moves(&self, list: &str) -> Vec<String> {
        split_items(list).map(String::from).collect()
    }

    /// Whether the players have totals. Otherwise the game is won, drawn or lost.
    fn is_scored(&self) -> bool {
        !self.game().bounds().is_some_and(|bounds| *bounds.start() >= -1 && *bounds.end() <= 1)
    }

    /// The verb for [`format_effect`](Self::format_effect), unless a move's name shows its effect.
    fn effect_verb(&self) -> Option<&'static str> {
        Some("leaves")
    }

    /// What `mv` takes or leaves, in about `max_width` characters.
    fn format_effect(&self, state: &AnyState, mv: &AnyMove, max_width: usize) -> String {
        self.format_state(&self.game().transition(state, mv).next, max_width)
    }

    /// The first legal moves, for a prompt or a message.
    fn format_legal_moves(&self, state: &AnyState) -> String {
        let game = self.game();
        let mut moves = game.moves(state).map(|mv| self.format_move(&mv));
        let mut names: Vec<_> = moves.by_ref().take(MAX_PROMPT_MOVES).collect();
        names.extend(moves.next().map(|_| "…".into()));
        names.join(" ")
    }

    /// `mv` if it is legal at `state`, or else the message.
    fn check_move(&self, state: &AnyState, mv: AnyMove) -> Result<AnyMove, String> {
        if self.game().is_legal(state, &mv) { Ok(mv) } else { Err(self.format_illegal_move(state)) }
    }

    /// The message for a well-formed move that is not legal at `state`.
    fn format_illegal_move(&self, state: &AnyState) -> String {
        match self.format_legal_moves(state) {
            moves if moves.is_empty() => "the game is already over".into(),
            moves => format!("not legal here; the moves are {moves}"),
        }
    }

    /// What the game's own engine does, for the message if it reaches a limit.
    fn format_job(&self) -> String {
        self.format_title()
    }

    /// The DP table, if it is small enough to read, with the given state marked.
    fn format_dp_table(&self, _: &AnyState, _: &Budget) -> Result<Option<String>, Error> {
        Ok(None)
    }

    /// The row of piles, each marked with the turn of `line` that takes it.
    fn format_marked_row(&self, _line: &AnyLine) -> Option<String> {
        None
    }

    /// The sum of the two totals, if it is the same on every line.
    fn constant_sum(&self) -> Option<Score> {
        None
    }

    /// The Grundy value of a state, for an engine that does not compute it.
    fn compute_grundy_value(&self, _: &AnyState, _: &Budget) -> Result<Option<u64>, Error> {
        Ok(None)
    }

    /// A lower bound on the memory of a whole line from `state`, and so of a search.
    fn estimate_line_bytes(&self, _state: &AnyState) -> Bytes {
        Bytes(0)
    }
}
