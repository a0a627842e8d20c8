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
    check_ranges("(for x 0 a 1 (move x b c 0) (if (< b (* 2 x)) (break)))", 2);
}

#[test]
fn gains_are_split_by_the_successor() {
    check_ranges("(for x 1 b 1 (move (+ a x) (max b x) c (- (prefix (+ a x)) (prefix a))))", 1);
    check_ranges("(for x 0 a 1 (move (- b x) b c (* 3 (digits x))))", 1);
    check_ranges("(for x 0 a 1 (move (- b (* 3 x)) b c (+ c (* x 2))))", 1);
}

#[test]
fn irregular_loops_are_single_moves() {
    check_rejection(
        "(for x 0 a 1 (set b (+ b x)) (move b x c 0))",
        "a variable keeps its value after an iteration",
    );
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
    check_rejection(
        "(for x 0 a 1 (move (+ a x) b c (digits x)))",
        "the gain is not an invariant plus a function of the successor",
    );
}
