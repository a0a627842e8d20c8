//! `explain`.

use std::io::Write;

use minimax_core::{Error, Judgement, Line, Player, Score, Solution, ZeroSumGame};
use serde::{Serialize, Serializer};

use super::{
    Context,
    answer::{Answer, choose_line_length},
    report::AnswerJson,
    task::Task,
};
use crate::{
    args::ExplainArgs,
    erased::{AnyGame, AnyMove, AnyState},
    failure::Failure,
    output::{Output, write_json},
    text::{
        colorize_text, format_player, format_quantity, format_table, get_player_name, wrap_words,
    },
};

const MAX_EXPLAINED_MOVES: usize = 24;
const MAX_REFUTATION_LENGTH: usize = 12;
const DEFAULT_GRAPH_STATES: usize = 200;

#[derive(Serialize)]
struct ExplanationJson<'a> {
    #[serde(flatten)]
    answer: AnswerJson<'a>,
    moves: Vec<MoveValueJson>,
    all_moves: bool,
    judged: Vec<JudgedMove>,
}

#[derive(Serialize)]
struct MoveValueJson {
    r#move: String,
    value: Score,
}

#[derive(Serialize)]
struct JudgedMove {
    #[serde(serialize_with = "serialize_player")]
    player: Player,
    r#move: String,
    value: Score,
    loss: u64,
    better: Option<String>,
    refutation: Vec<String>,
    #[serde(skip)]
    refutation_players: Vec<Player>,
    #[serde(skip)]
    is_truncated: bool,
}

fn serialize_player<S: Serializer>(player: &Player, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(get_player_name(*player))
}

pub fn run_explain(
    args: &ExplainArgs,
    context: &Context,
    output: &mut Output,
) -> Result<(), Failure> {
    let engine_name = args.solve.engine.name();
    let mut games = context.source.read_games(engine_name.is_none())?;
    for index in 0..games.len() {
        if games.len() > 1 && !args.solve.json && !args.dot {
            writeln!(output, "{}Game {}", if index > 0 { "\n" } else { "" }, index + 1)?;
        }
        context.run_on_game(&mut games, index, |playable, limits| {
            let task = Task::new(playable, engine_name, context.given_moves(), limits)?;
            task.require_queries("explain")?;
            if args.dot {
                print_graph(args, &task, output)
            } else {
                print_explanation(args, &task, output)
            }
        })?;
        output.flush()?;
    }
    Ok(())
}

fn print_graph(args: &ExplainArgs, task: &Task, output: &mut Output) -> Result<(), Failure> {
    let mut solution = task.solve_from(task.state(), &task.limits.create_budget().keep_table())?;
    let graph = solution.dot_with(
        args.max_states.map_or(DEFAULT_GRAPH_STATES, usize::from),
        |state| task.playable.format_state(state, 40),
        |mv| task.playable.format_move(mv),
    );
    output.print_text(graph.map_err(|error| task.make_failure(error))?)
}

