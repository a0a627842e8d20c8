//! The plug-in suite: games as users write them, each beside the DP that they would write instead.
//!
//! Where a game is an example, the example's own code is timed.

mod closures;
mod graphs;
mod ranges;

#[allow(dead_code, reason = "an example's `main` is not called")]
#[path = "../../../../examples"]
mod examples {
    pub mod cat_and_mouse;
    pub mod chomp;
    pub mod cram;
    pub mod domineering;
    pub mod dots_and_boxes;
    pub mod stone_game_fee;
    pub mod three_row_chomp;
    pub mod wythoff;
}

use minimax_core::{Score, Solution, ZeroSumGame, solve_game};
pub use ranges::{make_five_direction_game, solve_directions, solve_fee_game};

use crate::timing::{
    format_ratio, format_seconds, format_table, is_selected, measure_medians, time_call,
};

#[derive(Default)]
struct Suite {
    rows: Vec<String>,
}

impl Suite {
    /// Times `solve_game` and then `read_answer`, against `solve_plainly`.
    fn add_row<G: ZeroSumGame, T: PartialEq>(
        &mut self,
        (name, form): (&str, &str),
        game: &G,
        read_answer: impl Fn(&mut Solution<G>) -> T,
        solve_plainly: impl Fn() -> T,
    ) {
        if !is_selected(name) {
            return;
        }
        let mut solution = solve_game(game).unwrap();
        let expected = read_answer(&mut solution);
        let (engine, bytes) = (solution.get_engine_name(), solution.stats().bytes);
        drop(solution);
        let [plain_seconds, seconds] =
            measure_medians([&mut || time_call(&expected, &solve_plainly), &mut || {
                time_call(&expected, || read_answer(&mut solve_game(game).unwrap()))
            }]);
        let (plain_time, time, ratio) = (
            format_seconds(plain_seconds),
            format_seconds(seconds),
            format_ratio(plain_seconds / seconds),
        );
        self.rows.push(format!(
            "{name} | {form} | {plain_time} | {time} | {ratio} | {engine} | {bytes}"
        ));
    }
}

fn get_value<G: ZeroSumGame>(solution: &mut Solution<G>) -> Score {
    solution.value()
}

fn count_losing_states<G: ZeroSumGame>(solution: &mut Solution<G>) -> usize {
    solution.iter_losing_states().unwrap().count()
}

fn convert_win(is_win: bool) -> Score {
    if is_win { 1 } else { -1 }
}

pub fn measure_suite() -> String {
    let mut suite = Suite::default();
    ranges::add_rows(&mut suite);
    closures::add_rows(&mut suite);
    graphs::add_rows(&mut suite);
    format_table("Game | Form | Hand-written | `solve_game` | Ratio | Engine | Memory", suite.rows)
}
