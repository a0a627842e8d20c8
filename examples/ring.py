"""Codeforces 786A, a game with cycles: advance a token on a ring by one of your own steps.

Whoever lands on cell 0 wins, and endless play is a draw.

    python examples/ring.py
"""

from stones import Game, solve_game


def make_game(size, steps):
    def moves(cell, player):
        if cell > 0:
            for step in steps[player]:
                yield (cell + step) % size, 1 - player

    return Game((1, 0), moves, cycles=True)


if __name__ == "__main__":
    solution = solve_game(make_game(5, [[2, 3], [1, 2, 3]]))
    for player in (0, 1):
        print(*(solution.get_outcome((cell, player)).result for cell in range(1, 5)))
