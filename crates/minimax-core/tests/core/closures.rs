//! Games from closures, with and without a grid, against brute force.

use std::{
    collections::{BTreeMap, BTreeSet},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Barrier,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use minimax_core::{
    Budget, CheckError, ClosureGame, Engine, Error, Flaw, Memoized, Score, Tabulated, ZeroSumGame,
    check, compare, solve_game,
};
use proptest::{
    prelude::*,
    test_runner::{TestCaseResult, TestRunner},
};

use crate::run_on_threads;

type State = [u16; 3];

/// Moves that are fixed vectors. They go down in a lexicographic order of permuted, perhaps reversed axes.
#[derive(Clone, Debug)]
struct VectorRules {
    max_state: State,
    start: State,
    /// Each change of coordinates, with its gain and whether the mover moves again.
    moves: Vec<([i16; 3], Score, bool)>,
}

impl VectorRules {
    fn list_moves(&self, state: State) -> impl Iterator<Item = (State, Score, bool)> {
        self.moves.iter().filter_map(move |&(change, gain, again)| {
            let next = [0, 1, 2].map(|axis| state[axis].wrapping_add_signed(change[axis]));
            let is_inside = (0..3).all(|axis| next[axis] <= self.max_state[axis]);
            is_inside.then_some((next, gain * Score::from(state[1] % 3), again))
        })
    }

    fn list_states(&self) -> impl Iterator<Item = State> {
        let [a, b, c] = self.max_state;
        (0..=a).flat_map(move |a| (0..=b).flat_map(move |b| (0..=c).map(move |c| [a, b, c])))
    }

    /// `payoff` is that of a game without gains, or `None` for the scored game.
    fn compute_value(
        &self,
        state: State,
        payoff: Option<Score>,
        values: &mut BTreeMap<State, Score>,
    ) -> Score {
        if let Some(&value) = values.get(&state) {
            return value;
        }
        let move_values = self.list_moves(state).map(|(next, gain, again)| {
            let value = self.compute_value(next, payoff, values);
            match payoff {
                Some(_) => -value,
                None => gain + if again { value } else { -value },
            }
        });
        let value = move_values.max().unwrap_or(payoff.unwrap_or(state[0].into()));
        *values.entry(state).or_insert(value)
    }

    fn assert_values(
        &self,
        game: &impl ZeroSumGame<State = State>,
        payoff: Option<Score>,
    ) -> TestCaseResult {
        let mut values = BTreeMap::new();
        let expected = self.compute_value(self.start, payoff, &mut values);
        if game.layout().is_some() {
            self.list_states().for_each(|state| _ = self.compute_value(state, payoff, &mut values));
        }
        let losing_states: BTreeSet<_> =
            values.keys().copied().filter(|state| values[state] < 0).collect();
        let line = Memoized::hashed().solve(game)?.line()?;
        for engine in game.list_engines() {
            let mut solution = engine.solve(game)?;
            prop_assert_eq!(solution.value(), expected, "{}", engine.name());
            prop_assert_eq!(&solution.line()?, &line);
            prop_assert_eq!(&solution.iter_values()?.collect::<BTreeMap<_, _>>(), &values);
            prop_assert_eq!(
                &solution.iter_losing_states()?.collect::<BTreeSet<_>>(),
                &losing_states
            );
        }
        check(game)?;
        Ok(())
    }
}

fn generate_rules(max_length: u16) -> impl Strategy<Value = VectorRules> {
    let gain = prop_oneof![4 => -9..9_i64, 1 => -99_999..99_999_i64, 1 => -(1_i64 << 40)..1 << 40];
    let moves =
        prop::collection::vec(([-2..3_i16, -2..3, -2..3], gain, prop::bool::weighted(0.2)), 1..6);
    let (lengths, axes) = (max_length / 3..max_length, Just(vec![0, 1, 2]).prop_shuffle());
    let max_state = [lengths.clone(), lengths.clone(), lengths];
    (max_state, any::<State>(), axes, any::<[bool; 3]>(), moves).prop_map(
        |(max_state, start, axes, is_reversed, mut moves)| {
            moves.retain(|(change, ..)| *change != [0; 3]);
            for (change, ..) in &mut moves {
                let axis = *axes.iter().find(|&&axis: &&usize| change[axis] != 0).unwrap();
                if (change[axis] > 0) != is_reversed[axis] {
                    *change = change.map(|step| -step);
                }
            }
            VectorRules {
                max_state,
                start: [0, 1, 2].map(|axis| start[axis] % (max_state[axis] + 1)),
                moves,
            }
        },
    )
}

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn every_engine_matches_brute_force_in_every_axis_order(rules in generate_rules(6)) {
        let list_successors = |state| rules.list_moves(state).map(|(next, ..)| next);
        let normal = ClosureGame::from_normal_play(rules.start, list_successors);
        rules.assert_values(&normal, Some(-1))?;
        rules.assert_values(&normal.with_grid(rules.max_state), Some(-1))?;
        let misere = ClosureGame::from_misere_play(rules.start, list_successors);
        rules.assert_values(&misere.with_grid(rules.max_state), Some(1))?;
        let scored = ClosureGame::from_scored_moves(rules.start, |state| rules.list_moves(state))
            .with_terminal_payoff(|state| state[0].into());
        rules.assert_values(&scored, None)?;
        rules.assert_values(&scored.with_grid(rules.max_state), None)?;
    }
}

