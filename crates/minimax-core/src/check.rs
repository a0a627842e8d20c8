//! Finding the mistakes in a game that give silent wrong answers.

use std::{fmt, time::Duration};

use crate::{
    Budget, Engine, Error, Meter, Reservation, Retrograde, Score, ZeroSumGame,
    budget::estimate_owned_bytes,
    engine::{Mode, create_hashed_solver},
    error::{abridge_moves, catch_panic},
    solve_game_within,
    table::{
        HashedTable,
        numbering::{check_cell, check_descent},
    },
};

/// The moves that [`check`] lets the game's own engine examine.
const TRIAL_MOVE_COUNT: u64 = 1 << 20;

/// What a passed [`check`] covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checked {
    /// The reachable states.
    pub states: u64,
    /// The moves from them.
    pub moves: u64,
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no flaw in {} states and {} moves", self.states, self.moves)
    }
}

/// Why a game did not pass its [`check`].
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub enum CheckError {
    /// The game has a mistake.
    #[error("{detail}\n  at {state}, {}", describe_path(.moves))]
    Flawed {
        /// Its kind.
        flaw: Flaw,
        /// What exactly is wrong.
        detail: String,
        /// The state that shows it.
        state: String,
        /// The moves from the initial state to that one.
        moves: Vec<String>,
    },
    /// The budget ran out before a verdict.
    #[error("the check is incomplete: {0}")]
    Incomplete(Error),
}

fn describe_path(moves: &[String]) -> String {
    match moves {
        [] => "the start".into(),
        _ => format!("after the moves {}", abridge_moves(moves)),
    }
}

/// The message, since a test that unwraps or returns this error shows its `Debug` text.
impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A kind of mistake in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// Play can return to a state.
    Cycle,
    /// The rules give different answers to the same question.
    Unsteady,
    /// Equal states play differently: `Eq` and `Hash` leave something out.
    IncompleteKey,
    /// The layout or grid collides, misses a state or lets a move go to a layer that is not solved.
    Layout,
    /// A value lies outside the declared bounds.
    Bounds,
    /// A value overflows.
    Overflow,
    /// A game with cycles has a gain, or a terminal payoff other than 1, 0 or −1.
    Unsupported,
}

/// Checks every reachable state of `game`, within the default memory and one minute.
///
/// Every arrival at a state replays its moves, so the cost is that of a solve times the moves in a
/// typical state. Mistakes show on small instances: check those.
/// It returns the first mistake, or [`CheckError::Incomplete`] if the budget ran out.
pub fn check<G: ZeroSumGame>(game: &G) -> Result<Checked, CheckError> {
    check_within(game, &Budget::default().time(Duration::from_secs(60)))
}

/// As [`check`], within `budget`.
pub fn check_within<G: ZeroSumGame>(game: &G, budget: &Budget) -> Result<Checked, CheckError> {
    let (visits, first_visits, memory) = Default::default();
    let mut checker = Checker { game, visits, first_visits, memory, meter: Meter::start(budget)? };
    // A cycle that leaves a new component on each round repeats no state, so only an engine finds it.
    let trial_budget = budget.clone().limit_moves(TRIAL_MOVE_COUNT);
    let trial = catch_panic(|| solve_game_within(game, &trial_budget).map(drop));
    let root = Visit { state: game.initial_state(), parent: None };
    if let (Err(error @ Error::Cycle { .. }), false) = (&trial, game.allows_cycles()) {
        return Err(checker.classify_error(error.clone(), &root));
    }
    let checked = checker.visit_states()?;
    checker.check_values()?;
    if let Err(Error::Panic(message)) = trial {
        return Err(checker.make_flaw(Flaw::Layout, message, &root));
    }
    Ok(checked)
}

impl From<Error> for CheckError {
    fn from(error: Error) -> Self {
        Self::Incomplete(error)
    }
}

/// A state, as one line of play produced it.
struct Visit<G: ZeroSumGame> {
    state: G::State,
    /// The index of the previous visit, and the move from there.
    parent: Option<(usize, G::Move)>,
}

/// A breadth-first search, so that each mistake comes with a shortest path to it.
struct Checker<'g, G: ZeroSumGame> {
    game: &'g G,
    visits: Vec<Visit<G>>,
    /// The index of each state's first visit, and whether an equal state with other `Debug` text
    /// has a visit too.
    first_visits: HashedTable<G::State, (usize, bool)>,
    memory: Reservation,
    meter: Meter,
}

