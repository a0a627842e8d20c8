//! The queries of a solution.

use std::{
    cmp::Reverse,
    sync::{Mutex, PoisonError},
    thread::{self, ThreadId},
};

use minimax_core::{
    Bytes, Error, Grundy, Line, Outcome, OwnedSolution, Player, Score, ZeroSumGame,
    solve_game_within,
};
use pyo3::{exceptions::PyRuntimeError, prelude::*, sync::MutexExt, types::PyByteArray};
use stones::embed::{AnyGame, AnyMove, AnyState, TableOptions, draw_table};

use crate::{
    errors::{GameError, convert_error},
    problem::Problem,
    rows::{PackedRows, Rows, get_state_keys, list_move_keys},
    rules::Kind,
    states::{Key, Schema},
};

type Object<'py> = Bound<'py, PyAny>;
type Solved<'a> = minimax_core::Solution<'a, AnyGame<'static>>;
/// Each turn's player, move and gain; the last state; the totals; the payoff; whether it repeats; its text.
type LineParts<'py> =
    (Vec<(bool, Object<'py>, Score)>, Object<'py>, (Score, Score), Option<Score>, bool, String);
/// The player, the move, its value, what it lost, a better move, and the state after it.
type JudgementParts<'py> = (bool, Object<'py>, Score, u64, Object<'py>, Object<'py>);

#[pyclass(frozen, module = "stones._native")]
pub struct Solution {
    problem: Problem,
    solution: Mutex<OwnedSolution<AnyGame<'static>>>,
    /// The thread whose query is running.
    owner: Mutex<Option<ThreadId>>,
}

impl Solution {
    fn run_query<T: Send>(
        &self,
        py: Python<'_>,
        query: impl FnOnce(&mut Solved<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let lock_owner = || self.owner.lock().unwrap_or_else(PoisonError::into_inner);
        if *lock_owner() == Some(thread::current().id()) {
            return Err(PyRuntimeError::new_err(
                "the rules cannot query the solution that is calling them",
            ));
        }
        let mut solution =
            self.solution.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        let solution = &mut *solution;
        *lock_owner() = Some(thread::current().id());
        let result = self.problem.run_call(py, || solution.run_query(query));
        *lock_owner() = None;
        result
    }

    fn read_rows(&self, py: Python<'_>, selection: &str) -> PyResult<PackedRows> {
        let limits = &self.problem.rules.limits;
        self.run_query(py, |solution| {
            let rows: Box<dyn Iterator<Item = _>> = match selection {
                "grundy" => Box::new(
                    solution
                        .iter_measure::<Grundy>()?
                        .map(|(state, value)| (state, value.0 as Score, None)),
                ),
                "losing" => Box::new(solution.iter_losing_states()?.map(|state| (state, -1, None))),
                "moves" => Box::new(solution.iter_best_moves()?),
                _ => Box::new(solution.iter_values()?.map(|(state, value)| (state, value, None))),
            };
            let mut table = PackedRows::default();
            for (index, (state, value, best_move)) in rows.enumerate() {
                table.push_row(&state, value, best_move);
                if index % 256 == 0 && limits.should_stop() {
                    return Err(Error::Cancelled);
                }
                check_memory(table.count_bytes(), limits.max_memory)?;
            }
            Ok(table)
        })
    }
}

fn check_memory(needed: u64, limit: u64) -> Result<(), Error> {
    if needed > limit {
        Err(Error::Memory { needed: Bytes(needed), limit: Bytes(limit) })
    } else {
        Ok(())
    }
}

/// Plays a legal move that has each of `moves` as its keys. Scored moves with one successor share
/// their keys, so it is the best of them.
fn play_moves(
    solution: &mut minimax_core::Solution<AnyGame>,
    kind: Kind,
    start: AnyState,
    moves: &[Vec<Key>],
) -> Result<Line<AnyState, AnyMove>, Error> {
    let game = solution.game();
    let mut line = Line::new(game, start)?;
    for (turn, keys) in (1..).zip(moves) {
        let is_match = |mv: &AnyMove| list_move_keys(mv) == *keys;
        let mv = if kind == Kind::Scored {
            let matches =
                solution.move_values_at(line.end())?.into_iter().filter(|(mv, _)| is_match(mv));
            matches.min_by_key(|&(_, value)| Reverse(value)).map(|(mv, _)| mv)
        } else {
            game.moves(line.end()).find(is_match)
        };
        let make_error = || Error::IllegalMove {
            turn,
            state: format!("{:?}", line.end()),
            mv: format!("{:?}", keys[0]),
        };
        line.play(game, mv.ok_or_else(make_error)?)?;
    }
    Ok(line)
}

#[pymethods]
impl Solution {
    #[new]
    fn solve_game(py: Python<'_>, problem: &Problem, engine: Option<&str>) -> PyResult<Self> {
        let solution = problem.run_call(py, || {
            OwnedSolution::new(problem.game.clone(), |game| match engine {
                Some(name) => game.find_engine(name)?.solve_within(game, &problem.budget),
                None => solve_game_within(game, &problem.budget),
            })
        })?;
        Ok(Self { problem: problem.clone(), solution: solution.into(), owner: Mutex::default() })
    }

