"""Specializing undoes generalizing, for every row of the catalog."""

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

MATRIX = "tensor<4x4xf32>"


def module(head: str, types: list[str]) -> Op:
    """A function of one op, which takes the arguments in order."""
    *inputs, init = types
    arguments = ", ".join(f"%t{position}: {type}" for position, type in enumerate(types))
    ins = f"ins({', '.join(f'%t{position}' for position in range(len(inputs)))} : {', '.join(inputs)})" * bool(inputs)
    op = f"%0 = {head} {ins} outs(%t{len(inputs)} : {init}) -> {init}"
    return parse(Source(f"func.func @f({arguments}) -> {init} {{ {op} return %0 : {init} }}"))


def text(root: Op) -> str:
    verify(root)
    return print_op(root, PrintOptions(local_scope=True))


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