impl<G: ZeroSumGame> Checker<'_, G> {
    fn visit_states(&mut self) -> Result<Checked, CheckError> {
        let game = self.game;
        let (root, layout) = (Visit { state: game.initial_state(), parent: None }, game.layout());
        if game.initial_state() != root.state {
            let detail = "the initial state differs between calls";
            return Err(self.make_flaw(Flaw::Unsteady, detail, &root));
        }
        if let Some(Err(error)) = layout.as_ref().map(|layout| check_cell(layout, &root.state)) {
            return Err(self.make_flaw(Flaw::Layout, error, &root));
        }
        self.add_visit(root)?;
        let (mut index, mut checked) = (0, Checked { states: 0, moves: 0 });
        while let Some(visit) = self.visits.get(index) {
            let state = visit.state.clone();
            if let Some(detail) = find_difference(game, &state, &state, &mut self.meter)? {
                let detail = format!("the rules differ between calls: {detail}");
                return Err(self.make_flaw(Flaw::Unsteady, detail, visit));
            }
            let is_first =
                self.first_visits.get_entry(&state).is_some_and(|&(first, _)| first == index);
            checked.states += u64::from(is_first);
            for mv in game.moves(&state) {
                let transition = game.transition(&state, &mv);
                game.check_transition(&state, &transition)
                    .map_err(|error| self.classify_error(error, &self.visits[index]))?;
                let validity = layout.as_ref().map_or(Ok(()), |layout| {
                    let next = &transition.next;
                    check_cell(layout, next).map_err(|error| error.with_predecessor(&state))?;
                    if game.allows_cycles() { Ok(()) } else { check_descent(layout, &state, next) }
                });
                let visit = Visit { state: transition.next, parent: Some((index, mv)) };
                validity.map_err(|error| self.classify_error(error, &visit))?;
                self.add_visit(visit)?;
                checked.moves += u64::from(is_first);
            }
            index += 1;
        }
        Ok(checked)
    }

    /// Queues a new state, or compares a known one with its first visit.
    fn add_visit(&mut self, visit: Visit<G>) -> Result<(), CheckError> {
        let mut entry = (self.visits.len(), false);
        if let Some(&(first, has_variant)) = self.first_visits.get_entry(&visit.state) {
            let known = &self.visits[first];
            let difference =
                find_difference(self.game, &known.state, &visit.state, &mut self.meter);
            if let Some(detail) = difference? {
                let (other, path) = (&known.state, describe_path(&self.list_moves(known)));
                let detail =
                    format!("a state equals {other:?}, {path}, but plays differently: {detail}");
                return Err(self.make_flaw(Flaw::IncompleteKey, detail, &visit));
            }
            // A field outside the key may matter only later, as a running score does. So follow
            // one equal state in which it differs.
            if has_variant || format!("{:?}", known.state) == format!("{:?}", visit.state) {
                return Ok(());
            }
            entry = (first, true);
        }
        self.first_visits.set_entry(&visit.state, entry, &self.meter)?;
        self.meter.record_work(1, 0)?;
        self.memory.add_bytes(estimate_owned_bytes(&visit.state), &self.meter)?;
        Ok(self.memory.push_item(&mut self.visits, visit, &self.meter)?)
    }

    /// Solves the game, which shows cycles and overflow, and holds each value to the bounds.
    fn check_values(&mut self) -> Result<(), CheckError> {
        self.first_visits = HashedTable::default();
        let mut solver = match self.game.allows_cycles() {
            true => Retrograde::hashed().create_solver(self.game),
            false => create_hashed_solver::<G, Score>(self.game, Mode::Exhaustive),
        };
        let bounds = self.game.bounds().unwrap_or(Score::MIN..=Score::MAX);
        for visit in &self.visits {
            let value = solver.compute_value(&visit.state, &mut self.meter);
            let value = value.map_err(|error| self.classify_error(error, visit))?;
            let value = solver.measure().convert_value(value, crate::MeasureKind::Margin);
            if !bounds.contains(&value) {
                let detail = format!("the value {value} lies outside the bounds {bounds:?}");
                return Err(self.make_flaw(Flaw::Bounds, detail, visit));
            }
        }
        Ok(())
    }

    /// The flaw behind an `error` that arose at or after `visit`.
    fn classify_error(&self, error: Error, visit: &Visit<G>) -> CheckError {
        match &error {
            Error::Cycle { state, path, .. } => {
                let (detail, state, moves) = (error.to_string(), state.clone(), path.clone());
                CheckError::Flawed { flaw: Flaw::Cycle, detail, state, moves }
            }
            Error::Overflow { state, .. } => {
                let origin =
                    self.visits.iter().find(|visit| format!("{:?}", visit.state) == *state);
                self.make_flaw(Flaw::Overflow, error, origin.unwrap_or(visit))
            }
            Error::Unfit(_) => self.make_flaw(Flaw::Unsupported, error, visit),
            _ if error.is_limit() => CheckError::Incomplete(error),
            _ => self.make_flaw(Flaw::Layout, error, visit),
        }
    }

    fn list_moves(&self, visit: &Visit<G>) -> Vec<String> {
        let steps = std::iter::successors(visit.parent.as_ref(), |(index, _)| {
            self.visits[*index].parent.as_ref()
        });
        let mut moves: Vec<_> = steps.map(|(_, mv)| format!("{mv:?}")).collect();
        moves.reverse();
        moves
    }

    fn make_flaw(&self, flaw: Flaw, detail: impl ToString, visit: &Visit<G>) -> CheckError {
        let (state, moves) = (format!("{:?}", visit.state), self.list_moves(visit));
        CheckError::Flawed { flaw, detail: detail.to_string(), state, moves }
    }
}

/// The first way in which the rules treat two equal states differently.
fn find_difference<G: ZeroSumGame>(
    game: &G,
    a: &G::State,
    b: &G::State,
    meter: &mut Meter,
) -> Result<Option<String>, Error> {
    let (mut moves_a, mut moves_b, mut is_terminal) = (game.moves(a), game.moves(b), true);
    loop {
        meter.record_work(0, 1)?;
        let mv = match (moves_a.next(), moves_b.next()) {
            (None, None) => break,
            (Some(one), Some(other)) if one == other => one,
            (one, other) => {
                let [one, other] =
                    [one, other].map(|mv| mv.map_or("no more".into(), |mv| format!("{mv:?}")));
                return Ok(Some(format!("the moves have {one} and then {other}")));
            }
        };
        is_terminal = false;
        let (one, other) = (game.transition(a, &mv), game.transition(b, &mv));
        if one != other {
            return Ok(Some(format!("move {mv:?} gives {one:?} and then {other:?}")));
        }
    }
    let payoffs = is_terminal.then(|| (game.terminal_payoff(a), game.terminal_payoff(b)));
    let differing = payoffs.filter(|(one, other)| one != other);
    Ok(differing.map(|(one, other)| format!("the payoff is {one} and then {other}")))
}