    /// The value, the engine's name, and the states, moves, peak bytes and depth so far.
    fn describe_solution(&self, py: Python<'_>) -> PyResult<(Score, &'static str, [u64; 4])> {
        self.run_query(py, |solution| {
            let stats = solution.stats();
            Ok((
                solution.value(),
                solution.get_engine_name(),
                [stats.states, stats.moves, stats.bytes.0, stats.depth],
            ))
        })
    }

    fn value_at(&self, state: &Object<'_>) -> PyResult<Score> {
        let (py, state) = (state.py(), self.problem.rules.read_state(state)?);
        self.run_query(py, |solution| solution.value_at(&state))
    }

    fn get_grundy_value(&self, state: &Object<'_>) -> PyResult<u64> {
        let (py, state) = (state.py(), self.problem.rules.read_state(state)?);
        self.run_query(py, |solution| solution.get_grundy_value(&state))
    }

    fn get_outcome(&self, state: &Object<'_>) -> PyResult<(&'static str, Option<u64>)> {
        let (py, state) = (state.py(), self.problem.rules.read_state(state)?);
        Ok(match self.run_query(py, |solution| solution.get_outcome(&state))? {
            Outcome::Win(distance) => ("win", Some(distance)),
            Outcome::Draw => ("draw", None),
            Outcome::Loss(distance) => ("loss", Some(distance)),
        })
    }

    /// The first `limit` moves of the `selection`: "best", "winning", or "all" with their values.
    fn list_moves<'py>(
        &self,
        state: &Object<'py>,
        selection: &str,
        limit: Option<usize>,
    ) -> PyResult<Vec<(Object<'py>, Score)>> {
        let (py, state, limit) =
            (state.py(), self.problem.rules.read_state(state)?, limit.unwrap_or(usize::MAX));
        let moves: Vec<_> = self.run_query(py, |solution| {
            let moves = match selection {
                "best" => solution.first_best_moves(&state, limit)?,
                "winning" => solution.winning_moves_at(&state)?,
                _ => {
                    return Ok(solution
                        .first_move_values(&state, limit)?
                        .iter()
                        .map(|(mv, value)| (list_move_keys(mv), *value))
                        .collect());
                }
            };
            Ok(moves.iter().map(|mv| (list_move_keys(mv), 0)).collect())
        })?;
        moves
            .iter()
            .map(|(keys, value)| Ok((self.problem.rules.write_move(py, keys)?, *value)))
            .collect()
    }

