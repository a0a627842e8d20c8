//! Sums of components against plain search.

use minimax_core::{
    Budget, CheckError, ComponentMove, Engine, Error, Flaw, Grundy, ImpartialGame, Memoized,
    Traversal, ZeroSumGame, check, compare, solve_game, solve_game_within,
};
use proptest::prelude::*;

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn grundy_values_of_sums_equal_plain_search(
        seeds in prop::collection::vec(prop::collection::vec(prop::collection::vec(0..99_usize, 0..3), 0..4), 5),
        components in prop::collection::vec(0..5_usize, 0..3),
    ) {
        // The parts of component `n` are below `n`.
        let list_options = |component: usize| {
            seeds[component].iter().map(move |parts| parts.iter().filter_map(move |part| part.checked_rem(component)))
        };
        let game = ImpartialGame::from_components(components.clone(), list_options);
        let (mut solution, mut expected) = (solve_game(&game)?, Memoized::default().solve(&game)?);
        prop_assert_eq!(Grundy(solution.get_grundy_value(&components)?), Memoized::default().grundy(&game)?.value());
        prop_assert_eq!((solution.value(), solution.best_moves()?), (expected.value(), expected.best_moves()?));
        prop_assert_eq!(solution.line()?, expected.line()?);
        check(&game)?;
    }
}

#[test]
fn large_values_and_deep_components_are_solved() {
    let nim =
        ImpartialGame::from_components([300, 77], |heap: u32| (0..heap).rev().map(|rest| [rest]));
    let mut solution = solve_game(&nim).unwrap();
    assert_eq!(solution.get_grundy_value(&nim.initial_state()), Ok(300 ^ 77));
    assert_eq!(solution.best_moves(), Ok(vec![ComponentMove { component: 300, parts: vec![77] }]));
    assert_eq!(format!("{:?}", solution.best_moves().unwrap()), "[300 -> [77]]");
    let chain = ImpartialGame::from_components([500_001], |heap: u32| {
        heap.checked_sub(1).map(|rest| [rest])
    });
    assert_eq!(solve_game(&chain).unwrap().value(), 1);
    assert!(matches!(
        solve_game_within(&chain, &Budget::default().memory(1 << 20)),
        Err(Error::Memory { .. })
    ));
}

#[test]
fn a_cycle_is_an_error_and_a_comparison_starts_with_the_theorem() {
    let cycle = ImpartialGame::from_components([1], |node: u8| [[3 - node]]);
    assert!(
        matches!(solve_game(&cycle), Err(Error::Cycle { cycle, .. }) if cycle == ["1 -> [2]", "2 -> [1]"])
    );
    let comparison = compare(&ImpartialGame::from_components([9], |row: u8| {
        (0..row).map(move |left| [left, row - 1 - left])
    }));
    assert_eq!((comparison.runs[0].engine, comparison.value()), ("grundy", Some(1)));
}

#[test]
fn the_sets_of_values_on_the_stack_count_against_the_budget() {
    // Components up to 600 are Nim heaps. Each larger one leaves that heap, or one less than itself.
    let game = ImpartialGame::from_components([20_000], |size: u32| match size {
        0..=600 => (0..size).map(|rest| [rest]).collect(),
        _ => vec![[600], [size - 1]],
    });
    let solve_within = |bytes| solve_game_within(&game, &Budget::default().memory(bytes));
    assert!(matches!(solve_within(8 << 20), Err(Error::Memory { .. })));
    assert_eq!(solve_within(64 << 20).unwrap().value(), 1);
}

#[test]
fn check_finds_a_cycle_that_leaves_a_new_component() {
    let game = ImpartialGame::from_components([4], |size: u32| {
        (0..size).map(move |left| [left, size - left])
    });
    let error = check(&game).unwrap_err();
    assert!(matches!(error, CheckError::Flawed { flaw: Flaw::Cycle, .. }));
    assert!(error.to_string().contains("4 -> [0, 4]"), "{error}");
}

#[test]
fn a_grid_of_any_size_gives_the_hashed_values() {
    let make_game = || {
        ImpartialGame::from_components([(23, 17), (9, 30)], |(width, height): (u32, u32)| {
            let vertical = (2..width - 1).map(move |x| [(x, height), (width - x, height)]);
            vertical.chain((2..height - 1).map(move |y| [(width, y), (width, height - y)]))
        })
    };
    let hashed_game = make_game();
    let mut expected = solve_game(&hashed_game).unwrap();
    for max_component in [(23, 30), (10, 5), (u32::MAX, u32::MAX)] {
        let game = make_game().with_grid(max_component);
        let mut solution = solve_game(&game).unwrap();
        assert_eq!(solution.best_moves(), expected.best_moves());
        for component in (2..26).flat_map(|width| (2..33).map(move |height| vec![(width, height)]))
        {
            assert_eq!(
                solution.get_grundy_value(&component),
                expected.get_grundy_value(&component)
            );
        }
    }
}

#[test]
fn a_sum_is_won_or_lost_without_declaring_bounds() {
    let game = ImpartialGame::from_components([3], |heap: u8| (0..heap).map(|rest| [rest]));
    assert_eq!(game.bounds(), Some(-1..=1));
}
