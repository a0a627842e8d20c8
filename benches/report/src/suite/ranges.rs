//! Games from ranges of moves.

use std::{collections::VecDeque, hint::black_box};

use minimax_core::{RangeGame, Score, ZeroSumGame};
use stone_games::Piles;

use super::{
    Suite, convert_win, count_losing_states,
    examples::{stone_game_fee, three_row_chomp, wythoff},
    get_value,
};
use crate::timing::generate_piles;

const FEE: Score = 700;

pub(super) fn add_rows(suite: &mut Suite) {
    let piles = generate_piles(3000, 1..=10_000);
    let checked_piles = Piles::new(&piles[..]).unwrap();
    let game = stone_game_fee::make_game(FEE, &checked_piles);
    let name = "Stone Game II with a fee, 3,000 piles";
    suite.add_row((name, "ranges"), &game, get_value, || solve_fee_game(black_box(&piles)));
    let name = "II with a fee, against an expert's O(n²) DP";
    suite.add_row((name, "ranges"), &game, get_value, || {
        solve_fee_game_with_queues(black_box(&piles))
    });

    let n = black_box(2000);
    suite.add_row(
        ("Wythoff, 2,000 by 2,000", "ranges"),
        &wythoff::make_game((n, n)),
        count_losing_states,
        || count_losses(&solve_directions(n, [(1, 0), (0, 1), (1, 1)])),
    );

    const DIRECTIONS: [(usize, usize); 5] = [(1, 0), (0, 1), (1, 1), (1, 2), (2, 1)];
    let game = make_five_direction_game(n);
    let name = "Two heaps, five directions, 2,000 by 2,000";
    suite.add_row((name, "ranges"), &game, count_losing_states, || {
        count_losses(&solve_directions(n, DIRECTIONS))
    });

    let n = black_box(500);
    let game = three_row_chomp::make_game((n, n, n));
    suite
        .add_row(("Three-row Chomp, 500", "ranges"), &game, get_value, || solve_three_row_chomp(n));

    let n = black_box(3000);
    let game = RangeGame::from_normal_play((n, n), |(a, b), moves| {
        moves.add_range(1..=b.checked_div(a).unwrap_or(0), |x| (a, b - a * x));
        moves.add_range(1..=a.checked_div(b).unwrap_or(0), |x| (a - b * x, b));
    });
    let name = "Euclid's game, every pair to 3,000";
    suite.add_row((name, "ranges"), &game, count_losing_states, || count_euclid_losses(n));

    let n = black_box(4181);
    let game = RangeGame::from_normal_play((n, n - 1), |(left, max_take), moves| {
        moves.add_range(1..=max_take, |x| (left - x, (2 * x).min(left - x)));
    })
    .with_filter(|(left, max_take)| max_take <= left);
    suite.add_row(("Fibonacci Nim, 4,181", "ranges"), &game, get_value, || solve_fibonacci_nim(n));
}

pub fn make_five_direction_game(n: usize) -> impl ZeroSumGame<State = (usize, usize)> {
    RangeGame::from_normal_play((n, n), |(a, b), moves| {
        moves.add_range(1..=a, |x| (a - x, b));
        moves.add_range(1..=b, |x| (a, b - x));
        moves.add_range(1..=a.min(b), |x| (a - x, b - x));
        moves.add_range(1..=a.min(b / 2), |x| (a - x, b - 2 * x));
        moves.add_range(1..=b.min(a / 2), |x| (a - 2 * x, b - x));
    })
}

fn compute_prefix_sums(piles: &[Score]) -> Vec<i32> {
    let sums = piles.iter().scan(0, |sum, &pile| {
        *sum += pile as i32;
        Some(*sum)
    });
    std::iter::once(0).chain(sums).collect()
}

pub fn solve_fee_game(piles: &[Score]) -> Score {
    let (n, sums, width) = (piles.len(), compute_prefix_sums(piles), piles.len() / 2 + 2);
    let mut margins = vec![0; (n + 1) * width];
    for i in (0..n).rev() {
        for m in 1..i / 2 + 2 {
            let mut best = i32::MIN;
            for x in 1..(2 * m).min(n - i) + 1 {
                best = best.max(sums[i + x] - margins[(i + x) * width + m.max(x)]);
            }
            margins[i * width + m] = best - sums[i] - FEE as i32;
        }
    }
    margins[1].into()
}

