"""Public problems, with their published answers. Those with integer states must compile."""

from itertools import accumulate

import disjoint_intervals
import pytest
import ring
import stone_game_fee
import take_a_prime
import token_on_board

from stones import Game, ImpartialGame, ScoredGame, solve_game


@pytest.fixture(params=[True, False], ids=["compiled", "called"])
def solve_integers(request):
    def solve(game):
        solution = solve_game(game, compile=request.param)
        assert solution.is_compiled == request.param, solution
        return solution

    return solve


def test_oeis_a025480(solve_integers):
    solution = solve_integers(Game(83, lambda heap: (heap - x for x in range(1, heap // 2 + 1))))
    assert [solution.get_grundy_value(heap) for heap in (6, 7, 11, 30, 83)] == [3, 0, 1, 15, 10]


def test_oeis_a014589(solve_integers):
    values = solve_integers(take_a_prime.make_game(67)).to_numpy(grundy=True)
    assert values[[8, 9, 23, 43, 67]].tolist() == [4, 0, 7, 8, 10]


def test_bundeswettbewerb_2018(solve_integers):
    def moves(left, limit):
        return ((left - take, take) for take in range(1, min(left, limit) + 1))

    solution = solve_integers(Game((70, 69), moves))
    losing_sizes = [size for size in range(1, 71) if solution.value_at((size, size - 1)) < 0]
    assert losing_sizes == [1, 2, 4, 8, 16, 32, 64]


@pytest.mark.parametrize(("count", "size", "least", "expected"), [(1, 15, 4, 1), (4, 9, 5, -1)])
def test_codeforces_78c(solve_integers, count, size, least, expected):
    def moves(heap):
        for part_count in range(2, heap + 1):
            if heap % part_count == 0 and heap // part_count >= least:
                yield [heap // part_count] * part_count

    assert solve_integers(ImpartialGame([size] * count, moves)).value == expected


@pytest.mark.parametrize(
    ("numbers", "expected"), [((1, 1, 17, 17), 1), ((1, 1, 17, 289), -1), ((1, 2, 3, 4, 5), -1)]
)
def test_codeforces_850c(solve_integers, numbers, expected):
    powers = [prime**exponent for prime in (2, 3, 5, 17) for exponent in (1, 2)]

    def moves(state):
        for power in powers:
            if any(number % power == 0 for number in state):
                yield tuple(number // power if number % power == 0 else number for number in state)

    assert solve_integers(Game(numbers, moves)).value == expected


@pytest.mark.parametrize(
    ("heaps", "expected"), [((2, 2), 1), ((2, 3, 1), 1), ((0,), -1), ((1, 0), -1)]
)
def test_codeforces_1190b(solve_integers, heaps, expected):
    def moves(state):
        for index, heap in enumerate(state):
            after = state[:index] + (heap - 1,) + state[index + 1 :]
            if heap > 0 and len(set(after)) == len(after):
                yield after

    assert solve_integers(Game(heaps, moves)).value == expected


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [([2, 1], 1), ([2, 2, 2, 3, 3, 3], 1), ([2], -1), ([5, 1, 2, 4, 3], -1)],
)
def test_leetcode_2029(solve_integers, numbers, expected):
    def moves(used, total):
        for index, number in enumerate(numbers):
            if not used >> index & 1 and (total + number) % 3:
                yield (used | 1 << index, (total + number) % 3), 0

    def get_payoff(used, total):
        is_exhausted = used.bit_count() == len(numbers)
        return 1 if is_exhausted and len(numbers) % 2 else -1

    game = ScoredGame((0, 0), moves, terminal_payoff=get_payoff)
    assert solve_integers(game).value == expected


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [([-1, 2, -3, 4, -5], 5), ([7, -6, 5, 10, 5, -2, -6], 13), ([-10, -12], -22)],
)
def test_leetcode_1872(solve_integers, numbers, expected):
    sums = list(accumulate(numbers))
    game = ScoredGame(0, lambda i: ((j, sums[j]) for j in range(i + 1, len(sums))))
    assert solve_integers(game).value == expected


@pytest.mark.parametrize(
    ("stacks", "expected"),
    [(((100,), (1, 10)), (101, 10)), (((1, 3, 2), (5, 4, 6), (8, 7)), (18, 18))],
)
def test_codeforces_388c(stacks, expected):
    def moves(stacks, is_first):
        for index, stack in enumerate(stacks):
            if stack:
                card, rest = (stack[0], stack[1:]) if is_first else (stack[-1], stack[:-1])
                yield ((*stacks[:index], rest, *stacks[index + 1 :]), not is_first), card

    assert solve_game(ScoredGame((stacks, True), moves)).line().totals == expected


def test_atcoder_abc201_d(solve_integers):
    boards = [["---", "+-+", "+--"], ["+++-", "-+-+"], ["-"]]
    win, loss, draw = (solve_integers(token_on_board.make_game(board)).value for board in boards)
    assert loss < draw == 0 < win


@pytest.mark.parametrize(
    ("text", "expected"), [("em ft if mt ti te", 1), ("ch ci cs ce cy ec hc ic sc yc", -1)]
)
def test_atcoder_abc278_f(solve_integers, text, expected):
    words = text.split()

    def moves(used, last):
        for index, word in enumerate(words):
            if not used >> index & 1 and (last < 0 or words[last][-1] == word[0]):
                yield used | 1 << index, index

    assert solve_integers(Game((0, -1), moves)).value == expected


@pytest.mark.parametrize(
    ("ends", "expected"),
    [([53, 98, 8, 43, 12, 53], -1), ([79, 83, 44, 83, 38, 74, 49, 88, 18, 45, 64, 99], 1)],
)
def test_atcoder_abc206_f(solve_integers, ends, expected):
    assert solve_integers(disjoint_intervals.make_game(*ends)).value == expected


def test_codeforces_786a(solve_integers):
    solution = solve_integers(ring.make_game(5, [[2, 3], [1, 2, 3]]))
    results = [
        [solution.get_outcome((cell, side)).result for cell in range(1, 5)] for side in (0, 1)
    ]
    assert results == [["loss", "win", "win", "draw"], ["draw", "win", "win", "win"]]


@pytest.mark.parametrize(
    ("lengths", "strip", "expected"), [((3, 2), "XX......XX...X", 1), ((4, 2), "X...X.X..X", -1)]
)
def test_codeforces_1221e(lengths, strip, expected):
    def moves(strip, side):
        length = lengths[side]
        for start in range(len(strip)):
            if strip.startswith("." * length, start):
                yield strip[:start] + "X" * length + strip[start + length :], 1 - side

    assert solve_game(Game((strip, 0), moves)).value == expected


def test_stone_game_ii(solve_integers):
    values = [
        solve_integers(stone_game_fee.make_game(fee, 2, 7, 9, 4, 4)).value for fee in (0, 100)
    ]
    assert values == [-6, -14]
