//! The `stones` command and `run_cli`, as a user runs them.

mod embed;
mod grundy;
mod limits;
mod output;
mod process;
mod solve;
mod table;

#[test]
fn the_transcripts_match() {
    trycmd::TestCases::new()
        .case("README.md")
        .case("docs/*.md")
        .case("crates/cli/tests/transcripts/*");
}
