//! Games from lines that are not bare numbers: each innermost list or labelled row is a game.

use super::{
    Format, InputError, Result, Spans,
    header::is_title,
    json,
    notation::{GameCollector, Value, iter_words},
    patterns::{LABEL, LIST_START, SECTION, SEPARATOR, is_comment, is_label},
    puzzle::skip_section,
    scanner::{Gap, Scanner, is_blank},
};

const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Lists<'a> {
    pub games: GameCollector<'a>,
    /// The last label with a word. It applies to all values up to the next.
    label: &'a str,
    /// The length that the next list must have, after `a[5] =`. It is compared as text, so that
    /// a size that cannot be parsed does not pass.
    declared_size: Option<&'a str>,
    /// The first line of words, which is harmless only among lists.
    first_text_offset: Option<usize>,
}

impl<'a> Lists<'a> {
    pub fn read_line(&mut self, scanner: &mut Scanner<'a>) -> Result<()> {
        let (line_start, line) = (scanner.offset, scanner.get_line().trim_start_matches(is_blank));
        let mut end = line_start + scanner.get_line().len();
        let is_comment = !line.starts_with('[') && is_comment(line.trim_end());
        scanner.offset = if is_comment { end } else { end - line.len() };
        let mut has_value = false;
        while scanner.offset < end && self.read_value(scanner, end)? {
            has_value = true;
            if scanner.offset > end {
                end = scanner.offset + scanner.get_line().len();
            }
            if scanner.offset == end || scanner.get_rest().starts_with(['[', '(']) {
                // A bracket here is an index or a call.
                break;
            }
            scanner.offset += measure_separator(&scanner.text[scanner.offset..end]);
        }
        let rest = scanner.text[scanner.offset..end].trim_end();
        let is_closing = rest.starts_with([',', ';', '.', ')', '}']);
        if rest.is_empty() || is_closing && measure_separator(rest) == rest.len() {
        } else if skip_section(scanner, self.games.first_game.first())? {
            return Ok(());
        } else if has_value {
            let problem = "follows the piles; write them out, with no expression or empty cell";
            return Err(scanner.make_quoted_error(scanner.offset, rest, problem));
        } else if is_label(rest) {
            self.set_label(rest);
            // Unlike a heading, a declaration cannot stand above bare numbers.
            self.first_text_offset =
                self.first_text_offset.or(rest.contains(['=', '[']).then_some(line_start));
        } else if !rest.contains(char::is_numeric) && is_title(rest.trim_end_matches('{')) {
            self.first_text_offset.get_or_insert(line_start);
        } else if rest.trim_start_matches(['-', '+', '"']).find(char::is_numeric) > Some(0) {
            let problem = "is not only piles; remove any word, operator or other column";
            return Err(scanner.make_line_error(line_start, problem));
        } else {
            return Err(scanner.make_token_error());
        }
        scanner.skip_line();
        Ok(())
    }

    fn set_label(&mut self, label: &'a str) {
        if iter_words(label).next().is_some() {
            let size = label.rsplit_once(']').and_then(|(head, _)| head.rsplit(['[', ';']).next());
            self.declared_size =
                size.map(str::trim).filter(|size| size.starts_with(char::is_numeric));
            self.label = label;
        }
    }

    /// Reads a list or a labelled row, if one starts before `line_end` or an `=` ends the line.
    fn read_value(&mut self, scanner: &mut Scanner<'a>, line_end: usize) -> Result<bool> {
        let (start, line) = (scanner.offset, &scanner.text[scanner.offset..line_end]);
        let may_have_label = !line.starts_with('[') && find_list_start(line).is_none()
            || line.starts_with('{') && !json::starts_object(scanner.get_rest());
        let label = (may_have_label && !SECTION.is_match(line)).then(|| LABEL.find(line)).flatten();
        let label = label.map_or("", |label| label.as_str().trim_end_matches(['[', '{']));
        scanner.offset += label.len();
        if label.trim_end().ends_with('=') {
            scanner.offset = scanner.text.len() - scanner.get_rest().trim_start().len();
        }
        // In `int [] row = {1}` the brackets are a type, but in `piles [] Output: 0` they are the piles.
        let array_name = label.rsplit_once(']').map_or("", |(_, name)| name.trim_start());
        let has_array_name = iter_words(array_name).next().is_some();
        if has_array_name
            && (SECTION.is_match(array_name) || find_list_start(scanner.get_rest()).is_none())
        {
            scanner.offset = start;
        } else if find_list_start(scanner.get_rest()).is_some() {
            self.set_label(label);
            self.read_list(scanner, 0)?;
        } else if label.contains([':', '=', '<']) && scanner.parse_token().is_some() {
            self.set_label(label);
            self.read_items(scanner, "")?;
        } else {
            scanner.offset = start;
        }
        Ok(scanner.offset > start)
    }

