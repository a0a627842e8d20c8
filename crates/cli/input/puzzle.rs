//! The parts of a puzzle statement that are not its input: the answer and the prose.

use super::{
    Result,
    notation::Value,
    patterns::{END_OF_PROSE, SECTION, is_comment, is_label},
    scanner::Scanner,
};

/// Skips the section whose label is at the cursor, if there is one, and returns whether there was.
/// Prose also ends at a line that starts like that of the `first` value, apart from its digits.
pub fn skip_section(scanner: &mut Scanner, first: Option<&Value>) -> Result<bool> {
    let line = scanner.get_line().trim_end();
    let Some(label) = SECTION.captures(line) else { return Ok(false) };
    scanner.skip_line();
    if label.name("answer").is_none() {
        let prefix = first.map(|value| {
            let prefix = scanner.text[scanner.find_line_start(value.offset)..value.offset].trim();
            if prefix.is_empty() { value.label.trim() } else { prefix }
        });
        scanner.skip_lines_while(|line| {
            !END_OF_PROSE.is_match(line) && !prefix.is_some_and(|prefix| has_prefix(line, prefix))
        });
    } else if label[0].len() == line.len() {
        // The answer is on the next line, unless a label is.
        let is_blank = |line: &str| line.is_empty() || is_comment(line);
        let answer = scanner.skip_lines_while(is_blank);
        if !answer.contains([':', '=']) && !SECTION.is_match(answer) && !is_label(answer) {
            scanner.skip_line();
            let next = scanner.skip_lines_while(is_blank);
            if !next.is_empty() && !next.contains(char::is_alphabetic) {
                let problem = "may be more of the output or the next game; put `Input:` before each game, or remove the output";
                return Err(scanner.make_line_error(scanner.offset, problem));
            }
        }
    }
    Ok(true)
}

fn has_prefix(line: &str, prefix: &str) -> bool {
    let [mut line, mut prefix] =
        [line, prefix].map(|text| text.bytes().filter(|byte| !byte.is_ascii_digit()));
    prefix.all(|byte| line.next() == Some(byte))
}
