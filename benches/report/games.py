"""Prints the value of one game and the seconds that one method takes for it.

    python games.py GAME METHOD < numbers

A game's size is the count of its numbers. METHOD is compiled, called, cache, loop or numba.
"""

import sys
import threading
import time
from functools import cache
from itertools import accumulate, count
from math import isqrt

from stones import Game, ImpartialGame, ScoredGame, solve_game

FEE = 700


def make_wythoff(numbers):
    def moves(a, b):
        for x in range(1, a + 1):
            yield a - x, b
        for x in range(1, b + 1):
            yield a, b - x
        for x in range(1, min(a, b) + 1):
            yield a - x, b - x

    return Game((len(numbers), len(numbers)), moves)


def fill_wythoff(sums, table):
    n = len(sums) - 1
    for a in range(n + 1):
        for b in range(n + 1):
            value = -1
            for step_a, step_b, move_count in ((1, 0, a), (0, 1, b), (1, 1, min(a, b))):
                for x in range(1, move_count + 1):
                    if value > 0:
                        break
                    value = -table[a - x * step_a][b - x * step_b]
            table[a][b] = value
    return table[n][n]


def make_fee(piles):
    def moves(i, m):
        for x in range(1, min(2 * m, len(piles) - i) + 1):
            yield (i + x, max(m, x)), sum(piles[i : i + x]) - FEE

    return ScoredGame((0, 1), moves)


