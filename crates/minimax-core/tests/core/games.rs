//! Games for the tests.

use std::{
    fmt::Debug,
    hash::Hash,
    ops::{Range, RangeInclusive},
};

use minimax_core::{Layout, Score, Transition, ZeroSumGame};
use proptest::prelude::*;

/// A game as a list of nodes, which starts at the last. A move is the index of an edge.
#[derive(Clone, Debug)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub bounds: Option<RangeInclusive<Score>>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub edges: Vec<Transition<usize>>,
    pub payoff: Score,
}

impl Graph {
    /// Every ending has the same `payoff`.
    pub fn new(edges: Vec<Vec<Transition<usize>>>, payoff: Score) -> Self {
        Self {
            nodes: edges.into_iter().map(|edges| Node { edges, payoff }).collect(),
            bounds: None,
        }
    }

    /// The value of each move, by plain recursion.
    pub fn compute_move_values(&self, node: usize) -> Vec<i128> {
        let move_value = |edge: &Transition<usize>| {
            i128::from(edge.gain) + self.compute_value(edge.next) * if edge.again { 1 } else { -1 }
        };
        self.nodes[node].edges.iter().map(move_value).collect()
    }

    pub fn compute_value(&self, node: usize) -> i128 {
        self.compute_move_values(node).into_iter().max().unwrap_or(self.nodes[node].payoff.into())
    }
}

/// Acyclic graphs that are small enough for brute force. A share `again` of the moves are extra turns.
pub fn generate_graphs<S>(gain: S, payoff: S, again: f64) -> impl Strategy<Value = Graph>
where
    S: Strategy<Value = Score> + Clone,
{
    generate_sized_graphs(1..14, 0..4, gain, payoff, again)
}

/// As [`generate_graphs`], with so many nodes and edges from each.
pub fn generate_sized_graphs<S>(
    nodes: Range<usize>,
    edges: Range<usize>,
    gain: S,
    payoff: S,
    again: f64,
) -> impl Strategy<Value = Graph>
where
    S: Strategy<Value = Score> + Clone,
{
    let edge = (1..=4_usize, gain, prop::bool::weighted(again));
    prop::collection::vec((prop::collection::vec(edge, edges), payoff), nodes).prop_map(|nodes| {
        let node = |(at, (edges, payoff)): (usize, (Vec<(usize, _, _)>, _))| {
            let edge =
                |(back, gain, again)| Some(Transition { next: at.checked_sub(back)?, gain, again });
            Node { edges: edges.into_iter().filter_map(edge).collect(), payoff }
        };
        Graph { nodes: nodes.into_iter().enumerate().map(node).collect(), bounds: None }
    })
}

impl ZeroSumGame for Graph {
    type State = usize;
    type Move = usize;

    fn initial_state(&self) -> usize {
        self.nodes.len() - 1
    }
    fn moves(&self, &node: &usize) -> impl Iterator<Item = usize> {
        0..self.nodes[node].edges.len()
    }
    fn transition(&self, &node: &usize, &edge: &usize) -> Transition<usize> {
        self.nodes[node].edges[edge].clone()
    }
    fn terminal_payoff(&self, &node: &usize) -> Score {
        self.nodes[node].payoff
    }
    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        self.bounds.clone()
    }
}

/// A game whose moves are its transitions, from a function. Whoever cannot move loses.
pub struct Rules<State, F>(pub State, pub F);

impl<State, F> ZeroSumGame for Rules<State, F>
where
    State: Clone + Eq + Hash + Debug + Send + Sync,
    F: Fn(&State) -> Vec<Transition<State>> + Sync,
{
    type State = State;
    type Move = Transition<State>;

    fn initial_state(&self) -> State {
        self.0.clone()
    }
    fn moves(&self, state: &State) -> impl Iterator<Item = Transition<State>> {
        self.1(state).into_iter()
    }
    fn transition(&self, _: &State, mv: &Transition<State>) -> Transition<State> {
        mv.clone()
    }
    fn terminal_payoff(&self, _: &State) -> Score {
        -1
    }
}

/// A game after so many idle extra turns. They bring a search to any depth.
pub struct Delayed<G>(pub G, pub usize);

impl<G: ZeroSumGame> ZeroSumGame for Delayed<G> {
    type State = (usize, G::State);
    type Move = Option<G::Move>;

