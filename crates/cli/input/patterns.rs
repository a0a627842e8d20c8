//! The text that is certainly not piles. A digit is skipped only where one of these patterns, or a
//! JSON field that is not a list, contains it.

use std::sync::LazyLock;

use regex::Regex;

macro_rules! define_patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)*) => {$(
        $(#[$doc])*
        pub static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(concat!(r"(?xR)\A(?:", $pattern, ")")).expect("a valid pattern"));
    )*};
}

define_patterns! {
    /// A comment, a Markdown fence or a horizontal rule.
    COMMENT = r"\# (?:[^,;\t]|\z) | // | ```\w*\z | [-=_*]{3,}\z";
    /// A marker of a missing value, from a statistics package or a spreadsheet.
    MISSING_VALUE = r#""? (?: (?i: nan | \#?n/?a | inf(?:inity)? | null | none | nil ) | \#[A-Z/0]+[!?] ) "? (?:[\s,;]|\z)"#;
    /// Words without a list, such as a title or a header.
    WORDS = r#"[\s,;"*]* (?:\p{L}|\#[,;\t]) (?: [^\[{] | [\[{]\p{L} )* \z"#;
    /// `Input:` or `Example 2:`.
    HEADING = r"\** \p{L}[\p{L}\ ]* \#?\d* \** : \** \z";
    /// The part of a puzzle statement that gives the answer, or that starts its prose.
    SECTION = r"\** (?i: (?<output>output) | explanation | constraints ) \**\ *: \**";
    /// A line that ends a puzzle's prose: the next input, an assignment of a list, or only data.
    END_OF_PROSE = r"(?i: .*input\**: ) | \s*\w+\ *=\ *\[ | (?:[\w\ \#]+[=:]\ *[\[{(])? [-\s,;\[\]{}()]* \d [-\d\s,;\[\]{}()]* \z";
    /// What precedes a value, such as `Case #1:`, `piles =` or `int a[5] =`.
    LABEL = r#"(?:[*-]\ +)? (?: \** \p{L}[\p{L}\ ]* \#?\d+ \** : \** \s* )?
        (?: (?:\{'?|["*]*) [\p{L}_]\w* (?: \b[\p{L}_]\w* | \b(?:\[\w*\])+ | \[\p{L}\w*;\ *\d+\] | [\ *<>,.&"':=] )*
            (?: :=? | = | <- ) \** \s* )*
        (?: (?:\p{L}+\ +)+ (?<list>[\[{]) )?"#;
    /// A label that compares its value, or assigns a function of it: `n <= 5`, `a = reversed [`.
    OPERATION = r".* (?: [<>]= | = [^=:]* \p{L}\ +[\[{] \z )";
    /// The start of a list, up to its opening bracket. Only these functions leave its items unchanged.
    LIST_START = r#"["'`]? (?: vec! | new\ \w+(?:\[\])+\ * | (?:\[\])+\w+ | c | (?:np\.|numpy\.)?array | list | tuple
        | List(?:\.of)? | Array | Arrays\.asList | (?:list|array|intArray)Of )? [\[{(] "#;
    /// The size at the end of a label, as in `a[5] =`.
    DECLARED_SIZE = r".* [\[;\ ] (\d+) \] \s* [=:]+ \s* \z";
    /// What may separate two values on a line, and what may follow the last.
    SEPARATOR = r#"(?:\*\*|["'`])? \ * [,;\t]? \ *"#;
    TERMINATOR = r"[\s,;.)}]* (?: (?:\#|//) \D* )? \z";
    /// The name of a column that numbers the rows.
    INDEX_NAME = r"(?i: \#? | (?:.*[_\ ])?id | idx | index | n[or]\.? | row | game | case | unnamed:\ 0 ) \z";
}

/// Whether `line` is a comment as a whole.
pub fn is_comment(line: &str) -> bool {
    COMMENT.is_match(line) && !MISSING_VALUE.is_match(line)
}