    /// Plays `moves` from `state`, and then up to `limit` best moves.
    fn extend_line<'py>(
        &self,
        state: &Object<'py>,
        moves: Vec<Object<'py>>,
        limit: Option<usize>,
    ) -> PyResult<LineParts<'py>> {
        let (py, rules) = (state.py(), &self.problem.rules);
        let state = rules.read_state(state)?;
        let moves = moves.iter().map(|mv| rules.read_move(mv)).collect::<PyResult<Vec<_>>>()?;
        let (turns, end, totals, payoff, is_repeated, text) = self.run_query(py, |solution| {
            let mut line = play_moves(solution, rules.kind, state, &moves)?;
            solution.extend(&mut line, limit.unwrap_or(usize::MAX))?;
            let turns: Vec<_> = line
                .turns()
                .iter()
                .map(|turn| (turn.player == Player::First, list_move_keys(&turn.mv), turn.gain))
                .collect();
            let totals = (line.total(Player::First), line.total(Player::Second));
            Ok((
                turns,
                line.end().clone(),
                totals,
                line.payoff(),
                line.is_repeated(),
                line.to_string(),
            ))
        })?;
        let turns = turns
            .iter()
            .map(|(is_first, keys, gain)| Ok((*is_first, rules.write_move(py, keys)?, *gain)));
        Ok((
            turns.collect::<PyResult<_>>()?,
            rules.write_state(py, get_state_keys(&end))?,
            totals,
            payoff,
            is_repeated,
            text,
        ))
    }

    fn judge<'py>(
        &self,
        py: Python<'py>,
        moves: Vec<Object<'py>>,
    ) -> PyResult<Vec<JudgementParts<'py>>> {
        let rules = &self.problem.rules;
        let moves = moves.iter().map(|mv| rules.read_move(mv)).collect::<PyResult<Vec<_>>>()?;
        let judgements: Vec<_> = self.run_query(py, |solution| {
            let line = play_moves(solution, rules.kind, solution.start().clone(), &moves)?;
            let judgements =
                solution.judge(&line.moves().cloned().collect::<Vec<_>>())?.into_iter();
            Ok(judgements
                .map(|judged| {
                    (
                        judged.player,
                        judged.value,
                        judged.loss,
                        judged.better.as_ref().map(list_move_keys),
                        judged.after,
                    )
                })
                .collect())
        })?;
        let convert = |((player, value, loss, better, after), keys): (
            (_, _, _, Option<Vec<_>>, _),
            Vec<_>,
        )| {
            let better = rules.write_move(py, &better.unwrap_or_default())?;
            Ok((
                player == Player::First,
                rules.write_move(py, &keys)?,
                value,
                loss,
                better,
                rules.write_state(py, get_state_keys(&after))?,
            ))
        };
        judgements.into_iter().zip(moves).map(convert).collect()
    }

    fn dot(&self, py: Python<'_>, max_states: usize) -> PyResult<String> {
        self.run_query(py, |solution| solution.dot(max_states))
    }

    /// The table's "values", "grundy" values, "losing" states, or values with best "moves".
    fn iter_rows(&self, py: Python<'_>, selection: &str) -> PyResult<Rows> {
        Ok(Rows::new(self.problem.rules.clone(), self.read_rows(py, selection)?))
    }

    fn draw_table(
        &self,
        py: Python<'_>,
        is_losing_only: bool,
        has_grundy_values: bool,
    ) -> PyResult<String> {
        let options = TableOptions { is_losing_only, has_grundy_values };
        self.run_query(py, |solution| {
            draw_table(solution, &self.problem.column_names, options, &self.problem.budget)
        })
    }

    /// The shape of an array that the states index, its 64-bit values, and a byte for each missing cell.
    fn read_array<'py>(
        &self,
        py: Python<'py>,
        selection: &str,
    ) -> PyResult<(Vec<usize>, Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
        let (table, rules) = (self.read_rows(py, selection)?, &self.problem.rules);
        let read_fields = |keys: &[Key]| {
            let fields = match keys {
                &[key] => rules
                    .states
                    .schema
                    .zip(rules.states.unpack_key(key))
                    .or_else(|| Schema::read_object(&rules.states.get_object(py, key).ok()?)),
                _ => None,
            };
            fields.filter(|(_, fields)| fields.iter().all(|&field| field >= 0))
        };
        // The empty sum has no cell.
        let rows = table.iter_rows().filter(|(keys, _)| !keys.is_empty());
        let mut shape = Vec::new();
        for (keys, _) in rows.clone() {
            let Some((schema, fields)) = read_fields(keys)
                .filter(|(schema, _)| shape.is_empty() || shape.len() == schema.field_count)
            else {
                return Err(GameError::new_err(format!(
                    "to_numpy needs states that are integers from 0 on, or equally long tuples of them, and an ImpartialGame needs max_state; the table has {:?}",
                    rules.write_state(py, keys)?
                )));
            };
            shape.resize(schema.field_count, 0);
            shape
                .iter_mut()
                .zip(fields)
                .for_each(|(length, field)| *length = (field as usize + 1).max(*length));
        }
        let cell_count = shape.iter().copied().fold(1, usize::saturating_mul);
        check_memory((cell_count as u64).saturating_mul(9), rules.limits.max_memory)
            .map_err(convert_error)?;
        let find_index = |keys| {
            read_fields(keys).map_or(0, |(_, fields)| {
                shape
                    .iter()
                    .zip(fields)
                    .fold(0, |index, (length, field)| index * length + field as usize)
            })
        };
        let mut is_missing = vec![1; cell_count];
        let values = PyByteArray::new_with(py, 8 * cell_count, |bytes| {
            for (keys, value) in rows {
                let index = find_index(keys);
                bytes[8 * index..][..8].copy_from_slice(&value.to_ne_bytes());
                is_missing[index] = 0;
            }
            Ok(())
        })?;
        Ok((shape, values, PyByteArray::new(py, &is_missing)))
    }
}
