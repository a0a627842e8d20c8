//! Builds IR for the analysis, and folds constants on the way.

use crate::ir::Operand::Constant;
use crate::ir::{Operand, Operator, Statement, Variable};

pub(crate) const ZERO: Operand = Constant(0);
pub(crate) const ONE: Operand = Constant(1);

/// A list of statements under construction.
pub(crate) struct Emitter {
    pub code: Vec<Statement>,
    next_id: u32,
}

impl Emitter {
    /// `next_id` exceeds every variable and label in use.
    pub fn new(next_id: u32) -> Self {
        Self { code: Vec::new(), next_id }
    }

    /// Returns an unused variable or label.
    pub fn allocate_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    pub fn assign(&mut self, target: Variable, value: Operand) {
        self.code.push(Statement::Compute(target, Operator::Copy, vec![value]));
    }

    pub fn compute(&mut self, operator: Operator, operands: &[Operand]) -> Operand {
        fold_constants(operator, operands).unwrap_or_else(|| {
            let target = self.allocate_id();
            self.code.push(Statement::Compute(target, operator, operands.to_vec()));
            Operand::Variable(target)
        })
    }

    pub fn subtract(&mut self, left: Operand, right: Operand) -> Operand {
        self.compute(Operator::Subtract, &[left, right])
    }

    /// Computes `base + left * right`.
    pub fn add_product(&mut self, base: Operand, left: Operand, right: Operand) -> Operand {
        if right == Constant(-1) {
            return self.subtract(base, left);
        }
        let product = self.compute(Operator::Multiply, &[left, right]);
        self.compute(Operator::Add, &[base, product])
    }

    /// Returns the statements that `build` emits, instead of appending them.
    pub fn collect(&mut self, build: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.code);
        build(self);
        std::mem::replace(&mut self.code, outer)
    }

    /// Emits a branch. `build` is called with `true` and with `false` for its two bodies.
    pub fn branch(&mut self, condition: Operand, mut build: impl FnMut(&mut Self, bool)) {
        if let Constant(value) = condition {
            return build(self, value != 0);
        }
        let then = self.collect(|emitter| build(emitter, true));
        let otherwise = self.collect(|emitter| build(emitter, false));
        self.code.push(Statement::If(condition, then, otherwise));
    }
}

fn fold_constants(operator: Operator, operands: &[Operand]) -> Option<Operand> {
    use Operator::*;
    Some(match (operator, operands) {
        (Add, &[Constant(a), Constant(b)]) => Constant(a.checked_add(b)?),
        (Subtract, &[Constant(a), Constant(b)]) => Constant(a.checked_sub(b)?),
        (Multiply, &[Constant(a), Constant(b)]) => Constant(a.checked_mul(b)?),
        (Less, &[Constant(a), Constant(b)]) => Constant((a < b).into()),
        (Equal, &[Constant(a), Constant(b)]) => Constant((a == b).into()),
        (NotEqual, &[Constant(a), Constant(b)]) => Constant((a != b).into()),
        (Multiply, &[ZERO, _] | &[_, ZERO]) => ZERO,
        (Add | Subtract, &[a, ZERO]) | (Add, &[ZERO, a]) => a,
        (Multiply | FloorDivide, &[a, ONE]) | (Multiply, &[ONE, a]) => a,
        (Select, &[Constant(condition), a, b]) => [b, a][usize::from(condition != 0)],
        (Select, &[_, a, b]) if a == b => a,
        _ => return None,
    })
}
