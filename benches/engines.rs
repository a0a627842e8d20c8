//! Every engine on every kind of game, beside its textbook baseline. Each asserts its answer.
//!
//! The sizes here let the slowest engine finish. The package in `report/` times the large ones.

mod textbook;

use std::{hint::black_box, time::Duration};

use criterion::Criterion;
use minimax_core::{Budget, Engine, Score, ZeroSumGame, check};
use stone_games::{
    Counts, Ends, GrundyValues, HeapGame, HeapRule, Next, Octal, OnARow, RowGame, RowRules,
    Scoring, SetupError, Squares, StoneGameII, StoneGameIII, TwoSided, random_piles, row_engines,
};

type Baseline<'a> = (&'a str, fn(&[Score]) -> Score);

fn generate_piles(count: usize) -> Vec<Score> {
    random_piles(1..=10_000, 1).take(count).collect()
}

/// Returns the value, which all `engines` must find.
fn measure_engines<G: ZeroSumGame>(
    criterion: &mut Criterion,
    name: &str,
    game: &G,
    engines: &[Box<dyn Engine<G>>],
) -> Score {
    let value = engines[0].solve(game).unwrap().value();
    for engine in engines {
        criterion.bench_function(&format!("{name}/{}", engine.name()), |bencher| {
            bencher.iter(|| assert_eq!(engine.solve(black_box(game)).unwrap().value(), value));
        });
    }
    value
}

fn measure_row(criterion: &mut Criterion, name: &str, game: &impl OnARow, baselines: &[Baseline]) {
    let (name, piles) = (
        format!("{name}, {} piles", game.get_piles().len()),
        game.get_piles().iter().collect::<Vec<_>>(),
    );
    let value = measure_engines(criterion, &name, game, &row_engines(game));
    for (baseline, solve) in baselines {
        criterion.bench_function(&format!("{name}/{baseline}"), |bencher| {
            bencher.iter(|| assert_eq!(solve(black_box(&piles)), value))
        });
    }
}

fn measure_rows(criterion: &mut Criterion) -> Result<(), SetupError> {
    for count in [100, 1000] {
        measure_row(
            criterion,
            "ii",
            &StoneGameII::new(generate_piles(count))?,
            &[
                ("textbook", textbook::solve_stone_game_ii),
                ("textbook-inlined", textbook::solve_stone_game_ii_inlined),
            ],
        );
    }
    measure_row(
        criterion,
        "iii",
        &StoneGameIII::new(generate_piles(50_000))?,
        &[("textbook", textbook::solve_stone_game_iii)],
    );
    measure_row(
        criterion,
        "two-sided",
        &TwoSided::new(generate_piles(100))?,
        &[("textbook", textbook::solve_two_sided)],
    );
    let parse_rules = |take: &str| take.parse::<RowRules>();
    let baselines: [Baseline; 2] = [
        ("textbook", textbook::solve_either_end),
        ("one-row", textbook::solve_either_end_in_one_row),
    ];
    measure_row(
        criterion,
        "either 1",
        &RowGame::new(parse_rules("1")?.from(Ends::Either), generate_piles(1000))?,
        &baselines,
    );
    let kinds = [
        ("front set", parse_rules("1,3,4")?, 50_000),
        ("front range", parse_rules("2..50")?, 10_000),
        ("front last", parse_rules("1..2M")?.next(Next::Last)?, 400),
        ("either rest", parse_rules("1")?.from(Ends::Either).score(Scoring::Rest), 500),
        ("either set", parse_rules("1,3,4")?.from(Ends::Either), 500),
        ("either range", parse_rules("2..20")?.from(Ends::Either), 300),
        ("either any", parse_rules("any")?.from(Ends::Either), 200),
        ("either last", parse_rules("1..2M")?.from(Ends::Either).next(Next::Last)?, 80),
        ("both", parse_rules("1..2M")?.from(Ends::Both), 50),
    ];
    for (name, rules, count) in kinds {
        measure_row(criterion, name, &RowGame::new(rules, generate_piles(count))?, &[]);
    }
    let game = StoneGameII::new(generate_piles(100))?;
    criterion
        .bench_function("check/ii, 100 piles", |bencher| bencher.iter(|| check(&game).unwrap()));
    Ok(())
}

fn measure_heap(criterion: &mut Criterion, name: &str, rule: impl HeapRule, heaps: &[u64]) {
    for (play, game) in
        [("normal", HeapGame::new(&rule, heaps)), ("misère", HeapGame::new(&rule, heaps).misere())]
    {
        measure_engines(criterion, &format!("{name}, {play}"), &game, &game.list_engines());
    }
}

fn measure_grundy(
    criterion: &mut Criterion,
    name: &str,
    rule: impl HeapRule,
    compute_plainly: impl Fn() -> Vec<u64>,
) {
    let expected = compute_plainly();
    let compute_values =
        || GrundyValues::up_to(&rule, expected.len() as u64 - 1, &Budget::default()).unwrap();
    criterion.bench_function(&format!("grundy {name}/values"), |bencher| {
        bencher.iter(|| {
            assert!(
                compute_values().iter().zip(&expected).all(|(value, &expected)| value == expected)
            )
        });
    });
    criterion.bench_function(&format!("grundy {name}/textbook"), |bencher| {
        bencher.iter(|| assert_eq!(compute_plainly(), expected))
    });
}

fn measure_heaps(criterion: &mut Criterion) -> Result<(), SetupError> {
    measure_heap(criterion, "heap 1,3,4", Counts::set([1, 3, 4])?, &[10_000]);
    measure_heap(criterion, "nim", Counts::ANY, &[10, 20, 30]);
    measure_heap(criterion, "squares", Squares, &[2000]);
    measure_heap(criterion, "kayles", ".77".parse::<Octal>()?, &[25]);
    measure_grundy(criterion, "1,3,4", Counts::set([1, 3, 4])?, || {
        textbook::compute_subtraction_values(black_box(&[1, 3, 4]), 1_000_000)
    });
    measure_grundy(criterion, "0.16", ".16".parse::<Octal>()?, || {
        textbook::compute_octal_values(black_box(&[1, 6]), 10_000)
    });
    Ok(())
}

fn main() -> Result<(), SetupError> {
    let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let mut criterion = quick.measurement_time(Duration::from_millis(800)).configure_from_args();
    measure_rows(&mut criterion)?;
    measure_heaps(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
