//! Compares the moves of compiled loops with those of an interpreter, and checks which loops become
//! ranges.

mod generator;
mod interpreter;
mod notation;

use std::ops::ControlFlow;

use stone_compiler::{LoopNote, Program, Sink};

use generator::Generator;
use interpreter::{ExactMove, Interpreter, MAX_ITERATION_COUNT, Stop};
use notation::{LOOP_LINE, parse_rules};

const DEFAULT_PROGRAM_COUNT: u64 = 40;
const STATE_COUNT: usize = 60;
/// The slopes and differences that the analysis adds may overflow if a value is at least this large.
const MIN_LARGE_MAGNITUDE: u128 = 1 << 28;

const CARRIED_VALUE: &str = "a variable keeps its value after an iteration";
const UNSPLIT_GAIN: &str = "the gain is not an invariant plus a function of the successor";

/// Expands ranges to moves, and breaks after more moves than the interpreter can list.
struct Recorder<'a> {
    program: &'a Program,
    moves: Vec<ExactMove>,
    call_count: usize,
    has_gain_fault: bool,
}

impl Recorder<'_> {
    fn record_move(&mut self, successor: [i128; 3], gain: i128, again: bool) -> ControlFlow<()> {
        self.moves.push(ExactMove { successor, gain, again });
        if self.moves.len() > 2 * MAX_ITERATION_COUNT {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}

impl Sink for Recorder<'_> {
    fn add_move(&mut self, successor: &[i64], gain: i64, again: bool) -> ControlFlow<()> {
        self.call_count += 1;
        self.record_move([0, 1, 2].map(|axis| successor[axis].into()), gain.into(), again)
    }

    fn add_range(
        &mut self,
        first: &[i64],
        step: &[i64],
        length: u64,
        gain: i64,
        again: bool,
        gain_index: usize,
    ) -> ControlFlow<()> {
        self.call_count += 1;
        let compute_successor = |index: u64| {
            [0, 1, 2]
                .map(|axis| i128::from(first[axis]) + i128::from(index) * i128::from(step[axis]))
        };
        // A panic here aborts the process, which also fails the test.
        assert!(length > 0, "the range from {first:?} is empty");
        let last = compute_successor(length - 1);
        assert!(last.iter().all(|&field| i64::try_from(field).is_ok()), "{last:?} overflows");
        for successor in (0..length).map(compute_successor) {
            let fields = successor.map(|field| field as i64);
            let Ok(rest) = self.program.compute_successor_gain(gain_index, &fields) else {
                self.has_gain_fault = true;
                return ControlFlow::Break(());
            };
            self.record_move(successor, i128::from(gain) + i128::from(rest), again)?;
        }
        ControlFlow::Continue(())
    }

    fn add_parts(&mut self, parts: &[i64]) -> ControlFlow<()> {
        panic!("the notation has no statement for the parts {parts:?}")
    }

    fn poll_limits(&mut self) -> ControlFlow<()> {
        ControlFlow::Break(())
    }
}

/// Compiles `source`, and compares it with the interpreter on random states. Returns the program and
/// the greatest count of calls to the sink for one state.
fn compare_moves(source: &str, seed: u64) -> (Program, usize) {
    let rules = parse_rules(source);
    let program = Program::compile(rules.clone()).unwrap();
    let mut generator = Generator(seed);
    let mut max_call_count = 0;
    for _ in 0..STATE_COUNT {
        let state = generator.draw_state();
        let mut reference = Interpreter::new(state);
        let stop = reference.run_body(&rules.moves).err();
        let mut recorder =
            Recorder { program: &program, moves: Vec::new(), call_count: 0, has_gain_fault: false };
        let is_fault = program.add_moves(&state, &mut recorder).is_err() || recorder.has_gain_fault;
        max_call_count = max_call_count.max(recorder.call_count);

        let (mut actual, mut expected) = (recorder.moves, reference.moves);
        if stop == Some(Stop::Limit) {
            actual.truncate(expected.len());
        }
        if is_fault {
            let may_fault = stop.is_some() || reference.max_magnitude >= MIN_LARGE_MAGNITUDE;
            assert!(may_fault, "unexpected fault at {state:?} in {source}");
            expected.truncate(actual.len());
        } else {
            assert_ne!(stop, Some(Stop::Fault), "missed fault at {state:?} in {source}");
        }
        assert_eq!(actual, expected, "at {state:?} in {source}");
    }
    (program, max_call_count)
}

