//! Games from lines of bare numbers.

use std::ops::Range;

use super::{
    Format, InputError, ReadOptions, Result, Spans,
    scanner::{Gap, Scanner},
};

#[derive(Default)]
pub struct Rows {
    runs: Vec<Run>,
    first_separator: Option<Gap>,
}

/// Consecutive lines with `width` numbers each, so that a long column takes no memory here.
struct Run {
    offset: usize,
    line_count: usize,
    width: usize,
}

impl Rows {
    /// Reads lines of numbers and blank lines. Returns false at the start of any other line.
    pub fn read_lines(&mut self, scanner: &mut Scanner) -> Result<bool> {
        let mut previous_width = 0;
        while scanner.offset < scanner.text.len() {
            let (offset, start) = (scanner.offset, scanner.numbers.len());
            let separator = scanner.read_numbers(false)?;
            let width = scanner.numbers.len() - start;
            let line_end = if scanner.get_rest().starts_with("\r\n") { "\r\n" } else { "\n" };
            let line_count = 1 + if width == 1 { scanner.read_plain_run(line_end)? } else { 0 };
            if !scanner.skip_line_end() {
                if width == 0 {
                    scanner.offset = offset;
                    return Ok(false);
                } else if !scanner.skip_comment(false) {
                    return Err(scanner.make_token_error());
                }
                scanner.skip_line_end();
            }
            match self.runs.last_mut() {
                _ if width == 0 => {}
                Some(run) if width == previous_width => run.line_count += line_count,
                _ => {
                    self.first_separator.get_or_insert(separator);
                    let run = Run { offset, line_count, width };
                    scanner.allocator.push_item(&mut self.runs, run)?;
                }
            }
            previous_width = width;
        }
        Ok(true)
    }

    pub fn first_offset(&self) -> Option<usize> {
        self.runs.first().map(|run| run.offset)
    }

    /// The span of each line's numbers.
    pub fn iter_lines(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        let widths =
            self.runs.iter().flat_map(|run| std::iter::repeat_n(run.width, run.line_count));
        widths.scan(0, |end, width| Some(std::mem::replace(end, *end + width)..*end))
    }

    /// The error for the line of the number at `index`.
    pub fn make_error(&self, scanner: &Scanner, index: usize, problem: &str) -> InputError {
        let lines =
            self.runs.iter().flat_map(|run| (0..run.line_count).map(|row| (run.offset, row)));
        let found = lines.zip(self.iter_lines()).find(|(_, span)| span.contains(&index));
        let line = found.map_or(0, |((offset, row), _)| scanner.locate_offset(offset).0 + row);
        InputError::Invalid(format!("line {line}: {problem}"))
    }

    pub fn split_games(
        &self,
        scanner: &mut Scanner,
        has_header: bool,
        options: ReadOptions,
    ) -> Result<Spans> {
        let (width, number_count) = (self.runs[0].width, scanner.numbers.len());
        let line_count: usize = self.runs.iter().map(|run| run.line_count).sum();
        let is_csv =
            options.format == Some(Format::Lines) && self.first_separator == Some(Gap::Comma);
        let has_index_row = (options.format.is_none() || is_csv)
            && self.iter_lines().nth(1).is_some_and(|second| second.len() == width)
            && scanner.numbers[..width].iter().copied().eq(0..width as i64);
        let has_index = if has_header { self.has_index_column(scanner) } else { has_index_row };
        if has_index && options.skip_lines.is_none() {
            let (line, _) = scanner.locate_offset(self.runs[0].offset);
            let advice = match has_header {
                true => "the first column may be an index; remove it".into(),
                false => format!("this line may be pandas' header; pass --skip-lines {line}"),
            };
            let problem = format!("{advice}, or if it is piles pass --skip-lines {}", line - 1);
            return Err(self.make_error(scanner, 0, &problem));
        }
        let has_count = width == 1 && usize::try_from(scanner.numbers[0]) == Ok(number_count - 1);
        let make_single_game = |start| Ok(std::iter::once(start..number_count).collect());
        match options.format {
            Some(Format::Row) => make_single_game(0),
            Some(Format::Lines) => self.split_lines(scanner, 0),
            Some(Format::Cases) => self.split_cases(scanner),
            Some(Format::Counted) => {
                let games = self.split_counted(scanner, false);
                // No file wraps one game as a lone number and then a longer line.
                let is_ragged = |games: &Spans| {
                    let mut lines =
                        self.iter_lines().skip(1).take_while(|line| line.end <= games[0].end);
                    lines.next().is_some_and(|line| line.len() == 1)
                        && lines.any(|line| line.len() > 1)
                };
                if games.as_ref().map_or(true, is_ragged) && self.split_cases(scanner).is_ok() {
                    let problem = "the first number appears to count games; pass --format cases";
                    return Err(self.make_error(scanner, 0, problem));
                }
                games
            }
            None if line_count == 1 || line_count == number_count && !has_count => {
                make_single_game(0)
            }
            None if line_count == 2 && number_count > 2 && has_count => make_single_game(1),
            None => {
                let advice = self.advise_format(scanner, line_count);
                Err(self.make_error(scanner, 0, &advice))
            }
        }
    }

    /// Whether the lines have equal widths, and their first numbers count from 0 or 1.
    fn has_index_column(&self, scanner: &Scanner) -> bool {
        let (first, width) = (scanner.numbers[0], self.runs[0].width);
        let is_index = |(line, index): (Range<usize>, i64)| {
            line.len() == width && scanner.numbers[line.start] == index
        };
        (0..=1).contains(&first)
            && width > 1
            && self.iter_lines().nth(1 + first as usize).is_some()
            && self.iter_lines().zip(first..).all(is_index)
    }

    /// Names each format that the lines fit, with what it would read.
    fn advise_format(&self, scanner: &mut Scanner, line_count: usize) -> String {
        let (first, width) = (scanner.numbers[0], self.runs[0].width);
        let mut interpretations = Vec::new();
        if width == 1 && first == line_count as i64 - 1 || self.split_cases(scanner).is_ok() {
            interpretations.push("--format cases if it counts the games");
        }
        if self.split_counted(scanner, false).is_ok() {
            interpretations.push("--format counted if it counts the piles of the first game");
        }
        if line_count == scanner.numbers.len() {
            interpretations.push("--format row if it is a pile");
        }
        if !interpretations.is_empty() {
            let flags = interpretations.join(", or ");
            return format!("the first number, {first}, may be a count; pass {flags}");
        }
        let caution = match width {
            1 => "if this is a count, it does not match the lines below; otherwise ",
            _ if self.has_index_column(scanner) => {
                "if the first column is an index, remove it; otherwise "
            }
            _ if self.runs[0].line_count == 1 && line_count > 2 => {
                "if this line holds no pile, skip it with --skip-lines; otherwise "
            }
            _ => "",
        };
        format!(
            "{caution}these {line_count} lines may be one game or several; pass --format row for \
             one, or --format lines for one game a line"
        )
    }

    pub fn split_lines(&self, scanner: &mut Scanner, skipped_count: usize) -> Result<Spans> {
        let mut games = Vec::new();
        for line in self.iter_lines().skip(skipped_count) {
            scanner.allocator.push_item(&mut games, line)?;
        }
        Ok(games)
    }
}
