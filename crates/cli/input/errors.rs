//! Error messages, with their location in the text.

use std::fmt::Display;

use super::{
    InputError,
    header::is_title,
    parse_number,
    patterns::is_comment,
    scanner::{LINE_ENDS, Scanner},
};
use crate::text::quote_text;

impl Scanner<'_> {
    /// The line and the column of `offset`, from 1.
    pub fn locate_offset(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..offset];
        let line = before.split(LINE_ENDS).count() - before.matches("\r\n").count();
        (
            line,
            before.chars().rev().take_while(|character| !LINE_ENDS.contains(character)).count() + 1,
        )
    }

    #[cold]
    pub fn make_error(&self, offset: usize, problem: impl Display) -> InputError {
        let (line, column) = self.locate_offset(offset);
        InputError::Invalid(format!("line {line}, column {column}: {problem}"))
    }

    /// The error for the token at the cursor, where a number was expected.
    pub fn make_token_error(&self) -> InputError {
        let token = Some(self.get_token()).filter(|token| !token.is_empty());
        let token = token.unwrap_or_else(|| self.get_line());
        let problem = match parse_number(token) {
            _ if is_title(token) && self.text[..self.offset].ends_with([',', ';', '\t']) => {
                "is not a whole number; remove any column that is not piles"
            }
            result => result.err().unwrap_or("is not expected here"),
        };
        self.make_error(
            self.offset,
            format!("{} {problem}{}", quote_text(token), self.advise_skip(self.offset)),
        )
    }

    /// The error for the line that contains `offset`.
    pub fn make_line_error(&self, offset: usize, problem: &str) -> InputError {
        let before = self.text[..offset].rsplit(LINE_ENDS).next().unwrap_or("");
        let line = self.text[offset - before.len()..].split(LINE_ENDS).next().unwrap_or("");
        self.make_error(
            offset,
            format!("{} {problem}{}", quote_text(line.trim()), self.advise_skip(offset)),
        )
    }

    /// Names `--skip-lines` if the line at `offset` may be a title: it has words, and precedes the data.
    fn advise_skip(&self, offset: usize) -> String {
        let (number, _) = self.locate_offset(offset);
        let mut lines = self.text[..offset].rsplit(LINE_ENDS);
        let line_start = offset - lines.next().map_or(0, str::len);
        let is_first = lines
            .all(|line| !line.contains(char::is_numeric) || is_title(line) || is_comment(line));
        let (line, rest) = self.text[line_start..].split_once(LINE_ENDS).unwrap_or_default();
        let has_words =
            is_title(line) || line.split_once(' ').is_some_and(|(_, words)| is_title(words));
        match is_first && has_words && !line.contains('[') && rest.contains(char::is_numeric) {
            true => format!("; if the line holds no pile, pass --skip-lines {number}"),
            false => String::new(),
        }
    }
}
