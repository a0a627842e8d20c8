//! `check`.

use std::io::Write;

use minimax_core::{CheckError, Checked};
use serde_json::json;

use super::context::Context;
use crate::{
    failure::Failure,
    output::{Output, write_json},
};

pub fn run_check(is_json: bool, context: &Context, output: &mut Output) -> Result<(), Failure> {
    context.refuse_given_moves("check, which visits every state")?;
    let mut games = context.read_games()?;
    for index in 0..games.len() {
        context.run_on_game(&mut games, index, |playable, limits| {
            let title = playable.format_title();
            match playable.game().check(&limits.create_budget()) {
                Ok(Checked { states, moves }) if is_json => {
                    write_json(output, &json!({ "states": states, "moves": moves }))?
                }
                Ok(checked) => writeln!(output, "{title}: {checked}")?,
                Err(CheckError::Incomplete(error)) => {
                    return Err(limits.make_failure(&format!("checking {title}"), error));
                }
                Err(flaw) => return Err(Failure::Flaw(flaw.to_string())),
            }
            Ok(output.flush()?)
        })?;
    }
    Ok(())
}
