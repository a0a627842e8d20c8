//! Measures every figure in docs/performance.md and writes it there.
//!
//! With the name of a section as its argument, it only prints that section. Further arguments select
//! the rows of `suite` and `textbook` whose names contain them.

mod built_in;
mod command;
mod process;
mod specialists;
mod suite;
#[path = "../../textbook.rs"]
#[allow(dead_code, reason = "the criterion benchmarks use the other baselines")]
mod textbook;
mod timing;

use std::fs;

use process::{get_root, run_program, run_stones};
use timing::format_table;

/// Measures one section of the page, and returns it as Markdown.
type Section = fn() -> String;

const SECTIONS: [(&str, Section); 6] = [
    ("hardware", describe_hardware),
    ("suite", suite::measure_suite),
    ("textbook", built_in::measure_against_textbook),
    ("c", built_in::measure_against_c),
    ("specialists", specialists::measure_specialists),
    ("command", command::measure_command),
];

/// The rows that the README repeats, by the start of their names.
const HEADLINE_ROWS: [&str; 9] = [
    "Wythoff",
    "Stone Game II with",
    "Cat and Mouse",
    "Dots-and-Boxes",
    "Domineering",
    "Left takes",
    "II, 3,000",
    "III, 10^7",
    "Two-sided",
];

fn main() {
    if let Some(selected) = std::env::args().nth(1).filter(|argument| argument != "--bench") {
        let (_, measure) =
            SECTIONS.iter().find(|(name, _)| *name == selected).expect("a section's name");
        return println!("{}", measure());
    }
    let mut page = String::new();
    for (name, measure) in SECTIONS {
        let text = measure();
        println!("{text}");
        replace_section("docs/performance.md", name, &text);
        page += &text;
    }
    replace_section("README.md", "headline", &format_headline(&page));
    run_stones(
        "compare ii --sizes 30,100,300,1000,3000,10000,30000 --timeout 2s --plot docs/growth.svg",
    );
}

fn format_headline(page: &str) -> String {
    let format_row = |prefix: &str| {
        let line = page
            .lines()
            .find(|line| line.starts_with(&format!("| {prefix}")))
            .expect("a row's name");
        match line.trim_matches(['|', ' ']).split(" | ").collect::<Vec<_>>()[..] {
            [name, form, time, _, ratio, _, _] => format!("{name} | {form} | {time} | {ratio}"),
            [name, time, ratio, ..] => format!("Stone Game {name} | built in | {time} | {ratio}")
                .replace("Stone Game Two", "Two"),
            _ => unreachable!("{line} is in neither table"),
        }
    };
    format_table("Game | Form | Hand-written DP | Speed ratio", HEADLINE_ROWS.map(format_row))
}

/// Replaces the text between the markers of `section` in `file`.
fn replace_section(file: &str, section: &str, text: &str) {
    let (path, marker) = (get_root().join(file), format!("<!-- {section} -->\n"));
    let page = fs::read_to_string(&path).unwrap();
    let (before, rest) = page.split_once(&marker).expect("the section's marker");
    let after = &rest[rest.find("<!-- end -->").expect("the section's end")..];
    fs::write(path, format!("{before}{marker}{text}{after}")).unwrap();
}

fn describe_hardware() -> String {
    let system = sysinfo::System::new_all().unwrap();
    let (cpu, core_count) = (system.cpus()[0].brand(), system.cpus().len());
    let memory = minimax_core::Bytes(system.total_memory());
    let compiler = run_program("rustc", "--version", None).output;
    let compiler = compiler.split(" (").next().unwrap();
    let vectors = format!("{:?}", stone_games::Sweep::default());
    let vectors = vectors.split("level: ").nth(1).unwrap().split('(').next().unwrap();
    format!(
        "{cpu}, {core_count} cores, {vectors} vectors, {memory}; {}; {compiler}.\n",
        std::env::consts::OS
    )
}
