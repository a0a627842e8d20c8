"""Holds compiled rules to the Python functions that they come from."""

import ast
import functools
import importlib.util
import itertools
import linecache
import math
import os
import sys
import types
import warnings
from collections import Counter

import pytest

from random_programs import ProgramGenerator
from stones._lowering import compile_rules

PROGRAM_COUNT = int(os.environ.get("STONES_PROGRAM_COUNT", "500"))
HAS_NUMPY = importlib.util.find_spec("numpy") is not None
PILES = [2, 7, 9, 4, 4, -3, 8, 1, 6]
PREFIX = [0, *itertools.accumulate(PILES)]


def list_fields(state):
    return [int(field) for field in (state if isinstance(state, tuple) else [state])]


def call_moves(kind, moves, state):
    """Returns what `Program.list_moves` should: the moves, and whether an exception followed."""
    listed = []
    parameter_count = moves.__code__.co_argcount - len(moves.__defaults__ or ())
    parameter_count -= isinstance(moves, types.MethodType)
    try:
        for move in moves(*state) if parameter_count > 1 else moves(state):
            if kind == "plain":
                listed.append((list_fields(move), 0, False))
            elif kind == "scored":
                listed.append((list_fields(move[0]), int(move[1]), any(move[2:])))
            else:
                listed.append(([field for part in move for field in list_fields(part)], 0, False))
    except Exception:
        return listed, True
    return listed, False


def check_rules(kind, moves, states):
    """Compiles `moves`, and requires exactly its moves and its exceptions on all `states`."""
    states = list(states)
    compilation = compile_rules(kind, moves, states[0])
    assert compilation.program, compilation.notes
    move_count = 0
    for state in states:
        expected, has_raised = call_moves(kind, moves, state)
        actual, has_fault = compilation.program.list_moves(list_fields(state))
        assert has_fault == has_raised, state
        assert has_fault or actual == expected, state
        move_count += len(actual)
    assert move_count > 0
    return compilation


def list_states(*lengths):
    return itertools.product(*map(range, lengths))


def run_cell(source, name="<cell>"):
    """Runs `source` as IPython does: one statement at a time, with its text only in linecache."""
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    namespace = {}
    for statement in ast.parse(source).body:
        exec(compile(ast.Module([statement], []), name, "exec"), namespace)
    return namespace


# Random programs


class Instrumenter(ast.NodeTransformer):
    """Passes every value that a function computes to `observe`, and makes its lists lazy."""

    def visit(self, node):
        node = self.generic_visit(node)
        if isinstance(node, ast.Return | ast.YieldFrom) and isinstance(node.value, ast.ListComp):
            node.value = ast.GeneratorExp(node.value.elt, node.value.generators)
        if isinstance(node, ast.AugAssign):
            return [node, *ast.parse(f"observe({ast.unparse(node.target)})").body]
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        if is_read or isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call | ast.Constant):
            return ast.Call(ast.Name("observe", ast.Load()), [node], [])
        return node


def run_instrumented(generator, source, namespace, state):
    """Returns the moves up to the first exception, and whether a fault is justified.

    NumPy data becomes a list, whose integers neither wrap nor accept a division by zero.
    """
    piles = list(map(int, namespace["piles"]))
    # Ranges compute differences and slopes, which can exceed the values themselves.
    low, high = {"int8": (-64, 64), "uint8": (0, 255), "int32": (-(2**30), 2**30)}.get(
        generator.dtype, (-(2**61), 2**61)
    )
    integers = [0]

    def observe(value):
        if isinstance(value, int):
            integers.append(value)
        return value

    def observe_sum(values):
        if isinstance(values, list):
            integers.extend(itertools.accumulate(piles))
        return functools.reduce(lambda total, value: observe(total + value), values, 0)

    function = ast.fix_missing_locations(Instrumenter().visit(ast.parse(source).body[-1]))
    scope = {**namespace, "piles": piles, "observe": observe, "sum": observe_sum}
    exec(compile(ast.Module([function], []), "<instrumented>", "exec"), scope)
    moves, has_raised = call_moves(generator.kind, scope["moves"], state)
    return moves, has_raised or not low <= min(integers) <= max(integers) <= high


