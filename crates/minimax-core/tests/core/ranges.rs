//! Range games against brute force over their listed moves.

use minimax_core::{
    Affine, Budget, ClosureGame, Engine, Error, Memoized, RangeGame, Score, ZeroSumGame, check,
    compare, solve_game, solve_game_within,
};
use proptest::{prelude::*, test_runner::TestCaseResult};

type State = (usize, usize);

/// `base + slope × x`, clamped to the grid, where `base` is a coordinate of the state or a constant.
#[derive(Clone, Copy, Debug)]
struct Line {
    base: usize,
    slope: i64,
    /// It is at least this coordinate of the state, if that is 0 or 1.
    floor_axis: usize,
}

impl Line {
    fn get_terms(self, (a, b): State) -> (usize, usize) {
        (
            [a, b].get(self.base).copied().unwrap_or(self.base),
            [a, b].get(self.floor_axis).copied().unwrap_or(0),
        )
    }

    fn compute_exactly(self, state: State, x: usize, max: usize) -> usize {
        let (base, floor) = self.get_terms(state);
        (base as i64 + self.slope * x as i64).max(floor as i64).min(max as i64) as usize
    }

    fn compute_affine(self, state: State, x: Affine, max: usize) -> Affine {
        let ((base, floor), term) = (self.get_terms(state), self.slope.unsigned_abs() as usize * x);
        (if self.slope < 0 { base - term } else { term + base }).max(floor).min(max)
    }
}

/// Moves that bring one coordinate `factor × x` nearer to its end, and set the other by `line`.
#[derive(Clone, Copy, Debug)]
struct Rule {
    first: usize,
    max_count: usize,
    /// 0 for a step that differs by state.
    factor: usize,
    /// `None` for moves within a row.
    line: Option<Line>,
    gain: Score,
    again: bool,
}

#[derive(Clone, Debug)]
struct Rules {
    max_state: State,
    /// Whether the first coordinate rises.
    is_rising: bool,
    rules: Vec<Rule>,
    scale: Score,
}

impl Rules {
    fn get_start(&self) -> State {
        (if self.is_rising { 0 } else { self.max_state.0 }, self.max_state.1)
    }

    fn get_range(&self, rule: Rule, (a, b): State) -> (std::ops::Range<usize>, usize) {
        let distance = if rule.line.is_none() {
            b
        } else if self.is_rising {
            self.max_state.0 - a
        } else {
            a
        };
        let factor = if rule.factor == 0 { 1 + (a + b) % 3 } else { rule.factor };
        (rule.first..(distance / factor + 1).min(rule.first + rule.max_count), factor)
    }

    fn make_successor(&self, rule: Rule, state @ (a, b): State, x: Affine) -> (Affine, Affine) {
        let step = self.get_range(rule, state).1 * x;
        match rule.line {
            None => (x.min(0) + a, b - step),
            Some(line) => (
                if self.is_rising { a + step } else { a - step },
                line.compute_affine(state, x, self.max_state.1),
            ),
        }
    }

    fn get_successor_gain(&self, (a, b): State) -> Score {
        self.scale * ((a * a + 7 * b) % 23) as Score
    }

    fn list_moves(&self, state @ (a, b): State) -> impl Iterator<Item = (State, Score, bool)> {
        self.rules.iter().flat_map(move |&rule| {
            let (range, factor) = self.get_range(rule, state);
            range.map(move |x| {
                let next = match rule.line {
                    None => (a, b - factor * x),
                    Some(line) => (
                        if self.is_rising { a + factor * x } else { a - factor * x },
                        line.compute_exactly(state, x, self.max_state.1),
                    ),
                };
                (next, rule.gain + self.get_successor_gain(next), rule.again)
            })
        })
    }
}

