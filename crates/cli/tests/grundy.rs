//! Grundy values in tables, lists and plots.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
};

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::{
    output::draw_plot,
    process::{collect_answers, create_command, list_svg_texts, run_stones, spawn_command},
    table::WYTHOFF,
};

/// The CSV rows for two heaps up to `max_sizes`, by the definition of a Grundy value.
fn compute_expected_csv(max_sizes: [u64; 2], takes: &[[u64; 2]]) -> String {
    let mut values = BTreeMap::new();
    for (a, b) in (0..=max_sizes[0]).flat_map(|a| (0..=max_sizes[1]).map(move |b| (a, b))) {
        let options: Vec<u64> = takes
            .iter()
            .filter_map(|&[x, y]| Some(values[&(a.checked_sub(x)?, b.checked_sub(y)?)]))
            .collect();
        values.insert((a, b), (0..).find(|value| !options.contains(value)).unwrap());
    }
    values.iter().fold("heap1,heap2,value,grundy\n".into(), |csv, ((a, b), &grundy)| {
        csv + &format!("{a},{b},{},{grundy}\n", if grundy == 0 { -1 } else { 1 })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_grundy_column_of_a_vector_game_matches_brute_force(
        rules in prop::collection::vec((1..16_u64, any::<bool>()), 1..4),
        [a, b] in [0..12_u64, 0..12],
        engine in prop::sample::select(&["auto", "tabulated", "memoized", "alpha-beta"][..]),
    ) {
        let (mut flags, mut takes) = (String::new(), Vec::new());
        for (code, is_ray) in rules {
            let vector = [code / 4, code % 4];
            let suffix = |amount| if is_ray && amount > 0 { "k" } else { "" };
            let [x, y] = vector.map(|amount| format!("{amount}{}", suffix(amount)));
            flags += &format!("--move {x},{y} ");
            takes.extend((1..if is_ray { 12 } else { 2 }).map(|k| vector.map(|amount| k * amount)));
        }
        let args = format!("table vector {flags}{a} {b} --engine {engine} --grundy --csv");
        prop_assert_eq!(run_stones(&args, "").into_stdout(), compute_expected_csv([a, b], &takes));
    }

    #[test]
    fn the_grundy_column_of_a_heap_game_matches_brute_force(
        counts in prop::collection::btree_set(1..9_u64, 1..4),
        [a, b] in [0..14_u64, 0..14],
        engine in prop::sample::select(&["auto", "tabulated", "alpha-beta"][..]),
    ) {
        let takes: Vec<_> = counts.iter().flat_map(|&count| [[count, 0], [0, count]]).collect();
        let counts = counts.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        let args = format!("table heap --take {counts} {a} {b} --engine {engine} --grundy --csv");
        prop_assert_eq!(run_stones(&args, "").into_stdout(), compute_expected_csv([a, b], &takes));
    }
}

#[test]
fn grundy_values_leave_the_other_columns_unchanged() {
    let mut rows = collect_answers(&format!("table {WYTHOFF} 3 3 --grundy"), "");
    assert_eq!((&rows[15]["state"], &rows[15]["grundy"]), (&json!([3, 3]), &json!(6)));
    rows.iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().remove("grundy"));
    assert_eq!(rows, collect_answers(&format!("table {WYTHOFF} 3 3"), ""));
    let csv = run_stones(&format!("table {WYTHOFF} 2 2 --grundy --losing --csv"), "").into_stdout();
    assert_eq!(csv, "heap1,heap2,value,grundy\n0,0,-1,0\n1,2,-1,0\n2,1,-1,0\n");
}

#[test]
fn undefined_grundy_values_are_an_error_before_any_row() {
    for (game, reason) in [
        ("iii 1 2 3", "without scores"),
        ("heap --take 1,2 --misere 5", "a loss for the mover"),
        ("vector --move 1,1 --misere 3 3", "a loss for the mover"),
    ] {
        let output = run_stones(&format!("table {game} --grundy --csv"), "");
        output.assert_failure(2, reason);
        assert_eq!(output.stdout, "");
    }
}

#[test]
fn the_observed_period_is_that_of_the_grundy_values() {
    // In Nim every heap above 0 wins, but no Grundy value repeats.
    assert!(run_stones("table heap --take any 40", "").into_stdout().contains("period 1."));
    assert!(!run_stones("table heap --take any 40 --grundy", "").into_stdout().contains("period"));
    let text = run_stones("table heap --octal 0.77 200 --grundy", "").into_stdout();
    assert!(text.ends_with("heap = 71 to 200, the Grundy values repeat with period 12.\n"));
}

#[test]
fn two_coordinates_give_a_heat_map_of_the_values() {
    let texts = list_svg_texts(&draw_plot(&format!("table {WYTHOFF} 3 3 --grundy --plot")).1);
    assert!(texts.join(" ").contains("0 1 2 3 1 2 0 4 2 0 1 5 3 4 5 6"), "{texts:?}");
}

#[test]
fn one_coordinate_gives_a_scatter_plot_of_bounded_size() {
    let count_dots = |args| {
        let (_, svg) = draw_plot(args);
        assert!(list_svg_texts(&svg).contains(&"Grundy value".into()));
        svg.matches("h0").count()
    };
    assert_eq!(count_dots("table heap --take squares 50 --grundy --plot"), 51);
    assert_eq!(count_dots("grundy --take squares --up-to 50 --plot"), 51);
    assert!((360..1500).contains(&count_dots("grundy --take any --up-to 100000 --plot")));
}

#[test]
fn a_plot_names_its_octal_code() {
    let texts = list_svg_texts(&draw_plot("grundy --octal .1370 --plot").1);
    assert_eq!(texts[0], "Grundy values: octal 0.137");
}

#[test]
fn the_list_of_values_prints_as_csv() {
    let csv = run_stones("grundy --take primes --up-to 67 --csv", "").into_stdout();
    assert!(csv.starts_with("heap,grundy\n0,0\n1,0\n2,1\n") && csv.ends_with("\n67,10\n"), "{csv}");
    assert_eq!(csv.lines().count(), 69);
}

#[test]
fn a_long_table_prints_its_first_rows_before_it_reads_the_rest() {
    for (args, expected) in [
        ("--take 1,3,4 4000000000 --csv", "1,1"),
        ("--take 1,3,4 4000000000 --grundy", "1 1 1 1:0"),
        ("--take squares 4000000000 --json", r#"{"state":[2],"value":-1,"best_move":"2:1"}"#),
    ] {
        // The timeout only ends a failing test.
        let mut child =
            spawn_command(&mut create_command(&format!("table heap {args} --timeout 100s")));
        let line = BufReader::new(child.stdout.take().unwrap()).lines().nth(2).unwrap().unwrap();
        assert_eq!(line.split_whitespace().collect::<Vec<_>>().join(" "), expected);
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
}
