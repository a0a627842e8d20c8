//! An answer as text or JSON.

use std::io::{self, Write};

use minimax_core::{Player, Score, Turn, ZeroSumGame};
use serde::{Serialize, Serializer};

use super::answer::{Answer, MAX_TURN_ROWS};
use crate::{
    erased::AnyMove,
    playable::Playable,
    text::{
        LINE_WIDTH, abridge_items, colorize_text, format_player, format_quantity, format_table,
        get_player_name, wrap_words,
    },
};

#[derive(Serialize)]
pub struct AnswerJson<'a> {
    winner: &'static str,
    #[serde(flatten)]
    totals: Option<TotalsJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_moves: Option<MoveNames<'a, AnyMove>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    more_moves: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<MoveNames<'a, Turn<AnyMove>>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    repeats: bool,
    engine: &'static str,
}

#[derive(Serialize)]
struct TotalsJson {
    margin: i128,
    alice: Score,
    bob: Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    payoff: Option<Score>,
}

/// Moves that are formatted one at a time, as a line may have millions.
struct MoveNames<'a, T>(&'a dyn Playable, &'a [T], fn(&T) -> &AnyMove);

impl<T> Serialize for MoveNames<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(playable, items, get_move) = self;
        serializer.collect_seq(items.iter().map(|item| playable.format_move(get_move(item))))
    }
}

fn find_winner(margin: i128) -> Option<Player> {
    (margin != 0).then_some(if margin > 0 { Player::First } else { Player::Second })
}

/// Who wins, given Alice's `margin`. What the `totals` do not account for is the terminal payoff.
pub fn format_verdict(margin: i128, totals: Option<[Score; 2]>) -> String {
    let result = match find_winner(margin).map(format_player) {
        Some(winner) if totals.is_some() => format!("{winner} wins by {}", margin.abs()),
        Some(winner) => format!("{winner} wins"),
        None => "Tie".into(),
    };
    let Some([alice, bob]) = totals else { return result + "." };
    let payoff = margin - (i128::from(alice) - i128::from(bob));
    match find_winner(payoff).map(get_player_name) {
        None => format!("{result}: Alice gets {alice} and Bob {bob}."),
        Some(_) if [alice, bob] == [0, 0] => result + ".",
        Some(player) => format!(
            "{result}: Alice gets {alice} and Bob {bob}, and the ending is worth {} to {player}.",
            payoff.abs()
        ),
    }
}

const REPETITION_NOTE: &str = "The line returns to an earlier state, so play never ends.";