#[test]
fn large_grids_have_the_same_values_and_statistics_on_any_number_of_threads() {
    // Not `proptest!`, which would replace this count with all of `PROPTEST_CASES`.
    let config = ProptestConfig { cases: crate::make_config().cases / 64, ..crate::make_config() };
    let result = TestRunner::new(config).run(&generate_rules(70), |rules| {
        let game = ClosureGame::from_scored_moves(rules.start, |state| rules.list_moves(state))
            .with_terminal_payoff(|state| state[0].into())
            .with_grid(rules.max_state);
        let solve = |thread_count| {
            run_on_threads(thread_count, || {
                let mut solution = Tabulated::default().solve(&game).unwrap();
                let values: Vec<_> = solution.iter_values().unwrap().collect();
                (values, solution.stats().states, solution.stats().moves)
            })
        };
        let (mut expected, single) = (Memoized::default().solve(&game)?, solve(1));
        prop_assert!(
            rules
                .list_states()
                .map(|state| (state, expected.value_at(&state).unwrap()))
                .eq(single.0.iter().copied())
        );
        prop_assert!(solve(2) == single && solve(8) == single);
        Ok(())
    });
    result.unwrap();
}

/// A coin from either end of a row, with `visit` called on each state.
fn make_interval_game(
    coin_count: usize,
    visit: impl Fn(usize) + Sync,
) -> impl ZeroSumGame<State = (usize, usize)> {
    let get_coin = |index: usize| (index * index % 1009) as Score;
    ClosureGame::from_scored_moves((0, coin_count), move |(start, end): (usize, usize)| {
        visit(start);
        (start..end).take(1).flat_map(move |_| {
            [((start + 1, end), get_coin(start)), ((start, end - 1), get_coin(end - 1))]
        })
    })
    .with_grid((coin_count, coin_count))
    .with_filter(|(start, end)| start <= end)
}

#[test]
fn coordinates_as_users_write_them_have_a_fill_order() {
    fn assert_tabulated(game: impl ZeroSumGame) {
        let solution = solve_game(&game).unwrap();
        assert_eq!(solution.get_engine_name(), "tabulated");
        assert_eq!(solution.value(), Memoized::hashed().solve(&game).unwrap().value());
    }
    assert_tabulated(make_interval_game(90, |_| {}));
    let stone_game = |(i, m): (usize, usize)| {
        (1..=(2 * m).min(40 - i)).map(move |x| ((i + x, m.max(x)), (i * x % 7) as Score))
    };
    assert_tabulated(ClosureGame::from_scored_moves((0, 1), stone_game).with_grid((40, 40)));
    let wythoff = |(a, b): (u8, u8)| (0..a).map(move |a| (a, b)).chain((0..b).map(move |b| (a, b)));
    assert_tabulated(ClosureGame::from_normal_play((255, 17), wythoff).with_grid((255, 17)));
    let flip_bits = |mask: u32, bit| {
        (0..9).filter(move |at| mask >> at & 1 == bit).map(move |at| mask ^ 1 << at)
    };
    assert_tabulated(ClosureGame::from_normal_play(0, |mask| flip_bits(mask, 0)).with_grid(511));
    assert_tabulated(ClosureGame::from_normal_play(511, |mask| flip_bits(mask, 1)).with_grid(511));
    let partizan = |(is_left, heap): (bool, i32)| {
        [if is_left { 1 } else { 2 }, 3]
            .into_iter()
            .filter(move |&take| take <= heap)
            .map(move |take| (!is_left, heap - take))
    };
    assert_tabulated(ClosureGame::from_normal_play((true, 500), partizan).with_grid((true, 500)));
}

