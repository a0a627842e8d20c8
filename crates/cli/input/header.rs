//! The titles and the header above lines of bare numbers.

use super::{
    Result, parse_number,
    patterns::{INDEX_NAME, MISSING_VALUE, SECTION, WORDS, is_comment, is_label},
    scanner::{Scanner, is_separator},
};
use crate::text::quote_text;

pub const DELIMITERS: [char; 3] = [',', ';', '\t'];

fn split_cells(line: &str) -> impl Iterator<Item = &str> + Clone {
    let line = line.trim_start_matches(' ').trim_end_matches(is_separator);
    let delimiters = if line.contains(DELIMITERS) { &DELIMITERS[..] } else { &[' ', '\u{a0}'] };
    let cells = line.split(delimiters).filter(move |cell| !cell.is_empty() || delimiters[0] != ' ');
    cells.map(|cell| cell.trim().trim_matches('"'))
}

/// Whether `line` is words, with no list, no two numbers in a row and no missing value at its start.
pub fn is_title(line: &str) -> bool {
    let is_number = |token| parse_number(token).is_ok();
    let iter_tokens = || line.split(is_separator).filter(|token| !token.is_empty());
    let mut pairs = iter_tokens().zip(iter_tokens().skip(1));
    WORDS.is_match(line)
        && !MISSING_VALUE.is_match(line.trim_start())
        && !pairs.any(|(left, right)| is_number(left) && is_number(right))
}

/// Skips the titles above bare numbers if the last is a header: a line without digits, a heading, or
/// a name such as `p1` for each of several columns. Returns whether there is a header. Without one
/// nothing is skipped, as a title may be a mistyped first cell.
pub fn skip_header(scanner: &mut Scanner) -> Result<bool> {
    let (start, mut last_title) = (scanner.offset, None);
    while scanner.get_rest().starts_with(|first: char| first != '[' && !first.is_numeric())
        && scanner.parse_token().is_none()
    {
        let line = scanner.get_line();
        let text = line.trim_matches(|character| is_separator(character) || character == '"');
        if !text.is_empty() && !is_comment(line.trim()) {
            if !is_title(line) || SECTION.is_match(text) && text.contains(':') {
                break;
            }
            last_title = Some((scanner.offset, line));
        }
        scanner.skip_line();
    }
    let line = scanner.get_line();
    scanner.offset = start;
    let Some((offset, title)) = last_title else { return Ok(false) };
    // Only the start of a long first line is needed to tell its width from the header's.
    let cells = split_cells(&line[..line.floor_char_boundary(64 * title.len())]);
    let [name_count, cell_count] = [split_cells(title), cells.clone()].map(Iterator::count);
    let is_table = name_count > 1
        && cells.clone().any(|cell| parse_number(cell).is_ok())
        && !line.contains(['=', ':'])
        && (name_count == cell_count || cell_count > 1 && title.contains(DELIMITERS));
    if let Some(name) = split_cells(title).find(|name| is_table && INDEX_NAME.is_match(name)) {
        let problem = format!("the column {} is an index, not piles; remove it", quote_text(name));
        return Err(scanner.make_error(offset, problem));
    }
    let is_name = |name: &str| name.is_empty() || is_title(name) && !name.contains(['=', ':', '(']);
    let is_caption = !title.trim_end().ends_with(['=', '('])
        && (!title.contains(char::is_numeric) || is_label(title.trim_matches(is_separator)));
    // The lines above a label are labels too.
    let is_label_next = line.trim_start_matches([' ', '*']).starts_with(char::is_alphabetic);
    let is_header = is_caption && !is_label_next || is_table && split_cells(title).all(is_name);
    scanner.offset = if is_header { offset + title.len() } else { start };
    Ok(is_header)
}
