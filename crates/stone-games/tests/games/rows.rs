//! Row games against a brute force that knows only the rules as the manual states them.

use minimax_core::{
    Budget, Bytes, Engine, Error, Memoized, Player, Score, Tabulated, check, general_engines,
};
use proptest::{prelude::*, sample::select, test_runner::TestCaseResult};
use stone_games::{
    Ends, Merge, Next, OnARow, Piles, Position, Reference, RowGame, RowRules, Scoring, StoneGameII,
    StoneGameIII, Sweep, Take, TwoSided, random_piles, row_engines,
};

#[derive(Clone, Debug)]
struct Spec {
    ends: Ends,
    scoring: Scoring,
    counts: Vec<usize>,
    /// The factor, the rule and the start of M, which replace `counts`.
    m: Option<(usize, Next, usize)>,
}

impl Spec {
    fn from_named_game(ends: Ends, has_m: bool) -> Self {
        Self {
            ends,
            scoring: Scoring::Taken,
            counts: vec![1, 2, 3],
            m: has_m.then_some((2, Next::Max, 1)),
        }
    }

    fn get_rules(&self) -> RowRules {
        let rules = match self.m {
            Some((factor, next, start)) => {
                RowRules::up_to_m(factor).unwrap().next(next).unwrap().start_m(start).unwrap()
            }
            None => self
                .counts
                .iter()
                .map(usize::to_string)
                .collect::<Vec<_>>()
                .join(",")
                .parse()
                .unwrap(),
        };
        rules.from(self.ends).score(self.scoring)
    }

    /// Each move with its value.
    fn compute_move_values(&self, piles: &[Score], m: usize) -> Vec<(Take, Score)> {
        let mut moves = Vec::new();
        for (left, right) in (0..=piles.len())
            .flat_map(|left| (0..=piles.len() - left).map(move |right| (left, right)))
        {
            let x = left + right;
            let is_count_allowed = self
                .m
                .map_or(self.counts.contains(&x), |(factor, ..)| x >= 1 && x.div_ceil(factor) <= m);
            let are_ends_allowed = right == 0
                || x < piles.len()
                    && (self.ends == Ends::Both || self.ends == Ends::Either && left == 0);
            if is_count_allowed && are_ends_allowed {
                let rest = &piles[left..piles.len() - right];
                let rest_sum: Score = rest.iter().sum();
                let gain = if self.scoring == Scoring::Rest {
                    rest_sum
                } else {
                    piles.iter().sum::<Score>() - rest_sum
                };
                let m = if matches!(self.m, Some((_, Next::Last, _))) { x } else { m.max(x) };
                let reply =
                    self.compute_move_values(rest, m).into_iter().map(|(_, value)| value).max();
                moves.push((Take { left, right }, gain - reply.unwrap_or(0)));
            }
        }
        moves.sort_by_key(|&(Take { left, right }, _)| {
            (right > 0, right > 0 && left > 0, left + right, left)
        });
        moves
    }

    /// Every engine gives the brute force's move values, and one line that adds up to the value.
    fn assert_engines_match(&self, game: &impl OnARow) -> TestCaseResult {
        let piles: Vec<_> = game.get_piles().iter().collect();
        let expected = self.compute_move_values(&piles, self.m.map_or(1, |(.., start)| start));
        let value = expected.iter().map(|&(_, value)| value).max().unwrap_or(0);
        let line = Tabulated::default().solve(game)?.line()?;
        let totals = [Player::First, Player::Second].map(|player| line.total(player));
        prop_assert_eq!((totals[0] - totals[1], line.payoff()), (value, Some(0)));
        prop_assert!(
            !game.get_rules().is_constant_sum() || totals[0] + totals[1] == piles.iter().sum()
        );
        for engine in row_engines(game) {
            let mut solution = engine.solve(game)?;
            prop_assert_eq!(solution.value(), value, "{}", engine.name());
            let moves: Vec<_> = solution
                .move_values()?
                .iter()
                .map(|(mv, value)| (game.get_take(mv), *value))
                .collect();
            prop_assert_eq!(&moves, &expected, "{}", engine.name());
            prop_assert_eq!(&solution.line()?, &line, "{}", engine.name());
        }
        check(game)?;
        Ok(())
    }
}