impl Answer<'_> {
    pub fn to_json(&self, has_line: bool) -> AnswerJson<'_> {
        let (playable, margin) = (self.task.playable, self.margin());
        let payoff = self.line.payoff().filter(|&payoff| payoff != 0);
        let convert_totals = |[alice, bob]: [Score; 2]| TotalsJson { margin, alice, bob, payoff };
        AnswerJson {
            winner: find_winner(margin).map_or("Tie", get_player_name),
            totals: self.compute_totals().map(convert_totals),
            grundy: self.grundy_value,
            best_moves: self.best_moves.as_ref().map(|moves| MoveNames(playable, moves, |mv| mv)),
            more_moves: self.has_more_moves,
            line: has_line.then(|| MoveNames(playable, self.continuation(), |turn| &turn.mv)),
            repeats: has_line && self.line.is_repeated(),
            engine: self.engine_name,
        }
    }

    fn format_result(&self) -> String {
        let verdict = format_verdict(self.margin(), self.compute_totals());
        let now = if self.task.given_count() > 0 { "now " } else { "" };
        match self.grundy_value {
            Some(value) => format!("{verdict} The Grundy value is {now}{value}."),
            None => verdict,
        }
    }

    fn format_best_moves(&self) -> Option<String> {
        let (playable, moves) = (self.task.playable, self.best_moves.as_ref()?);
        let mover = get_player_name(self.task.given_line.mover());
        let kind = match self.value {
            _ if playable.is_scored() => "Best",
            ..0 => return Some(format!("{mover} has no winning move.")),
            0 => "Drawing",
            1.. => "Winning",
        };
        let names = abridge_items(moves.iter().map(|mv| playable.format_move(mv)), 44);
        let more = if self.has_more_moves { " and more" } else { "" };
        Some(match moves.len() {
            0 => format!("{mover} has no move."),
            1 => format!("{kind} move for {mover}: {names}"),
            _ => format!("{kind} moves for {mover}: {names}{more}"),
        })
    }

    /// Writes one line, for a game among several.
    pub fn write_summary(&self, has_line: bool, output: &mut impl Write) -> io::Result<()> {
        write!(output, "{}", self.format_result())?;
        self.format_best_moves().map_or(Ok(()), |moves| write!(output, " {moves}"))?;
        if has_line {
            write!(output, "; line:")?;
            for turn in self.continuation() {
                write!(output, " {}", self.task.playable.format_move(&turn.mv))?;
            }
            if self.line.is_repeated() {
                write!(output, ", which repeats a state")?;
            }
        }
        writeln!(output)
    }

    /// Writes the result and the best moves, then the line in as much detail as suits the game.
    pub fn write_report(&self, has_line: bool, output: &mut impl Write) -> io::Result<()> {
        let (playable, turn_count) = (self.task.playable, self.line.turns().len());
        writeln!(output, "{}", self.format_result())?;
        self.format_best_moves().map_or(Ok(()), |moves| writeln!(output, "{moves}"))?;
        let is_complete = self.line.payoff().is_some() || self.line.is_repeated();
        if playable.is_small() && is_complete && turn_count <= MAX_TURN_ROWS {
            if turn_count > 0 {
                let row = playable.format_marked_row(&self.line).map(|row| format!("\n{row}"));
                write!(output, "{}\n{}", row.unwrap_or_default(), self.format_turn_table())?;
            }
        } else {
            let start = playable.game().initial_state();
            let width = LINE_WIDTH - "Start: ".len();
            writeln!(output, "Start: {}", playable.format_state(&start, width))?;
            if !has_line {
                return Ok(());
            }
            let turns = self.continuation();
            let mut heading = format!("Line of {}:", format_quantity(turns.len(), "move"));
            let format_turn =
                |turn: &Turn<_>| colorize_text(turn.player, playable.format_move(&turn.mv));
            for chunk in turns.chunks(1 << 12) {
                write!(output, "{}", wrap_words(&heading, chunk.iter().map(format_turn)))?;
                heading = " ".into();
            }
        }
        if self.line.is_repeated() { writeln!(output, "{REPETITION_NOTE}") } else { Ok(()) }
    }

    /// A row for each turn, with the running totals.
    fn format_turn_table(&self) -> String {
        let (playable, game) = (self.task.playable, &self.task.game);
        let verb = playable.effect_verb();
        let total_names = if playable.is_scored() { &["Alice", "Bob"][..] } else { &[] };
        let headings = ["turn", "player", "move"].iter().chain(&verb).chain(total_names);
        let mut rows = vec![headings.map(|&heading| heading.into()).collect::<Vec<String>>()];
        let (mut state, mut totals) = (game.initial_state(), [0; 2]);
        for (index, Turn { player, mv, gain }) in self.line.turns().iter().enumerate() {
            totals[*player as usize] += gain;
            let number = (index + 1).to_string();
            let mut row = vec![number, format_player(*player), playable.format_move(mv)];
            row.extend(verb.map(|_| playable.format_effect(&state, mv, 28)));
            row.extend(totals[..total_names.len()].iter().map(Score::to_string));
            row.extend((index < self.task.given_count()).then(|| "given".into()));
            rows.push(row);
            state = game.transition(&state, mv).next;
        }
        format_table(if verb.is_some() { "><<<>" } else { "><<>" }, &rows)
    }
}
