//! Steps through JSON without copying it, so that a skipped field needs no memory.

use serde::Deserialize;
use serde_json::{Deserializer, value::RawValue};

use super::{Result, parse_number, scanner::Scanner};

fn parse_value(text: &str) -> serde_json::Result<&str> {
    <&RawValue>::deserialize(&mut Deserializer::from_str(text)).map(RawValue::get)
}

/// The text after the key that starts `text`, and after its colon.
fn strip_key(text: &str) -> Option<&str> {
    let key = text.starts_with('"').then(|| parse_value(text).ok())??;
    text[key.len()..].trim_start().strip_prefix(':').map(str::trim_start)
}

/// Whether `text` starts with `{"key":`, and not with a list of quoted numbers.
pub fn starts_object(text: &str) -> bool {
    text.strip_prefix('{').and_then(|rest| strip_key(rest.trim_start())).is_some()
}

/// Whether `text` starts with an object, or with an array that is not only words and booleans.
pub fn may_hold_piles(text: &str) -> bool {
    let Some(mut rest) = text.strip_prefix('[').map(str::trim_start) else {
        return starts_object(text);
    };
    while rest.starts_with(['"', 't', 'f'])
        && let Ok(item) = parse_value(rest)
        && parse_number(item).is_err()
    {
        rest = rest[item.len()..].trim_start_matches([',', ' ', '\t', '\n', '\r']);
    }
    !rest.starts_with(']')
}

impl<'a> Scanner<'a> {
    /// Reads the next key of an object, and moves to its value.
    pub fn read_json_key(&mut self) -> Option<&'a str> {
        self.skip_gap(true);
        let start = self.offset;
        self.offset = self.text.len() - strip_key(self.get_rest())?.len();
        Some(&self.text[start..self.offset])
    }

    pub fn read_json_value(&mut self) -> Result<&'a str> {
        let value = parse_value(self.get_rest());
        let value = value
            .map_err(|error| self.make_error(self.offset, format!("invalid JSON: {error}")))?;
        self.offset += value.len();
        Ok(value)
    }
}
