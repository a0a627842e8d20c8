//! `table`, and the pictures of tables.

use serde_json::json;

use crate::{
    output::draw_plot,
    process::{collect_answers, get_answer, list_svg_texts, run_stones},
};

pub const WYTHOFF: &str = "vector --move k,0 --move 0,k --move k,k";

#[test]
fn csv_has_a_header_and_every_state() {
    assert_eq!(
        run_stones("table iii 1 2 3 7 --csv", "").into_stdout(),
        "start,value\n0,-1\n1,12\n2,10\n3,7\n4,0\n"
    );
    let expected = "heap1,heap2,value\n0,0,-1\n0,1,1\n0,2,1\n1,0,1\n1,1,-1\n1,2,1\n";
    assert_eq!(run_stones("table heap --take any 1 2 --csv", "").into_stdout(), expected);
}

#[test]
fn the_losing_states_of_wythoffs_game_follow_the_golden_ratio() {
    let lower = |index: u64| (index + (5 * index * index).isqrt()) / 2;
    let pairs = (0..300).flat_map(|index| {
        [(lower(index), lower(index) + index), (lower(index) + index, lower(index))]
    });
    let pairs: std::collections::BTreeSet<_> =
        pairs.filter(|&(a, b)| a <= 300 && b <= 200).collect();
    let expected = pairs
        .iter()
        .fold("heap1,heap2,value\n".to_owned(), |csv, (a, b)| csv + &format!("{a},{b},-1\n"));
    assert_eq!(
        run_stones(&format!("table {WYTHOFF} 300 200 --losing --csv"), "").into_stdout(),
        expected
    );
}

#[test]
fn every_engine_gives_the_same_table() {
    for game in [
        "two-sided --random 7",
        "heap --octal .77 --misere 9",
        "heap --take 2,3 4 6",
        &format!("{WYTHOFF} --misere 5 8"),
    ] {
        let expected = collect_answers(&format!("table {game}"), "");
        for engine in ["tabulated", "memoized", "alpha-beta"] {
            assert_eq!(
                collect_answers(&format!("table {game} --engine {engine}"), ""),
                expected,
                "{game} {engine}"
            );
        }
    }
}

#[test]
fn a_row_has_the_value_and_the_first_best_move_of_solve() {
    let rows = collect_answers("table ii --random 30", "");
    let answer = get_answer("solve ii --random 30");
    assert_eq!(
        rows[0],
        json!({ "state": [0, 1], "value": answer["margin"], "best_move": answer["best_moves"][0] })
    );
    assert_eq!(rows.last().unwrap()["best_move"], json!(null));
}

#[test]
fn a_pattern_is_reported_as_an_observation() {
    let text = run_stones("table heap --take 1,3,4 40", "").into_stdout();
    assert!(
        text.ends_with(
            "Observed in this table only: from heap = 0 to 40, the values repeat with period 7.\n"
        ),
        "{text}"
    );
    assert!(!run_stones("table heap --take squares 300", "").into_stdout().contains("Observed"));
}

#[test]
fn a_large_plot_is_binned_and_small() {
    let (_, svg) = draw_plot("table vector --move 1,0 --move 0,2 --move 3,3 600 600 --plot");
    let texts = list_svg_texts(&svg);
    assert!(
        svg.len() < 500_000 && texts.contains(&"A cell is a bin of 4 × 4 states.".into()),
        "{} {texts:?}",
        svg.len()
    );
}

#[test]
fn a_plot_of_three_coordinates_names_its_slice() {
    let texts = list_svg_texts(&draw_plot("table two-sided 2 7 9 4 --plot").1);
    assert!(
        ["Slice at M = 1.", "start", "end", "value", "14"]
            .iter()
            .all(|&text| texts.contains(&text.into())),
        "{texts:?}"
    );
}

#[test]
fn the_order_plot_numbers_the_states_of_both_engines() {
    let (_, svg) = draw_plot("compare iii 1 2 3 7 --engine sweep --plot-order");
    let texts = list_svg_texts(&svg);
    for title in ["memoized: 5 states", "tabulated: 5 states"] {
        let end = texts.iter().position(|text| text == title).unwrap();
        assert_eq!(texts[end - 5..end], ["5", "4", "3", "2", "1"]);
    }
}

#[test]
fn heaps_keep_the_order_in_which_they_are_given() {
    let csv = run_stones("table heap --take any 2 0 1 --losing --csv", "").into_stdout();
    assert_eq!(csv, "heap1,heap2,heap3,value\n0,0,0,-1\n1,0,1,-1\n");
}

#[test]
fn a_table_refuses_given_moves_and_too_many_rows() {
    run_stones("table iii 1 2 3 7 --after 2", "").assert_failure(2, "--after does not apply");
    run_stones("table heap --take any 65536 65535", "").assert_failure(3, "2^32 values");
    run_stones("grundy --take 1,3,4 --up-to 4294967296", "").assert_failure(3, "2^32 values");
}