fn generate_specs() -> impl Strategy<Value = Spec> {
    let counts = prop_oneof![
        prop::collection::vec(1..7_usize, 1..4),
        (1..4_usize, 0..9_usize).prop_map(|(min, extra)| (min..=min + extra).collect()),
    ];
    let size = prop_oneof![8 => 1..4_usize, 1 => Just(usize::MAX)];
    let m = prop::option::of((size.clone(), select(vec![Next::Max, Next::Last]), size));
    let ends = select(vec![Ends::Front, Ends::Either, Ends::Both]);
    (ends, select(vec![Scoring::Taken, Scoring::Rest]), counts, m)
        .prop_map(|(ends, scoring, counts, m)| Spec { ends, scoring, counts, m })
}

/// Negative, zero, tied and large piles, and rows whose size is just either side of what `i32` holds.
fn generate_rows(max_length: usize) -> impl Strategy<Value = Vec<Score>> {
    let generate_piles = move |values: std::ops::RangeInclusive<Score>| {
        prop::collection::vec(values, 0..=max_length)
    };
    let at_boundary = (generate_piles(-1..=3), select(vec![1_i64 << 30, 1 << 31]), -2..=2_i64)
        .prop_map(|(mut piles, boundary, offset)| {
            let unit =
                (boundary + offset) / piles.iter().map(|pile| pile.abs()).sum::<Score>().max(1);
            piles.iter_mut().for_each(|pile| *pile *= unit);
            let deficit = boundary + offset - piles.iter().map(|pile| pile.abs()).sum::<Score>();
            piles
                .last_mut()
                .into_iter()
                .for_each(|pile| *pile += if *pile < 0 { -deficit } else { deficit });
            piles
        });
    let max_pile = (1 << 62) / (max_length * max_length) as Score;
    prop_oneof![
        generate_piles(1..=100),
        generate_piles(-20..=20),
        generate_piles(0..=1),
        generate_piles(-9..=-1),
        generate_piles(-max_pile..=max_pile),
        at_boundary
    ]
}

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn any_rules_match_brute_force_on_every_engine(spec in generate_specs(), piles in generate_rows(7)) {
        spec.assert_engines_match(&RowGame::new(spec.get_rules(), piles)?)?;
    }

    #[test]
    fn merging_matches_the_general_engines(piles in generate_rows(40)) {
        let game = create_either_end_game("1", piles);
        let (mut solution, mut expected) = (Merge.solve(&game)?, Tabulated::default().solve(&game)?);
        prop_assert_eq!(solution.move_values()?, expected.move_values()?);
        prop_assert_eq!(solution.line()?, expected.line()?);
    }

    #[test]
    fn the_named_games_match_brute_force_on_every_engine(piles in generate_rows(9)) {
        Spec::from_named_game(Ends::Front, true).assert_engines_match(&StoneGameII::new(&piles[..])?)?;
        Spec::from_named_game(Ends::Front, false).assert_engines_match(&StoneGameIII::new(&piles[..])?)?;
        Spec::from_named_game(Ends::Either, true).assert_engines_match(&TwoSided::new(&piles[..piles.len().min(7)])?)?;
    }

    #[test]
    fn the_named_games_equal_their_rules_and_the_reference(piles in generate_rows(28)) {
        fn assert_matches_rules(game: &impl OnARow, take: &str, ends: Ends) -> TestCaseResult {
            let rule_game = RowGame::new(take.parse::<RowRules>()?.from(ends), game.get_piles().clone())?;
            let (value, line) = (Reference.solve(game)?.value(), Sweep::default().solve(&rule_game)?.line()?);
            prop_assert_eq!(game.get_rules(), rule_game.get_rules());
            for engine in row_engines(game).into_iter().take(4) {
                let mut solution = engine.solve(game)?;
                prop_assert_eq!(solution.value(), value, "{}", engine.name());
                prop_assert!(solution.line()?.moves().map(|mv| game.get_take(mv)).eq(line.moves().copied()));
            }
            Ok(())
        }
        assert_matches_rules(&StoneGameII::new(&piles[..])?, "1..2M", Ends::Front)?;
        assert_matches_rules(&StoneGameIII::new(&piles[..])?, "1..3", Ends::Front)?;
        assert_matches_rules(&TwoSided::new(piles)?, "1..2M", Ends::Either)?;
    }
}

fn create_piles(count: usize) -> Vec<Score> {
    random_piles(-300..=1000, 5).take(count).collect()
}

