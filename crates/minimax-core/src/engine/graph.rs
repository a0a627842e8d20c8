//! The states and moves that an engine walks: those of a game, or of the components of a sum.

use std::{fmt::Debug, hash::Hash};

use crate::{Bytes, Error, Transition, ZeroSumGame, budget::estimate_owned_bytes};

pub(super) trait Graph {
    type State: Clone + Eq + Hash + Debug;
    type Move;
    /// A move, with its successor.
    type Edge;

    fn list_moves(&self, state: &Self::State) -> impl Iterator<Item = Self::Move>;

    /// A boxed error keeps the move loops small.
    fn make_edge(&self, state: &Self::State, mv: Self::Move) -> Result<Self::Edge, Box<Error>>;

    /// The successor that `edge` waits for.
    fn get_successor(edge: &Self::Edge) -> &Self::State;

    /// The memory that `edge` owns. It must not change while the edge is queued.
    #[inline(always)]
    fn estimate_edge_bytes(edge: &Self::Edge) -> Bytes {
        estimate_owned_bytes(Self::get_successor(edge))
    }

    /// A move from `state` to `successor`, for the error about a cycle.
    fn find_move(&self, state: &Self::State, successor: &Self::State) -> Option<impl Debug>;
}

impl<G: ZeroSumGame> Graph for G {
    type State = G::State;
    type Move = G::Move;
    type Edge = Transition<G::State>;

    #[inline(always)]
    fn list_moves(&self, state: &G::State) -> impl Iterator<Item = G::Move> {
        self.moves(state)
    }

    #[inline(always)]
    fn make_edge(&self, state: &G::State, mv: G::Move) -> Result<Self::Edge, Box<Error>> {
        let edge = self.apply_move(state, mv);
        self.check_transition(state, &edge)?;
        Ok(edge)
    }

    #[inline(always)]
    fn get_successor(edge: &Self::Edge) -> &G::State {
        &edge.next
    }

    fn find_move(&self, state: &G::State, successor: &G::State) -> Option<impl Debug> {
        self.moves(state).find(|mv| self.transition(state, mv).next == *successor)
    }
}
