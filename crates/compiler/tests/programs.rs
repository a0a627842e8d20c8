//! Runs compiled IR, by kind of operation.

use std::ops::ControlFlow;

use stone_compiler::Operand::{Constant, Variable};
use stone_compiler::Statement::{Compute, Return};
use stone_compiler::{Array, Fault, Move, Operand, Operator, Program, Rules, Sink, Statement};

const OPERANDS: [i64; 13] =
    [i64::MIN + 1, -(1 << 32), -7, -1, 0, 1, 2, 7, 63, 64, 1 << 31, 1 << 32, i64::MAX];

#[derive(Debug, PartialEq)]
enum Call {
    Move(Vec<i64>, i64),
    Range { first: Vec<i64>, step: Vec<i64>, length: u64, gain: i64, gain_index: usize },
    Parts(Vec<i64>),
    Poll,
}

/// Records calls, and breaks at the call with the number `max_count`.
struct Recorder {
    calls: Vec<Call>,
    max_count: usize,
}

impl Recorder {
    fn record_call(&mut self, call: Call) -> ControlFlow<()> {
        self.calls.push(call);
        if self.calls.len() < self.max_count {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

impl Sink for Recorder {
    fn add_move(&mut self, successor: &[i64], gain: i64, _: bool) -> ControlFlow<()> {
        self.record_call(Call::Move(successor.to_vec(), gain))
    }

    fn add_range(
        &mut self,
        first: &[i64],
        step: &[i64],
        length: u64,
        gain: i64,
        _: bool,
        gain_index: usize,
    ) -> ControlFlow<()> {
        self.record_call(Call::Range {
            first: first.to_vec(),
            step: step.to_vec(),
            length,
            gain,
            gain_index,
        })
    }

    fn add_parts(&mut self, parts: &[i64]) -> ControlFlow<()> {
        self.record_call(Call::Parts(parts.to_vec()))
    }

    fn poll_limits(&mut self) -> ControlFlow<()> {
        self.record_call(Call::Poll)
    }
}

fn record_moves(
    program: &Program,
    state: [i64; 2],
    max_count: usize,
) -> (Vec<Call>, Result<(), Fault>) {
    let mut recorder = Recorder { calls: Vec::new(), max_count };
    let result = program.add_moves(&state, &mut recorder);
    (recorder.calls, result)
}

fn compile_moves(moves: Vec<Statement>, arrays: Vec<Array>) -> Program {
    Program::compile(Rules { field_count: 2, arrays, moves, terminal_payoff: None }).unwrap()
}

fn compile_operator(operator: Operator, operands: &[Operand], arrays: Vec<Array>) -> Program {
    let terminal_payoff = Some(vec![Compute(2, operator, operands.to_vec()), Return(Variable(2))]);
    Program::compile(Rules { field_count: 2, arrays, moves: Vec::new(), terminal_payoff }).unwrap()
}

fn create_move(successor: [u32; 2], gain: Operand) -> Statement {
    Statement::Move(Move { successor: successor.map(Variable).to_vec(), gain, again: Constant(0) })
}

/// A loop of variable 2 from 1 up to `stop`, on line 7.
fn create_loop(stop: i64, body: Vec<Statement>) -> Statement {
    Statement::For {
        variable: 2,
        start: Constant(1),
        stop: Constant(stop),
        step: 1,
        line: Some(7),
        body,
    }
}

/// Compares `operator` with `reference`, for a variable and for a constant second operand.
fn check_operator(operator: Operator, reference: fn(i128, i128) -> Option<i128>) {
    let general = compile_operator(operator, &[Variable(0), Variable(1)], Vec::new());
    for b in OPERANDS {
        let specialized = compile_operator(operator, &[Variable(0), Constant(b)], Vec::new());
        for a in OPERANDS {
            let exact = reference(a.into(), b.into());
            let expected = Some(exact.and_then(|exact| i64::try_from(exact).ok()).ok_or(Fault));
            for program in [&general, &specialized] {
                assert_eq!(
                    program.compute_terminal_payoff(&[a, b]),
                    expected,
                    "{operator:?} {a} {b}"
                );
            }
        }
    }
}

fn divide_floor(a: i128, b: i128) -> Option<i128> {
    (a * b.signum()).checked_div_euclid(b.abs())
}

#[test]
fn arithmetic_is_exact_or_faults() {
    check_operator(Operator::Add, i128::checked_add);
    check_operator(Operator::Subtract, i128::checked_sub);
    check_operator(Operator::Multiply, i128::checked_mul);
}

#[test]
fn division_rounds_down() {
    check_operator(Operator::FloorDivide, divide_floor);
    check_operator(Operator::Modulo, |a, b| Some(a - b * divide_floor(a, b)?));
    for divisor in [Variable(1), Constant(-1)] {
        let program = compile_operator(Operator::FloorDivide, &[Variable(0), divisor], Vec::new());
        assert_eq!(program.compute_terminal_payoff(&[i64::MIN, -1]), Some(Err(Fault)));
    }
}

#[test]
fn shifts_check_their_counts() {
    check_operator(Operator::ShiftLeft, |a, b| (0..64).contains(&b).then(|| a << b));
    check_operator(Operator::ShiftRight, |a, b| (b >= 0).then(|| a >> b.min(127)));
}

#[test]
fn indexes_count_from_the_end_and_fault_on_a_negative_length() {
    check_operator(Operator::Index, |a, b| (-b..b).contains(&a).then(|| a.rem_euclid(b)));
}

#[test]
fn loads_check_their_indexes() {
    let array = Array::from_bytes(vec![1, 255], 1, true).unwrap();
    let program = compile_operator(Operator::Load(0), &[Variable(0)], vec![array]);
    let results = [-1, 0, 1, 2].map(|index| program.compute_terminal_payoff(&[index, 0]).unwrap());
    assert_eq!(results, [Err(Fault), Ok(1), Ok(-1), Err(Fault)]);
}

#[test]
fn maximum_splits_a_scored_range_into_pieces() {
    let squares = Array::from_integers((0..20).map(|index| Some(index * index))).unwrap();
    let body = vec![
        Compute(3, Operator::Add, vec![Variable(0), Variable(2)]),
        Compute(4, Operator::Maximum, vec![Variable(1), Variable(2)]),
        Compute(5, Operator::Load(0), vec![Variable(3)]),
        Compute(6, Operator::Load(0), vec![Variable(0)]),
        Compute(7, Operator::Subtract, vec![Variable(5), Variable(6)]),
        create_move([3, 4], Variable(7)),
    ];
    let program = compile_moves(vec![create_loop(9, body)], vec![squares]);
    let expected = vec![
        Call::Range { first: vec![3, 3], step: vec![1, 0], length: 3, gain: -4, gain_index: 1 },
        Call::Range { first: vec![6, 4], step: vec![1, 1], length: 5, gain: -4, gain_index: 1 },
    ];
    assert_eq!(record_moves(&program, [2, 3], 9), (expected, Ok(())));
    assert_eq!(program.compute_successor_gain(0, &[6, 4]), Ok(0));
    assert_eq!(program.compute_successor_gain(1, &[6, 4]), Ok(36));
}

#[test]
fn range_exits_to_a_label_that_exceeds_every_variable() {
    let body = vec![
        Compute(3, Operator::Less, vec![Variable(0), Variable(2)]),
        Statement::If(Variable(3), vec![Statement::Exit(4)], Vec::new()),
        create_move([2, 1], Constant(0)),
    ];
    let block = Statement::Block(4, vec![create_loop(9, body), create_move([0, 1], Constant(1))]);
    let program = compile_moves(vec![block], Vec::new());
    let range =
        Call::Range { first: vec![1, 5], step: vec![1, 0], length: 3, gain: 0, gain_index: 0 };
    assert_eq!(record_moves(&program, [3, 5], 9), (vec![range], Ok(())));
}

#[test]
fn nonlinear_loop_gives_single_moves_until_break() {
    let square = Compute(3, Operator::Multiply, vec![Variable(2), Variable(2)]);
    let body = vec![square, create_move([3, 1], Variable(2))];
    let program = compile_moves(vec![create_loop(9, body)], Vec::new());
    let expected = vec![Call::Move(vec![1, 5], 1), Call::Move(vec![4, 5], 2)];
    assert_eq!(record_moves(&program, [0, 5], 2), (expected, Ok(())));
    assert!(!program.has_ranges());
    assert_eq!(program.loop_notes()[0].line, 7);
}

#[test]
fn endless_loop_polls_until_break() {
    let moves = vec![Statement::Parts(Vec::new()), Statement::Loop(Vec::new())];
    let terminal_payoff = Some(vec![Statement::Loop(Vec::new())]);
    let rules = Rules { field_count: 2, arrays: Vec::new(), moves, terminal_payoff };
    let program = Program::compile(rules).unwrap();
    let expected = vec![Call::Parts(Vec::new()), Call::Poll, Call::Poll];
    // Another thread runs the program, which requires it to be `Send` and `Sync`.
    let program = std::sync::Arc::new(program);
    let shared = program.clone();
    let result = std::thread::spawn(move || record_moves(&shared, [0, 0], 3)).join().unwrap();
    assert_eq!(result, (expected, Err(Fault)));
    assert_eq!(program.compute_terminal_payoff(&[0, 0]), Some(Err(Fault)));
}

#[test]
fn malformed_statements_are_errors() {
    for statement in [
        Compute(2, Operator::Add, vec![Variable(0)]),
        Compute(2, Operator::Load(0), vec![Variable(0)]),
        Statement::Exit(3),
        create_move([0, 1], Constant(0)),
    ] {
        let rules = Rules { field_count: 1, moves: vec![statement], ..Rules::default() };
        assert!(Program::compile(rules).is_err());
    }
}
