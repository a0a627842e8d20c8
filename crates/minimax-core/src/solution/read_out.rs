//! Reading out a whole table.

use super::Solution;
use crate::{Error, Measure, MeasureKind, Solver, TableReader, ZeroSumGame};

/// A state, its value and its first best move.
type Row<G, V> = (<G as ZeroSumGame>::State, V, Option<<G as ZeroSumGame>::Move>);
type Table<'s, G> = (&'s dyn Solver<G>, &'s dyn TableReader<<G as ZeroSumGame>::State>);

impl<G: ZeroSumGame, V: Measure> Solution<'_, G, V> {
    /// Every state of the game's table, with its value. It first solves whatever the engine skipped.
    ///
    /// The table has the cells of the game's grid or layout, or else every reachable state. Which
    /// states it has depends only on the game. An unreachable cell whose moves fail, for example by
    /// leaving the grid, is left out; a reachable one is an error.
    ///
    /// A grid's states come in lexicographic order.
    pub fn iter_values(&mut self) -> Result<impl Iterator<Item = (G::State, V)>, Error> {
        self.iter_measure()
    }

    /// As [`iter_values`](Self::iter_values), with the values of the measure `W`.
    pub fn iter_measure<W: Measure>(
        &mut self,
    ) -> Result<impl Iterator<Item = (G::State, W)>, Error> {
        let (solver, table) = self.complete_table::<W>()?;
        let measure = solver.measure();
        Ok(table.iter_values().map(move |(state, value)| {
            (state, W::decode_value(measure.convert_value(value, W::KIND)))
        }))
    }

    /// The states of [`iter_values`](Self::iter_values) in which the player to move loses.
    pub fn iter_losing_states(&mut self) -> Result<impl Iterator<Item = G::State>, Error> {
        let (solver, table) = self.complete_table::<V>()?;
        let measure = solver.measure();
        let is_loss = move |value| measure.convert_value(value, MeasureKind::Margin) < 0;
        let select = move |(state, value)| is_loss(value).then_some(state);
        Ok(table
            .iter_losing_states()
            .unwrap_or_else(|| Box::new(table.iter_values().filter_map(select))))
    }

    /// As [`iter_values`](Self::iter_values), with the first best move of each state that has a move.
    pub fn iter_best_moves(&mut self) -> Result<impl Iterator<Item = Row<G, V>>, Error> {
        self.iter_measure_moves()
    }

    /// As [`iter_best_moves`](Self::iter_best_moves), with the values of the measure `W`.
    pub fn iter_measure_moves<W: Measure>(
        &mut self,
    ) -> Result<impl Iterator<Item = Row<G, W>>, Error> {
        let game = self.game;
        let (solver, table) = self.complete_table::<W>()?;
        let measure = solver.measure();
        Ok(table.iter_values().map(move |(state, value)| {
            let is_best = |mv: &G::Move| {
                let edge = game.transition(&state, mv);
                let next_value = table.get_value(&edge.next);
                next_value.is_some_and(|next| measure.is_best_move(value, &edge, next) == Ok(true))
            };
            let best_move = match solver.list_best_moves(&state) {
                Some(mut listed_moves) => listed_moves.next(),
                None => game.moves(&state).find(is_best),
            };
            (state, W::decode_value(measure.convert_value(value, W::KIND)), best_move)
        }))
    }

    fn complete_table<W: Measure>(&mut self) -> Result<Table<'_, G>, Error> {
        self.start_query()?;
        let Self { game, solver, table_solvers, start, meter, .. } = self;
        let mut solver = &mut **solver;
        let mut is_complete =
            solver.measure().determines(W::KIND) && solver.complete_table(start, meter)?;
        if !is_complete {
            solver = &mut **table_solvers[W::KIND as usize]
                .get_or_insert_with(|| game.create_table_solver::<W>());
            let result = solver.complete_table(start, meter);
            is_complete = result.map_err(|error| super::explain_cycle(*game, error))?;
        }
        let make_error = || Error::Unfit("the solver of `create_table_solver` has no table".into());
        Ok((solver, solver.table().filter(|_| is_complete).ok_or_else(make_error)?))
    }
}
