//! The dense table of a compiled game: whether it has one, and how it grows.

use minimax_core::{
    Bytes, Codec, Engine, EngineKind, Error, Grid, Measure, MeasureKind, Meter, NoLayout, Score,
    Solver, TableReader, TableStates, ZeroSumGame, create_filling_grundy_solver,
    create_grid_solver, create_grundy_solver, create_table_solver, list_table_states,
};
use pyo3::Python;
use stone_compiler::{CompiledGrid, Extent, Fields, Program, Survey};

use crate::{
    errors::raise_exception,
    game::{Game, Sum},
    rules::{Kind, Rules},
    states::{Key, Schema, States},
};

/// The most cells of a table for single moves, and for ranges, whose search would take far longer.
const MAX_CELL_COUNTS: [u64; 2] = [1 << 32, 1 << 36];
/// A table of so many cells is filled within about a second, however few of them play reaches.
const SMALL_CELL_COUNT: u64 = 1 << 26;
/// A search is faster than a table of which play reaches less than one cell in so many.
const SPARSITY: u64 = 64;
/// The coordinate of a state that is not packed.
const OBJECT_COORDINATE: usize = 1 << (usize::BITS - 1);

/// What is known about a game's states before an engine runs.
pub struct Plan {
    pub survey: Option<Survey>,
    pub max_state: Option<(Schema, Fields)>,
}

impl Plan {
    pub fn new(rules: &Rules, starts: &[Key], max_state: Option<(Schema, Fields)>) -> Self {
        let run_survey = |program: &Program| {
            let starts: Vec<_> = starts
                .iter()
                .map(|&start| rules.states.unpack_key(start))
                .collect::<Option<_>>()?;
            let max_cell_count = MAX_CELL_COUNTS[usize::from(program.has_ranges())];
            let mut survey = Survey::from_playouts(program, &starts, max_cell_count, &|| {
                rules.limits.should_stop()
            })?;
            if let Some((_, max)) = max_state {
                [[0; _], max].iter().for_each(|corner| {
                    survey.extent.include_state(&corner[..program.field_count()], u64::MAX)
                });
                survey.min_state_count = Extent { min: [0; _], max }.count_cells();
            }
            make_grid(&rules.states, &survey.extent).map(|_| survey)
        };
        Self { survey: rules.program.as_deref().and_then(run_survey), max_state }
    }

    /// The memory and the moves within which a search would be no worse than the dense table.
    fn limit_trial(&self) -> Option<(Bytes, u64)> {
        let Survey { extent, min_state_count, call_count, max_range_length } = self.survey?;
        let cell_count = extent.count_cells();
        // A move costs a search several times what it costs a table, and a search expands each range.
        let move_count = cell_count * call_count / (16 + max_range_length).min(256);
        (cell_count / SPARSITY > min_state_count).then_some((Bytes(2 * cell_count), move_count))
    }

    /// Whether a whole table is best computed densely.
    pub fn is_worth_filling(&self) -> bool {
        self.survey.is_some_and(|survey| {
            survey.extent.count_cells() <= SMALL_CELL_COUNT || self.limit_trial().is_none()
        })
    }

    /// `solver`, with a table of every state up to `max_state` if the game has one.
    pub fn list_states<'g, G: ZeroSumGame + 'g>(
        &self,
        rules: &'g Rules,
        solver: Box<dyn Solver<G> + 'g>,
        make_state: fn(Key) -> G::State,
    ) -> Box<dyn Solver<G> + 'g> {
        let Some((schema, max)) = self.max_state else { return solver };
        let increment = move |fields: &Fields| {
            let index = (0..schema.field_count).rfind(|&index| fields[index] < max[index])?;
            let mut next = *fields;
            next[index] += 1;
            next[index + 1..].fill(0);
            Some(next)
        };
        let make_key = move |fields: Fields| {
            let packed = rules
                .states
                .schema
                .and_then(|_| rules.states.pack_fields(&fields[..schema.field_count]));
            packed.unwrap_or_else(|| {
                Python::attach(|py| rules.states.make_key(&schema.make_object(py, &fields)?))
                    .unwrap_or_else(|exception| raise_exception(exception))
            })
        };
        list_table_states(
            solver,
            Box::new(move || {
                Box::new(
                    std::iter::successors(Some([0; _]), increment).map(make_key).map(make_state),
                )
            }),
        )
    }
}

/// The coordinates of a key, which count from the least fields of a box.
struct KeyCodec<'a> {
    states: &'a States,
    field_count: usize,
    origin: Fields,
}

