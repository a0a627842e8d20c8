//! The alpha-beta engine: top-down search with cutoffs.
//!
//! Each state is searched within a window of values that can still affect the root. Outside its
//! window, a lower or an upper bound is enough, so the remaining moves are skipped. A hash table
//! holds the bounds. A state whose bounds do not suffice for a later window is then solved exactly,
//! so no state is searched more than twice.
//!
//! In a game that is won, drawn or lost, the moves that leave the fewest replies are searched first.
//! They are the likeliest to win, and the cheapest to prove.

use std::cmp::{Ordering, Reverse};

use super::depth_first::{Search, Step, run_search};
use crate::{
    BoxedSolver, Engine, EngineInfo, EngineKind, Error, Meter, Score, Solver, Transition,
    ZeroSumGame,
    error::Fault,
    table::HashedTable,
    value::{Bounds, Fold},
};

/// Counting more replies than this costs more than the better order saves.
const MAX_REPLY_COUNT: usize = 64;

/// Exact alpha-beta search over a hash table of bounds.
///
/// It skips moves that cannot change the answer, so it gains most where good moves come first and
/// the game declares its [`bounds`](ZeroSumGame::bounds). A cycle or an overflow among the skipped
/// moves is not reported, and does not affect the value.
#[derive(Clone, Copy, Debug, Default)]
pub struct AlphaBeta;

impl<G: ZeroSumGame> Engine<G> for AlphaBeta {
    fn name(&self) -> &'static str {
        "alpha-beta"
    }

    fn create_solver<'g>(&self, game: &'g G) -> BoxedSolver<'g, G> {
        let (values, intervals) = Default::default();
        let bounds = Bounds::new::<Score>(game.bounds());
        Box::new(AlphaBetaSolver { game, bounds, values, intervals })
    }

    fn get_info(&self, _: &G) -> EngineInfo {
        EngineInfo::new(EngineKind::AlphaBeta, true)
    }
}

struct AlphaBetaSolver<'g, G: ZeroSumGame> {
    game: &'g G,
    bounds: Bounds,
    /// The exact values. In a game that is only won or lost, every value is one.
    values: HashedTable<G::State, Score>,
    /// The lower and the upper bound that are proved for each other state.
    intervals: HashedTable<G::State, [Score; 2]>,
}

/// Sorts a list by `keys`, which hold each item's index. Unlike a generic sort, it is compiled once.
fn apply_order(keys: &mut [(Reverse<usize>, usize)], swap_items: &mut dyn FnMut(usize, usize)) {
    keys.sort_unstable();
    for target in 0..keys.len() {
        // An item before `target` has been swapped away, to the index that its key now holds.
        let mut source = keys[target].1;
        while source < target {
            source = keys[source].1;
        }
        keys[target].1 = source;
        swap_items(target, source);
    }
}

/// Values from `low` to `high` must be exact. Beyond them, a bound on that side is enough.
///
/// Both ends are inclusive, so that the extreme scores can stand for "no limit".
struct Window {
    low: Score,
    high: Score,
    best: Score,
}

impl Window {
    const FULL: Self = Self { low: Score::MIN, high: Score::MAX, best: Score::MIN };

    /// The values of the successor for which `edge` is the best move so far, without a cutoff.
    #[inline(always)]
    fn make_successor_window<S>(&self, edge: &Transition<S>) -> Self {
        let low = if self.best < self.low { self.low } else { self.best.saturating_add(1) };
        let (low, high) = if edge.again {
            (low.saturating_sub(edge.gain), self.high.saturating_sub(edge.gain))
        } else {
            (edge.gain.saturating_sub(self.high), edge.gain.saturating_sub(low))
        };
        Self { low, high, ..Self::FULL }
    }
}

impl<G: ZeroSumGame> Solver<G> for AlphaBetaSolver<'_, G> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        if self.values.get_entry(state).is_none() {
            run_search(self.game, self, state, meter)?;
        }
        let value = self.values.get_entry(state).copied();
        value.ok_or_else(|| Fault::Nondeterministic.make_state_error(state))
    }
}

impl<G: ZeroSumGame> Search<G> for AlphaBetaSolver<'_, G> {
    type Accumulator = Window;

    fn make_accumulator() -> Window {
        Window::FULL
    }

    #[inline(always)]
    fn add_edge(
        &self,
        state: &G::State,
        window: &mut Window,
        edge: &mut Transition<G::State>,
        solved_value: Option<Score>,
    ) -> Result<Step<Window>, Box<Error>> {
        let value = solved_value.or_else(|| self.values.get_entry(&edge.next).copied());
        let entry =
            value.map(|value| [value; 2]).or_else(|| self.intervals.get_entry(&edge.next).copied());
        let Some([lower, upper]) = entry else {
            return Ok(Step::Unsolved(window.make_successor_window(edge)));
        };
        let successor_value = if lower == upper {
            lower
        } else {
            match window.make_successor_window(edge) {
                Window { high, .. } if lower > high => lower,
                Window { low, .. } if upper < low => upper,
                // Gains shift the window on every path to a state. An exact second search keeps it
                // from being searched once for each.
                _ => return Ok(Step::Unsolved(Window::FULL)),
            }
        };
        let value = Score::compute_move_value(edge.gain, edge.again, successor_value)
            .map_err(|fault| fault.make_move_error(state, edge.next.clone()))?;
        window.best = window.best.max(value);
        let is_cutoff = value > window.high || self.bounds.is_cutoff(value);
        Ok(if is_cutoff { Step::Cutoff } else { Step::Added })
    }

    fn is_ordered(&self) -> bool {
        self.bounds.minimum >= -1 && self.bounds.maximum <= 1
    }

    fn order_edges(&self, edges: &mut [Transition<G::State>]) {
        let count_replies =
            |edge: &Transition<G::State>| self.game.moves(&edge.next).take(MAX_REPLY_COUNT).count();
        let counts = edges.iter().map(|edge| if edge.again { 0 } else { count_replies(edge) });
        let mut keys: Vec<_> = counts.map(Reverse).zip(0..).collect();
        apply_order(&mut keys, &mut |left, right| edges.swap(left, right));
    }

    #[inline(always)]
    fn store_state(
        &mut self,
        state: &G::State,
        window: Option<&Window>,
        meter: &mut Meter,
    ) -> Result<Score, Error> {
        let get_payoff = || self.game.terminal_payoff(state);
        let value =
            Bounds::WIDEST.finish_state::<Score>(window.map(|window| &window.best), get_payoff);
        let value = value.map_err(|fault| fault.make_state_error(state))?;
        let (lower, upper) = match window {
            // Equal bounds would pass for an exact value, and hide a later move that overflows.
            Some(window) if value > window.high => (value.min(Score::MAX - 1), Score::MAX),
            Some(window) if value < window.low => (Score::MIN, value),
            _ => (value, value),
        };
        // The same holds at the lowest score.
        let minimum =
            if self.bounds.minimum > -Score::MAX { self.bounds.minimum } else { Score::MIN };
        let (lower, upper) = (lower.max(minimum), upper.min(self.bounds.maximum));
        match lower.cmp(&upper) {
            Ordering::Less => self.intervals.set_entry(state, [lower, upper], meter)?,
            Ordering::Equal => self.values.set_entry(state, lower, meter)?,
            Ordering::Greater => return Err(Fault::OutOfBounds.make_state_error(state)),
        }
        Ok(value)
    }
}
