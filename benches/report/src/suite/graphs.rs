//! A game with cycles, and a game of components.

use std::collections::VecDeque;

use hashbrown::HashMap;
use minimax_core::{ClosureGame, Score, Solution, ZeroSumGame};

use super::{
    Suite, count_losing_states,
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

    // Codeforces 786A. Each player has the given percentage of all steps, and at least one.
    const RING_LENGTH: usize = 7000;
    let draws = generate_piles(2 * RING_LENGTH, 0..=99);
    for (name, percentages) in [
        ("Ring of 7,000 cells, thousands of steps a player", [50, 100]),
        ("Ring, with nearly every state drawn", [50, 50]),
        ("Ring, with one step a player", [0, 0]),
    ] {
        let steps = [0, 1].map(|player| {
            let is_allowed = |&step: &usize| {
                step == 1 + player || draws[2 * step + player] < percentages[player]
            };
            (1..RING_LENGTH).filter(is_allowed).collect::<Vec<_>>()
        });
        let list_successors = |(cell, player): (usize, usize)| {
            let steps = if cell == 0 { &[][..] } else { &steps[player] };
            steps.iter().map(move |step| ((cell + step) % RING_LENGTH, 1 - player))
        };
        let game = ClosureGame::from_normal_play((1, 0), list_successors)
            .with_grid((RING_LENGTH - 1, 1))
            .with_cycles();
        suite.add_row((name, "cycles, grid"), &game, count_losing_states, || {
            count_ring_losses::<RING_LENGTH>(&steps)
        });
    }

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

/// Retrograde analysis that computes each state's predecessors.
fn count_ring_losses<const LENGTH: usize>(steps: &[Vec<usize>; 2]) -> usize {
    let mut values = vec![[0_i8; 2]; LENGTH];
    let mut open_counts = vec![[steps[0].len(), steps[1].len()]; LENGTH];
    values[0] = [-1; 2];
    let mut decided = VecDeque::from([(0, 0), (0, 1)]);
    while let Some((cell, player)) = decided.pop_front() {
        let (value, mover) = (values[cell][player], 1 - player);
        for step in &steps[mover] {
            let previous = (cell + LENGTH - step) % LENGTH;
            if values[previous][mover] == 0 {
                open_counts[previous][mover] -= 1;
                if value < 0 || open_counts[previous][mover] == 0 {
                    values[previous][mover] = -value;
                    decided.push_back((previous, mover));
                }
            }
        }
    }
    values.iter().flatten().filter(|&&value| value < 0).count()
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
