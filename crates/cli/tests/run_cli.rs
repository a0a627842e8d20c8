//! `run_cli` on games unlike the built-in ones. With `GAME_VARIABLE` set, this program is the command
//! of one of them.

#[expect(dead_code, reason = "the helpers that run `stones` serve the other test program")]
mod process;

use std::{
    env, fmt,
    process::{Command, ExitCode},
    sync::{
        RwLock,
        atomic::{AtomicU32, Ordering},
    },
    thread,
};

use libtest_mimic::{Arguments, Trial};
use minimax_core::{ClosureGame, ImpartialGame, RangeGame, ScoredMove};
use process::{ProcessOutput, list_svg_texts, run_command};
use serde_json::{Value, json};
use stones::{embed, run_cli, run_cli_with_move_names};

const GAME_VARIABLE: &str = "RUN_CLI_TEST_GAME";
const MARKUP: &str = "=1+2,\"<b>&\\N";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Markup;

impl fmt::Debug for Markup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("=1+<b>&x")
    }
}

fn run_game(name: &str) -> ExitCode {
    match name {
        // Take 1 stone and move again, or 2. Each scores 1, and the ending is worth -3 to its mover.
        "extra_turns" => run_cli_with_move_names(
            |[heap]: [u32; 1]| {
                let list_moves = |heap: u32| {
                    (1..=heap.min(2)).map(move |take| (heap - take, take.into(), take == 1))
                };
                ClosureGame::from_scored_moves(heap, list_moves).with_terminal_payoff(|_| -3)
            },
            |mv: &ScoredMove<u32>| format!("to{}", mv.get_successor()),
        ),
        // Take 2 or 3 stones. The game is drawn if one is left.
        "draws" => run_cli(|[heap]: [u32; 1]| {
            let list_moves =
                |heap: u32| [2, 3].into_iter().filter_map(move |take| heap.checked_sub(take));
            ClosureGame::from_normal_play(heap, list_moves)
                .with_terminal_payoff(|heap| i64::from(heap) - 1)
        }),
        "pairs" => run_cli(|[a, b]: [u8; 2]| {
            let list_moves =
                |(a, b): (u8, u8)| (0..a).map(move |a| (a, b)).chain((0..b).map(move |b| (a, b)));
            ClosureGame::from_normal_play((a, b), list_moves).with_grid((a, b))
        }),
        // Remove either end of a list.
        "lists" => run_cli(|items: Vec<u8>| {
            ClosureGame::from_normal_play(items, |items: Vec<u8>| {
                [items.split_first(), items.split_last()]
                    .map(|split| Some(split?.1.to_vec()))
                    .into_iter()
                    .flatten()
            })
        }),
        // From 0 there is no move, 1 leads to 0, and 2 and 3 lead to each other or to 1.
        "cycles" => run_cli(|[node]: [usize; 1]| {
            let list_moves = |node: usize| [&[][..], &[0], &[1, 3], &[1, 2]][node].to_vec();
            ClosureGame::from_normal_play(node, list_moves).with_cycles()
        }),
        "wythoff" => run_cli(|[a, b]: [usize; 2]| {
            RangeGame::from_normal_play((a, b), |(a, b), moves| {
                moves.add_range(1..=a, |x| (a - x, b));
                moves.add_range(1..=b, |x| (a, b - x));
                moves.add_range(1..=a.min(b), |x| (a - x, b - x));
            })
        }),
        // Split a heap into two unequal heaps.
        "components" => run_cli(|heaps: Vec<u32>| {
            ImpartialGame::from_components(heaps, |heap: u32| {
                (1..heap.div_ceil(2)).map(move |part| [part, heap - part])
            })
        }),
        "markup" => run_cli_with_move_names(
            |[heap]: [u32; 1]| {
                ClosureGame::from_normal_play((heap, Markup), |(heap, _): (u32, _)| {
                    heap.checked_sub(1).map(|heap| (heap, Markup))
                })
            },
            |_| MARKUP.into(),
        ),
        "nondeterministic" => run_cli(|[heap]: [u32; 1]| {
            static CALL_COUNT: AtomicU32 = AtomicU32::new(0);
            ClosureGame::from_normal_play(heap, |heap: u32| {
                heap.checked_sub(1 + CALL_COUNT.fetch_add(1, Ordering::Relaxed) % 7)
            })
        }),
        // Take 1 or 2 stones. The game borrows local data, and its lock guard is not `Send`.
        "borrowed" => {
            let takes = RwLock::new([1, 2]);
            run_cli(|[heap]: [u32; 1]| {
                let takes = takes.read().unwrap();
                ClosureGame::from_scored_moves(heap, move |heap: u32| {
                    (*takes)
                        .into_iter()
                        .filter_map(move |take| Some((heap.checked_sub(take)?, 0, false)))
                })
                .with_terminal_payoff(|_| -5)
            })
        }
        // Take 1 stone.
        "embedded" => {
            let main_thread = thread::current().id();
            let status = embed::run_command(env::args_os().collect(), Some(1), &|numbers| {
                assert_eq!(thread::current().id(), main_thread);
                let heap = u32::try_from(numbers[0]).map_err(|_| "negative heap")?;
                let game = ClosureGame::from_normal_play(heap, |heap: u32| heap.checked_sub(1));
                Ok((embed::AnyGame::from_owned(game), vec!["stones".into()]))
            });
            println!("returned {status}");
            ExitCode::SUCCESS
        }
        _ => unreachable!("no game is named {name}"),
    }
}