#[test]
fn a_grid_without_an_axis_order_is_solved_by_search_under_another_name() {
    let collatz = |number: u32| {
        (number > 1).then(|| if number.is_multiple_of(2) { number / 2 } else { 3 * number + 1 })
    };
    let game = ClosureGame::from_normal_play(27, collatz).with_grid(10_000);
    let comparison = compare(&game);
    assert_eq!((comparison.runs[0].engine, comparison.value()), ("tabulated-searched", Some(1)));
    let mut solution = solve_game(&game).unwrap();
    let values: BTreeMap<_, _> = solution.iter_values().unwrap().collect();
    assert_eq!([6, 7, 9999].map(|number| values.get(&number)), [Some(&-1), Some(&-1), None]);
}

#[test]
fn leaving_the_grid_is_an_error_only_where_it_is_asked_about() {
    let game = |start| {
        ClosureGame::from_normal_play(start, |(a, b): (u8, u8)| (a > 0).then(|| (a - 1, b + 1)))
            .with_grid((5, 3))
    };
    let (inside, outside) = (game((3, 0)), game((5, 0)));
    let message = "(1, 4) is outside the grid (0..=5, 0..=3), and is reached from (2, 3)";
    for engine in [&Tabulated::default() as &dyn Engine<_>, &Memoized::default()] {
        assert_eq!(engine.solve(&outside).unwrap_err().to_string(), message);
        let mut solution = engine.solve(&inside).unwrap();
        assert_eq!(solution.value(), 1);
        assert_eq!(solution.value_at(&(2, 3)).unwrap_err().to_string(), message);
        assert_eq!(solution.value_at(&(8, 8)), Ok(-1));
        assert_eq!(solution.iter_values().unwrap().count(), 10);
    }
    assert!(matches!(solve_game(&game((6, 0))), Err(Error::OutsideGrid { predecessor: None, .. })));
    let filtered = game((3, 0)).with_filter(|(a, _)| a != 1);
    assert!(solve_game(&filtered).unwrap_err().to_string().contains("outside the filter"));
}

#[test]
fn moves_print_as_states_and_are_not_cloned() {
    static CLONE_COUNT: AtomicUsize = AtomicUsize::new(0);
    #[derive(Debug, PartialEq, Eq, Hash)]
    struct Heap(u32);
    impl Clone for Heap {
        fn clone(&self) -> Self {
            CLONE_COUNT.fetch_add(1, Relaxed);
            Self(self.0)
        }
    }
    let game = ClosureGame::from_scored_moves(Heap(100), |Heap(stones)| {
        (0..stones).map(|rest| (Heap(rest), 1))
    });
    let mut solution = Memoized::default().solve(&game).unwrap();
    assert!(solution.stats().moves > 2000 && CLONE_COUNT.load(Relaxed) < 500);
    assert_eq!(solution.best_moves().unwrap(), [Heap(0)]);
    assert!(
        solution.line().unwrap().to_string().starts_with("1. First plays Heap(0) and gains 1\n")
    );
}

#[test]
fn a_panic_a_timeout_or_a_cancellation_ends_every_worker() {
    for thread_count in [2, 8] {
        run_on_threads(thread_count, || {
            let game = make_interval_game(900, |start| assert!(start != 123, "row 123"));
            let panic = catch_unwind(AssertUnwindSafe(|| solve_game(&game).map(drop))).unwrap_err();
            let message = panic.downcast_ref::<String>().unwrap();
            assert!(message.starts_with("row 123, in the rules at the cell (123, "), "{message}");
            assert!(message.contains("`with_filter`"), "{message}");

            let game = make_interval_game(30_000, |_| {});
            let timeout = Duration::from_millis(200);
            let result = Tabulated::default().solve_within(&game, &Budget::default().time(timeout));
            assert_eq!(result.unwrap_err(), Error::Time(timeout));

            let main_thread = std::thread::current().id();
            let budget =
                Budget::default().cancel_when(move || std::thread::current().id() != main_thread);
            assert_eq!(
                Tabulated::default().solve_within(&game, &budget).unwrap_err(),
                Error::Cancelled
            );
        });
    }
}

