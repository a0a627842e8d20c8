//! Errors instead of guesses and crashes.

use std::{
    fmt::Debug,
    hash::Hash,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use minimax_core::{
    AlphaBeta, Budget, Bytes, ClosureGame, Engine, Error, Memoized, Score, Tabulated, Transition,
    ZeroSumGame, compare_engines, general_engines,
};

use crate::games::{Graph, Heap, Rules, WithLayout, add_layout, make_wide_game};

fn collect_errors<G: ZeroSumGame>(game: &G, budget: &Budget) -> Vec<Error> {
    general_engines(game)
        .iter()
        .map(|engine| engine.solve_within(game, budget).unwrap_err())
        .collect()
}

fn make_overflow_error(state: usize, successor: usize) -> Error {
    Error::Overflow { state: state.to_string(), successor: Some(successor.to_string()) }
}

#[test]
fn a_million_plies_fit_a_default_thread() {
    let stones = 1_000_000;
    let game = add_layout(Heap { stones, max_take: 1 }, 1, 1);
    for engine in general_engines(&game) {
        assert_eq!(engine.solve(&game).unwrap().value(), -1);
    }
}

#[test]
fn a_search_fits_a_small_thread() {
    let solve = || {
        let game = Heap { stones: 20_000, max_take: 1 };
        assert!(
            general_engines(&game).iter().all(|engine| engine.solve(&game).unwrap().value() == -1)
        );
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(solve).unwrap().join().unwrap();
}

#[test]
fn a_search_holds_one_list_of_moves_at_a_time() {
    /// Each iterator owns a clone of the token.
    struct Listing(Arc<()>);
    impl ZeroSumGame for Listing {
        type State = u32;
        type Move = u32;

        fn initial_state(&self) -> u32 {
            50
        }
        fn moves(&self, &stones: &u32) -> impl Iterator<Item = u32> {
            let token = Arc::clone(&self.0);
            (1..=stones.min(2)).inspect(move |_| assert_eq!(Arc::strong_count(&token), 2))
        }
        fn transition(&self, stones: &u32, take: &u32) -> Transition<u32> {
            Transition::to(stones - take)
        }
        fn terminal_payoff(&self, _: &u32) -> Score {
            -1
        }
    }
    let game = Listing(Arc::default());
    for engine in general_engines(&game) {
        assert_eq!(engine.solve(&game).unwrap().value(), 1);
    }
}

#[test]
fn a_cycle_is_an_error_that_shows_it() {
    for (lead, length) in [(0, 1), (0, 2), (3, 1), (1, 7), (37, 23)] {
        // The first move of each state ends the game at a loss, and the second goes on.
        let top = lead + length;
        let on = |node| Transition::to(if node == 1 { length } else { node - 1 });
        let edges = (0..=top)
            .map(|node| if node == 0 { vec![] } else { vec![Transition::to(0), on(node)] });
        for error in collect_errors(&Graph::new(edges.collect(), 1), &Budget::default()) {
            let (path, cycle) = (vec!["1".into(); lead], vec!["1".into(); length]);
            assert_eq!(error, Error::Cycle { state: length.to_string(), path, cycle });
        }
    }
}

#[test]
fn overflow_is_an_error_at_its_state() {
    let again = |node| vec![Transition::to(node).gaining(Score::MAX / 2 + 1).again_if(true)];
    let game = add_layout(Graph::new(vec![vec![], again(0), again(1), again(2)], 0), 1, 1);
    assert_eq!(collect_errors(&game, &Budget::default()), vec![make_overflow_error(2, 1); 5]);
}

#[test]
fn alpha_beta_does_not_take_the_largest_score_for_a_bound() {
    // Node 2 has a move worth the largest score, and then a better one.
    let to = |node, gain| Transition::to(node).gaining(gain);
    let edges = vec![
        vec![],
        vec![to(0, -1)],
        vec![to(0, Score::MAX), to(1, Score::MAX)],
        vec![to(0, 0), to(2, 0)],
    ];
    let (game, overflow) = (Graph::new(edges, 0), make_overflow_error(2, 1));
    assert_eq!(AlphaBeta.solve_from(&game, 2, &Budget::default()).unwrap_err(), overflow);
    // From node 3 the first move is a cut-off, which must not settle node 2.
    let mut solution = AlphaBeta.solve(&game).unwrap();
    assert_eq!((solution.value(), solution.value_at(&2)), (0, Err(overflow)));
}

#[test]
fn totals_that_overflow_are_an_error_though_the_margin_fits() {
    let edges = (0..5_usize).map(|node| {
        node.checked_sub(1)
            .map(|next| Transition::to(next).gaining(Score::MAX))
            .into_iter()
            .collect()
    });
    let game = Graph::new(edges.collect(), 0);
    let mut solution = Memoized::default().solve(&game).unwrap();
    assert_eq!(solution.value(), 0);
    assert_eq!(solution.line(), Err(make_overflow_error(2, 1)));
}

#[test]
fn a_table_known_to_be_too_large_is_refused_before_any_work() {
    let game = WithLayout {
        layers: 1 << 40,
        width: 1 << 40,
        ..add_layout(Rules(0, |_: &usize| unreachable!()), 1, usize::MAX)
    };
    let refusal = Error::Memory { needed: Bytes(u64::MAX), limit: Bytes(4 << 30) };
    assert_eq!(Memoized::default().solve(&game).unwrap_err(), refusal);
    assert_eq!(Tabulated::default().solve(&game).unwrap_err(), refusal);
}

#[test]
fn memory_that_the_system_refuses_is_an_error() {
    let game = add_layout(Heap { stones: 1 << 58, max_take: 1 }, 1, 1);
    let error = Memoized::default().solve_within(&game, &Budget::default().memory(u64::MAX));
    assert!(matches!(error, Err(Error::Memory { .. })));
}

#[test]
fn every_engine_stops_at_its_memory_limit() {
    for error in collect_errors(
        &Heap { stones: usize::MAX - 1, max_take: 3 },
        &Budget::default().memory(1 << 20),
    ) {
        assert!(matches!(error, Error::Memory { limit: Bytes(1_048_576), .. }), "{error}");
    }
}

#[test]
fn a_hash_table_counts_its_old_and_new_buckets() {
    // A binary tree of 2^15 − 1 states, whose stack is tiny. They need 2^16 buckets of 17 bytes.
    let list_children = |&node: &u64| {
        (2 * node..2 * node + 2).filter(|&child| child < 1 << 15).map(Transition::to).collect()
    };
    let bytes = Memoized::default().solve(&Rules(1, list_children)).unwrap().stats().bytes.0;
    let expected_kib = (64 + 32) * 17;
    assert!((expected_kib..expected_kib + 16).contains(&(bytes / 1024)), "{bytes}");
}

#[test]
fn the_memory_of_a_vector_of_enums_or_indexes_is_not_overestimated() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    enum Square {
        Empty,
        Taken,
    }
    fn measure_bytes<T: Clone + Eq + Hash + Debug + Send + Sync>(
        make_square: fn(bool) -> T,
    ) -> u64 {
        let make_board = move |node: u64| {
            (0..64).map(|bit| make_square(node >> bit & 1 == 1)).collect::<Vec<_>>()
        };
        let game = Rules(make_board(0), |board: &Vec<T>| {
            let nodes = if *board == make_board(0) { 1..7000 } else { 0..0 };
            nodes.map(|node| Transition::to(make_board(node))).collect()
        });
        Memoized::default().solve(&game).unwrap().stats().bytes.0 / 7000
    }
    let enum_bytes = measure_bytes(|is_taken| if is_taken { Square::Taken } else { Square::Empty });
    assert!((64 + 32..300).contains(&enum_bytes), "{enum_bytes}");
    let pair_bytes = measure_bytes(|is_taken| (usize::from(is_taken), 3_usize));
    assert!((1024..3000).contains(&pair_bytes), "{pair_bytes}");
}

#[test]
fn memory_that_states_own_counts_too() {
    // Few states and a short stack, but 100 kB in each state.
    let moves = |state: &Vec<u8>| {
        (1..200).filter(|_| state[0] == 0).map(|mark| Transition::to(vec![mark; 100_000])).collect()
    };
    let game = Rules(vec![0], moves);
    assert!(collect_errors(&game, &Budget::default().memory(10 << 20)).iter().all(Error::is_limit));
    let bytes = Memoized::default().solve(&game).unwrap().stats().bytes.0;
    assert!((20_000_000..45_000_000).contains(&bytes), "{bytes}");
}

#[test]
fn every_engine_stops_on_timeout_or_cancellation() {
    let game = add_layout(Heap { stones: 200_000, max_take: 100_000 }, 1, 100_000);
    let limit = Duration::from_millis(20);
    assert_eq!(collect_errors(&game, &Budget::default().time(limit)), vec![Error::Time(limit); 5]);
    let poll_count = AtomicUsize::new(0);
    let budget = Budget::default().cancel_when(move || poll_count.fetch_add(1, Relaxed) % 10 == 9);
    assert_eq!(collect_errors(&game, &budget), vec![Error::Cancelled; 5]);
}

#[test]
fn a_search_that_only_descends_can_be_cancelled_within_a_few_moves() {
    struct CountedNim(AtomicUsize);
    impl ZeroSumGame for CountedNim {
        type State = usize;
        type Move = usize;

        fn initial_state(&self) -> usize {
            100_000
        }
        fn moves(&self, &stones: &usize) -> impl Iterator<Item = usize> {
            1..stones + 1
        }
        fn transition(&self, stones: &usize, take: &usize) -> Transition<usize> {
            self.0.fetch_add(1, Relaxed);
            Transition::to(stones - take)
        }
        fn terminal_payoff(&self, _: &usize) -> Score {
            -1
        }
    }
    let game = add_layout(CountedNim(AtomicUsize::new(0)), 1, usize::MAX);
    for engine in general_engines(&game) {
        let poll_count = AtomicUsize::new(0);
        let budget = Budget::default().cancel_when(move || poll_count.fetch_add(1, Relaxed) > 3);
        assert_eq!(engine.solve_within(&game, &budget).unwrap_err(), Error::Cancelled);
        let moves = game.game.0.swap(0, Relaxed);
        assert!(moves < 400, "{}: {moves}", engine.name());
    }
}

#[test]
fn a_query_that_ran_out_of_memory_leaves_memory_for_what_fitted_before() {
    // A chain down from 3,000, and a tree that grows from 3,001 and is too large.
    let game = Rules(3000, |&state: &u64| match state {
        0 | 1_000_000_000.. => vec![],
        ..=3000 => vec![Transition::to(state - 1)],
        _ => vec![Transition::to(2 * state), Transition::to(2 * state + 1)],
    });
    let needed = Tabulated::hashed().solve(&game).unwrap().stats().bytes.0;
    for limit in (needed..3 * needed).step_by(5000) {
        let mut solution =
            Tabulated::hashed().solve_within(&game, &Budget::default().memory(limit)).unwrap();
        assert!(matches!(solution.value_at(&3001), Err(Error::Memory { .. })));
        assert_eq!(solution.value_at(&3000), Ok(-1));
    }
}

#[test]
fn progress_rises_and_has_a_fraction_where_the_engine_knows_it() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = Arc::clone(&seen);
    let budget =
        Budget::default().on_progress(move |progress| record.lock().unwrap().push(progress));
    Tabulated::default()
        .solve_within(&add_layout(Heap { stones: 100_000, max_take: 3 }, 1, 3), &budget)
        .unwrap();
    let seen = seen.lock().unwrap();
    assert!(seen.is_sorted_by(|a, b| a.stats.states <= b.stats.states && a.fraction <= b.fraction));
    assert!((0.5..=1.0).contains(&seen.last().unwrap().fraction.unwrap()));
}

