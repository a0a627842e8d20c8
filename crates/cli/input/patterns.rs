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
    /// The label of a puzzle's answer or prose. It needs a colon unless it fills its line.
    SECTION = r"\** (?i: (?<answer> (?:(?:your|expected)\ )?output | expected | stdout | 输出 | 预期结果 )
        | explanation | constraints | 解释 | 提示 ) \**\ * (?: :\** | \z )";
    /// A line that ends a puzzle's prose: the next input, an assignment of a list, or only data.
    END_OF_PROSE = r"(?i: .*input\**: | input\z ) | 输入 | \s*\w+\ *=\ *\[ | (?:[\w\ \#]+[=:]\ *[\[{(])? [-\s,;\[\]{}()]* \d [-\d\s,;\[\]{}()]* \z";
    /// What precedes a value: an ordinal such as `Case #1:`, then names and types up to an operator,
    /// as in `int a [5] =`. Words before a bracket are a label too, except after `=`, where they may
    /// be a function. The match then includes that bracket.
    LABEL = r#"\** (?i: input | 输入 ) \** \z | (?:[*-]\ +)? (?: \** \p{L}[\p{L}\ ]* \#?\d+ \** : \** \s* )?
        (?: (?:\{'?|["*]*) [\p{L}_]\w*
            (?: (?:\b|\{'?) [\p{L}_]\w* | \b (?:\[\w*\]|\ *\[\])+ | \[\p{L}\w*;\ *\w+\] | [<>]+ (?:[\ *&,]|\b) | [\ \t*,.&"':=] )*
            (?: \b (?:\ *\[\ *\w*\ *\])+ \ * )?
            (?: (?:=|<?<-) \** \s* | : \** \s* (?:(?:\p{L}+\ +)+ [\[{])? )
        | (?:\p{L}+\ +)+ [\[{] )?"#;
    /// The start of a list, up to its opening bracket. Only these functions leave its items unchanged.
    LIST_START = r#"["'`]? (?: vec! | new\ \w+(?:\[\])+\ * | (?:\[\])+\w+ | c | (?:np\.|numpy\.)?array | list | tuple
        | List(?:\.of)? | Array | Arrays\.asList | (?:list|array|intArray)Of )? [\[{(] "#;
    /// What may follow a value: closing punctuation and a comment, or a separator before the next.
    SEPARATOR = r#"(?:\*\*|["'`])? (?: [\s,;.)}]* (?: (?:\#|//) \D* )? \z | \ * [,;\t]? \ * )"#;
    /// The name of a column that numbers the rows.
    INDEX_NAME = r"(?i: \#? | (?:.*[_\ ])?id | idx | index | n[or]\.? | row | game | case | unnamed:\ 0 ) \z";
}

/// Whether `line` is a comment as a whole.
pub fn is_comment(line: &str) -> bool {
    COMMENT.is_match(line) && !MISSING_VALUE.is_match(line)
}

/// Whether `line` is a label without a value, such as `Example 2:`.
pub fn is_label(line: &str) -> bool {
    LABEL.find(line).is_some_and(|label| label.len() == line.len())
}
