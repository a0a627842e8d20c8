//! The titles and the header above lines of bare numbers.

use super::{
    Result, parse_number,
    patterns::{HEADING, INDEX_NAME, MISSING_VALUE, SECTION, WORDS, is_comment},
    scanner::{Scanner, is_separator},
};
use crate::text::quote_text;

fn split_cells(line: &str) -> Vec<&str> {
    let line = line.trim_start_matches(' ').trim_end_matches(is_separator);
    match line.contains([',', ';', '\t']) {
        true => line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"')).collect(),
        false => line.split_whitespace().collect(),
    }
}

/// Whether `line` is words, with no list, no two numbers in a row and no missing value at its start.
pub fn is_title(line: &str) -> bool {
    let is_number = |token| parse_number(token).is_ok();
    let iter_tokens = || line.split(is_separator).filter(|token| !token.is_empty());
    WORDS.is_match(line)
        && !MISSING_VALUE.is_match(line.trim_start())
        && !iter_tokens()
            .zip(iter_tokens().skip(1))
            .any(|(left, right)| is_number(left) && is_number(right))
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
            if !is_title(line) || SECTION.is_match(text) {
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
    let (names, cells) =
        (split_cells(title), split_cells(&line[..line.floor_char_boundary(64 * title.len())]));
    let has_numbers =
        cells.iter().any(|cell| parse_number(cell).is_ok()) && !line.contains(['=', ':']);
    let is_table = names.len() > 1
        && has_numbers
        && (names.len() == cells.len() || cells.len() > 1 && title.contains([',', ';', '\t']));
    if let Some(name) = names.iter().find(|name| is_table && INDEX_NAME.is_match(name)) {
        let problem = format!("the column {} is an index, not piles; remove it", quote_text(name));
        return Err(scanner.make_error(offset, problem));
    }
    let is_name =
        |name: &&str| name.is_empty() || is_title(name) && !name.contains(['=', ':', '(']);
    let is_caption = !title.contains(char::is_numeric) && !title.trim_end().ends_with(['=', '('])
        || HEADING.is_match(title.trim_matches(is_separator));
    // The lines above a label are labels too.
    let is_header = is_caption
        && !line.trim_start_matches([' ', '*']).starts_with(char::is_alphabetic)
        || is_table && names.iter().all(is_name);
    if is_header {
        scanner.offset = offset + title.len();
    }
    Ok(is_header)
}