#[test]
fn long_rows_have_the_value_of_the_reference() {
    fn assert_engines_agree<G: OnARow>(game: &G) {
        let expected = Reference.solve(game).unwrap().value();
        assert_eq!(Tabulated::default().solve(game).unwrap().value(), expected);
        assert_eq!(Memoized::default().solve(game).unwrap().value(), expected);
    }
    for max_pile in [9, 1 << 54] {
        let create_piles =
            |count| random_piles(-max_pile..=max_pile, 3).take(count).collect::<Vec<_>>();
        assert_engines_agree(&StoneGameII::new(create_piles(250)).unwrap());
        assert_engines_agree(&TwoSided::new(create_piles(75)).unwrap());
    }
}

fn create_either_end_game(take: &str, piles: Vec<Score>) -> RowGame {
    RowGame::new(take.parse::<RowRules>().unwrap().from(Ends::Either), piles).unwrap()
}

#[test]
fn merging_gives_long_lines_in_nearly_linear_work() {
    let mountain = (0..3000).map(|index: Score| -(index - 1000).abs()).collect();
    for (piles, max_move_count) in
        [(create_piles(3000), 400_000), (mountain, u64::MAX), ((0..3000).collect(), u64::MAX)]
    {
        let game = create_either_end_game("1", piles);
        let mut solution = Merge.solve(&game).unwrap();
        assert_eq!(solution.line(), Sweep::default().solve(&game).unwrap().line());
        assert!(solution.stats().moves <= max_move_count, "{:?}", solution.stats());
    }
}

#[test]
fn a_state_outside_the_row_has_no_moves_or_is_an_error() {
    fn assert_terminal_or_error<G: OnARow>(game: &G, states: &[G::State]) {
        for state in states {
            for engine in general_engines(game) {
                assert_eq!(engine.solve(game).unwrap().value_at(state), Ok(0), "{state:?}");
            }
            for engine in game.list_engines() {
                let result =
                    engine.solve(game).unwrap().move_values_at(state).map(|moves| moves.len());
                assert!(matches!(result, Ok(0) | Err(Error::Unfit(_))), "{state:?}");
            }
        }
    }
    const MAX: usize = usize::MAX;
    let piles = Piles::new([3, 4]).unwrap();
    assert_eq!([piles.sum(1..9), piles.sum(5..9)], [4, 0]);
    assert_terminal_or_error(
        &StoneGameII::new(piles.clone()).unwrap(),
        &[(7, 1), (MAX, MAX), (0, 0)],
    );
    assert_terminal_or_error(&StoneGameIII::new(piles.clone()).unwrap(), &[3, 7, MAX]);
    let states = [(1, 2, 1), (MAX, 2, 1), (0, MAX, MAX), (0, 2, 0)];
    assert_terminal_or_error(&TwoSided::new(piles.clone()).unwrap(), &states);
    let positions = [(2, 1, 1), (0, 3, 1), (MAX, 0, MAX), (0, MAX, 1)]
        .map(|(start, end, m)| Position { start, end, m });
    assert_terminal_or_error(&RowGame::new(RowRules::TWO_SIDED, piles).unwrap(), &positions);
    assert_terminal_or_error(&create_either_end_game("1", vec![3, 4]), &positions);
}

#[test]
fn either_end_lines_fit_a_fraction_of_the_table() {
    for take in ["1", "any", "2..", "2..9", "1,3"] {
        let game = create_either_end_game(take, random_piles(-1000..=900, 1).take(2000).collect());
        let find_line =
            |budget: Budget| Sweep::default().solve_within(&game, &budget).unwrap().line();
        let expected = find_line(Budget::default()).unwrap();
        assert_eq!(find_line(Budget::default().memory(700_000)), Ok(expected), "{take}");
    }
}

#[test]
fn negative_piles_make_taking_everything_a_mistake() {
    let game = StoneGameII::new([5, -9]).unwrap();
    assert_eq!(Sweep::default().solve(&game).unwrap().move_values(), Ok(vec![(1, 14), (2, -4)]));
}

#[test]
fn the_largest_piles_do_not_overflow() {
    let max_pile = (1 << 62) - 1;
    for (piles, value) in [
        (vec![max_pile], max_pile),
        (vec![-max_pile], -max_pile),
        (vec![max_pile - 1, -1], max_pile),
        (vec![0, 0, -max_pile], max_pile),
    ] {
        let game = TwoSided::new(piles).unwrap();
        row_engines(&game)
            .iter()
            .for_each(|engine| assert_eq!(engine.solve(&game).unwrap().value(), value));
    }
}

#[test]
fn cells_widen_exactly_where_32_bits_would_overflow() {
    for pile in [(1 << 30) - 1, 1 << 30, -(1 << 30)] {
        assert_eq!(
            Sweep::default().solve(&StoneGameIII::new([pile]).unwrap()).unwrap().value(),
            pile
        );
    }
}

