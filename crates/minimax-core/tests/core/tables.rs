//! A table's states depend only on the game.

use minimax_core::{
    Budget, ClosureGame, Error, Grundy, ImpartialGame, Memoized, Outcome, RangeGame, Score,
    Traversal, ZeroSumGame, solve_game, solve_game_within,
};
use proptest::{prelude::*, test_runner::TestCaseResult};

/// Every engine and budget gives one table, or every one an error, whatever was asked before.
fn assert_one_table(
    game: &impl ZeroSumGame<State = usize>,
    queries: &[usize],
    memory: u64,
) -> TestCaseResult {
    let mut expected = None;
    for engine in game.list_engines() {
        for (budget, queries) in [
            (Budget::default(), &[][..]),
            (Budget::default(), queries),
            (Budget::default().memory(memory), queries),
        ] {
            let Ok(mut solution) = engine.solve_within(game, &budget) else { continue };
            for _ in 0..2 {
                queries.iter().for_each(|state| _ = solution.value_at(state));
                let table = match solution.iter_values().map(Vec::from_iter) {
                    Err(Error::Memory { .. }) => continue,
                    table => table.ok(),
                };
                prop_assert_eq!(
                    &*expected.get_or_insert_with(|| table.clone()),
                    &table,
                    "{}",
                    engine.name()
                );
            }
        }
    }
    // No state that play reaches within the table's cells is left out.
    let Some(Some(table)) = expected else { return Ok(()) };
    let cell_count = game.layout().map_or(usize::MAX, |grid| minimax_core::Layout::layers(&grid));
    let (mut reached, mut stack) = (Vec::new(), vec![game.initial_state()]);
    while let Some(state) = stack.pop() {
        if state < cell_count && !reached.contains(&state) {
            prop_assert!(table.iter().any(|&(row, _)| row == state), "{state} is missing");
            reached.push(state);
            stack.extend(game.moves(&state).map(|mv| game.transition(&state, &mv).next));
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn every_engine_and_budget_gives_the_same_table_or_an_error(
        // Most moves go down. Some go up, which makes cycles or leaves the grid.
        steps in prop::collection::vec(prop::collection::vec(prop_oneof![12 => -4..0_isize, 1 => 0..9_isize], 0..4), 16),
        start in 0..12_usize,
        queries in prop::collection::vec(0..16_usize, 0..6),
        memory in 0..6000_u64,
    ) {
        let list_successors = |node: usize| steps[node].iter().filter_map(move |&step| node.checked_add_signed(step).filter(|&next| next < 16));
        let game = ClosureGame::from_normal_play(start, list_successors);
        assert_one_table(&game, &queries, memory)?;
        assert_one_table(&game.clone().with_cycles(), &queries, memory)?;
        assert_one_table(&game.clone().with_grid(11), &queries, memory)?;
        assert_one_table(&game.with_grid(11).with_cycles(), &queries, memory)?;
        let game = RangeGame::from_normal_play(start, |node, moves| {
            for next in list_successors(node) {
                moves.add_range(0..=next.min(1), |x| next - x);
            }
        });
        assert_one_table(&game.with_grid(11), &queries, memory)?;
    }

    #[test]
    fn grundy_values_and_outcomes_are_available_on_every_solution(graph in crate::games::generate_graphs(0..1_i64, -1..0_i64, 0.0)) {
        let mut values: Vec<u64> = Vec::new();
        for node in &graph.nodes {
            values.push((0..).find(|value| node.edges.iter().all(|edge| values[edge.next] != *value)).unwrap());
        }
        let outcome = Memoized::hashed().outcome(&graph)?.value();
        let game = crate::games::add_layout(graph, 1, 4);
        for engine in game.list_engines() {
            let mut solution = engine.solve(&game)?;
            prop_assert_eq!(solution.get_outcome(&game.initial_state())?, outcome);
            prop_assert_eq!(solution.get_grundy_value(&game.initial_state())?, values[game.initial_state()]);
            prop_assert!(solution.iter_measure::<Grundy>()?.eq(values.iter().map(|&value| Grundy(value)).enumerate()));
        }
    }
}

#[test]
fn a_range_game_without_a_grid_has_the_box_up_to_its_start() {
    let make_game = |start| {
        RangeGame::from_normal_play(start, |(a, b), moves| {
            moves.add_range(1..=b.checked_div(a).unwrap_or(0), |x| (a, b - a * x));
            moves.add_range(1..=a.checked_div(b).unwrap_or(0), |x| (a - b * x, b));
        })
    };
    let game = make_game((30, 20));
    for engine in game.list_engines() {
        assert_eq!(engine.solve(&game).unwrap().iter_values().unwrap().count(), 31 * 21);
    }
    let game = make_game((8193, 8192));
    let mut solution = solve_game_within(&game, &Budget::default().memory(1 << 20)).unwrap();
    assert!(matches!(solution.iter_values().map(Iterator::count), Err(Error::Memory { .. })));
}

#[test]
fn a_reachable_state_that_leaves_the_grid_is_an_error() {
    let list_successors = |(left, max_take): (u32, u32)| {
        (1..=max_take.min(left)).map(move |take| (left - take, 2 * take))
    };
    let game = ClosureGame::from_normal_play((100, 99), list_successors).with_grid((100, 100));
    let result = solve_game(&game).unwrap().iter_losing_states().map(Iterator::count);
    assert!(matches!(result, Err(Error::OutsideGrid { .. })), "{result:?}");
}

#[test]
fn unreachable_chains_that_leave_the_grid_take_linear_work() {
    let list_successors = |heap: u32| if heap > 10 { Some(heap + 1) } else { heap.checked_sub(1) };
    let game = ClosureGame::from_normal_play(10, list_successors).with_grid(20_000);
    let budget = Budget::default().limit_moves(100_000);
    assert_eq!(solve_game_within(&game, &budget).unwrap().iter_values().unwrap().count(), 11);
}

#[test]
fn a_sum_with_a_grid_has_every_cell_as_a_single_component() {
    let game =
        ImpartialGame::from_components([4, 6], |heap: u32| heap.checked_sub(2).map(|rest| [rest]))
            .with_grid(7);
    let expected: Vec<(_, Score)> =
        (0..8).map(|heap| (vec![heap], if heap % 4 < 2 { -1 } else { 1 })).collect();
    for engine in game.list_engines() {
        assert_eq!(Vec::from_iter(engine.solve(&game).unwrap().iter_values().unwrap()), expected);
    }
}

#[test]
fn a_measure_that_a_game_lacks_is_an_error_that_says_why() {
    let game = ClosureGame::from_normal_play(1, |node: u8| [3 - node]).with_cycles();
    let mut solution = solve_game(&game).unwrap();
    assert_eq!(solution.get_outcome(&1), Ok(Outcome::Draw));
    assert!(solution.get_grundy_value(&1).unwrap_err().to_string().contains("without cycles"));
}

#[test]
fn a_lost_position_has_best_moves_but_no_winning_move() {
    let game = ClosureGame::from_normal_play(8, |heap: u32| heap.saturating_sub(3)..heap);
    let mut solution = solve_game(&game).unwrap();
    assert_eq!((solution.best_moves(), solution.winning_moves()), (Ok(vec![5, 6, 7]), Ok(vec![])));
    assert_eq!(solution.winning_moves_at(&7), Ok(vec![4]));
}
