"""Take a prime number of stones from a heap. The Grundy values are OEIS A014589.

python examples/take_a_prime.py table 100 --grundy
"""

from math import isqrt

from stones import Game, run_cli


def make_game(size):
    primes = [n for n in range(2, size + 1) if all(n % d for d in range(2, isqrt(n) + 1))]

    def moves(heap):
        for prime in primes:
            if prime > heap:
                break
            yield heap - prime

    return Game(size, moves, max_state=size)


if __name__ == "__main__":
    run_cli(make_game)