    fn initial_state(&self) -> Self::State {
        (self.1, self.0.initial_state())
    }
    fn moves(&self, (idle, state): &Self::State) -> impl Iterator<Item = Self::Move> {
        let moves = (*idle == 0).then(|| self.0.moves(state).map(Some));
        moves.into_iter().flatten().chain((*idle > 0).then_some(None))
    }
    fn transition(&self, (idle, state): &Self::State, mv: &Self::Move) -> Transition<Self::State> {
        let Some(mv) = mv else { return Transition::to((idle - 1, state.clone())).again_if(true) };
        let Transition { next, gain, again } = self.0.transition(state, mv);
        Transition { next: (0, next), gain, again }
    }
    fn terminal_payoff(&self, (_, state): &Self::State) -> Score {
        self.0.terminal_payoff(state)
    }
    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        self.0.bounds()
    }
}

/// Take 1 to `most` from a heap. Whoever cannot move loses.
pub struct Heap {
    pub stones: usize,
    pub max_take: usize,
}

impl ZeroSumGame for Heap {
    type State = usize;
    type Move = usize;

    fn initial_state(&self) -> usize {
        self.stones
    }
    fn moves(&self, &stones: &usize) -> impl Iterator<Item = usize> {
        1..stones.min(self.max_take) + 1
    }
    fn transition(&self, stones: &usize, take: &usize) -> Transition<usize> {
        Transition::to(stones - take)
    }
    fn terminal_payoff(&self, _: &usize) -> Score {
        -1
    }
}

/// A game on numbers, with a layout of functions that may be wrong.
pub struct WithLayout<G> {
    pub game: G,
    pub layers: usize,
    pub width: usize,
    pub reach: usize,
    pub width_of: fn(usize) -> usize,
    pub cell: fn(usize, usize) -> Option<(usize, usize)>,
}

/// Lays out the states from 0 to the initial one, `width` to a layer.
pub fn add_layout<G: ZeroSumGame<State = usize>>(
    game: G,
    width: usize,
    reach: usize,
) -> WithLayout<G> {
    let layers = game.initial_state() / width + 1;
    WithLayout {
        game,
        layers,
        width,
        reach,
        width_of: |_| usize::MAX,
        cell: |state, width| Some((state / width, state % width)),
    }
}

impl<G: ZeroSumGame<State = usize> + Send> ZeroSumGame for WithLayout<G> {
    type State = usize;
    type Move = G::Move;

    fn initial_state(&self) -> usize {
        self.game.initial_state()
    }
    fn moves(&self, state: &usize) -> impl Iterator<Item = G::Move> {
        self.game.moves(state)
    }
    fn transition(&self, state: &usize, mv: &G::Move) -> Transition<usize> {
        self.game.transition(state, mv)
    }
    fn terminal_payoff(&self, state: &usize) -> Score {
        self.game.terminal_payoff(state)
    }
    fn layout(&self) -> Option<impl Layout<usize>> {
        Some(self)
    }
    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        self.game.bounds()
    }
}

impl<G: Send + Sync> Layout<usize> for WithLayout<G> {
    fn layers(&self) -> usize {
        self.layers
    }
    fn width(&self) -> usize {
        self.width
    }
    fn width_of(&self, layer: usize) -> usize {
        (self.width_of)(layer)
    }
    fn cell(&self, &state: &usize) -> Option<(usize, usize)> {
        (self.cell)(state, self.width)
    }
    fn state(&self, layer: usize, index: usize) -> Option<usize> {
        Some(layer * self.width + index)
    }
    fn reach(&self) -> usize {
        self.reach
    }
}

/// Layers wide enough for threads to share. Each state moves to a few scattered ones below it, and
/// `visit` is told of each.
pub fn make_wide_game(
    visit: impl Fn(usize) + Send + Sync,
) -> impl ZeroSumGame<State = usize, Move = Transition<usize>> {
    const WIDTH: usize = 3000;
    let moves = move |&state: &usize| {
        visit(state);
        let edge = |index: usize| {
            let (below, mixed) =
                ((state / WIDTH).checked_sub(1 + index % 2)?, (state * 31 + index * 977) % 10_007);
            Some(
                Transition::to(below * WIDTH + mixed % WIDTH)
                    .gaining(mixed as Score % 19)
                    .again_if(mixed % 5 == 0),
            )
        };
        (0..12).filter_map(edge).collect()
    };
    add_layout(Rules(14 * WIDTH, moves), WIDTH, 2)
}
