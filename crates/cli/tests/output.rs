//! Pipes, plots, graphs and completions.

use std::{
    fs,
    io::{BufRead, BufReader},
};

use crate::process::{
    ProcessOutput, create_command, list_svg_texts, run_command, run_stones, spawn_command,
};

/// Runs `args`, whose last flag takes the file of a plot. Returns the output and the SVG.
pub fn draw_plot(args: &str) -> (ProcessOutput, String) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("plot.svg");
    let output = run_command(create_command(args).arg(&path), "");
    assert_eq!(output.status, Some(0), "{output:?}");
    (output, fs::read_to_string(path).unwrap())
}

#[test]
fn the_growth_plot_names_each_engine_and_size() {
    let (_, svg) = draw_plot("compare iii --sizes 12,1200 --engine sweep,tabulated --plot");
    let texts = list_svg_texts(&svg);
    for label in ["sweep", "tabulated", "12", "1,200"] {
        assert!(texts.contains(&label.into()), "{label}: {texts:?}");
    }
}

#[test]
fn the_order_plot_refuses_a_start_with_other_coordinates() {
    let directory = tempfile::tempdir().unwrap();
    let mut command = create_command("compare heap --octal 0.77 7 --after 7:2+3 --plot-order");
    run_command(command.arg(directory.path().join("plot.svg")), "")
        .assert_failure(2, "cannot start at [2 3]");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_failed_write_keeps_the_old_plot() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("plot.svg");
    fs::write(&path, "old").unwrap();
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" table ii --random 30 --plot plot.svg";
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, crate::process::STONES]).current_dir(&directory);
    run_command(&mut command, "").assert_failure(2, "cannot write the plot");
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_replaced_plot_keeps_its_symbolic_link_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let directory = tempfile::tempdir().unwrap();
    let [target, link] = ["target.svg", "link.svg"].map(|name| directory.path().join(name));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    run_command(create_command("table iii 1 2 --plot").arg(&link), "").into_stdout();
    assert!(link.is_symlink() && fs::read_to_string(&target).unwrap().ends_with("</svg>"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_plot_path_is_checked_before_the_work() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("piles.txt"), "1 2").unwrap();
    for (name, cause) in [("piles.txt", ".svg"), ("missing/plot.svg", "cannot write")] {
        let output = run_command(
            create_command("compare iii --sizes 5 --plot").arg(directory.path().join(name)),
            "",
        );
        output.assert_failure(2, cause);
        assert_eq!(output.stdout, "");
    }
    assert_eq!(fs::read_to_string(directory.path().join("piles.txt")).unwrap(), "1 2");
}

#[test]
fn a_plot_is_written_after_standard_output_closes() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("plot.svg");
    let mut child =
        spawn_command(create_command("compare iii --sizes 5,9 --json --plot").arg(&path));
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert!(fs::read_to_string(path).unwrap().contains("</svg>"));
}

#[test]
fn a_closed_pipe_ends_the_command_without_an_error() {
    let mut child = spawn_command(&mut create_command("grundy --take 1,3,4 --up-to 10000000"));
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_graph_uses_the_notation_of_the_game() {
    let dot = run_stones("explain two-sided 2 7 9 --dot --max-states 4", "").into_stdout();
    assert!(dot.contains(r#"0 [label="[2 7 9], take up to 2\nvalue 14", style=dashed];"#), "{dot}");
    assert!(dot.contains(r#"0 -> 1 [label="L1 (+2)", color=gray55];"#), "{dot}");
}

#[test]
fn completions_include_the_flags() {
    assert!(run_stones("completions bash", "").into_stdout().contains("--max-memory"));
}
