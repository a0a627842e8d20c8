//! A game with cycles, and a game of components.

use std::collections::VecDeque;

use hashbrown::HashMap;
use minimax_core::{Score, Solution, ZeroSumGame};

use super::{
    Suite,
    examples::{
        cat_and_mouse::{self, State},
        cram::{self, Region},
    },
    get_value,
};
use crate::timing::generate_piles;

pub(super) fn add_rows(suite: &mut Suite) {
    // 200 nodes and about 1,000 random edges.
    let mut graph = vec![Vec::new(); 200];
    for ends in generate_piles(2000, 0..=199).chunks(2) {
        let (from, to) = (ends[0] as usize, ends[1] as usize);
        if from != to && !graph[from].contains(&to) {
            graph[from].push(to);
            graph[to].push(from);
        }
    }
    let game = cat_and_mouse::make_game(&graph);
    suite.add_row(("Cat and Mouse, 200 nodes", "cycles, grid"), &game, get_value, || {
        solve_cat_and_mouse(&graph)
    });

    fn get_grundy_value<G: ZeroSumGame>(solution: &mut Solution<G>) -> u64 {
        solution.get_grundy_value(&solution.start().clone()).unwrap()
    }
    suite.add_row(
        ("Cram 5×6, split into regions", "components"),
        &cram::make_game(5, 6),
        get_grundy_value,
        || {
            compute_cram_value(cram::make_board(5, 6), std::hint::black_box(7), &mut HashMap::new())
                .into()
        },
    );
}

/// Retrograde analysis over a map with lists of predecessors.
fn solve_cat_and_mouse(graph: &[Vec<usize>]) -> Score {
    #[derive(Default)]
    struct Node {
        predecessors: Vec<State>,
        open_count: usize,
        value: Score,
    }
    let start = (1, 2, false);
    let mut nodes: HashMap<State, Node> = [(start, Node::default())].into();
    let (mut unvisited, mut decided) = (vec![start], VecDeque::new());
    while let Some(state @ (mouse, cat, is_cat)) = unvisited.pop() {
        let mut move_count = 0;
        for next in cat_and_mouse::list_successors(graph, state) {
            let node = nodes.entry(next).or_insert_with(|| {
                unvisited.push(next);
                Node::default()
            });
            node.predecessors.push(state);
            move_count += 1;
        }
        let node = nodes.get_mut(&state).unwrap();
        node.open_count = move_count;
        if move_count == 0 {
            node.value = if mouse == cat && is_cat { 1 } else { -1 };
            decided.push_back(state);
        }
    }
    while let Some(state) = decided.pop_front() {
        let node = nodes.get_mut(&state).unwrap();
        let (value, predecessors) = (node.value, std::mem::take(&mut node.predecessors));
        for previous in predecessors {
            let node = nodes.get_mut(&previous).unwrap();
            node.open_count -= 1;
            if node.value == 0 && (value < 0 || node.open_count == 0) {
                node.value = -value;
                decided.push_back(previous);
            }
        }
    }
    nodes[&start].value
}

fn compute_cram_value(region: Region, stride: u32, memo: &mut HashMap<Region, u8>) -> u8 {
    if let Some(&value) = memo.get(&region) {
        return value;
    }
    let mut option_values = 0_u64;
    for parts in cram::list_options(region, stride) {
        option_values |=
            1 << parts.fold(0, |sum, part| sum ^ compute_cram_value(part, stride, memo));
    }
    memo.insert(region, option_values.trailing_ones() as u8);
    option_values.trailing_ones() as u8
}
