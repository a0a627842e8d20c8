//! The textbook DP for the three named games. It shares no logic with the other engines, so
//! that it can verify them.

use minimax_core::{BoxedSolver, Bytes, Engine, EngineInfo, Error, Meter, Score};

use super::{OnARow, Position, PositionSolver, RowRules, adapt_solver};
use crate::Piles;

/// The textbook recurrences for Stone Game II, III and the two-sided game, as loops over a full table.
///
/// It retains nothing, so each query solves again. Use it for values, and other engines for moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reference;

/// Computes the margin on some piles with a given M.
type Recurrence = fn(&[Score], usize, &mut Meter) -> Result<Score, Error>;

impl Reference {
    pub(super) fn supports_rules(rules: &RowRules) -> bool {
        find_recurrence(rules).is_some()
    }
}

fn find_recurrence(rules: &RowRules) -> Option<Recurrence> {
    let recurrences: [(RowRules, Recurrence); 3] = [
        (RowRules::STONE_GAME_II, solve_stone_game_ii),
        (RowRules::STONE_GAME_III, solve_stone_game_iii),
        (RowRules::TWO_SIDED, solve_two_sided),
    ];
    recurrences.into_iter().find(|entry| entry.0 == *rules).map(|(_, recurrence)| recurrence)
}

impl<G: OnARow> Engine<G> for Reference {
    fn name(&self) -> &'static str {
        "reference"
    }

    fn get_info(&self, _: &G) -> EngineInfo {
        EngineInfo { supports_queries: false, ..EngineInfo::SPECIALIZED }
    }

    fn create_solver<'g>(&self, game: &'g G) -> BoxedSolver<'g, G> {
        let (piles, recurrence) = (game.get_piles().clone(), find_recurrence(&game.get_rules()));
        let solver =
            recurrence.map(|recurrence| Box::new(ReferenceSolver { piles, recurrence }) as _);
        adapt_solver(game, solver, "the reference solves only Stone Game II, III and two-sided")
    }
}

struct ReferenceSolver {
    piles: Piles,
    recurrence: Recurrence,
}

impl PositionSolver for ReferenceSolver {
    fn compute_value(&mut self, position: Position, meter: &mut Meter) -> Result<Score, Error> {
        let Position { start, end, m } = position;
        meter.set_table_bytes(Bytes::of::<Score>(end - start))?;
        let mut piles = meter.allocate_table(end - start, 0)?;
        let given_piles = self.piles.iter_range(start..end);
        piles.iter_mut().zip(given_piles).for_each(|(target, pile)| *target = pile);
        (self.recurrence)(&piles, m.min(end - start), meter)
    }
}

fn allocate_table(
    piles: &[Score],
    shape: &[usize],
    meter: &mut Meter,
) -> Result<Vec<Score>, Error> {
    let cell_count = shape.iter().copied().fold(1, usize::saturating_mul);
    meter.set_table_bytes(Bytes::of::<Score>(cell_count) + Bytes::of::<Score>(piles.len()))?;
    meter.allocate_table(cell_count, 0)
}

fn solve_stone_game_ii(piles: &[Score], start_m: usize, meter: &mut Meter) -> Result<Score, Error> {
    let pile_count = piles.len();
    let mut dp = allocate_table(piles, &[pile_count + 1, pile_count + 1], meter)?;
    let get_index = |first: usize, m: usize| first * (pile_count + 1) + m;
    for first in (0..pile_count).rev() {
        // M grows only to the size of a move already made.
        for m in 1..=start_m.max(first) {
            let (mut best, mut sum, max_take) = (Score::MIN, 0, (2 * m).min(pile_count - first));
            for x in 1..=max_take {
                sum += piles[first + x - 1];
                best = best.max(sum - dp[get_index(first + x, m.max(x))]);
            }
            dp[get_index(first, m)] = best;
            meter.record_work(1, max_take as u64)?;
        }
    }
    Ok(dp[get_index(0, start_m)])
}

fn solve_stone_game_iii(piles: &[Score], _: usize, meter: &mut Meter) -> Result<Score, Error> {
    let pile_count = piles.len();
    let mut dp = allocate_table(piles, &[pile_count + 1], meter)?;
    for first in (0..pile_count).rev() {
        let (mut best, mut sum, max_take) = (Score::MIN, 0, 3.min(pile_count - first));
        for x in 1..=max_take {
            sum += piles[first + x - 1];
            best = best.max(sum - dp[first + x]);
        }
        dp[first] = best;
        meter.record_work(1, max_take as u64)?;
    }
    Ok(dp[0])
}

fn solve_two_sided(piles: &[Score], start_m: usize, meter: &mut Meter) -> Result<Score, Error> {
    let pile_count = piles.len();
    let mut dp = allocate_table(piles, &[pile_count + 1; 3], meter)?;
    let get_index = |first: usize, length: usize, m: usize| {
        (length * (pile_count + 1) + first) * (pile_count + 1) + m
    };
    for length in 1..=pile_count {
        for first in 0..=pile_count - length {
            for m in 1..=start_m.max(pile_count - length) {
                let (mut best, mut left, mut right, max_take) =
                    (Score::MIN, 0, 0, (2 * m).min(length));
                for x in 1..=max_take {
                    left += piles[first + x - 1];
                    right += piles[first + length - x];
                    best = best.max(left - dp[get_index(first + x, length - x, m.max(x))]);
                    best = best.max(right - dp[get_index(first, length - x, m.max(x))]);
                }
                dp[get_index(first, length, m)] = best;
                meter.record_work(1, 2 * max_take as u64)?;
            }
        }
    }
    Ok(dp[get_index(0, pile_count, start_m)])
}