def check_random_program(seed, counts):
    generator = ProgramGenerator(seed, HAS_NUMPY)
    source = generator.generate_source()
    namespace = run_cell(source)
    compilation = compile_rules(generator.kind, namespace["moves"], (0, 0, 0))
    program = compilation.program
    if program is None:
        # NumPy's bools and mixed dtypes have operations that the subset leaves out.
        assert generator.dtype and "compiler raised" not in compilation.notes[0], (
            f"seed {seed}: {compilation.notes}\n{source}"
        )
        counts["not compiled"] += 1
        return
    counts["ranges"] += program.has_ranges
    counts["split gains"] += program.gain_function_count > 1
    for _ in range(12):
        state = generator.generate_state()
        context = f"seed {seed}, state {state}\n{source}"
        expected, has_raised = call_moves(generator.kind, namespace["moves"], state)
        actual, has_fault = program.list_moves(state)
        if not has_fault:
            assert (actual, False) == (expected, has_raised), context
            counts["equal"] += 1
        elif has_raised and actual == expected[: len(actual)]:
            counts["raised"] += 1
        else:
            assert has_raised or actual == expected[: len(actual)], context
            expected, is_justified = run_instrumented(generator, source, namespace, state)
            assert actual == expected[: len(actual)], context
            assert has_raised or is_justified, context
            counts["raised" if has_raised else "overflowed"] += 1


def test_random_programs_match_cpython():
    counts = Counter()
    first_seed = int(os.environ.get("STONES_FIRST_SEED", "0"))
    with warnings.catch_warnings(action="ignore"):
        for seed in range(first_seed, first_seed + PROGRAM_COUNT):
            check_random_program(seed, counts)
    print(dict(counts))
    assert counts["not compiled"] < 0.02 * PROGRAM_COUNT
    assert counts["ranges"] > 0.2 * PROGRAM_COUNT
    assert counts["split gains"] > 0.05 * PROGRAM_COUNT
    assert counts["equal"] > counts["raised"] > counts["overflowed"] > 0


def test_an_overflow_in_an_unread_augmented_assignment_justifies_a_fault():
    source = "def moves(a):\n    a += 1\n    yield 0"
    generator = types.SimpleNamespace(dtype=None, kind="plain")
    assert run_instrumented(generator, source, {"piles": []}, 2**61)[1]
    assert not run_instrumented(generator, source, {"piles": []}, 2**61 - 1)[1]


# Ranges


def wythoff(a, b):
    for take in range(1, a + 1):
        yield a - take, b
    for take in range(1, b + 1):
        yield a, b - take
    for take in range(1, min(a, b) + 1):
        yield a - take, b - take


def wythoff_lists(state):
    a, b = state
    rows = [(x, b) for x in range(a)]
    return rows + [(a, y) for y in range(b)] + [(a - k, b - k) for k in range(1, min(state) + 1)]


def fibonacci_nim(left, max_take):
    for take in range(1, min(left, max_take) + 1):
        yield left - take, 2 * take


def stone_game_ii(i, m):
    for x in range(1, min(2 * m, len(PILES) - i) + 1):
        yield (i + x, max(m, x)), sum(PILES[i : i + x])


def stone_game_ii_with_fee(i, m, fee=3):
    for x in range(1, 2 * m + 1):
        if i + x > len(PILES):
            break
        yield (i + x, max(m, x)), sum(PILES[i : i + x]) - fee


def take_from_either_side(i, j):
    for x in range(1, j - i + 1):
        yield (i + x, j), PREFIX[i + x] - PREFIX[i]
    for x in range(1, j - i + 1):
        yield (i, j - x), PREFIX[j] - PREFIX[j - x]


def take_with_shared_gain(i, count):
    yield from (((i + x, 0), PREFIX[i + x]) for x in range(count))
    yield from (((j, 1), PREFIX[j] + count) for j in range(i, 0, -1) if j != count)


def merge_prefix(i, _):
    for j in range(i + 1, len(PILES)):
        yield (j, 0), PREFIX[j]


