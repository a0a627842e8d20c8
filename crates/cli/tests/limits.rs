//! Jobs that reach a limit end with their answers, or with status 3 and the limit's name.

use crate::process::{create_command, get_answer, run_stones, spawn_command};

#[test]
fn oversized_jobs_end_with_status_3_and_the_limit() {
    let jobs = [
        ("solve two-sided --random 100000", "the limit is"),
        ("solve iii --random 18446744073709551615", "the limit is"),
        ("solve ii --random 6000 --engine memoized --max-memory 1M", "--max-memory"),
        ("solve heap --octal .33 --misere 1000000000000000000", "the limit is"),
        ("solve heap --take 1,3 --line 1000000000000000000", "the limit is"),
        ("solve heap --octal 4.7 --misere 1000000000000000000 --max-memory 2M", "--max-memory"),
        ("solve heap --take any --random 200000 --max-memory 3M", "--max-memory"),
        ("grundy --take 1 --up-to 18446744073709551615", "2^32 values"),
        ("solve heap --octal .007 1000000000000000000 --timeout 50ms", "no period was proved"),
        ("explain row --take any --from both --random 900 --timeout 50ms", "--timeout"),
        ("solve ii --random 20000 --engine reference --timeout 100ms --max-memory 4G", "--timeout"),
        ("compare row --take any --from both --random 900 --timeout 20ms", "no engine finished"),
    ];
    for (job, cause) in jobs {
        let output = run_stones(job, "");
        assert!(output.status == Some(3) && output.stderr.contains(cause), "{job}: {output:?}");
    }
}

#[test]
fn a_comparison_reports_a_stopped_engine_and_continues() {
    let answer =
        get_answer("compare iii --random 20000 --max-memory 300KB --engine memoized,sweep");
    assert_eq!(answer["agree"], true);
    assert!(answer["engines"][0]["stopped"].as_str().unwrap().contains("memory"));
    assert!(
        answer["engines"][0]["moves"].is_u64() && answer["engines"][0].get("fraction").is_some()
    );
    assert_eq!(answer["engines"][1]["states"], 20_001);
}

