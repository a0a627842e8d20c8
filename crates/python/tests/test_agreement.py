"""Random games on every engine, compiled and called, against plain recursion."""

from dataclasses import dataclass
from functools import cache, reduce
from itertools import count
from operator import xor

from hypothesis import given
from hypothesis import strategies as st

from stones import Game, ImpartialGame, ScoredGame, check, compare, solve_game

ENGINES = [None, "memoized", "tabulated", "alpha-beta"]


@dataclass(frozen=True)
class Node:
    index: int


ENCODINGS = [
    lambda index: index,
    lambda index: 2**70 + index,
    lambda index: "x" * index,
    lambda index: (index // 2, (index % 2 == 1,)),
    lambda index: frozenset(range(index)),
    Node,
]


@st.composite
def generate_graphs(draw, is_acyclic=True):
    """For each node, its edges as (successor, gain, moves_again)."""
    size = draw(st.integers(1, 12))
    return [
        draw(
            st.lists(
                st.tuples(
                    st.integers(0, max(node - 1, 0) if is_acyclic else size - 1),
                    st.integers(-9, 9),
                    st.booleans(),
                ),
                max_size=4 if node else 0,
            )
        )
        for node in range(size)
    ]


def compute_values(start, moves, get_payoff):
    """The value of each reachable state. `moves` gives (successor, gain, moves_again)."""
    values = {}

    def compute_value(state):
        if state not in values:
            options = [
                gain + compute_value(after) * (1 if again else -1)
                for after, gain, again in moves(state)
            ]
            values[state] = max(options) if options else get_payoff(state)
        return values[state]

    compute_value(start)
    return values


def assert_solutions(game, moves, get_payoff, options):
    values = compute_values(game.start, moves, get_payoff)
    move_values = [
        (after, gain + values[after] * (1 if again else -1))
        for after, gain, again in moves(game.start)
    ]
    for option in options:
        solution = solve_game(game, **option)
        assert solution.value == values[game.start]
        assert solution.move_values() == move_values
        assert solution.best_moves() == [move for move, v in move_values if v == solution.value]
        assert solution.winning_moves() == [move for move, v in move_values if v > 0]
        assert dict(solution.iter_values()) == values
        line = solution.line()
        assert line.totals[0] - line.totals[1] + line.payoff == solution.value


@given(generate_graphs(), st.sampled_from(ENCODINGS))
def test_scored_games_with_any_type_of_state_match_recursion(graph, encode):
    edges = {
        encode(node): [(encode(after), gain, again) for after, gain, again in node_edges]
        for node, node_edges in enumerate(graph)
    }
    payoffs = {encode(node): node % 3 - 1 for node in range(len(graph))}
    game = ScoredGame(encode(len(graph) - 1), edges.get, terminal_payoff=payoffs.get)
    assert_solutions(game, edges.get, payoffs.get, [{"engine": name} for name in ENGINES])
    assert check(game).states == len(compute_values(game.start, edges.get, payoffs.get))


@given(generate_graphs(), st.booleans())
def test_compiled_graphs_match_recursion(graph, misere):
    successors = [[after for after, _, _ in edges] for edges in graph]
    game = Game(len(graph) - 1, lambda node: successors[node], misere=misere)
    options = [{"engine": name} for name in ENGINES] + [{"compile": False}]
    assert_solutions(
        game,
        lambda node: [(after, 0, False) for after in successors[node]],
        lambda _: 1 if misere else -1,
        options,
    )


@given(
    st.lists(st.integers(-50, 50), max_size=45),
    st.integers(1, 3),
    st.integers(-2, 2),
    st.integers(1, 30),
    st.booleans(),
)
def test_compiled_ranges_match_recursion(piles, factor, shift, first_limit, is_scored):
    def list_successors(i, m):
        for x in range(1, min(factor * abs(m) + 1, len(piles) - i) + 1):
            yield i + x, max(m - 1, x + shift)

    def list_scored_moves(i, m):
        for x in range(1, min(factor * abs(m) + 1, len(piles) - i) + 1):
            yield (i + x, max(m - 1, x + shift)), sum(piles[i : i + x]) - shift

    start = (0, first_limit)
    game = ScoredGame(start, list_scored_moves) if is_scored else Game(start, list_successors)
    assert solve_game(game, engine="range-query").is_compiled
    assert_solutions(
        game,
        lambda state: [
            (after, gain * is_scored, False) for after, gain in list_scored_moves(*state)
        ],
        lambda _: 0 if is_scored else -1,
        [{}, {"engine": "range-query"}, {"engine": "memoized"}],
    )


@given(generate_graphs(is_acyclic=False), st.booleans())
def test_games_with_cycles_match_a_fixed_point(graph, should_compile):
    successors = [[after for after, _, _ in edges] for edges in graph]
    expected = [("draw", None)] * len(graph)
    for distance in range(len(graph) + 1):
        earlier = [result for result, _ in expected]
        for node, afters in enumerate(successors):
            if earlier[node] == "draw" and any(earlier[after] == "loss" for after in afters):
                expected[node] = ("win", distance)
            elif earlier[node] == "draw" and all(earlier[after] == "win" for after in afters):
                expected[node] = ("loss", distance)
    game = Game(len(graph) - 1, lambda node: successors[node], cycles=True)
    solution = solve_game(game, compile=should_compile)
    assert [solution.get_outcome(node) for node in range(len(graph))] == expected


@given(st.lists(st.integers(0, 60), max_size=3), st.sets(st.integers(1, 5)), st.booleans())
def test_sums_match_the_mex_rule(heaps, take_set, should_compile):
    takes = sorted(take_set) or [1]

    def moves(heap):
        return ((left, heap - take - left) for take in takes for left in range(heap - take + 1))

    @cache
    def compute_value(heap):
        options = {compute_value(left) ^ compute_value(right) for left, right in moves(heap)}
        return next(value for value in count() if value not in options)

    solution = solve_game(ImpartialGame(heaps, moves, max_state=40), compile=should_compile)
    total = reduce(xor, map(compute_value, heaps), 0)
    assert (solution.get_grundy_value(heaps), solution.value) == (total, 1 if total else -1)
    assert solution.to_numpy(grundy=True).tolist() == [compute_value(heap) for heap in range(41)]
    assert bool(solution.winning_moves()) == bool(total)
    for component, (left, right) in solution.winning_moves():
        assert compute_value(component) ^ compute_value(left) ^ compute_value(right) == total


def test_a_comparison_has_memoized_beside_tabulated():
    game = Game((20, 12), lambda a, b: [(a - 1, b), (a, b - 2)] if a > 0 and b > 1 else [])
    for should_compile in (True, False):
        comparison = compare(game, compile=should_compile)
        assert {"memoized", "tabulated"} <= {run.engine for run in comparison.runs}
        assert {run.value for run in comparison.runs} == {comparison.value, solve_game(game).value}
        assert "Memoized solved" in str(comparison)
        assert comparison.plot_order().svg in comparison._repr_html_()