#[test]
fn a_comparison_goes_on_past_an_engine_that_is_stopped() {
    let game = add_layout(Heap { stones: 100_000, max_take: 3 }, 1, 3);
    let comparison = compare_engines(
        &game,
        &100_000,
        &general_engines(&game),
        &Budget::default().memory(50_000),
    );
    let stopped: Vec<_> = comparison.runs.iter().map(|run| run.result.is_err()).collect();
    assert_eq!(stopped, [false, true, true, true, true]);
    assert_eq!(comparison.value(), Some(-1));
    assert!(comparison.to_string().contains("memoized         stopped: needs at least 98 KiB"));
}

#[test]
fn a_panic_in_the_game_reaches_the_caller_and_leaves_the_solver_right() {
    let should_panic = AtomicBool::new(false);
    let game = make_wide_game(|state| {
        assert!(state / 3000 != 7 || state % 10 != 3 || !should_panic.load(Relaxed))
    });
    let mut expected = Memoized::hashed().solve(&game).unwrap();
    let expected: Vec<_> = (0..42_001)
        .step_by(1000)
        .map(|state| (state, expected.value_at(&state).unwrap()))
        .collect();
    for engine in general_engines(&game) {
        let mut solution = engine.solve_from(&game, 9000, &Budget::default()).unwrap();
        should_panic.store(true, Relaxed);
        assert!(
            catch_unwind(AssertUnwindSafe(|| solution.value_at(&42_000))).is_err(),
            "{}",
            engine.name()
        );
        should_panic.store(false, Relaxed);
        for (state, value) in &expected {
            assert_eq!(solution.value_at(state), Ok(*value), "{}", engine.name());
        }
    }
}

