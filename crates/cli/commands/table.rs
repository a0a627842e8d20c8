//! `table`.

use std::io::Write;

use super::{context::Context, task::Task};
use crate::{
    args::TableArgs,
    failure::Failure,
    output::{Output, check_output_length},
    table::{Table, TableOptions, print},
};

pub fn run_table(args: &TableArgs, context: &Context, output: &mut Output) -> Result<(), Failure> {
    context.refuse_given_moves("table, which lists every state")?;
    args.plot.iter().try_for_each(|file| file.check_access())?;
    context.run_single_task("table", |task| print_table(args, task, output))
}

fn print_table(args: &TableArgs, task: &Task, output: &mut Output) -> Result<(), Failure> {
    let make_failure = |error| task.make_failure(error);
    let mut start = task.state().clone();
    if let Some(mut list) = task.playable.list_table_states() {
        check_output_length(&format!("a table for {}", task.playable.format_title()), list.count)?;
        // Each listed state is solved when its row is read, so printing can start at once. A plot
        // starts from the largest state, which refuses a job that cannot fit.
        start = list.states.next().filter(|_| args.plot.is_none()).unwrap_or(start);
    }
    let budget = task.limits.create_budget();
    let budget = if task.is_search() { budget.keep_table() } else { budget };
    let mut solution = task.solve_from(&start, &budget)?;
    let options = TableOptions { is_losing_only: args.losing, has_grundy_values: args.grundy };
    let budget = task.limits.create_quiet_budget();
    let mut table = Table::new(task.playable, &mut solution, options, budget, args.plot.is_some())
        .map_err(make_failure)?;
    if let Some(file) = &args.plot {
        file.save_svg(&table.draw_svg().map_err(make_failure)?)?;
        if !args.csv && !args.json {
            return Ok(writeln!(output, "Wrote {}.", file.0.display())?);
        }
    }
    let write_table = match (args.csv, args.json) {
        (true, _) => print::write_csv,
        (_, true) => print::write_json_lines,
        _ => print::write_text,
    };
    // The solver's errors pass through those of the output.
    write_table(&mut table, output)
        .map_err(|error| error.downcast().map_or_else(Failure::from, make_failure))
}
