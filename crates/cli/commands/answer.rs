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
    pub playable: &'a dyn Playable,
    pub engine_name: &'static str,
    pub given_count: usize,
    /// The player to move after the given moves, and the value for that player.
    pub mover: Player,
    pub value: Score,
    /// Alice's margin over the whole game.
    pub margin: i128,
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
        task: &Task<'a>,
        solution: &mut Solution<AnyGame>,
        line_length: usize,
    ) -> Result<Self, Failure> {
        let make_failure = |error| task.make_failure(error);
        let (playable, state, mut line) = (task.playable, task.state(), task.given_line.clone());
        let (given_count, mover) = (line.turns().len(), line.mover());
        let value = match solution.start() == state {
            true => solution.value(),
            false => solution.value_at(state).map_err(|error| task.make_solve_failure(error))?,
        };
        let margin = compute_margin(&line, value);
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
        let (engine_name, grundy_value) =
            (solution.get_engine_name(), grundy_value.map_err(make_failure)?);
        Ok(Self {
            playable,
            engine_name,
            given_count,
            mover,
            value,
            margin,
            line,
            best_moves,
            has_more_moves,
            grundy_value,
        })
    }

    /// Alice's and Bob's totals, in a scored game.
    pub fn compute_totals(&self) -> Option<[Score; 2]> {
        let split_sum = |sum| [1, -1].map(|sign| i128::midpoint(sum, sign * self.margin) as Score);
        let totals = self.playable.constant_sum().map(i128::from).map(split_sum);
        totals.or_else(|| get_line_totals(self.playable, &self.line))
    }

    /// The turns after the given moves.
    pub fn continuation(&self) -> &[Turn<AnyMove>] {
        &self.line.turns()[self.given_count..]
    }
}

/// What Alice and Bob have gained along `line`, in a scored game.
pub fn get_line_totals(playable: &dyn Playable, line: &AnyLine) -> Option<[Score; 2]> {
    playable.is_scored().then(|| [line.total(Player::First), line.total(Player::Second)])
}
