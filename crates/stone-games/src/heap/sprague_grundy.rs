//! The engine that solves heaps by their Grundy values.

use minimax_core::{Engine, Error, MeasureKind, Meter, Score, Solver, ZeroSumGame};

use super::{GrundyValues, HeapGame, HeapMove, HeapRule, line::follow_line, winning::list_sizes};

/// Solves a [`HeapGame`] from the [`GrundyValues`] of its heaps, without search: any rule under normal
/// play, and subtraction games under misère play too.
///
/// A solution computes each value once, so query one solution for many games with the same rule.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpragueGrundy;

impl SpragueGrundy {
    pub(super) fn supports_game(game: &HeapGame<impl HeapRule>) -> bool {
        !game.is_misere() || game.get_rule().family().is_subtraction()
    }
}

impl<R: HeapRule> Engine<HeapGame<R>> for SpragueGrundy {
    fn name(&self) -> &'static str {
        "grundy"
    }

    fn needs_least_memory(&self, _: &HeapGame<R>) -> bool {
        true
    }

    fn create_solver<'g>(&self, game: &'g HeapGame<R>) -> Box<dyn Solver<HeapGame<R>> + 'g> {
        Box::new(GrundySolver { game, values: GrundyValues::new(game.get_rule()) })
    }
}

struct GrundySolver<'g, R> {
    game: &'g HeapGame<R>,
    values: GrundyValues<&'g R>,
}

impl<R: HeapRule> Solver<HeapGame<R>> for GrundySolver<'_, R> {
    fn compute_value(&mut self, heaps: &Vec<u64>, meter: &mut Meter) -> Result<Score, Error> {
        if !SpragueGrundy::supports_game(self.game) {
            return Err(Error::Unfit(
                "Grundy values decide misère play only for subtraction games".into(),
            ));
        }
        self.values.extend_to(heaps.iter().copied().max().unwrap_or(0), meter)?;
        meter.record_work(0, heaps.len() as u64)?;
        if !self.game.is_misere() {
            return Ok(self.values.of(heaps).unwrap_or(0).cast_signed());
        }
        Ok(if self.values.sum_heaps(heaps, true).is_some_and(|sum| sum.is_losing()) {
            -1
        } else {
            1
        })
    }

    fn measure(&self) -> MeasureKind {
        if self.game.is_misere() { MeasureKind::Margin } else { MeasureKind::Grundy }
    }

    fn list_best_moves<'s>(
        &'s self,
        heaps: &'s Vec<u64>,
    ) -> Option<Box<dyn Iterator<Item = HeapMove> + 's>> {
        let sum = self.values.sum_heaps(heaps, self.game.is_misere())?;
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
        record_move: &mut dyn FnMut(HeapMove) -> bool,
    ) -> bool {
        follow_line(&self.values, self.game.is_misere(), heaps, record_move).is_some()
    }
}
