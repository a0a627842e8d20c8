//! A sequence of moves, with its score.

use std::{
    fmt::{self, Debug},
    ops::Not,
};

use crate::{Error, Score, ZeroSumGame, error::Fault};

/// A side, counted from the start of a line. `!player` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// Whoever moves first.
    First,
    /// Their opponent.
    Second,
}

impl Not for Player {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }
}

/// One move of a [`Line`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn<Move> {
    /// Who moved.
    pub player: Player,
    /// The move.
    pub mv: Move,
    /// What the mover gained.
    pub gain: Score,
}

/// Legal moves played from a state, with both players' totals.
///
/// Totals count gains. The terminal payoff stands apart, in [`payoff`](Self::payoff).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<State, Move> {
    pub(super) turns: Vec<Turn<Move>>,
    pub(super) end: State,
    pub(super) mover: Player,
    totals: [Score; 2],
    pub(super) payoff: Option<Score>,
    pub(super) is_repeated: bool,
}

impl<State: Debug, Move: Debug> Line<State, Move> {
    /// A line without moves, where [`Player::First`] is to move at `start`.
    /// It fails if the game is over there with a payoff that overflows.
    pub fn new<G>(game: &G, start: State) -> Result<Self, Error>
    where
        G: ZeroSumGame<State = State, Move = Move>,
    {
        let (mover, payoff) = (Player::First, find_payoff(game, &start, Player::First)?);
        let (turns, totals, is_repeated) = Default::default();
        Ok(Self { turns, end: start, mover, totals, payoff, is_repeated })
    }

    /// Adds a move.
    /// It fails if the move is not legal or a total overflows. The line is then unchanged.
    pub fn play<G>(&mut self, game: &G, mv: Move) -> Result<(), Error>
    where
        G: ZeroSumGame<State = State, Move = Move>,
    {
        if !game.is_legal(&self.end, &mv) {
            let (state, mv) = (format!("{:?}", self.end), format!("{mv:?}"));
            return Err(Error::IllegalMove { turn: self.turns.len() + 1, state, mv });
        }
        self.push_move(game, mv)
    }

    /// Adds a move that is known to be legal.
    pub(super) fn push_move<G>(&mut self, game: &G, mv: Move) -> Result<(), Error>
    where
        G: ZeroSumGame<State = State, Move = Move>,
    {
        let (player, transition) = (self.mover, game.transition(&self.end, &mv));
        game.check_transition(&self.end, &transition)?;
        let total = self.total(player).checked_add(transition.gain);
        let total =
            total.ok_or_else(|| Fault::Overflow.make_move_error(&&self.end, &transition.next))?;
        let mover = if transition.again { player } else { !player };
        self.payoff = find_payoff(game, &transition.next, mover)?;
        (self.end, self.mover, self.totals[player as usize]) = (transition.next, mover, total);
        self.is_repeated = false;
        self.turns.push(Turn { player, mv, gain: transition.gain });
        Ok(())
    }

    /// The moves, with who played each and what it gained.
    pub fn turns(&self) -> &[Turn<Move>] {
        &self.turns
    }

    /// The moves alone.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = &Move> {
        self.turns.iter().map(|turn| &turn.mv)
    }

    /// The state after the last move.
    pub fn end(&self) -> &State {
        &self.end
    }

    /// Whose turn it is after the last move.
    pub fn mover(&self) -> Player {
        self.mover
    }

    /// All that `player` has gained.
    pub fn total(&self, player: Player) -> Score {
        self.totals[player as usize]
    }

    /// What the ending is worth to [`Player::First`], or `None` while the game goes on.
    pub fn payoff(&self) -> Option<Score> {
        self.payoff
    }

    /// Whether best play stopped because it had returned to [`end`](Self::end). The game is a draw.
    pub fn is_repeated(&self) -> bool {
        self.is_repeated
    }
}

/// One turn to a row, and then the totals.
impl<State, Move: Debug> fmt::Display for Line<State, Move> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_gains = self.turns.iter().any(|turn| turn.gain != 0);
        for (number, Turn { player, mv, gain }) in (1..).zip(&self.turns) {
            let gain = if has_gains { format!(" and gains {gain}") } else { String::new() };
            writeln!(f, "{number}. {player:?} plays {mv:?}{gain}")?;
        }
        if has_gains {
            write!(f, "First has {} and Second {}; ", self.totals[0], self.totals[1])?;
        }
        let article = if has_gains { "the" } else { "The" };
        match self.payoff {
            Some(payoff) => write!(f, "{article} ending is worth {payoff} to First"),
            None if self.is_repeated => {
                write!(f, "{article} last state is a repetition, so play is endless: a draw")
            }
            None => write!(f, "{article} game goes on"),
        }
    }
}

/// The terminal payoff for [`Player::First`], if `state` has no move.
pub(super) fn find_payoff<G: ZeroSumGame>(
    game: &G,
    state: &G::State,
    mover: Player,
) -> Result<Option<Score>, Error> {
    if game.moves(state).next().is_some() {
        return Ok(None);
    }
    let sign = if mover == Player::First { 1 } else { -1 };
    let payoff = game.terminal_payoff(state).checked_mul(sign);
    payoff.map(Some).ok_or_else(|| Fault::Overflow.make_state_error(state))
}
