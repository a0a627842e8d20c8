//! Every engine against plain recursion, and against each other.

use minimax_core::{
    AlphaBeta, Budget, Engine, Error, Grundy, Memoized, Outcome, Player, Score, Tabulated,
    Transition, Traversal, ZeroSumGame, check, compare, general_engines,
};
use proptest::prelude::*;

use crate::games::{
    Delayed, Graph, Heap, Rules, add_layout, generate_graphs, generate_sized_graphs, make_wide_game,
};

fn compute_outcome(graph: &Graph, node: usize) -> Outcome {
    let after = |edge: &Transition<usize>| match (compute_outcome(graph, edge.next), edge.again) {
        (Outcome::Draw, _) => Outcome::Draw,
        (Outcome::Win(moves), true) | (Outcome::Loss(moves), false) => Outcome::Win(moves + 1),
        (Outcome::Win(moves), false) | (Outcome::Loss(moves), true) => Outcome::Loss(moves + 1),
    };
    let rank = |outcome: &Outcome| match *outcome {
        Outcome::Loss(moves) => (0, moves),
        Outcome::Draw => (1, 0),
        Outcome::Win(moves) => (2, u64::MAX - moves),
    };
    let ending = [Outcome::Loss(0), Outcome::Draw, Outcome::Win(0)]
        [(graph.nodes[node].payoff.signum() + 1) as usize];
    graph.nodes[node].edges.iter().map(after).max_by_key(rank).unwrap_or(ending)
}

