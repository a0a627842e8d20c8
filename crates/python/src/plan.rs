//! The dense table of a compiled game: whether it has one, and on which box.

use minimax_core::{BoxedSolver, Bytes, Codec, Grid, ZeroSumGame, list_table_states};
use pyo3::Python;
use stone_compiler::{Extent, Fields, Program, Survey};

use crate::{
    errors::raise_exception,
    rules::Rules,
    states::{Key, Schema, States},
};

/// The most cells of a table for single moves, and for ranges, whose search would take far longer.
const MAX_CELL_COUNTS: [u64; 2] = [1 << 32, 1 << 36];
/// A table of so many cells is filled within about a second, however few of them play reaches.
pub const SMALL_CELL_COUNT: u64 = 1 << 26;
/// A search is faster than a table of which play reaches less than one cell in so many.
pub const SPARSITY: u64 = 64;
/// The coordinate of a state that is not packed.
pub const OBJECT_COORDINATE: usize = 1 << (usize::BITS - 1);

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
    pub fn limit_trial(&self) -> Option<(Bytes, u64)> {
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
        solver: BoxedSolver<'g, G>,
        make_state: fn(Key) -> G::State,
    ) -> BoxedSolver<'g, G> {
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
        let list_fields = move || std::iter::successors(Some([0; _]), increment);
        list_table_states(solver, move || list_fields().map(make_key).map(make_state))
    }
}

/// The coordinates of a key, which count from the least fields of a box.
pub struct KeyCodec<'a> {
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
pub fn make_grid<'a>(states: &'a States, extent: &Extent) -> Option<Grid<Key, KeyCodec<'a>>> {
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
                let $rules = stone_compiler::CompiledGrid::<$constant>::new($program, $extent, $payoff);
                $body
            })*
        }
    };
}

pub(crate) use dispatch_fields;
