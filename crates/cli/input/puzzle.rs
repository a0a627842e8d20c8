//! The parts of a puzzle statement that are not its input: the answer and the prose.

use super::{
    Result,
    patterns::{END_OF_PROSE, SECTION, is_comment},
    scanner::Scanner,
};

/// The part of a statement that the next line belongs to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Input,
    /// After an `Output:` that ends its line.
    Answer,
    /// After the first line of such an answer.
    AfterAnswer,
    Prose,
}

impl Section {
    /// The section that follows the rest of a line, if `text` starts with a section's label.
    pub fn from_label(text: &str) -> Option<Self> {
        let label = SECTION.captures(text)?;
        Some(match label.name("output") {
            None => Self::Prose,
            Some(_) if label[0].len() == text.len() => Self::Answer,
            Some(_) => Self::Input,
        })
    }

    /// Skips the current line unless it is input, and returns whether it did. Prose also ends at a
    /// line that starts with `game_prefix`, apart from its digits.
    pub fn skip_line(&mut self, scanner: &mut Scanner, game_prefix: Option<&str>) -> Result<bool> {
        if *self == Self::Input {
            return Ok(false);
        }
        let line = scanner.get_line().trim();
        let starts_game = |prefix: &str| {
            let mut characters = iter_non_digits(line);
            iter_non_digits(prefix).all(|character| characters.next() == Some(character))
        };
        *self = match *self {
            Self::Prose if END_OF_PROSE.is_match(line) || game_prefix.is_some_and(starts_game) => {
                Self::Input
            }
            Self::Prose => Self::Prose,
            section if line.is_empty() || is_comment(line) => section,
            Self::Answer if !line.contains([':', '=']) => Self::AfterAnswer,
            Self::AfterAnswer if !line.contains(char::is_alphabetic) => {
                let problem = "may be more of the output or the next game; put `Input:` before each game, or remove the output";
                return Err(scanner.make_line_error(scanner.offset, problem));
            }
            _ => Self::Input,
        };
        if *self != Self::Input {
            scanner.skip_line();
        }
        Ok(*self != Self::Input)
    }
}

fn iter_non_digits(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_ascii_digit())
}
