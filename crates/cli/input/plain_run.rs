//! The fast path of the reader: plain integers with the same gap between each two.

use std::ops::Range;

use rayon::prelude::*;

use super::{Result, number::parse_plain_integer, scanner::Scanner};

const BLOCK_LENGTH: usize = 1 << 14;
const BLOCKS_PER_ROUND: usize = 16;

/// Parses the integers whose gaps start in `block`, up to the first other text. Returns where it stopped.
fn parse_block(text: &[u8], block: Range<usize>, gap: &[u8], values: &mut Vec<i64>) -> usize {
    let mut offset = block.start;
    while offset < block.end
        && let Some((prefix, token)) = text[offset..].split_at_checked(gap.len())
        && prefix.iter().zip(gap).all(|(left, right)| left == right)
        && let Some((value, length)) = parse_plain_integer(token)
        && token.get(length).is_some_and(|next| Some(next) == gap.first())
    {
        values.push(value);
        offset += gap.len() + length;
    }
    offset
}

impl Scanner<'_> {
    /// Appends each plain integer that follows `gap` and precedes its first byte. Returns their count.
    pub fn read_plain_run(&mut self, gap: &str) -> Result<usize> {
        let (text, gap, old_length) = (self.text.as_bytes(), gap.as_bytes(), self.numbers.len());
        let first_end = self.offset + BLOCK_LENGTH;
        self.allocator
            .reserve_items(&mut self.numbers, BLOCK_LENGTH.min(text.len() - self.offset) / 2)?;
        self.offset = parse_block(text, self.offset..first_end, gap, &mut self.numbers);
        // A longer run continues in rounds: threads parse blocks while the previous ones are appended.
        let mut has_more = self.offset >= first_end;
        let mut blocks = Vec::<(Vec<i64>, Range<usize>)>::new();
        while has_more || !blocks.is_empty() {
            let find_next_start = |start: &usize| {
                let rest = text.get(start + BLOCK_LENGTH..).unwrap_or_default();
                let skipped = memchr::memmem::find(&rest[..rest.len().min(64)], gap).unwrap_or(0);
                Some(start + BLOCK_LENGTH + skipped)
            };
            let starts = std::iter::successors(has_more.then_some(self.offset), find_next_start);
            let starts: Vec<_> =
                starts.take(BLOCKS_PER_ROUND + 1).map(|start| start.min(text.len())).collect();
            let parse_window = |window: &[usize]| {
                let mut values = Vec::with_capacity(BLOCK_LENGTH / 2);
                let end = parse_block(text, window[0]..window[1], gap, &mut values);
                (values, window[0]..end)
            };
            let count = blocks.iter().map(|(values, _)| values.len()).sum();
            self.allocator.reserve_items(&mut self.numbers, count)?;
            let append_blocks =
                || blocks.iter().for_each(|(values, _)| self.numbers.extend_from_slice(values));
            (_, blocks) =
                rayon::join(append_blocks, || starts.par_windows(2).map(parse_window).collect());
            // A block is valid only if the run has reached its start.
            blocks.retain(|(values, span)| {
                has_more &= span.start == self.offset && !values.is_empty();
                self.offset = if has_more { span.end } else { self.offset };
                has_more
            });
        }
        Ok(self.numbers.len() - old_length)
    }
}
