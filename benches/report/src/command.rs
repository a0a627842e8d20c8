//! The whole `stones` process on large inputs.

use crate::{
    process::{run_c_program, run_program, run_stones, save_games},
    timing::{format_ratio, format_seconds, format_table, generate_piles, measure_medians},
};

pub fn measure_command() -> String {
    let measure_job = |name: &str, arguments: &str| {
        let run = run_stones(&format!("{arguments} --json"));
        format!("{name} | {} | {}", format_seconds(run.seconds), run.peak)
    };
    let jobs = [
        "solve ii --random 100000",
        "solve ii --random 30000 --line",
        "solve two-sided --random 2000",
        "solve iii --random 100000000",
        "solve row --take 1 --from either --random 100000000",
        "solve row --take any --from either --random 40000 --line",
        "solve row --take 1..2M --from both --random 150",
        "solve heap --take squares 1000000",
        "solve heap --octal 0.77 --misere 50",
    ];
    let mut rows: Vec<_> = jobs.iter().map(|job| measure_job(&format!("`{job}`"), job)).collect();

    let file = save_games(generate_piles(100_000 * 30, 1..=10_000).chunks(30));
    rows.push(measure_job(
        "100,000 games of `ii` on 30 piles",
        &format!("solve ii --format lines --file {file}"),
    ));

    let file = save_games([&generate_piles(10_000_000, -1000..=1000)[..]]);
    let job = format!("solve iii --file {file}");
    rows.push(measure_job("`solve iii` on a file of 10^7 values", &job));
    let [scanf_seconds, seconds] =
        measure_medians([&mut || run_c_program("scanf", &file).1, &mut || {
            run_program("target/release/stones", &format!("{job} --json"), None).seconds
        }]);
    let ratio = format_ratio(scanf_seconds / seconds);
    format_table("Job | Time | Peak memory", rows)
        + &format!("\nThe last job is {ratio} as fast as C's `scanf` takes to read the file.\n")
}
