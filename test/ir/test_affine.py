"""Affine expressions and maps keep their values through every rewrite."""

import itertools
import operator
import random

import pytest

import pyopt
from pyopt.ir.affine_expr import Add, CeilDiv, Const, Dim, FloorDiv, Mod, Mul, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import simplify_expr, simplify_map

MEANINGS = {
    Add: operator.add,
    Mul: operator.mul,
    Mod: operator.mod,
    FloorDiv: operator.floordiv,
    CeilDiv: lambda a, b: -(-a // b),
}
POINTS = list(itertools.product((-7, 0, 5), (-2, 3, 12), (1, 4)))
"""(d0, d1, s0); the symbol may divide, so it is positive."""


def value(expr, point):
    match expr:
        case Const(number):
            return number
        case Dim(position):
            return point[position]
        case Symbol():
            return point[2]
    return MEANINGS[type(expr)](value(expr.lhs, point), value(expr.rhs, point))


def draw(rng, depth):
    """An expression as written, and as the simplifying operators build it."""
    if not depth:
        leaf = rng.choice([Dim(0), Dim(1), Symbol(0), Const(rng.randint(-4, 8))])
        return leaf, leaf
    kind = rng.choice([Add, Add, *MEANINGS])
    factor = rng.choice([Symbol(0), *map(Const, (1, 2, 3, 4, 8, -1 if kind is Mul else 6))])
    lhs, rhs = draw(rng, depth - 1), draw(rng, rng.randrange(depth)) if kind is Add else (factor, factor)
    return kind(lhs[0], rhs[0]), kind.combine(lhs[1], rhs[1])


def parse(text):
    return pyopt.parse_attribute(f"affine_map<{text}>")


@pytest.mark.parametrize("seed", range(4))
def test_building_simplifying_and_printing_keep_the_value(seed):
    rng = random.Random(seed)
    for _ in range(150):
        written, built = draw(rng, rng.randint(1, 5))
        (reread,) = pyopt.parse_attribute(str(AffineMap(2, [built], 1))).results
        for point in POINTS:
            expected = value(written, point)
            assert [value(expr, point) for expr in (built, reread, simplify_expr(built, 2, 1))] == [expected] * 3
            assert expected % built.known_divisor == 0 if built.known_divisor else expected == 0


@pytest.mark.parametrize(
    ("expr", "simplified"),
    [
        ("j + i - j * 3 + j", "i - j"),
        ("(i * 4 + j * 6) floordiv 8", "(i * 2 + j * 3) floordiv 4"),
        ("i mod 4 + (i floordiv 4) * 4", "i"),
        ("(i * n) floordiv n", "i"),
        ("(i + j) floordiv 2", "(i + j) floordiv 2"),
        ("i floordiv 0", "i floordiv 0"),
    ],
)
def test_simplified_forms(expr, simplified):
    assert simplify_map(parse(f"(i, j)[n] -> ({expr})")) is parse(f"(i, j)[n] -> ({simplified})")


def test_like_terms_stay_apart_if_their_sum_would_overflow():
    large = Dim(0) * (2**63 - 1)
    assert large + Dim(0) is Add(large, Dim(0))


def test_composition_puts_the_outer_symbols_first():
    outer, inner = parse("(i, j)[n] -> (i + n, j * 2)"), parse("(k)[m] -> (k + 1, m)")
    assert outer.compose(inner).evaluate([10, 100, 1000]) == [111, 2000]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_an_inverse_undoes_a_permutation(order):
    permutation = AffineMap.projection(3, order)
    assert permutation.inverse.compose(permutation) is AffineMap.identity(3)


def test_an_inverse_needs_each_dim_as_a_result():
    assert parse("(i, j) -> (j, i + j, i, j)").inverse is parse("(a, b, c, d) -> (c, a)")
    assert parse("(i, j) -> (i, i + j)").inverse is None


def test_evaluation_fails_on_overflow_and_division_by_zero():
    assert parse("(i) -> (i * 2)").evaluate([2**62]) is None
    assert parse("(i)[n] -> (i mod n)").evaluate([1, 0]) is None
