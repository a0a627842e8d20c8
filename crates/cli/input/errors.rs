//! Error messages, with their location in the text.

use std::fmt::Display;

use super::{
    InputError,
    header::{DELIMITERS, is_title},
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
        (line, self.text[self.find_line_start(offset)..offset].chars().count() + 1)
    }

    pub fn find_line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind(LINE_ENDS).map_or(0, |line_end| line_end + 1)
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
            _ if is_title(token) && self.text[..self.offset].ends_with(DELIMITERS) => {
                "is not a whole number; remove any column that is not piles"
            }
            result => result.err().unwrap_or("is not expected here"),
        };
        self.make_quoted_error(self.offset, token, problem)
    }

    /// The error for the line that contains `offset`.
    pub fn make_line_error(&self, offset: usize, problem: &str) -> InputError {
        let line = self.text[self.find_line_start(offset)..].split(LINE_ENDS).next().unwrap_or("");
        self.make_quoted_error(offset, line.trim(), problem)
    }

    /// Quotes `text`. Names `--skip-lines` if the line may be a title: it has words and precedes the data.
    pub fn make_quoted_error(&self, offset: usize, text: &str, problem: &str) -> InputError {
        let mut message = format!("{} {problem}", quote_text(text));
        let (before, rest) = self.text.split_at(self.find_line_start(offset));
        let is_first = before
            .split(LINE_ENDS)
            .all(|line| !line.contains(char::is_numeric) || is_title(line) || is_comment(line));
        let (line, rest) = rest.split_once(LINE_ENDS).unwrap_or_default();
        let has_words =
            is_title(line) || line.split_once(' ').is_some_and(|(_, words)| is_title(words));
        if is_first && has_words && !line.contains('[') && rest.contains(char::is_numeric) {
            let (number, _) = self.locate_offset(offset);
            message += &format!("; if the line holds no pile, pass --skip-lines {number}");
        }
        self.make_error(offset, message)
    }
}
