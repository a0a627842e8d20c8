//! Games from one closure.

use std::{hash::Hash, hint::black_box};

use hashbrown::HashMap;
use minimax_core::{ClosureGame, Score};

use super::{
    Suite, convert_win, count_losing_states,
    examples::{chomp, domineering, dots_and_boxes},
    get_value,
};

pub(super) fn add_rows(suite: &mut Suite) {
    let boxes = dots_and_boxes::list_adjacent_boxes(3, 3);
    let game = dots_and_boxes::make_game(&boxes);
    suite.add_row(("Dots-and-Boxes 3×3", "closure, grid"), &game, get_value, || {
        solve_dots_and_boxes(black_box(&boxes))
    });

    let max_heap = black_box(1_000_000);
    let game = ClosureGame::from_normal_play((max_heap, true), |(heap, is_left): (usize, bool)| {
        let takes = [if is_left { 1 } else { 2 }, 3].into_iter();
        takes.filter(move |&take| take <= heap).map(move |take| (heap - take, !is_left))
    })
    .with_grid((max_heap, true));
    let name = "Left takes 1 or 3, Right 2 or 3: every heap to 10^6, read out";
    suite.add_row((name, "closure, grid"), &game, count_losing_states, || {
        count_partizan_losses(max_heap)
    });

    let dominoes = domineering::list_dominoes(6, 6);
    suite.add_row(
        ("Domineering 6×6", "closure"),
        &domineering::make_game(&dominoes),
        get_value,
        || {
            let list_successors = |(covered, is_vertical): (u64, bool)| {
                let fitting = dominoes[usize::from(is_vertical)]
                    .iter()
                    .filter(move |&mask| mask & covered == 0);
                fitting.map(move |mask| (covered | mask, !is_vertical))
            };
            convert_win(search_win((0, true), &list_successors, &mut HashMap::new()))
        },
    );

    suite.add_row(
        ("Chomp 8×10, with a `Vec` state", "closure"),
        &chomp::make_game(8, 10),
        get_value,
        || convert_win(search_win(vec![10; 8], &chomp::list_successors, &mut HashMap::new())),
    );
}

/// Recursion over a hash map, which stops at the first winning move.
fn search_win<S: Clone + Eq + Hash, I: Iterator<Item = S>>(
    state: S,
    list_successors: &impl Fn(S) -> I,
    memo: &mut HashMap<S, bool>,
) -> bool {
    if let Some(&is_win) = memo.get(&state) {
        return is_win;
    }
    let is_win =
        list_successors(state.clone()).any(|next| !search_win(next, list_successors, memo));
    memo.insert(state, is_win);
    is_win
}

fn solve_dots_and_boxes(boxes: &[[u64; 2]]) -> Score {
    let mut margins = vec![0_i8; 1 << boxes.len()];
    for drawn in (0..margins.len() - 1).rev() {
        let mut best = i8::MIN;
        for (edge, masks) in boxes.iter().enumerate() {
            if drawn >> edge & 1 == 0 {
                let next = drawn | 1 << edge;
                let gain = masks.iter().filter(|&&mask| next as u64 & mask == mask).count() as i8;
                best = best.max(if gain > 0 { gain + margins[next] } else { -margins[next] });
            }
        }
        margins[drawn] = best;
    }
    margins[0].into()
}

fn count_partizan_losses(max_heap: usize) -> usize {
    let mut wins = vec![[false; 2]; max_heap + 1];
    for heap in 0..=max_heap {
        for (player, takes) in [[2, 3], [1, 3]].iter().enumerate() {
            wins[heap][player] =
                takes.iter().any(|&take| take <= heap && !wins[heap - take][1 - player]);
        }
    }
    wins.iter().flatten().filter(|&&is_win| !is_win).count()
}