fn generate_rules() -> impl Strategy<Value = Rules> {
    let line = (prop_oneof![3 => 0..2_usize, 1 => 2..9_usize], -2..3_i64, 0..6_usize)
        .prop_map(|(base, slope, floor_axis)| Line { base, slope, floor_axis });
    let counts = (
        prop_oneof![3 => Just(1), 1 => 1..30_usize],
        prop_oneof![0..3_usize, 3..60_usize, Just(999)],
    );
    let rule = (
        counts,
        prop_oneof![2 => Just(1), 1 => 0..4_usize],
        prop::option::weighted(0.8, line),
        -30..10_i64,
        prop::bool::weighted(0.1),
    )
        .prop_map(|((first, max_count), factor, line, gain, again)| Rule {
            first,
            max_count,
            factor,
            line,
            gain,
            again,
        });
    let max_state = prop_oneof![
        (0..150_usize, 0..4_usize),
        (0..4_usize, 0..150_usize),
        (0..25_usize, 0..25_usize)
    ];
    let scale = prop_oneof![4 => Just(1), 1 => Just(1 << 27), 1 => Just(1 << 40)];
    (max_state, any::<bool>(), prop::collection::vec(rule, 1..4), scale).prop_map(
        |(max_state, is_rising, rules, scale)| Rules { max_state, is_rising, rules, scale },
    )
}