/// Checks that `source` has correct moves, in at most `max_range_count` ranges for each state.
fn check_ranges(source: &str, max_range_count: usize) {
    let (program, call_count) = compare_moves(source, 0);
    assert_eq!(program.loop_notes(), [], "in {source}");
    assert!(program.has_ranges(), "no range in {source}");
    assert!((1..=max_range_count).contains(&call_count), "{call_count} ranges in {source}");
}

/// Checks that `source` has correct moves, and is not a range because of `reason`.
fn check_rejection(source: &str, reason: &'static str) {
    let (program, _) = compare_moves(source, 0);
    assert_eq!(program.loop_notes(), [LoopNote { line: LOOP_LINE, reason }], "in {source}");
    assert!(!program.has_ranges(), "a range in {source}");
    assert_eq!(program.gain_function_count(), 1, "in {source}");
}

#[test]
fn random_loops_match_the_interpreter() {
    let program_count = std::env::var("STONES_PROGRAM_COUNT")
        .map_or(DEFAULT_PROGRAM_COUNT, |text| text.parse().unwrap());
    let has_ranges = |&seed: &u64| {
        let source = Generator(seed).draw_program();
        compare_moves(&source, !seed).0.has_ranges()
    };
    let range_count = (0..program_count).filter(has_ranges).count() as u64;
    assert!(2 * range_count >= program_count, "{range_count} of {program_count} have ranges");
}

#[test]
fn linear_successors_are_one_range() {
    check_ranges("(for x 1 (+ a 1) 1 (move (- a x) b c 0))", 1);
    check_ranges("(for x a b -3 (move (* x c) (- b (* 2 x)) c a b))", 1);
}

#[test]
fn comparisons_split_a_loop_into_ranges() {
    check_ranges("(for x 1 a 1 (move (min x c) (max b x) c 0))", 3);
    check_ranges("(for x a -9 -2 (move (select (- x b) x c) b c 0 (< x c)))", 4);
    check_ranges("(for x 0 a 1 (if (== x b) (continue)) (if (<= c x) (move x b c 0)))", 2);
    check_ranges("(for x 0 a 1 (if (- x b) (move x b c 0)))", 2);
    check_ranges("(for x 0 a 1 (move x b c 0) (if (< b (* 2 x)) (break)))", 2);
}

#[test]
fn gains_are_split_by_the_successor() {
    check_ranges("(for x 1 b 1 (move (+ a x) (max b x) c (- (prefix (+ a x)) (prefix a))))", 1);
    check_ranges("(for x 0 b 1 (move (+ a x) b c (+ x (prefix (+ a x)))))", 1);
    check_ranges("(for x 0 a 1 (move (- b x) b c (* 3 (digits x))))", 1);
    check_ranges("(for x 0 a 1 (move (- b (* 3 x)) b c (+ c (* x 2))))", 1);
}

#[test]
fn irregular_loops_are_single_moves() {
    check_rejection("(for x 0 a 1 (set b (+ b x)) (move b x c 0))", CARRIED_VALUE);
    check_rejection(
        "(for x 0 a 1 (if (% x 2) (move x b c 0)))",
        "a condition is not linear in the loop variable",
    );
    check_rejection(
        "(for x 0 a 1 (move (* x x) b c 0))",
        "the successor is not piecewise linear in the loop variable",
    );
    check_rejection(
        "(for x 0 a 1 (move x b c 0) (move b x c 0))",
        "an iteration has more than one move",
    );
    check_rejection(
        "(for x 0 a 1 (move x b c 0 x))",
        "whether the player moves again depends on the loop variable",
    );
    check_rejection("(for x 0 a 1 (move (+ a x) b c (digits x)))", UNSPLIT_GAIN);
}