#[test]
fn a_solver_is_right_after_a_query_was_cancelled() {
    let polls_until_cancel = Arc::new(AtomicUsize::new(0));
    let poll_counter = Arc::clone(&polls_until_cancel);
    let budget = Budget::default().cancel_when(move || poll_counter.fetch_sub(1, Relaxed) == 1);
    let game = add_layout(Heap { stones: 400_000, max_take: 3 }, 1, 3);
    for engine in general_engines(&game) {
        let mut solution = engine.solve_from(&game, 8, &budget).unwrap();
        polls_until_cancel.store(3, Relaxed);
        assert_eq!(solution.value_at(&400_000), Err(Error::Cancelled));
        assert_eq!(
            [9, 8, 2001, 2000].map(|stones| solution.value_at(&stones).unwrap()),
            [1, -1, 1, -1]
        );
    }
}

#[test]
fn alpha_beta_reports_a_value_outside_the_bounds() {
    for payoff in [-2, 2] {
        let game = Graph {
            bounds: Some(-1..=1),
            ..Graph::new(vec![vec![], vec![Transition::to(0)]], payoff)
        };
        assert_eq!(AlphaBeta.solve(&game).unwrap_err(), Error::Bounds { state: "0".into() });
    }
}

#[test]
fn amounts_of_memory_print_in_binary_units() {
    let printed = [0, 1023, 1536, 94 << 30, u64::MAX].map(|bytes| Bytes(bytes).to_string());
    assert_eq!(printed, ["0 B", "1023 B", "1.5 KiB", "94 GiB", "16 EiB"]);
}