/// Every cell has the value that it has in `listed`, and the line is that of plain search.
fn assert_same_game(
    game: &impl ZeroSumGame<State = State>,
    listed: &impl ZeroSumGame<State = State>,
) -> TestCaseResult {
    let mut expected = Memoized::hashed().solve(listed)?;
    let mut solution = solve_game(game)?;
    let line = solution.line()?;
    prop_assert!(solution.get_engine_name().starts_with("range"));
    let values: Vec<_> = solution.iter_values()?.collect();
    prop_assert_eq!(
        values.len(),
        game.layout().map_or(0, |grid| minimax_core::Layout::layers(&grid)
            * minimax_core::Layout::width(&grid))
    );
    for (state, value) in values {
        prop_assert_eq!(value, expected.value_at(&state)?, "{:?}", state);
    }
    prop_assert_eq!(line, Memoized::default().solve(game)?.line()?);
    let small_budget = Budget::default().memory(solution.stats().bytes.0 * 2 / 3);
    if let Ok(solution) = solve_game_within(game, &small_budget) {
        prop_assert_eq!(solution.value(), expected.value());
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn won_or_lost_ranges_match_their_listed_moves(rules in generate_rules(), is_misere: bool) {
        let add_moves = |state, moves: &mut minimax_core::Moves<State>| {
            for &rule in &rules.rules {
                moves.add_range(rules.get_range(rule, state).0, |x| rules.make_successor(rule, state, x));
            }
        };
        let make_game = if is_misere { RangeGame::from_misere_play } else { RangeGame::from_normal_play };
        let listed = ClosureGame::from_normal_play(rules.get_start(), |state| rules.list_moves(state).map(|(next, ..)| next))
            .with_terminal_payoff(|_| if is_misere { 1 } else { -1 });
        assert_same_game(&make_game(rules.get_start(), add_moves).with_grid(rules.max_state), &listed)?;
    }

    #[test]
    fn scored_ranges_match_their_listed_moves(rules in generate_rules()) {
        let game = RangeGame::from_scored_moves(rules.get_start(), |state, moves| {
            for &rule in &rules.rules {
                let (range, make_successor) = (rules.get_range(rule, state).0, |x| rules.make_successor(rule, state, x));
                match rule.again {
                    true => moves.add_extra_turn_range(range, rule.gain, make_successor),
                    false => moves.add_scored_range(range, rule.gain, make_successor),
                }
            }
        });
        let get_payoff = |(a, b): State| a as Score - b as Score;
        let game = game.with_successor_gain(|state| rules.get_successor_gain(state)).with_terminal_payoff(get_payoff);
        let listed = ClosureGame::from_scored_moves(rules.get_start(), |state| rules.list_moves(state)).with_terminal_payoff(get_payoff);
        let start = rules.get_start();
        prop_assert!(game.moves(&start).map(|mv| game.transition(&start, &mv)).eq(listed.moves(&start).map(|mv| listed.transition(&start, &mv))));
        assert_same_game(&game.with_grid(rules.max_state), &listed)?;
    }

    #[test]
    fn a_range_across_a_filtered_cell_never_gives_a_wrong_value(hole in 1..300_usize, period in 20..60_usize, stride in prop_oneof![1..4_usize, 63..67_usize], is_scored: bool) {
        // A heap may lose 1 to `period` stones. One column of the grid has a hole.
        let (max_state, is_state) = ((300, stride - 1), |state: State| state != (hole, stride / 2));
        let values: Vec<_> = if is_scored {
            let game = RangeGame::from_scored_moves((0, 0), |(heap, column), moves| {
                moves.add_range(1..=heap.min(period), |x| (heap - x, column));
            });
            let game = game.with_terminal_payoff(|_| -1).with_grid(max_state).with_filter(is_state);
            solve_game(&game)?.iter_values()?.collect()
        } else {
            let game = RangeGame::from_normal_play((0, 0), |(heap, column), moves| {
                moves.add_range(1..=heap.min(period), |x| (heap - x, column));
            });
            solve_game(&game.with_grid(max_state).with_filter(is_state))?.iter_values()?.collect()
        };
        prop_assert!(values.len() >= 301 * (stride - 1) + hole);
        for ((heap, column), value) in values {
            prop_assert_eq!(value, if heap % (period + 1) == 0 { -1 } else { 1 });
            // Above the hole, only a win that does not depend on it may be known.
            prop_assert!(column != stride / 2 || heap < hole || !is_scored && value > 0);
        }
    }
}

fn make_wythoff(start: State) -> impl ZeroSumGame<State = State, Move = State> {
    RangeGame::from_normal_play(start, |(a, b), moves| {
        moves.add_range(1..=a, |x| (a - x, b));
        moves.add_range(1..=b, |x| (a, b - x));
        moves.add_range(1..=a.min(b), |x| (a - x, b - x));
    })
}

#[test]
fn the_work_grows_as_the_states_and_not_as_the_moves() {
    let stats = solve_game(&make_wythoff((600, 700))).unwrap().stats();
    assert!(stats.states == 601 * 701 && stats.moves < 3 * stats.states, "{stats:?}");
    let game = RangeGame::from_scored_moves(200_000, |heap, moves| {
        moves.add_scored_range(1..=heap / 2, 1, |x| heap - x)
    })
    .with_successor_gain(|heap| (heap % 17) as Score);
    let stats = solve_game(&game).unwrap().stats();
    assert!(stats.moves < 2 * stats.states, "{stats:?}");
}

#[test]
fn all_engines_run_on_one_definition() {
    let comparison = compare(&make_wythoff((12, 20)));
    assert_eq!(
        (comparison.runs[0].engine, comparison.runs.len(), comparison.value()),
        ("range-query", 4, Some(-1))
    );
    check(&make_wythoff((7, 9))).unwrap();
}

#[test]
fn huge_coordinates_go_to_search() {
    for (start, value) in [
        ((7, 10_usize.pow(18)), 1),
        ((7, 100_000_000), 1),
        ((832_040, 1_346_269), 1),
        ((514_229, 832_040), -1),
    ] {
        let game = RangeGame::from_normal_play(start, |(a, b), moves| {
            moves.add_range(1..=b.checked_div(a).unwrap_or(0), |x| (a, b - a * x));
            moves.add_range(1..=a.checked_div(b).unwrap_or(0), |x| (a - b * x, b));
        });
        let mut solution = solve_game(&game).unwrap();
        assert_eq!(
            (solution.value(), solution.get_engine_name()),
            (value, "alpha-beta"),
            "{start:?}"
        );
        assert!(solution.line().unwrap().moves().len() < 40);
    }
}

#[test]
fn a_game_without_an_order_or_a_box_goes_to_a_general_engine() {
    let collatz = RangeGame::from_normal_play(27, |number, moves| match number {
        ..2 => {}
        _ if number.is_multiple_of(2) => moves.add_move(number / 2),
        _ => moves.add_move(3 * number + 1),
    });
    for game in [collatz.clone(), collatz.with_grid(10_000)] {
        assert!(matches!(game.list_engines()[0].solve(&game), Err(Error::Unfit(_))));
        assert_eq!((solve_game(&game).unwrap().value(), compare(&game).value()), (1, Some(1)));
    }
}

#[test]
fn an_invalid_move_is_an_error_that_names_it_on_every_engine() {
    fn assert_error(game: impl ZeroSumGame, message: &str) {
        for engine in game.list_engines() {
            let error = engine.solve(&game).unwrap_err().to_string();
            assert!(error.starts_with(message), "{}: {error}", engine.name());
        }
        assert!(check(&game).is_err());
    }
    let negative =
        RangeGame::from_normal_play((2, 5), |(a, b), moves| moves.add_range(1..=3, |x| (a - x, b)));
    assert_error(negative, "the move from (2, 5) to (-1, 5) is invalid");
    let huge = RangeGame::from_normal_play(2, |heap, moves| {
        moves.add_range(4..5, |x| x * (1 << 62) + heap)
    });
    assert_error(huge, "the move from 2 to overflow is invalid");
    let outside = RangeGame::from_scored_moves(9, |heap, moves| {
        moves.add_range(1..=usize::from(heap == 9), |x| heap + x)
    })
    .with_successor_gain(|heap| [0; 10][heap]);
    assert_error(outside.with_grid(9), "10 is outside the grid (0..=9), and is reached from 9");
    let add_moves = |heap: usize, moves: &mut minimax_core::Moves<usize, _>| {
        moves.add_scored_range(1..=heap, Score::MAX, |x| heap - x)
    };
    let overflow = RangeGame::from_scored_moves(1, add_moves).with_successor_gain(|_| 1);
    assert_error(overflow, "the score overflows 64 bits at 1, in the move to 0");
}

#[test]
fn scores_near_the_limit_are_exact() {
    let game = RangeGame::from_scored_moves(3, |heap, moves| {
        if heap > 0 {
            moves.add_scored_move(Score::MAX - heap as Score, heap - 1);
        }
    });
    assert_eq!(solve_game(&game).unwrap().value(), Score::MAX - 2);
}

#[test]
fn a_table_is_an_error_if_play_exceeds_the_box_up_to_the_start() {
    let game = RangeGame::from_normal_play((2, 0), |(a, b), moves| {
        moves.add_range(1..=if a == 2 { 2 } else { 0 }, |x| (a - x, b));
        moves.add_range(1..=b, |x| (a, b - x));
        if (a, b) == (1, 0) {
            moves.add_move((0, 1));
        }
    });
    let error = solve_game(&game).unwrap().iter_values().map(Iterator::count).unwrap_err();
    assert_eq!(
        error.to_string(),
        "(0, 1) exceeds the start in a coordinate, so it needs `with_grid`"
    );
    assert_eq!(solve_game(&game.with_grid((2, 1))).unwrap().iter_values().unwrap().count(), 6);
}

#[test]
fn huge_coordinates_on_three_axes_go_to_search() {
    let game = RangeGame::from_normal_play((100_001, 1 << 31, 1 << 31), |(a, b, c), moves| {
        moves.add_range(1..=a.min(3), |x| (a - x, b - x, c - x));
    });
    assert_eq!(solve_game(&game).unwrap().value(), 1);
}

#[test]
fn choosing_an_engine_does_not_scan_a_huge_range() {
    let game = RangeGame::from_scored_moves(usize::MAX / 4, |heap, moves| {
        moves.add_scored_range(1..=heap, 1, |x| (heap - x).min(3));
    });
    let budget = Budget::default().cancel_when(|| true);
    assert_eq!(solve_game_within(&game, &budget).unwrap_err(), Error::Cancelled);
}

#[test]
fn a_range_that_leaves_an_inner_axis_never_reads_another_row() {
    for slope in [-1, 1] {
        let game = RangeGame::from_normal_play((9, 2), |(a, b), moves| {
            let takes = 1..=if a == 9 { 3 } else { 0 };
            moves.add_range(takes, |x| (a - 2 * x, if slope < 0 { b - x } else { b + x }));
        });
        let error = solve_game(&game.with_grid((9, 4))).unwrap_err().to_string();
        assert!(error.contains(if slope < 0 { "(3, -1)" } else { "(3, 5)" }), "{error}");
    }
}

#[test]
fn unscored_moves_start_from_the_end_with_the_smaller_sum() {
    let list_moves = |last: usize| {
        let game = RangeGame::from_normal_play((9, 9), move |_, moves| {
            moves.add_range(1..=last, |x| (x.min(2), 4 - x.max(2)));
        });
        game.moves(&(9, 9)).collect::<Vec<_>>()
    };
    assert_eq!(list_moves(3), [(1, 2), (2, 2), (2, 1)]);
    assert_eq!(list_moves(4), [(2, 0), (2, 1), (2, 2), (1, 2)]);
}

#[test]
fn retrograde_analysis_comes_before_range_queries_in_a_game_with_cycles() {
    fn list_first_names(game: impl ZeroSumGame) -> Vec<&'static str> {
        game.list_engines().iter().take(3).map(|engine| engine.name()).collect()
    }
    let game =
        RangeGame::from_normal_play(9, |heap, moves| moves.add_range(1..=heap, |x| heap - x));
    let game = game.with_cycles();
    assert_eq!(list_first_names(game.clone()), ["retrograde", "range-query", "alpha-beta"]);
    assert_eq!(
        list_first_names(game.with_grid(9)),
        ["retrograde", "retrograde-hashed", "range-query"]
    );
}

