"""AtCoder ABC206 F: choose an interval [left, right) that overlaps none chosen before.

A component is a free stretch of the line. Choosing an interval in it leaves the two ends.

    python examples/disjoint_intervals.py solve 53 98 8 43 12 53
"""

from stones import ImpartialGame, run_cli


def make_game(*ends):
    intervals = list(zip(ends[::2], ends[1::2], strict=True))

    def moves(start, stop):
        for left, right in intervals:
            if start <= left and right <= stop:
                yield (start, left), (right, stop)

    return ImpartialGame([(min(ends), max(ends))], moves)


if __name__ == "__main__":
    run_cli(make_game)