fn compute_grundy(graph: &Graph, node: usize) -> u64 {
    let options: Vec<_> =
        graph.nodes[node].edges.iter().map(|edge| compute_grundy(graph, edge.next)).collect();
    (0..).take_while(|value| options.contains(value)).count() as u64
}

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn all_engines_match_brute_force_on_graphs_with_extra_turns(
        mut graph in prop_oneof![generate_graphs(-9..10_i64, -9..10_i64, 0.3), generate_graphs(0..1_i64, -1..2_i64, 0.1)],
        bounded: bool,
    ) {
        let values: Vec<Score> = (0..graph.nodes.len()).map(|node| graph.compute_value(node) as Score).collect();
        graph.bounds = bounded.then(|| *values.iter().min().unwrap()..=*values.iter().max().unwrap());
        let (root, game) = (graph.initial_state(), add_layout(graph.clone(), 1, 4));
        check(&game)?;
        let move_values: Vec<_> = graph.compute_move_values(root).into_iter().map(|move_value| move_value as Score).enumerate().collect();
        let best: Vec<_> = move_values.iter().filter(|(_, move_value)| *move_value == values[root]).map(|(mv, _)| *mv).collect();
        let line = Memoized::hashed().solve(&game)?.line()?;
        prop_assert_eq!(line.total(Player::First) - line.total(Player::Second) + line.payoff().unwrap(), values[root]);
        prop_assert_eq!(line.moves().next(), best.first());
        for engine in general_engines(&game) {
            let mut solution = engine.solve(&game)?;
            prop_assert_eq!(solution.value(), values[root], "{}", engine.name());
            prop_assert_eq!(&solution.best_moves()?, &best);
            prop_assert_eq!(&solution.move_values()?, &move_values);
            prop_assert_eq!(&solution.line()?, &line);
            for (node, &value) in values.iter().enumerate() {
                prop_assert_eq!(solution.value_at(&node)?, value);
            }
        }
    }

    #[test]
    fn alpha_beta_is_exact_where_many_lines_meet_with_close_values(
        mut graph in generate_sized_graphs(30..60, 2..5, -2..3_i64, -2..3_i64, 0.2),
        bounded: bool,
    ) {
        let (plain, nodes) = (graph.clone(), 0..graph.nodes.len());
        let mut expected = Memoized::default().solve(&plain)?;
        let values = nodes.clone().map(|node| expected.value_at(&node)).collect::<Result<Vec<_>, _>>()?;
        graph.bounds = bounded.then(|| *values.iter().min().unwrap()..=*values.iter().max().unwrap());
        let mut solution = AlphaBeta.solve(&graph)?;
        for node in nodes.rev() {
            prop_assert_eq!(solution.value_at(&node)?, values[node]);
        }
        prop_assert!(solution.stats().states <= 2 * values.len() as u64);
    }

    #[test]
    fn searches_are_right_at_the_depth_where_batches_shrink(
        graph in generate_graphs(-9..9_i64, -9..9_i64, 0.2),
        delay in 240..270_usize,
    ) {
        let (expected, game) = (graph.compute_value(graph.initial_state()), Delayed(graph, delay));
        for engine in general_engines(&game) {
            prop_assert_eq!(i128::from(engine.solve(&game)?.value()), expected, "{}", engine.name());
        }
    }

    #[test]
    fn alpha_beta_is_exact_on_games_that_are_won_drawn_or_lost(
        mut graph in generate_sized_graphs(5..60, 0..5, 0..1_i64, -1..2_i64, 0.1),
    ) {
        let (plain, nodes) = (graph.clone(), 0..graph.nodes.len());
        let mut expected = Memoized::default().solve(&plain)?;
        let values = nodes.clone().map(|node| expected.value_at(&node)).collect::<Result<Vec<_>, _>>()?;
        graph.bounds = Some(-1..=1);
        let mut solution = AlphaBeta.solve(&graph)?;
        for node in nodes.rev() {
            prop_assert_eq!(solution.value_at(&node)?, values[node]);
        }
    }

    #[test]
    fn near_the_ends_of_the_range_an_answer_is_right_or_an_overflow(
        graph in {
            let extreme = prop::sample::select(vec![0, 0, 0, 1, -1, Score::MAX, -Score::MAX, Score::MAX - 1, Score::MIN]);
            generate_graphs(extreme.clone(), extreme, 0.4)
        },
    ) {
        let fits = |value: i128| value.abs() <= Score::MAX.into();
        let all_fit = (0..graph.nodes.len()).all(|node| fits(graph.compute_value(node)) && graph.compute_move_values(node).into_iter().all(fits));
        let game = add_layout(graph.clone(), 1, 4);
        for engine in general_engines(&game) {
            match engine.solve(&game) {
                Ok(solution) => prop_assert_eq!(i128::from(solution.value()), graph.compute_value(game.initial_state())),
                Err(error) => prop_assert!(!all_fit && matches!(error, Error::Overflow { .. }), "{}: {error}", engine.name()),
            }
        }
    }

    #[test]
    fn states_with_many_moves_are_right_where_some_are_unknown_or_huge(
        graph in {
            let score = prop_oneof![200 => -99..99_i64, 1 => prop::sample::select(vec![1 << 62, (1 << 62) - 1, -1 << 62, (-1 << 62) - 1])];
            generate_sized_graphs(2..12, 0..70, score.clone(), score, 0.2)
        },
    ) {
        let game = add_layout(graph, 1, 4);
        let expected = Memoized::hashed().solve(&game).map(|solution| (solution.value(), solution.stats().moves));
        let memoized = Memoized::default().solve(&game).map(|solution| (solution.value(), solution.stats().moves));
        prop_assert_eq!(&memoized, &expected);
        match Tabulated::default().solve(&game) {
            Ok(solution) => prop_assert_eq!(Ok(solution.value()), expected.map(|(value, _)| value)),
            // Where several states overflow, it may name another.
            Err(error) => prop_assert!(expected.is_err() && matches!(error, Error::Overflow { .. }), "{error}"),
        }
    }

    #[test]
    fn outcomes_win_fastest_and_lose_slowest(graph in generate_graphs(0..1_i64, -2..3_i64, 0.3)) {
        let (expected, game) = (compute_outcome(&graph, graph.initial_state()), add_layout(graph, 1, 4));
        let solutions = [
            Memoized::default().outcome(&game)?, Memoized::hashed().outcome(&game)?,
            Tabulated::default().outcome(&game)?, Tabulated::hashed().outcome(&game)?,
        ];
        for mut solution in solutions {
            prop_assert_eq!(solution.value(), expected);
            if let Outcome::Win(moves) | Outcome::Loss(moves) = expected {
                prop_assert_eq!(solution.line()?.moves().len() as u64, moves);
            }
        }
    }

    #[test]
    fn grundy_values_are_the_least_that_no_move_gives(graph in generate_graphs(0..1_i64, -3..0_i64, 0.0)) {
        let (expected, game) = (compute_grundy(&graph, graph.initial_state()), add_layout(graph, 1, 4));
        let best = AlphaBeta.solve(&game)?.move_values()?;
        let best: Vec<_> = best.into_iter().filter(|&(_, value)| value > 0 || expected == 0).map(|(mv, _)| mv).collect();
        for mut solution in [Memoized::default().grundy(&game)?, Tabulated::default().grundy(&game)?, Tabulated::hashed().grundy(&game)?] {
            prop_assert_eq!(solution.value(), Grundy(expected));
            prop_assert_eq!(&solution.best_moves()?, &best);
        }
    }
}

