//! The result of one game, read from its solution.

use minimax_core::{MeasureKind, Player, Score, Solution, Turn};

use super::task::Task;
use crate::{
    erased::{AnyGame, AnyLine, AnyMove},
    failure::Failure,
    playable::Playable,
};

/// The most best moves that are listed for a game without scores.
const MAX_LISTED_MOVES: usize = 1000;
/// The most turns that are shown as a table.
pub const MAX_TURN_ROWS: usize = 64;

/// The result of best play after the moves of `--after`.
pub struct Answer<'a> {
    pub task: &'a Task<'a>,
    pub engine_name: &'static str,
    /// The value for the player to move after the given moves.
    pub value: Score,
    /// The given moves, then as much best play as is needed.
    pub line: AnyLine,
    /// `None` if the engine gives no moves. Without scores, a losing player has none.
    pub best_moves: Option<Vec<AnyMove>>,
    pub has_more_moves: bool,
    pub grundy_value: Option<u64>,
}

/// Alice's margin over the whole game, if the state after `line` has `value` for its mover.
pub fn compute_margin(line: &AnyLine, value: Score) -> i128 {
    let sign = if line.mover() == Player::First { 1 } else { -1 };
    let [alice, bob] = [Player::First, Player::Second].map(|player| i128::from(line.total(player)));
    alice - bob + sign * i128::from(value)
}

/// How many moves of best play to follow: all if `--line` `is_requested` or the totals depend on
/// them, and else enough for a table of turns if the output `has_turn_table`.
pub fn choose_line_length(
    task: &Task,
    is_requested: bool,
    has_turn_table: bool,
) -> Result<usize, Failure> {
    let playable = task.playable;
    if is_requested {
        task.require_queries("--line")?;
        let make_job = || format!("a whole line for {}", playable.format_title());
        task.check_line_memory().map_err(|error| task.limits.make_failure(&make_job(), error))?;
    }
    Ok(if is_requested || playable.is_scored() && playable.constant_sum().is_none() {
        usize::MAX
    } else if has_turn_table && playable.is_small() {
        MAX_TURN_ROWS + 1
    } else {
        0
    })
}

impl<'a> Answer<'a> {
    pub fn from_solution(
        task: &'a Task<'a>,
        solution: &mut Solution<AnyGame>,
        line_length: usize,
    ) -> Result<Self, Failure> {
        let make_failure = |error| task.make_failure(error);
        let (playable, state, mut line) = (task.playable, task.state(), task.given_line.clone());
        let value = match solution.start() == state {
            true => solution.value(),
            false => solution.value_at(state).map_err(|error| task.make_solve_failure(error))?,
        };
        let (mut best_moves, mut has_more_moves) = (None, false);
        if task.supports_queries() {
            let limit = if playable.is_scored() { usize::MAX - 1 } else { MAX_LISTED_MOVES };
            let moves = best_moves.insert(Vec::new());
            if playable.is_scored() || value >= 0 {
                *moves = solution.first_best_moves(state, limit + 1).map_err(make_failure)?;
            }
            has_more_moves = moves.len() > limit;
            moves.truncate(limit);
            solution.extend(&mut line, line_length).map_err(make_failure)?;
        }
        let grundy_value = match solution.engine_measure() {
            MeasureKind::Grundy => solution.get_grundy_value(state).map(Some),
            _ => playable.compute_grundy_value(state, &task.limits.create_quiet_budget()),
        };
        let grundy_value = grundy_value.map_err(make_failure)?;
        let engine_name = solution.get_engine_name();
        Ok(Self { task, engine_name, value, line, best_moves, has_more_moves, grundy_value })
    }

    /// Alice's margin over the whole game.
    pub fn margin(&self) -> i128 {
        compute_margin(&self.task.given_line, self.value)
    }

    /// Alice's and Bob's totals, in a scored game.
    pub fn compute_totals(&self) -> Option<[Score; 2]> {
        let Some(sum) = self.task.playable.constant_sum() else {
            return get_line_totals(self.task.playable, &self.line);
        };
        Some([1, -1].map(|sign| i128::midpoint(sum.into(), sign * self.margin()) as Score))
    }

    /// The turns after the given moves.
    pub fn continuation(&self) -> &[Turn<AnyMove>] {
        &self.line.turns()[self.task.given_count()..]
    }
}

/// What Alice and Bob have gained along `line`, in a scored game.
pub fn get_line_totals(playable: &dyn Playable, line: &AnyLine) -> Option<[Score; 2]> {
    playable.is_scored().then(|| [line.total(Player::First), line.total(Player::Second)])
}
