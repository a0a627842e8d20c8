//! The tabulated engine: bottom-up dynamic programming.
//!
//! It visits states in an order in which every successor comes first, and evaluates each from the
//! table. The order is that of a layout's layers, one that is inferred for a grid, or a `topological`
//! sort of the reachable states. It examines each move at most once, and stops at a move that reaches
//! the top of the game's bounds.
//!
//! A state that cannot be evaluated stays unsolved, as do all that depend on it. That becomes an
//! error only when such a state is asked about, because a table may hold states that no play reaches.

pub(super) mod dense;
pub(super) mod driver;
pub(super) mod fill;
mod layout_rules;
mod order;
mod reachable;
mod topological;

use self::{
    dense::DenseSolver, layout_rules::create_layout_filler, topological::TopologicalSolver,
};
use super::{
    Memoized,
    fallback::{Role, add_fallback},
};
use crate::{
    BoxedSolver, Budget, Engine, EngineInfo, EngineKind, Error, Layout, Measure, Meter, Score,
    Solution, Solver, Traversal, ZeroSumGame, table::StateList,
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

    fn create_for<G: ZeroSumGame, V: Measure>(self, game: &G) -> BoxedSolver<'_, G> {
        let make_layout = || game.layout().filter(|_| !self.ignores_layout);
        let create_dense =
            |layout| Box::new(create_dense_solver::<G, V, _>(game, layout, make_layout)) as _;
        let hashed =
            Box::new(TopologicalSolver::<G, V, _>::new(game, make_layout().filter(|_| false)));
        add_fallback(game, make_layout, create_dense, ("tabulated-hashed", hashed), Role::Engine)
    }
}

/// The solver that examines each move on `layout`, with a second copy from `make_layout`.
pub(super) fn create_dense_solver<'g, G: ZeroSumGame, V: Measure, L: Layout<G::State> + 'g>(
    game: &'g G,
    layout: L,
    make_layout: impl Fn() -> Option<L>,
) -> DenseSolver<'g, G, V, L> {
    let copy = make_layout().expect("a game has the same layout on every call");
    DenseSolver::new(game, layout, create_layout_filler::<G, V>(game, copy))
}

impl<G: ZeroSumGame> Engine<G> for Tabulated {
    fn name(&self) -> &'static str {
        if self.ignores_layout { "tabulated-hashed" } else { "tabulated" }
    }

    fn get_info(&self, _: &G) -> EngineInfo {
        EngineInfo::new(EngineKind::Tabulated, false)
    }

    fn create_solver<'g>(&self, game: &'g G) -> BoxedSolver<'g, G> {
        self.create_for::<G, Score>(game)
    }
}

impl Traversal for Tabulated {
    fn measure_from<'g, G: ZeroSumGame, V: Measure>(
        &self,
        game: &'g G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Solution<'g, G, V>, Error> {
        let (name, solver) = (Engine::<G>::name(self), self.create_for::<G, V>(game));
        Solution::new(game, name, solver, start, &mut Meter::start(budget)?)
    }

    fn trace_order<G: ZeroSumGame>(
        &self,
        game: &G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Vec<G::State>, Error> {
        let mut meter = Meter::start(&budget.clone().keep_table())?;
        let Some(layout) = game.layout().filter(|_| !self.ignores_layout) else {
            let mut solver =
                TopologicalSolver::<G, Score, _>::new(game, game.layout().filter(|_| false));
            return solver.compute_value(&start, &mut meter).map(|_| solver.numbering.order.states);
        };
        let mut solver = create_dense_solver::<G, Score, _>(game, layout, || game.layout());
        solver.compute_value(&start, &mut meter)?;
        if solver.get_name().is_some() {
            // No order of the grid's axes fits, so the order is that of the search.
            return Memoized::default().trace_order(game, start, budget);
        }
        let mut order = StateList::default();
        solver.iter_solved_states().try_for_each(|state| order.push_state(state, &meter))?;
        Ok(order.states)
    }
}
