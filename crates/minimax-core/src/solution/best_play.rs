//! Following best moves to the end of the game.

use std::mem::needs_drop;

use super::{Line, Solution, Turn, line::find_payoff};
use crate::{Error, Measure, ZeroSumGame, budget::estimate_owned_bytes, table::HashedTable};

impl<G: ZeroSumGame, V: Measure> Solution<'_, G, V> {
    /// Continues `line` with best play by both sides, for `limit` moves or to the end of the game.
    /// In a game with cycles, a drawn line stops at its first repeated state.
    ///
    /// # Errors
    /// As for any query.
    pub fn extend(
        &mut self,
        line: &mut Line<G::State, G::Move>,
        limit: usize,
    ) -> Result<(), Error> {
        self.start_query()?;
        if limit == 0 || self.follow_solver_line(line, limit)? {
            return Ok(());
        }
        if self.game.allows_cycles() && self.compute_stored_value(line.end())? == 0 {
            return self.extend_until_repetition(line, limit);
        }
        // An engine may have skipped a cycle among moves that tie for best. Brent's test finds it.
        let (mut checkpoint, mut checkpoint_length) = (line.end().clone(), line.turns.len());
        let mut best_moves = Vec::new();
        for move_count in 1..=limit {
            if !self.play_best_move(line, &mut best_moves)? {
                break;
            } else if *line.end() == checkpoint {
                let describe_moves = |turns: &[Turn<G::Move>]| {
                    turns.iter().map(|turn| format!("{:?}", turn.mv)).collect()
                };
                let (path, cycle) = line.turns.split_at(checkpoint_length);
                let state = format!("{checkpoint:?}");
                return Err(Error::Cycle {
                    state,
                    path: describe_moves(path),
                    cycle: describe_moves(cycle),
                });
            } else if move_count.is_power_of_two() {
                (checkpoint, checkpoint_length) = (line.end().clone(), line.turns.len());
            }
        }
        Ok(())
    }

    fn extend_until_repetition(
        &mut self,
        line: &mut Line<G::State, G::Move>,
        limit: usize,
    ) -> Result<(), Error> {
        let (mut visited, mut best_moves) = (HashedTable::default(), Vec::new());
        for _ in 0..limit {
            visited.set_entry(line.end(), (), &self.meter)?;
            if !self.play_best_move(line, &mut best_moves)? {
                break;
            } else if visited.get_entry(line.end()).is_some() {
                line.is_repeated = true;
                break;
            }
        }
        Ok(())
    }

    /// Returns false if the game is over. `best_moves` is an empty buffer.
    fn play_best_move(
        &mut self,
        line: &mut Line<G::State, G::Move>,
        best_moves: &mut Vec<G::Move>,
    ) -> Result<bool, Error> {
        self.list_best_moves(line.end(), 1, best_moves)?;
        let Some(mv) = best_moves.pop() else { return Ok(false) };
        self.result_memory.reserve_item(&mut line.turns, &self.meter)?;
        if needs_drop::<G::Move>() {
            // A move need not be `Hash`. One that owns memory is taken to be as large as a state.
            self.result_memory.add_bytes(estimate_owned_bytes(line.end()), &self.meter)?;
        }
        line.push_move(self.game, mv).map(|()| true)
    }

    /// Returns false if the solver has no shortcut for lines.
    fn follow_solver_line(
        &mut self,
        line: &mut Line<G::State, G::Move>,
        limit: usize,
    ) -> Result<bool, Error> {
        self.prepare_state(line.end())?;
        let (mut result, mut move_count) = (Ok(()), 0);
        let Line { turns, end, mover, .. } = line;
        let is_supported = self.solver.follow_line(end, &mut |mv| {
            move_count += 1;
            if move_count <= limit {
                let turn = Turn { player: *mover, mv, gain: 0 };
                result = self
                    .meter
                    .record_work(0, 1)
                    .and_then(|()| self.result_memory.push_item(turns, turn, &self.meter));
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
