//! States and moves of any type.

use std::{
    any::{Any, type_name},
    fmt::{self, Debug},
    hash::{Hash, Hasher},
};

trait DynState: Any + Debug + Send + Sync {
    fn clone_state(&self) -> AnyState;
    fn is_equal(&self, other: &AnyState) -> bool;
    fn write_hash(&self, hasher: &mut dyn Hasher);
}

impl<S: Clone + Eq + Hash + Debug + Send + Sync + 'static> DynState for S {
    fn clone_state(&self) -> AnyState {
        AnyState::new(self.clone())
    }

    fn is_equal(&self, other: &AnyState) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn write_hash(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

/// A state of an [`AnyGame`](super::AnyGame). It compares, hashes and prints as the state within.
pub struct AnyState(Box<dyn DynState>);

impl AnyState {
    /// Erases the type of `state`.
    pub fn new<S: Clone + Eq + Hash + Debug + Send + Sync + 'static>(state: S) -> Self {
        Self(Box::new(state))
    }

    /// The state, if its type is `S`.
    pub fn downcast_ref<S: 'static>(&self) -> Option<&S> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    pub(crate) fn expect_type<S: 'static>(&self) -> &S {
        self.downcast_ref().unwrap_or_else(|| panic_on_type(self, type_name::<S>()))
    }

    pub(super) fn expect_type_mut<S: 'static>(&mut self) -> &mut S {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect("the state is of another game")
    }
}

impl Clone for AnyState {
    fn clone(&self) -> Self {
        (*self.0).clone_state()
    }
}

impl PartialEq for AnyState {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).is_equal(other)
    }
}

impl Eq for AnyState {}

impl Hash for AnyState {
    // The core estimates a state's memory from what it hashes, so nothing is added or digested.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (*self.0).write_hash(hasher);
    }
}

impl Debug for AnyState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

trait DynMove: Any + Debug {
    fn clone_move(&self) -> AnyMove;
    fn is_equal_move(&self, other: &AnyMove) -> bool;
}

impl<M: Clone + PartialEq + Debug + 'static> DynMove for M {
    fn clone_move(&self) -> AnyMove {
        AnyMove::new(self.clone())
    }

    fn is_equal_move(&self, other: &AnyMove) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A move of an [`AnyGame`](super::AnyGame). It compares and prints as the move within.
pub struct AnyMove(Box<dyn DynMove>);

impl AnyMove {
    /// Erases the type of `mv`.
    pub fn new<M: Clone + PartialEq + Debug + 'static>(mv: M) -> Self {
        Self(Box::new(mv))
    }

    /// The move, if its type is `M`.
    pub fn downcast_ref<M: 'static>(&self) -> Option<&M> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    pub(crate) fn expect_type<M: 'static>(&self) -> &M {
        self.downcast_ref().unwrap_or_else(|| panic_on_type(self, type_name::<M>()))
    }
}

impl Clone for AnyMove {
    fn clone(&self) -> Self {
        (*self.0).clone_move()
    }
}

impl PartialEq for AnyMove {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).is_equal_move(other)
    }
}

impl Debug for AnyMove {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cold]
fn panic_on_type(value: &dyn Debug, expected_type: &str) -> ! {
    panic!("{value:?} is of another game: expected the type {expected_type}")
}
