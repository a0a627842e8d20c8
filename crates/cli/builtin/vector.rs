//! The notation of vector games.

use minimax_core::ZeroSumGame;
use stone_games::{SetupError, Vector, VectorGame, VectorRule};

use super::{
    args::attribute_error,
    heap::{convert_to_heaps, format_heaps, has_few_stones, list_heap_names},
};
use crate::{
    coordinates::Coordinate,
    erased::{AnyGame, AnyMove, AnyState},
    failure::Failure,
    playable::Playable,
    text::split_items,
};

pub fn build_game(
    rules: &[VectorRule],
    is_misere: bool,
    numbers: Vec<i64>,
) -> Result<VectorGame, Failure> {
    match VectorGame::new(rules, &convert_to_heaps(numbers)?) {
        Ok(game) => Ok(if is_misere { game.misere() } else { game }),
        Err(error @ SetupError::VectorLength { .. }) => Err(attribute_error("--move")(error)),
        Err(error) => Err(Failure::from_usage(error)),
    }
}

impl Playable for VectorGame {
    #[inline]
    fn game(&self) -> AnyGame<'_> {
        AnyGame::from_ref(self)
    }

    fn format_title(&self) -> String {
        let prefix = if self.is_misere() { "misère " } else { "" };
        format!("a {prefix}vector game on {}", format_heaps(&self.initial_state(), usize::MAX))
    }

    fn is_small(&self) -> bool {
        has_few_stones(&self.initial_state())
    }

    fn format_state(&self, state: &AnyState, max_width: usize) -> String {
        format_heaps(state.expect_type::<Vector>(), max_width)
    }

    fn format_move(&self, mv: &AnyMove) -> String {
        mv.expect_type::<Vector>().to_string()
    }

    #[inline]
    fn parse_move(&self, state: &AnyState, text: &str) -> Result<AnyMove, String> {
        let mv = text.parse::<Vector>().map_err(|error| error.to_string())?;
        self.check_move(state, AnyMove::new(mv))
    }

    fn list_coordinate_names(&self) -> Vec<String> {
        list_heap_names(self.initial_state().len())
    }

    fn write_coordinates(&self, state: &AnyState, coordinates: &mut Vec<Coordinate>) -> bool {
        coordinates.extend(state.expect_type::<Vector>().iter().copied().map(Coordinate::from));
        true
    }

    /// Commas also separate the amounts of one move, so those without brackets are grouped.
    fn split_moves(&self, list: &str) -> Vec<String> {
        if list.contains(['(', '[']) {
            return split_items(list).map(String::from).collect();
        }
        let amounts: Vec<_> = list.split(',').flat_map(str::split_whitespace).collect();
        amounts.chunks(self.initial_state().len()).map(|amounts| amounts.join(",")).collect()
    }
}
