//! A sum of independent components.

use std::{fmt::Debug, hash::Hash, marker::PhantomData, ops::RangeInclusive};

use crate::{
    BoxedSolver, ComponentMove, ComponentRules, Engine, EngineInfo, Grid, GridState, Layout,
    Measure, MeasureKind, NoLayout, Score, Transition, ZeroSumGame, create_grundy_solver,
    create_table_solver, general_engines, list_table_states,
    table::numbering::{make_shape, select_states},
};

/// A game of independent components under normal play. A move turns one component into zero or more.
///
/// Both players must have the same moves. Its own engine memoizes a Grundy value for each component,
/// so it never visits their combinations. A state is a sorted `Vec` of components.
///
/// ```
/// use minimax_core::{ImpartialGame, solve_game};
///
/// // Cut a rectangle in two.
/// let game = ImpartialGame::from_components([(4, 6), (3, 3)], |(width, height): (u32, u32)| {
///     let vertical = (1..width).map(move |x| [(x, height), (width - x, height)]);
///     vertical.chain((1..height).map(move |y| [(width, y), (width, height - y)]))
/// });
/// let mut solution = solve_game(&game)?;
/// assert_eq!(solution.get_grundy_value(&vec![(4, 6)])?, 1);
/// assert_eq!(solution.best_moves()?[0].component, (3, 3));
/// # Ok::<(), minimax_core::Error>(())
/// ```
pub struct ImpartialGame<C, F, I, L = NoLayout> {
    components: Vec<C>,
    list_options: F,
    grid: Option<L>,
    /// As a parameter of the type, `I` outlives every borrow of the game.
    options: PhantomData<fn() -> I>,
}

/// Refuses an `Option` as the parts of a move, by making the marker `M` ambiguous for one.
///
/// `None` would be a move that leaves nothing, where the rules nearly always mean "no such move". Write
/// `filter_map(|take| heap.checked_sub(take)).map(|rest| [rest])` instead. The same goes for a `Result`.
///
/// ```compile_fail,E0283
/// # use minimax_core::ImpartialGame;
/// ImpartialGame::from_components([9], |heap: u32| [1, 3, 4].map(|take| heap.checked_sub(take)));
/// ```
pub trait PartsMustNotBeAnOption<M> {}

impl<T> PartsMustNotBeAnOption<()> for T {}
impl<T> PartsMustNotBeAnOption<u8> for Option<T> {}
impl<T, E> PartsMustNotBeAnOption<u8> for Result<T, E> {}

impl<C: Ord, F: Fn(C) -> I, I: IntoIterator<Item: IntoIterator<Item = C>>> ImpartialGame<C, F, I> {
    /// The sum of `components`. For each move, `list_options` yields the parts that it leaves of a
    /// component: an array, a `Vec` or any other iterable, but [not an `Option`](PartsMustNotBeAnOption).
    pub fn from_components<M>(components: impl IntoIterator<Item = C>, list_options: F) -> Self
    where
        I::Item: PartsMustNotBeAnOption<M>,
    {
        let mut components: Vec<C> = components.into_iter().collect();
        components.sort_unstable();
        Self { components, list_options, grid: None, options: PhantomData }
    }

    /// Stores the components' values in a dense [`Grid`], whose coordinates run from 0 to those of
    /// `max_component`. Only reachable components are solved, and those outside the grid are hashed.
    /// The game's table then has each cell of the grid, as a sum of one component.
    pub fn with_grid(self, max_component: C) -> ImpartialGame<C, F, I, Grid<C>>
    where
        C: GridState,
    {
        let Self { components, list_options, options, .. } = self;
        ImpartialGame { components, list_options, grid: Some(Grid::new(max_component)), options }
    }
}

impl<C, F, I, L> ComponentRules for ImpartialGame<C, F, I, L>
where
    L: Layout<C>,
    C: Clone + Ord + Hash + Debug + Send + Sync,
    F: Fn(C) -> I + Sync,
    I: IntoIterator<Item: IntoIterator<Item = C>>,
{
    type Component = C;
    type Parts = I::Item;

    #[inline(always)]
    fn list_options(&self, component: &C) -> impl Iterator<Item = I::Item> {
        (self.list_options)(component.clone()).into_iter()
    }
}

impl<C, F, I, L> ZeroSumGame for ImpartialGame<C, F, I, L>
where
    L: Layout<C>,
    C: Clone + Ord + Hash + Debug + Send + Sync,
    F: Fn(C) -> I + Sync,
    I: IntoIterator<Item: IntoIterator<Item = C>>,
{
    type State = Vec<C>;
    type Move = ComponentMove<C>;

    fn initial_state(&self) -> Vec<C> {
        self.components.clone()
    }

    fn moves(&self, components: &Vec<C>) -> impl Iterator<Item = ComponentMove<C>> {
        self.list_sum_moves(components)
    }

    fn transition(&self, components: &Vec<C>, mv: &ComponentMove<C>) -> Transition<Vec<C>> {
        Transition::to(mv.replace_component(components))
    }

    fn terminal_payoff(&self, _: &Vec<C>) -> Score {
        -1
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        Some(-1..=1)
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        let mut engines = general_engines(self);
        engines.insert(0, Box::new(ComponentGrundy));
        engines
    }

    fn create_table_solver<V: Measure>(&self) -> BoxedSolver<'_, Self> {
        match self.grid.is_some() && V::KIND != MeasureKind::Outcome {
            true => ComponentGrundy.create_solver(self),
            false => self.list_grid_states(create_table_solver::<_, V, _>(self, || self.layout())),
        }
    }
}

impl<C: Clone, F, I, L: Layout<C>> ImpartialGame<C, F, I, L> {
    /// `solver`, with a table of the cells of the grid if there is one.
    fn list_grid_states<'g>(&'g self, solver: BoxedSolver<'g, Self>) -> BoxedSolver<'g, Self>
    where
        Self: ZeroSumGame<State = Vec<C>>,
    {
        let Some(grid) = &self.grid else { return solver };
        let make_sum = |component: &C| Some(vec![component.clone()]);
        list_table_states(solver, move || select_states(grid, make_shape(grid), make_sum))
    }
}

struct ComponentGrundy;

impl<C: Clone, F, I, L: Layout<C>> Engine<ImpartialGame<C, F, I, L>> for ComponentGrundy
where
    ImpartialGame<C, F, I, L>: ComponentRules<Component = C>,
{
    fn name(&self) -> &'static str {
        "grundy"
    }

    fn create_solver<'g>(
        &self,
        game: &'g ImpartialGame<C, F, I, L>,
    ) -> BoxedSolver<'g, ImpartialGame<C, F, I, L>> {
        game.list_grid_states(create_grundy_solver(game, game.grid.as_ref()))
    }

    fn get_info(&self, _: &ImpartialGame<C, F, I, L>) -> EngineInfo {
        EngineInfo::LEAST_MEMORY
    }
}

impl<C: Debug, F, I, L> Debug for ImpartialGame<C, F, I, L> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ImpartialGame").field("start", &self.components).finish_non_exhaustive()
    }
}
