"""Scalar ops against values that are worked out here, never by a fold."""

import itertools
import math
from math import inf, nan

import numpy as np
import pytest
from interpreter.running import function, run

from pyopt import Trait, op_class, parse_type, registry
from pyopt.dialects.linalg import Structured
from pyopt.interpreter import UndefinedBehaviour
from pyopt.interpreter.machine import RULES, find_rule
from pyopt.interpreter.numbers import format_of

DEFINITIONS = [
    "builtin.module",
    "func.func",
    "memref.global",
    "ml_program.global",
    "util.func",
    "util.global",
    "util.initializer",
]
RUN_BY_THEIR_PARENT = ["tensor.parallel_insert_slice"]
NOT_EXECUTABLE = [
    *("affine.dma_start", "affine.dma_wait", "affine.vector_load", "affine.vector_store"),
    *("linalg.winograd_filter_transform", "linalg.winograd_input_transform", "linalg.winograd_output_transform"),
    *("memref.dma_start", "memref.dma_wait"),
]


def test_every_executable_op_has_a_rule():
    def is_covered(kind):
        find_rule(kind.name)
        leaves_its_region = kind.traits & Trait.TERMINATOR and kind.successor_count == 0
        return kind.name in RULES or issubclass(kind, Structured) or leaves_its_region

    own = [name for name, home in registry.DIALECTS.items() if isinstance(home, str)]
    dialects = [name for name in own if name not in ("test", "transform")]
    kinds = [op_class(name) for dialect in dialects for name in registry.op_names(dialect)]
    without = sorted([kind.name for kind in kinds if not is_covered(kind)])
    assert without == sorted(DEFINITIONS + RUN_BY_THEIR_PARENT + NOT_EXECUTABLE)


def toward_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


