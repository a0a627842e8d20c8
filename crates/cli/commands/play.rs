//! `play`.

use std::{
    collections::HashSet,
    io::{self, BufRead, IsTerminal, Read},
};

use minimax_core::{Line, Memoized, Outcome, Player, Solution, Traversal, ZeroSumGame};

use super::{
    answer::{compute_margin, get_line_totals},
    context::Context,
    report::format_verdict,
    task::Task,
};
use crate::{
    args::{PlayArgs, Side},
    erased::{AnyGame, AnyLine, AnyMove},
    failure::Failure,
    output::Output,
    playable::MAX_PROMPT_MOVES,
    text::{format_player, get_player_name, quote_text},
};

/// How many moves the solver may examine to choose among its best moves by the distance to the end.
const TIE_BREAK_MOVE_COUNT: u64 = 1_000_000;
const USAGE: &str = "Type a move, hint, undo or quit.\n";

pub fn run_play(args: &PlayArgs, context: &Context, output: &mut Output) -> Result<(), Failure> {
    if context.is_stdin() {
        let advice = "list the numbers, or use --file or --random";
        return Err(Failure::Usage(format!("play reads your moves from standard input; {advice}")));
    }
    let user = if args.side == Side::Alice { Player::First } else { Player::Second };
    context.run_single_task("play", |task| {
        let solution = task.solve_from(task.state(), &task.limits.create_budget().keep_table())?;
        Match { task, solution, user, line: task.given_line.clone(), output }.play_game()
    })
}

struct Match<'a, 'r> {
    task: &'a Task<'r>,
    solution: Solution<'a, AnyGame<'r>>,
    user: Player,
    line: AnyLine,
    output: &'a mut Output,
}

impl Match<'_, '_> {
    fn play_game(mut self) -> Result<(), Failure> {
        let playable = self.task.playable;
        self.output.print_text(format!("You are {}. {USAGE}", format_player(self.user)))?;
        // The states since the user's last turn. With extra turns, the solver could cycle alone.
        let mut solver_states = HashSet::new();
        while self.line.payoff().is_none() {
            let state = self.line.end();
            if self.line.mover() != self.user {
                if !solver_states.insert(state.clone()) {
                    let verdict = "\nTie: the solver can repeat its moves forever.\n";
                    return self.output.print_text(verdict);
                }
                self.find_best_moves(1)?.into_iter().try_for_each(|mv| self.play_move(mv))?;
                continue;
            }
            solver_states.clear();
            let totals = get_line_totals(playable, &self.line);
            let score =
                totals.map_or(String::new(), |[alice, bob]| format!("Alice {alice}, Bob {bob}. "));
            let position = playable.format_state(state, 66_usize.saturating_sub(score.len()));
            let moves = playable.format_legal_moves(state);
            self.output.print_text(format!("\n{score}Position: {position}\nMoves: {moves}\n"))?;
            if !self.prompt_user()? {
                let score = totals.map(|[alice, bob]| format!(": Alice has {alice} and Bob {bob}"));
                let score = score.unwrap_or_default();
                return self.output.print_text(format!("Stopped before the end{score}.\n"));
            }
        }
        let margin = compute_margin(&self.line, self.task.game.terminal_payoff(self.line.end()));
        let verdict = format_verdict(margin, get_line_totals(playable, &self.line));
        self.output.print_text(format!("\n{verdict}\n"))
    }

    /// Prompts until the user changes the state. Returns false if they quit instead.
    fn prompt_user(&mut self) -> Result<bool, Failure> {
        let playable = self.task.playable;
        loop {
            self.output.print_text(format!("{}> ", get_player_name(self.user)))?;
            let Some(input) = read_line(self.output)? else { return Ok(false) };
            self.task.limits.progress.restart_delay();
            // A move comes first, as its name may be that of a command.
            let problem = match playable.parse_move(self.line.end(), &input) {
                Ok(mv) => return self.play_move(mv).map(|()| true),
                Err(problem) => problem,
            };
            let response = match input.to_lowercase().as_str() {
                "" => continue,
                "quit" | "q" | "exit" => return Ok(false),
                "help" | "?" => USAGE.into(),
                "hint" | "h" => {
                    let moves = self.find_best_moves(MAX_PROMPT_MOVES)?;
                    let names: Vec<_> = moves.iter().map(|mv| playable.format_move(mv)).collect();
                    format!("Best: {}\n", names.join(" "))
                }
                "undo" | "u" => {
                    match self.line.turns().iter().rposition(|turn| turn.player == self.user) {
                        Some(length) => return self.truncate_line(length).map(|()| true),
                        None => "There is nothing to undo.\n".into(),
                    }
                }
                _ => format!("{}: {problem}\n", quote_text(&input)),
            };
            self.output.print_text(response)?;
        }
    }

    fn truncate_line(&mut self, length: usize) -> Result<(), Failure> {
        let game = &self.task.game;
        let empty_line = Line::new(game, game.initial_state()).map_err(Failure::from_usage)?;
        let old_line = std::mem::replace(&mut self.line, empty_line);
        let mut moves = old_line.moves().take(length).cloned();
        moves.try_for_each(|mv| self.line.play(game, mv)).map_err(Failure::from_usage)
    }

    /// The best moves. Near the end of a searched game, only the fastest wins or the slowest losses.
    fn find_best_moves(&mut self, limit: usize) -> Result<Vec<AnyMove>, Failure> {
        let (task, state) = (self.task, self.line.end());
        if task.is_search() && !task.playable.is_scored() {
            let memory = task.limits.get_available_bytes().0 / 8;
            let budget = task.limits.create_quiet_budget();
            let budget = budget.memory(memory).limit_moves(TIE_BREAK_MOVE_COUNT);
            let solved =
                Memoized::default().measure_from::<_, Outcome>(&task.game, state.clone(), &budget);
            if let Ok(moves) = solved.and_then(|mut solved| solved.first_best_moves(state, limit)) {
                return Ok(moves);
            }
        }
        self.solution.first_best_moves(state, limit).map_err(|error| task.make_failure(error))
    }

    fn play_move(&mut self, mv: AnyMove) -> Result<(), Failure> {
        let (playable, player) = (self.task.playable, format_player(self.line.mover()));
        let effect = playable.effect_verb().map_or(String::new(), |verb| {
            format!(" and {verb} {}", playable.format_effect(self.line.end(), &mv, 44))
        });
        let name = playable.format_move(&mv);
        self.output.print_text(format!("{player} plays {name}{effect}.\n"))?;
        self.line.play(&self.task.game, mv).map_err(Failure::from_usage)
    }
}

/// The next line of standard input, or `None` at its end.
fn read_line(output: &mut Output) -> Result<Option<String>, Failure> {
    let (mut stdin, mut bytes) = (io::stdin().lock(), Vec::new());
    let make_failure = |error| Failure::Usage(format!("cannot read a move: {error}"));
    let length =
        stdin.by_ref().take(1 << 16).read_until(b'\n', &mut bytes).map_err(make_failure)?;
    if !bytes.ends_with(b"\n") && length > 0 {
        stdin.skip_until(b'\n').map_err(make_failure)?;
    }
    let input = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    // A terminal has echoed the line. Echoing a pipe's keeps the transcript readable.
    if length == 0 || !stdin.is_terminal() {
        output.print_text(format!("{}\n", input.replace(char::is_control, " ")))?;
    }
    Ok((length > 0).then_some(input))
}
