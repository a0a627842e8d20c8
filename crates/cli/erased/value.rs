//! States and moves of any type.

use std::{
    any::{Any, type_name},
    fmt::{self, Debug},
    hash::{Hash, Hasher},
};

/// Defines `$name`, a box for any type with the `$bounds`. `$object` is their object-safe form, and has
/// the `$supertraits`.
macro_rules! define_erased_value {
    ($(#[$doc:meta])* $name:ident: [$($bounds:tt)*], $object:ident: [$($supertraits:tt)*]) => {
        trait $object: Any + Debug + $($supertraits)* {
            fn clone_value(&self) -> $name;
            fn is_equal(&self, other: &$name) -> bool;
        }

        impl<T: Clone + Debug + 'static + $($bounds)*> $object for T {
            fn clone_value(&self) -> $name {
                $name::new(self.clone())
            }

            fn is_equal(&self, other: &$name) -> bool {
                other.downcast_ref() == Some(self)
            }
        }

        $(#[$doc])*
        pub struct $name(Box<dyn $object>);

        impl $name {
            /// Erases the type of `value`.
            pub fn new<T: Clone + Debug + 'static + $($bounds)*>(value: T) -> Self {
                Self(Box::new(value))
            }

            /// The value, if its type is `T`.
            pub fn downcast_ref<T: 'static>(&self) -> Option<&T> {
                (&*self.0 as &dyn Any).downcast_ref()
            }

            pub(crate) fn expect_type<T: 'static>(&self) -> &T {
                self.downcast_ref().unwrap_or_else(|| panic_on_type(self, type_name::<T>()))
            }
        }

        impl Clone for $name {
            fn clone(&self) -> Self {
                $object::clone_value(&*self.0)
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                $object::is_equal(&*self.0, other)
            }
        }

        impl Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

define_erased_value! {
    /// A state of an [`AnyGame`](super::AnyGame). It compares, hashes and prints as the state within.
    AnyState: [Eq + Hash + Send + Sync], DynState: [DynHash + Send + Sync]
}

define_erased_value! {
    /// A move of an [`AnyGame`](super::AnyGame). It compares and prints as the move within.
    AnyMove: [PartialEq], DynMove: []
}

trait DynHash {
    fn write_hash(&self, hasher: &mut dyn Hasher);
}

impl<T: Hash> DynHash for T {
    fn write_hash(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl AnyState {
    pub(super) fn expect_type_mut<S: 'static>(&mut self) -> &mut S {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect("the state is of another game")
    }
}

impl Eq for AnyState {}

impl Hash for AnyState {
    // The core estimates a state's memory from what it hashes, so nothing is added or digested.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (*self.0).write_hash(hasher);
    }
}

#[cold]
fn panic_on_type(value: &dyn Debug, expected_type: &str) -> ! {
    panic!("{value:?} is of another game: expected the type {expected_type}")
}
