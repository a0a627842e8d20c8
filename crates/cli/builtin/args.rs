//! The arguments that only `stones` has.

use clap::{
    Args, Command, Subcommand, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use stone_games::{Ends, Next, Octal, Scoring, SetupError, VectorRule};

use crate::{
    args::{EXIT_STATUS_HELP, LimitArgs, add_actions},
    failure::Failure,
    plot::PlotFile,
    text::quote_text,
};

const EXAMPLES: [&str; 21] = [
    "solve ii 2 7 9 4 4",
    "solve iii --file piles.txt --json",
    "solve row --take 1 --from either 4 7 2 9 5 2",
    "solve heap --take any 3 4 5",
    "solve vector --move k,0 --move 0,k --move k,k 3 5",
    "compare ii --random 1000",
    "compare two-sided --sizes 30,100,300 --plot growth.svg",
    "compare ii --random 24 --plot-order order.svg",
    "explain iii 1 2 3 7 --after 1",
    "explain heap --octal 0.77 5 --dot | dot -Tsvg > graph.svg",
    "table heap --take 1,3,4 30",
    "table vector --move k,0 --move 0,k --move k,k 1000 1000 --losing --csv",
    "table vector --move k,0 --move 0,k --move k,k 100 100 --grundy --plot grundy.svg",
    "table ii --random 200 --plot table.svg",
    "play two-sided --random 12",
    "play heap --take any 3 4 5 --as bob",
    "check row --take 1..2M --next last 2 7 9 4 4",
    "grundy --octal 0.77",
    "grundy --take 1,3,4 --up-to 200",
    "grundy --take primes --up-to 100000 --csv",
    "completions bash > stones.bash",
];

fn list_examples(subcommand: &Command) -> impl Iterator<Item = String> {
    let examples = EXAMPLES.iter().filter(|example| example.starts_with(subcommand.get_name()));
    examples.map(|example| format!("\n  stones {example}"))
}

pub fn define_command() -> Command {
    let command = add_actions(Command::new("stones"), RuleArgs::augment_args);
    let command = ExtraAction::augment_subcommands(command).mut_subcommands(|subcommand| {
        let examples: String = list_examples(&subcommand).collect();
        subcommand.after_help(format!("Examples:{examples}"))
    });
    let examples: String = command
        .get_subcommands()
        .flat_map(|subcommand| list_examples(subcommand).take(1))
        .collect();
    command
        .version(env!("CARGO_PKG_VERSION"))
        .about("Solve take-away games exactly: who wins, by how much, and why")
        .after_help(format!("Examples:{examples}\n\n{EXIT_STATUS_HELP}"))
}

#[derive(Subcommand)]
pub enum ExtraAction {
    /// List a heap game's Grundy values and their period
    Grundy(GrundyArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct GrundyArgs {
    /// How many stones a move takes: 1..3, 1,3,4, any, squares or primes
    #[arg(long)]
    pub take: Option<String>,
    /// An octal game, such as 0.77
    #[arg(long, value_name = "CODE", conflicts_with = "take")]
    pub octal: Option<Octal>,
    /// The largest heap
    #[arg(long, value_name = "N", default_value_t = 1000)]
    pub up_to: u64,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Print CSV: each heap and its value
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Draw the values; they are then printed only with --csv or --json
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PlotFile>,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Rules of row, heap and vector")]
pub struct RuleArgs {
    /// The game
    #[arg(value_name = "GAME", ignore_case = true, help_heading = None)]
    pub kind: GameKind,
    /// How many a move takes: 1..3, 1,3,4 or any; on a row also 1..2M; on heaps also squares or primes
    #[arg(long)]
    pub take: Option<String>,
    /// Row: where piles are taken [default: front]
    #[arg(long, value_name = "ENDS")]
    #[arg(value_parser = make_enum_parser([("front", Ends::Front), ("either", Ends::Either), ("both", Ends::Both)]))]
    pub from: Option<Ends>,
    /// Row: whether M becomes max(M, X) or X after taking X [default: max]
    #[arg(long, value_parser = make_enum_parser([("max", Next::Max), ("last", Next::Last)]))]
    pub next: Option<Next>,
    /// Row: M for the first move [default: 1]
    #[arg(long, value_name = "M")]
    pub start_m: Option<usize>,
    /// Row: whether the mover scores what is taken or what remains [default: taken]
    #[arg(long, value_parser = make_enum_parser([("taken", Scoring::Taken), ("rest", Scoring::Rest)]))]
    pub score: Option<Scoring>,
    /// Heap: an octal game, such as 0.77
    #[arg(long, value_name = "CODE", conflicts_with = "take")]
    pub octal: Option<Octal>,
    /// Vector: a move; 1,2 takes exactly that from two heaps, and k,2k any multiple of it
    #[arg(long = "move", value_name = "VECTOR")]
    pub moves: Vec<VectorRule>,
    /// Heap and vector: whoever cannot move wins
    #[arg(long)]
    pub misere: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum GameKind {
    /// Stone Game II: take 1 to 2M piles from the front; M grows to the largest take
    Ii,
    /// Stone Game III: take 1, 2 or 3 piles from the front; random piles are in -1000..1000
    Iii,
    /// As ii, from either end
    TwoSided,
    /// A row of piles under your rules
    Row,
    /// Heaps under your rule; whoever cannot move loses
    Heap,
    /// One to four heaps, from which a move takes a vector; whoever cannot move loses
    Vector,
}

/// A parser for an enum of another crate, which cannot derive `ValueEnum`.
fn make_enum_parser<T: Copy + Send + Sync + 'static, const N: usize>(
    variants: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(variants.map(|(name, _)| name)).try_map(move |text| {
        variants.iter().find(|(name, _)| *name == text).map(|&(_, value)| value).ok_or("unknown")
    })
}

/// Converts an error to a failure that names `flag`.
pub fn attribute_error(flag: &str) -> impl Fn(SetupError) -> Failure {
    move |error| Failure::from_usage(error).add_context(flag)
}

pub fn parse_take<T: std::str::FromStr<Err = SetupError>>(take: &str) -> Result<T, Failure> {
    take.parse().map_err(attribute_error(&format!("--take {}", quote_text(take.trim()))))
}