#[test]
fn a_size_that_exceeds_the_limit_keeps_the_results_of_smaller_sizes() {
    let output = run_stones(
        "compare ii --sizes 10,30000,9000000 --max-memory 1M --timeout 200ms --json",
        "",
    );
    let agreements: Vec<_> =
        output.stdout.lines().map(|line| line.contains(r#""agree":true"#)).collect();
    assert_eq!((output.status, agreements), (Some(3), vec![true, false, false]));
}

#[test]
fn random_piles_are_not_refused_for_a_table_that_the_engine_does_not_need() {
    let game = "row --take 5000 --from either --random 20000 --values 1..1 --max-memory 9M";
    assert_eq!(get_answer(&format!("solve {game} --engine alpha-beta"))["winner"], "Tie");
}

#[test]
fn the_timeout_of_each_engine_does_not_apply_to_the_input() {
    let output = run_stones("compare iii --engine sweep --timeout 1ns", "1 2 3");
    output.assert_failure(3, "no engine finished within");
}

#[test]
fn a_comparison_counts_the_games_that_no_engine_finished() {
    let output = run_stones("compare ii --sizes 10,30000 --engine memoized --max-memory 50M", "");
    output.assert_failure(3, "no engine finished 1 of the 2 games");
}

#[test]
fn an_engine_stopped_by_the_shared_time_reports_its_progress() {
    let answer = get_answer("compare heap --take any 90 91 92 93 94 95 --engine memoized,grundy");
    let stopped = &answer["engines"][0];
    assert!(stopped["stopped"].is_string() && stopped["moves"].as_u64() > Some(0), "{answer}");
    assert_eq!(answer["agree"], true);
}

#[test]
fn the_timeout_ends_a_wait_for_input() {
    let mut child = spawn_command(&mut create_command("solve ii --timeout 1ms"));
    let _stdin = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn the_timeout_ends_a_write_to_a_full_pipe_that_standard_error_shares() {
    let (_reader, writer) = std::io::pipe().unwrap();
    let mut command = create_command("table iii --random 200000 --timeout 1ms");
    let mut filler = writer.try_clone().unwrap();
    // The pipe is full however little the command writes before its timeout.
    std::thread::spawn(move || std::io::copy(&mut std::io::repeat(0), &mut filler));
    command.stdout(writer.try_clone().unwrap()).stderr(writer);
    assert_eq!(command.status().unwrap().code(), Some(3));
}

#[cfg(target_os = "linux")]
mod linux {
    use std::{
        io::{self, Write},
        process::{Child, Command},
        time::Duration,
    };

    use crate::process::{ProcessOutput, STONES, create_command, run_command, spawn_command};

    fn run_with_ulimit(ulimit: &str, args: &str, input: &str) -> ProcessOutput {
        let script = format!("ulimit {ulimit} && exec \"$0\" {args}");
        run_command(
            Command::new("sh").args(["-c", &script, STONES]).env("RAYON_NUM_THREADS", "32"),
            input,
        )
    }

    fn read_status_field(child: &Child, key: &str) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
        status
            .lines()
            .find_map(|line| line.strip_prefix(key))?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    }

    /// Runs `stones` to its end. Returns its exit status, its peak resident bytes and its output length.
    fn measure_peak_memory(args: &str, input: &str) -> (Option<i32>, u64, u64) {
        let mut child = spawn_command(&mut create_command(args));
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let mut stdout = child.stdout.take().unwrap();
        let reader = std::thread::spawn(move || io::copy(&mut stdout, &mut io::sink()).unwrap());
        let mut peak_kibibytes = 0;
        while let Some(kibibytes) = read_status_field(&child, "VmHWM:") {
            peak_kibibytes = kibibytes;
            std::thread::sleep(Duration::from_millis(1));
        }
        (child.wait().unwrap().code(), peak_kibibytes << 10, reader.join().unwrap())
    }

    #[test]
    fn the_output_of_a_batch_stays_within_the_memory_limit() {
        // Each line has 1,000 moves of about 40 bytes.
        let game = "heap --take 1000000000000000 --line --json --format lines --max-memory 28M";
        for engine in ["auto", "memoized"] {
            let (status, peak_bytes, length) = measure_peak_memory(
                &format!("solve {game} --engine {engine}"),
                &"1000000000000000000\n".repeat(500),
            );
            assert!(
                status == Some(0) && length > 19_000_000 && peak_bytes < 28_000_000,
                "{status:?} {peak_bytes} {length}"
            );
        }
    }

    #[test]
    fn a_table_streams_its_rows() {
        let (status, peak_bytes, length) =
            measure_peak_memory("table iii --random 400000 --csv", "");
        assert!(
            status == Some(0) && length > 4_000_000 && peak_bytes < 30_000_000,
            "{status:?} {peak_bytes} {length}"
        );
    }

    #[test]
    fn a_comparison_stays_within_the_memory_limit() {
        let (status, peak_bytes, _) = measure_peak_memory(
            "compare two-sided --sizes 150,400 --max-memory 60M --timeout 1s",
            "",
        );
        assert!(
            matches!(status, Some(0 | 3)) && peak_bytes < 60_000_000,
            "{status:?} {peak_bytes}"
        );
    }

    #[test]
    fn a_search_past_a_ulimit_names_it() {
        for (ulimit, name) in [("-d 20000", "(ulimit -d)"), ("-v 50000", "(ulimit -v)")] {
            run_with_ulimit(ulimit, "solve heap --octal 0.77 --misere 200 --engine tabulated", "")
                .assert_failure(3, name);
        }
    }

    #[test]
    fn a_program_name_that_is_truncated_inside_a_character_keeps_the_memory_limit() {
        let directory = tempfile::tempdir().unwrap();
        // The kernel keeps 15 of these 16 bytes.
        let link = directory.path().join("éééééééé");
        std::os::unix::fs::symlink(STONES, &link).unwrap();
        // The size in the message includes the measured size of the process.
        let script = "ulimit -v 200000 && exec \"$0\" solve iii --random 99999999 --threads 1";
        let [expected, actual] = [STONES.as_ref(), link.as_path()].map(|program| {
            let output = run_command(Command::new("sh").args(["-c", script]).arg(program), "");
            output.assert_failure(3, "ulimit -v");
            let needed = output.stderr.split_once(" MiB").unwrap().0.rsplit(' ').next();
            needed.unwrap().parse::<u64>().unwrap()
        });
        assert!(expected.abs_diff(actual) <= 1, "{expected} {actual}");
    }

    #[test]
    fn skipped_text_takes_no_memory_beyond_the_input() {
        let inputs = [
            format!(r#"{{"tags": [{}"a"], "piles": [3]}}"#, r#""a","#.repeat(1_000_000)),
            format!(r#"{{{}"piles": [3]}}"#, r#""a":{},"#.repeat(500_000)),
        ];
        for input in inputs {
            let output = run_with_ulimit("-d 20000", "solve ii --json --threads 1", &input);
            assert_eq!(output.parse_json()[0]["alice"], 3);
        }
    }

    #[test]
    fn the_pool_is_sized_to_the_address_space() {
        for ulimit in ["-v 65536", "-v 131072", "-v 262144"] {
            let output = run_with_ulimit(
                ulimit,
                "solve heap --octal .77 --misere --format lines",
                &"14\n".repeat(100),
            );
            assert_eq!(output.into_stdout().lines().count(), 100);
        }
    }

    #[test]
    fn a_thread_that_cannot_start_is_omitted() {
        // No thread gets a stack of this size.
        let mut command = create_command("solve two-sided --threads 4 --json [1,2,3] [4]");
        assert_eq!(
            run_command(command.env("RUST_MIN_STACK", "1000000000000000"), "").parse_json().len(),
            2
        );
    }

    #[test]
    fn the_thread_count_includes_the_main_thread() {
        for thread_count in [1, 3] {
            let mut child = spawn_command(&mut create_command(&format!(
                "play two-sided --random 99 --threads {thread_count}"
            )));
            io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
            assert_eq!(read_status_field(&child, "Threads:"), Some(thread_count));
            assert!(child.wait().unwrap().success());
        }
    }
}