def take_pairs(left, fee):
    moves = []
    for x in range(1, left // 2 + 1):
        moves.append(((left - 2 * x, fee), 5 * x - fee, x > 2))
    return moves


@pytest.mark.parametrize(
    ("kind", "moves", "gain_function_count"),
    [
        ("plain", wythoff, 1),
        ("plain", wythoff_lists, 1),
        ("plain", fibonacci_nim, 1),
        ("scored", stone_game_ii, 2),
        ("scored", stone_game_ii_with_fee, 2),
        ("scored", take_from_either_side, 3),
        ("scored", take_with_shared_gain, 2),
        ("scored", merge_prefix, 2),
        ("scored", take_pairs, 2),
    ],
)
def test_linear_loops_become_ranges(kind, moves, gain_function_count):
    compilation = check_rules(kind, moves, itertools.product(range(-2, 12), repeat=2))
    assert compilation.notes == ()
    assert compilation.program.has_ranges
    assert compilation.program.gain_function_count == gain_function_count


def test_short_constant_loop_stays_single_moves():
    compilation = check_rules("plain", lambda n: (n - k for k in range(1, 5) if k <= n), range(9))
    assert (compilation.program.has_ranges, compilation.notes) == (False, ())


def test_note_names_loop_that_is_not_range():
    def moves(n):
        for k in range(1, math.isqrt(n) + 1):
            yield n - k * k

    line = moves.__code__.co_firstlineno + 1
    reason = "the successor is not piecewise linear in the loop variable"
    notes = check_rules("plain", moves, range(30)).notes
    assert notes == (f"line {line}: this loop is not a range: {reason}",)


def test_range_faults_if_last_successor_overflows():
    program = compile_rules("plain", lambda n: (n + k for k in range(9)), 0).program
    assert program.list_moves([2**63 - 9])[0][-1][0] == [2**63 - 1]
    assert program.list_moves([2**63 - 8]) == ([], True)


# Source and names


def test_two_lambdas_on_one_line():
    first, second = (lambda n: [n - 1]), (lambda n: [n - 2])
    check_rules("plain", first, range(3))
    check_rules("plain", second, range(3))


def test_file_edited_after_import(tmp_path):
    path = tmp_path / "edited.py"
    path.write_text("import math\ndef moves(n):\n    yield math.isqrt(n) - 1\n")
    specification = importlib.util.spec_from_file_location("edited", path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    check_rules("plain", module.moves, range(9))
    path.write_text(path.read_text().replace("- 1", "- 2"))
    linecache.clearcache()
    compilation = compile_rules("plain", module.moves, 0)
    assert compilation.program is None
    assert "the source of `moves` does not match its code" in compilation.notes[0]


def test_lambda_within_longer_statement():
    cell = run_cell("import math\nrules = (1,\n  lambda n: [math.isqrt(n)], 2,\n  3)\n")
    check_rules("plain", cell["rules"][1], range(9))


def test_shadowed_min():
    def min(left, right):
        return left + right

    check_rules("plain", lambda n: [min(n, 3)], range(6))
    check_rules("plain", run_cell("min = max\nmoves = lambda n: [min(n, 3)]")["moves"], range(6))


def test_data_changed_between_compilations():
    steps = [1, 2, 3, 4, 5]

    def moves(n):
        return (n - step for step in steps)

    before = compile_rules("plain", moves, 0).program
    steps[0] = 9
    assert before.list_moves([10])[0][0][0] == [9]
    assert compile_rules("plain", moves, 0).program.list_moves([10])[0][0][0] == [1]


def test_function_without_source():
    compilation = compile_rules("plain", eval("lambda n: [n - 1]"), 0)
    assert compilation.program is None
    assert "the source of `<lambda>`" in compilation.notes[0]


def test_jupyter_cell():
    source = "import math\ndef moves(n):\n    '''Doc.'''\n    yield math.gcd(n, 12)\n"
    check_rules("plain", run_cell(source, "<ipython-input-1-abc>")["moves"], range(9))


def test_bound_method_reads_attributes():
    class Rules:
        def __init__(self):
            self.edges = {0: [1, 2], 1: [], 3: [0]}

        def list_moves(self, node):
            return self.edges[node]

    check_rules("plain", Rules().list_moves, range(-1, 5))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("yield n / 2", "line 2: `n / 2` is not compiled: the operator is not an integer"),
        ("print(n); yield n", "line 2: `print(n)` is not compiled"),
        ("if n: k = 1\n yield k", "line 3: `k` is not compiled: `k` may be unassigned"),
        ("yield from moves(n - 1)", "recursion"),
        ("g = (k for k in range(n)); yield from g; yield from g", "more than once"),
        ("g = (k + n for k in (1, 2)); n = 0; yield from g", "captured"),
        ("x = [n]; y = x; x += [1]; yield from y", "in place"),
        ("x = [n]; y = x; x[0] = 1; yield from y", "no other reference"),
        ("x = y = [n]; x[0] = 1; yield from y", "no other reference"),
        ("y = [n]; x = [1]; x = y; x[0] = 1; yield from y", "no other reference"),
        ("x = [n]; y = [x]; x.append(1); yield from y[0]", "no other reference"),
        ("x = [n]; y = [0]\n if n: y = x\n x[0] = 1; yield from y", "no other reference"),
        ("x = [n]; y = [0]\n for k in range(n): x[0] = k; yield y[0]; y = x", "no other reference"),
        ("x = [n, n]\n for k in x: x[1] = 0; yield k", "no other reference"),
        ("x = [n]; y = reversed(x); x[0] = 1; yield from y", "no other reference"),
        ("list = lambda x: x; y = [n]; x = list(y); x[0] = 1; yield y[0]", "no other reference"),
        ("x = [n]; y = [len(x) for len in [lambda z: z]]; x[0] = 1; yield 0", "no other reference"),
        ("x = [n]; g = (k for k in x); x[0] = 1; yield from g", "captured"),
        ("x = [n]; g = (x for x in x); x[0] = 1; yield from g", "no other reference"),
        ("f = [lambda: n for _ in (1,)]; n = 0; yield f[0]()", "captured"),
        ("x = (n,) + (1,); x[0] = 1; yield from x", "expected a list, found tuple"),
        ("yield from set((n, 1))", "expected a sequence, found set"),
        ("yield len(set([[n]]))", "the elements of a set"),
        ("yield n, n", "expected an integer, found tuple"),
        ("yield n + 99999999999999999999", "exceeds 64 bits"),
        ("yield " + "+".join(["n"] * 600), "RecursionError"),
    ],
    ids=lambda text: text[:30],
)
def test_note_gives_reason_for_not_compiling(body, reason):
    compilation = compile_rules("plain", run_cell(f"def moves(n):\n {body}\n")["moves"], 0)
    assert compilation.program is None
    assert reason in compilation.notes[0]