#[test]
fn a_line_through_a_skipped_cycle_is_an_error() {
    // Node 2 wins by moving to node 0. Its first move, to node 1 and back, ties with that.
    let edges = vec![vec![], vec![Transition::to(2)], vec![Transition::to(1), Transition::to(0)]];
    let game = Graph { bounds: Some(-1..=1), ..Graph::new(edges, -1) };
    let mut solution = AlphaBeta.solve_from(&game, 0, &Budget::default()).unwrap();
    assert_eq!(solution.value_at(&2), Ok(1));
    assert!(matches!(solution.line_at(&2), Err(Error::Cycle { cycle, .. }) if cycle.len() == 2));
}

#[test]
fn a_comparison_goes_on_past_an_engine_that_panics() {
    // Only the tabulated engine visits state 1, which play never reaches.
    let list_moves = |&state: &usize| {
        assert!(state != 1, "state 1 is invalid");
        state.checked_sub(2).map(Transition::to).into_iter().collect()
    };
    let comparison = minimax_core::compare(&add_layout(Rules(4, list_moves), 1, 2));
    let results: Vec<_> =
        comparison.runs.iter().map(|run| run.result.clone().map(|timing| timing.value)).collect();
    assert_eq!(results[1..], [Ok(-1), Ok(-1), Ok(-1), Ok(-1)]);
    let text = comparison.to_string();
    assert!(
        text.contains("failed: panicked: state 1 is invalid, in the rules at the cell 1;"),
        "{text}"
    );
}

#[test]
fn a_search_queues_no_more_large_states_than_the_budget_holds() {
    let made_count = AtomicUsize::new(0);
    let game = ClosureGame::from_scored_moves(vec![0_u8], |state: Vec<u8>| {
        let made_count = &made_count;
        (1..if state[0] == 0 { 200 } else { 0 }).map(move |mark| {
            made_count.fetch_add(1, Relaxed);
            (vec![mark; 1 << 20], 1)
        })
    });
    for engine in general_engines(&game) {
        let error = engine.solve_within(&game, &Budget::default().memory(10 << 20)).unwrap_err();
        assert!(matches!(error, Error::Memory { .. }), "{error}");
        // A scan that resumes also makes the successors that it skips, and drops them.
        assert!(made_count.swap(0, Relaxed) < 30, "{}", engine.name());
    }
}

#[test]
fn the_move_limit_is_exact_whatever_the_poll_interval() {
    let game = Heap { stones: 5000, max_take: 3 };
    let move_count = Memoized::default().solve(&game).unwrap().stats().moves;
    for budget in [Budget::default(), Budget::default().time(Duration::MAX)] {
        let solve =
            |limit| Memoized::default().solve_within(&game, &budget.clone().limit_moves(limit));
        assert_eq!(solve(move_count).unwrap().value(), -1);
        assert_eq!(solve(move_count - 1).unwrap_err(), Error::Cancelled);
    }
}

#[test]
fn the_table_of_a_read_out_counts_beside_that_of_the_solver() {
    let game = Heap { stones: 50_000, max_take: 1 };
    let mut solution = AlphaBeta.solve(&game).unwrap();
    let solver_bytes = solution.stats().bytes;
    assert_eq!(solution.iter_values().unwrap().count(), 50_001);
    let total_bytes = solution.stats().bytes;
    assert!(
        total_bytes > solver_bytes.max(Tabulated::default().solve(&game).unwrap().stats().bytes)
    );

    let budget = Budget::default().memory(total_bytes.0 - 1);
    let mut solution = AlphaBeta.solve_within(&game, &budget).unwrap();
    assert!(matches!(solution.iter_values().map(Iterator::count), Err(Error::Memory { .. })));
}
