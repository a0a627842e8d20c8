//! The `stones` command.

fn main() -> std::process::ExitCode {
    stones::run_stones()
}
