//! The tabulated engine: bottom-up dynamic programming.
//!
//! It visits states in an order in which every successor comes first, and evaluates each from the
//! table. The order is that of the game's `layers`, the fill order of its `grid`, or a `topological`
//! sort of the reachable states. It examines each move at most once, and stops at a move that reaches
//! the top of the game's bounds.
//!
//! A state that cannot be evaluated stays unsolved, as do all that depend on it. That becomes an
//! error only when such a state is asked about, because a table may hold states that no play reaches.

mod blocks;
pub(super) mod grid;
mod layers;
mod topological;
mod workers;

use self::{
    blocks::MoveByMove, grid::GridSolver, layers::LayerSolver, topological::TopologicalSolver,
};
use super::{Memoized, fallback::Fallback, graph::Graph};
use crate::{
    Budget, Engine, Error, Layout, Measure, Meter, Score, Solution, Solver, Traversal, ZeroSumGame,
    error::Fault,
    value::{Bounds, Fold},
};

/// Bottom-up dynamic programming. With a layout, it uses as many threads as rayon's current pool has.
///
/// It keeps only the layers within a layout's [`reach`](Layout::reach), until a query needs more.
/// Without a layout, it first finds and sorts the reachable states.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tabulated {
    ignores_layout: bool,
}

impl Tabulated {
    /// The engine as it runs on a game without a layout.
    pub fn hashed() -> Self {
        Self { ignores_layout: true }
    }

    fn create_measure_solver<'g, G: ZeroSumGame, V: Fold>(
        self,
        game: &'g G,
    ) -> Box<dyn Solver<G> + 'g> {
        let hashed = Box::new(TopologicalSolver::<G, V>::new(game));
        match game.layout().filter(|_| !self.ignores_layout) {
            Some(layout) => {
                let dense = create_dense_solver::<G, V, _>(game, layout);
                Box::new(Fallback::new(game, game.layout(), dense, hashed, "tabulated-hashed"))
            }
            None => hashed,
        }
    }
}

/// The solver that completes the table for engines that keep none.
pub(crate) fn create_table_solver<G: ZeroSumGame, V: Fold>(game: &G) -> Box<dyn Solver<G> + '_> {
    Tabulated::default().create_measure_solver::<G, V>(game)
}

/// A solver that can list the states that it has solved, in order.
trait OrderedSolver<G: ZeroSumGame>: Solver<G> {
    fn iter_solved_states(&self) -> Box<dyn Iterator<Item = G::State> + '_>;
}

fn create_dense_solver<'g, G: ZeroSumGame, V: Fold, L: Layout<G::State> + 'g>(
    game: &'g G,
    layout: L,
) -> Box<dyn OrderedSolver<G> + 'g> {
    if const { L::AXIS_COUNT > 0 } {
        Box::new(GridSolver::<G, V, L, _>::new(game, layout, MoveByMove))
    } else {
        Box::new(LayerSolver::<G, V, L>::new(game, layout))
    }
}

impl<G: ZeroSumGame> Engine<G> for Tabulated {
    fn name(&self) -> &'static str {
        if self.ignores_layout { "tabulated-hashed" } else { "tabulated" }
    }

    fn create_solver<'g>(&self, game: &'g G) -> Box<dyn Solver<G> + 'g> {
        self.create_measure_solver::<G, Score>(game)
    }
}

impl Traversal for Tabulated {
    fn measure_from<'g, G: ZeroSumGame, V: Measure>(
        &self,
        game: &'g G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Solution<'g, G, V>, Error> {
        let solver = self.create_measure_solver::<G, V>(game);
        Solution::new(game, Engine::<G>::name(self), solver, start, budget)
    }

    fn trace_order<G: ZeroSumGame>(
        &self,
        game: &G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Vec<G::State>, Error> {
        let mut solver = match game.layout().filter(|_| !self.ignores_layout) {
            Some(layout) => create_dense_solver::<G, Score, _>(game, layout),
            None => Box::new(TopologicalSolver::<G, Score>::new(game)),
        };
        let mut meter = Meter::start(&budget.clone().keep_table())?;
        solver.compute_value(&start, &mut meter)?;
        if solver.get_name().is_some() {
            // No order of the grid's axes fits, so the order is that of the search.
            return Memoized::default().trace_order(game, start, budget);
        }
        let mut order = Vec::new();
        solver.iter_solved_states().try_for_each(|state| meter.push_item(&mut order, state))?;
        Ok(order)
    }
}

/// Why a batch of cells was not filled.
enum Interruption {
    Failed(Error),
    /// This value does not fit a cell.
    CellOverflow(Score),
    /// Another worker was interrupted.
    Aborted,
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Why a state could not be evaluated.
enum Failure<S> {
    /// The table has no value for this successor.
    Unsolved(S),
    /// The move to this successor has no value.
    Move(Fault, S),
    State(Fault),
    Rejected(Box<Error>),
}

/// The value of `state`, from the values that `get_value` has for its successors. It counts the
/// moves that it examines in `move_count`, which must be 0.
#[inline(always)]
fn evaluate_state<G: ZeroSumGame, V: Fold>(
    game: &G,
    bounds: Bounds,
    state: &G::State,
    move_count: &mut u64,
    get_value: impl Fn(&G::State) -> Option<Score>,
) -> Result<Score, Failure<G::State>> {
    let mut accumulator = V::EMPTY;
    // Not `try_for_each`: the optimiser leaves that of `Map` and `Chain` out of line, at twice the time.
    for mv in game.moves(state) {
        let edge = game.make_edge(state, mv).map_err(Failure::Rejected)?;
        let Some(successor_value) = get_value(&edge.next) else {
            return Err(Failure::Unsolved(edge.next));
        };
        let value = V::compute_move_value(edge.gain, edge.again, successor_value)
            .map_err(|fault| Failure::Move(fault, edge.next))?;
        V::add_move(&mut accumulator, value);
        *move_count += 1;
        if bounds.is_cutoff(value) {
            break;
        }
    }
    bounds
        .finish_state::<V, G>(game, state, (*move_count > 0).then_some(&accumulator))
        .map_err(Failure::State)
}

/// Why `state` is unsolved in a filled table. It follows unsolved successors down to the cause.
/// `check_move(state, successor)` verifies that a move goes to an earlier cell.
#[cold]
fn find_failure<G: ZeroSumGame, V: Fold>(
    game: &G,
    state: &G::State,
    get_value: &impl Fn(&G::State, &G::State) -> Option<Score>,
    check_move: &impl Fn(&G::State, &G::State) -> Result<(), Error>,
) -> Error {
    let (mut state, bounds) = (state.clone(), Bounds::from_game::<V>(game));
    loop {
        match evaluate_state::<G, V>(game, bounds, &state, &mut 0, |next| get_value(&state, next)) {
            Err(Failure::Unsolved(successor)) => match check_move(&state, &successor) {
                Ok(()) => state = successor,
                Err(error) => return error,
            },
            Err(Failure::Move(fault, successor)) => {
                return fault.make_move_error(&state, successor);
            }
            Err(Failure::State(fault)) => return fault.make_state_error(&state),
            Err(Failure::Rejected(error)) => return *error,
            Ok(_) => return Fault::Nondeterministic.make_state_error(&state),
        }
    }
}
