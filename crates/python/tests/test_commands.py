"""The installed command, `run_cli`, and the code of the manual."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import ROOT


def run_example(name, arguments, text=""):
    command = [sys.executable, ROOT / "examples" / name, *arguments.split()]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)


def test_an_ambiguous_move_lists_its_matches_with_their_gains():
    script = """from stones import ScoredGame, run_cli
run_cli(lambda start: ScoredGame(start, lambda n: [(0, 1), (n - 1, 2), (0, 5)] * (n > 0)))"""
    command = [sys.executable, "-c", script, "explain", "3", "--after", "0"]
    stderr = subprocess.run(command, capture_output=True, text=True, timeout=120).stderr
    assert "choose one by number: #1 (gain 1), #3 (gain 5)" in stderr


def test_the_package_installs_the_command():
    command = [Path(sys.executable).parent / "stones", *"solve ii 2 7 9 4 4 --json".split()]
    assert json.loads(subprocess.check_output(command))["alice"] == 10


@pytest.mark.parametrize(
    ("arguments", "text", "expected"),
    [
        ("solve 0 2 7 9 4 4", "", "Bob wins by 6"),
        ("solve --format lines", "0 1 2\n9 1 2\n", "2: Bob wins by 1"),
        ("explain 0 2 7 9 4 4", "", "(2, 2)"),
        ("compare 0 2 7 9 4 4", "", "engines agree"),
        ("table 0 2 7 --csv", "", "i,m,value\n0,1,9\n"),
        ("play 0 2 7", "(2, 2)\n", "Alice wins by 9"),
        ("check 0 2 7", "", "no flaw in 4 states"),
    ],
)
def test_a_game_gets_every_subcommand(arguments, text, expected):
    result = run_example("stone_game_fee.py", arguments, text)
    assert result.returncode == 0 and expected in result.stdout, result


def test_a_table_has_grundy_values():
    result = run_example("take_a_prime.py", "table 67 --grundy --csv")
    lines = result.stdout.splitlines()
    assert (lines[0], lines[-1]) == ("heap,value,grundy", "67,1,10")


def test_bad_input_is_a_usage_error():
    result = run_example("take_a_prime.py", "solve 1 2")
    assert result.returncode == 2 and "expected the numbers (size); got 2" in result.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_code_of_the_manual_runs(page, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert any("assert" in block for block in blocks)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.py").write_text("\n".join(blocks), "utf-8")
    runpy.run_path(str(tmp_path / "page.py"), run_name="page")