fn print_explanation(args: &ExplainArgs, task: &Task, output: &mut Output) -> Result<(), Failure> {
    let (args, playable, state) = (&args.solve, task.playable, task.state());
    let (budget, make_failure) = (task.limits.create_budget(), |error| task.make_failure(error));
    let line_length = choose_line_length(task, args.line, !args.json)?;
    let needs_table = line_length > 0 || !task.given_line.turns().is_empty();
    let budget = if needs_table { budget.keep_table() } else { budget };
    let mut solution = task.solve_from(&task.game.initial_state(), &budget)?;
    let judged = judge_given_moves(task, &mut solution).map_err(make_failure)?;
    let mut values =
        solution.first_move_values(state, MAX_EXPLAINED_MOVES + 1).map_err(make_failure)?;
    let all_moves = values.len() <= MAX_EXPLAINED_MOVES;
    values.truncate(MAX_EXPLAINED_MOVES);
    let answer = Answer::from_solution(task, &mut solution, line_length)?;
    if args.json {
        let moves = values
            .iter()
            .map(|&(ref mv, value)| MoveValueJson { r#move: playable.format_move(mv), value });
        let (answer, moves) = (answer.to_json(args.line), moves.collect());
        return Ok(write_json(output, &ExplanationJson { answer, moves, all_moves, judged })?);
    }

    let dp_table = playable.format_dp_table(state, &budget).map_err(make_failure)?;
    answer.write_report(args.line, output)?;
    if !judged.is_empty() {
        writeln!(output, "\nThe moves given:\n")?;
    }
    for (number, judged_move) in (1..).zip(&judged) {
        write!(output, "{}", judged_move.format_judgement(number, playable.is_scored()))?;
    }
    if !values.is_empty() {
        let mover = format_player(answer.mover);
        writeln!(output, "\n{mover} to move at {}:\n", playable.format_state(state, 58))?;
        write!(output, "{}", format_move_table(task, &values, answer.value))?;
        if !all_moves {
            writeln!(output, "  Only the first {MAX_EXPLAINED_MOVES} moves are shown.")?;
        }
    }
    Ok(dp_table.map_or(Ok(()), |table| write!(output, "\n{table}"))?)
}

fn format_move_table(task: &Task, values: &[(AnyMove, Score)], best_value: Score) -> String {
    let (playable, state, verb) = (task.playable, task.state(), task.playable.effect_verb());
    let make_row = |(mv, value): &(AnyMove, Score)| {
        let (mut row, transition) =
            (vec![playable.format_move(mv)], task.game.transition(state, mv));
        row.extend(verb.map(|_| playable.format_effect(state, mv, 28)));
        let mut remark = match best_value.abs_diff(*value) {
            _ if !playable.is_scored() => {
                ["loses", "draws", "wins"][(value.signum() + 1) as usize].into()
            }
            0 => "best".into(),
            loss => format!("{loss} worse"),
        };
        if playable.is_scored() {
            let [gain, value] = [transition.gain, *value].map(i128::from);
            row.extend([gain, gain - value, value].map(|score| score.to_string()));
        }
        remark += if transition.again { ", moves again" } else { "" };
        row.push(remark);
        row
    };
    let (headings, alignment, footnote) = match playable.is_scored() {
        true => (
            &["gain", "reply", "margin"][..],
            &"<<>>><"[usize::from(verb.is_none())..],
            "  margin = gain − reply, where reply is the opponent's best margin afterwards.\n",
        ),
        false => (&["result"][..], "<", ""),
    };
    let headings = ["move"].iter().chain(&verb).chain(headings).map(|&heading| heading.into());
    let rows: Vec<_> =
        [headings.collect()].into_iter().chain(values.iter().map(make_row)).collect();
    format_table(alignment, &rows) + footnote
}

/// Judges each move of `--after`, and follows best play after each mistake.
fn judge_given_moves(
    task: &Task,
    solution: &mut Solution<AnyGame>,
) -> Result<Vec<JudgedMove>, Error> {
    let (given_line, format_move) =
        (&task.given_line, |mv: &AnyMove| task.playable.format_move(mv));
    let judgements = solution.judge(&given_line.moves().cloned().collect::<Vec<_>>())?;
    let next_movers =
        given_line.turns().iter().skip(1).map(|turn| turn.player).chain([given_line.mover()]);
    let add_refutation = |(judgement, next_mover): (Judgement<AnyState, AnyMove>, Player)| {
        let Judgement { player, mv, value, loss, better, after } = judgement;
        let mut line = Line::new(&task.game, after)?;
        solution.extend(&mut line, if loss > 0 { MAX_REFUTATION_LENGTH } else { 0 })?;
        let players =
            line.turns().iter().map(|turn| [next_mover, !next_mover][turn.player as usize]);
        Ok(JudgedMove {
            player,
            r#move: format_move(&mv),
            value,
            loss,
            better: better.as_ref().map(format_move),
            refutation: line.moves().map(format_move).collect(),
            refutation_players: players.collect(),
            is_truncated: line.payoff().is_none(),
        })
    };
    judgements.into_iter().zip(next_movers).map(add_refutation).collect()
}

impl JudgedMove {
    fn format_judgement(&self, number: usize, is_scored: bool) -> String {
        let heading = format!("  {number}. {} plays {}:", format_player(self.player), self.r#move);
        let Some(better) = &self.better else {
            let verdict =
                if is_scored || self.value >= 0 { "best" } else { "every move loses here" };
            return format!("{heading} {verdict}.\n");
        };
        let cost = match (self.value.saturating_add_unsigned(self.loss), self.value) {
            _ if is_scored => format!("loses {}", format_quantity(self.loss, "point")),
            (0, _) => "turns a draw into a loss".into(),
            (_, 0) => "turns a win into a draw".into(),
            _ => "turns a win into a loss".into(),
        };
        let format_reply =
            |(mv, &player)| colorize_text(player, format!("{} {mv}", get_player_name(player)));
        let replies = self.refutation.iter().zip(&self.refutation_players).map(format_reply);
        let mut replies: Vec<_> = replies.chain(self.is_truncated.then(|| "…".into())).collect();
        replies.iter_mut().rev().skip(1).for_each(|reply| reply.push(','));
        let refutation = match replies.is_empty() {
            true => "     It ends the game.\n".into(),
            false => wrap_words("     Refuted by", replies),
        };
        format!("{heading} {cost}; {better} was better.\n{refutation}")
    }
}
