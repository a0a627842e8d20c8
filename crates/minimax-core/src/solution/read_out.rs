//! Reading out a whole table.

use super::{Solution, keeps_value};
use crate::{Error, Measure, Score, Solver, ZeroSumGame, engine::create_table_solver};

/// A state, its value and its first best move.
type Row<G, V> = (<G as ZeroSumGame>::State, V, Option<<G as ZeroSumGame>::Move>);

#[expect(clippy::missing_errors_doc, reason = "the type's docs say how every query can fail")]
impl<'g, G: ZeroSumGame, V: Measure> Solution<'g, G, V> {
    /// Every state with its value: those of the game's grid or layout, or else all that are
    /// reachable. It first solves whatever the engine skipped. A cell whose moves fail, for example
    /// by leaving the grid, has no value and is left out.
    ///
    /// A grid's states come in lexicographic order.
    pub fn iter_values(&mut self) -> Result<impl Iterator<Item = (G::State, V)>, Error> {
        Ok(iter_table(self.complete_table()?).map(|(state, value)| (state, V::decode_value(value))))
    }

    /// The states of [`iter_values`](Self::iter_values) in which the player to move loses.
    pub fn iter_losing_states(&mut self) -> Result<impl Iterator<Item = G::State>, Error> {
        let solver = self.complete_table()?;
        if let Some(states) = solver.iter_losing_states() {
            return Ok(states);
        }
        Ok(Box::new(
            iter_table(solver).filter(|&(_, value)| V::is_loss(value)).map(|(state, _)| state),
        ))
    }

    /// As [`iter_values`](Self::iter_values), with the first best move of each state that has a move.
    pub fn iter_best_moves(&mut self) -> Result<impl Iterator<Item = Row<G, V>>, Error> {
        let (game, solver) = (self.game, self.complete_table()?);
        Ok(iter_table(solver).map(move |(state, value)| {
            let is_best = |mv: &G::Move| {
                let edge = game.transition(&state, mv);
                let next_value = solver.get_value(&edge.next);
                let move_value = next_value
                    .and_then(|next| V::compute_move_value(edge.gain, edge.again, next).ok());
                move_value.is_some_and(|move_value| {
                    keeps_value::<G, V>(solver, (&state, value), (&edge, move_value))
                })
            };
            let best_move = match solver.list_best_moves(&state) {
                Some(mut listed_moves) => listed_moves.next(),
                None => game.moves(&state).find(is_best),
            };
            (state, V::decode_value(value), best_move)
        }))
    }

    fn complete_table(&mut self) -> Result<&(dyn Solver<G> + 'g), Error> {
        self.meter.restart()?;
        if self.solver.complete_table(&self.start, &mut self.meter)? {
            return Ok(&*self.solver);
        }
        let table_solver = match self.table_solver.take() {
            Some(solver) => solver,
            None => {
                let (mut solver, mut meter) =
                    (create_table_solver::<G, V>(self.game), self.meter.start_remainder()?);
                solver.compute_value(&self.start, &mut meter)?;
                solver.complete_table(&self.start, &mut meter)?;
                self.meter.add_remainder(&meter);
                solver
            }
        };
        Ok(&**self.table_solver.insert(table_solver))
    }
}

fn iter_table<'s, G: ZeroSumGame + 's>(
    solver: &'s (dyn Solver<G> + '_),
) -> Box<dyn Iterator<Item = (G::State, Score)> + 's> {
    solver.iter_values().unwrap_or_else(|| Box::new(std::iter::empty()))
}
