//! `solve`.

use std::io::Write;

use minimax_core::Bytes;

use super::{
    answer::{Answer, choose_line_length},
    batch::{Printer, print_batch},
    context::Context,
    task::Task,
};
use crate::{
    args::SolveArgs,
    failure::Failure,
    input::Games,
    output::{Output, write_json},
};

pub fn run_solve(args: &SolveArgs, context: &Context, output: &mut Output) -> Result<(), Failure> {
    let mut games = context.read_games()?;
    let is_batch = games.len() > 1;
    if is_batch && context.shape.shares_rules {
        let empty_game = (context.build)(Vec::new())?;
        let limits = context.limits.reserve_memory(games.allocated_bytes());
        let task = Task::new(&*empty_game, args.engine.name(), &[], &limits)?;
        // Searches have few states in common, and gain more from running in parallel.
        if !task.is_search() {
            return print_from_one_solution(args, context, &mut games, &task, output);
        }
    }
    let print_game: &Printer = &|playable, index, limits, budget, output| {
        let task = context.create_task(playable, limits)?;
        let line_length = choose_line_length(&task, args.line, !args.json && !is_batch)?;
        let table_budget = (line_length > 0).then(|| budget.clone().keep_table());
        let mut solution =
            task.solve_from(task.state(), table_budget.as_ref().unwrap_or(budget))?;
        let answer = Answer::from_solution(&task, &mut solution, line_length)?;
        write_answer(args, &answer, is_batch.then_some(index), output)
    };
    print_batch(context, &mut games, print_game, output)
}

/// Answers each of `games` by queries to the solution of `shared_task`.
fn print_from_one_solution(
    args: &SolveArgs,
    context: &Context,
    games: &mut Games,
    shared_task: &Task,
    output: &mut Output,
) -> Result<(), Failure> {
    let max_length = games.spans.iter().map(|span| span.len()).fold(0, usize::max);
    let copy_bytes = Bytes::of::<i64>(max_length * (context.shape.copy_count + 1));
    let limits = shared_task.limits.reserve_memory(copy_bytes);
    let budget = limits.progress.attach_to_budget(limits.create_unmonitored_budget());
    let mut solution = shared_task.solve_from(shared_task.state(), &budget)?;
    (0..games.len()).try_for_each(|index| {
        context.run_on_game(games, index, |playable, limits| {
            let task = context.create_task(playable, limits)?;
            let line_length = choose_line_length(&task, args.line, false)?;
            let answer = Answer::from_solution(&task, &mut solution, line_length)?;
            write_answer(args, &answer, Some(index), output)
        })
    })
}

/// Writes the answer for a game, which has a `batch_index` if it is one of several.
fn write_answer(
    args: &SolveArgs,
    answer: &Answer,
    batch_index: Option<usize>,
    mut output: &mut dyn Write,
) -> Result<(), Failure> {
    Ok(match batch_index {
        _ if args.json => write_json(&mut output, &answer.to_json(args.line)),
        Some(index) => write!(output, "{}: ", index + 1)
            .and_then(|()| answer.write_summary(args.line, &mut output)),
        None => answer.write_report(args.line, &mut output),
    }?)
}
