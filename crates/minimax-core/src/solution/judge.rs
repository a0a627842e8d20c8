//! What each move of a played game lost.

use std::fmt;

use crate::{Error, Line, Player, Score, Solution, ZeroSumGame};

/// The verdict on one move. Values are the mover's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement<State, Move> {
    /// Who moved.
    pub player: Player,
    /// The move.
    pub mv: Move,
    /// The value that the move gives.
    pub value: Score,
    /// How much more a best move gives. It is 0 if this is one.
    pub loss: u64,
    /// The first best move, if this one lost anything.
    pub better: Option<Move>,
    /// The state after the move. A best line from there refutes a mistake.
    pub after: State,
}

impl<State, Move: fmt::Debug> fmt::Display for Judgement<State, Move> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} plays {:?}: ", self.player, self.mv)?;
        match &self.better {
            Some(better) => write!(f, "loses {}; {better:?} was better", self.loss),
            None => write!(f, "best"),
        }
    }
}

type Judgements<G> = Vec<Judgement<<G as ZeroSumGame>::State, <G as ZeroSumGame>::Move>>;

impl<G: ZeroSumGame> Solution<'_, G> {
    /// Judges `moves`, played in turn from the start.
    /// It fails with [`Error::IllegalMove`], or as for any query.
    pub fn judge(&mut self, moves: &[G::Move]) -> Result<Judgements<G>, Error> {
        self.start_query()?;
        let mut line = Line::new(self.game, self.start().clone())?;
        let judge = |mv: &G::Move| {
            let (player, state) = (line.mover(), line.end().clone());
            line.play(self.game, mv.clone())?;
            let best = self.prepare_state(&state).map(|best| self.convert_value(best))?;
            let value = self.compute_move_value(&state, mv)?;
            let mut better = Vec::new();
            self.list_best_moves(&state, usize::from(value < best), &mut better)?;
            let (loss, better) = (best.abs_diff(value), better.pop());
            Ok(Judgement { player, mv: mv.clone(), value, loss, better, after: line.end().clone() })
        };
        moves.iter().map(judge).collect()
    }
}
