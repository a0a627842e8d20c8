//! Retrograde analysis against a fixed-point iteration.

use minimax_core::{
    Budget, ClosureGame, Engine, Error, Memoized, Outcome, Retrograde, Score, Transition,
    Traversal, ZeroSumGame, check, compare, solve_game,
};
use proptest::{prelude::*, test_runner::TestCaseResult};

use crate::games::generate_graphs;

/// Each node's edges with their extra turns, and its payoff.
type Nodes = Vec<(Vec<(usize, bool)>, Score)>;

fn generate_nodes() -> impl Strategy<Value = Nodes> {
    (1..25_usize).prop_flat_map(|count| {
        let edges = prop::collection::vec((0..count, prop::bool::weighted(0.15)), 0..4);
        prop::collection::vec((edges, prop::sample::select(vec![-1, -1, -1, 0, 1])), count)
    })
}

/// Round `d` decides the nodes whose distance is `d`, from the outcomes of the earlier rounds.
fn iterate_outcomes(nodes: &Nodes) -> Vec<Outcome> {
    let mut outcomes = vec![Outcome::Draw; nodes.len()];
    for distance in 0..=nodes.len() as u64 {
        let earlier = outcomes.clone();
        let get_sign = |&(next, again): &(usize, bool)| match earlier[next] {
            Outcome::Draw => 0,
            outcome => {
                if matches!(outcome, Outcome::Win(_)) == again {
                    1
                } else {
                    -1
                }
            }
        };
        for (outcome, (edges, payoff)) in outcomes.iter_mut().zip(nodes) {
            match (*outcome, edges.iter().map(get_sign).max().unwrap_or(*payoff)) {
                (Outcome::Draw, 1) => *outcome = Outcome::Win(distance),
                (Outcome::Draw, -1) => *outcome = Outcome::Loss(distance),
                _ => {}
            }
        }
    }
    outcomes
}

fn assert_outcomes(game: &impl ZeroSumGame<State = usize>, expected: &[Outcome]) -> TestCaseResult {
    let mut solution = solve_game(game)?;
    // Later queries add states to what is solved.
    for (node, &outcome) in expected.iter().enumerate() {
        prop_assert_eq!(solution.get_outcome(&node)?, outcome);
        let line = solution.line_at(&node)?;
        let (length, payoff) = (line.moves().len() as u64, line.payoff());
        match outcome {
            Outcome::Win(distance) => prop_assert_eq!((length, payoff), (distance, Some(1))),
            Outcome::Loss(distance) => prop_assert_eq!((length, payoff), (distance, Some(-1))),
            Outcome::Draw => {
                prop_assert!(
                    length as usize <= expected.len() && expected[*line.end()] == Outcome::Draw
                );
                prop_assert_eq!(payoff, (!line.is_repeated()).then_some(0));
            }
        }
    }
    let values: Vec<_> = solution.iter_values()?.collect();
    let state_count =
        if game.layout().is_some() { expected.len() } else { check(game)?.states as usize };
    prop_assert_eq!(values.len(), state_count);
    check(game)?;
    Ok(())
}

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn outcomes_are_the_fixed_point_and_lines_end_in_their_distance(nodes in generate_nodes()) {
        let list_moves = |node: usize| nodes[node].0.iter().map(|&(next, again)| (next, 0, again));
        let game = ClosureGame::from_scored_moves(0, list_moves).with_terminal_payoff(|node| nodes[node].1).with_cycles();
        let expected = iterate_outcomes(&nodes);
        assert_outcomes(&game, &expected)?;
        assert_outcomes(&game.with_grid(nodes.len() - 1), &expected)?;
    }

    #[test]
    fn acyclic_games_have_the_outcomes_and_lines_of_search(graph in generate_graphs(0..1_i64, -1..2_i64, 0.3)) {
        let (mut expected, mut solution) = (Memoized::default().outcome(&graph)?, Retrograde::default().solve(&graph)?);
        prop_assert_eq!(solution.value(), Memoized::default().solve(&graph)?.value());
        prop_assert_eq!(solution.get_outcome(&graph.initial_state())?, expected.value());
        prop_assert_eq!(solution.line()?, expected.line()?);
    }
}

