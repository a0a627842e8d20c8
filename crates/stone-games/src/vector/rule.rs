//! The rules of a vector game, as checked data.

use std::{fmt, str::FromStr};

use super::Vector;
use crate::{
    SetupError,
    counts::{parse_count, split_list, strip_brackets},
};

/// One kind of move in a [`VectorGame`](crate::VectorGame), parsed from text: `1,2` takes exactly 1
/// from the first heap and 2 from the second, and `k,2k` takes any positive multiple of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorRule {
    /// It is not zero.
    pub(super) step: Vector,
    /// Whether a move may take any multiple of `step`.
    pub(super) is_ray: bool,
}

impl VectorRule {
    /// The number of heaps that the rule has an amount for.
    pub fn count_heaps(&self) -> usize {
        self.step.len()
    }

    /// The largest multiple of `step` that a move may take from `heaps`, or 0 if there is no move.
    #[inline]
    pub(super) fn get_max_multiple(&self, heaps: &Vector) -> u64 {
        if !self.is_ray {
            return heaps.dominates(&self.step).into();
        }
        let pairs = heaps.components.iter().zip(&self.step.components);
        pairs.filter_map(|(heap, &step)| heap.checked_div(step)).min().unwrap_or(0)
    }

    /// `step` times `multiple`, which must not overflow.
    #[inline]
    pub(super) fn scale_step(&self, multiple: u64) -> Vector {
        Vector { components: self.step.components.map(|step| step * multiple), ..self.step }
    }

    /// The result of the largest move from `heaps`, and its multiple of `step`.
    #[inline]
    pub(super) fn find_line_start(&self, heaps: &Vector) -> (Vector, u64) {
        let multiple = self.get_max_multiple(heaps);
        (heaps.combine_with(self.scale_step(multiple), u64::saturating_sub), multiple)
    }

    pub(super) fn allows_take(&self, take: &Vector) -> bool {
        let multiple = self.get_max_multiple(take);
        multiple > 0 && self.scale_step(multiple) == *take
    }

    /// Whether the two steps have the same direction, so that the rules may allow the same move.
    pub(super) fn is_parallel_to(&self, other: &Self) -> bool {
        let pairs =
            || self.step.iter().zip(&*other.step).map(|(&a, &b)| (u128::from(a), u128::from(b)));
        pairs().all(|(a, b)| pairs().all(|(c, d)| a * d == b * c))
    }
}

impl fmt::Display for VectorRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format_component = |&component: &u64| match (component, self.is_ray) {
            (0, _) | (_, false) => component.to_string(),
            (1, true) => "k".into(),
            (_, true) => format!("{component}k"),
        };
        f.write_str(&self.step.iter().map(format_component).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for VectorRule {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let (mut components, mut is_ray, mut is_fixed) = (Vec::new(), false, false);
        for item in split_list(strip_brackets(text)) {
            let coefficient = item.strip_suffix(['k', 'K']);
            let component = match coefficient {
                Some("") => Ok(1),
                Some(digits) => parse_count(digits.strip_suffix('*').unwrap_or(digits)),
                None => parse_count(item),
            };
            let component = component.map_err(|_| {
                SetupError::Rule("expected an amount below 2^64 for each heap, such as 1,2 or k,2k")
            })?;
            is_ray |= component > 0 && coefficient.is_some();
            is_fixed |= component > 0 && coefficient.is_none();
            components.push(component);
        }
        match (is_ray, is_fixed) {
            (false, false) => Err(SetupError::Rule("a move must take at least 1 from some heap")),
            (true, true) => Err(SetupError::Rule(
                "either every nonzero amount is a multiple of k, as in k,2k, or none is, as in 1,2",
            )),
            _ => Ok(Self { step: Vector::new(&components)?, is_ray }),
        }
    }
}

/// All that defines a vector game.
#[derive(Clone, Debug)]
pub(super) struct VectorRules {
    pub(super) list: Vec<VectorRule>,
    /// For each rule, the earlier rules that may allow the same moves.
    pub(super) parallel_rules: Vec<Vec<VectorRule>>,
    pub(super) heaps: Vector,
    pub(super) is_misere: bool,
}

impl VectorRules {
    pub(super) fn new(list: Vec<VectorRule>, heaps: Vector) -> Self {
        let list_parallel_rules = |(index, rule): (usize, &VectorRule)| {
            list[..index].iter().copied().filter(|earlier| earlier.is_parallel_to(rule)).collect()
        };
        let parallel_rules = list.iter().enumerate().map(list_parallel_rules).collect();
        Self { list, parallel_rules, heaps, is_misere: false }
    }

    #[inline]
    pub(super) fn iter_all_moves(&self, heaps: &Vector) -> impl Iterator<Item = Vector> {
        self.iter_moves(|_, rule| (0..rule.get_max_multiple(heaps)).rev().map(|index| index + 1))
    }

    /// The distinct moves with the multiples that `list_multiples` gives for each rule and its index.
    #[inline]
    pub(super) fn iter_moves<I: IntoIterator<Item = u64>>(
        &self,
        list_multiples: impl Fn(usize, &VectorRule) -> I,
    ) -> impl Iterator<Item = Vector> {
        let rules = self.list.iter().zip(&self.parallel_rules).enumerate();
        rules.flat_map(move |(index, (rule, parallel_rules))| {
            let takes =
                list_multiples(index, rule).into_iter().map(|multiple| rule.scale_step(multiple));
            takes.filter(|take| !parallel_rules.iter().any(|earlier| earlier.allows_take(take)))
        })
    }
}
