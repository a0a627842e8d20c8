//! Games from lines that are not bare numbers: each innermost list or labelled row is a game.

use std::{fmt, ops::Range};

use regex::Captures;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{
    Format, InputError, Result,
    header::is_title,
    parse_number,
    patterns::{
        DECLARED_SIZE, HEADING, LABEL, LIST_START, OPERATION, SECTION, SEPARATOR, TERMINATOR,
        is_comment,
    },
    puzzle::Section,
    scanner::{Gap, Scanner, is_blank},
};
use crate::text::{format_quantity, quote_text};

const MAX_DEPTH: usize = 16;
/// The characters of a line that are enough to recognise the next game.
const MAX_PREFIX_LENGTH: usize = 64;

/// The words of a game's label, and its bracket. They must be the same for all games of an input,
/// or some may not be games.
type Notation = (String, Option<char>);

#[derive(Default)]
pub struct Lists {
    games: Vec<Range<usize>>,
    name: String,
    /// The offset and the notation of the first game.
    first: Option<(usize, Notation)>,
    /// The length that the next list must have, after `a[5] =`.
    declared_length: Option<usize>,
    /// The first line of words, which is harmless only among lists.
    first_text_offset: Option<usize>,
    /// The start of the first game's line, before its numbers.
    first_prefix: Option<String>,
    section: Section,
}

impl Lists {
    /// Skips the current line if it is a puzzle's answer or prose.
    pub fn skip_prose(&mut self, scanner: &mut Scanner) -> Result<bool> {
        self.section.skip_line(scanner, self.first_prefix.as_deref())
    }

    pub fn read_line(&mut self, scanner: &mut Scanner) -> Result<()> {
        let (line_start, line) = (scanner.offset, scanner.get_line().trim_start_matches(is_blank));
        scanner.offset += scanner.get_line().len() - line.len();
        let (mut end, mut has_value) = (scanner.offset + line.len(), false);
        if !line.starts_with('[') && is_comment(line.trim_end()) {
            scanner.offset = end;
        }
        while scanner.offset < end && self.read_value(scanner, end)? {
            has_value = true;
            if scanner.offset > end {
                end = scanner.offset + scanner.get_line().len();
            }
            if scanner.get_rest().starts_with(['[', '(']) {
                // An index or a call.
                break;
            } else if scanner.offset < end {
                scanner.offset += SEPARATOR
                    .find(&scanner.text[scanner.offset..end])
                    .map_or(0, |found| found.len());
            }
        }
        let rest = scanner.text[scanner.offset..end].trim_end();
        if rest.is_empty() || (has_value || !rest.starts_with('#')) && TERMINATOR.is_match(rest) {
        } else if let Some(section) = Section::from_label(rest) {
            self.section = section;
        } else if has_value {
            let problem = "follows the piles; write them out, with no expression or empty cell";
            return Err(
                scanner.make_error(scanner.offset, format!("{} {problem}", quote_text(rest)))
            );
        } else if HEADING.is_match(rest)
            || LABEL.find(rest).is_some_and(|label| label.len() == rest.len())
        {
            self.set_label(rest);
            self.first_text_offset =
                self.first_text_offset.or(rest.ends_with('=').then_some(line_start));
        } else if rest.trim_start_matches(['-', '+', '"']).starts_with(char::is_numeric) {
            return Err(scanner.make_token_error());
        } else if rest.contains(char::is_numeric) {
            return Err(scanner.make_line_error(
                line_start,
                "is not only piles; remove any word, operator or other column",
            ));
        } else if is_title(rest.trim_end_matches('{')) {
            self.first_text_offset.get_or_insert(line_start);
        } else {
            return Err(scanner.make_line_error(line_start, "is not a whole number"));
        }
        scanner.skip_line();
        Ok(())
    }

    fn set_label(&mut self, label: &str) {
        let words = label.split(|character: char| !character.is_alphanumeric() && character != '_');
        let words: Vec<_> = words.filter(|word| word.starts_with(char::is_alphabetic)).collect();
        if !words.is_empty() {
            self.name = words.join(" ");
            self.declared_length =
                DECLARED_SIZE.captures(label).and_then(|size| size[1].parse().ok());
        }
    }

