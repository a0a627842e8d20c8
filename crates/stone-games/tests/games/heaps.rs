//! Heap games against plain search and published values.

use std::time::Duration;

use minimax_core::{Budget, Engine, Error, Grundy, Memoized, Traversal, ZeroSumGame, check};
use proptest::{prelude::*, test_runner::TestCaseResult};
use stone_games::{
    Counts, GrundyValues, HeapGame, HeapMove, HeapRule, Octal, Period, Primes, SpragueGrundy,
    Squares,
};

const LARGE_HEAP: u64 = 10_u64.pow(18);

/// A rule without its family, which gets no shortcut and no theorem.
struct WithoutFamily<R>(R);

impl<R: HeapRule> HeapRule for WithoutFamily<R> {
    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
        self.0.options(heap)
    }
}

fn compute_values<R: HeapRule>(rule: R, last_heap: u64) -> GrundyValues<R> {
    GrundyValues::up_to(rule, last_heap, &Budget::default()).unwrap()
}

fn parse_octal(code: &str) -> Octal {
    code.parse().unwrap()
}

fn parse_counts(counts: &str) -> Counts {
    counts.parse().unwrap()
}

fn is_winning(rule: &impl HeapRule, heaps: &[u64], is_misere: bool) -> bool {
    let apply_move =
        |index: usize, parts: [u64; 2]| [&heaps[..index], &heaps[index + 1..], &parts].concat();
    let options: Vec<_> = (0..heaps.len())
        .filter(|&index| heaps[index] > 0)
        .flat_map(|index| rule.options(heaps[index]).map(move |parts| apply_move(index, parts)))
        .collect();
    if options.is_empty() {
        is_misere
    } else {
        options.iter().any(|next| !is_winning(rule, next, is_misere))
    }
}

fn assert_engines_match_search(rule: impl HeapRule, heaps: &[u64]) -> TestCaseResult {
    for game in [HeapGame::new(&rule, heaps), HeapGame::new(&rule, heaps).misere()] {
        let (start, mut expected) = (game.initial_state(), Memoized::default().solve(&game)?);
        prop_assert_eq!(expected.value() > 0, is_winning(&rule, heaps, game.is_misere()));
        prop_assert!(expected.line()?.moves().len() as u64 >= game.count_min_moves(&start));
        for engine in game.list_engines() {
            let mut solution = engine.solve(&game)?;
            prop_assert_eq!(solution.value(), expected.value(), "{}", engine.name());
            prop_assert_eq!(solution.best_moves()?, expected.best_moves()?);
            prop_assert_eq!(solution.line()?, expected.line()?);
        }
        check(&game)?;
    }
    let game = HeapGame::new(&rule, heaps);
    prop_assert_eq!(
        Some(Memoized::default().grundy(&game)?.value()),
        compute_values(&rule, heaps.iter().copied().fold(9, u64::max)).of(heaps).map(Grundy)
    );
    let (start, listed): (_, Vec<_>) =
        (game.initial_state(), game.moves(&game.initial_state()).collect());
    for mv in (0..1000).map(|code| HeapMove::new(code / 100, [code / 10 % 10, code % 10])) {
        prop_assert_eq!(game.is_legal(&start, &mv), listed.contains(&mv), "{}", mv);
    }
    Ok(())
}

fn assert_misere_rule_matches_search(rule: impl HeapRule, heaps: &[u64]) -> TestCaseResult {
    let game = HeapGame::new(rule, heaps).misere();
    let (mut solution, mut expected) =
        (SpragueGrundy.solve(&game)?, Memoized::default().solve(&game)?);
    prop_assert_eq!(solution.move_values()?, expected.move_values()?);
    prop_assert_eq!(solution.best_moves()?, expected.best_moves()?);
    prop_assert_eq!(solution.line()?, expected.line()?);
    Ok(())
}

