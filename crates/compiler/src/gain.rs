//! Splits the gain of a range into an invariant part and a function of the successor.
//!
//! Every value is a linear form over terms, and each field of the successor gives one equation
//! between them. Gaussian elimination with unit pivots substitutes fields for terms. For example,
//! the successor `i + x` turns `prefix[i + x] - prefix[i]` into `prefix[field 0]` and the invariant
//! `-prefix[i]`. The cost is polynomial in the size of the forms, which is bounded.

use std::collections::BTreeMap;

use crate::emitter::{Emitter, ONE, ZERO};
use crate::ir::{Operand, Operator, Statement, Variable};

/// A value that is not a linear combination of others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Term {
    One,
    /// A field of the successor.
    Field(u32),
    Variable(Variable),
    Apply(Operator, Vec<Form>),
}

/// A sum of terms with coefficients that are not 0. Equal sums have equal representations.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Form(pub BTreeMap<Term, i64>);

impl From<Term> for Form {
    fn from(term: Term) -> Self {
        Self(BTreeMap::from([(term, 1)]))
    }
}

impl Form {
    pub fn from_constant(value: i64) -> Self {
        Self((value != 0).then_some((Term::One, value)).into_iter().collect())
    }

    /// Returns `self + factor * other`, or `None` if a coefficient overflows.
    pub fn add_scaled(mut self, other: &Self, factor: i64) -> Option<Self> {
        for (term, coefficient) in &other.0 {
            let sum = self.0.entry(term.clone()).or_default();
            *sum = sum.checked_add(coefficient.checked_mul(factor)?)?;
        }
        self.0.retain(|_, coefficient| *coefficient != 0);
        Some(self)
    }

    /// Counts the terms at every depth.
    pub fn count_terms(&self) -> usize {
        let count_inner = |term: &Term| match term {
            Term::Apply(_, forms) => forms.iter().map(Self::count_terms).sum(),
            _ => 0,
        };
        self.0.len() + self.0.keys().map(count_inner).sum::<usize>()
    }

    /// Builds the function that returns this form, whose only inputs are fields.
    pub fn build_function(&self, field_count: usize) -> Vec<Statement> {
        let mut emitter = Emitter::new(field_count as u32);
        let result = self.emit(&mut emitter);
        emitter.code.push(Statement::Return(result));
        emitter.code
    }

    fn emit(&self, emitter: &mut Emitter) -> Operand {
        self.0.iter().fold(ZERO, |sum, (term, &coefficient)| {
            let value = match term {
                Term::One => ONE,
                Term::Field(index) | Term::Variable(index) => Operand::Variable(*index),
                Term::Apply(operator, forms) => {
                    let operands: Vec<_> = forms.iter().map(|form| form.emit(emitter)).collect();
                    emitter.compute(*operator, &operands)
                }
            };
            emitter.add_product(sum, value, Operand::Constant(coefficient))
        })
    }
}

/// A form that equals 0, in which `pivot` has the coefficient 1 or -1.
struct Equation {
    pivot: Term,
    form: Form,
}

/// Returns the invariant part of `gain` and its function of the fields, if it has such a split.
pub(crate) fn split_gain(
    gain: &Form,
    successor: &[&Form],
    is_invariant: impl Fn(&Term) -> bool,
) -> Option<(Form, Form)> {
    let mut equations = Vec::new();
    for (index, &field) in (0..).zip(successor) {
        let form = field.clone().add_scaled(&Term::Field(index).into(), -1)?;
        let form = eliminate_pivots(form, &equations)?;
        let candidates = form.0.iter().filter(|(term, coefficient)| {
            matches!(coefficient, 1 | -1) && !matches!(term, Term::One | Term::Field(_))
        });
        if let Some(pivot) = candidates.map(|(term, _)| term).min_by_key(|term| is_invariant(term))
        {
            equations.push(Equation { pivot: pivot.clone(), form });
        }
    }
    let varying = equations.iter().filter(|equation| !is_invariant(&equation.pivot));
    let terms = eliminate_pivots(gain.clone(), varying)?.0.into_iter();
    let (invariant, rest) = terms.partition(|(term, _)| is_invariant(term));
    Some((Form(invariant), express_in_fields(Form(rest), &equations)?))
}

fn eliminate_pivots<'a>(
    form: Form,
    equations: impl IntoIterator<Item = &'a Equation>,
) -> Option<Form> {
    equations.into_iter().try_fold(form, |form, equation| match form.0.get(&equation.pivot) {
        Some(coefficient) => {
            let factor = coefficient.checked_mul(-equation.form.0[&equation.pivot])?;
            form.add_scaled(&equation.form, factor)
        }
        None => Some(form),
    })
}

fn express_in_fields(form: Form, equations: &[Equation]) -> Option<Form> {
    // Substitution can reintroduce a term inside its own operands, so the depth is bounded.
    fn express(form: Form, equations: &[Equation], depth: usize) -> Option<Form> {
        let mut result = Form::default();
        for (term, coefficient) in eliminate_pivots(form, equations)?.0 {
            let term = match term {
                Term::Variable(_) => return None,
                Term::Apply(operator, forms) => {
                    let depth = depth.checked_sub(1)?;
                    let forms = forms.into_iter().map(|form| express(form, equations, depth));
                    Term::Apply(operator, forms.collect::<Option<_>>()?)
                }
                Term::One | Term::Field(_) => term,
            };
            result = result.add_scaled(&term.into(), coefficient)?;
        }
        Some(result)
    }
    express(form, equations, 16)
}
