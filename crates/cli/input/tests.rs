use minimax_core::{Budget, Meter};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{Format, InputError, ReadOptions, parse_number, read_arguments, read_games};

const FORMATS: [Option<Format>; 5] =
    [None, Some(Format::Row), Some(Format::Lines), Some(Format::Counted), Some(Format::Cases)];

fn start_meter() -> Meter {
    Meter::start(&Budget::default()).unwrap()
}

fn read_with_options(
    text: impl AsRef<[u8]>,
    options: ReadOptions,
) -> Result<Vec<Vec<i64>>, String> {
    match read_games(text.as_ref(), options, start_meter()) {
        Ok(mut games) => Ok((0..games.len()).map(|index| games.take_numbers(index)).collect()),
        Err(InputError::Invalid(message)) => Err(message),
        Err(InputError::Limit(error)) => panic!("{error}"),
    }
}

fn read_text(text: impl AsRef<[u8]>, format: Option<Format>) -> Result<Vec<Vec<i64>>, String> {
    read_with_options(text, ReadOptions { format, ..ReadOptions::default() })
}

fn assert_refusals(format: Option<Format>, cases: &[(&str, &str)]) {
    let is_mismatch = |(result, expected): &(Result<_, String>, &str)| {
        !result.as_ref().is_err_and(|message| message.contains(expected))
    };
    let results = cases.iter().map(|&(text, expected)| (text, (read_text(text, format), expected)));
    let mismatches: Vec<_> =
        results.filter(|(_, pair)| is_mismatch(pair)).map(|case| format!("{case:?}")).collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn every_notation_of_a_row_gives_the_same_numbers() {
    let texts = [
        "5 -8 0 12",
        "5, -8, 0, 12,,\r\n,,,\r\n",
        "\u{feff}5;-8;0;12;",
        "+5\t−8\u{a0}0.0  \"12.00\"",
        "5，-8，0，12",
        "5\r-8\r0\r12",
        "5 -8 0 12 # the piles",
        "Week 7\n\n\"size\"\n5,\n-8,\n\n0,\n12,\n",
        "p1,p2,p3,p4\n5,-8,0,12",
        "Report 7\n\"\"\nsize\n5\n-8\n0\n12",
        "4\n5 -8 0 12",
        "n = 4\nrow = [5,-8,0,12]",
        "row = 5,-8,0,12",
        "(5, -8, 0, 12)",
        "row <- c(5, -8, 0, 12)",
        "[ 5. -8.  0. 12.]",
        "array([ 5, -8,  0, 12], dtype=int32)",
        "5.0e+00\n-8.0e+00\n0.0e+00\n1.2e+01",
        "# row = [1, 2]\n// 3 4\nrow = [5,-8,0,12]",
        "Case 1:\nInput: row = [5,-8,0,12]\nOutput: 7\nExplanation: 5 + 4 = 7,\n7 it is.",
        "**Input:** row = [5,-8,0,12]",
        "Given the piles [5,-8,0,12].",
        "{'row': [5, -8, 0, 12]}",
        "vector<int> row = {5, -8, 0, 12}; // the piles",
        "`[5,-8,0,12]`",
        "Input:\n4\n5 -8 0 12\nOutput:\n7\n",
        "Input:\n5\n-8\n0\n12\nOutput:\n\n7\n",
        "Input: [5,-8,0,12]\nOutput:\n```\n[7, 2]\n```",
        "# Week 7\n```csv\n5,-8,0,12\n```",
        "* [5 -8 0 12]",
        "[5;-8;0;12]",
        "let row: [i64; 4] = [5, -8, 0, 12];",
        "row: List[int] = np.array([5, -8, 0, 12])",
        "long[] row = new long[] {5, -8, 0, 12};",
        "int rows[1][4] = {{5, -8, 0, 12}};",
        "int row[4] =\n{5, -8, 0, 12};",
        "row := []int{5, -8, 0, 12}",
        "row [] = {5, -8, 0, 12}",
        "int [] row = {5, -8, 0, 12};",
        "int rows [1] [ 4 ] = {{5, -8, 0, 12}};",
        "data = {'row': [5, -8, 0, 12]}",
        "输入：row = [5,-8,0,12]\n输出：7\n解释：5 + 2 = 7",
        "ｒｏｗ＝［５，－８，０，１２］",
        "row =\r\n5 -8 0 12",
        "Input\nrow =\n[5,-8,0,12]\nOutput\n9\nExpected\n10\n",
        "Input\nn =\n4\nrow =\n\n[5,-8,0,12]\nOutput\nExpected\n[1]\n",
        "Input\n4\n5 -8 0 12\nYour Output\n9\nExpected Output\n10",
        "output\n5\n-8\n0\n12",
        "{\n  \"n\": 4,\n  \"row\": [\n    5,\n    -8,\n    0,\n    12\n  ]\n}",
        r#"{"tags": ["a1"], "notes": [], "flags": [true], "meta": {"id": 7}, "row": [5, -8, 0, 12]}"#,
    ];
    let results = texts.map(|text| (text, read_text(text, None)));
    let mismatches: Vec<_> =
        results.iter().filter(|(_, result)| *result != Ok(vec![vec![5, -8, 0, 12]])).collect();
    assert!(mismatches.is_empty(), "{mismatches:#?}");
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = "\u{feff}5 −8 0 12\r\n".encode_utf16().flat_map(encode).collect();
        assert_eq!(read_text(bytes, None), Ok(vec![vec![5, -8, 0, 12]]));
    }
}