#[test]
fn grundy_values_go_past_one_word() {
    for (stones, max_take, value) in [(64, 64, 64), (200, 200, 200), (200, 129, 70), (128, 127, 0)]
    {
        assert_eq!(
            Memoized::default().grundy(&Heap { stones, max_take }).unwrap().value(),
            Grundy(value)
        );
    }
}

#[test]
fn measures_refuse_the_games_that_they_do_not_fit() {
    let game = |edge, payoff| Graph::new(vec![vec![], vec![edge]], payoff);
    let unfit = |error: Option<Error>, word| {
        assert!(matches!(&error, Some(Error::Unfit(why)) if why.contains(word)), "{error:?}")
    };
    let (gain, again) =
        (game(Transition::to(0).gaining(1), -1), game(Transition::to(0).again_if(true), -1));
    unfit(Memoized::default().outcome(&gain).err(), "gains");
    unfit(Tabulated::default().outcome(&gain).err(), "gains");
    unfit(Memoized::default().grundy(&gain).err(), "gains");
    unfit(Tabulated::default().grundy(&again).err(), "alternate");
    unfit(Memoized::default().grundy(&game(Transition::to(0), 0)).err(), "loss");
}

#[test]
fn results_are_the_same_on_any_number_of_threads() {
    let game = make_wide_game(|_| {});
    let mut expected = Memoized::hashed().solve(&game).unwrap();
    for engine in [Tabulated::default(), Tabulated::hashed()] {
        let solve = |thread_count| {
            crate::run_on_threads(thread_count, || {
                let mut solution = engine.solve(&game).unwrap();
                let (stats, values) = (
                    solution.stats(),
                    (0..40_000).step_by(7).map(|state| solution.value_at(&state).unwrap()),
                );
                (values.collect::<Vec<_>>(), solution.line().unwrap(), stats.states, stats.moves)
            })
        };
        let alone = solve(1);
        assert!(
            (0..40_000)
                .step_by(7)
                .map(|state| expected.value_at(&state).unwrap())
                .eq(alone.0.iter().copied())
        );
        assert_eq!(solve(2), alone);
        assert_eq!(solve(5), alone);
    }
}

#[test]
fn wide_layers_are_shared_among_threads() {
    let threads = std::sync::Mutex::new(std::collections::HashSet::new());
    let game = make_wide_game(|_| _ = threads.lock().unwrap().insert(std::thread::current().id()));
    crate::run_on_threads(1, || Tabulated::default().solve(&game).map(drop)).unwrap();
    assert_eq!(threads.lock().unwrap().drain().count(), 1);
    crate::run_on_threads(2, || Tabulated::default().solve(&game).map(drop)).unwrap();
    assert!(threads.lock().unwrap().len() > 1);
}

