//! The notation of a user's game, from `Debug`.

use std::cell::OnceCell;

use minimax_core::ZeroSumGame;

use super::fields::{list_field_names, parse_fields};
use crate::{
    coordinates::Coordinate,
    erased::{AnyGame, AnyMove, AnyState, Erased, LayoutKind},
    playable::{MAX_PROMPT_MOVES, Playable},
    text::{split_items, truncate_text},
};

/// How many moves are searched for a name, as a state may have too many to format.
const MAX_SEARCHED_MOVES: usize = 1 << 22;

/// An [`AnyGame`] can own only a game that is `Send`.
enum GameOwner<'a> {
    Boxed(Box<dyn Erased + 'a>),
    Shared(AnyGame<'a>),
}

pub struct CustomGame<'a> {
    owner: GameOwner<'a>,
    format_move: &'a dyn Fn(&AnyMove) -> String,
    /// They replace the names of the fields, if they are as many.
    column_names: Vec<String>,
    /// The schema of the initial state's fields.
    schema: OnceCell<String>,
}

impl<'a> CustomGame<'a> {
    pub fn from_boxed(
        game: Box<dyn Erased + 'a>,
        format_move: &'a dyn Fn(&AnyMove) -> String,
    ) -> Self {
        let owner = GameOwner::Boxed(game);
        Self { owner, format_move, column_names: Vec::new(), schema: OnceCell::new() }
    }

    pub fn from_shared(game: AnyGame<'a>, column_names: Vec<String>) -> Self {
        let owner = GameOwner::Shared(game);
        Self { owner, format_move: &|mv| format!("{mv:?}"), column_names, schema: OnceCell::new() }
    }
}

/// `name` without the spaces and outer brackets that a user may leave out.
fn normalize_name(name: &str) -> String {
    name.trim_matches(['(', ')', '[', ']', '"', '\'']).replace(char::is_whitespace, "")
}

impl Playable for CustomGame<'_> {
    fn game(&self) -> AnyGame<'_> {
        AnyGame::from_rules(match &self.owner {
            GameOwner::Boxed(game) => &**game,
            GameOwner::Shared(game) => game.rules(),
        })
    }

    fn format_title(&self) -> String {
        format!("the game from {}", self.format_state(&self.game().initial_state(), 40))
    }

    fn is_small(&self) -> bool {
        true
    }

    fn format_state(&self, state: &AnyState, max_width: usize) -> String {
        truncate_text(&format!("{state:?}"), max_width)
    }

    fn format_move(&self, mv: &AnyMove) -> String {
        (self.format_move)(mv)
    }

    /// `#2` is the second move. So is `2`, unless that could be the name of a move.
    fn parse_move(&self, state: &AnyState, text: &str) -> Result<AnyMove, String> {
        let (normalized, mut has_numeric_name) = (normalize_name(text), false);
        let mut matches = Vec::new();
        for (number, mv) in (1..).zip(self.game().moves(state).take(MAX_SEARCHED_MOVES)) {
            let name = self.format_move(&mv);
            let normalized_name = normalize_name(&name);
            has_numeric_name |= normalized_name.parse::<i128>().is_ok();
            let is_match = normalized_name == normalized && !text.is_empty();
            if is_match && !matches.iter().any(|(_, _, known)| *known == mv) {
                matches.push((name == text, number, mv));
            }
        }
        if matches.iter().any(|&(is_exact, ..)| is_exact) {
            matches.retain(|&(is_exact, ..)| is_exact);
        }
        if matches.len() > 1 {
            let moves = matches.iter().take(MAX_PROMPT_MOVES).map(|(_, number, mv)| {
                format!("#{number} (gain {})", self.game().transition(state, mv).gain)
            });
            return Err(format!(
                "several moves have this name; choose one by number: {}",
                moves.collect::<Vec<_>>().join(", ")
            ));
        }
        let number = text.strip_prefix('#').or((!has_numeric_name).then_some(text));
        let find_by_number = || {
            let index = number?.parse::<usize>().ok()?.checked_sub(1)?;
            self.game().moves(state).take(MAX_SEARCHED_MOVES).nth(index)
        };
        let make_error = || match self.game().moves(state).nth(MAX_SEARCHED_MOVES) {
            Some(_) => {
                format!("not among the first {MAX_SEARCHED_MOVES} moves, which is the limit")
            }
            None => self.format_illegal_move(state),
        };
        matches.pop().map(|(.., mv)| mv).or_else(find_by_number).ok_or_else(make_error)
    }

    /// Where names have commas, `1,2` is one name, and not two moves by number.
    fn split_moves(&self, list: &str) -> Vec<String> {
        let first_move = self.game().moves(&self.game().initial_state()).next();
        let has_commas = first_move.is_some_and(|mv| self.format_move(&mv).contains(','));
        match has_commas && !list.contains(['(', '[', '{', '#']) {
            true => vec![list.trim().into()],
            false => split_items(list).map(String::from).collect(),
        }
    }

    fn list_coordinate_names(&self) -> Vec<String> {
        let names = list_field_names(&format!("{:?}", self.game().initial_state()));
        if names.len() == self.column_names.len() { self.column_names.clone() } else { names }
    }

    fn has_fixed_coordinates(&self) -> bool {
        self.game().rules().query_layout() == Some(LayoutKind::Grid)
    }

    fn write_coordinates(&self, state: &AnyState, coordinates: &mut Vec<Coordinate>) -> bool {
        let parse_start =
            || parse_fields(&format!("{:?}", self.game().initial_state()), &mut Vec::new());
        parse_fields(&format!("{state:?}"), coordinates) == *self.schema.get_or_init(parse_start)
    }

    /// The moves of a closure are named by the states that they lead to.
    fn effect_verb(&self) -> Option<&'static str> {
        let start = self.game().initial_state();
        let mv = self.game().moves(&start).next()?;
        let is_redundant = |state: &AnyState, mv: &AnyMove| {
            self.format_move(mv) == format!("{:?}", self.game().transition(state, mv).next)
        };
        let next = self.game().transition(&start, &mv).next;
        let is_redundant = [&start, &next].into_iter().all(|state| {
            self.game().moves(state).take(MAX_PROMPT_MOVES).all(|mv| is_redundant(state, &mv))
        });
        (!is_redundant).then_some("leaves")
    }

    fn format_legal_moves(&self, state: &AnyState) -> String {
        let game = self.game();
        let mut moves = (1..)
            .zip(game.moves(state))
            .map(|(number, mv)| format!("#{number} {}", self.format_move(&mv)));
        let mut names: Vec<_> = moves.by_ref().take(3 * MAX_PROMPT_MOVES).collect();
        names.extend(moves.next().map(|_| "…".into()));
        names.join("  ")
    }
}
