"""Specializing undoes generalizing, and never names an op that computes something else."""

from __future__ import annotations

import pytest

from pyopt.dialects.linalg import catalog
from pyopt.dialects.linalg.indexed import window_loops
from pyopt.ir.core import Op
from pyopt.ir.verifier import verify
from pyopt.passes.named_ops import generalize_named_ops, specialize_generic_ops
from pyopt.support.diagnostics import Source
from pyopt.syntax.printer import PrintOptions, print_op
from pyopt.syntax.reader import parse

MATRIX, VECTOR = "tensor<4x4xf32>", "tensor<4xf32>"
MULTIPLY_ADD = "%p = arith.mulf %a, %b : f32  %r = arith.addf %out, %p : f32"


def module(head: str, types: list[str], tail: str = "") -> Op:
    """A function of one op, which takes the arguments in order."""
    *inputs, init = types
    arguments = ", ".join(f"%t{position}: {type}" for position, type in enumerate(types))
    ins = f"ins({', '.join(f'%t{position}' for position in range(len(inputs)))} : {', '.join(inputs)})" * bool(inputs)
    op = f"%0 = {head} {ins} outs(%t{len(inputs)} : {init}) {tail} -> {init}"
    return parse(Source(f"func.func @f({arguments}, %captured: f32) -> {init} {{ {op} return %0 : {init} }}"))


def text(root: Op) -> str:
    verify(root)
    return print_op(root, PrintOptions(local_scope=True))


def specialized(loops: str, maps: str, types: list[str], body: str, yielded: str = "%r") -> str:
    """`loops` has a letter a loop, where `k` and `l` reduce; `maps` has the operands' subscripts between bars."""
    listed = ", ".join(f"affine_map<({', '.join(loops)}) -> ({subscripts})>" for subscripts in maps.split("|"))
    iterators = ", ".join('"reduction"' if loop in "kl" else '"parallel"' for loop in loops)
    names = [*["%a", "%b"][: len(types) - 1], "%out"]
    elements = [type.rpartition("x")[2].rstrip(">") for type in types]
    arguments = ", ".join(f"{name}: {element}" for name, element in zip(names, elements, strict=True))
    head = f"linalg.generic {{indexing_maps = [{listed}], iterator_types = [{iterators}]}}"
    root = module(head, types, f"{{ ^bb0({arguments}): {body} linalg.yield {yielded} : {elements[-1]} }}")
    verify(root)
    specialize_generic_ops(root)
    return text(root)


def assert_round_trips(root: Op) -> None:
    before = text(root)
    generalize_named_ops(root)
    assert "linalg.generic" in text(root)
    specialize_generic_ops(root)
    assert text(root) == before


@pytest.mark.parametrize("name", [*catalog.CONVOLUTIONS, *catalog.POOLINGS])
def test_windowed_ops_round_trip(name: str) -> None:
    notation = catalog.CONVOLUTIONS.get(name) or catalog.POOLINGS[name][0]
    *inputs, output = notation.split(": ")[1].split(",")
    types = [f"tensor<{'?x' * len(axes)}i8>" if axes else "i32" for axes in inputs]
    count, steps = len(window_loops(notation)), ""
    if "strides" in catalog.named_op(name).inherent:
        dilations, strides = (f"dense<{values[:count]}> : tensor<{count}xi64>" for values in ([3, 1, 4], [1, 2, 5]))
        steps = f"{{dilations = {dilations}, strides = {strides}}}"
    assert_round_trips(module(f"linalg.{name} {steps}", [*types, f"tensor<{'?x' * len(output)}i32>"]))


