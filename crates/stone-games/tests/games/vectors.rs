//! Vector games against the general engines and known results.

use minimax_core::{Budget, Engine, Error, Memoized, Tabulated, ZeroSumGame, check, solve_game};
use proptest::prelude::*;
use stone_games::{SetupError, Sieve, Vector, VectorGame, VectorRule};

fn create_game(rules: &str, heaps: &[u64]) -> VectorGame {
    let rules: Vec<VectorRule> = rules.split(' ').map(|rule| rule.parse().unwrap()).collect();
    VectorGame::new(rules, heaps).unwrap()
}

/// Games of up to `max_heaps`, with steps that are mostly short and sometimes longer than a word.
fn generate_games(max_heaps: Vec<&'static [u64]>) -> impl Strategy<Value = VectorGame> {
    prop::sample::select(max_heaps).prop_flat_map(|max_heaps| {
        let component = prop_oneof![4 => Just(0), 6 => 1..4_u64, 1 => 4..140_u64];
        let rule = (prop::collection::vec(component, max_heaps.len()), any::<bool>());
        let rule = rule.prop_filter_map("a zero vector", |(step, is_ray)| {
            let suffix = if is_ray { "k" } else { "" };
            let components: Vec<_> = step.iter().map(|size| format!("{size}{suffix}")).collect();
            components.join(",").parse::<VectorRule>().ok()
        });
        let heaps: Vec<_> = max_heaps.iter().map(|&max_heap| 0..=max_heap).collect();
        (prop::collection::vec(rule, 0..5), heaps, any::<bool>()).prop_map(
            |(rules, heaps, is_misere)| {
                let game = VectorGame::new(rules, &heaps).unwrap();
                if is_misere { game.misere() } else { game }
            },
        )
    })
}

/// The states that `max_state` dominates, in lexicographic order.
fn list_states(max_state: &[u64]) -> Vec<Vector> {
    let states = max_state.iter().fold(vec![vec![]], |prefixes: Vec<Vec<u64>>, &max_heap| {
        let extend =
            |prefix: Vec<u64>| (0..=max_heap).map(move |heap| [&prefix[..], &[heap]].concat());
        prefixes.into_iter().flat_map(extend).collect()
    });
    states.iter().map(|state| Vector::new(state).unwrap()).collect()
}

proptest! {
    #![proptest_config(crate::make_config())]

    #[test]
    fn the_sieve_matches_search_on_every_state(
        game in generate_games(vec![&[700], &[7, 600], &[200, 2], &[25, 25], &[3, 3, 80], &[4, 4, 4, 4]]),
    ) {
        let (mut solution, mut expected) = (Sieve.solve(&game)?, Memoized::default().solve(&game)?);
        prop_assert_eq!(solution.move_values()?, expected.move_values()?);
        let mut expected_values = Vec::new();
        for state in list_states(&game.initial_state()) {
            expected_values.push((state, expected.value_at(&state)?));
        }
        let losing_states = expected_values.iter().filter(|entry| entry.1 < 0).map(|entry| entry.0);
        prop_assert!(solution.iter_losing_states()?.eq(losing_states));
        prop_assert_eq!(solution.iter_values()?.collect::<Vec<_>>(), expected_values);
    }

    #[test]
    fn every_engine_gives_the_same_moves_and_line(
        game in generate_games(vec![&[30], &[8, 8], &[3, 3, 3], &[2, 2, 2, 2]]),
    ) {
        let (start, mut expected) = (game.initial_state(), Memoized::default().solve(&game)?);
        let larger = Vector::new(&start.iter().map(|heap| heap + 2).collect::<Vec<_>>())?;
        for engine in game.list_engines() {
            let mut solution = engine.solve(&game)?;
            prop_assert_eq!(solution.best_moves()?, expected.best_moves()?, "{}", engine.name());
            prop_assert_eq!(solution.line()?, expected.line()?);
            prop_assert_eq!(solution.value_at(&larger)?, expected.value_at(&larger)?);
        }
        let mut solution = Sieve.solve(&game)?;
        let rows: Vec<_> = solution.iter_best_moves()?.collect();
        for (state, _, best_move) in rows {
            let best_moves = expected.best_moves_at(&state)?;
            prop_assert_eq!(best_move, best_moves.first().copied());
            prop_assert_eq!(solution.best_moves_at(&state)?, best_moves);
        }
        let moves: Vec<_> = game.moves(&start).collect();
        for take in list_states(&larger) {
            let count = moves.iter().filter(|&&mv| mv == take).count();
            prop_assert_eq!(count, usize::from(game.is_legal(&start, &take)));
        }
        check(&game)?;
    }
}

#[test]
fn long_lines_keep_their_flags() {
    for rules in ["k,k 0,k", "k,3k 0,1", "2k,70k 1,0 0,5k", "k,k 1,2"] {
        let game = create_game(rules, &[300, 290]);
        let (mut solution, mut expected) =
            (Sieve.solve(&game).unwrap(), Tabulated::default().solve(&game).unwrap());
        assert!(
            solution.iter_losing_states().unwrap().eq(expected.iter_losing_states().unwrap()),
            "{rules}"
        );
    }
}

#[test]
fn wythoffs_game_loses_at_the_beatty_pairs() {
    let game = create_game("k,0 0,k k,k", &[3000, 3000]);
    let mut solution = Sieve.solve(&game).unwrap();
    for index in 0..1100_u64 {
        let smaller = (index + (5 * index * index).isqrt()) / 2;
        let mut get_value = |larger| solution.value_at(&Vector::new(&[smaller, larger]).unwrap());
        assert_eq!([get_value(smaller + index), get_value(smaller + index + 1)], [Ok(-1), Ok(1)]);
    }
}

#[test]
fn invalid_rules_and_heaps_are_refused() {
    for rule in ["0,0", "0k,0", "k,1", "", "1,,2", "-1,2", "kk", "1,2,3,4,5"] {
        assert!(rule.parse::<VectorRule>().is_err(), "{rule}");
    }
    assert_eq!("1k,2k".parse::<VectorRule>(), "k, 2k".parse());
    let rules = ["k,0".parse().unwrap()];
    assert!(matches!(VectorGame::new(rules, &[3]), Err(SetupError::VectorLength { .. })));
    assert_eq!(VectorGame::new([], &[]).err(), Some(SetupError::HeapCount(0)));
}

#[test]
fn the_sieve_refuses_what_exceeds_its_limits() {
    assert!(matches!(solve_game(&create_game("k,0 0,k", &[u64::MAX; 2])), Err(Error::Unfit(_))));
    let (game, budget) = (create_game("1,0 0,1", &[999, 999]), Budget::default().memory(9999));
    assert_eq!(Sieve.solve_within(&game, &budget).unwrap().best_moves().unwrap().len(), 2);
    assert!(matches!(Sieve.solve_within(&game, &budget.keep_table()), Err(Error::Memory { .. })));
}
