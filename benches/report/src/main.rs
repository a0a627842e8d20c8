//! Measures every figure in docs/performance.md and writes it there.
//!
//! With the name of a section as its argument, it measures only that section. Further arguments select
//! the rows of `python`, `suite` and `textbook` whose names contain them, which are then only printed.

mod built_in;
mod command;
mod process;
mod python;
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

const SECTIONS: [(&str, Section); 7] = [
    ("hardware", describe_hardware),
    ("python", python::measure_python),
    ("suite", suite::measure_suite),
    ("textbook", built_in::measure_against_textbook),
    ("c", built_in::measure_against_c),
    ("specialists", specialists::measure_specialists),
    ("command", command::measure_command),
];

fn main() {
    let arguments: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let is_selected =
        |(name, _): &(&str, Section)| arguments.first().is_none_or(|selected| selected == name);
    assert!(SECTIONS.iter().any(is_selected), "expected the name of a section; got {arguments:?}");
    for (name, measure) in SECTIONS.into_iter().filter(is_selected) {
        let text = measure();
        println!("{text}");
        if arguments.len() < 2 {
            replace_section("docs/performance.md", name, &text);
        }
    }
    if arguments.len() < 2 {
        let page = fs::read_to_string(get_root().join("docs/performance.md")).unwrap();
        replace_section("README.md", "engines", &format_engine_rows(&page));
        replace_section("README.md", "headline", &format_headline(&page));
    }
    if arguments.is_empty() {
        run_stones(
            "compare ii --sizes 30,100,300,1000,3000,10000,30000 --timeout 2s --plot docs/growth.svg",
        );
    }
}

/// The cells of each row of `section` in `page`.
fn list_rows<'a>(page: &'a str, section: &str) -> Vec<Vec<&'a str>> {
    let (_, text) =
        page.split_once(&format!("<!-- {section} -->\n")).expect("the section's marker");
    let lines = text.lines().skip(2).take_while(|line| line.starts_with('|'));
    lines.map(|line| line.trim_matches(['|', ' ']).split(" | ").collect()).collect()
}

/// The three stone games at full size, on each engine.
fn format_engine_rows(page: &str) -> String {
    let is_shown = |row: &Vec<&str>| {
        ["II, 3,000", "III, 10^7", "Two-sided"].iter().any(|name| row[0].starts_with(name))
    };
    let rows = list_rows(page, "textbook").into_iter().filter(is_shown);
    format_table(
        "Stone Game | Hand-written DP | memoized | tabulated | sweep",
        rows.map(|row| [0, 1, 5, 3, 2].map(|column| row[column]).join(" | ")),
    )
}

/// A label, the rows of a section, the column of their ratio, and which of them belong.
type Form<'a> = (&'a str, &'a [Vec<&'a str>], usize, fn(&[&str]) -> bool);

/// For each form of game, the rows of the report with the highest and the lowest ratio.
fn format_headline(page: &str) -> String {
    let (python, suite) = (list_rows(page, "python"), list_rows(page, "suite"));
    let parse_ratio = |text: &str| text.trim_end_matches('×').parse::<f64>().unwrap();
    let format_row = |(label, rows, ratio_column, is_member): Form| {
        let mut rows: Vec<_> = rows.iter().filter(|row| is_member(row)).collect();
        rows.sort_by(|left, right| {
            parse_ratio(right[ratio_column]).total_cmp(&parse_ratio(left[ratio_column]))
        });
        let cells = [rows.first(), rows.last()]
            .map(|row| row.map_or("-".into(), |row| format!("{} ({})", row[ratio_column], row[0])));
        format!("{label} | {}", cells.join(" | "))
    };
    let forms: [Form; 7] = [
        ("Python, compiled, against `functools.cache`", &python, 5, |row| {
            row[1] == "compiled" && row[2] == "`functools.cache`"
        }),
        ("Python, compiled, against a DP in Rust or Numba", &python, 5, |row| {
            row[2].contains("plain DP") || row[2].contains("Numba")
        }),
        ("Python, called, against `functools.cache`", &python, 5, |row| row[1] == "called"),
        ("Rust ranges, against a DP in Rust", &suite, 4, |row| row[1] == "ranges"),
        ("Rust closure, against a DP in Rust", &suite, 4, |row| row[1].starts_with("closure")),
        ("Rust cycles, against a DP in Rust", &suite, 4, |row| row[1].starts_with("cycles")),
        ("Rust components, against a DP in Rust", &suite, 4, |row| {
            row[1].starts_with("components")
        }),
    ];
    format_table("Form | Best | Worst", forms.map(format_row))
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
