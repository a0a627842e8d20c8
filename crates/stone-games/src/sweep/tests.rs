//! The kernels at every vector width. The tuning makes small tables count as large and gives small
//! games several workers, so that short rows take the code paths of long ones.

use fearless_simd::Level;
use minimax_core::{Budget, Bytes, Engine, Layout, Memoized, ZeroSumGame};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{Sweep, Tuning};
use crate::{Ends, Next, Position, RowGame, RowRules, Scoring, random_piles};

fn create_sweep(level: Level, small_table_bytes: u64) -> Sweep {
    let tuning = Tuning {
        level,
        small_table_bytes: Bytes(small_table_bytes),
        min_huge_page_bytes: Bytes(1 << 16),
        max_block_height: 8,
        min_checkpoint_interval: 1,
        count_workers: |pile_count| 1 + pile_count % 3,
    };
    Sweep { tuning }
}

fn list_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
        ]
        .into_iter()
        .flatten(),
    );
    levels
}

fn generate_rules() -> impl Strategy<Value = RowRules> {
    let parse_rules = |take: String| take.parse::<RowRules>().unwrap();
    let next = prop_oneof![2 => Just(Next::Max), 1 => Just(Next::Last)];
    let start = prop_oneof![3 => Just(1), 2 => 1..30_usize];
    let take = prop_oneof![
        6 => (prop_oneof![Just(2), 1..5_usize], next, start).prop_map(|(factor, next, start)| {
            RowRules::up_to_m(factor).unwrap().next(next).unwrap().start_m(start).unwrap()
        }),
        1 => (1..6_u64).prop_map(move |max| parse_rules(format!("1..{max}"))),
        2 => (1..6_u64, 0..40_u64).prop_map(move |(min, extra)| parse_rules(format!("{min}..{}", min + extra))),
        1 => (1..9_u64, 1..9_u64, 1..50_u64).prop_map(move |(a, b, c)| parse_rules(format!("{a},{b},{c}"))),
        1 => Just(parse_rules("any".into())),
    ];
    let ends = prop_oneof![Just(Ends::Front), Just(Ends::Either)];
    let scoring = prop_oneof![3 => Just(Scoring::Taken), 1 => Just(Scoring::Rest)];
    (take, ends, scoring).prop_map(|(rules, ends, scoring)| rules.from(ends).score(scoring))
}

/// Rows long enough for several vectors in a window, and several bands.
fn generate_games() -> impl Strategy<Value = RowGame> {
    let values = prop::sample::select(vec![1..=100, -100..=100, -100..=-1, 0..=1, -9..=30]);
    let scale = prop_oneof![Just(1), Just(1_i64 << 32)];
    (generate_rules(), 0.0..1.0_f64, values, scale, any::<u64>()).prop_map(
        |(rules, size, values, scale, seed)| {
            let max_length = if rules.ends == Ends::Front { 300.0 } else { 45.0 };
            let piles = random_piles(values, seed).take((size * max_length) as usize);
            RowGame::new(rules, piles.map(|pile| pile * scale).collect::<Vec<_>>()).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_width_gives_the_moves_and_line_of_plain_search(game in generate_games(), keeps_table: bool) {
        let mut expected = Memoized::default().solve(&game)?;
        let budget = if keeps_table { Budget::default().keep_table() } else { Budget::default() };
        for level in list_levels() {
            let mut solution = create_sweep(level, 64).solve_within(&game, &budget)?;
            prop_assert_eq!(solution.value(), expected.value(), "{:?}", level);
            prop_assert_eq!(solution.move_values()?, expected.move_values()?);
            prop_assert_eq!(solution.line()?, expected.line()?);
        }
    }

    #[test]
    fn every_cell_is_correct_at_every_width(game in generate_games(), level_index: prop::sample::Index) {
        let mut expected = Memoized::default().solve(&game)?;
        let mut solution = create_sweep(*level_index.get(&list_levels()), 64).solve(&game)?;
        let layout = game.layout().unwrap();
        for layer in (0..layout.layers()).rev() {
            for index in 0..layout.width_of(layer) {
                if let Some(position) = layout.state(layer, index) {
                    prop_assert_eq!(solution.value_at(&position)?, expected.value_at(&position)?);
                }
            }
        }
    }

    #[test]
    fn checkpoints_give_the_values_and_line_of_a_whole_table(
        take in "[1-6]\\.\\.([6-9]|[12][0-9])?|1|[1-3],[4-7]",
        scoring in prop::sample::select(vec![Scoring::Taken, Scoring::Rest]),
        piles in prop::collection::vec(-99..40_i64, 120..140),
        ranges in prop::collection::vec((0..120_usize, 0..120_usize), 0..90),
    ) {
        let game = RowGame::new(take.parse::<RowRules>()?.from(Ends::Either).score(scoring), piles)?;
        let (mut expected, budget) = (Sweep::default().solve(&game)?, Budget::default().keep_table());
        let mut solution = create_sweep(Level::new(), 28_000).solve_within(&game, &budget)?;
        prop_assert_eq!(solution.line()?, expected.line()?);
        for (a, b) in ranges {
            let position = Position { start: a.min(b), end: a.max(b), m: 1 };
            prop_assert_eq!(solution.value_at(&position)?, expected.value_at(&position)?);
        }
    }

    #[test]
    fn positions_that_no_play_reaches_are_solved_too(
        game in generate_games(),
        positions in prop::collection::vec((0..1000_usize, 0..1000_usize, prop_oneof![1..12_usize, Just(400)]), 4),
    ) {
        let (mut expected, mut solution) = (Memoized::default().solve(&game)?, create_sweep(Level::new(), 64).solve(&game)?);
        let boundary_count = game.initial_state().end + 1;
        for (a, b, m) in positions {
            let (a, b) = (a % boundary_count, b % boundary_count);
            let position = Position { start: a.min(b), end: a.max(b), m };
            prop_assert_eq!(solution.value_at(&position)?, expected.value_at(&position)?);
            prop_assert_eq!(solution.best_moves_at(&position)?, expected.best_moves_at(&position)?);
        }
    }
}