#[test]
fn a_large_m_is_not_read_from_rows_that_were_never_computed() {
    let game = RowGame::new(RowRules::STONE_GAME_II.next(Next::Last).unwrap(), [1; 9]).unwrap();
    let mut solution = Sweep::default().solve(&game).unwrap();
    assert_eq!(solution.value_at(&Position { start: 0, end: 9, m: 5 }), Ok(9));
}

#[test]
fn the_layouts_of_longer_rows_pass_their_check() {
    for count in 20..28 {
        check(&StoneGameII::new(create_piles(2 * count)).unwrap()).unwrap();
        check(&TwoSided::new(create_piles(count)).unwrap()).unwrap();
    }
}

#[test]
fn the_sweep_gives_the_same_line_on_any_number_of_threads() {
    let game = TwoSided::new(create_piles(410)).unwrap();
    let solve = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            Sweep::default()
                .solve_within(&game, &Budget::default().keep_table())
                .unwrap()
                .line()
                .unwrap()
        })
    };
    assert_eq!(solve(3), solve(1));
}

#[test]
fn the_sweep_retains_only_reachable_rows() {
    let measure_bytes = |take: &str, ends, count| {
        let game = RowGame::new(take.parse::<RowRules>().unwrap().from(ends), create_piles(count))
            .unwrap();
        let mut solution = Sweep::default().solve(&game).unwrap();
        solution.best_moves().unwrap();
        solution.stats().bytes.0
    };
    assert_eq!(measure_bytes("1..3", Ends::Front, 200_000), measure_bytes("1..3", Ends::Front, 10));
    for take in ["1", "any", "2..9", "1,3,4"] {
        assert!(measure_bytes(take, Ends::Either, 2000) < 250_000, "{take}");
    }
}

#[test]
fn a_line_fits_where_the_whole_table_does_not() {
    let game =
        RowGame::new("1".parse::<RowRules>().unwrap().from(Ends::Either), create_piles(1000))
            .unwrap();
    let find_line =
        |budget: Budget| Sweep::default().solve_within(&game, &budget).unwrap().line().unwrap();
    assert_eq!(find_line(Budget::default().memory(150_000)), find_line(Budget::default()));
}

#[test]
fn the_sweep_and_the_reference_respect_their_budget() {
    let games = ["1..3", "1..2M"].into_iter().flat_map(|take| {
        [Ends::Front, Ends::Either].map(|ends| take.parse::<RowRules>().unwrap().from(ends))
    });
    for rules in games.chain([RowRules::TWO_SIDED.next(Next::Last).unwrap()]) {
        let game = RowGame::new(rules.clone(), create_piles(100)).unwrap();
        for engine in row_engines(&game) {
            let was_polled = std::sync::atomic::AtomicBool::new(false);
            let budget = Budget::default()
                .cancel_when(move || was_polled.swap(true, std::sync::atomic::Ordering::Relaxed));
            assert_eq!(
                engine.solve_within(&game, &budget).unwrap_err(),
                Error::Cancelled,
                "{} {rules:?}",
                engine.name()
            );
            assert!(matches!(
                engine.solve_within(&game, &Budget::default().memory(1)),
                Err(Error::Memory { .. })
            ));
        }
    }
}

#[test]
fn the_memory_of_a_sweep_is_known_without_the_piles() {
    let estimate = Sweep::estimate_min_memory(&RowRules::TWO_SIDED, 100);
    let used =
        Sweep::default().solve(&TwoSided::new(create_piles(100)).unwrap()).unwrap().stats().bytes;
    assert!(estimate <= used && used <= estimate + Bytes(1000));
    assert!(Sweep::estimate_min_memory(&RowRules::STONE_GAME_II, 100_000) < Bytes(3 << 30));
    assert_eq!(Sweep::estimate_min_memory(&RowRules::TWO_SIDED, u32::MAX), Bytes(u64::MAX));
}

#[test]
fn engines_refuse_the_rules_that_they_do_not_support() {
    let game = RowGame::new(RowRules::TWO_SIDED.from(Ends::Both), [1, 2, 3]).unwrap();
    assert!(matches!(Sweep::default().solve(&game), Err(Error::Unfit(_))));
    assert!(matches!(Reference.solve(&game), Err(Error::Unfit(_))));
    assert!(matches!(Merge.solve(&game), Err(Error::Unfit(_))));
}