#[test]
fn an_index_that_would_outgrow_the_budget_is_dropped() {
    // Each block of 200 heaps has 100 that lose, and then 100 that win by a long scan.
    let game = RangeGame::from_normal_play(999_999, |heap, moves| match heap % 200 {
        offset @ 100.. => moves.add_range(1..=offset - 99, |x| heap - x),
        _ if heap >= 200 => moves.add_range(1..=100, |x| heap - heap % 200 - x),
        _ => {}
    });
    let solve = |limit| {
        let solution = solve_game_within(&game, &Budget::default().memory(limit)).unwrap();
        assert_eq!((solution.value(), solution.get_engine_name()), (1, "range-query"));
        solution.stats()
    };
    let (indexed, limited) = (solve(1 << 30), solve(3 << 20));
    assert!(indexed.bytes.0 > 4 << 20 && indexed.moves < limited.moves, "{indexed:?} {limited:?}");
}

#[test]
fn the_keys_of_a_scored_game_count_as_memory() {
    let game = RangeGame::from_scored_moves(99_999, |heap, moves| {
        moves.add_scored_range(1..=heap.min(2), 1, |x| heap - x)
    });
    // Each state has a value of 1 byte and a key of 4.
    let bytes = solve_game(&game).unwrap().stats().bytes.0;
    assert!((500_000..501_000).contains(&bytes), "{bytes}");
}