#[test]
fn a_busy_pool_cannot_block_the_fill() {
    let (game, barrier) = (make_interval_game(700, |_| {}), Barrier::new(2));
    let expected = Memoized::default().solve(&game).unwrap().value();
    let values = run_on_threads(2, || {
        rayon::broadcast(|context| {
            let value = (context.index() == 0).then(|| solve_game(&game).unwrap().value());
            barrier.wait();
            value
        })
    });
    assert_eq!(values, [Some(expected), None]);
}

#[test]
fn a_win_in_one_move_is_found_behind_a_long_chain_of_first_moves() {
    let game = ClosureGame::from_normal_play(10_000_000_000_u64, |heap| {
        heap.checked_sub(1).map(|rest| [rest, 0]).into_iter().flatten()
    });
    let solution = solve_game(&game).unwrap();
    assert_eq!((solution.value(), solution.stats().states), (1, 2));
}

#[test]
fn a_grid_with_more_cells_than_a_usize_counts_goes_to_search() {
    let list_successors = |heaps: [u8; 12]| (heaps[0] > 0).then(|| heaps.map(|heap| heap - 1));
    let game = ClosureGame::from_normal_play([99; 12], list_successors).with_grid([100; 12]);
    check(&game).unwrap();
    assert_eq!(solve_game(&game).unwrap().value(), 1);
    assert_eq!(solve_game(&game.with_cycles()).unwrap().value(), 1);
}

#[test]
fn queries_add_no_states_to_the_read_out() {
    let game = ClosureGame::from_normal_play(3, |heap: u32| heap.checked_sub(1)).with_cycles();
    for engine in game.list_engines() {
        let mut solution = engine.solve(&game).unwrap();
        assert_eq!(solution.value_at(&10), Ok(-1));
        assert_eq!(solution.iter_values().unwrap().count(), 4, "{}", engine.name());
    }
}

#[test]
fn check_finds_a_panic_on_an_unreachable_cell() {
    let takes = [0, 1, 1];
    let list_successors =
        |(heap, index): (u32, usize)| (takes[index] > 0 && heap > 0).then(|| (heap - 1, index));
    let make_game = |max_index| {
        ClosureGame::from_normal_play((5, 1), list_successors).with_grid((5, max_index))
    };
    check(&make_game(2)).unwrap();
    let error = check(&make_game(3)).unwrap_err();
    assert!(matches!(error, CheckError::Flawed { flaw: Flaw::Layout, .. }));
    assert!(error.to_string().contains("with_filter"), "{error}");
}

#[test]
fn rules_that_use_rayon_finish_when_games_are_solved_in_parallel() {
    use rayon::prelude::*;
    let list_successors = |(a, b): (usize, usize)| -> Vec<_> {
        (0..a + b).into_par_iter().map(|x| if x < a { (x, b) } else { (a, x - a) }).collect()
    };
    let game = ClosureGame::from_normal_play((90, 90), list_successors).with_grid((90, 90));
    let solve_all =
        || (0..4).into_par_iter().map(|_| solve_game(&game).unwrap().value()).collect::<Vec<_>>();
    assert_eq!(run_on_threads(3, solve_all), [-1; 4]);
}

#[test]
fn a_batch_uses_only_the_threads_of_its_pool() {
    use rayon::prelude::*;
    let threads = std::sync::Mutex::new(std::collections::HashSet::new());
    let game = make_interval_game(400, |_| {
        _ = threads.lock().unwrap().insert(std::thread::current().id())
    });
    run_on_threads(3, || (0..6).into_par_iter().for_each(|_| _ = solve_game(&game).unwrap()));
    assert!((2..=3).contains(&threads.lock().unwrap().len()));
}
