//! The subcommands and flags that every game has.

use std::{ffi::OsString, num::NonZero, ops::RangeInclusive, path::PathBuf, time::Duration};

use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand, ValueEnum};

use crate::{
    failure::Failure,
    input::{ReadOptions, parse_number},
    plot::PlotFile,
};

pub const EXIT_STATUS_HELP: &str =
    "Exit status: 0 done, 1 disagreement or flaw, 2 bad usage or input, 3 limit reached.";

#[derive(Subcommand)]
pub enum Action {
    /// Say who wins, by how much, and with which moves
    Solve(SolveArgs),
    /// Run every engine that applies, side by side
    Compare(CompareArgs),
    /// Show why: each move's value, the table, the game graph
    Explain(ExplainArgs),
    /// List every state with its value and a best move, or plot the values
    Table(TableArgs),
    /// Play against the solver: type a move, hint, undo or quit
    Play(PlayArgs),
    /// Test the rules for the mistakes that give wrong answers
    Check {
        /// Print one JSON object a line, one line a game
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct SolveArgs {
    /// Give a whole best line
    #[arg(long)]
    pub line: bool,
    /// Print one JSON object a line, one line a game
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Args)]
pub struct EngineArgs {
    /// An engine that `compare` lists; auto is the best that applies
    #[arg(long = "engine", value_name = "ENGINE", default_value = AUTO_ENGINE)]
    name: String,
}

pub const AUTO_ENGINE: &str = "auto";

impl EngineArgs {
    /// The engine that the user chose, if any.
    pub fn name(&self) -> Option<&str> {
        Some(self.name.as_str()).filter(|&name| name != AUTO_ENGINE)
    }
}

#[derive(Args)]
pub struct CompareArgs {
    /// Compare on games of these sizes, to show how each engine grows
    #[arg(long, value_name = "N,N,…", value_delimiter = ',', value_parser = parse_size)]
    #[arg(conflicts_with_all = ["numbers", "file", "random", "format", "skip_lines"])]
    // clap waives `requires` for a flag that conflicts with a given one, but never for a group.
    #[arg(group = "sizes_group")]
    pub sizes: Vec<u64>,
    /// Draw the growth on log axes
    #[arg(long, value_name = "FILE.svg", requires = "sizes_group")]
    pub plot: Option<PlotFile>,
    /// Draw the order in which the memoized and tabulated engines solve the states
    #[arg(long, value_name = "FILE.svg", conflicts_with = "sizes")]
    pub plot_order: Option<PlotFile>,
    /// Print one JSON object a line, one line a game
    #[arg(long)]
    pub json: bool,
    /// Run only these engines
    #[arg(long, value_name = "ENGINE,…", value_delimiter = ',')]
    pub engine: Vec<String>,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// Print the game graph for Graphviz instead
    // The group is for `requires`, as that of `--sizes` is.
    #[arg(long, group = "dot_group", conflicts_with_all = ["json", "line"])]
    pub dot: bool,
    /// The most states in that graph [default: 200]
    #[arg(long, value_name = "N", requires = "dot_group")]
    pub max_states: Option<NonZero<usize>>,
    #[command(flatten)]
    pub solve: SolveArgs,
}

#[derive(Args)]
pub struct TableArgs {
    /// Print CSV: a column for each coordinate, then the value
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Print one JSON object a line, one line a state
    #[arg(long)]
    pub json: bool,
    /// Keep only the states in which the player to move loses
    #[arg(long)]
    pub losing: bool,
    /// Add each state's Grundy value, and plot those
    #[arg(long)]
    pub grundy: bool,
    /// Draw the table; rows are then printed only with --csv or --json
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PlotFile>,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Args)]
pub struct PlayArgs {
    /// Your side; Alice moves first
    #[arg(long = "as", value_name = "SIDE", default_value = "alice", ignore_case = true)]
    pub side: Side,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Side {
    Alice,
    Bob,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct GameArgs {
    /// The numbers of the game: 2 7 9, 2,7,9 or [2,7,9]
    #[arg(help_heading = None)]
    pub numbers: Vec<String>,
    /// Play these moves first, written as `solve` prints them
    #[arg(long, value_name = "MOVE,…", help_heading = None)]
    pub after: Vec<String>,
    /// Read the numbers from a file; - and the default are standard input
    #[arg(long, conflicts_with = "numbers")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub read_options: ReadOptions,
    /// Use N random numbers
    #[arg(long, value_name = "N", conflicts_with_all = ["numbers", "file", "format", "skip_lines"])]
    pub random: Option<u64>,
    /// The seed for random numbers [default: 0]
    #[arg(long)]
    pub seed: Option<u64>,
    /// The range of random numbers [default: 1..10000]
    #[arg(long, value_name = "LO..HI", value_parser = parse_range)]
    pub values: Option<RangeInclusive<i64>>,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// The most threads to use [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The most memory to use, such as 2G [default: 80% of what is available]
    #[arg(long, value_name = "SIZE")]
    pub max_memory: Option<bytesize::ByteSize>,
    /// Stop after this long, such as 30s [default: none; in compare, 8s for all engines]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
}

fn parse_range(text: &str) -> Result<RangeInclusive<i64>, &'static str> {
    let parse_bound = |text: &str| parse_number(text.trim().trim_start_matches('=')).ok();
    match text.split_once("..").and_then(|(low, high)| parse_bound(low).zip(parse_bound(high))) {
        Some((low, high)) if low <= high => Ok(low..=high),
        Some(_) => Err("the range is empty; write its lower bound first"),
        None => Err("expected a range of whole numbers, such as -1000..1000"),
    }
}

fn parse_size(text: &str) -> Result<u64, String> {
    let number = parse_number(text.trim()).map_err(|problem| format!("it {problem}"))?;
    number.try_into().map_err(|_| "a size cannot be negative".into())
}

fn parse_duration(text: &str) -> Result<Duration, String> {
    // humantime panics on a sum of exactly 2^64 seconds, which takes more digits than this to write.
    const MAX_DIGIT_COUNT: usize = 15;
    if text.bytes().filter(u8::is_ascii_digit).count() > MAX_DIGIT_COUNT {
        return Err(format!("the duration is too large: it has over {MAX_DIGIT_COUNT} digits"));
    }
    if text.contains('M') {
        return Err("M would mean months; write m for minutes, or ms for milliseconds".into());
    }
    // Only a number without any unit is in seconds: the 30 of `1h30` may mean minutes.
    let unit = if text.trim().parse::<f64>().is_ok() { "s" } else { "" };
    humantime::parse_duration(&format!("{text}{unit}")).map_err(|error| error.to_string())
}

/// Adds the subcommands to `command`. `add_rules` adds a program's own arguments to each.
pub fn add_actions(command: Command, add_rules: fn(Command) -> Command) -> Command {
    Action::augment_subcommands(command)
        .mut_subcommands(|subcommand| GameArgs::augment_args(add_rules(subcommand)))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(100)
}

/// Parses `arguments` and calls `run`, or prints help or a usage error. Returns the exit status.
pub fn run_with_arguments(
    command: Command,
    arguments: Vec<OsString>,
    run: &dyn Fn(&ArgMatches) -> Result<u8, Failure>,
) -> u8 {
    // No flag starts with a digit, so `-1,-2` is a value. A leading space tells clap so.
    let escape_negative = |argument: OsString| match argument.as_encoded_bytes() {
        // Unless it ends like a file name, which the space would change.
        bytes @ [b'-', b'0'..=b'9', ..] if !bytes.last().is_some_and(u8::is_ascii_alphabetic) => {
            format!(" {}", argument.display()).into()
        }
        _ => argument,
    };
    match command.try_get_matches_from(arguments.into_iter().map(escape_negative)) {
        Ok(matches) => run(&matches).unwrap_or_else(Failure::report_error),
        Err(error) => {
            // If the stream is closed, only the status can report the result.
            _ = error.print();
            error.exit_code() as u8
        }
    }
}

/// The arguments of type `T` of the subcommand in `matches`.
pub fn extract_args<T: FromArgMatches>(matches: &ArgMatches) -> Result<T, Failure> {
    let matches = matches.subcommand().map_or(matches, |(_, matches)| matches);
    T::from_arg_matches(matches).map_err(Failure::from_usage)
}