/// Values, least periods and winning moves past the proof all match the definition.
fn assert_shortcuts_match_definition(rule: impl HeapRule, heaps: [u64; 2]) -> TestCaseResult {
    let plain = compute_values(WithoutFamily(&rule), 300);
    let (expected, early): (Vec<_>, _) = (plain.iter().collect(), compute_values(&rule, 120));
    prop_assert!(compute_values(&rule, 300).iter().eq(expected.iter().copied()));
    prop_assert!(early.iter().zip(&expected).all(|(value, &expected)| value == expected));
    if let Some(Period { preperiod, period }) = early.period() {
        let is_periodic = |from: u64, shift: u64| {
            (from..=300 - shift).all(|heap| plain.get(heap) == plain.get(heap + shift))
        };
        prop_assert!(
            is_periodic(preperiod, period)
                && (preperiod == 0 || !is_periodic(preperiod - 1, period))
        );
        prop_assert!((1..period).all(|shorter| !is_periodic(preperiod, shorter)));
    }
    if let Some(moves) = early.winning_moves(&heaps) {
        prop_assert_eq!(
            moves.collect::<Vec<_>>(),
            plain.winning_moves(&heaps).unwrap().collect::<Vec<_>>()
        );
    }
    Ok(())
}

fn generate_counts() -> impl Strategy<Value = Counts> {
    prop_oneof![
        prop::collection::vec(prop_oneof![1..12_u64, 1..40_u64], 1..5)
            .prop_map(|set| Counts::set(set).unwrap()),
        (1..6_u64, 0..9_u64).prop_map(|(min, extra)| Counts::range(min..=min + extra).unwrap()),
        (1..4_u64).prop_map(|min| Counts::range(min..=u64::MAX).unwrap()),
    ]
}

fn generate_codes() -> impl Strategy<Value = Octal> {
    "[0004]\\.[0-7]{1,3}".prop_map(|code| parse_octal(&code))
}

fn generate_small_heaps() -> impl Strategy<Value = Vec<u64>> {
    prop_oneof![
        prop::collection::vec(0..3_u64, 0..4),
        prop::collection::vec(0..5_u64, 2),
        prop::collection::vec(0..8_u64, 1)
    ]
}

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn subtraction_games_match_search(rule in generate_counts(), heaps in generate_small_heaps()) {
        assert_engines_match_search(rule, &heaps)?;
    }

    #[test]
    fn misere_subtraction_games_match_search_on_larger_heaps(
        rule in generate_counts(),
        heaps in prop::collection::vec(0..24_u64, 1..4),
    ) {
        assert_misere_rule_matches_search(rule, &heaps)?;
    }

    #[test]
    fn misere_squares_match_search(heaps in prop::collection::vec(0..30_u64, 1..3)) {
        assert_misere_rule_matches_search(Squares, &heaps)?;
    }

    #[test]
    fn queries_accept_unsorted_and_empty_heaps(
        rule in generate_codes(),
        heaps in prop::collection::vec(0..5_u64, 0..4),
    ) {
        let (game, sorted) = (HeapGame::new(&rule, [1]), HeapGame::new(&rule, &heaps[..]));
        let mut expected = Memoized::default().solve(&sorted)?;
        for engine in game.list_engines() {
            let mut solution = engine.solve(&game)?;
            prop_assert_eq!(solution.value_at(&heaps)?, expected.value());
            prop_assert_eq!(solution.best_moves_at(&heaps)?, expected.best_moves()?);
            prop_assert!(solution.line_at(&heaps)?.moves().eq(expected.line()?.moves()));
        }
    }

    #[test]
    fn octal_games_match_search(rule in generate_codes(), heaps in generate_small_heaps()) {
        assert_engines_match_search(rule, &heaps)?;
    }

    #[test]
    fn subtraction_shortcuts_match_the_definition(rule in generate_counts(), heaps in [0..300_u64, 0..300]) {
        assert_shortcuts_match_definition(rule, heaps)?;
    }

    #[test]
    fn octal_shortcuts_match_the_definition(rule in generate_codes(), heaps in [0..300_u64, 0..300]) {
        assert_shortcuts_match_definition(rule, heaps)?;
    }
}

#[test]
fn each_octal_digit_allows_its_moves() {
    let list_options = |code, heap| parse_octal(code).options(heap).collect::<Vec<_>>();
    assert_eq!(list_options(".01", 2), [[0, 0]]);
    assert!(
        list_options(".01", 3).is_empty()
            && list_options(".06", 2).is_empty()
            && list_options(".04", 3).is_empty()
    );
    assert_eq!(list_options(".02", 6), [[0, 4]]);
    assert_eq!(list_options(".04", 6), [[1, 3], [2, 2]]);
    assert_eq!(list_options("4.3", 3), [[0, 2], [1, 2]]);
}