#[test]
fn a_state_with_many_new_successors_scans_its_moves_a_few_times_only() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    let scans = AtomicUsize::new(0);
    let game = Rules(0, |&state: &i64| {
        let leaves = if state == 0 { 1..5000_i64 } else { 0..0 };
        scans.fetch_add(usize::from(state == 0), Relaxed);
        leaves.map(|leaf| Transition::to(leaf).gaining(-(leaf - 4000).abs())).collect()
    });
    let solution = Memoized::default().solve(&game).unwrap();
    assert_eq!((solution.value(), solution.stats().states), (1, 5000));
    assert!(scans.load(Relaxed) < 100, "{scans:?}");
}

#[test]
fn the_tabulated_engine_lists_few_moves_once_for_each_state() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    let scans = AtomicUsize::new(0);
    let moves = |&stones: &usize| {
        scans.fetch_add(1, Relaxed);
        (stones.saturating_sub(3)..stones).map(Transition::to).collect()
    };
    assert_eq!(
        Tabulated::default().solve(&add_layout(Rules(100, moves), 1, 3)).unwrap().value(),
        -1
    );
    assert_eq!(scans.load(Relaxed), 101);
}

#[test]
fn no_move_is_lost_or_repeated_once_a_state_buffers_its_moves() {
    // Runs of moves to new states, between long runs of moves to a known one.
    let leaf = |index: i64| if index % 700 < 70 { index + 1 } else { 1 };
    for best in (0..3000).step_by(97) {
        let moves = |&state: &i64| {
            let edge = |index| Transition::to(leaf(index)).gaining(Score::from(index == best));
            (0..if state == 0 { 3000 } else { 0 }).map(edge).collect()
        };
        let game = Rules(0, moves);
        let solution = Memoized::default().solve(&game).unwrap();
        assert_eq!((solution.value(), solution.stats().moves), (2, 3000));
    }
}

#[test]
fn with_bounds_alpha_beta_stops_at_the_first_winning_move() {
    let mut game =
        Graph::new(vec![vec![], vec![], vec![], (0..3).map(Transition::to).collect()], -1);
    assert_eq!(AlphaBeta.solve(&game).unwrap().stats().states, 4);
    game.bounds = Some(-1..=1);
    assert_eq!(AlphaBeta.solve(&game).unwrap().stats().states, 2);
}

#[test]
fn alpha_beta_takes_a_known_win_before_it_searches_an_earlier_move() {
    let edges = vec![vec![], vec![], vec![Transition::to(1), Transition::to(0)]];
    let game = Graph { bounds: Some(-1..=1), ..Graph::new(edges, -1) };
    let mut solution = AlphaBeta.solve_from(&game, 0, &Budget::default()).unwrap();
    assert_eq!((solution.value_at(&2), solution.stats().states), (Ok(1), 2));
}

#[test]
fn alpha_beta_finds_the_one_win_among_more_moves_than_a_batch() {
    for (winning, moves) in [(0, 64), (1, 3), (20, 64), (63, 64), (63, 65), (64, 65), (199, 200)] {
        // Only the move to node 0 wins. Earlier queries make it known, or the others, or both.
        let choices =
            (0..moves).map(|index| Transition::to(usize::from(index != winning))).collect();
        let mut game = Graph::new(vec![vec![], vec![], choices], -1);
        (game.nodes[1].payoff, game.bounds) = (1, Some(-1..=1));
        for [first, second] in [[0, 0], [1, 1], [0, 1], [2, 2]] {
            let mut solution = AlphaBeta.solve_from(&game, first, &Budget::default()).unwrap();
            solution.value_at(&second).unwrap();
            assert_eq!(
                solution.value_at(&2),
                Ok(1),
                "{winning} of {moves}, after {first}, {second}"
            );
        }
    }
}