#[test]
fn states_with_many_moves_have_the_outcomes_of_the_fixed_point() {
    // Each node moves to about 200 of a window, so passes decide it. A narrow window needs so many
    // passes that the edges are stored after all.
    let node = (1..400_usize, 0..4_usize, prop::bool::weighted(0.03));
    let strategy = (
        prop::collection::vec(node, 150..250),
        prop::sample::select(vec![2, 5, 40, 300]),
        any::<bool>(),
    );
    let config = ProptestConfig { cases: crate::make_config().cases / 32, ..crate::make_config() };
    let result = proptest::test_runner::TestRunner::new(config).run(
        &strategy,
        |(seeds, window, has_extra_turns)| {
            let count = seeds.len();
            let make_node =
                |(node, &(step, shift, is_terminal)): (usize, &(usize, usize, bool))| {
                    let edge = |index: usize| {
                        let next =
                            (node + count + shift / 3 - 1 - index * step % window % count) % count;
                        (next, has_extra_turns && index == 150)
                    };
                    (
                        (0..if is_terminal || node == 0 { 0 } else { 200 }).map(edge).collect(),
                        [-1, -1, 1, 0][shift],
                    )
                };
            let nodes: Nodes = seeds.iter().enumerate().map(make_node).collect();
            let expected = iterate_outcomes(&nodes);
            let assert_all = |get_outcome: &mut dyn FnMut(usize) -> Result<Outcome, Error>| {
                prop_assert_eq!(
                    &(0..count).map(get_outcome).collect::<Result<Vec<_>, _>>()?,
                    &expected
                );
                Ok(())
            };
            if has_extra_turns {
                let list_moves =
                    |node: usize| nodes[node].0.iter().map(|&(next, again)| (next, 0, again));
                let game = ClosureGame::from_scored_moves(count / 2, list_moves)
                    .with_terminal_payoff(|node| nodes[node].1)
                    .with_cycles();
                let mut solution = solve_game(&game)?;
                return assert_all(&mut |node| solution.get_outcome(&node));
            }
            let game = ClosureGame::from_normal_play(count / 2, |node: usize| {
                nodes[node].0.iter().map(|edge| edge.0)
            });
            let game =
                game.with_terminal_payoff(|node| nodes[node].1).with_grid(count - 1).with_cycles();
            let mut solution = solve_game(&game)?;
            assert_all(&mut |node| solution.get_outcome(&node))
        },
    );
    result.unwrap();
}

#[test]
fn a_ring_with_many_steps_stores_no_edges() {
    let list_successors = |(cell, is_second): (usize, bool)| {
        (1..if cell == 0 { 0 } else { 500 + usize::from(is_second) * 499 })
            .map(move |step| ((cell + step) % 1000, !is_second))
    };
    let game = ClosureGame::from_normal_play((1, false), list_successors)
        .with_grid((999, true))
        .with_cycles();
    let mut solution = solve_game(&game).unwrap();
    assert_eq!(solution.get_outcome(&(1, false)), Ok(Outcome::Loss(2)));
    assert!(solution.stats().bytes.0 < 400_000, "{:?}", solution.stats());
}

#[test]
fn a_cycle_needs_opting_in_and_then_works_with_every_tool() {
    let game = ClosureGame::from_normal_play(1, |node: u8| [3 - node]);
    assert!(solve_game(&game).unwrap_err().to_string().contains("with_cycles()"));
    let game = game.with_cycles();
    let mut solution = solve_game(&game).unwrap();
    assert!(
        solution
            .line()
            .unwrap()
            .to_string()
            .ends_with("is a repetition, so play is endless: a draw")
    );
    assert_eq!(solution.judge(&[2]).unwrap()[0].loss, 0);
    assert!(solution.dot(5).unwrap().contains(r#"0 [label="1\nvalue Draw"]"#));
    let comparison = compare(&game);
    assert_eq!(comparison.value(), Some(0));
    assert!(comparison.to_string().contains("does not apply"), "{comparison}");
}

#[test]
fn gains_and_large_payoffs_are_refused() {
    let gains = ClosureGame::from_scored_moves(1, |node: u8| [Transition::to(3 - node).gaining(1)])
        .with_cycles();
    assert!(
        solve_game(&gains)
            .unwrap_err()
            .to_string()
            .contains("without gains, which fails at the state 1")
    );
    let payoff = ClosureGame::from_scored_moves(1, |node: u8| (0..2 * node).map(|next| (next, 0)))
        .with_terminal_payoff(|_| 5);
    assert!(solve_game(&payoff.with_cycles()).unwrap_err().to_string().contains("0 has 5"));
}

#[test]
fn a_failed_analysis_leaves_the_solution_right() {
    // Heaps above 100 grow without end.
    let game = ClosureGame::from_normal_play(3, |heap: u64| {
        heap.checked_sub(1).into_iter().chain((heap > 100).then_some(heap + 1))
    })
    .with_cycles();
    let mut solution =
        Retrograde::default().solve_within(&game, &Budget::default().memory(1 << 20)).unwrap();
    assert!(matches!(solution.value_at(&101), Err(Error::Memory { .. })));
    assert_eq!(
        [3, 100].map(|heap| solution.get_outcome(&heap)),
        [Ok(Outcome::Win(3)), Ok(Outcome::Loss(100))]
    );
}

#[test]
fn unreachable_cells_that_leave_the_grid_are_each_visited_once() {
    // Even heaps fall to 0. Odd ones can also rise, and so leave the grid.
    let game = ClosureGame::from_normal_play(4, |heap: u32| match heap % 2 {
        0 => Vec::from_iter(heap.checked_sub(2)),
        _ => vec![heap + 1, heap + 2],
    });
    let game = game.with_grid(2000).with_cycles();
    let mut solution = solve_game(&game).unwrap();
    let expected = (0..=2000).step_by(2).map(|heap| (heap, if heap % 4 == 0 { -1 } else { 1 }));
    assert!(solution.iter_values().unwrap().eq(expected));
    assert_eq!(solution.stats().states, 2001);
    assert!(matches!(solution.value_at(&7), Err(Error::OutsideGrid { .. })));
    assert_eq!(solution.iter_values().unwrap().count(), 1001);
}