#[test]
fn the_takes_of_primes_match_trial_division() {
    let is_prime = |&number: &u64| {
        number > 1 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
    };
    // The second heap has takes on both sides of the end of the sieve.
    for heap in [2000, (1 << 20) + 1000] {
        let takes = Primes.options(heap).map(|[_, rest]| heap - rest).take(303);
        assert!(takes.eq((0..=heap).rev().filter(is_prime).take(303)));
    }
    assert!((0..2000).all(|heap| Primes.can_take_whole(heap) == is_prime(&heap)));
    assert!(Primes.can_take_whole((1 << 61) - 1));
    assert!(!Primes.can_take_whole(149_491 * 747_451 * 34_233_211));
}

#[test]
fn primes_have_the_values_of_the_definition() {
    let values = compute_values(Primes, 3000);
    assert_eq!(values.get(67), Some(10));
    assert!(values.iter().eq(compute_values(WithoutFamily(Primes), 3000).iter()));
    assert_engines_match_search(Primes, &[4, 11]).unwrap();
    assert_misere_rule_matches_search(Primes, &[9, 14]).unwrap();
}

#[test]
fn squares_lose_at_the_known_heaps() {
    let losing_heaps: Vec<_> = (0..)
        .zip(compute_values(Squares, 45).iter())
        .filter(|&(_, value)| value == 0)
        .map(|(heap, _)| heap)
        .collect();
    assert_eq!(losing_heaps, [0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44]);
    assert!(
        compute_values(Squares, 3000)
            .iter()
            .eq(compute_values(WithoutFamily(Squares), 3000).iter())
    );
    assert_engines_match_search(Squares, &[4, 9]).unwrap();
}

#[test]
fn a_period_is_reported_from_exactly_the_heap_that_proves_it() {
    fn assert_proved_at(rule: impl HeapRule, last_heap: u64, preperiod: u64, period: u64) {
        assert_eq!(compute_values(&rule, last_heap).period(), Some(Period { preperiod, period }));
        assert_eq!(compute_values(&rule, last_heap - 1).period(), None);
    }
    assert_proved_at(parse_octal(".77"), 2 * 71 + 2 * 12 + 2 - 1, 71, 12);
    assert_proved_at(parse_octal(".45"), 2 * 498 + 2 * 20 + 2 - 1, 498, 20);
    assert_proved_at(parse_octal(".33"), 2 + 2 * 3 + 2 - 1, 0, 3);
    assert_proved_at(parse_counts("1,3,4"), 7 + 4 - 1, 0, 7);
    assert_proved_at(parse_counts("2,4,7"), 8 + 3 + 7 - 1, 8, 3);
    assert_proved_at(parse_counts("2..5"), 7 + 5 - 1, 0, 7);
    assert_eq!(compute_values(WithoutFamily(parse_counts("1..3")), 1000).period(), None);
}

#[test]
fn the_witness_search_matches_plain_marking_on_long_sequences() {
    for code in [".6", ".007", "4.76", ".16", ".56", ".106", ".354"] {
        assert!(
            compute_values(parse_octal(code), 2500).iter().eq(compute_values(
                WithoutFamily(parse_octal(code)),
                2500
            )
            .iter()),
            "{code}"
        );
    }
}

#[test]
fn no_winning_split_is_missed_past_a_short_period() {
    for code in
        (0..128).map(|digits| parse_octal(&format!("{}.{:02o}", digits / 64 * 4, digits % 64)))
    {
        let (proved, plain) = (compute_values(&code, 60), compute_values(WithoutFamily(&code), 90));
        for heaps in (80..90).flat_map(|large| (0..9).map(move |small| [small, large])) {
            if let Some(moves) = proved.winning_moves(&heaps) {
                assert!(moves.eq(plain.winning_moves(&heaps).unwrap()), "{code:?} {heaps:?}");
            }
        }
    }
}