@pytest.mark.parametrize(
    "moves", [range, None, functools.partial(wythoff, 1), functools.cache(abs)]
)
def test_other_callables_are_not_compiled(moves):
    assert "is not a plain Python function" in compile_rules("plain", moves, 0).notes[0]


@pytest.mark.parametrize("state", ["ab", (), (0,) * 13, ((1, 2), 3), 1.0, [1]])
def test_other_states_are_not_compiled(state):
    assert "a state must be" in compile_rules("plain", lambda state: [], state).notes[0]


# Values


def test_bool_fields():
    def moves(n, turn, flag):
        yield n > 0, not turn, flag
        yield n - 1, turn ^ True, flag

    compilation = compile_rules("plain", moves, (3, True, 0))
    assert (compilation.is_tuple, compilation.bool_fields) == (True, (False, True, False))


def test_terminal_payoff():
    program = compile_rules("scored", merge_prefix, (0, 0), lambda s: PILES[s[0]] - s[1]).program
    assert program.compute_terminal_payoff([-1, 2]) == 4
    assert program.compute_terminal_payoff([9, 2]) is None


def test_endless_loop_faults():
    def moves(n):
        yield 0
        while n:
            pass

    assert compile_rules("plain", moves, 0).program.list_moves([1]) == ([([0], 0, False)], True)


