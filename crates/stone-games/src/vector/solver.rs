//! The solver of vector games with the sieve.

use std::sync::OnceLock;

use minimax_core::{
    BoxedIterator, BoxedSolver, Error, Meter, Score, Solver, TableReader, ZeroSumGame,
};

use super::{
    Vector, VectorRule, ray_index::RayIndex, row::WORD_BITS, rule::VectorRules, sieve::run_sieve,
    table::LosingTable,
};

/// A sieve of this many states takes minutes.
pub(super) const MAX_STATE_COUNT: u64 = if usize::BITS < 64 { 1 << 31 } else { 1 << 44 };

pub(super) fn create_sieve_solver<G: ZeroSumGame<State = Vector, Move = Vector>>(
    rules: &VectorRules,
) -> BoxedSolver<'_, G> {
    let heaps = rules.heaps;
    let last_axis = heaps.len() - 1;
    let longest_axis = (0..heaps.len()).max_by_key(|&axis| heaps[axis]).unwrap_or(last_axis);
    // Rows along a very short axis would leave most of each word unused.
    let word_bits = WORD_BITS as u64;
    let is_short = heaps[last_axis] < word_bits.min(heaps[longest_axis] / word_bits);
    let column_axis = if is_short { longest_axis } else { last_axis };
    Box::new(SieveSolver { rules, column_axis, table: None, ray_indices: None })
}

struct SieveSolver<'g> {
    rules: &'g VectorRules,
    /// The heap that is last in the states of `table`.
    column_axis: usize,
    table: Option<LosingTable>,
    /// Present while the table is complete. An index for each rule is built if moves are requested.
    ray_indices: Option<OnceLock<Vec<RayIndex>>>,
}

impl SieveSolver<'_> {
    /// Converts between the axes of the game and those of the table.
    #[inline]
    fn swap_axes(&self, mut vector: Vector) -> Vector {
        if !self.is_table_lexicographic() {
            vector.components.swap(self.column_axis, usize::from(vector.length) - 1);
        }
        vector
    }

    /// The largest state of a new table for `state`. Where the cost is similar, it includes the old
    /// table and grows by half, so that a series of larger queries needs few sieves.
    fn choose_max_state(&self, state: Vector) -> Vector {
        let Some(LosingTable { max_state: old, .. }) = self.table else { return state };
        let grown = old
            .combine_with(state, |old, new| if new > old { new.max(old + old / 2) } else { old });
        let limit = old.count_dominated().max(state.count_dominated()).saturating_mul(8);
        if grown.count_dominated() <= limit.min(MAX_STATE_COUNT) { grown } else { state }
    }

    /// Solves every state up to `max_state`, which is in the axes of the table.
    fn replace_table(
        &mut self,
        max_state: Vector,
        keeps_all: bool,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if max_state.count_dominated() > MAX_STATE_COUNT {
            let (exponent, heaps) = (MAX_STATE_COUNT.ilog2(), self.swap_axes(max_state));
            let problem = format!(
                "the sieve solves at most 2^{exponent} states; the heaps {heaps:?} have more"
            );
            return Err(Error::Unfit(problem));
        }
        let swap_rule = |rule: &VectorRule| VectorRule { step: self.swap_axes(rule.step), ..*rule };
        let rules: Vec<_> = self.rules.list.iter().map(swap_rule).collect();
        // Without rays, losing states are dense, and the first moves need only the last few rows.
        let keeps_all = keeps_all || rules.iter().any(|rule| rule.is_ray);
        let successors = rules.iter().map(|rule| rule.find_line_start(&max_state).0);
        let first_state =
            if keeps_all { max_state.make_zero() } else { successors.fold(max_state, Vector::min) };
        (self.table, self.ray_indices) = (None, None);
        let mut table = LosingTable::new(max_state, first_state);
        run_sieve(&rules, self.rules.is_misere, &mut table, meter)?;
        self.table = Some(table);
        Ok(())
    }

    fn is_table_lexicographic(&self) -> bool {
        self.column_axis == self.rules.heaps.len() - 1
    }
}

