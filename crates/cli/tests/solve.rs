//! Answers and usage errors.

use serde_json::json;

use crate::process::{collect_answers, get_answer, run_stones};

#[test]
fn every_engine_gives_the_same_answer() {
    let engines = ["tabulated", "memoized", "alpha-beta", "tabulated-hashed", "memoized-hashed"];
    let games = [
        "two-sided --random 30 --values -9..9 --after R2",
        "row --take 2,3 --from both --score rest --random 12",
        "row --take 1 --from either --random 15 --values -9..9",
        "heap --octal .137 5 9 --after 9:2+4",
        "heap --take 1..3 --misere 4 7",
        "vector --move k,0 --move 1,2 --move k,k --misere 9 14 --after 1,2,3,0",
    ];
    for game in games {
        let mut expected = get_answer(&format!("solve {game} --line"));
        for engine in engines {
            let answer = get_answer(&format!("solve {game} --line --engine {engine}"));
            expected["engine"] = answer["engine"].clone();
            assert_eq!(answer, expected);
        }
        assert_eq!(get_answer(&format!("compare {game}"))["agree"], true);
    }
}

#[test]
fn a_batch_is_answered_in_order_with_a_large_game_in_it() {
    let format_game =
        |game| if game == 5000 { "0 ".repeat(2000) + "\n" } else { format!("{game} 1\n") };
    let answers = collect_answers(
        "solve iii --format lines --threads 3",
        &(0..9000).map(format_game).collect::<String>(),
    );
    let expected = (0..9000).map(|game| json!(if game == 5000 { 0 } else { game + 1 }));
    assert!(answers.iter().map(|answer| answer["margin"].clone()).eq(expected));
}

#[test]
fn a_batch_of_heaps_equals_its_games_solved_separately() {
    let games = ["30 7", "2", "0", "900 44 44", "61"];
    for rule in ["--take squares", "--take 1,3,4 --misere", "--octal .77"] {
        let expected = games.map(|heaps| get_answer(&format!("solve heap {rule} --line {heaps}")));
        assert_eq!(
            collect_answers(&format!("solve heap {rule} --line --format lines"), &games.join("\n")),
            expected
        );
    }
}

#[test]
fn a_failed_game_ends_a_batch_after_the_answers_before_it() {
    let output = run_stones("solve ii --after 2 --json", &("[1,2,3] ".repeat(300) + "[1] [1,2]"));
    output.assert_failure(2, "error: game 301: --after");
    assert_eq!(output.stdout.lines().count(), 300);
}

#[test]
fn a_huge_heap_lists_only_some_winning_moves() {
    let answer = get_answer("solve heap --octal 4.0 1000000000000000000");
    assert_eq!(answer["best_moves"].as_array().unwrap().len(), 1000);
    assert_eq!(answer["more_moves"], true);
}

#[test]
fn misere_subtraction_games_are_solved_at_any_size() {
    // Taking 1 or 2, the player to move loses from 3k + 1.
    assert_eq!(get_answer("solve heap --take 1,2 --misere 3000000000000001")["winner"], "Bob");
    let answer = get_answer("solve heap --take 1,2 --misere 3000000000000002");
    assert_eq!(answer["best_moves"], json!(["3000000000000002:3000000000000001"]));
}

