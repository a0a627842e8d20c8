//! The rules of a sum of independent components.

use std::{fmt, hash::Hash};

use super::ZeroSumGame;

/// A move in a sum of components. It prints as `component -> [parts]`.
#[derive(Clone, PartialEq, Eq)]
pub struct ComponentMove<C> {
    /// The component that the move changes.
    pub component: C,
    /// What it becomes.
    pub parts: Vec<C>,
}

impl<C: Clone + Ord> ComponentMove<C> {
    /// The sorted components that this move leaves of `components`.
    pub fn replace_component(&self, components: &[C]) -> Vec<C> {
        let mut next = [components, &self.parts].concat();
        if let Some(index) = components.iter().position(|component| *component == self.component) {
            next.remove(index);
        }
        next.sort();
        next
    }
}

impl<C: fmt::Debug> fmt::Debug for ComponentMove<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} -> {:?}", self.component, self.parts)
    }
}

/// A game under normal play whose state is a sorted list of components, and whose moves are the
/// options of each distinct one. [`ImpartialGame`](crate::ImpartialGame) implements it.
pub trait ComponentRules:
    ZeroSumGame<State = Vec<Self::Component>, Move = ComponentMove<Self::Component>>
{
    /// An independent part of a state.
    type Component: Clone + Ord + Hash + fmt::Debug + Send + Sync;
    /// What one move leaves of a component.
    type Parts: IntoIterator<Item = Self::Component>;

    /// The parts that each move leaves of `component`.
    fn list_options(&self, component: &Self::Component) -> impl Iterator<Item = Self::Parts>;

    /// The moves of the sum of `components`. Equal neighbours give theirs once.
    fn list_sum_moves(&self, components: &[Self::Component]) -> impl Iterator<Item = Self::Move> {
        components.chunk_by(PartialEq::eq).flat_map(|equal| self.list_component_moves(&equal[0]))
    }

    /// The options of one `part`, as moves of the sum.
    fn list_component_moves(&self, part: &Self::Component) -> impl Iterator<Item = Self::Move> {
        let options = self.list_options(part).map(Vec::from_iter);
        options.map(|parts| ComponentMove { component: part.clone(), parts })
    }
}
