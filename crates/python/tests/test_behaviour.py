"""Errors, limits, signals and threads, as Python's users expect them."""

import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from xml.etree import ElementTree

import numpy
import pytest
import token_on_board

from stones import FlawError, Game, GameError, ImpartialGame, ScoredGame, check, compare, solve_game

both_modes = pytest.mark.parametrize("should_compile", [True, False])


def take_up_to_three(heap):
    return range(max(heap - 3, 0), heap)


def grow_tree(node):
    return [2 * node, 2 * node + 1]


def loop_for_ever(heap):
    while heap == 5:
        pass
    return range(heap)


@both_modes
def test_no_game_is_too_deep(should_compile):
    assert solve_game(Game(400_000, take_up_to_three), compile=should_compile).value == -1


@both_modes
@pytest.mark.parametrize(
    ("game", "message"),
    [
        (Game([1], take_up_to_three), "hashable state"),
        (Game(1, lambda heap: [[0]]), "hashable state"),
        (Game(1, lambda heap: None), "iterable"),
        (Game(1, lambda a, b: []), "tuple as the state"),
        (ScoredGame(1, lambda heap: [(0, 1.5)]), "integer as the gain; got 1.5"),
        (ScoredGame(1, lambda heap: [0]), r"\(successor, gain\)"),
        (ScoredGame(0, lambda heap: [], terminal_payoff=lambda heap: "1"), "terminal payoff"),
        (ImpartialGame([2], take_up_to_three), "collection of parts"),
        (ImpartialGame([2], lambda heap: [None]), "collection of parts"),
        (Game((1, 2), lambda a, b: [], max_state=5), "max_state"),
    ],
)
def test_a_value_of_the_wrong_type_says_what_was_expected(game, message, should_compile):
    with pytest.raises(TypeError, match=f"expected.*{message}"):
        solve_game(game, compile=should_compile)


@both_modes
def test_numpy_integers_are_integers(should_compile):
    gains = numpy.array([0, 4, 9])
    game = ScoredGame(numpy.int64(2), lambda heap: [(heap - 1, gains[heap])] if heap else [])
    solution = solve_game(game, compile=should_compile)
    assert (solution.value, solution.value_at(numpy.int32(1))) == (5, 4)


def test_a_gain_beyond_64_bits_is_an_overflow():
    with pytest.raises(OverflowError):
        solve_game(ScoredGame(1, lambda heap: [(0, 2**63)] if heap else []))


@both_modes
def test_limits_raise_the_standard_exceptions(should_compile):
    with pytest.raises(TimeoutError):
        solve_game(Game(1, grow_tree), timeout=0.05, compile=should_compile)
    with pytest.raises(MemoryError):
        solve_game(Game(1, lambda heap: [heap + 1]), max_memory=20e6, compile=should_compile)


def test_a_timeout_reaches_into_a_native_loop():
    with pytest.raises(TimeoutError):
        solve_game(Game(9, loop_for_ever), timeout=0.05, engine="memoized")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports the process's memory")