#[test]
fn large_heaps_are_solved_without_a_table() {
    fn find_first_win(rule: impl HeapRule, heaps: &[u64]) -> Option<String> {
        compute_values(rule, u64::MAX).winning_moves(heaps).unwrap().next().map(|mv| mv.to_string())
    }
    assert_eq!(
        find_first_win(Counts::ANY, &[u64::MAX, LARGE_HEAP]).unwrap(),
        format!("{}:{LARGE_HEAP}", u64::MAX)
    );
    assert_eq!(
        find_first_win(parse_counts("1..1000000"), &[LARGE_HEAP]).unwrap(),
        "1000000000000000000:999999999999000000"
    );
    assert_eq!(find_first_win(parse_counts("1,3,4"), &[LARGE_HEAP - 1]), None);
    assert_eq!(find_first_win(parse_octal(".77"), &[LARGE_HEAP, LARGE_HEAP]), None);
    // Few of the splits of this heap win, if any, so trying each would never end.
    let kayles = compute_values(parse_octal(".77"), LARGE_HEAP);
    let moves: Vec<_> = kayles.winning_moves(&[LARGE_HEAP, 27]).unwrap().take(5000).collect();
    let get_other_heap = |mv: &HeapMove| if mv.get_heap() == 27 { LARGE_HEAP } else { 27 };
    assert!(
        !moves.is_empty()
            && moves.iter().all(|mv| kayles.of(&mv.get_parts()) == kayles.get(get_other_heap(mv)))
    );
}

#[test]
fn without_a_period_a_large_heap_exceeds_the_budget() {
    let budget = Budget::default().time(Duration::from_millis(30));
    assert!(matches!(
        GrundyValues::up_to(parse_octal(".007"), LARGE_HEAP, &budget),
        Err(Error::Time(_))
    ));
    assert!(matches!(GrundyValues::up_to(Squares, LARGE_HEAP, &budget), Err(Error::Memory { .. })));
}

#[test]
fn grundy_values_refuse_misere_octal_games_and_heaps_that_do_not_shrink() {
    struct SelfLoop;
    impl HeapRule for SelfLoop {
        fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
            std::iter::once([0, heap])
        }
    }
    assert!(matches!(SpragueGrundy.solve(&HeapGame::new(SelfLoop, [3])), Err(Error::Unfit(_))));
    assert!(matches!(
        SpragueGrundy.solve(&HeapGame::new(parse_octal(".77"), [3]).misere()),
        Err(Error::Unfit(_))
    ));
}

#[test]
fn misere_subtraction_games_are_solved_at_any_size() {
    let solve = |counts, heaps: &[u64]| {
        let game = HeapGame::new(parse_counts(counts), heaps).misere();
        game.list_engines()[0].solve(&game).unwrap().value()
    };
    assert_eq!([solve("any", &[LARGE_HEAP; 2]), solve("any", &[1; 41])], [-1, -1]);
    assert_eq!([solve("1..3", &[LARGE_HEAP]), solve("1..3", &[LARGE_HEAP + 1])], [1, -1]);
    assert_eq!([solve("1,3,4", &[7 << 50]), solve("1,3,4", &[(7 << 50) + 1])], [1, -1]);
}

#[test]
fn a_line_on_many_heaps_does_not_evaluate_them_on_each_move() {
    let game = HeapGame::new(Counts::ANY, (1..=5000).collect::<Vec<_>>());
    let mut solution = SpragueGrundy.solve(&game).unwrap();
    let line = solution.line().unwrap();
    assert_eq!((line.payoff(), line.end().len()), (Some(1), 0));
    assert!(solution.stats().moves < 100_000, "{:?}", solution.stats());
}

#[test]
fn the_iterator_ends_at_the_last_heap() {
    assert_eq!(compute_values(parse_octal(".77"), 1000).iter().count(), 1001);
    for counts in ["1,3,4", "2..5", "any"] {
        assert_eq!(compute_values(parse_counts(counts), 1000).iter().count(), 1001);
    }
}

#[test]
fn a_series_of_queries_computes_each_value_once() {
    let (game, expected) = (HeapGame::new(Squares, []), compute_values(Squares, 2000));
    let mut solution = SpragueGrundy.solve(&game).unwrap();
    for heap in 0..=2000 {
        assert_eq!(solution.value_at(&vec![heap]) == Ok(-1), expected.get(heap) == Some(0));
    }
    assert!((2000..2300).contains(&solution.stats().states), "{:?}", solution.stats());
}
