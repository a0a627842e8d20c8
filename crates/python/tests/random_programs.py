"""Generates random rules within the compiled subset, as source text."""

import random

FIELDS = ["a", "b", "c"]
EXTREMES = [2**31 - 1, 2**31, -(2**31), 2**32, 2**62, 2**63 - 1, 2**63 - 3, -(2**63) + 1]
PRELUDE = """\
import math
def clamp(value, low, high=9):
    if value < low:
        return low
    return min(value, high)
def swap(left, right):
    return right, left
def replace(values, index, value):
    result = list(values)
    result[index] = value
    return result
def count_down(value):
    while value > 0:
        yield value
        value -= 2
"""


class ProgramGenerator:
    """Writes one function `moves(a, b, c)`, and the data that it captures."""

    def __init__(self, seed, has_numpy):
        self.random = random.Random(seed)
        self.kind = self.random.choice(["plain", "scored", "scored", "impartial"])
        self.has_extremes = self.random.random() < 0.3
        self.dtype = None
        if has_numpy and self.random.random() < 0.2:
            self.dtype = self.random.choice(["int8", "uint8", "int32", "int64"])
        self.name_count = 0

    def choose(self, *options):
        """Returns one of `options`, calling it if it is a function."""
        option = self.random.choice(options)
        return option() if callable(option) else option

    def generate_integer(self):
        if self.has_extremes and self.random.random() < 0.15:
            return self.random.choice(EXTREMES)
        return self.random.randint(-3, 9)

    def generate_state(self):
        return tuple(self.generate_integer() for _ in FIELDS)

    def generate_name(self):
        self.name_count += 1
        return f"v{self.name_count}"

    def generate_atom(self, names):
        return self.choose(*names, *names[-2:], f"({self.generate_integer()})")

    def generate_expression(self, names, depth=2):
        if depth == 0:
            return self.generate_atom(names)

        def inner(extra=()):
            return self.generate_expression([*names, *extra], self.random.randrange(depth))

        def test(extra=()):
            return self.generate_condition([*names, *extra], depth - 1)

        def iterable():
            return self.generate_iterable(names, depth - 1)

        name = self.generate_name()
        return self.choose(
            *[lambda: f"({inner()} {self.choose(*'+-*&|^', '//', '%')} {inner()})"] * 8,
            lambda: f"({inner()} {self.choose('<<', '>>', '**')} (int({inner()}) % 7))",
            lambda: f"({inner()} >> {inner()})",
            lambda: f"({self.choose(*'-+~')}int({inner()}))",
            lambda: f"{self.choose('min', 'max', 'math.gcd', 'clamp')}({inner()}, {inner()})",
            lambda: f"{self.choose('abs', 'math.isqrt', 'bool')}({inner()})",
            lambda: f"int({inner()}).{self.choose('bit_count', 'bit_length')}()",
            lambda: f"{self.choose('divmod', 'swap')}({inner()}, {inner()})[{inner()} % 2]",
            lambda: f"sorted(({inner()}, {inner()}, {inner()}))[1]",
            lambda: f"len(set(({inner()}, {inner()}, {inner()})))",
            lambda: f"replace(({inner()}, b, c), {inner()} % 4, {inner()})[1]",
            lambda: f"sum((a, b, c)[: {inner()}] + (a, 1)[{inner()} :])",
            lambda: f"({inner()} if {test()} else {inner()})",
            lambda: f"({inner()} {self.choose('and', 'or')} {inner()})",
            lambda: f"bool({test()})",
            lambda: f"piles[int({inner()})]",
            lambda: f"len(ragged[{inner()} % 4])",
            lambda: f"ord(board[{inner()} % 2][{inner()}])",
            lambda: f"sum(piles[{inner()} : {inner()}])",
            lambda: f"sum({inner([name])} for {name} in {iterable()})",
            lambda: f"max([{inner([name])} for {name} in {iterable()}], default={inner()})",
            lambda: f"min({iterable()})",
            lambda: f"{self.choose('any', 'all')}({test([name])} for {name} in {iterable()})",
        )

    def generate_condition(self, names, depth=1):
        def inner():
            return self.generate_expression(names, depth)

        def compare():
            return f"{self.choose('<', '<=', '>', '>=', '==', '!=')} {inner()}"

        return self.choose(
            inner,
            *[lambda: f"({inner()} {compare()})"] * 3,
            lambda: f"({inner()} {compare()} {compare()})",
            lambda: f"(not {inner()} {compare()} {self.choose('and', 'or')} {inner()})",
            lambda: f"({inner()} {self.choose('in', 'not in')} {self.generate_iterable(names, 0)})",
            lambda: f"({inner()} in members)",
            lambda: f"(({inner()}, {inner()}) == ({inner()}, 1))",
            lambda: f"(board[{inner()} % 2][{inner()} % 3] {self.choose('==', 'in')} '+')",
        )

    def generate_range(self, names):
        def bound():
            return f"min(max(int({self.generate_atom(names)}), -12), 12)"

        return self.choose(
            lambda: f"range({bound()})",
            lambda: f"range(1, {bound()} + 3)",
            lambda: f"range({bound()}, 11, {self.choose(1, 2, 3)})",
            lambda: f"range(9, {bound()}, {self.choose(-1, -2, -5)})",
            lambda: f"range({bound()}, {bound()}, {bound()})",
            lambda: f"reversed(range({bound()}, 8))",
        )

    def generate_iterable(self, names, depth=1):
        def inner():
            return self.generate_expression(names, depth)

        return self.choose(
            lambda: self.generate_range(names),
            lambda: self.generate_range(names),
            lambda: f"({inner()}, {inner()})",
            lambda: f"ragged[{inner()} % 4]",
            lambda: f"piles[{inner()} : {inner()}]",
            lambda: f"count_down(int({inner()}) % 8)",
            lambda: f"(ragged[0] if {inner()} else (1, {inner()}, 3))",
        )

    def generate_linear(self, names, counter, depth=2):
        """Returns an expression that is piecewise linear in `counter`."""
        if depth == 0:
            return self.choose(counter, counter, lambda: self.generate_atom(names))

        def inner():
            return self.generate_linear(names, counter, self.random.randrange(depth))

        return self.choose(
            *[lambda: f"({inner()} {self.choose(*'+-')} {inner()})"] * 4,
            lambda: f"({inner()} * {self.generate_atom(FIELDS)})",
            lambda: f"{self.choose('min', 'max', 'clamp')}({inner()}, {inner()})",
            lambda: f"abs({inner()})",
            lambda: f"({inner()} if {inner()} < {inner()} else {inner()})",
        )

    def format_move(self, fields, gain, again):
        state = f"({', '.join(fields)})"
        if self.kind == "scored":
            return self.choose(f"({state}, {gain})", f"({state}, {gain}, bool({again}))")
        if self.kind == "impartial":
            return self.choose(f"[{state}, (c, b, a)]", f"(({state},) if {again} else ())")
        return state

    def generate_move(self, names):
        fields = [self.generate_expression(names, self.random.randrange(3)) for _ in FIELDS]
        gain = self.generate_expression(names)
        return self.format_move(fields, gain, self.generate_condition(names, 0))

    def generate_range_loop(self, names):
        """Returns a loop that usually becomes a range."""
        counter, local = self.generate_name(), self.generate_name()

        def linear(depth=2):
            return self.generate_linear([*names, local], counter, self.random.randrange(depth + 1))

        def test():
            return self.choose(
                *[lambda: f"{linear(1)} {self.choose('<', '<=', '>', '==', '!=')} {linear(1)}"] * 3,
                lambda: f"0 <= {linear(1)} < {linear(1)}",
                lambda: linear(1),
                lambda: self.generate_condition(names, 0),
            )

        first = self.choose(f"a + {counter}", f"a - {counter}", f"a - 2 * {counter}", linear)
        fields = [first, self.choose("b", f"b - {counter}", linear), self.choose("c", linear)]
        gain = self.choose(
            linear,
            f"3 * {counter} - b",
            f"piles[{first}] - piles[a]",
            f"piles[{first} + {fields[1]}] * 2 + {counter}",
            f"sum(piles[a : {first}]) - c",
            f"sum(piles[{fields[1]} : b])",
            f"(1 if board[0][{first}] == '+' else -1)",
            f"60 // piles[{first}]",
        )
        move = f"yield {self.format_move(fields, gain, self.choose('c', test))}"
        body = [f"{local} = {self.generate_linear(names, counter, 1)}"]
        body += self.choose(
            [move],
            [f"if {test()}:", f"    {move}"],
            [f"if {test()}:", f"    {self.choose('break', 'continue', 'return')}", move],
            [move, f"if {test()}:", f"    {self.choose('break', 'raise ValueError')}"],
        )
        return [f"for {counter} in {self.generate_range(names)}:", *indent(body)]

    def generate_body(self, names, depth, is_in_loop=False):
        names = list(names)
        lines = []
        for _ in range(self.random.randint(1, 3)):
            lines += self.generate_statement(names, depth, is_in_loop)
        return indent(lines)

    def generate_statement(self, names, depth, is_in_loop):
        """Returns the lines of a statement, and adds the name that it binds to `names`."""
        name, old = self.generate_name(), self.random.choice(names)
        expression, condition = self.generate_expression(names), self.generate_condition(names)

        def body(extra=(), is_in_loop=is_in_loop):
            return self.generate_body([*names, *extra], depth - 1, is_in_loop)

        def otherwise():
            return self.choose([], lambda: ["else:", *body()])

        match self.random.randrange(12 if depth else 7):
            case 0:
                names.append(name)
                return [f"{name} = {expression}"]
            case 1:
                other = self.random.choice(names)
                update = f"{old} {self.choose(*'+-^')}= {expression}"
                return [self.choose(update, f"{old}, {other} = {other}, {expression}")]
            case 2:
                exits = ["break", "continue"] if is_in_loop else ["return", f"assert {old}"]
                return [f"if {condition}:", f"    {self.choose(*exits)}"]
            case 3 | 4 | 5:
                return [f"yield {self.generate_move(names)}"]
            case 6:
                return [f"yield from {self.generate_comprehension(names)}"]
            case 7 | 8:
                return [f"if {condition}:", *body(), *otherwise()]
            case 9:
                header = f"for {name} in {self.generate_iterable(names)}:"
                return [header, *body([name], True), *otherwise()]
            case 10:
                header = f"for {old}, {name} in enumerate({self.generate_range(names)}, 1):"
                return [header, *body([name], True)]
            case _:
                header = [f"{name} = 0", f"while {name} < 4 and {condition}:", f"    {name} += 1"]
                return [*header, *body((), True), *otherwise()]

    def generate_comprehension(self, names):
        name = self.generate_name()
        inner = [*names, name]
        condition = self.choose("", lambda: f" if {self.generate_condition(inner)}")
        text = f"{self.generate_move(inner)} for {name} in {self.generate_iterable(names)}"
        return self.choose(f"({text}{condition})", f"[{text}{condition}]")

    def generate_source(self):
        piles = [self.generate_integer() for _ in range(self.random.randint(12, 24))]
        if self.dtype:
            small = [self.choose(pile % 10, pile % 128) for pile in piles]
            piles = f"numpy.array({piles if self.dtype == 'int64' else small}, '{self.dtype}')"
        ragged = [[self.generate_integer() for _ in range(length)] for length in (5, 0, 2, 1)]
        lines = [f"piles = {piles}", f"ragged = {ragged}", "board = ['+-+--++-+-+-', '-+é']"]
        lines += ["members = {0, 2, 3, 5, 7, 2**31}", "def moves(a, b, c):"]
        body = self.choose(
            lambda: indent(self.generate_range_loop(FIELDS)),
            lambda: indent(self.generate_range_loop(FIELDS) + self.generate_range_loop(FIELDS)),
            lambda: self.generate_body(FIELDS, 2) + indent([f"yield {self.generate_move(FIELDS)}"]),
            lambda: self.generate_body(FIELDS, 1) + indent(self.generate_range_loop(FIELDS)),
            lambda: indent([f"return {self.generate_comprehension(FIELDS)}"]),
        )
        return ("import numpy\n" if self.dtype else "") + PRELUDE + "\n".join(lines + body) + "\n"


def indent(lines):
    return [f"    {line}" for line in lines]