def fill_fee(sums, table):
    n = len(sums) - 1
    for i in range(n - 1, -1, -1):
        for m in range(1, i // 2 + 2):
            best = -(1 << 60)
            for x in range(1, min(2 * m, n - i) + 1):
                best = max(best, sums[i + x] - table[i + x][max(m, x)])
            table[i][m] = best - sums[i] - FEE
    return table[0][1]


def make_either_end(piles):
    sums = [0, *accumulate(piles)]

    def moves(i, j):
        if i < j:
            yield (i + 1, j), sums[j] - sums[i + 1]
            yield (i, j - 1), sums[j - 1] - sums[i]

    return ScoredGame((0, len(piles)), moves)


def fill_either_end(sums, table):
    n = len(sums) - 1
    for i in range(n - 1, -1, -1):
        for j in range(i + 1, n + 1):
            left = sums[j] - sums[i + 1] - table[i + 1][j]
            table[i][j] = max(left, sums[j - 1] - sums[i] - table[i][j - 1])
    return table[0][n]


def draw_board(numbers):
    size = isqrt(len(numbers))
    signs = "".join("+-"[number % 2] for number in numbers)
    return [signs[start : start + size] for start in range(0, len(signs), size)]


def make_board(numbers):
    board = draw_board(numbers)

    def moves(row, column):
        for r, c in ((row + 1, column), (row, column + 1)):
            if r < len(board) and c < len(board[0]):
                yield (r, c), 1 if board[r][c] == "+" else -1

    return ScoredGame((0, 0), moves)


def fill_board(gains, table):
    last = len(gains) - 1
    for r in range(last, -1, -1):
        for c in range(last, -1, -1):
            best = 0 if r == last and c == last else -(1 << 60)
            if r < last:
                best = gains[r + 1][c] - table[r + 1][c]
            if c < last:
                best = max(best, gains[r][c + 1] - table[r][c + 1])
            table[r][c] = best
    return table[0][0]


def make_boxes(_):
    # Two rows of three boxes have 9 horizontal edges, and then 8 vertical ones.
    corners = [(r, c) for r in range(2) for c in range(3)]
    boxes = [9 << 3 * r + c | 3 << 9 + 4 * r + c for r, c in corners]
    adjacent = [[box for box in boxes if box >> edge & 1] for edge in range(17)]

    def moves(drawn):
        for edge in range(17):
            if not drawn >> edge & 1:
                after = drawn | 1 << edge
                gain = sum(after & box == box for box in adjacent[edge])
                yield after, gain, gain > 0

    return ScoredGame(0, moves)


def make_primes(numbers):
    size = len(numbers)
    primes = [n for n in range(2, size + 1) if all(n % d for d in range(2, isqrt(n) + 1))]

    def moves(heap):
        for prime in primes:
            if prime > heap:
                break
            yield (heap - prime,)

    return ImpartialGame([size], moves)


def make_sparse(numbers):
    # The last two coordinates are the last two takes, and the first two what each player has taken.
    def moves(mine, theirs, last, before):
        for take in (1, 5, 12, 22, 35):
            if take != last and take != before and mine + theirs + take <= 2 * len(numbers):
                yield (theirs, mine + take, take, last), numbers[(mine + take) % len(numbers)]

    return ScoredGame((0, 0, 0, 0), moves)


def make_prefix(numbers):
    sums = list(accumulate(numbers))
    return ScoredGame(0, lambda i: ((j, sums[j]) for j in range(i + 1, len(sums))))


def make_squares(numbers):
    return Game(len(numbers), lambda heap: (heap - x * x for x in range(1, isqrt(heap) + 1)))


def make_flips(numbers):
    def moves(row):
        for i in range(len(row) - 1):
            if row[i : i + 2] == "++":
                yield row[:i] + "--" + row[i + 2 :]

    return Game("+" * len(numbers), moves)


def solve_with_cache(game):
    """The recursion that a user would write over the same generator."""
    moves = game.moves
    if isinstance(game, ImpartialGame):

        @cache
        def compute_grundy_value(component):
            options = set()
            for parts in moves(component):
                value = 0
                for part in parts:
                    value ^= compute_grundy_value(part)
                options.add(value)
            return next(value for value in count() if value not in options)

        return compute_grundy_value(game.start[0])
    if isinstance(game, Game):

        @cache
        def is_win(state):
            for after in moves(state):
                if not is_win(after):
                    return True
            return False

        return 1 if is_win(game.start) else -1

    @cache
    def compute_margin(state):
        best = None
        for after, gain in moves(*state):
            value = gain - compute_margin(after)
            if best is None or value > best:
                best = value
        return best or 0

    @cache
    def compute_margin_with_extra_turns(state):
        best = None
        for after, gain, again in moves(state):
            value = compute_margin_with_extra_turns(after)
            value = gain + value if again else gain - value
            if best is None or value > best:
                best = value
        return best or 0

    has_tuples = isinstance(game.start, tuple)
    return (compute_margin if has_tuples else compute_margin_with_extra_turns)(game.start)


def prepare_loop(name, numbers, has_numba):
    fill_table = globals()[f"fill_{name}"]
    data = [0, *accumulate(numbers)]
    if name == "board":
        data = [[1 if sign == "+" else -1 for sign in row] for row in draw_board(numbers)]
    size = len(data) + 1
    if not has_numba:
        return lambda: fill_table(data, [[0] * size for _ in range(size)])
    import numba
    import numpy

    # Numba's own start-up is not timed, but compiling the loop is.
    numba.njit(lambda array: array[0][0])(numpy.zeros((1, 1)))
    array = numpy.array(data)
    cell_type = numpy.int8 if name == "wythoff" else numpy.int32
    return lambda: numba.njit(fill_table)(array, numpy.zeros((size, size), cell_type))


def solve_with_stones(game, should_compile):
    solution = solve_game(game, compile=should_compile)
    assert solution.is_compiled == should_compile, solution
    is_sum = isinstance(game, ImpartialGame)
    return solution.get_grundy_value(game.start) if is_sum else solution.value


def main():
    name, method = sys.argv[1:]
    numbers = list(map(int, sys.stdin.read().split()))
    game = globals()[f"make_{name}"](numbers)
    solve = {
        "cache": lambda: solve_with_cache(game),
        "called": lambda: solve_with_stones(game, False),
        "compiled": lambda: solve_with_stones(game, True),
    }.get(method) or prepare_loop(name, numbers, method == "numba")
    start_time = time.perf_counter()
    value = solve()
    print(value, time.perf_counter() - start_time)


if __name__ == "__main__":
    # The cached recursion is as deep as the game is long.
    sys.setrecursionlimit(1 << 20)
    threading.stack_size(1 << 29)
    threading.Thread(target=main).start()
