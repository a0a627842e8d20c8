"""Stone Game II in which every move costs its player a fee.

Take 1 to 2M piles from the front. M starts at 1, and grows to the largest take.

    python examples/stone_game_fee.py solve FEE PILES...
"""

from stones import ScoredGame, run_cli


def make_game(fee, *piles):
    def moves(i, m):
        for x in range(1, min(2 * m, len(piles) - i) + 1):
            yield (i + x, max(m, x)), sum(piles[i : i + x]) - fee

    return ScoredGame((0, 1), moves)


if __name__ == "__main__":
    run_cli(make_game)
