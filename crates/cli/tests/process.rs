//! Running a command.

use std::{
    io::Write,
    process::{Child, Command, Stdio},
};

use serde_json::Value;

pub const STONES: &str = env!("CARGO_BIN_EXE_stones");

#[derive(Debug)]
pub struct ProcessOutput {
    /// `None` if a signal ended the process.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl ProcessOutput {
    #[track_caller]
    pub fn assert_failure(&self, status: i32, message: &str) {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "{:?}: {}",
            self.status,
            self.stderr
        );
    }

    #[track_caller]
    pub fn into_stdout(self) -> String {
        assert_eq!((self.status, &self.stderr[..]), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    pub fn parse_json(self) -> Vec<Value> {
        self.into_stdout().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn create_command(args: &str) -> Command {
    let mut command = Command::new(STONES);
    command.args(args.split(' '));
    command
}

pub fn spawn_command(command: &mut Command) -> Child {
    let command = command.env_remove("CLICOLOR_FORCE").stdin(Stdio::piped());
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn run_command(command: &mut Command, input: &str) -> ProcessOutput {
    let mut child = spawn_command(command);
    // The command may fail before it reads its input.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    ProcessOutput { status: output.status.code(), stdout, stderr }
}

pub fn run_stones(args: &str, input: &str) -> ProcessOutput {
    run_command(&mut create_command(args), input)
}

#[track_caller]
pub fn collect_answers(args: &str, input: &str) -> Vec<Value> {
    run_stones(&format!("{args} --json"), input).parse_json()
}

#[track_caller]
pub fn get_answer(args: &str) -> Value {
    collect_answers(args, "").remove(0)
}

/// The text elements of `svg`, which must be well formed.
pub fn list_svg_texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name("text"));
    elements.map(|node| node.text().unwrap_or("").trim().into()).collect()
}