    /// Reads a list or a labelled row, if one starts before `line_end`.
    fn read_value(&mut self, scanner: &mut Scanner, line_end: usize) -> Result<bool> {
        let (start, line) = (scanner.offset, &scanner.text[scanner.offset..line_end]);
        if !line.starts_with('[') && find_list_start(line).is_none()
            || line.starts_with('{') && !starts_json_object(scanner.get_rest())
        {
            let is_plain =
                |label: &Captures| !SECTION.is_match(line) && !OPERATION.is_match(&label[0]);
            let Some(label) = LABEL.captures(line).filter(is_plain) else {
                return Ok(false);
            };
            scanner.offset += label.name("list").map_or(label[0].len(), |bracket| bracket.start());
        }
        let label = &scanner.text[start..scanner.offset];
        if find_list_start(&scanner.text[scanner.offset..line_end]).is_some() {
            self.set_label(label);
            self.read_list(scanner, 0)?;
        } else if label.contains([':', '=', '<']) && scanner.parse_token().is_some() {
            self.set_label(label);
            self.read_items(scanner, None)?;
        } else {
            scanner.offset = start;
        }
        Ok(scanner.offset > start)
    }

    fn read_list(&mut self, scanner: &mut Scanner, depth: usize) -> Result<()> {
        scanner.offset += find_list_start(scanner.get_rest()).unwrap_or(0);
        let (start, rest) = (scanner.offset, scanner.get_rest());
        let (opening, closing) = match rest.as_bytes()[0] {
            _ if depth == MAX_DEPTH => {
                return Err(scanner.make_error(start, format!("lists nest over {MAX_DEPTH} deep")));
            }
            b'{' if starts_json_object(rest) => return self.read_json_object(scanner, depth),
            b'{' => ('{', '}'),
            b'[' => ('[', ']'),
            _ => ('(', ')'),
        };
        scanner.offset += 1;
        let mut gap = scanner.skip_gap(true);
        if find_list_start(scanner.get_rest()).is_none() {
            scanner.offset = start + 1;
            self.read_items(scanner, Some(opening))?;
        } else {
            while gap != Gap::EmptyCell && find_list_start(scanner.get_rest()).is_some() {
                self.read_list(scanner, depth + 1)?;
                gap = scanner.skip_gap(true);
            }
            scanner.offset += if scanner.get_rest().starts_with("dtype=") {
                scanner.get_token().len()
            } else {
                0
            };
        }
        match scanner.get_rest().chars().next() {
            Some(character) if character == closing => scanner.offset += 1,
            None | Some(']' | '}' | ')') => {
                return Err(scanner.make_error(start, format!("\"{opening}\" is never closed")));
            }
            Some(_) => return Err(scanner.make_token_error()),
        }
        Ok(())
    }

    /// Reads the numbers of one game, inside `bracket` or after a label.
    fn read_items(&mut self, scanner: &mut Scanner, bracket: Option<char>) -> Result<()> {
        let (offset, mut start) = (scanner.offset, scanner.numbers.len());
        let separator = scanner.read_numbers(bracket.is_some())?;
        let length = scanner.numbers.len() - start;
        if bracket.is_some() && !scanner.get_rest().starts_with([']', '}', ')']) {
            return Ok(());
        } else if separator == Gap::Semicolon && length == 2 && bracket.is_some() {
            return Err(
                scanner.make_error(offset, "[x; n] may mean a repeated value; write the piles out")
            );
        } else if length == 1 && scanner.text[..offset].ends_with("Array(") {
            return Err(
                scanner.make_error(offset, "Array(n) may mean a length; write the piles out")
            );
        } else if let Some(declared) =
            self.declared_length.take().filter(|&declared| declared != length)
        {
            let found = format_quantity(length, "number");
            return Err(scanner.make_error(
                offset,
                format!("the declared size is {declared}, but the list has {found}"),
            ));
        }
        // The only game so far may be `n = 5`, the length of this one.
        let is_count = |(_, (name, bracket)): &(usize, Notation)| {
            bracket.is_none()
                && *name != self.name
                && matches!(name.rsplit(' ').next(), Some("n" | "N"))
        };
        if start == 1
            && scanner.numbers[0] == length as i64
            && self.first.as_ref().is_some_and(is_count)
        {
            scanner.numbers.remove(0);
            (start, self.games, self.first) = (0, Vec::new(), None);
        }
        if self.first.is_none() {
            let prefix = scanner.text[..offset].rsplit(['\n', '\r']).next().unwrap_or("");
            self.first_prefix = Some(prefix.trim_start().chars().take(MAX_PREFIX_LENGTH).collect());
        }
        let (first_offset, first) =
            self.first.get_or_insert_with(|| (offset, (self.name.clone(), bracket)));
        if (&first.0, first.1) != (&self.name, bracket) {
            let (line, _) = scanner.locate_offset(*first_offset);
            let problem = format!(
                "has numbers under another name or other brackets than line {line}; keep only the piles"
            );
            return Err(scanner.make_line_error(offset, &problem));
        }
        scanner.allocator.push_item(&mut self.games, start..start + length)
    }

