//! The interface for other front ends.

use minimax_core::{Budget, ClosureGame, Error, ZeroSumGame, solve_game};
use stones::embed::{AnyGame, AnyMove, AnyState, TableOptions, draw_order, draw_table};

use crate::process::list_svg_texts;

fn create_nim(start: (u8, u8)) -> impl ZeroSumGame<State = (u8, u8), Move = (u8, u8)> + Send {
    let list_moves =
        |(a, b): (u8, u8)| (0..a).map(move |a| (a, b)).chain((0..b).map(move |b| (a, b)));
    ClosureGame::from_normal_play(start, list_moves).with_grid(start)
}

#[test]
fn an_erased_game_gives_the_answers_of_the_typed_game() {
    let typed_game = create_nim((5, 3));
    let game = AnyGame::from_ref(&typed_game);
    let (mut typed, mut erased) = (solve_game(&typed_game).unwrap(), solve_game(&game).unwrap());
    assert_eq!(erased.get_engine_name(), typed.get_engine_name());
    assert_eq!(erased.best_moves().unwrap(), [AnyMove::new((3_u8, 3_u8))]);
    assert_eq!(format!("{:?}", erased.line()), format!("{:?}", typed.line()));
    assert_eq!(erased.get_outcome(&game.initial_state()), typed.get_outcome(&(5, 3)));
    assert_eq!(erased.get_grundy_value(&game.initial_state()), Ok(5 ^ 3));
    let typed_rows =
        typed.iter_values().unwrap().map(|(state, value)| (AnyState::new(state), value));
    assert!(erased.iter_values().unwrap().eq(typed_rows));
    assert_ne!(AnyState::new(1_u8), AnyState::new(1_u16));
}

#[test]
fn engines_are_those_of_the_typed_game() {
    let (game, budget) = (AnyGame::from_owned(create_nim((2, 1))), Budget::default());
    assert_eq!(game.check(&budget).unwrap().states, 6);
    let comparison = game.compare(&["memoized".into()], &budget).unwrap();
    assert_eq!((comparison.value(), comparison.runs.len()), (Some(1), 1));
    assert!(!comparison.lacks_layout);
    assert_eq!(game.find_engine("memoized-hashed").unwrap().solve(&game).unwrap().value(), 1);
    let Err(Error::Unfit(message)) = game.find_engine("sweep") else { panic!("expected Unfit") };
    assert!(message.contains("these do: tabulated, memoized"), "{message}");
}

#[test]
fn plots_use_the_column_names_if_they_are_as_many() {
    let game = AnyGame::from_owned(create_nim((4, 3)));
    let budget = Budget::default();
    let names = ["<left>".to_owned(), "right".into()];
    let mut solution = solve_game(&game).unwrap();
    let options = TableOptions { has_grundy_values: true, ..TableOptions::default() };
    for (svg, expected_name) in [
        (draw_table(&mut solution, &names, options, &budget), "<left>"),
        (draw_table(&mut solution, &names[..1], TableOptions::default(), &budget), "a"),
        (draw_order(&game, &names, &budget), "<left>"),
    ] {
        assert!(list_svg_texts(&svg.unwrap()).contains(&expected_name.into()));
    }
    let cancelled = budget.cancel_when(|| true);
    assert_eq!(draw_table(&mut solution, &names, options, &cancelled), Err(Error::Cancelled));
}