#[test]
fn variable_that_is_read_after_its_loop_prevents_a_range() {
    check_rejection("(for x 0 a 1 (set y x) (move y b c 0)) (move y b c 1)", CARRIED_VALUE);
}

#[test]
fn dead_copies_do_not_prevent_a_range() {
    check_ranges("(for x 0 a 1 (set previous y) (set y x) (move y b c 0)) (set last y)", 1);
}

#[test]
fn range_does_not_overwrite_a_variable_that_is_only_read() {
    check_ranges("(for x 0 a 1 (move x b c 0)) (move a b c unassigned)", 2);
}

#[test]
fn constant_loop_is_a_range_from_five_iterations() {
    for (bounds, is_range) in
        [("3 15 3", false), ("3 16 3", true), ("20 8 -3", false), ("20 7 -3", true)]
    {
        let (program, _) = compare_moves(&format!("(for x {bounds} (move x b c 0))"), 0);
        assert_eq!(program.has_ranges(), is_range, "for the bounds {bounds}");
        assert_eq!(program.loop_notes(), []);
    }
}

#[test]
fn outer_loop_has_a_note_only_for_a_move_of_its_own() {
    check_ranges("(for y 0 (min b 9) 1 (for x 0 a 1 (move x y c 0)))", 9);
    check_rejection("(for y 0 a 1 (move y b c 0) (for x 0 2 1))", "it contains a loop");
}

#[test]
fn count_of_branches_is_limited() {
    let create_source = |condition_count| {
        let exits: String =
            (0..condition_count).map(|value| format!("(if (== b {value}) (break))")).collect();
        format!("(for x 0 a 1 {exits} (move x b c 0))")
    };
    check_ranges(&create_source(32), 1);
    check_rejection(&create_source(33), "it has too many conditions");
}

#[test]
fn large_form_becomes_an_opaque_term() {
    // Each statement doubles the count of terms in `y`.
    let create_source = |statement_count, fields| {
        let statements = "(set y (max y y))".repeat(statement_count);
        format!("(for x 0 a 1 (set y x) {statements} (move {fields} (digits y)))")
    };
    check_ranges(&create_source(3, "x b c"), 1);
    check_ranges(&create_source(8, "y b c"), 1);
    check_rejection(&create_source(8, "x b c"), UNSPLIT_GAIN);
}

fn create_loop_with_operation(operation: &str) -> String {
    format!("(for x 0 a 1 (set unused {operation}) (move x b c 0))")
}

#[test]
fn linear_operand_is_checked_at_both_ends_of_a_range() {
    for operation in ["(sqrt (- b x))", "(index (- c x) b)"] {
        check_ranges(&create_loop_with_operation(operation), 1);
    }
    check_ranges("(for x 0 a 1 (move (check x 0 b) b c 0))", 1);
}

#[test]
fn operation_that_is_defined_in_every_iteration_allows_a_range() {
    for operation in [
        "(% (digits x) b)",
        "(sqrt (+ (signed x) 3))",
        "(index (digits x) 10)",
        "(check (- 1 (* 2 (signed x))) -7 7)",
    ] {
        check_ranges(&create_loop_with_operation(operation), 1);
    }
}

#[test]
fn operation_that_can_fault_in_an_inner_iteration_prevents_a_range() {
    for operation in [
        "(/ x (- x b))",
        "(sqrt (+ (signed x) 2))",
        "(index (digits x) 9)",
        "(index (- (signed x) 3) 5)",
        "(check (signed x) -2 4)",
        "(check (signed x) -3 3)",
        "(check x 0 (digits x))",
    ] {
        check_rejection(
            &create_loop_with_operation(operation),
            "an operation could fail between the first and the last iteration",
        );
    }
}
