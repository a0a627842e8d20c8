"""Compiling changes only the speed."""

import pytest
import stone_game_fee

from stones import CycleError, Game, ScoredGame, compare, solve_game


def list_wythoff_moves(a, b):
    for x in range(1, a + 1):
        yield a - x, b
    for x in range(1, b + 1):
        yield a, b - x
    for x in range(1, min(a, b) + 1):
        yield a - x, b - x


def assert_same_results(game):
    compiled, called = solve_game(game), solve_game(game, compile=False)
    assert compiled.is_compiled, compiled
    assert (compiled.value, compiled.best_moves()) == (called.value, called.best_moves())
    assert list(compiled.iter_best_moves()) == list(called.iter_best_moves())
    return compiled


def test_ranges_make_the_work_proportional_to_the_states():
    piles = [index * index % 1009 for index in range(600)]
    for game in (stone_game_fee.make_game(7, *piles), Game((300, 400), list_wythoff_moves)):
        solution = solve_game(game)
        assert solution.engine_name == "range-query"
        # The states include those of a table that proved too small.
        assert solution.stats.states < 601 * 601
        assert solution.stats.moves < 4 * solution.stats.states


def test_a_table_has_the_reachable_states_or_those_up_to_max_state():
    solution = assert_same_results(stone_game_fee.make_game(3, *range(70)))
    assert (0, 2) not in dict(solution.iter_values())
    solution = assert_same_results(Game((3, 4), list_wythoff_moves, max_state=(7, 7)))
    losing_states = [(0, 0), (1, 2), (2, 1), (3, 5), (4, 7), (5, 3), (7, 4)]
    assert list(solution.iter_losing_states()) == losing_states
    assert solution.to_numpy(grundy=True)[3, 3] == 6


def test_a_query_beyond_the_table_grows_it():
    solution = solve_game(Game((5, 5), list_wythoff_moves))
    assert solution.value_at((986, 609)) == -1
    assert solution.stats.moves < 10**7
    assert len(list(solution.iter_values())) == 36


def test_integers_beyond_64_bits_are_exact():
    def moves(number, steps):
        if steps > 0:
            yield (number * 1_000_003, steps - 1), number % 10
            yield (number // -7, steps - 1), 1

    solution = assert_same_results(ScoredGame((2**40, 7), moves))
    assert max(state for state, _ in solution.iter_values())[0] == 2**40 * 1_000_003**7


def test_an_exception_has_the_traceback_of_the_function():
    def moves(heap):
        if heap > 0:
            yield heap - 1, 100 // (heap - 3)

    with pytest.raises(ZeroDivisionError) as caught:
        solve_game(ScoredGame(9, moves))
    assert caught.traceback[-1].name == "moves"
    assert caught.value.__notes__ == ["in the rules, at the state 3"]


def test_a_failure_or_an_endless_loop_on_an_unreachable_cell_is_invisible():
    def moves(heap):
        while heap % 4 == 1:
            pass
        if heap > 0:
            yield heap - 2, 6 // (heap % 4 - 3)

    assert assert_same_results(ScoredGame(60, moves)).engine_name == "tabulated"


def test_a_cycle_is_an_error_that_names_the_option():
    with pytest.raises(CycleError, match="cycles=True"):
        solve_game(Game(5, lambda heap: [(heap + 1) % 7]))


def test_a_sparse_game_is_searched():
    def moves(a, b, c, d):
        if a >= 50 and c >= 70:
            yield a - 50, b + 49, c, d
            yield a, b, c - 70, d + 71

    solution = assert_same_results(Game((500, 0, 700, 0), moves))
    assert solution.stats.bytes < 1 << 20


def test_bools_stay_bools():
    def moves(heap, is_left):
        return [(heap - take, not is_left) for take in (1 if is_left else 2, 3) if take <= heap]

    assert repr(assert_same_results(Game((3, True), moves)).line().end) == "(0, False)"


def test_captured_data_is_read_at_each_solve():
    gains = [0, 5]
    game = ScoredGame(1, lambda heap: [(0, gains[heap])] if heap else [])
    first = solve_game(game)
    gains[1] = 8
    assert (first.value, solve_game(game).value) == (5, 8)


def test_the_text_names_the_line_that_limits_the_speed():
    def list_squares(heap):
        for root in range(1, heap + 1):
            yield heap - min(root * root, heap)

    def list_digits(heap):
        return [heap - int(digit) for digit in str(heap) if digit != "0"]

    for moves, phrase in ((list_squares, "is not a range"), (list_digits, "is not compiled")):
        game = Game(30, moves)
        for text in (str(solve_game(game)), str(compare(game))):
            assert f"line {moves.__code__.co_firstlineno + 1}:" in text and phrase in text
        assert solve_game(game).is_compiled == (moves is list_squares)