def test_objects_count_towards_the_default_memory_limit():
    script = """
import resource, stones
resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))
try:
    stones.solve_game(stones.Game("0", lambda text: [str(int(text[:9]) + 1).ljust(9999)]))
except stones.MemoryLimitError:
    print("refused")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "refused\n"


@both_modes
@pytest.mark.parametrize("moves", [loop_for_ever, lambda heap: grow_tree(heap) if heap > 4 else []])
def test_a_solution_stays_right_after_an_interrupt(moves, should_compile):
    solution = solve_game(Game(3, moves), compile=should_compile)
    expected = solve_game(Game(4, moves)).value
    old_handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            solution.value_at(5)
    finally:
        signal.signal(signal.SIGALRM, old_handler)
    assert solution.value_at(4) == expected


def test_rules_may_solve_other_games_but_not_query_their_own_solution():
    def moves(heap):
        if heap > 9:
            solution.value_at(1)
        return [rest for rest in range(heap) if solve_game(Game(rest, take_up_to_three)).value < 0]

    solution = solve_game(Game(6, moves))
    assert solution.best_moves() == [0]
    with pytest.raises(RuntimeError, match="cannot query"):
        solution.value_at(10)


def solve_board(size):
    return solve_game(token_on_board.make_game(["+-+" * size] * 600), threads=2).value


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forks_do_not_deadlock():
    sizes = [200, 201, 202, 203]
    expected = list(map(solve_board, sizes))
    shared = solve_game(Game(0, take_up_to_three), compile=False)
    with ThreadPoolExecutor(4) as executor:
        assert list(executor.map(solve_board, sizes)) == expected
        assert list(executor.map(shared.value_at, range(0, 200_000, 25_000))) == [-1] * 8
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(solve_board, sizes).get(120) == expected


def test_check_finds_unsteady_rules_and_a_field_outside_the_key():
    counter = iter(range(10**6))
    with pytest.raises(FlawError) as caught:
        check(ScoredGame(1, lambda heap: [(0, next(counter))] if heap else []))
    assert caught.value.flaw == "Unsteady"

    @dataclass(frozen=True)
    class State:
        heap: int
        last: int = field(compare=False)

    def moves(state):
        takes = [take for take in (1, 2, 3) if take <= state.heap and take != state.last]
        return [State(state.heap - take, take) for take in takes]

    with pytest.raises(FlawError, match="plays differently") as caught:
        check(Game(State(6, 0), moves))
    assert caught.value.flaw == "IncompleteKey"


def test_judging_and_extending_take_moves_as_they_are_returned():
    solution = solve_game(Game(6, take_up_to_three))
    assert solution.judge([5, 4]) == [("first", 5, -1, 2, 4, 5), ("second", 4, 1, 0, None, 4)]
    assert solution.extend([5], limit=1).moves == [5, 4]
    with pytest.raises(GameError, match="move 1, 2, is not legal at 6"):
        solution.judge([2])
    kayles = solve_game(ImpartialGame([3], lambda row: [(k, row - 1 - k) for k in range(row)]))
    assert kayles.judge(kayles.best_moves()[:1])[0].loss == 0


@both_modes
def test_a_successor_of_several_scored_moves_names_the_best(should_compile):
    def moves(heap):
        if heap:
            yield heap - 1, 1
            yield heap - 1, 5
            yield heap - 1, 2

    solution = solve_game(ScoredGame(1, moves), compile=should_compile)
    assert solution.judge([0]) == [("first", 0, 5, 0, None, 0)]
    assert solution.extend([0]).totals == (5, 0)


@pytest.mark.parametrize("engine", ["tabulated", "memoized", "alpha-beta"])
def test_a_game_with_ranges_accepts_each_general_engine(engine):
    def moves(heap):
        yield from range(max(heap - 3, 0), heap)

    solution = solve_game(Game(8, moves), engine=engine)
    assert solution.value == -1
    assert solution.engine_name.startswith(engine)


def test_an_argument_of_the_wrong_type_says_what_was_expected():
    game = ImpartialGame([3], lambda row: [[part] for part in range(row)])
    with pytest.raises(TypeError, match=r"collection of components, such as \[3\]"):
        solve_game(game).get_grundy_value(3)
    with pytest.raises(TypeError, match="max_memory in bytes"):
        solve_game(game, max_memory="2G")


def test_an_array_is_masked_where_play_does_not_reach():
    array = solve_game(Game(4, lambda heap: [heap - 2] if heap else [])).to_numpy()
    assert array.tolist() == [-1, None, 1, None, -1]
    with pytest.raises(GameError, match="integers"):
        solve_game(Game("a", lambda text: [])).to_numpy()


def test_text_in_a_notebook_stays_text():
    text = "</td><script>&"
    game = Game((2, text), lambda heap, label: [(heap - 1, label)] if heap else [])
    solution = solve_game(game)
    pages = [result._repr_html_() for result in (solution, solution.line(), compare(game))]
    for page in [*pages, solution.plot()._repr_svg_()]:
        assert "<script" not in page
        assert text in "".join(ElementTree.fromstring(f"<body>{page}</body>").itertext())