#[test]
fn several_games_are_read_in_order() {
    let inputs = [
        ("[1,2] [3]", None),
        ("vec![vec![1, 2], vec![3]]", None),
        (r#"[{"id":1,"row":[1,2]},{"id":2,"row":[3]}]"#, None),
        ("{\"id\":1,\"row\":[1,2]}\n{\"id\":2,\"row\":[3]}", None),
        ("Case 1: [1,2]\nCase 2: [3]", None),
        ("row = [1,2]\nOutput: 3\nrow = [3]\nOutput: 3", None),
        ("piles\n\"[1, 2]\"\n\"[3]\"\n", None),
        ("x = [1,2] x = [3]", None),
        ("Case 1: [1,2]\nExplanation: take 1,\nthen 2.\nCase 2: [3]", None),
        ("{\"id\":9,\"row\":[1,2]}\nExplanation: x\n{\"id\":10,\"row\":[3]}", None),
        ("int a[] = {1,2};\nExplanation:\nint a\nint a[] = {3};", None),
        ("vec![1,2]\nConstraints:\nn <= 9\nvec![3]", None),
        ("Input: [1,2]\nOutput:\nInput: [3]\nOutput:\n4 5", None),
        ("Input\nx =\n1 2\nOutput\n7\nExplanation\nTake 2.\nInput\nx =\n3", None),
        ("Input\n1 2\nOutput\nInput\n3\nExpected\n7", Some(Format::Lines)),
        ("1 2\n\n3", Some(Format::Lines)),
        ("2\n1\n2\n1\n3\n0\n", Some(Format::Counted)),
        ("2\n1 2\n3\n", Some(Format::Cases)),
        ("2\n2\n1 2\n1\n3\n", Some(Format::Cases)),
    ];
    for (text, format) in inputs {
        assert_eq!(read_text(text, format), Ok(vec![vec![1, 2], vec![3]]), "{text}");
    }
    assert_eq!(read_text(r#"{"row": []} {"row": [5]}"#, None), Ok(vec![vec![], vec![5]]));
    assert_eq!(read_text("[] [5]", None), Ok(vec![vec![], vec![5]]));
    assert_eq!(read_text("[1,2] [3]", Some(Format::Row)), Ok(vec![vec![1, 2, 3]]));
    assert_eq!(read_text("2\n5 6 7", Some(Format::Row)), Ok(vec![vec![2, 5, 6, 7]]));
}

#[test]
fn named_numbers_are_one_game_if_its_count_is_fixed() {
    let read_pairs = |text| {
        read_with_options(text, ReadOptions { number_count: Some(2), ..ReadOptions::default() })
    };
    for text in ["Input: x = 1, y = 13", "x =\n1\ny =\n13", "n = 1, m = 13", "n = 2, a = [1, 13]"] {
        assert_eq!(read_pairs(text), Ok(vec![vec![1, 13]]), "{text}");
    }
    let examples = "Input: x = 1, y = 2\nOutput: 7\nExplanation: 5\nInput: x = 3, y = 4";
    assert_eq!(read_pairs(examples), Ok(vec![vec![1, 2], vec![3, 4]]));
    assert_eq!(read_pairs("x = 1\nx = 2"), Ok(vec![vec![1], vec![2]]));
    for text in [
        "x = 1, y = 2, z = 3",
        "x = 1, y = 2\ny = 3, x = 4",
        "x = 1, y = 2\nx = 3 4",
        "x = 1, y = [2]",
        "x = [], y = 2",
    ] {
        assert!(read_pairs(text).unwrap_err().contains("another name"), "{text}");
    }
}

#[test]
fn skip_lines_decides_whether_the_first_line_is_a_header() {
    let read_skipping = |text, count| {
        read_with_options(text, ReadOptions { skip_lines: Some(count), ..ReadOptions::default() })
    };
    assert_eq!(read_skipping("0\n3\n8", 0), Ok(vec![vec![0, 3, 8]]));
    assert_eq!(read_skipping("0\n3\n8", 1), Ok(vec![vec![3, 8]]));
    assert_eq!(read_skipping("week 12\n3\n8", 1), Ok(vec![vec![3, 8]]));
    assert!(read_skipping("oops\n3\n8", 0).unwrap_err().contains("line 1"));
    assert!(read_skipping("3\n8", usize::MAX).unwrap_err().contains("no numbers"));
}

#[test]
fn ambiguous_input_is_refused_with_its_location_and_cause() {
    assert_refusals(
        None,
        &[
            ("1\r\n2\r\n−3 4.5", "line 3, column 4: \"4.5\" is not a whole number"),
            ("10 20 30 007 1 2 3 4", "column 10: \"007\" has a leading zero"),
            ("1.000", "thousands separator"),
            ("1 9223372036854775808", "does not fit"),
            ("1\n\"\n2", "line 2"),
            ("3,,4", "column 4: \"4\" comes after an empty cell"),
            ("3\t\t4", "empty cell"),
            (",3,4", "empty cell"),
            ("\"[1]\"\n\"\"\n\"[2]\"", "line 2"),
            ("3,250 4,100", "second kind of separator"),
            ("3\u{a0}250", "no-break space"),
            ("1\n2\ntotal 3", "line 3"),
            ("about 3\n8\n9", "--skip-lines 1"),
            ("I5\n8\n9", "line 1"),
            ("0\n8\n9", "--skip-lines 0"),
            ("index,size\n1,8\n2,9", "column \"index\""),
            ("row 1 2\n3", "line 1"),
            ("header\n", "no numbers"),
            ("size\nNaN\n4\n5", "line 2, column 1: \"NaN\""),
            ("#N/A\n4\n5", "line 1"),
            ("2\n8\n9", "--format cases"),
            ("1 2\n3 4", "--format lines"),
            ("3\n1 2", "--format lines"),
            ("[7] * 3", "*"),
            ("3 * [7]", "*"),
            ("[1] + [2]", "expression"),
            ("vec![7; 3]", "repeated value"),
            ("[1, 2, ...]", "\"...\""),
            ("[[1, 2]", "column 1: \"[\" is never closed"),
            ("[1, 2}", "never closed"),
            ("[1, 2]\n3 4", "line 2"),
            ("[1] 8 9 NA", "line 1"),
            ("[1,2] = 3", "line 1"),
            ("2\n[1, 2]", "line 2"),
            ("[1, [2, 3]]", "column 5"),
            ("[[2, 3], 1]", "column 10"),
            ("n = 9\nrow = [1, 2]", "line 2"),
            (r#"{"x": [[1], [2]], "y": [3]}"#, "another name"),
            ("int[] row;", "line 1"),
            ("piles [] Output: 0", "line 1"),
            ("piles [] answer = 0", "line 1"),
            ("piles[1] Output: 7", "line 1"),
            ("piles [] Output: [0]", "line 1"),
            ("int row[5];", "line 1"),
            ("int row[5] = {1};", "declared size"),
            ("row[5]: 8", "declared size"),
            ("row [5] = {1}", "declared size"),
            ("row[٣] = {1, 2}", "declared size"),
            ("row[３] = {1, 2}", "declared size"),
            ("row[0x3] = {1, 2}", "declared size"),
            ("row[99999999999999999999] = {1, 2}", "declared size"),
            ("row[3] =\n1 2", "declared size"),
            ("row[3]:\n1 2", "line 1"),
            ("row =\n1\n2", "line 3 has bare numbers"),
            ("[1]\nOutput 3\n[2]", "line 2"),
            ("x = 3, y = 13", "\"y = …\" has another name or form than \"x = …\""),
            ("[7].repeat(3)", "line 1"),
            ("range(1, 5)", "line 1"),
            ("[7] x 3", "line 1"),
            ("[1]\n+ [2]", "operator"),
            ("row = (2,\n7,\n9", "never closed"),
            ("NaN,5\n3,4", "NaN"),
            ("p1,p2\nNaN,5", "line 2"),
            ("   size\n0  8\n1  9", "index"),
            ("size\n\"\"\n8", "line 2"),
            ("size,note\n8,checked", "column that"),
            ("2\n3 5 6 7\n1 9", "--format cases"),
            ("{\"row\": [\"n/a\", 7], \"other\": [1]}", "n/a"),
            ("a = [5], b = [3]", "another name"),
            ("x = 2 * [3]", "line 1"),
            ("\"[1]\",\"\",\"[2]\"", "empty cell"),
            ("[1]\t\t[2]", "empty cell"),
            ("sorted([2, 1])", "line 1"),
            ("[1,2,3][0]", "expression"),
            ("row = reversed [1,2]", "line 1"),
            ("row <= 5", "line 1"),
            ("row = Array(5)", "may mean a length"),
            ("Input:\n4\n5\n1\nOutput:\n8\n9\n", "line 7"),
            (r#"{"id": 1, 2, 3, "row": [1]}"#, "no list"),
            (r#"{"row": [1], "id": 1, 2}"#, "column 23"),
            (r#"{"row": [1], "id": 1"#, "never closed"),
            (r#"{"row": [1], "id": x}"#, "invalid JSON"),
            ("[1,2]\nOutput:\n3\n\n[3]", "`Input:`"),
            ("{\"id\": 1}\n{\"row\": [1]}", "no list"),
        ],
    );
    assert_refusals(
        Some(Format::Counted),
        &[
            ("3\n1 2", "count is 3"),
            ("2\n1 2 3", "3 numbers"),
            ("2 1 2", "alone"),
            ("1\n5\n0\n1\n5", "follow"),
            ("0", "must follow the last game"),
            ("2\n2\n5 7\n1\n9", "--format cases"),
        ],
    );
    assert_refusals(
        Some(Format::Cases),
        &[("3\n1 2\n3 4", "count of games is 3"), ("2\n2 5 7\n1 9", "may count")],
    );
}

#[test]
fn a_long_run_is_read_in_blocks_up_to_an_irregularity() {
    let numbers: Vec<i64> =
        (0..70_000_i64).map(|index| (index * 7919 % 2003 - 1000) << (index % 9)).collect();
    for (separator, irregular_index) in
        [(" ", 69_999), (", ", 5_000), ("\r\n", 61_234), ("\n", 2_900)]
    {
        let mut tokens: Vec<_> = numbers.iter().map(i64::to_string).collect();
        tokens[irregular_index] += ".0";
        assert!(
            read_text(tokens.join(separator), None) == Ok(vec![numbers.clone()]),
            "{separator:?}"
        );
        tokens[irregular_index] += "5";
        let line = if separator.contains('\n') { irregular_index + 1 } else { 1 };
        assert!(
            read_text(tokens.join(separator), None)
                .unwrap_err()
                .starts_with(&format!("line {line},"))
        );
    }
}

#[test]
fn skip_lines_is_not_advised_for_a_line_of_piles() {
    for text in ["size\nNaN\n4", "2.5\n4", "2 7 x\n4 5", "row = 2 7\n4 5"] {
        assert!(!read_text(text, None).unwrap_err().contains("--skip-lines"), "{text}");
    }
}

#[test]
fn a_word_among_the_arguments_is_refused() {
    for (arguments, expected) in
        [(&["[1,1]", "misere"][..], "\"misere\""), (&["data1.csv"], "--file")]
    {
        let arguments: Vec<_> = arguments.iter().map(|&argument| argument.into()).collect();
        let error = read_arguments(&arguments, ReadOptions::default(), start_meter()).unwrap_err();
        assert!(
            matches!(&error, InputError::Invalid(message) if message.contains(expected)),
            "{error:?}"
        );
    }
}

#[test]
fn input_past_the_memory_limit_is_refused() {
    let meter = Meter::start(&Budget::default().memory(50_000)).unwrap();
    let result = read_games("1 ".repeat(7000).as_bytes(), ReadOptions::default(), meter);
    assert!(matches!(result, Err(InputError::Limit(_))));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(3000, |count| count.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn numbers_of_every_length_are_read_with_any_separator(
        row in prop::collection::vec((any::<i64>(), 0..64_u32).prop_map(|(bits, shift)| bits >> shift), 3..20),
        separator in select(vec![" ", ",", ", ", " ; ", "\t", "，", "\n", "\r\n", ",\n"]),
        is_list: bool,
    ) {
        let text = row.iter().map(i64::to_string).collect::<Vec<_>>().join(separator);
        let text = if is_list { format!("row = [{text}]") } else { text };
        prop_assert_eq!(read_text(text, Some(Format::Row)), Ok(vec![row]));
    }

    #[test]
    fn a_decimal_is_read_only_if_it_is_an_exact_integer(mantissa in -99_999..99_999_i64, exponent in -6..9_i32) {
        let scale = 10_i64.pow(exponent.unsigned_abs());
        let expected = if exponent >= 0 { Some(mantissa * scale) } else { (mantissa % scale == 0).then(|| mantissa / scale) };
        prop_assert_eq!(parse_number(&format!("{mantissa}e{exponent}")).ok(), expected);
    }

    /// The numbers are too large to be counts, and the fragments make no comment, title with a
    /// number, ordinal or JSON field, so an accepted input must yield exactly its numbers.
    #[test]
    fn accepted_input_neither_loses_nor_gains_a_number(
        tokens in prop::collection::vec(
            (select(vec![
                "", "", "", "", "", "[", "[", "]", "] [", "(", ")", "{", "}", "c(", "x = ", "x ", "x", "NA", "\"", "* ", "\n", ".",
            ]), 10..5000_i64, select(vec![" ", " ", ",", ", ", "\n", "\n", "\t", ";", "]\n", ")\n", "\u{a0}", "\n\n"])),
            1..5,
        ),
        format in select(FORMATS.to_vec()),
    ) {
        let text: String = tokens.iter().map(|(prefix, number, suffix)| format!("{prefix}{number}{suffix}")).collect();
        let has_identifier = tokens.iter().any(|(prefix, ..)| prefix.ends_with(char::is_alphabetic));
        if let Ok(games) = read_text(&text, format) && !has_identifier {
            let expected: Vec<_> = tokens.iter().map(|&(_, number, _)| number).collect();
            prop_assert_eq!(games.concat(), expected, "{:?}", text);
        }
    }

    #[test]
    fn no_text_panics_and_blank_lines_change_nothing(
        text in "([0-9]{1,9}|[\\[\\]{}()]|[ ,;\n\t]|[-−+.\"=:*#\r，xé]){0,16}",
        bytes: Vec<u8>,
        format in select(FORMATS.to_vec()),
    ) {
        _ = read_text(bytes, format);
        prop_assert_eq!(read_text(&text, format).ok(), read_text(format!("\n\n{text}\n\n"), format).ok());
    }
}