impl Codec<Key> for KeyCodec<'_> {
    #[inline(always)]
    fn axis_count(&self) -> usize {
        self.field_count
    }

    #[inline(always)]
    fn get_coordinate(&self, &key: &Key, axis: usize) -> usize {
        let offset =
            self.states.get_field(key, self.field_count, axis).checked_sub(self.origin[axis]);
        offset
            .filter(|_| !key.is_object())
            .and_then(|offset| isize::try_from(offset).ok())
            .map_or(OBJECT_COORDINATE, isize::cast_unsigned)
    }

    #[inline]
    fn make_state(&self, coordinates: &[usize]) -> Option<Key> {
        let mut fields = self.origin;
        let fields = &mut fields[..self.field_count];
        fields
            .iter_mut()
            .zip(coordinates)
            .for_each(|(field, &coordinate)| *field = field.wrapping_add(coordinate as i64));
        self.states.pack_fields(fields)
    }
}

/// Returns `None` unless every state of `extent` fits a key.
fn make_grid<'a>(states: &'a States, extent: &Extent) -> Option<Grid<Key, KeyCodec<'a>>> {
    let field_count = states.schema?.field_count;
    states.pack_fields(&extent.min[..field_count])?;
    Some(Grid::from_codec(
        states.pack_fields(&extent.max[..field_count])?,
        KeyCodec { states, field_count, origin: extent.min },
    ))
}

/// Evaluates `$body` with `$rules` bound to the `CompiledGrid` for the program's count of fields.
macro_rules! dispatch_fields {
    ($program:expr, $extent:expr, $payoff:expr, $rules:ident => $body:expr) => {
        dispatch_fields!(@arms $program, $extent, $payoff, $rules, $body; 1 => 1, 2 => 2, 3 => 3, _ => 0)
    };
    (@arms $program:expr, $extent:expr, $payoff:expr, $rules:ident, $body:expr; $($count:pat => $constant:literal),*) => {
        match $program.field_count() {
            $($count => {
                let $rules = CompiledGrid::<$constant>::new($program, $extent, $payoff);
                $body
            })*
        }
    };
}

pub struct GridEngine {
    extent: Extent,
    has_ranges: bool,
}

impl GridEngine {
    pub fn new(game: &Game) -> Option<Self> {
        Some(Self {
            extent: game.plan.survey?.extent,
            has_ranges: game.rules.program.as_ref()?.has_ranges(),
        })
    }

    /// `is_secondary` says that another engine has solved the game, so that this one must not give up.
    pub fn create_measure_solver<V: Measure>(
        game: &Game,
        extent: Extent,
        is_secondary: bool,
    ) -> Box<dyn Solver<Game> + '_> {
        let solver = GrowingSolver {
            game,
            extent,
            dense: create_dense_solver::<V>(game, &extent),
            create_dense_solver: create_dense_solver::<V>,
            hashed: create_table_solver::<Game, V, NoLayout>(game, || None),
            may_hash: is_secondary,
            has_hashed_table: false,
        };
        game.plan.list_states(&game.rules, Box::new(solver), |key| key)
    }
}

impl Engine<Game> for GridEngine {
    fn name(&self) -> &'static str {
        if self.has_ranges { "range-query" } else { "tabulated" }
    }

    /// A search must not be refused, as the function would have been searched without compiling.
    fn kind(&self) -> EngineKind {
        EngineKind::Tabulated
    }

    fn create_solver<'g>(&self, game: &'g Game) -> Box<dyn Solver<Game> + 'g> {
        Self::create_measure_solver::<Score>(game, self.extent, false)
    }

    fn limit_trial(&self, game: &Game) -> Option<(Bytes, u64)> {
        game.plan.limit_trial()
    }
}

type DenseSolver<'g> = Option<Box<dyn Solver<Game> + 'g>>;

fn create_dense_solver<'g, V: Measure>(game: &'g Game, extent: &Extent) -> DenseSolver<'g> {
    let (program, grid) = (game.rules.program.as_deref()?, make_grid(&game.rules.states, extent)?);
    let fixed_payoff = if let Kind::Plain(payoff) = game.rules.kind { Some(payoff) } else { None };
    // Only the margins' indexes know a range's gains, which any other measure must see to refuse them.
    if fixed_payoff.is_none() && V::KIND != MeasureKind::Margin {
        return None;
    }
    Some(dispatch_fields!(program, extent, fixed_payoff, rules => {
        create_grid_solver::<Game, V, _>(game, grid, rules, program.has_ranges(), TableStates::Reachable)
    }))
}

/// A dense table that starts again on a larger box when play leaves it.
struct GrowingSolver<'g> {
    game: &'g Game,
    extent: Extent,
    dense: DenseSolver<'g>,
    create_dense_solver: fn(&'g Game, &Extent) -> DenseSolver<'g>,
    /// For the states that no box serves.
    hashed: Box<dyn Solver<Game> + 'g>,
    /// False during the first solve, when another engine can take over.
    may_hash: bool,
    has_hashed_table: bool,
}