fn create_game_command(name: &str, args: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.env(GAME_VARIABLE, name).args(args.split(' '));
    command
}

fn run_own_command(name: &str, args: &str, input: &str) -> ProcessOutput {
    run_command(&mut create_game_command(name, args), input)
}

fn get_answer(name: &str, args: &str) -> Value {
    let mut answer = run_own_command(name, &format!("{args} --json"), "").parse_json().remove(0);
    answer.as_object_mut().unwrap().remove("engine");
    answer
}

#[track_caller]
fn assert_output_contains(name: &str, args: &str, input: &str, expected: &[&str]) {
    let text = run_own_command(name, args, input).into_stdout();
    assert!(expected.iter().all(|part| text.contains(part)), "{text}");
}

fn extra_turns_and_the_terminal_payoff_are_counted() {
    let expected = json!({
        "winner": "Alice", "margin": 6, "alice": 3, "bob": 0, "payoff": 3, "best_moves": ["to2"], "line": ["to2", "to0"],
    });
    assert_eq!(get_answer("extra_turns", "solve 3 --line"), expected);
    let verdict = "Alice wins by 6: Alice gets 3 and Bob 0, and the ending is worth 3 to Alice.";
    assert_output_contains(
        "extra_turns",
        "play 3 --as bob",
        "",
        &["Alice plays to2", "Alice plays to0", verdict],
    );
    // After her extra turn, it is Alice who continues.
    assert_output_contains(
        "extra_turns",
        "explain 2 --after to1",
        "",
        &["Refuted by Alice to0", "moves again"],
    );
}

fn a_draw_is_neither_a_win_nor_a_loss() {
    assert_eq!(get_answer("draws", "solve 4"), json!({ "winner": "Tie", "best_moves": ["1"] }));
    assert_output_contains(
        "draws",
        "explain 4 --after 2",
        "",
        &["Bob wins.", "turns a draw into a loss"],
    );
    assert_output_contains("draws", "explain 4", "", &["Tie.\nDrawing move for Alice: 1", "draws"]);
    assert_output_contains("draws", "play 4", "1\n", &["\nTie.\n"]);
}

fn a_drawn_line_stops_at_its_first_repetition() {
    let expected =
        json!({ "winner": "Tie", "best_moves": ["3"], "line": ["3", "2"], "repeats": true });
    assert_eq!(get_answer("cycles", "solve 2 --line"), expected);
    assert_output_contains("cycles", "explain 2", "", &["Tie.", "play never ends"]);
    assert_output_contains("cycles", "table 2 --csv", "", &["state,value\n0,-1\n1,1\n2,0\n3,0\n"]);
    assert_output_contains("cycles", "play 2", "3\n1\n", &["Bob plays 2.", "Bob wins."]);
    let comparison = get_answer("cycles", "compare 2");
    assert_eq!(comparison["agree"], true);
    assert!(
        comparison["engines"].as_array().unwrap().iter().any(|run| run["inapplicable"].is_string())
    );
    run_own_command("cycles", "compare 2 --engine memoized", "").assert_failure(2, "applies");
    run_own_command("cycles", "solve 2 --engine memoized", "").assert_failure(2, "cycle");
}

fn ranges_and_components_use_their_own_engines() {
    assert_output_contains(
        "wythoff",
        "table 5 5 --losing --csv",
        "",
        &["a,b,value\n0,0,-1\n1,2,-1\n2,1,-1\n3,5,-1\n5,3,-1\n"],
    );
    assert_output_contains("wythoff", "play 2 3", "1,2\n1\n1\n", &["Alice plays (1, 2)."]);
    assert_output_contains("wythoff", "compare 30 30", "", &["\nrange", "engines agree."]);
    // The Grundy values of heaps of 5 and 6 are 2 and 1.
    assert_eq!(get_answer("components", "solve 5 6")["grundy"], 3);
    assert_output_contains("components", "table 5 6", "", &["state"]);
    assert_output_contains("components", "play 5 6 --as bob", "1\n1\n1\n1\n", &["Alice wins."]);
}

fn a_move_is_chosen_by_its_text_or_its_number() {
    let expected = get_answer("pairs", "solve 2 3 --after (1,3),(1,2)");
    assert_eq!(expected["best_moves"], json!(["(1, 1)"]));
    assert_eq!(get_answer("pairs", "solve 2 3 --after 2,#4"), expected);
    assert_eq!(get_answer("pairs", "solve 2 3 --after 1,3 --after 1,2"), expected);
    assert_output_contains("pairs", "play 1 2", "1, 1\n1\n", &["#3 (1, 1)", "Alice wins."]);
    // Where names are numbers, a bare number is never an index.
    run_own_command("draws", "solve 9 --after 1", "").assert_failure(2, "#1 7  #2 6");
    assert_eq!(get_answer("draws", "solve 9 --after #1"), get_answer("draws", "solve 9 --after 7"));
}

