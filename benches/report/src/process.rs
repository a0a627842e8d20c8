//! Running programs.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Once,
    time::Instant,
};

use minimax_core::Bytes;

use crate::timing::measure_medians;

/// Where the report keeps its inputs and the C program, from the repository's root.
pub const SCRATCH_DIRECTORY: &str = "target/report";

pub fn get_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub struct Run {
    pub output: String,
    pub seconds: f64,
    pub peak: Bytes,
}

/// Runs `program` at the repository's root under GNU time, with a file as its standard input.
pub fn run_program(program: &str, args: &str, input: Option<&str>) -> Run {
    fs::create_dir_all(get_root().join(SCRATCH_DIRECTORY)).unwrap();
    let (output, peak) = (
        get_root().join(SCRATCH_DIRECTORY).join("output"),
        get_root().join(SCRATCH_DIRECTORY).join("peak"),
    );
    let stdin =
        input.map_or(Stdio::null(), |file| File::open(get_root().join(file)).unwrap().into());
    let mut command = Command::new("time");
    command.args(["-f", "%M", "-o"]).arg(&peak).arg(program).args(args.split(' '));
    command.current_dir(get_root()).stdin(stdin).stdout(File::create(&output).unwrap());
    let start = Instant::now();
    assert!(command.status().expect("GNU time").success(), "{program} {args}");
    let seconds = start.elapsed().as_secs_f64();
    let kibibytes: u64 = fs::read_to_string(peak).unwrap().trim().parse().unwrap();
    Run { output: fs::read_to_string(output).unwrap(), seconds, peak: Bytes(kibibytes << 10) }
}

/// As [`run_program`], with the median time.
pub fn repeat_program(program: &str, args: &str, input: Option<&str>) -> Run {
    let mut last = None;
    let [seconds] =
        measure_medians([&mut || last.insert(run_program(program, args, input)).seconds]);
    Run { seconds, ..last.unwrap() }
}

pub fn run_stones(args: &str) -> Run {
    build_programs();
    repeat_program("target/release/stones", args, None)
}

fn build_programs() {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        run_program(env!("CARGO"), "build --release --locked --target-dir target", None);
        run_program(
            "cc",
            &format!("-O2 benches/report/textbook.c -o {SCRATCH_DIRECTORY}/textbook"),
            None,
        );
    });
}

/// Saves `games`, one to a line, and returns the file's path.
pub fn save_games<'a>(games: impl IntoIterator<Item = &'a [i64]>) -> String {
    build_programs();
    let format_line =
        |piles: &[i64]| piles.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n";
    let path = format!("{SCRATCH_DIRECTORY}/piles");
    fs::write(get_root().join(&path), games.into_iter().map(format_line).collect::<String>())
        .unwrap();
    path
}

/// The answer and the seconds that a program prints for a job on a file.
pub fn run_timed_program(program: &str, job: &str, file: &str) -> (i64, f64) {
    let output = run_program(program, job, Some(file)).output;
    let (value, seconds) = output.trim().split_once(' ').unwrap();
    (value.parse().unwrap(), seconds.parse().unwrap())
}

pub fn run_c_program(job: &str, file: &str) -> (i64, f64) {
    run_timed_program(&format!("{SCRATCH_DIRECTORY}/textbook"), job, file)
}
