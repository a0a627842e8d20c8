//! Finds which variables are read, by counting reads without regard to control flow. That is
//! precise enough when a front end uses a new variable for each value.

use std::collections::{HashMap, HashSet};

use crate::ir::{Operand, Operator, Statement, Variable, list_statements};

/// Counts the reads of each variable in `statements`.
pub(crate) fn count_reads(statements: &[&Statement]) -> HashMap<Variable, usize> {
    let mut counts = HashMap::new();
    for operand in statements.iter().flat_map(|statement| statement.list_operands()) {
        if let Operand::Variable(variable) = operand {
            *counts.entry(variable).or_default() += 1;
        }
    }
    counts
}

/// Removes the copies whose values reach only other such copies. They would make a loop appear to
/// carry a value between its iterations.
pub(crate) fn remove_dead_copies(body: &mut Vec<Statement>) {
    let mut sources: HashMap<Variable, Vec<Operand>> = HashMap::new();
    let mut pending = Vec::new();
    for statement in list_statements(body) {
        match statement {
            Statement::Compute(target, Operator::Copy, operands) => {
                sources.entry(*target).or_default().extend(operands);
            }
            _ => pending.extend(statement.list_operands()),
        }
    }
    while let Some(operand) = pending.pop() {
        if let Operand::Variable(variable) = operand {
            pending.extend(sources.remove(&variable).unwrap_or_default());
        }
    }
    remove_copies(body, &sources.into_keys().collect());
}

fn remove_copies(body: &mut Vec<Statement>, targets: &HashSet<Variable>) {
    body.retain(|statement| {
        !matches!(statement, Statement::Compute(target, Operator::Copy, _) if targets.contains(target))
    });
    for inner in body.iter_mut().flat_map(Statement::bodies_mut) {
        remove_copies(inner, targets);
    }
}