fn the_numbers_are_checked_against_the_parameter() {
    run_own_command("pairs", "solve 1 2 3", "").assert_failure(2, "a game has 2 numbers; got 3");
    run_own_command("pairs", "solve 1 256", "").assert_failure(2, "256 is outside the range of u8");
    assert_eq!(
        run_own_command("pairs", "solve --format lines --json", "1 1\n1 2").parse_json().len(),
        2
    );
}

fn a_table_has_a_column_for_each_field_or_one_for_the_state() {
    assert_eq!(
        run_own_command("pairs", "table 2 1 --csv --losing", "").into_stdout(),
        "a,b,value\n0,0,-1\n1,1,-1\n"
    );
    let expected = "state,value\n\"[4, 5]\",-1\n[4],1\n[5],1\n[],-1\n";
    assert_eq!(run_own_command("lists", "table 4 5 --csv", "").into_stdout(), expected);
}

fn a_comparison_has_the_figures_of_every_engine() {
    let comparison = get_answer("pairs", "compare --sizes 20");
    assert_eq!((&comparison["agree"], &comparison["size"]), (&json!(true), &json!(20)));
    for run in comparison["engines"].as_array().unwrap() {
        assert!(run["moves"].as_u64() >= Some(20) && run["depth"].is_u64(), "{run}");
    }
}

fn check_reports_a_flaw_with_status_1() {
    assert_eq!(get_answer("pairs", "check 2 1"), json!({ "states": 6, "moves": 9 }));
    run_own_command("nondeterministic", "check 90", "").assert_failure(1, "at ");
}

fn the_text_of_a_game_stays_text() {
    assert_eq!(get_answer("markup", "solve 1")["best_moves"], json!([MARKUP]));
    assert_output_contains("markup", "table 1 --csv", "", &["\n1,'=1+<b>&x,1\n"]);
    assert_output_contains("markup", "explain 1 --dot", "", &[r#"label="=1+2,\"<b>&amp;\\N""#]);
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("plot.svg");
    run_command(create_game_command("markup", "table 5 --plot").arg(&path), "").into_stdout();
    assert!(
        list_svg_texts(&std::fs::read_to_string(path).unwrap())
            .contains(&"Slice at b = =1+<b>&x.".into())
    );
}

fn a_game_may_borrow_data_and_need_not_be_send() {
    assert_eq!(get_answer("borrowed", "solve 4")["margin"], 5);
}

fn an_embedded_command_returns_its_status() {
    assert_output_contains(
        "embedded",
        "table 1 --csv",
        "",
        &["stones,value\n0,-1\n1,1\nreturned 0"],
    );
    let input = "1\n2\n".repeat(100) + "-1";
    for (args, expected_output, expected_error) in [
        (
            "solve --format lines",
            "200: Bob wins. Alice has no winning move.\nreturned 2\n",
            "game 201: negative heap",
        ),
        ("solve --unknown", "returned 2\n", "--unknown"),
    ] {
        let output = run_own_command("embedded", args, &input);
        assert!(
            output.stdout.ends_with(expected_output) && output.stderr.contains(expected_error),
            "{output:?}"
        );
    }
}

fn a_table_has_grundy_values_where_they_are_defined() {
    assert_output_contains("wythoff", "table 3 3 --grundy --csv", "", &["\n3,3,1,6\n"]);
    assert_output_contains("pairs", "table 5 3 --grundy --csv", "", &["\n5,3,1,6\n"]);
    assert_output_contains("components", "table 5 --grundy --csv", "", &["[5],1,2\n"]);
    for (name, reason) in [
        ("extra_turns", "without scores"),
        ("borrowed", "without scores"),
        ("draws", "a loss for the mover"),
        ("cycles", "without cycles"),
    ] {
        run_own_command(name, "table 3 --grundy", "").assert_failure(2, reason);
    }
}

fn main() -> ExitCode {
    if let Ok(name) = env::var(GAME_VARIABLE) {
        return run_game(&name);
    }
    macro_rules! list_trials {
        ($($test:ident),* $(,)?) => { vec![$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*] };
    }
    let trials = list_trials![
        extra_turns_and_the_terminal_payoff_are_counted,
        a_draw_is_neither_a_win_nor_a_loss,
        a_drawn_line_stops_at_its_first_repetition,
        ranges_and_components_use_their_own_engines,
        a_move_is_chosen_by_its_text_or_its_number,
        the_numbers_are_checked_against_the_parameter,
        a_table_has_a_column_for_each_field_or_one_for_the_state,
        a_comparison_has_the_figures_of_every_engine,
        check_reports_a_flaw_with_status_1,
        the_text_of_a_game_stays_text,
        a_game_may_borrow_data_and_need_not_be_send,
        an_embedded_command_returns_its_status,
        a_table_has_grundy_values_where_they_are_defined,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
