//! The fields of a state, from its `Debug` text or its Python `repr`.

use crate::{
    coordinates::{Coordinate, generate_names},
    text::split_items,
};

fn is_identifier(text: &str) -> bool {
    text.chars().all(|character| character.is_alphanumeric() || character == '_')
}

/// Calls `visit` with the name and the text of each field. Tuples and arrays are flattened, and so
/// is a struct that `is_outermost`. A field of a tuple has the name of the tuple.
fn visit_fields(text: &str, name: &str, is_outermost: bool, visit: &mut dyn FnMut(&str, &str)) {
    // A Python class may have a qualified name, such as `main.<locals>.State`. A set has no fields.
    let is_type_name = |prefix: &str| {
        prefix != "frozenset" && prefix.trim_end().split(['.', '<', '>']).all(is_identifier)
    };
    let body = text.split_once(['(', '[', '{']).and_then(|(prefix, rest)| {
        let is_flattened = prefix.is_empty() && !text.starts_with('{')
            || is_outermost && !prefix.is_empty() && is_type_name(prefix);
        rest.strip_suffix([')', ']', '}']).filter(|_| is_flattened)
    });
    let Some(body) = body else { return visit(name, text) };
    for item in split_items(body).filter(|item| !item.is_empty()) {
        let field = item.split_once(if text.ends_with('}') { ": " } else { "=" });
        let is_tuple = text.starts_with(['(', '[']);
        let field = field.filter(|(name, _)| !is_tuple && !name.is_empty() && is_identifier(name));
        let (name, item) = field.unwrap_or((name, item));
        visit_fields(item, name, false, visit);
    }
}

/// The fields' own names, numbered where a field has several coordinates.
pub fn list_field_names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    visit_fields(text, "", true, &mut |name, _| names.push(name.to_owned()));
    let number_names = |group: &[String]| match group {
        [name] if name.is_empty() => vec!["state".into()],
        [name] => vec![name.clone()],
        [name, ..] if !name.is_empty() => {
            (0..group.len()).map(|index| format!("{name}.{index}")).collect()
        }
        _ => generate_names(group.len()),
    };
    names.chunk_by(String::eq).flat_map(number_names).collect()
}

/// Appends the coordinates in `text`, and returns its schema: the type's name and each field's.
pub fn parse_fields(text: &str, coordinates: &mut Vec<Coordinate>) -> String {
    let mut schema = text.split_once(['(', '[', '{']).map_or("", |(prefix, _)| prefix).to_owned();
    visit_fields(text, "", true, &mut |name, field| {
        schema.extend([name, ","]);
        let integer = field.parse().map(Coordinate::Integer);
        coordinates.push(integer.unwrap_or_else(|_| Coordinate::Text(field.into())));
    });
    schema
}

#[test]
fn debug_text_is_split_into_named_coordinates() {
    let cases = [
        ("7", "state", "7"),
        ("(3, (-4, true))", "a b c", "3|-4|true"),
        (
            "Board { heaps: [1, 2], side: Left, last: Some(3) }",
            "heaps.0 heaps.1 side last",
            "1|2|Left|Some(3)",
        ),
        (r#"("a, \"(b", 5)"#, "a b", r#""a, \"(b"|5"#),
        ("(3, True)", "a b", "3|True"),
        ("(5,)", "state", "5"),
        ("'a, b'", "state", "'a, b'"),
        (r#"('a, "(b', "it's", b'=,', 5)"#, "a b c d", r#"'a, "(b'|"it's"|b'=,'|5"#),
        ("State(left=3, is_first=True)", "left is_first", "3|True"),
        ("f.<locals>.State(at=(1, 2), tag='x=1')", "at.0 at.1 tag", "1|2|'x=1'"),
        ("frozenset({1, 2})", "state", "frozenset({1, 2})"),
        ("(frozenset({1, 2}), 4)", "a b", "frozenset({1, 2})|4"),
        ("Heap(9)", "state", "9"),
        ("{1, 2}", "state", "{1, 2}"),
    ];
    for (text, expected_names, expected_coordinates) in cases {
        let mut coordinates = Vec::new();
        parse_fields(text, &mut coordinates);
        assert_eq!(list_field_names(text).join(" "), expected_names);
        assert_eq!(
            coordinates.iter().map(Coordinate::to_string).collect::<Vec<_>>().join("|"),
            expected_coordinates
        );
    }
}