#[test]
fn invalid_rules_and_flags_are_named() {
    let cases = [
        ("solve row --take 0 1", "--take"),
        ("solve row --take 5..2 1", "--take"),
        ("solve row --take squares 1", "--take"),
        ("solve row 1", "--take"),
        ("solve row --take 1 --next last 1", "--next"),
        ("solve row --take 1..M --start-m 0 1", "--start-m"),
        ("solve row --take 1 --score rest 1 1 4000000000000000000", "--score"),
        ("solve heap --take 1..2M 1", "--take"),
        ("solve heap --octal 0.78 1", "--octal"),
        ("solve heap --take 1 -3", "negative"),
        ("solve heap --take 1 --from either 1", "--from"),
        ("solve heap --octal .77 --misere --engine grundy 1", "--engine"),
        ("solve vector 3 5", "--move"),
        ("solve vector --move 0,0 3 5", "--move"),
        ("solve vector --move k,1 3 5", "--move"),
        ("solve vector --move k,k,k 3 5", "--move"),
        ("solve vector --move k,k 3 5 --after 1,1,1", "--after"),
        ("solve ii --move 1 1", "--move"),
        ("solve ii --take 1 1", "--take"),
        ("solve ii --misere 1", "--misere"),
        ("solve ii --seed 1 1", "--seed"),
        ("solve ii --random 3 --values 5..1", "--values"),
        ("solve ii --engine reference --line 1", "--line"),
        ("solve ii --engine fastest 1", "sweep, tabulated"),
        ("solve ii --file missing.txt", "missing.txt"),
        ("solve ii 1 --timeout 18446744073709551615s1000ms", "--timeout"),
        ("solve ii 1 --timeout 999999999999years", "--timeout"),
        ("solve ii 1 --timeout 1h30", "unit"),
        ("solve ii 1 --timeout 1m0.5", "unit"),
        ("solve ii 1 --timeout 5M", "months"),
        ("compare ii 2 7 9 --plot x.svg", "--sizes"),
        ("compare ii --random 3 --plot x.svg", "--sizes"),
        ("compare ii --file piles.txt --plot x.svg", "--sizes"),
        ("compare ii --format row --plot x.svg", "--sizes"),
        ("compare ii --skip-lines 0 --plot x.svg", "--sizes"),
        ("compare ii --plot-order y.svg --plot x.svg", "--sizes"),
        ("explain ii 1 --json --max-states 5", "--dot"),
        ("explain ii 1 --line --max-states 5", "--dot"),
        ("play ii", "--random"),
        ("grundy", "--octal"),
    ];
    for (args, flag) in cases {
        let output = run_stones(args, "");
        assert!(
            output.status == Some(2) && output.stdout.is_empty() && output.stderr.contains(flag),
            "{args}: {output:?}"
        );
    }
}

#[test]
fn play_solves_only_the_position_after_the_given_moves() {
    let args = "play heap --take any 2 1000000000000 --after 1000000000000:2 --engine memoized --max-memory 20M";
    let transcript = run_stones(args, "2:1\n1:0\n").into_stdout();
    assert!(transcript.ends_with("Alice wins.\n"), "{transcript}");
}

#[test]
fn a_given_move_may_be_in_parentheses_or_on_a_huge_heap() {
    let wythoff = "solve vector --move k,0 --move 0,k --move k,k 2 3 --after (1,1)";
    assert_eq!(get_answer(wythoff)["winner"], "Alice");
    let squares = "solve heap --take squares 1000000000000000002 --after 1000000000000000002:";
    assert_eq!(get_answer(&format!("{squares}2"))["winner"], "Alice");
    run_stones("solve heap --take squares 12 --after 12:2", "").assert_failure(2, "not legal");
}

#[test]
fn only_a_general_engine_has_a_hashed_form() {
    assert_eq!(
        get_answer("solve heap --take any 3 --engine memoized-hashed")["engine"],
        "memoized"
    );
    for args in ["heap --take any 3 --engine grundy-hashed", "ii 3 --engine sweep-hashed"] {
        run_stones(&format!("solve {args}"), "").assert_failure(2, "does not apply");
    }
}

#[test]
fn named_numbers_are_the_heaps_of_one_vector_game() {
    assert_eq!(
        collect_answers("solve vector --move 1,4", "Input: x = 3, y = 13"),
        [get_answer("solve vector --move 1,4 3 13")]
    );
}

#[cfg(unix)]
#[test]
fn the_manuals_batch_recipe_answers_each_kept_line_or_fails() {
    use std::{fs, process::Command};

    use crate::process::{STONES, run_command};

    let manual = include_str!("../../../docs/command.md");
    let recipe = manual.split("```").find(|block| block.contains("parallel --pipe")).unwrap();
    // This stub runs the command on the whole input, so that the test does not need GNU parallel.
    let stub = r#"parallel() { until [ "$1" = stones ]; do shift; done; shift; "$0" "$@"; }"#;
    let script = format!("{stub}{}", recipe.strip_prefix("sh").unwrap());
    let run_recipe = |games: &str| {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("games.txt"), games).unwrap();
        let mut command = Command::new("sh");
        let output = run_command(command.args(["-c", &script, STONES]).current_dir(&directory), "");
        let read_file = |name| fs::read_to_string(directory.path().join(name)).ok();
        (output.status, read_file("games.kept").unwrap(), read_file("answers.jsonl"))
    };
    let answers = run_stones("solve ii --json [2,7,9] [4,4]", "").into_stdout();
    assert_eq!(
        run_recipe("# 2 games\n2 7 9\n \r\n  // 5\n4 4"),
        (Some(0), "2 7 9\n4 4\n".into(), Some(answers))
    );
    assert_eq!(run_recipe("2 7\n---\n4 4\n"), (Some(1), "2 7\n---\n4 4\n".into(), None));
}
