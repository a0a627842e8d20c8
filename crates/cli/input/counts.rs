//! The formats of online judges, in which counts precede the numbers.

use std::ops::Range;

use super::{InputError, Result, Spans, rows::Rows, scanner::Scanner};
use crate::text::format_quantity;

impl Rows {
    fn read_count(&self, scanner: &Scanner, line: &Range<usize>) -> Result<usize> {
        let number = scanner.numbers[line.start];
        usize::try_from(number).ok().filter(|_| line.len() == 1).ok_or_else(|| {
            let more = if line.len() > 1 { " and more" } else { "" };
            let problem = format!("expected a count alone on its line, found {number}{more}");
            self.make_error(scanner, line.start, &problem)
        })
    }

    /// Splits games that each follow their count. Among cases a count of 0 is an empty game, and
    /// otherwise it ends the input.
    pub fn split_counted(&self, scanner: &mut Scanner, is_cases: bool) -> Result<Spans> {
        let (mut games, mut lines) = (Vec::new(), self.iter_lines().skip(is_cases.into()));
        while let Some(header) = lines.next() {
            let count = self.read_count(scanner, &header)?;
            let mut end = header.end;
            while end - header.end < count
                && let Some(line) = lines.next()
            {
                end = line.end;
            }
            let problem = if end - header.end != count {
                let found = format_quantity(end - header.end, "number");
                format!("the count is {count}, but the lines after it have {found}")
            } else if count > 0 || is_cases {
                scanner.allocator.push_item(&mut games, header.end..end)?;
                continue;
            } else if lines.next().is_some() || games.is_empty() {
                "the count 0 ends the input, so it must follow the last game".into()
            } else {
                break;
            };
            return Err(self.make_error(scanner, header.start, &problem));
        }
        Ok(games)
    }

    pub fn split_cases(&self, scanner: &mut Scanner) -> Result<Spans> {
        let game_count = self.read_count(scanner, &self.iter_lines().next().unwrap_or_default())?;
        let lines = self.iter_lines().skip(1);
        let starts_with_count = |line: Range<usize>| {
            line.len() > 1 && usize::try_from(scanner.numbers[line.start]) == Ok(line.len() - 1)
        };
        let problem = match lines.clone().count() {
            _ if game_count == 0 => "the count of games is 0".into(),
            count if count != game_count => {
                let reason = match self.split_counted(scanner, true) {
                    Ok(games) if games.len() == game_count => return Ok(games),
                    Ok(games) => format!("they are {}", format_quantity(games.len(), "game")),
                    Err(InputError::Invalid(message)) => message,
                    limit => return limit,
                };
                let lines = format_quantity(count, "line");
                let problem = format!("the count of games is {game_count}, but {lines} follow");
                format!("{problem}; as counts and values, {reason}")
            }
            2.. if lines.clone().all(starts_with_count) => {
                "each game's first number may count the \
                rest of its line; put each count on its own line, or if they are piles pass \
                --skip-lines 1 --format lines"
                    .into()
            }
            _ => return self.split_lines(scanner, 1),
        };
        Err(self.make_error(scanner, 0, &problem))
    }
}
