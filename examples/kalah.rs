//! Kalah, on the trait, with gains and extra turns. Sow a hole's seeds into every following hole, the starting one
//! included, and into your own store. Ending in your store earns another turn. Ending in an empty
//! hole of yours, opposite seeds, captures those and the last seed. Once either side is empty, the
//! other keeps its seeds.
//!
//! `cargo run --release --example kalah -- HOLES SEEDS`

use minimax_core::{Score, Transition, ZeroSumGame, solve_game};

const MAX_HOLES: usize = 7;

/// The mover's holes, their store, then the opponent's holes, in sowing order. What reaches the
/// store is a gain and leaves the state.
type Board = [u8; 2 * MAX_HOLES + 2];

struct Kalah {
    holes: usize,
    seeds: u8,
}

impl Kalah {
    /// The seeds on the mover's side and on the opponent's.
    fn count_seeds(&self, board: &Board) -> [Score; 2] {
        [&board[..self.holes], &board[self.holes..]].map(|side| side.iter().sum::<u8>().into())
    }
}

impl ZeroSumGame for Kalah {
    type State = Board;
    type Move = usize;

    fn initial_state(&self) -> Board {
        std::array::from_fn(|index| {
            if index != self.holes && index <= 2 * self.holes { self.seeds } else { 0 }
        })
    }

    /// Holes near the store come first: they are often best, which helps alpha-beta.
    fn moves(&self, board: &Board) -> impl Iterator<Item = usize> {
        let is_over = self.count_seeds(board).contains(&0);
        (0..self.holes).rev().filter(move |&hole| !is_over && board[hole] > 0)
    }

    fn transition(&self, board: &Board, &hole: &usize) -> Transition<Board> {
        let (store, mut board, mut last) = (self.holes, *board, hole);
        for _ in 0..std::mem::take(&mut board[hole]) {
            last = if last == 2 * store { 0 } else { last + 1 };
            board[last] += 1;
        }
        let opposite = 2 * store - last;
        if last < store && board[last] == 1 && board[opposite] > 0 {
            board[store] += std::mem::take(&mut board[last]) + std::mem::take(&mut board[opposite]);
        }
        let gain = std::mem::take(&mut board[store]);
        if last != store {
            (0..store).for_each(|hole| board.swap(hole, store + 1 + hole));
        }
        Transition::to(board).gaining(gain.into()).again_if(last == store)
    }

    fn terminal_payoff(&self, board: &Board) -> Score {
        let [own, other] = self.count_seeds(board);
        own - other
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let parse_size =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |arg| arg.parse::<u8>());
    let game = Kalah { holes: parse_size(1, 4)?.into(), seeds: parse_size(2, 3)? };
    if game.holes > MAX_HOLES || 2 * game.holes * usize::from(game.seeds) > 255 {
        return Err("this board holds at most 7 holes a side and 255 seeds in all".into());
    }
    let solution = solve_game(&game)?;
    println!("value: {}", solution.value());
    println!("states: {}", solution.stats().states);
    Ok(())
}

#[test]
fn the_margins_are_the_published_ones() {
    for (holes, seeds, margin) in [(2, 2, -2), (3, 2, 4), (4, 3, 6), (4, 4, 2)] {
        assert_eq!(solve_game(&Kalah { holes, seeds }).unwrap().value(), margin);
    }
}

#[test]
fn the_game_passes_its_check_and_all_engines_agree() {
    let game = Kalah { holes: 3, seeds: 2 };
    minimax_core::check(&game).unwrap();
    assert_eq!(minimax_core::compare(&game).value(), Some(4));
}