@pytest.mark.parametrize(
    ("head", "types"),
    [
        ("linalg.copy", [MATRIX] * 2),
        ("linalg.fill", ["f32", MATRIX]),
        ("linalg.exp", [MATRIX] * 2),
        ("linalg.div", [MATRIX] * 3),
        ("linalg.matmul", ["tensor<2x3xf16>", "tensor<3x4xi8>", "tensor<2x4xf32>"]),
        ("linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}", ["tensor<4x4xi8>"] * 2 + ["tensor<4x4xi32>"]),
        ("linalg.matmul_transpose_a", [MATRIX] * 3),
        ("linalg.batch_matmul_transpose_b", ["tensor<4x4x4xf32>"] * 3),
    ],
)
def test_other_ops_round_trip(head: str, types: list[str]) -> None:
    assert_round_trips(module(head, types))


def test_swapped_operands_stay_swapped() -> None:
    assert "linalg.sub ins(%arg1, %arg0 :" in specialized("i", "i|i|i", [VECTOR] * 3, "%r = arith.subf %b, %a : f32")


def test_a_matmul_may_order_its_loops_and_factors_freely() -> None:
    body = "%p = arith.mulf %b, %a : f32  %r = arith.addf %p, %out : f32"
    assert "linalg.matmul ins(%arg0, %arg1 :" in specialized("kji", "i, k|k, j|i, j", [MATRIX] * 3, body)


def test_input_maps_become_transposes_and_broadcasts() -> None:
    types = ["tensor<4x2xf32>", "f32", "tensor<2x3x4xf32>"]
    result = specialized("hij", "j, h||h, i, j", types, "%r = arith.mulf %a, %b : f32")
    assert "outs(%0 : tensor<2x4xf32>) permutation = [1, 0]" in result
    assert "outs(%1 : tensor<2x3x4xf32>) dimensions = [1]" in result
    assert "ins(%broadcasted, %arg1 : tensor<2x3x4xf32>, f32)" in result


NEGATED = "%p = arith.mulf %a, %b : f32  %n = arith.negf %p : f32  %r = arith.addf %out, %n : f32"
MIXED_SIGNS = (
    "%x = arith.extui %a : i8 to i32  %y = arith.extsi %b : i8 to i32 "
    "%p = arith.muli %x, %y : i32  %r = arith.addi %out, %p : i32"
)
NARROW_PRODUCT = "%p = arith.muli %a, %b : i8  %w = arith.extsi %p : i8 to i32  %r = arith.addi %out, %w : i32"
BYTES = ["tensor<4x4xi8>", "tensor<4x4xi8>", "tensor<4x4xi32>"]
UNNAMED = {
    "negated product": ("ijk", "i, k|k, j|i, j", [MATRIX] * 3, NEGATED),
    "mixed signs": ("ijk", "i, k|k, j|i, j", BYTES, MIXED_SIGNS),
    "product that wraps before it widens": ("ijk", "i, k|k, j|i, j", BYTES, NARROW_PRODUCT),
    "product that is not kept": ("ijk", "i, k|k, j|i, j", [MATRIX] * 3, MULTIPLY_ADD, "%p"),
    "two batch loops": ("ghijk", "g, h, i, k|g, h, k, j|g, h, i, j", ["tensor<2x2x2x2xf32>"] * 3, MULTIPLY_ADD),
    "stride that conv_1d cannot say": ("ik", "i * 2 + k|k|i", ["tensor<10xf32>", VECTOR, VECTOR], MULTIPLY_ADD),
    "diagonal fill": ("i", "|i, i", ["f32", MATRIX], "", "%a"),
    "broadcast into a transposed result": ("ij", "i|j, i", [VECTOR, MATRIX], "", "%a"),
    "transpose of a dynamic size to a static one": ("ij", "j, i|i, j", ["tensor<?x4xf32>", MATRIX], "", "%a"),
    "function of a captured value": ("i", "i|i", [VECTOR] * 2, "%r = math.exp %captured : f32"),
    "function of the init": ("i", "i|i|i", [VECTOR] * 3, "%r = arith.addf %a, %out : f32"),
}


@pytest.mark.parametrize("case", UNNAMED)
def test_what_no_named_op_computes_stays_generic(case: str) -> None:
    assert "linalg.generic" in specialized(*UNNAMED[case])