#[test]
fn a_limit_of_usize_max_is_no_overflow_and_a_state_may_have_five_axes() {
    let game = RangeGame::from_normal_play((2, 1, 1, 0, 3), |(a, b, c, d, e), moves| {
        moves.add_range(1..=a, |x| (a - x.min(usize::MAX), b, c, d, e));
        moves.add_range(1..=e, |x| (a, b, c, d, e - x));
    });
    assert_eq!(solve_game(&game).unwrap().best_moves().unwrap(), [(2, 1, 1, 0, 2)]);
}

#[test]
fn a_dense_game_whose_table_does_not_fit_is_refused_with_the_size_of_that_table() {
    let game = make_wythoff((61_803, 100_000));
    let error = solve_game_within(&game, &Budget::default().memory(1 << 28)).unwrap_err();
    assert!(
        matches!(error, Error::Memory { needed, .. } if needed.0 >= 61_804 * 100_001),
        "{error}"
    );
}

#[test]
fn scored_ranges_have_the_same_values_on_any_number_of_threads() {
    let get_gain = |(a, b): State| ((a * a + 31 * b) % 1009) as Score;
    let game = RangeGame::from_scored_moves((400, 300), |(a, b), moves| {
        moves.add_range(1..=a.min(b + 9), |x| (a - x, b));
        moves.add_range(1..=b / 2, |x| (a, b - x));
        moves.add_extra_turn_range(5..=a.min(300 - b).min(70), -900, |x| (a - x, b + x));
    })
    .with_successor_gain(get_gain);
    let read_values = |thread_count| {
        crate::run_on_threads(thread_count, || {
            Vec::from_iter(solve_game(&game).unwrap().iter_values().unwrap())
        })
    };
    let values = read_values(1);
    assert!(values.len() == 401 * 301 && read_values(2) == values && read_values(5) == values);
    // Each value follows from those of its successors.
    for &(state, value) in values.iter().skip(1).step_by(97) {
        let move_values = game.moves(&state).map(|mv| game.transition(&state, &mv)).map(|edge| {
            edge.gain + values[edge.next.0 * 301 + edge.next.1].1 * if edge.again { 1 } else { -1 }
        });
        assert_eq!(move_values.max().unwrap_or(0), value, "{state:?}");
    }
}
