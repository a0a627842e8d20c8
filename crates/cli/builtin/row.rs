//! The notation of row games.

use std::ops::Range;

use minimax_core::{Budget, Error, Score, ZeroSumGame};
use stone_games::{Ends, OnARow, Position, RowRules, SetupError, Take};

use super::{args::attribute_error, dp_tables::format_row_table};
use crate::{
    coordinates::Coordinate,
    erased::{AnyGame, AnyLine, AnyMove, AnyState},
    failure::Failure,
    playable::Playable,
    text::{abridge_items, colorize_text, format_folded_table, format_quantity, get_player_name},
};

struct Row<G>(G);

type Indices = std::iter::Chain<Range<usize>, Range<usize>>;

pub fn wrap_row<G: OnARow<State: 'static, Move: 'static> + 'static>(
    game: Result<G, SetupError>,
) -> Result<Box<dyn Playable>, Failure> {
    match game {
        Ok(game) => Ok(Box::new(Row(game))),
        Err(error @ SetupError::RestOverflows) => Err(attribute_error("--score rest")(error)),
        Err(error) => Err(Failure::from_usage(error)),
    }
}

impl<G: OnARow<State: 'static, Move: 'static>> Row<G> {
    fn get_position(&self, state: &AnyState) -> Position {
        self.0.get_position(state.expect_type())
    }

    /// The indices of the piles that `mv` removes.
    fn list_taken(&self, state: &AnyState, mv: &AnyMove) -> Indices {
        let Position { start, end, .. } = self.get_position(state);
        let take = self.0.get_take(mv.expect_type());
        (start..start + take.left).chain(end - take.right..end)
    }

    fn format_piles(&self, indices: Indices, max_width: usize) -> String {
        abridge_items(indices.map(|index| self.0.get_piles().sum(index..index + 1)), max_width)
    }

    /// Of the start, the end and M, those that the rules can change.
    fn select_coordinates<T>(&self, [start, end, m]: [T; 3]) -> impl Iterator<Item = T> {
        let rules = self.0.get_rules();
        let end = (!self.is_front_only()).then_some(end);
        [Some(start), end, rules.has_m().then_some(m)].into_iter().flatten()
    }

    fn is_front_only(&self) -> bool {
        self.0.get_rules().get_ends() == Ends::Front
    }
}

impl<G: OnARow<State: 'static, Move: 'static>> Playable for Row<G> {
    fn game(&self) -> AnyGame<'_> {
        AnyGame::from_ref(&self.0)
    }

    fn format_title(&self) -> String {
        let named_rules = [
            ("ii", RowRules::STONE_GAME_II),
            ("iii", RowRules::STONE_GAME_III),
            ("two-sided", RowRules::TWO_SIDED),
        ];
        let entry = named_rules.iter().find(|(_, rules)| *rules == self.0.get_rules());
        let name = entry.map_or("row", |&(name, _)| name);
        format!("{name} on {}", format_quantity(self.0.get_piles().len(), "pile"))
    }

    fn is_small(&self) -> bool {
        self.0.get_piles().len() <= 24
    }

    fn format_state(&self, state: &AnyState, max_width: usize) -> String {
        let Position { start, end, .. } = self.get_position(state);
        // A game clamps M to the values that matter, which would confuse a player, so show its effect.
        let max_take = self.0.get_rules().has_m().then(|| {
            let takes = self.0.moves(state.expect_type()).map(|mv| self.0.get_take(&mv));
            takes.map_while(|take| (take.right == 0).then_some(take.left)).last()
        });
        let suffix =
            max_take.flatten().map_or(String::new(), |count| format!(", take up to {count}"));
        let max_width = max_width.saturating_sub(suffix.len() + 4);
        format!("[{}]{suffix}", self.format_piles((start..end).chain(0..0), max_width))
    }

    fn format_move(&self, mv: &AnyMove) -> String {
        let take = self.0.get_take(mv.expect_type());
        if self.is_front_only() { take.left.to_string() } else { take.to_string() }
    }

    fn parse_move(&self, state: &AnyState, text: &str) -> Result<AnyMove, String> {
        let take = match self.is_front_only() {
            true => {
                Take::from_left(text.parse().or(Err("expected how many piles to take, such as 2"))?)
            }
            false => text.parse::<Take>().map_err(|error| error.to_string())?,
        };
        // Taking all remaining piles is one move, however it is written.
        let count = take.left.saturating_add(take.right);
        let takes_all = count == self.get_position(state).count_remaining();
        let take = if takes_all { Take::from_left(count) } else { take };
        let mv = self.0.moves(state.expect_type()).find(|mv| self.0.get_take(mv) == take);
        mv.map(AnyMove::new).ok_or_else(|| self.format_illegal_move(state))
    }

    fn list_coordinate_names(&self) -> Vec<String> {
        self.select_coordinates(["start", "end", "M"]).map(String::from).collect()
    }

    fn write_coordinates(&self, state: &AnyState, coordinates: &mut Vec<Coordinate>) -> bool {
        let Position { start, end, m } = self.get_position(state);
        let values = self.select_coordinates([start, end, m]);
        coordinates.extend(values.map(|value| Coordinate::from(value as u64)));
        true
    }

    fn effect_verb(&self) -> Option<&'static str> {
        Some("takes")
    }

    fn format_effect(&self, state: &AnyState, mv: &AnyMove, max_width: usize) -> String {
        self.format_piles(self.list_taken(state, mv), max_width)
    }

    fn format_dp_table(&self, state: &AnyState, budget: &Budget) -> Result<Option<String>, Error> {
        format_row_table(self.0.get_piles(), self.0.get_rules(), self.get_position(state), budget)
    }

    fn format_marked_row(&self, line: &AnyLine) -> Option<String> {
        let mut columns: Vec<_> =
            self.0.get_piles().iter().map(|pile| vec![pile.to_string(), "-".into()]).collect();
        let mut state = self.game().initial_state();
        for (number, turn) in (1..).zip(line.turns()) {
            let mark = format!("{}{number}", &get_player_name(turn.player)[..1]);
            for index in self.list_taken(&state, &turn.mv) {
                columns[index] =
                    [&columns[index][0], &mark].map(|text| colorize_text(turn.player, text)).into();
            }
            state = self.game().transition(&state, &turn.mv).next;
        }
        Some(format_folded_table(&["pile".into(), "taken by".into()], &columns))
    }

    fn constant_sum(&self) -> Option<Score> {
        let piles = self.0.get_piles();
        self.0.get_rules().is_constant_sum().then(|| piles.sum(0..piles.len()))
    }
}
