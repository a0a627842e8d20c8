"""AtCoder ABC201 D: step a token right or down. Entering + scores 1, and entering - scores -1.

python examples/token_on_board.py --- +-+ +--
"""

import sys

from stones import ScoredGame, solve_game


def make_game(board):
    def moves(row, column):
        for r, c in ((row + 1, column), (row, column + 1)):
            if r < len(board) and c < len(board[0]):
                yield (r, c), 1 if board[r][c] == "+" else -1

    return ScoredGame((0, 0), moves)


if __name__ == "__main__":
    print(solve_game(make_game(sys.argv[1:] or ["---", "+-+", "+--"])))
