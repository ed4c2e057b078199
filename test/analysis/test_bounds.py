"""Bounds are sound, as enumeration shows, and tight on what tiling makes."""

import random
from itertools import product

from pyopt import parse
from pyopt.analysis.bounds import Bounds, constant_bounds
from pyopt.ir.affine_expr import Const
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.types import INDEX


def random_expr(rng, leaves, depth=3):
    if not depth:
        return rng.choice([*leaves, Const(rng.randint(-5, 5))])
    inner, number = random_expr(rng, leaves, depth - 1), rng.randint(2, 4)
    other = random_expr(rng, leaves, depth - 1)
    return rng.choice(
        [inner + other, inner - other, inner * number, inner // number, inner % number, inner.ceil_div(3)]
    )


def test_no_value_lies_outside_its_bounds():
    rng = random.Random(0)
    for _ in range(100):
        bounds = Bounds()
        symbols = [bounds.of(Value(INDEX)) for _ in range(2)]
        for symbol in symbols:
            bounds.assume(Const(-3), symbol)
            bounds.assume(symbol, Const(4))
        expr = random_expr(rng, symbols)
        values = [AffineMap(0, [expr], 2).evaluate(point)[0] for point in product(range(-3, 5), repeat=2)]
        assert bounds.lowest(expr) <= min(values) <= max(values) <= bounds.highest(expr)
        assert not bounds.proves(expr, Const(max(values) - 1))


def test_the_size_of_a_tile_in_a_tile():
    module = parse("""func.func @f(%n: index) {
      scf.forall (%i) = (0) to (%n) step (32) {
        %outer = affine.min affine_map<(i)[n] -> (32, n - i)>(%i)[%n]
        scf.forall (%j) = (0) to (%outer) step (8) {
          %left = affine.apply affine_map<(j)[n] -> (n - j)>(%j)[%outer]
        }
      }
      return
    }""")
    (left,) = [op.result for op in module.walk() if op.name == "affine.apply"]
    assert constant_bounds(left) == (1, 32)
    assert constant_bounds(module.body.first.body.arguments[0]) == (None, None)