/// The maximum of a sliding window, with each entry's index.
#[derive(Clone, Default)]
struct MonotoneQueue(VecDeque<(u32, i32)>);

impl MonotoneQueue {
    fn push_entry(&mut self, index: usize, value: i32) {
        while self.0.pop_back_if(|(_, last)| *last <= value).is_some() {}
        self.0.push_back((index as u32, value));
    }

    fn find_maximum(&mut self, first_index: usize) -> i32 {
        while self.0.pop_front_if(|(index, _)| (*index as usize) < first_index).is_some() {}
        self.0.front().map_or(i32::MIN, |&(_, value)| value)
    }
}

/// Takes up to M are a window along column M, and larger ones a window along the diagonal from row i.
fn solve_fee_game_with_queues(piles: &[Score]) -> Score {
    let (n, sums, width) = (piles.len(), compute_prefix_sums(piles), piles.len() / 2 + 2);
    // The prefix sum less the margin.
    let mut keys = vec![0; (n + 1) * width];
    keys[n * width..].fill(sums[n]);
    let (mut columns, mut diagonal) =
        (vec![MonotoneQueue::default(); width], MonotoneQueue::default());
    for i in (0..n).rev() {
        diagonal.0.clear();
        for (m, column) in columns.iter_mut().enumerate().take(i / 2 + 2).skip(1) {
            column.push_entry(n - i - 1, keys[(i + 1) * width + m]);
            for x in 2 * m - 1..(2 * m).min(n - i) + 1 {
                diagonal.push_entry(x, keys[(i + x) * width + x]);
            }
            let best =
                column.find_maximum((n - i).saturating_sub(m)).max(diagonal.find_maximum(m + 1));
            keys[i * width + m] = 2 * sums[i] + FEE as i32 - best;
        }
    }
    (-keys[1]).into()
}

fn count_losses(wins: &[bool]) -> usize {
    wins.iter().filter(|&&is_win| !is_win).count()
}

pub fn solve_directions<const N: usize>(n: usize, directions: [(usize, usize); N]) -> Vec<bool> {
    let mut wins = vec![false; (n + 1) * (n + 1)];
    for a in 0..=n {
        for b in 0..=n {
            wins[a * (n + 1) + b] = directions.iter().any(|&(step_a, step_b)| {
                let count =
                    a.checked_div(step_a).unwrap_or(n).min(b.checked_div(step_b).unwrap_or(n));
                (1..count + 1).any(|x| !wins[(a - x * step_a) * (n + 1) + b - x * step_b])
            });
        }
    }
    wins
}

fn solve_three_row_chomp(n: usize) -> Score {
    let get_index = |a: usize, b: usize, c: usize| (a * (n + 1) + b) * (n + 1) + c;
    let mut wins = vec![false; (n + 1).pow(3)];
    for a in 1..=n {
        for b in 0..=a {
            for c in 0..=b {
                wins[get_index(a, b, c)] = (0..c).any(|x| !wins[get_index(a, b, x)])
                    || (0..b).any(|x| !wins[get_index(a, x, x.min(c))])
                    || (1..a).any(|x| !wins[get_index(x, x.min(b), x.min(c))]);
            }
        }
    }
    convert_win(wins[get_index(n, n, n)])
}

fn count_euclid_losses(n: usize) -> usize {
    let mut wins = vec![false; (n + 1) * (n + 1)];
    for a in 1..=n {
        for b in 1..=n {
            wins[a * (n + 1) + b] = (1..b / a + 1).any(|x| !wins[a * (n + 1) + b - a * x])
                || (1..a / b + 1).any(|x| !wins[(a - b * x) * (n + 1) + b]);
        }
    }
    count_losses(&wins)
}

fn solve_fibonacci_nim(n: usize) -> Score {
    let mut wins = vec![false; (n + 1) * (n + 1)];
    for left in 1..=n {
        for max_take in 1..=left {
            wins[left * (n + 1) + max_take] =
                (1..max_take + 1).any(|x| !wins[(left - x) * (n + 1) + (2 * x).min(left - x)]);
        }
    }
    convert_win(wins[n * (n + 1) + n - 1])
}
