//! Checks that a box grows to contain a state, and that a survey finds the box of a game or ends.

#[path = "ranges/notation.rs"]
mod notation;

use stone_compiler::{Extent, Fields, Program, Survey};

const MAX_CELL_COUNT: u64 = 1 << 20;

fn pad_fields(fields: [i64; 3]) -> Fields {
    std::array::from_fn(|index| fields.get(index).copied().unwrap_or(0))
}

fn create_extent(min: [i64; 3], max: [i64; 3]) -> Extent {
    Extent { min: pad_fields(min), max: pad_fields(max) }
}

fn run_survey(source: &str, start: [i64; 3], max_cell_count: u64) -> Option<Survey> {
    let program = Program::compile(notation::parse_rules(source)).unwrap();
    Survey::from_playouts(&program, &[pad_fields(start)], max_cell_count, &|| false)
}

#[test]
fn count_of_cells_saturates() {
    assert_eq!(create_extent([-1, 0, 5], [1, 4, 6]).count_cells(), 30);
    assert_eq!(create_extent([i64::MIN, 0, 0], [i64::MAX, 1, 0]).count_cells(), u64::MAX);
}

#[test]
fn box_grows_to_a_state_with_a_margin() {
    for (fields, min, max) in [
        ([2, 10, -4], [2, 2, -4], [10, 10, 4]),
        ([11, 30, 0], [2, 2, -4], [14, 30, 4]),
        ([1, 0, -5], [0, 0, -8], [10, 10, 4]),
        ([-1, i64::MIN, i64::MAX], [-2, i64::MIN, -4], [10, 10, i64::MAX]),
    ] {
        let mut extent = create_extent([2, 2, -4], [10, 10, 4]);
        extent.include_state(&fields, 2);
        assert_eq!(extent, create_extent(min, max), "for {fields:?}");
    }
}

#[test]
fn survey_finds_the_exact_box_of_single_moves() {
    let source = "(if (< 0 a) (move (- a 1) b c 0)) (if (< b 30) (move a (+ b 1) c 0))";
    let survey = run_survey(source, [25, 10, 7], 26 * 21).unwrap();
    assert_eq!(survey.extent, create_extent([0, 10, 7], [25, 30, 7]));
    assert_eq!((survey.min_state_count, survey.call_count, survey.max_range_length), (46, 2, 0));
    assert!(run_survey(source, [25, 10, 7], 26 * 21 - 1).is_none());
}

#[test]
fn survey_finds_the_exact_box_of_a_range() {
    let source = "(for x 1 (+ a 1) 1 (move (- a x) (+ b (* 2 x)) c 0))";
    let survey = run_survey(source, [100, 0, 0], MAX_CELL_COUNT).unwrap();
    assert_eq!(survey.extent, create_extent([0, 0, 0], [100, 200, 0]));
    assert_eq!((survey.call_count, survey.max_range_length), (1, 100));
}

#[test]
fn survey_contains_the_states_that_random_play_misses() {
    let source = "(if (< 0 a) (do (move (- a 1) (+ b 1) c 0) (move (- a 1) b (- c 1) 0)))";
    let survey = run_survey(source, [40, 0, 0], MAX_CELL_COUNT).unwrap();
    // Only one playout reaches each of the bounds 40 and -40, so they have a margin.
    assert_eq!(survey.extent, create_extent([0, 0, -45], [40, 45, 0]));
}

#[test]
fn survey_ends_without_a_result_on_a_fault_or_endless_play() {
    for source in [
        "(if (== a 3) (fault)) (move (+ a 1) b c 0)",
        "(move (select (< a 9) (+ a 1) 4) b c 0)",
        "(move (+ a 1) b c 0)",
        "(for x 0 9223372036854775807 1 (set b (^ b x)))",
        "(if a (for x 0 9223372036854775807 1 (set b (^ b x)))) (move 1 b c 0)",
    ] {
        assert!(run_survey(source, [0; 3], 1000).is_none(), "for {source}");
    }
}

#[test]
fn survey_ends_without_a_result_on_cancellation() {
    for source in ["(if (< a 100) (move (+ a 1) b c 0))", "(for x 0 70000 1 (set b (^ b x)))"] {
        let program = Program::compile(notation::parse_rules(source)).unwrap();
        for should_stop in [false, true] {
            let starts = [Fields::default()];
            let survey = Survey::from_playouts(&program, &starts, MAX_CELL_COUNT, &|| should_stop);
            assert_eq!(survey.is_none(), should_stop, "for {source}");
        }
    }
}