impl GrowingSolver<'_> {
    /// Runs `task` on ever larger boxes. Returns `None` if the hashed solver must take over.
    fn run_dense<T>(
        &mut self,
        mut task: impl FnMut(&mut dyn Solver<Game>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let first_extent = self.extent;
        let error = loop {
            let Some(dense) = &mut self.dense else { return Ok(None) };
            let coordinates = match task(&mut **dense) {
                Err(Error::OutsideGrid { coordinates, .. }) => coordinates,
                Err(error @ (Error::Memory { .. } | Error::Unfit(_))) => break error,
                result => return result.map(Some),
            };
            let fields = coordinates
                .iter()
                .zip(self.extent.min)
                .map(|(&offset, min)| min.saturating_add(offset.cast_signed() as i64));
            let mut extent = self.extent;
            extent.include_state(&fields.collect::<Vec<_>>(), 2);
            let is_within_growth_limit = extent.count_cells()
                <= first_extent.count_cells().saturating_mul(SPARSITY).max(SMALL_CELL_COUNT);
            if !is_within_growth_limit
                || coordinates.contains(&OBJECT_COORDINATE)
                || make_grid(&self.game.rules.states, &extent).is_none()
            {
                break Error::Unfit("the states are too far apart for a dense table".into());
            }
            (self.extent, self.dense) = (extent, (self.create_dense_solver)(self.game, &extent));
        };
        if self.extent != first_extent {
            // A larger box has not helped, so it is not tried for each later query.
            self.dense = None;
        }
        if self.may_hash { Ok(None) } else { Err(error) }
    }
}

impl Solver<Game> for GrowingSolver<'_> {
    fn compute_value(&mut self, state: &Key, meter: &mut Meter) -> Result<Score, Error> {
        let value = self.get_value(state).map_or_else(
            || self.run_dense(|dense| dense.compute_value(state, meter)),
            |value| Ok(Some(value)),
        )?;
        self.may_hash = true;
        value.map_or_else(|| self.hashed.compute_value(state, meter), Ok)
    }

    fn measure(&self) -> MeasureKind {
        self.hashed.measure()
    }

    fn get_name(&self) -> Option<&'static str> {
        self.dense.as_ref()?.get_name()
    }

    fn complete_table(&mut self, start: &Key, meter: &mut Meter) -> Result<bool, Error> {
        self.has_hashed_table = self.has_hashed_table
            || self.run_dense(|dense| dense.complete_table(start, meter))? != Some(true);
        Ok(!self.has_hashed_table || self.hashed.complete_table(start, meter)?)
    }

    fn table(&self) -> Option<&dyn TableReader<Key>> {
        Some(self)
    }
}

impl GrowingSolver<'_> {
    fn get_complete_table(&self) -> Option<&dyn TableReader<Key>> {
        if self.has_hashed_table { self.hashed.table() } else { self.dense.as_ref()?.table() }
    }
}

impl TableReader<Key> for GrowingSolver<'_> {
    fn get_value(&self, state: &Key) -> Option<Score> {
        self.dense.iter().chain([&self.hashed]).find_map(|solver| solver.table()?.get_value(state))
    }

    fn iter_values(&self) -> Box<dyn Iterator<Item = (Key, Score)> + '_> {
        Box::new(self.get_complete_table().into_iter().flat_map(TableReader::iter_values))
    }

    fn iter_losing_states(&self) -> Option<Box<dyn Iterator<Item = Key> + '_>> {
        self.get_complete_table()?.iter_losing_states()
    }
}

pub struct ComponentEngine {
    pub name: &'static str,
    pub has_grid: bool,
}

impl Engine<Sum> for ComponentEngine {
    fn name(&self) -> &'static str {
        self.name
    }

    fn create_solver<'g>(&self, game: &'g Sum) -> Box<dyn Solver<Sum> + 'g> {
        let create_dense_solver = |Survey { extent, .. }| {
            let (program, grid) =
                (game.rules.program.as_deref()?, make_grid(&game.rules.states, &extent)?);
            Some(
                dispatch_fields!(program, &extent, Some(-1), rules => create_filling_grundy_solver(game, grid, rules)),
            )
        };
        let dense = game.plan.survey.filter(|_| self.has_grid).and_then(create_dense_solver);
        let solver =
            dense.unwrap_or_else(|| create_grundy_solver(game, None::<Grid<Key, KeyCodec>>));
        game.plan.list_states(&game.rules, solver, |key| vec![key])
    }

    fn needs_least_memory(&self, _: &Sum) -> bool {
        true
    }

    fn limit_trial(&self, game: &Sum) -> Option<(Bytes, u64)> {
        game.plan.limit_trial().filter(|_| self.has_grid)
    }
}
