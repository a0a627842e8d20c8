//! Collects labelled and bracketed values as games. All games of an input must have the same
//! labels and brackets, or some may not be games.

use super::{Result, Spans, scanner::Scanner};
use crate::text::quote_text;

/// A list or a labelled row.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub label: &'a str,
    /// The opening bracket, or an empty string.
    pub bracket: &'a str,
    pub offset: usize,
    pub length: usize,
}

impl Value<'_> {
    fn is_scalar(&self) -> bool {
        self.bracket.is_empty() && self.length == 1
    }

    fn has_notation_of(&self, other: &Self) -> bool {
        self.bracket == other.bracket
            && (self.label == other.label || iter_words(self.label).eq(iter_words(other.label)))
    }
}

/// The words of `label`, without numbers such as that of `Case 2:`.
pub fn iter_words(label: &str) -> impl Iterator<Item = &str> {
    let words = label.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.filter(|word| word.starts_with(char::is_alphabetic))
}

#[derive(Default)]
pub struct GameCollector<'a> {
    /// How many numbers a game has, if that is fixed.
    pub number_count: Option<usize>,
    /// The values of the first game. It has several only if it is written like `x = 3, y = 13`.
    pub first_game: Vec<Value<'a>>,
    value_count: usize,
    pub spans: Spans,
}

impl<'a> GameCollector<'a> {
    /// Adds `value`, whose numbers are the last that `scanner` has read.
    pub fn add_value(&mut self, scanner: &mut Scanner, value: Value<'a>) -> Result<()> {
        let is_new_name = |known: &Value| known.is_scalar() && !known.has_notation_of(&value);
        let count = self.value_count;
        if count == self.first_game.len() && self.first_game.iter().all(is_new_name) {
            if count == 0 || value.is_scalar() && Some(count) < self.number_count {
                self.first_game.push(value);
            } else if let [known] = self.first_game[..]
                && matches!(iter_words(known.label).last(), Some("n" | "N"))
                && scanner.numbers[0] == value.length as i64
            {
                // `n = 5` was the length of this value.
                scanner.numbers.remove(0);
                (self.value_count, self.spans, self.first_game) = (0, Vec::new(), vec![value]);
            }
        }
        let index = self.value_count % self.first_game.len();
        let expected = self.first_game[index];
        if !value.has_notation_of(&expected) || self.first_game.len() > 1 && !value.is_scalar() {
            let [found, known] = [value, expected]
                .map(|value| quote_text(&format!("{} {}…", value.label.trim(), value.bracket)));
            let (line, _) = scanner.locate_offset(expected.offset);
            let problem = format!("{found} has another name or form than {known} in line {line}");
            return Err(scanner.make_error(value.offset, problem + "; keep only the piles"));
        }
        self.value_count += 1;
        // A later value of a game extends its span.
        self.spans.truncate(self.spans.len() - index.min(1));
        let end = scanner.numbers.len();
        scanner.allocator.push_item(&mut self.spans, end - value.length - index..end)
    }
}
