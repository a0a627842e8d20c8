//! The solver of heaps by their Grundy values.

use minimax_core::{BoxedIterator, Error, MeasureKind, Meter, Score, Solver, ZeroSumGame};

use super::{GrundyValues, HeapMove, HeapRule, line::follow_line, winning::list_sizes};

pub(super) struct GrundySolver<'g, G, R> {
    pub(super) game: &'g G,
    pub(super) is_misere: bool,
    pub(super) values: GrundyValues<&'g R>,
}

impl<G: ZeroSumGame<State = Vec<u64>, Move = HeapMove>, R: HeapRule> Solver<G>
    for GrundySolver<'_, G, R>
{
    fn compute_value(&mut self, heaps: &Vec<u64>, meter: &mut Meter) -> Result<Score, Error> {
        if self.is_misere && !self.values.rule.family().is_subtraction() {
            let problem = "Grundy values decide misère play only for subtraction games";
            return Err(Error::Unfit(problem.into()));
        }
        self.values.extend_to(heaps.iter().copied().max().unwrap_or(0), meter)?;
        meter.record_work(0, heaps.len() as u64)?;
        if !self.is_misere {
            return Ok(self.values.of(heaps).unwrap_or(0).cast_signed());
        }
        let is_losing = self.values.sum_heaps(heaps, true).is_some_and(|sum| sum.is_losing());
        Ok(if is_losing { -1 } else { 1 })
    }

    fn measure(&self) -> MeasureKind {
        if self.is_misere { MeasureKind::Margin } else { MeasureKind::Grundy }
    }

    fn list_best_moves<'s>(&'s self, heaps: &'s Vec<u64>) -> Option<BoxedIterator<'s, HeapMove>> {
        let sum = self.values.sum_heaps(heaps, self.is_misere)?;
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
        follow_line(&self.values, self.is_misere, heaps, record).is_some()
    }
}