impl<G: ZeroSumGame<State = Vector, Move = Vector>> Solver<G> for SieveSolver<'_> {
    fn compute_value(&mut self, heaps: &Vector, meter: &mut Meter) -> Result<Score, Error> {
        let heap_count = self.rules.heaps.len();
        let make_error =
            || Error::Unfit(format!("expected a state of {heap_count} heaps; got {heaps:?}"));
        if heaps.len() == heap_count && self.get_value(heaps).is_none() {
            let keeps_all = self.table.is_some() || meter.get_budget().keeps_table();
            self.replace_table(self.choose_max_state(self.swap_axes(*heaps)), keeps_all, meter)?;
        }
        self.get_value(heaps).ok_or_else(make_error)
    }

    fn list_best_moves<'s>(&'s self, heaps: &'s Vector) -> Option<BoxedIterator<'s, Vector>> {
        let ray_indices = self.ray_indices.as_ref()?;
        if self.get_value(heaps)? < 0 {
            // All moves tie.
            return Some(Box::new(self.rules.iter_all_moves(heaps)));
        }
        let table = self.table.as_ref()?;
        let build_index = |&rule| {
            let losing_states = table.iter_losing_states().map(|state| self.swap_axes(state));
            RayIndex::new(rule, self.rules.heaps, losing_states)
        };
        let ray_indices =
            ray_indices.get_or_init(|| self.rules.list.iter().map(build_index).collect());
        Some(Box::new(self.rules.iter_moves(|index, rule| match rule.is_ray {
            true => ray_indices[index].find_winning_multiple(heaps),
            false => {
                let (successor, multiple) = rule.find_line_start(heaps);
                (multiple == 1 && self.get_value(&successor) == Some(-1)).then_some(1)
            }
        })))
    }

    fn complete_table(&mut self, _: &Vector, meter: &mut Meter) -> Result<bool, Error> {
        let max_state = self.swap_axes(self.rules.heaps);
        let is_whole =
            |table: &LosingTable| table.max_state == max_state && !table.has_dropped_states();
        if !self.table.as_ref().is_some_and(is_whole) {
            self.replace_table(max_state, true, meter)?;
        }
        if let Some(table) = &self.table {
            let ray_count = self.rules.list.iter().filter(|rule| rule.is_ray).count();
            let index_bytes = RayIndex::estimate_bytes(ray_count * table.count_losing_states());
            meter.set_table_bytes(index_bytes)?;
        }
        self.ray_indices.get_or_insert_default();
        Ok(true)
    }

    fn table(&self) -> Option<&dyn TableReader<Vector>> {
        Some(self)
    }
}

impl TableReader<Vector> for SieveSolver<'_> {
    #[inline]
    fn get_value(&self, heaps: &Vector) -> Option<Score> {
        let table = self.table.as_ref().filter(|table| table.max_state.len() == heaps.len())?;
        Some(if table.is_losing(&self.swap_axes(*heaps))? { -1 } else { 1 })
    }

    fn iter_values(&self) -> BoxedIterator<'_, (Vector, Score)> {
        let states = self.rules.heaps.iter_dominated();
        let Some(mut losing_states) = self.iter_losing_states().map(Iterator::peekable) else {
            return Box::new(states.filter_map(|state| Some((state, self.get_value(&state)?))));
        };
        let mut get_value = move |state| losing_states.next_if_eq(&state).map_or(1, |_| -1);
        Box::new(states.map(move |state| (state, get_value(state))))
    }

    fn iter_losing_states(&self) -> Option<BoxedIterator<'_, Vector>> {
        let table = self.table.as_ref().filter(|_| self.is_table_lexicographic())?;
        Some(Box::new(table.iter_losing_states()))
    }
}