    /// Reads the lists among the values of a JSON object, and ignores its other values.
    fn read_json_object(&mut self, scanner: &mut Scanner, depth: usize) -> Result<()> {
        let (start, game_count) = (scanner.offset, self.games.len());
        let is_field = scanner.text[..start].trim_end().ends_with(':') && depth > 0;
        let mut deserializer = serde_json::Deserializer::from_str(scanner.get_rest());
        let fields = deserializer.deserialize_map(FieldCollector);
        let fields = fields
            .map_err(|error| scanner.make_error(start, format!("invalid JSON object: {error}")))?;
        let end = start + deserializer.into_iter::<&RawValue>().byte_offset();
        // An empty list is a game only if it is the sole candidate.
        let is_sole_field = fields.len() == 1;
        for (name, value) in fields {
            let is_words =
                |items: Vec<String>| items.iter().all(|item| parse_number(item).is_err());
            let is_other = serde_json::from_str(value).is_ok_and(is_words)
                || serde_json::from_str::<Vec<bool>>(value).is_ok();
            let is_empty_game = is_sole_field && value.len() == 2;
            if value.starts_with('[') && (!is_other || is_empty_game) || starts_json_object(value) {
                (scanner.offset, self.name) =
                    (value.as_ptr().addr() - scanner.text.as_ptr().addr(), name);
                self.read_list(scanner, depth + 1)?;
            }
        }
        if !is_field && self.games.len() == game_count {
            return Err(scanner.make_error(start, "this JSON object has no list of piles"));
        }
        scanner.offset = end;
        Ok(())
    }

    /// Refuses any list or line of words in an input that has bare numbers at `row_offset`.
    pub fn require_absence(&self, scanner: &Scanner, row_offset: usize) -> Result<()> {
        if let Some((offset, _)) = self.first {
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

    pub fn into_games(self, format: Option<Format>) -> Result<Vec<Range<usize>>> {
        let message = match (self.games.last(), format) {
            (None, _) => "there are no piles; an empty game is written []",
            (_, Some(Format::Counted | Format::Cases)) => {
                "this --format is for numbers without labels or brackets"
            }
            (Some(last), Some(Format::Row)) => return Ok(std::iter::once(0..last.end).collect()),
            (_, Some(Format::Lines) | None) => return Ok(self.games),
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

/// Whether `text` starts with `{"key":`, and not with a list of quoted numbers.
fn starts_json_object(text: &str) -> bool {
    let key = text.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    key.and_then(|key| key.split_once('"'))
        .is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

/// Collects the fields that hold lists or objects. A map would drop those with a repeated key.
struct FieldCollector;

impl<'a> Visitor<'a> for FieldCollector {
    type Value = Vec<(String, &'a str)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> std::result::Result<Self::Value, M::Error> {
        let mut fields = Vec::new();
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            fields.extend(value.get().starts_with(['[', '{']).then(|| (name, value.get())));
        }
        Ok(fields)
    }
}