SIGNED = {
    "addi": lambda a, b: a + b,
    "subi": lambda a, b: a - b,
    "muli": lambda a, b: a * b,
    "andi": lambda a, b: a & b,
    "ori": lambda a, b: a | b,
    "xori": lambda a, b: a ^ b,
    "maxsi": max,
    "minsi": min,
    "divsi": toward_zero,
    "floordivsi": lambda a, b: a // b,
    "ceildivsi": lambda a, b: -(-a // b),
    "remsi": lambda a, b: a - b * toward_zero(a, b),
}
UNSIGNED = {
    "maxui": max,
    "minui": min,
    "divui": lambda a, b: a // b,
    "ceildivui": lambda a, b: -(-a // b),
    "remui": lambda a, b: a % b,
}


@pytest.mark.parametrize("width", [3, 8, 17, 32, 64, 100])
def test_integers_wrap_at_their_width(width):
    half, modulus = 1 << width - 1, 1 << width
    edges = [-half, 1 - half, -3, -1, 0, 1, 2, half - 1]
    for name, exact in {**SIGNED, **UNSIGNED}.items():
        divides = "div" in name or "rem" in name
        pairs = [(a, b) for a, b in itertools.product(edges, edges) if not divides or (b and (a, b) != (-half, -1))]
        type = f"tensor<{len(pairs)}xi{width}>"
        lhs, rhs = map(list, zip(*pairs, strict=True))
        body = f"%a = arith.constant dense<{lhs}> : {type}\n%b = arith.constant dense<{rhs}> : {type}\n"
        seen = [(a % modulus, b % modulus) for a, b in pairs] if name in UNSIGNED else pairs
        expected = [(exact(a, b) + half) % modulus - half for a, b in seen]
        assert run(function("", f"{body}%r = arith.{name} %a, %b : {type}", type)) == [expected], name


def apply(op, result, *operands):
    """Run one op on (type, value) pairs, named %a, %b and %c."""
    arguments = ", ".join([f"%{name}: {type}" for name, (type, _) in zip("abc", operands, strict=False)])
    return run(function(arguments, f"%r = {op}", result), *[value for _, value in operands])[0]


POISON = None
CASES = [
    ("arith.addi %a, %b : i1", "i1", [True, True], False),
    ("arith.cmpi slt, %a, %b : i1", "i1", [True, False], True),
    ("arith.cmpi ult, %a, %b : i8", "i1", [-1, 1], False),
    ("arith.extsi %a : i1 to i8", "i8", [True], -1),
    ("arith.extui %a : i8 to i32", "i32", [-1], 255),
    ("arith.trunci %a : i32 to i4", "i4", [0x19], -7),
    ("arith.index_castui %a : i8 to index", "index", [-2], 254),
    ("arith.shrui %a, %b : i5", "i5", [-1, 1], 15),
    ("arith.shrsi %a, %b : i8", "i8", [-8, 2], -2),
    ("arith.shli %a, %b : i8", "i8", [3, 7], -128),
    ("arith.shli %a, %b : i8", "i8", [1, 8], POISON),
    ("arith.shli %a, %b overflow<nsw> : i8", "i8", [1, 7], POISON),
    ("arith.addi %a, %b overflow<nsw> : i8", "i8", [127, 1], POISON),
    ("arith.addi %a, %b overflow<nuw> : i8", "i8", [127, 1], -128),
    ("arith.muli %a, %b overflow<nsw> : i64", "i64", [1 << 62, 2], POISON),
    ("arith.divsi %a, %b exact : i8", "i8", [7, 2], POISON),
    ("arith.fptosi %a : f32 to i8", "i8", [-128.9], -128),
    ("arith.fptosi %a : f32 to i8", "i8", [128.0], POISON),
    ("arith.fptoui %a : f32 to i8", "i8", [nan], POISON),
    ("arith.uitofp %a : i8 to f32", "f32", [-1], 255.0),
    ("arith.sitofp %a : i32 to bf16", "bf16", [257], 256.0),
    ("arith.sitofp %a : i64 to bf16", "bf16", [(1 << 60) + (1 << 52) + 1], 2.0**60 + 2.0**53),
    ("arith.addf %a, %b : f16", "f16", [2048.0, 1.0], 2048.0),
    ("arith.addf %a, %b : f16", "f16", [2048.0, 3.0], 2052.0),
    ("arith.mulf %a, %b : f16", "f16", [300.0, 300.0], inf),
    ("arith.addf %a, %b : bf16", "bf16", [1.0, 2.0**-8], 1.0),
    ("arith.addf %a, %b : f8E5M2", "f8E5M2", [4.0, 1.5], 6.0),
    ("arith.mulf %a, %b : f8E4M3FN", "f8E4M3FN", [448.0, 2.0], nan),
    ("arith.truncf %a : f64 to bf16", "bf16", [1 + 2.0**-8 + 2.0**-40], 1 + 2.0**-7),
    ("arith.truncf %a downward : f32 to f16", "f16", [-1.0001], -1 - 2.0**-10),
    ("arith.truncf %a toward_zero : f32 to f16", "f16", [1e6], 65504.0),
    ("arith.bitcast %a : bf16 to i16", "i16", [1.0], 0x3F80),
    ("arith.maximumf %a, %b : f32", "f32", [nan, 1.0], nan),
    ("arith.maxnumf %a, %b : f32", "f32", [nan, 1.0], 1.0),
    ("arith.minimumf %a, %b : f32", "f32", [0.0, -0.0], -0.0),
    ("arith.remf %a, %b : f32", "f32", [-7.0, 2.0], -1.0),
    ("arith.cmpf une, %a, %b : f32", "i1", [nan, nan], True),
    ("arith.cmpf one, %a, %b : f32", "i1", [nan, 1.0], False),
    ("arith.addf %a, %b fastmath<nnan> : f32", "f32", [nan, 1.0], POISON),
    ("math.round %a : f32", "f32", [-2.5], -3.0),
    ("math.roundeven %a : f32", "f32", [2.5], 2.0),
    ("math.rsqrt %a : f32", "f32", [0.25], 2.0),
    ("math.fma %a, %b, %c : f64", "f64", [1 + 2.0**-40, 1 - 2.0**-40, -1.0], -(2.0**-80)),
    ("math.fma %a, %b, %c : f32", "f32", [1 + 2.0**-20, 1 - 2.0**-20, -1.0], -(2.0**-40)),
    ("math.ipowi %a, %b : i8", "i8", [3, 5], -13),
    ("math.ctlz %a : i12", "i12", [5], 9),
    ("math.cttz %a : i8", "i8", [0], 8),
    ("math.ctpop %a : i8", "i8", [-1], 8),
    ("math.absi %a : i8", "i8", [-128], -128),
    ("index.ceildivs %a, %b : index", "index", [-7, 2], -3),
    ("index.shru %a, %b : index", "index", [-1, 60], 15),
    ("index.cmp ult(%a, %b) : index", "i1", [-1, 1], False),
    ("complex.mul %a, %b : complex<f32>", "complex<f32>", [1 + 2j, 3 - 1j], 5 + 5j),
    ("complex.abs %a : complex<f64>", "f64", [3 + 4j], 5.0),
    ("affine.apply affine_map<(i, j) -> (i floordiv 4 + j mod 3)>(%a, %b) : index", "index", [-5, -1], 0),
    ("builtin.unrealized_conversion_cast %a : ui8 to i8", "i8", [200], -56),
]


@pytest.mark.parametrize(("op", "result", "values", "expected"), CASES)
def test_one_op(op, result, values, expected):
    type = op.rpartition(" : ")[2].partition(" to ")[0]
    op = op.removesuffix(" : index")
    assert repr(apply(op, result, *[(type, value) for value in values])) == repr(expected)


def test_many_numbers_round_to_f16_as_numpy_rounds_each():
    every_tie = np.arange(1 << 20, dtype=np.uint32) << 12
    x = np.concatenate([every_tie - 1, every_tie, every_tie + 1]).view(np.float32)
    x = x[~np.isnan(x)]
    with np.errstate(over="ignore"):
        assert format_of(parse_type("f16")).fit(x).tobytes() == x.astype(np.float16).astype(np.float32).tobytes()


@pytest.mark.parametrize(("type", "error"), [("f64", 1e-14), ("f32", 1e-7)])
def test_erf_matches_the_c_librarys(type, error):
    x = np.concatenate([np.linspace(-7, 7, 3001), np.geomspace(1e-30, 1, 100), [inf, -inf, nan]]).astype(np.float32)
    found = apply(f"math.erf %a : tensor<?x{type}>", f"tensor<?x{type}>", (f"tensor<?x{type}>", x))
    np.testing.assert_allclose(found, [math.erf(number) for number in x], error)


@pytest.mark.parametrize(
    ("op", "a", "b", "message"),
    [("divui", 1, 0, "divides by zero"), ("remsi", 1, 0, "divides by zero"), ("divsi", -128, -1, "overflows")],
)
def test_a_division_that_traps_is_an_error(op, a, b, message):
    with pytest.raises(UndefinedBehaviour, match=message):
        apply(f"arith.{op} %a, %b : i8", "i8", ("i8", a), ("i8", b))


def test_poison_spreads_except_through_the_side_that_is_not_selected():
    body = "%p = ub.poison : i8\n%sum = arith.addi %p, %x : i8\n%r = arith.select %c, %sum, %x : i8"
    text = function("%c: i1, %x: i8", body, "i8")
    assert (run(text, True, 5), run(text, False, 5)) == ([POISON], [5])
