//! The one reader for piles, from arguments, files and standard input.
//!
//! Every digit of the input is a pile, a count that checks out, or part of something that `patterns`
//! lists as certainly not a pile. Anything else is an error. `scanner` reads runs of numbers; `rows`
//! makes games of lines of bare numbers, and `lists` of labelled or bracketed ones.

mod counts;
mod errors;
mod games;
mod header;
mod json;
mod lists;
mod notation;
mod number;
mod patterns;
mod plain_run;
mod puzzle;
mod rows;
mod scanner;
#[cfg(test)]
mod tests;

use std::{io::Read, path::Path};

use minimax_core::{Bytes, Meter};

use self::{
    games::{Allocator, Result, Spans},
    lists::Lists,
    rows::Rows,
    scanner::Scanner,
};
pub use self::{
    games::{Format, Games, InputError, ReadOptions},
    number::parse_number,
};
use crate::text::quote_text;

/// Reads all games from the command's arguments, among which every word must be a label.
pub fn read_arguments(arguments: &[String], options: ReadOptions, meter: Meter) -> Result<Games> {
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.trim_matches(' ')).collect();
    for (index, argument) in arguments.iter().enumerate() {
        let is_label = arguments.get(index + 1).is_some_and(|next| next.starts_with(['=', ':']));
        let is_word = argument.contains(char::is_alphabetic)
            && !argument.contains(|character| "[](){}=:,; \n".contains(character));
        if (is_word && !is_label || Path::new(argument).is_file())
            && parse_number(argument).is_err()
        {
            return Err(InputError::Invalid(format!(
                "the argument {} is not a whole number; a flag starts with --, and a file name follows --file",
                quote_text(argument)
            )));
        }
    }
    read_games(arguments.join(" ").as_bytes(), options, meter)
}

/// Reads all games from `source`, which is UTF-8 unless it has a byte-order mark.
pub fn read_games(source: impl Read, options: ReadOptions, meter: Meter) -> Result<Games> {
    let mut allocator = Allocator { meter, allocated: Bytes(0) };
    let bytes = read_bytes(source, &mut allocator)?;
    let is_ascii = bytes.is_ascii();
    if !is_ascii && encoding_rs::Encoding::utf8_valid_up_to(&bytes) < bytes.len() {
        // Decoding then makes a copy, of up to three bytes for each.
        allocator.declare_bytes(Bytes::of::<[u8; 3]>(bytes.len()))?;
    }
    let (mut text, ..) = encoding_rs::UTF_8.decode(&bytes);
    // Full-width forms, such as `：` and `，`, stand for ASCII. In UTF-8 they start with 0xEF.
    if !is_ascii && memchr::memchr(0xef, text.as_bytes()).is_some() {
        allocator.declare_bytes(Bytes::of::<u8>(text.len()))?;
        let mut narrow_text = String::with_capacity(text.len());
        narrow_text.extend(text.chars().map(|character| match character {
            '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
            _ => character,
        }));
        text = narrow_text.into();
    }
    let mut scanner = Scanner { text: &text, offset: 0, numbers: Vec::new(), allocator };
    (0..options.skip_lines.unwrap_or(0).min(text.len())).for_each(|_| scanner.skip_line());
    let has_header = options.skip_lines != Some(0) && header::skip_header(&mut scanner)?;
    let mut rows = Rows::default();
    let mut lists = Lists::default();
    lists.games.number_count = options.number_count;
    while !scanner.get_rest().is_empty() {
        if !rows.read_lines(&mut scanner)? {
            lists.read_line(&mut scanner)?;
        }
    }
    let spans = match rows.first_offset() {
        Some(offset) => {
            lists.require_absence(&scanner, offset)?;
            rows.split_games(&mut scanner, has_header, options)?
        }
        None => lists.into_games(options.format)?,
    };
    Ok(Games { numbers: scanner.numbers, spans })
}

fn read_bytes(mut source: impl Read, allocator: &mut Allocator) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() == bytes.capacity() {
        allocator.reserve_items(&mut bytes, 1)?;
        let spare_length = (bytes.capacity() - bytes.len()) as u64;
        let result = source.by_ref().take(spare_length).read_to_end(&mut bytes);
        result.map_err(|error| InputError::Invalid(error.to_string()))?;
    }
    Ok(bytes)
}
