//! The `stones` command.

fn main() -> std::process::ExitCode {
    stones::embed::run_stones(std::env::args_os().collect()).into()
}