def test_list_raises_even_if_its_consumer_stops_early():
    check_rules("plain", lambda n: [any([6 // (n - k) for k in range(n % 5 + 1)])], range(9))


def test_tuple_operations():
    def moves(heaps):
        for index in range(len(heaps)):
            for size in range(heaps[index]):
                yield tuple(sorted(heaps[:index] + (size,) + heaps[index + 1 :]))
        yield tuple(a * b for a, b in zip(heaps[::-1], PILES))  # noqa: B905

    check_rules("plain", moves, list_states(3, 4, 3))


@pytest.mark.parametrize(
    "body",
    [
        "yield s[:i] + (9,) + s[i:][1:] if 0 <= i < 3 else s",
        "yield (*s[: i % 3], 9, *s[i % 3 + 1 :])",
        "yield tuple(sorted(s[: i % 3] + (1,) + s[i % 3 + 1 :], reverse=True))",
        "t = s[i:j]; yield len(t), sum(t), len(set(t + s[:j]))",
        "yield from ((k, x, 0) for k, x in enumerate(sorted(s[j:] + s[:i])))",
        "x, y = s[i:]; yield x, y, s[:i][j]",
        "yield len(set(s)), len(set([(i, 1), (j, 1)])), s[:i] == s[j:]",
        "t = list(s); t[i] -= j; yield tuple(t)",
        "t = list(s); t[i], t[j] = t[j], t[i]; yield tuple(t); t.sort(); yield tuple(t)",
        "t = [*s]; t[i] = 1; u = t[:]; t[0] = 7; yield tuple(sorted(u)); yield tuple(t)",
        "t = list(s)\n for k in range(j): t[i] -= k; yield tuple(t); t[k % 3] += 1",
        "t = [0] * 3\n if i > j: t[j] = i\n t.sort(reverse=True); yield tuple(t)",
        "t = [i]\n if j: t.append(j)\n yield len(t), sum(t), tuple(sorted(t))[-1]",
    ],
)
def test_run_time_indexes_and_list_mutation(body):
    moves = run_cell(f"def moves(s):\n i, j, _ = s\n {body}\n")["moves"]
    check_rules("plain", moves, itertools.product(range(-4, 5), repeat=3))


def test_list_copy_in_loop_gives_ranges():
    def moves(heaps):
        for index in range(len(heaps)):
            for take in range(1, heaps[index] + 1):
                after = list(heaps)
                after[index] -= take
                yield tuple(after)

    compilation = check_rules("plain", moves, list_states(4, 4, 4))
    assert (compilation.program.has_ranges, compilation.notes) == (True, ())


def test_slices_keep_bool_fields():
    def moves(cells):
        for index in range(sum(cells)):
            yield cells[:index] + (False,) + cells[index + 1 :]

    states = itertools.product((True, False), repeat=3)
    assert check_rules("plain", moves, states).bool_fields == (True,) * 3


def test_successor_of_other_length_faults():
    program = compile_rules("plain", lambda s: [s[: s[0]]], (0, 0)).program
    assert program.list_moves([2, 5]) == ([([2, 5], 0, False)], False)
    assert program.list_moves([1, 5]) == ([], True)


def test_parts_repeated_by_run_time_count():
    check_rules("impartial", lambda n: [[n] * n + [1], n // 2 * (n, 2)], range(-2, 33))
    check_rules("impartial", lambda a, b: [[(a, b)] * b], list_states(3, 5))
    program = compile_rules("impartial", lambda n: [[1] * n], 0).program
    assert program.list_moves([33]) == ([], True)


def test_set_of_tuples():
    walls = {(r, c) for r in range(-2, 12) for c in range(1, 12) if r * c % 3}
    states = itertools.product(range(-4, 14), repeat=2)
    check_rules("plain", lambda r, c: [(r, c)] if (r, c) not in walls else [], states)


def test_loop_variable_after_break():
    def moves(n, limit):
        for x in range(n):
            if 2 * x > limit:
                break
        else:
            return
        yield x, limit

    check_rules("plain", moves, list_states(9, 9))


def test_numpy_data():
    numpy = pytest.importorskip("numpy")
    grid = numpy.arange(24, dtype="int16").reshape(4, 6).T
    flags = grid % 3 == 0
    check_rules(
        "scored",
        lambda r, c: [((r, c), grid[r, c] + sum(grid[r][c:]) + flags[r][c])],
        list_states(7, 5),
    )
    compilation = compile_rules("plain", lambda n: [flags[n, 0] + flags[n, 1]], 0)
    assert "not supported on bool" in compilation.notes[0]
    narrow = numpy.array([27, 28, 100], "int8")
    program = compile_rules("plain", lambda n: [narrow[n] + narrow[2]], 0).program
    assert program.list_moves([0]) == ([([127], 0, False)], False)
    assert program.list_moves([1]) == ([], True)


def test_numpy_prefix_sums_give_ranges():
    piles = pytest.importorskip("numpy").array(PILES)

    def moves(i):
        for x in range(1, len(piles) - i + 1):
            yield i + x, sum(piles[i : i + x]) - 1

    assert check_rules("scored", moves, range(10)).program.has_ranges


def test_large_data_needs_no_python_loop():
    board = ["+-" * 500] * 1000
    numbers = list(range(10**6))
    line_count = 0

    def count_lines(frame, event, argument):
        nonlocal line_count
        line_count += event == "line"
        return count_lines

    def moves(r, c):
        yield (r, c), numbers[r * 1000 + c] + (board[r][c] == "-")

    check_rules("scored", moves, [(999, 999), (5, 0), (1000, 0)])
    previous = sys.gettrace()
    sys.settrace(count_lines)
    try:
        compile_rules("scored", moves, (0, 0))
    finally:
        sys.settrace(previous)
    assert 0 < line_count < 20_000


# Public problems

PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23]
WORDS = ["em", "ft", "if", "mt", "tie", "te"]
INTERVALS = [(1, 4), (2, 6), (5, 7), (0, 2), (6, 8)]
STACKS = [[1, 3, 2], [5, 4, 6], [8, 7]]
BOARD = ["---", "+-+", "+--"]
STEPS = [[2, 3], [1, 2, 3]]


def take_prime(n):
    for prime in PRIMES:
        if prime > n:
            return
        yield (n - prime,)


def split_equally(m, k=2):
    for count in range(2, m + 1):
        if m % count == 0 and m // count >= k:
            yield (m // count,) if count % 2 else ()


def divide_by_prime_power(mask):
    for k in range(1, mask.bit_length() + 1):
        yield [(mask >> k) | (mask & ((1 << (k - 1)) - 1))]


def keep_heaps_distinct(heaps):
    for i, heap in enumerate(heaps):
        after = tuple(size - (j == i) for j, size in enumerate(heaps))
        if heap and all(after[j] != after[k] for j in range(3) for k in range(j)):
            yield after


def avoid_multiples_of_three(zeros, ones, twos, total):
    counts = (zeros, ones, twos)
    for residue in range(3):
        if counts[residue] and (total + residue) % 3:
            left = [count - (index == residue) for index, count in enumerate(counts)]
            yield (*left, (total + residue) % 3)


def take_top_or_bottom(state):
    turn = state[6]
    for index, stack in enumerate(STACKS):
        top, bottom = state[2 * index], state[2 * index + 1]
        if top + bottom < len(stack):
            taken = tuple(state[k] + (k == 2 * index + turn) for k in range(6))
            yield taken + (1 - turn,), stack[-1 - bottom] if turn else stack[top]


def step_token(r, c):
    for nr, nc in ((r + 1, c), (r, c + 1)):
        if nr < len(BOARD) and nc < len(BOARD[0]):
            yield (nr, nc), 1 if BOARD[nr][nc] == "+" else -1


def chain_words(used, last):
    for index, word in enumerate(WORDS):
        if not used >> index & 1 and (used == 0 or WORDS[last][-1] == word[0]):
            yield used | 1 << index, index


def choose_interval(low, high):
    return [
        [(low, left), (right, high)] for left, right in INTERVALS if low <= left < right <= high
    ]


def advance_on_ring(cell, player):
    return () if cell == 0 else (((cell + step) % 5, 1 - player) for step in STEPS[player])


def fill_strip(free, is_first):
    width = 3 if is_first else 2
    block = (1 << width) - 1
    for shift in range(free.bit_length()):
        if free >> shift & block == block:
            yield free & ~(block << shift), not is_first


@pytest.mark.parametrize(
    ("kind", "moves", "states"),
    [
        ("impartial", lambda n: ((n - k,) for k in range(1, n // 2 + 1)), range(20)),
        ("impartial", take_prime, range(30)),
        ("plain", lambda n, m: [(n - k, k) for k in range(1, min(n, m) + 1)], list_states(9, 9)),
        ("impartial", split_equally, range(30)),
        ("impartial", divide_by_prime_power, range(64)),
        ("plain", keep_heaps_distinct, list_states(4, 4, 4)),
        ("plain", avoid_multiples_of_three, list_states(3, 3, 3, 3)),
        ("scored", lambda i: ((j, PREFIX[j]) for j in range(i + 1, len(PREFIX))), range(10)),
        ("scored", take_top_or_bottom, list_states(3, 3, 2, 2, 2, 2, 2)),
        ("scored", step_token, list_states(3, 3)),
        ("plain", chain_words, list_states(64, 6)),
        ("impartial", choose_interval, list_states(9, 9)),
        ("plain", advance_on_ring, list_states(5, 2)),
        ("plain", fill_strip, itertools.product(range(128), (True, False))),
        (
            "impartial",
            lambda n: ((k, n - hit - k) for hit in (1, 2) for k in range(n - hit + 1)),
            range(9),
        ),
    ],
)
def test_public_problems_compile(kind, moves, states):
    assert check_rules(kind, moves, states).program
