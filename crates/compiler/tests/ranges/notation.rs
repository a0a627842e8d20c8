//! Translates a prefix notation to the IR, so that a test program is one readable string.
//!
//! The fields are `a`, `b` and `c`. An expression is an integer, a variable or `(operator operands…)`,
//! and `(prefix index)` reads the array of that name after an `Index` check. The statements are:
//!
//! - `(for variable start stop step statements…)`, `(break)` and `(continue)`
//! - `(if condition statement)`, with an optional second statement, and `(do statements…)`
//! - `(move a b c gain)`, with an optional `again` flag
//! - `(set variable expression)` and `(fault)`

use std::iter::Peekable;
use std::str::SplitWhitespace;

use stone_compiler::Operand::{Constant, Variable};
use stone_compiler::{Array, Label, Move, Operand, Operator, Rules, Statement};

/// The line of every loop.
pub const LOOP_LINE: u32 = 7;
const ARRAY_NAMES: [&str; 3] = ["prefix", "digits", "signed"];
/// `prefix` is sorted. `digits` is in `0..=9` and `signed` in `-3..=4`, and both have their extremes
/// only at inner indexes, which a check of the first and the last iteration misses.
pub const ARRAYS: [[i64; 20]; 3] = [
    [0, 2, 9, 10, 14, 23, 25, 31, 36, 39, 47, 48, 55, 59, 68, 70, 76, 81, 84, 92],
    [3, 1, 4, 0, 5, 9, 2, 6, 5, 3, 5, 8, 7, 2, 3, 8, 4, 6, 2, 6],
    [1, 2, 0, -3, 1, 4, 2, 3, 0, 1, 2, 1, -1, 2, -2, 3, 1, 0, 2, 1],
];

pub fn parse_rules(source: &str) -> Rules {
    let source = format!("{source})").replace('(', " ( ").replace(')', " ) ");
    let tokens = source.split_whitespace().peekable();
    let mut parser = Parser { tokens, names: vec!["a", "b", "c"], loops: Vec::new() };
    let moves = parser.parse_body();
    assert_eq!(parser.tokens.collect::<Vec<_>>(), [")"], "unbalanced parentheses in {source}");
    let arrays = ARRAYS.map(|array| Array::from_integers(array.into_iter().map(Some)).unwrap());
    Rules { field_count: 3, arrays: arrays.into(), moves, terminal_payoff: None }
}

struct Parser<'a> {
    tokens: Peekable<SplitWhitespace<'a>>,
    /// The name of each variable and label, which is empty for a generated one.
    names: Vec<&'a str>,
    /// The targets of `break` and `continue` in each enclosing loop.
    loops: Vec<[Label; 2]>,
}

impl<'a> Parser<'a> {
    fn read_token(&mut self) -> &'a str {
        self.tokens.next().unwrap()
    }

    fn is_at_list_end(&mut self) -> bool {
        self.tokens.peek() == Some(&")")
    }

    fn allocate_id(&mut self, name: &'a str) -> u32 {
        self.names.push(name);
        self.names.len() as u32 - 1
    }

    fn parse_variable(&mut self) -> u32 {
        let name = self.read_token();
        let index = self.names.iter().position(|&known| known == name);
        index.map_or_else(|| self.allocate_id(name), |index| index as u32)
    }

    fn parse_body(&mut self) -> Vec<Statement> {
        let mut code = Vec::new();
        while !self.is_at_list_end() {
            self.parse_statement(&mut code);
        }
        code
    }

    fn parse_statement(&mut self, code: &mut Vec<Statement>) {
        assert_eq!(self.read_token(), "(");
        match self.read_token() {
            "for" => {
                let variable = self.parse_variable();
                let [start, stop] = [(); 2].map(|()| self.parse_expression(code));
                let step = self.read_token().parse().unwrap();
                let labels = [(); 2].map(|()| self.allocate_id(""));
                self.loops.push(labels);
                let body = vec![Statement::Block(labels[1], self.parse_body())];
                self.loops.pop();
                let line = Some(LOOP_LINE);
                let statement = Statement::For { variable, start, stop, step, line, body };
                code.push(Statement::Block(labels[0], vec![statement]));
            }
            "break" => code.push(Statement::Exit(self.loops.last().unwrap()[0])),
            "continue" => code.push(Statement::Exit(self.loops.last().unwrap()[1])),
            "if" => {
                let condition = self.parse_expression(code);
                let mut then = Vec::new();
                self.parse_statement(&mut then);
                code.push(Statement::If(condition, then, self.parse_body()));
            }
            "do" => code.extend(self.parse_body()),
            "move" => {
                let operands = self.parse_operands(code);
                let again = operands.get(4).copied().unwrap_or(Constant(0));
                let successor = operands[..3].to_vec();
                code.push(Statement::Move(Move { successor, gain: operands[3], again }));
            }
            "set" => {
                let target = self.parse_variable();
                let operands = self.parse_operands(code);
                code.push(Statement::Compute(target, Operator::Copy, operands));
            }
            "fault" => code.push(Statement::Fault),
            keyword => panic!("unknown statement {keyword}"),
        }
        assert_eq!(self.read_token(), ")");
    }

    fn parse_operands(&mut self, code: &mut Vec<Statement>) -> Vec<Operand> {
        let mut operands = Vec::new();
        while !self.is_at_list_end() {
            operands.push(self.parse_expression(code));
        }
        operands
    }

    fn parse_expression(&mut self, code: &mut Vec<Statement>) -> Operand {
        if self.tokens.next_if_eq(&"(").is_none() {
            let Ok(value) = self.tokens.peek().unwrap().parse() else {
                return Variable(self.parse_variable());
            };
            self.read_token();
            return Constant(value);
        }
        let name = self.read_token();
        let mut operands = self.parse_operands(code);
        self.read_token();
        let mut emit_operation = |operator, operands| {
            let target = self.allocate_id("");
            code.push(Statement::Compute(target, operator, operands));
            Variable(target)
        };
        let Some(array) = ARRAY_NAMES.iter().position(|&known| known == name) else {
            return emit_operation(parse_operator(name), operands);
        };
        operands.push(Constant(ARRAYS[array].len() as i64));
        let index = emit_operation(Operator::Index, operands);
        emit_operation(Operator::Load(array), vec![index])
    }
}

fn parse_operator(name: &str) -> Operator {
    match name {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::FloorDivide,
        "%" => Operator::Modulo,
        "**" => Operator::Power,
        "<<" => Operator::ShiftLeft,
        ">>" => Operator::ShiftRight,
        "^" => Operator::Xor,
        "min" => Operator::Minimum,
        "max" => Operator::Maximum,
        "<" => Operator::Less,
        "<=" => Operator::LessEqual,
        "==" => Operator::Equal,
        "!=" => Operator::NotEqual,
        "select" => Operator::Select,
        "sqrt" => Operator::SquareRoot,
        "index" => Operator::Index,
        "check" => Operator::Check,
        _ => panic!("unknown operator {name}"),
    }
}