    fn read_list(&mut self, scanner: &mut Scanner<'a>, depth: usize) -> Result<()> {
        scanner.offset += find_list_start(scanner.get_rest()).unwrap_or(0);
        let (start, rest) = (scanner.offset, scanner.get_rest());
        if depth == MAX_DEPTH {
            return Err(scanner.make_error(start, format!("lists nest over {MAX_DEPTH} deep")));
        }
        let opening = &rest[..1];
        scanner.offset += 1;
        let mut gap = scanner.skip_gap(true);
        if json::starts_object(rest) {
            self.read_fields(scanner, start, depth)?;
        } else if find_list_start(scanner.get_rest()).is_none() {
            scanner.offset = start + 1;
            self.read_items(scanner, opening)?;
        } else {
            while gap != Gap::EmptyCell && find_list_start(scanner.get_rest()).is_some() {
                self.read_list(scanner, depth + 1)?;
                gap = scanner.skip_gap(true);
            }
            if scanner.get_rest().starts_with("dtype=") {
                scanner.offset += scanner.get_token().len();
            }
        }
        match (opening, scanner.get_rest().chars().next()) {
            ("[", Some(']')) | ("{", Some('}')) | ("(", Some(')')) => scanner.offset += 1,
            (_, None | Some(']' | '}' | ')')) => {
                return Err(scanner.make_quoted_error(start, opening, "is never closed"));
            }
            _ => return Err(scanner.make_token_error()),
        }
        Ok(())
    }

    /// Reads the numbers of one game, inside `bracket` or after a label.
    fn read_items(&mut self, scanner: &mut Scanner, bracket: &'a str) -> Result<()> {
        let (offset, start) = (scanner.offset, scanner.numbers.len());
        let separator = scanner.read_numbers(!bracket.is_empty())?;
        let length = scanner.numbers.len() - start;
        let is_repetition = length == 2 && separator == Gap::Semicolon && !bracket.is_empty()
            || length == 1 && scanner.text[..offset].ends_with("Array(");
        let size = self.declared_size.take();
        if !bracket.is_empty() && !scanner.get_rest().starts_with([']', '}', ')']) {
            return Ok(());
        } else if is_repetition {
            let problem = "this list may mean a length or a repeated value; write the piles out";
            return Err(scanner.make_error(offset, problem));
        } else if let Some(size) = size.filter(|&size| size != length.to_string()) {
            let problem = format!("is the declared size, but the list's length is {length}");
            return Err(scanner.make_quoted_error(offset, size, &problem));
        }
        self.games.add_value(scanner, Value { label: self.label, bracket, offset, length })
    }

    /// Reads the lists among the fields of the JSON object at `start`, and skips its other fields.
    fn read_fields(&mut self, scanner: &mut Scanner<'a>, start: usize, depth: usize) -> Result<()> {
        let game_count = self.games.spans.len();
        let mut empty_list = None;
        while let Some(label) = scanner.read_json_key() {
            if json::may_hold_piles(scanner.get_rest()) {
                self.label = label;
                self.read_list(scanner, depth + 1)?;
            } else if scanner.read_json_value()? == "[]" {
                empty_list = Some(Value { label, bracket: "[", offset: start, length: 0 });
            }
        }
        let is_field = scanner.text[..start].trim_end().ends_with(':') && depth > 0;
        match empty_list {
            _ if is_field || self.games.spans.len() > game_count => Ok(()),
            Some(value) => self.games.add_value(scanner, value),
            None => Err(scanner.make_error(start, "this JSON object has no list of piles")),
        }
    }

    /// Refuses any list or line of words in an input that has bare numbers at `row_offset`.
    pub fn require_absence(&self, scanner: &Scanner, row_offset: usize) -> Result<()> {
        if let Some(&Value { offset, .. }) = self.games.first_game.first() {
            let [list_line, row_line] =
                [offset, row_offset].map(|offset| scanner.locate_offset(offset).0);
            let problem = format!(
                "conflicts: line {list_line} has a label or brackets, and line {row_line} has bare numbers"
            );
            return Err(scanner.make_line_error(row_offset.min(offset), &problem));
        }
        self.first_text_offset
            .map_or(Ok(()), |offset| Err(scanner.make_line_error(offset, "is not a whole number")))
    }

    pub fn into_games(self, format: Option<Format>) -> Result<Spans> {
        let message = match (self.games.spans.last(), format) {
            (None, _) => "there are no numbers; an empty game is written []",
            (_, Some(Format::Counted | Format::Cases)) => {
                "this --format is for numbers without labels or brackets"
            }
            (Some(last), Some(Format::Row)) => return Ok(std::iter::once(0..last.end).collect()),
            (_, Some(Format::Lines) | None) => return Ok(self.games.spans),
        };
        Err(InputError::Invalid(message.into()))
    }
}

/// The offset of the opening bracket of the list that starts `text`, if one does.
fn find_list_start(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'[', b'-' | b'0'..=b'9' | b'[' | b' ', ..] | [b'{' | b'(', ..] => Some(0),
        [b'-' | b'0'..=b'9' | b']', ..] => None,
        _ => LIST_START.find(text).map(|start| start.len() - 1),
    }
}

fn measure_separator(text: &str) -> usize {
    SEPARATOR.find(text).map_or(0, |separator| separator.len())
}
