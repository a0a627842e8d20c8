//! Any heap rule as a game, and its engine.

use std::{iter::successors, ops::RangeInclusive};

use minimax_core::{
    BoxedIterator, BoxedSolver, Engine, EngineInfo, Error, MeasureKind, Meter, Score, Solver,
    Transition, ZeroSumGame, general_engines,
};

use super::{
    Family, GrundyValues, HeapMove, HeapRule, heap_move::normalize_heaps, line::follow_line,
    winning::list_sizes,
};

/// Heaps under a [`HeapRule`]. A move changes one heap. The value is 1 for a win and −1 for a loss.
///
/// A state is the sizes of the heaps. Moves lead to states in ascending order and without empty
/// heaps, and a query accepts any order.
#[derive(Clone, Debug)]
pub struct HeapGame<R> {
    rule: R,
    heaps: Vec<u64>,
    is_misere: bool,
}

impl<R: HeapRule> HeapGame<R> {
    /// Normal play: whoever cannot move loses.
    pub fn new(rule: R, heaps: impl Into<Vec<u64>>) -> Self {
        let mut heaps = heaps.into();
        normalize_heaps(&mut heaps);
        Self { rule, heaps, is_misere: false }
    }

    /// Misère play: whoever cannot move wins.
    #[must_use]
    pub fn misere(self) -> Self {
        Self { is_misere: true, ..self }
    }

    /// The rule.
    pub fn get_rule(&self) -> &R {
        &self.rule
    }

    /// Whether this is misère play.
    pub fn is_misere(&self) -> bool {
        self.is_misere
    }

    /// A lower bound on the length of any game from `heaps`. It is 0 where the rule gives none.
    pub fn count_min_moves(&self, heaps: &[u64]) -> u64 {
        // A heap larger than any take has a move if some take may leave one heap, and then a move
        // takes a bounded number of stones.
        let max_take = match self.rule.family() {
            Family::Subtraction(counts) => counts.max,
            // A split can also remove a small heap that has no move.
            Family::Octal(code) if code.may_leave_heap() => 2 * code.get_max_take() + 2,
            _ => return 0,
        };
        heaps.iter().map(|heap| (heap / max_take).saturating_sub(1)).fold(0, u64::saturating_add)
    }
}

impl<R: HeapRule> ZeroSumGame for HeapGame<R> {
    type State = Vec<u64>;
    type Move = HeapMove;

    fn initial_state(&self) -> Vec<u64> {
        self.heaps.clone()
    }

    /// Equal heaps give their moves once, and smaller heaps come first.
    fn moves(&self, heaps: &Vec<u64>) -> impl Iterator<Item = HeapMove> {
        let is_sorted = heaps.is_sorted();
        let find_next_size = move |&size: &u64| match is_sorted {
            true => heaps.get(heaps.partition_point(|&heap| heap <= size)).copied(),
            false => heaps.iter().copied().filter(|&heap| heap > size).min(),
        };
        successors(find_next_size(&0), find_next_size)
            .flat_map(|heap| self.rule.options(heap).map(move |parts| HeapMove::new(heap, parts)))
    }

    fn transition(&self, heaps: &Vec<u64>, mv: &HeapMove) -> Transition<Vec<u64>> {
        let mut next = Vec::with_capacity(heaps.len() + 1);
        next.extend(heaps);
        normalize_heaps(&mut next);
        if let Ok(index) = next.binary_search(&mv.get_heap()) {
            next.remove(index);
        }
        for part in mv.get_parts().into_iter().filter(|&part| part > 0) {
            next.insert(next.partition_point(|&heap| heap < part), part);
        }
        Transition::to(next)
    }

    fn terminal_payoff(&self, _: &Vec<u64>) -> Score {
        if self.is_misere { 1 } else { -1 }
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        Some(-1..=1)
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        let mut engines = general_engines(self);
        if !self.is_misere || self.rule.family().is_subtraction() {
            engines.insert(0, Box::new(SpragueGrundy));
        }
        engines
    }

    fn is_legal(&self, heaps: &Vec<u64>, &mv: &HeapMove) -> bool {
        let HeapMove { heap, parts: [a, b] } = mv;
        let part_count = usize::from(a > 0) + usize::from(b > 0);
        let take = heap.checked_sub(a).and_then(|remainder| remainder.checked_sub(b));
        match (self.rule.family(), take) {
            _ if heap == 0 || !heaps.contains(&heap) => false,
            (Family::Subtraction(counts), Some(take)) => a == 0 && counts.contains_count(take),
            (Family::Octal(code), Some(take)) => code.allows_move(take, part_count),
            // A count is in the set if it can take a whole heap of that size.
            (Family::UnboundedSubtraction, Some(take)) => a == 0 && self.rule.can_take_whole(take),
            (Family::Other, _) => {
                self.rule.options(heap).any(|parts| HeapMove::new(heap, parts) == mv)
            }
            _ => false,
        }
    }
}

/// Solves a [`HeapGame`] from the [`GrundyValues`] of its heaps, without search: any rule under normal
/// play, and subtraction games under misère play too.
///
/// A solution computes each value once, so query one solution for many games with the same rule.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpragueGrundy;

impl<R: HeapRule> Engine<HeapGame<R>> for SpragueGrundy {
    fn name(&self) -> &'static str {
        "grundy"
    }

    fn get_info(&self, _: &HeapGame<R>) -> EngineInfo {
        EngineInfo::LEAST_MEMORY
    }

    fn create_solver<'g>(&self, game: &'g HeapGame<R>) -> BoxedSolver<'g, HeapGame<R>> {
        Box::new(GrundySolver { game, values: GrundyValues::new(&game.rule) })
    }
}

struct GrundySolver<'g, R> {
    game: &'g HeapGame<R>,
    values: GrundyValues<&'g R>,
}

impl<R: HeapRule> Solver<HeapGame<R>> for GrundySolver<'_, R> {
    fn compute_value(&mut self, heaps: &Vec<u64>, meter: &mut Meter) -> Result<Score, Error> {
        if self.game.is_misere && !self.game.rule.family().is_subtraction() {
            let problem = "Grundy values decide misère play only for subtraction games";
            return Err(Error::Unfit(problem.into()));
        }
        self.values.extend_to(heaps.iter().copied().max().unwrap_or(0), meter)?;
        meter.record_work(0, heaps.len() as u64)?;
        if !self.game.is_misere {
            return Ok(self.values.of(heaps).unwrap_or(0).cast_signed());
        }
        let is_losing = self.values.sum_heaps(heaps, true).is_some_and(|sum| sum.is_losing());
        Ok(if is_losing { -1 } else { 1 })
    }

    fn measure(&self) -> MeasureKind {
        if self.game.is_misere { MeasureKind::Margin } else { MeasureKind::Grundy }
    }

    fn list_best_moves<'s>(&'s self, heaps: &'s Vec<u64>) -> Option<BoxedIterator<'s, HeapMove>> {
        let sum = self.values.sum_heaps(heaps, self.game.is_misere)?;
        Some(if sum.is_losing() {
            // All moves tie.
            Box::new(self.game.moves(heaps))
        } else {
            Box::new(self.values.iter_winning_moves(list_sizes(heaps), sum))
        })
    }

    fn follow_line(
        &mut self,
        heaps: &mut Vec<u64>,
        record: &mut dyn FnMut(HeapMove) -> bool,
    ) -> bool {
        follow_line(&self.values, self.game.is_misere, heaps, record).is_some()
    }
}
