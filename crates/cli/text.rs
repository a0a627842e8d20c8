//! Text formatting.

use std::{fmt::Display, sync::LazyLock};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use minimax_core::Player;

/// The width that output is laid out for.
pub const LINE_WIDTH: usize = 79;

pub fn get_player_name(player: Player) -> &'static str {
    match player {
        Player::First => "Alice",
        Player::Second => "Bob",
    }
}

pub fn is_color_enabled() -> bool {
    static CHOICE: LazyLock<ColorChoice> = LazyLock::new(|| AutoStream::choice(&std::io::stdout()));
    *CHOICE != ColorChoice::Never
}

/// `text` in the player's color, if standard output has color.
pub fn colorize_text(player: Player, text: impl Display) -> String {
    let color = if player == Player::First { AnsiColor::Cyan } else { AnsiColor::Yellow };
    let style = Style::new().fg_color(is_color_enabled().then_some(color.into()));
    format!("{style}{text}{style:#}")
}

pub fn format_player(player: Player) -> String {
    colorize_text(player, get_player_name(player))
}

/// A count with commas between its thousands.
pub fn format_count(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// "1 pile" or "2 piles".
pub fn format_quantity(count: impl TryInto<u64>, unit: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {unit}{}", format_count(count), if count == 1 { "" } else { "s" })
}

fn measure_width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(|part| part.chars().count()).sum()
}

/// The items with spaces between them, leaving out the middle ones to stay within `max_width`.
pub fn abridge_items(
    mut items: impl DoubleEndedIterator<Item: Display>,
    max_width: usize,
) -> String {
    let (mut ends, mut used_width) = ([Vec::new(), Vec::new()], 0);
    for side in [0, 1].into_iter().cycle() {
        let Some(item) = (if side == 0 { items.next() } else { items.next_back() }) else { break };
        let item = item.to_string();
        used_width += measure_width(&item) + 1;
        if used_width > max_width && !ends[0].is_empty() {
            ends[0].push("…".into());
            break;
        }
        ends[side].push(item);
    }
    let [front, back] = ends;
    front.into_iter().chain(back.into_iter().rev()).collect::<Vec<_>>().join(" ")
}

/// `heading` and then the words, broken into indented lines.
pub fn wrap_words(heading: &str, words: impl IntoIterator<Item: Display>) -> String {
    let (mut text, mut used_width) = (heading.to_owned(), measure_width(heading));
    for word in words {
        let word = word.to_string();
        if used_width + 1 + measure_width(&word) > LINE_WIDTH {
            text += "\n ";
            used_width = 1;
        }
        used_width += 1 + measure_width(&word);
        text.extend([" ", &word]);
    }
    text + "\n"
}

/// Indented rows in columns. `alignment` has `<` or `>` for each column, and its last repeats.
pub fn format_table(alignment: &str, rows: &[Vec<String>]) -> String {
    let measure_column = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| measure_width(cell)).max()
    };
    let widths: Vec<usize> = (0..).map_while(measure_column).collect();
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - measure_width(cell));
            let is_left_aligned = alignment.as_bytes()[column.min(alignment.len() - 1)] == b'<';
            let [left, right] = if is_left_aligned { [cell, &padding] } else { [&padding, cell] };
            line.extend(["  ", left, right]);
        }
        text.extend([line.trim_end(), "\n"]);
    }
    text
}

/// A table with a heading on each row, continued below wherever it would be too wide.
pub fn format_folded_table(headings: &[String], columns: &[Vec<String>]) -> String {
    let measure_column =
        |cells: &[String]| cells.iter().map(|cell| measure_width(cell)).max().unwrap_or(0) + 2;
    let (mut parts, mut rest) = (Vec::new(), columns);
    while !rest.is_empty() {
        let mut used_width = measure_column(headings);
        let fitting_columns = rest.iter().take_while(|column| {
            used_width += measure_column(column);
            used_width <= LINE_WIDTH
        });
        let part;
        (part, rest) = rest.split_at(fitting_columns.count().max(1));
        let make_row = |(index, heading): (usize, &String)| {
            [heading].into_iter().chain(part.iter().map(|column| &column[index])).cloned().collect()
        };
        let rows: Vec<_> = headings.iter().enumerate().map(make_row).collect();
        parts.push(format_table("<>", &rows));
    }
    parts.join("\n")
}

/// The first `max_width` characters of `text`, with an ellipsis if there are more.
pub fn truncate_text(text: &str, max_width: usize) -> String {
    match text.char_indices().nth(max_width) {
        Some((length, _)) => format!("{}…", &text[..length]),
        None => text.into(),
    }
}

/// A user's text for a message: quoted, short, and with control characters escaped.
pub fn quote_text(text: &str) -> String {
    format!("{:?}", truncate_text(text, 40))
}

/// Splits `text` at each comma that is outside brackets and string literals, and trims the items.
pub fn split_items(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    // Elsewhere than at the start of a value, `'` is an apostrophe or a prime, as in the move `R'`.
    let mut is_value_start = true;
    let is_boundary = move |character| {
        let can_open_quote = is_value_start;
        // Python writes bytes as `b'…'`.
        is_value_start = matches!(character, '(' | '[' | '{' | ',' | '=' | ' ')
            || is_value_start && character == 'b';
        match character {
            _ if is_escaped => is_escaped = false,
            _ if quote == Some(character) => quote = None,
            _ if quote.is_some() => is_escaped = character == '\\',
            '"' => quote = Some(character),
            '\'' if can_open_quote => quote = Some(character),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ',' => return depth == 0,
            _ => {}
        }
        false
    };
    text.split(is_boundary).map(str::trim)
}

/// `text` with its control characters escaped, so that it cannot break a line, a column or XML.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            true => escaped.extend(character.escape_default()),
            false => escaped.push(character),
        }
    }
    escaped
}
