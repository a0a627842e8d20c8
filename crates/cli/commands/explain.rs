//! `explain`.

use std::io::Write;

use minimax_core::{Error, Judgement, Line, Player, Score, Solution, ZeroSumGame};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    answer::{Answer, choose_line_length},
    context::Context,
    report::AnswerJson,
    task::Task,
};
use crate::{
    args::ExplainArgs,
    erased::{AnyGame, AnyLine, AnyMove},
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
    moves: Vec<Value>,
    all_moves: bool,
    judged: Vec<JudgedMove>,
}

#[derive(Serialize)]
struct JudgedMove {
    player: &'static str,
    r#move: String,
    value: Score,
    loss: u64,
    better: Option<String>,
    refutation: Vec<String>,
    #[serde(skip)]
    text: String,
}

pub fn run_explain(
    args: &ExplainArgs,
    context: &Context,
    output: &mut Output,
) -> Result<(), Failure> {
    let mut games = context.read_games()?;
    for index in 0..games.len() {
        if games.len() > 1 && !args.solve.json && !args.dot {
            writeln!(output, "{}Game {}", if index > 0 { "\n" } else { "" }, index + 1)?;
        }
        context.run_on_game(&mut games, index, |playable, limits| {
            let task = context.create_task(playable, limits)?;
            task.require_queries("explain")?;
            let print = if args.dot { print_graph } else { print_explanation };
            print(args, &task, output)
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
    let needs_table = line_length > 0 || task.given_count() > 0;
    let budget = if needs_table { budget.keep_table() } else { budget };
    let mut solution = task.solve_from(&task.game.initial_state(), &budget)?;
    let judged = judge_given_moves(task, &mut solution).map_err(make_failure)?;
    let mut values =
        solution.first_move_values(state, MAX_EXPLAINED_MOVES + 1).map_err(make_failure)?;
    let all_moves = values.len() <= MAX_EXPLAINED_MOVES;
    values.truncate(MAX_EXPLAINED_MOVES);
    let answer = Answer::from_solution(task, &mut solution, line_length)?;
    if args.json {
        let convert_move =
            |(mv, value)| json!({ "move": playable.format_move(&mv), "value": value });
        let moves = values.into_iter().map(convert_move).collect();
        let answer = answer.to_json(args.line);
        return Ok(write_json(output, &ExplanationJson { answer, moves, all_moves, judged })?);
    }

    let dp_table = playable.format_dp_table(state, &budget).map_err(make_failure)?;
    answer.write_report(args.line, output)?;
    if !judged.is_empty() {
        writeln!(output, "\nThe moves given:\n")?;
    }
    judged.iter().try_for_each(|judged_move| write!(output, "{}", judged_move.text))?;
    if !values.is_empty() {
        let mover = format_player(task.given_line.mover());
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
        let transition = task.game.transition(state, mv);
        let mut row = vec![playable.format_move(mv)];
        row.extend(verb.map(|_| playable.format_effect(state, mv, 28)));
        let outcome = ["loses", "draws", "wins"][(value.signum() + 1) as usize];
        let mut remark = match best_value.abs_diff(*value) {
            _ if !playable.is_scored() => outcome.into(),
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
    let mut rows = vec![headings.collect()];
    rows.extend(values.iter().map(make_row));
    format_table(alignment, &rows) + footnote
}

/// Judges each move of `--after`, and follows best play after each mistake.
fn judge_given_moves(
    task: &Task,
    solution: &mut Solution<AnyGame>,
) -> Result<Vec<JudgedMove>, Error> {
    let (playable, given_line) = (task.playable, &task.given_line);
    let judgements = solution.judge(&given_line.moves().cloned().collect::<Vec<_>>())?;
    let mut judged = Vec::new();
    for (number, Judgement { player, mv, value, loss, better, after }) in (1..).zip(judgements) {
        let next_mover =
            given_line.turns().get(number).map_or(given_line.mover(), |turn| turn.player);
        let mut line = Line::new(&task.game, after)?;
        solution.extend(&mut line, if loss > 0 { MAX_REFUTATION_LENGTH } else { 0 })?;
        let r#move = playable.format_move(&mv);
        let better = better.map(|mv| playable.format_move(&mv));
        let cost = match (value.saturating_add_unsigned(loss), value) {
            _ if loss == 0 && (playable.is_scored() || value >= 0) => "best".into(),
            _ if loss == 0 => "every move loses here".into(),
            _ if playable.is_scored() => format!("loses {}", format_quantity(loss, "point")),
            (0, _) => "turns a draw into a loss".into(),
            (_, 0) => "turns a win into a draw".into(),
            _ => "turns a win into a loss".into(),
        };
        let advice = better.as_ref().map_or(".\n".into(), |better| {
            format!("; {better} was better.\n{}", format_refutation(task, &line, next_mover))
        });
        let text = format!("  {number}. {} plays {move}: {cost}{advice}", format_player(player));
        let player = get_player_name(player);
        let refutation = line.moves().map(|mv| playable.format_move(mv)).collect();
        judged.push(JudgedMove { player, r#move, value, loss, better, refutation, text });
    }
    Ok(judged)
}

/// The moves of `line`, which `first_player` begins.
fn format_refutation(task: &Task, line: &AnyLine, first_player: Player) -> String {
    let replies = line.turns().iter().map(|turn| {
        let player = [first_player, !first_player][turn.player as usize];
        let name = task.playable.format_move(&turn.mv);
        colorize_text(player, format!("{} {name}", get_player_name(player)))
    });
    let mut replies: Vec<_> = replies.chain(line.payoff().is_none().then(|| "…".into())).collect();
    replies.iter_mut().rev().skip(1).for_each(|reply| reply.push(','));
    match replies.is_empty() {
        true => "     It ends the game.\n".into(),
        false => wrap_words("     Refuted by", replies),
    }
}