#[test]
fn alpha_beta_keeps_values_at_the_edge_of_a_byte() {
    for value in [-129, -128, 127, 128] {
        let game = Graph { bounds: Some(value..=value), ..Graph::new(vec![vec![]], value) };
        let mut solution = AlphaBeta.solve(&game).unwrap();
        assert_eq!((solution.value(), solution.value_at(&0)), (value, Ok(value)));
    }
}

#[test]
fn alpha_beta_skips_the_rest_of_a_refuted_move() {
    let to = |node, gain| Transition::to(node).gaining(gain);
    let game =
        Graph::new(vec![vec![], vec![], vec![to(0, 9), to(1, 0)], vec![to(0, 5), to(2, 0)]], 0);
    let solution = AlphaBeta.solve(&game).unwrap();
    assert_eq!((solution.value(), solution.stats().states), (5, 3));
}

#[test]
fn alpha_beta_does_not_take_a_bound_at_the_edge_of_its_window_for_a_value() {
    // Node 2 is first proved to be at most 0. It is then asked whether it is at least 0, and is −5.
    let to = |node, gain| Transition::to(node).gaining(gain);
    let edges = vec![
        vec![],
        vec![to(0, 0), to(0, 5)],
        vec![to(1, 0)],
        vec![to(2, 0)],
        vec![to(2, -1)],
        vec![to(0, 0), to(3, 0), to(4, 0)],
    ];
    assert_eq!(AlphaBeta.solve(&Graph::new(edges, 0)).unwrap().value(), 0);
}

#[test]
fn statistics_count_states_moves_and_bytes() {
    let game = add_layout(Heap { stones: 100, max_take: 2 }, 1, 2);
    let stats = Tabulated::default().solve(&game).unwrap().stats();
    assert_eq!((stats.states, stats.moves, stats.bytes.0), (101, 199, 101));
    assert_eq!(Tabulated::hashed().solve(&game).unwrap().stats().states, 101);
}

#[test]
fn the_tabulated_engine_keeps_only_live_layers_until_a_line_is_requested() {
    let game = add_layout(Heap { stones: 100_001, max_take: 3 }, 1, 3);
    let mut solution = Tabulated::default().solve(&game).unwrap();
    assert_eq!(solution.best_moves().unwrap(), [1]);
    assert!(solution.stats().bytes.0 < 10_000);
    assert_eq!(solution.line().unwrap().moves().len(), 50_001);
    assert!(solution.stats().bytes.0 > 100_000 && solution.stats().states <= 2 * 100_002);

    let mut kept =
        Tabulated::default().solve_within(&game, &Budget::default().keep_table()).unwrap();
    assert_eq!(kept.line().unwrap().moves().len(), 50_001);
    assert_eq!(kept.stats().states, 100_002);
}

#[test]
fn a_comparison_names_each_engine_and_their_value() {
    let comparison = compare(&add_layout(Heap { stones: 8, max_take: 3 }, 1, 3));
    let names: Vec<_> = comparison.runs.iter().map(|run| run.engine).collect();
    assert_eq!(
        names,
        ["tabulated", "memoized", "alpha-beta", "tabulated-hashed", "memoized-hashed"]
    );
    assert_eq!(comparison.value(), Some(-1));
    let text = comparison.to_string();
    assert!(text.contains("1.0×") && text.contains("All 5 engines agree."), "{text}");
}

#[test]
fn a_comparison_exposes_engines_that_differ_or_fail() {
    // Every call changes the rules, so each engine finds another value.
    let call_count = std::sync::atomic::AtomicI64::new(0);
    let game = Rules(1, |&state: &u8| {
        let gain = call_count.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        (0..state).map(|next| Transition::to(next).gaining(gain)).collect()
    });
    assert!(compare(&game).conflict() && !compare(&game).agree());
    let text = compare(&Graph::new(vec![vec![Transition::to(0)]], 0)).to_string();
    assert!(
        text.contains("failed: the game has a cycle")
            && text.contains("3 of 3 engines failed")
            && text.contains("no layout"),
        "{text}"
    );
}
