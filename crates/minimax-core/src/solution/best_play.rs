//! Following best moves to the end of the game.

use std::mem::needs_drop;

use super::{Line, Solution, Turn, line::find_payoff};
use crate::{Error, Measure, ZeroSumGame, budget::estimate_owned_bytes, table::HashedTable};

type GameLine<G> = Line<<G as ZeroSumGame>::State, <G as ZeroSumGame>::Move>;

impl<G: ZeroSumGame, V: Measure> Solution<'_, G, V> {
    /// Continues `line` with best play by both sides, for `limit` moves or to the end of the game.
    /// In a game with cycles, a drawn line stops at its first repeated state.
    pub fn extend(&mut self, line: &mut GameLine<G>, limit: usize) -> Result<(), Error> {
        self.start_query()?;
        if limit == 0 || self.follow_solver_line(line, limit)? {
            return Ok(());
        }
        let is_drawn = self.game.allows_cycles() && self.compute_stored_value(line.end())? == 0;
        // An engine may have skipped a cycle among moves that tie for best. To find it, a line that is not
        // drawn keeps only the state at each power of two.
        let (mut visited, mut best_moves) = (HashedTable::default(), Vec::new());
        for move_count in 0..limit {
            if is_drawn || move_count == 0 || move_count.is_power_of_two() {
                visited.set_entry(line.end(), line.turns.len(), &self.meter)?;
            }
            self.list_best_moves(line.end(), 1, &mut best_moves)?;
            let Some(mv) = best_moves.pop() else { break };
            self.memory.grow_list(&mut line.turns, &self.meter)?;
            if needs_drop::<G::Move>() {
                // A move need not be `Hash`. One that owns memory is taken to be as large as a state.
                self.memory.add_bytes(estimate_owned_bytes(line.end()), &self.meter)?;
            }
            line.push_move(self.game, mv)?;
            let Some(&path_length) = visited.get_entry(line.end()) else { continue };
            if is_drawn {
                line.is_repeated = true;
                break;
            }
            let mut path: Vec<_> = line.moves().map(|mv| format!("{mv:?}")).collect();
            let (state, cycle) = (format!("{:?}", line.end()), path.split_off(path_length));
            return Err(Error::Cycle { state, path, cycle });
        }
        Ok(())
    }

    /// Returns false if the solver has no shortcut for lines.
    fn follow_solver_line(&mut self, line: &mut GameLine<G>, limit: usize) -> Result<bool, Error> {
        self.prepare_state(line.end())?;
        let (mut result, mut move_count) = (Ok(()), 0);
        let Line { turns, end, mover, .. } = line;
        let is_supported = self.solver.follow_line(end, &mut |mv| {
            move_count += 1;
            if move_count <= limit {
                let turn = Turn { player: *mover, mv, gain: 0 };
                result = self.meter.record_work(0, 1);
                result =
                    result.clone().and_then(|()| self.memory.push_item(turns, turn, &self.meter));
            }
            let is_played = move_count <= limit && result.is_ok();
            *mover = if is_played { !*mover } else { *mover };
            is_played
        });
        if is_supported {
            line.payoff = find_payoff(self.game, line.end(), line.mover())?;
        }
        result.map(|()| is_supported)
    }
}
