//! A cursor over the text, which reads runs of numbers.

use super::{Allocator, Result, number::parse_plain_integer, parse_number, patterns::is_comment};

pub const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// What lies between two numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    None,
    Space,
    NoBreakSpace,
    Tab,
    LineBreak,
    Comma,
    Semicolon,
    EmptyCell,
}

pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub fn is_separator(character: char) -> bool {
    is_blank(character) || matches!(character, ',' | ';')
}

pub struct Scanner<'a> {
    pub text: &'a str,
    pub offset: usize,
    pub numbers: Vec<i64>,
    pub allocator: Allocator,
}

impl<'a> Scanner<'a> {
    pub fn get_rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// The rest of the current line.
    pub fn get_line(&self) -> &'a str {
        let rest = self.get_rest();
        &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())]
    }

    /// The text up to the next separator or closing bracket.
    pub fn get_token(&self) -> &'a str {
        let is_end = |character| is_separator(character) || "])}".contains(character);
        self.get_rest().split(is_end).next().unwrap_or("")
    }

    pub fn skip_line(&mut self) {
        self.offset += self.get_line().len();
        self.skip_line_end();
    }

    /// Skips each line whose trimmed text satisfies `is_skipped`. Returns that of the next line.
    pub fn skip_lines_while(&mut self, is_skipped: impl Fn(&str) -> bool) -> &'a str {
        while self.offset < self.text.len() && is_skipped(self.get_line().trim()) {
            self.skip_line();
        }
        self.get_line().trim()
    }

    /// Returns whether the cursor was at the end of a line or of the text.
    pub fn skip_line_end(&mut self) -> bool {
        self.offset += match self.text.as_bytes()[self.offset..] {
            [b'\r', b'\n', ..] => 2,
            [b'\n' | b'\r', ..] => 1,
            [] => 0,
            _ => return false,
        };
        true
    }

    /// Appends numbers up to the first other token or, outside a list, the end of the line.
    /// Returns their separator.
    pub fn read_numbers(&mut self, is_in_list: bool) -> Result<Gap> {
        let (start, mut separator) = (self.offset, Gap::None);
        let leading_gap = self.skip_gap(is_in_list);
        if !self.read_number()? {
            return Ok(separator);
        }
        let first_end = self.offset;
        loop {
            let (gap_start, gap, offset) = (self.offset, self.skip_gap(is_in_list), self.offset);
            if !self.read_number()? {
                break;
            } else if gap != separator {
                separator = self.merge_separators(separator, gap, start, offset)?;
            }
            if gap == separator || gap == Gap::LineBreak {
                self.read_plain_run(&self.text[gap_start..offset])?;
            }
        }
        if leading_gap != Gap::None || self.text.as_bytes()[first_end - 1] == b'.' {
            self.check_first_cell(leading_gap, separator, start, first_end)?;
        }
        Ok(separator)
    }

    /// Appends the number at the cursor, if there is one.
    fn read_number(&mut self) -> Result<bool> {
        let bytes = self.get_rest().as_bytes();
        let is_delimited = |&(_, length): &(i64, usize)| {
            matches!(bytes.get(length), Some(b' ' | b',' | b'\t'..=b'\r' | b']'))
        };
        let number = parse_plain_integer(bytes).filter(is_delimited).or_else(|| self.parse_token());
        let Some((value, length)) = number else { return Ok(false) };
        self.offset += length;
        self.allocator.push_item(&mut self.numbers, value).map(|()| true)
    }

    /// The value and the length of the token at the cursor, if it is a number.
    pub fn parse_token(&self) -> Option<(i64, usize)> {
        let token = self.get_token();
        Some((parse_number(token).ok()?, token.len()))
    }

    pub fn skip_gap(&mut self, is_in_list: bool) -> Gap {
        let (mut gap, mut is_line_start) = (Gap::None, false);
        while let Some(character) = self.get_rest().chars().next() {
            let is_line_end = LINE_ENDS.contains(&character);
            if is_in_list && "#/".contains(character) && self.skip_comment(is_line_start) {
                continue;
            }
            if !is_separator(character) || is_line_end && !is_in_list {
                break;
            }
            gap = match (gap, character) {
                (Gap::Comma | Gap::Semicolon | Gap::EmptyCell, _) if is_blank(character) => gap,
                (Gap::Comma | Gap::Semicolon | Gap::EmptyCell, _) => Gap::EmptyCell,
                (_, ',') => Gap::Comma,
                (_, ';') => Gap::Semicolon,
                _ if is_line_end => Gap::LineBreak,
                (Gap::Tab, '\t') => Gap::EmptyCell,
                (Gap::LineBreak | Gap::Tab, _) => gap,
                (_, '\t') => Gap::Tab,
                (Gap::None, '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}') => Gap::NoBreakSpace,
                _ => Gap::Space,
            };
            is_line_start |= is_line_end;
            self.offset += character.len_utf8();
        }
        gap
    }

    /// Skips a comment up to the line's end. Only one that fills its line may have digits.
    pub fn skip_comment(&mut self, is_line_start: bool) -> bool {
        let is_comment = is_comment(self.get_line())
            && (is_line_start || !self.get_line().contains(char::is_numeric));
        self.offset += if is_comment { self.get_line().len() } else { 0 };
        is_comment
    }

    /// The separator of the run from `start`, once `gap` precedes its number at `offset`.
    fn merge_separators(&self, known: Gap, gap: Gap, start: usize, offset: usize) -> Result<Gap> {
        let is_group = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count() == 3;
        let before = &self.text[start..offset];
        let is_grouping = gap == Gap::NoBreakSpace && is_group(&self.text[offset..]);
        let problem = match (known, if gap == Gap::NoBreakSpace { Gap::Space } else { gap }) {
            (_, Gap::EmptyCell) => "comes after an empty cell",
            _ if is_grouping => "follows a no-break space, which may group thousands; remove it",
            (_, Gap::LineBreak) => return Ok(known),
            (_, gap) if known == gap || known == Gap::None => return Ok(gap),
            // Spaces among tabs are harmless unless they may group thousands.
            (Gap::Tab, Gap::Space) if !is_group(&self.text[offset..]) => return Ok(Gap::Tab),
            (Gap::Space, Gap::Tab) if !before.split(' ').skip(1).any(is_group) => return Ok(gap),
            _ => "comes after a second kind of separator; use one kind in a line",
        };
        Err(self.make_quoted_error(offset, &self.text[offset..self.offset], problem))
    }

    fn check_first_cell(&self, gap: Gap, separator: Gap, start: usize, end: usize) -> Result<()> {
        let (first, rest) = (&self.text[start..end], &self.text[end..self.offset]);
        let is_indentation = !first.contains([',', ';']) && separator != Gap::Tab;
        let problem = match gap {
            Gap::Comma | Gap::Semicolon | Gap::EmptyCell | Gap::Tab if !is_indentation => {
                "starts with an empty cell"
            }
            _ if first.ends_with('.') && separator != Gap::None && !rest.contains('.') => {
                "may number the line instead of being a pile; remove it or its point"
            }
            _ => return Ok(()),
        };
        Err(self.make_quoted_error(start, first, problem))
    }
}
