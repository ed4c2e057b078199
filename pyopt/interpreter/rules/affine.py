"""Affine arithmetic, loops and accesses."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from pyopt.dialects.affine import Min
from pyopt.dialects.affine.loops import For
from pyopt.interpreter.indexing import apply_map
from pyopt.interpreter.loop_nests import counter_ranges, points, run_nest
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.rules import arith, memref
from pyopt.interpreter.values import Array, Buffer, constant, either
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import ArrayAttr, Attribute, DenseArray, IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import DYNAMIC

A = TypeVar("A", bound=Attribute)

evaluates("affine.prefetch")(memref.prefetch)


def _attribute(op: Op, name: str, kind: type[A]) -> A:
    attribute = op.attributes[name]
    assert isinstance(attribute, kind)
    return attribute


def _applied(op: Op, frame: Frame, operands: Sequence[Array]) -> list[Array]:
    return apply_map(op, frame, _attribute(op, "map", AffineMap), operands)


def _numbers(op: Op, frame: Frame, map: AffineMap, operands: Sequence[Array]) -> list[int]:
    results = apply_map(op, frame, map, operands)
    frame.forbid(op, either([result.undefined for result in results]), "depends on an uninitialised or poison value")
    return [int(result.data) for result in results]


@evaluates("affine.apply", lanewise=True)
def apply(op: Op, frame: Frame, *operands: Array) -> list[Array]:
    return _applied(op, frame, operands)


@evaluates("affine.min", "affine.max", lanewise=True)
def extremum(op: Op, frame: Frame, *operands: Array) -> Array:
    results, pick = _applied(op, frame, operands), np.minimum if isinstance(op, Min) else np.maximum
    return Array(reduce(pick, [result.data for result in results]), either([result.undefined for result in results]))


def _basis(op: Op, frame: Frame, dynamic: Sequence[Array]) -> list[Array]:
    values = iter(dynamic)
    static = _attribute(op, "static_basis", DenseArray).values
    basis = [next(values) if size == DYNAMIC else Array.index(size) for size in static]
    frame.forbid(op, either([size.data < 1 for size in basis]), "has a basis element that is not positive", [(0, 1)])
    return basis


@evaluates("affine.delinearize_index", lanewise=True)
def delinearize_index(op: Op, frame: Frame, linear: Array, *dynamic: Array) -> list[Array]:
    """An outer bound promises that the first result lies from 0 up to it."""
    masks, rest, digits = [array.undefined for array in (linear, *dynamic)], linear.data, []
    basis = _basis(op, frame, dynamic)
    for size in basis[::-1][: len(op.results) - 1]:
        rest, digit = np.divmod(rest, size.data)
        digits.append(digit)
    if len(basis) == len(op.results):
        masks.append((rest < 0) | (rest >= basis[0].data))
    return [Array(digit, either(masks)).settled() for digit in (rest, *reversed(digits))]


@evaluates("affine.linearize_index", lanewise=True)
def linearize_index(op: Op, frame: Frame, *operands: Array) -> Array:
    """`disjoint` promises that each index is within its bound."""
    indices, basis = operands[: op.segments[0]], _basis(op, frame, operands[op.segments[0] :])
    masks = [array.undefined for array in operands]
    linear = indices[0].data * (len(basis) < len(indices))
    for index, size in zip(indices[len(indices) - len(basis) :], basis, strict=True):
        linear = linear * size.data + index.data
        if "disjoint" in op.attributes:
            masks.append((index.data < 0) | (index.data >= size.data))
    return Array(linear, either(masks)).settled()


@evaluates("affine.load")
def load(op: Op, frame: Frame, buffer: Buffer, *operands: Array) -> Array:
    return memref.load(op, frame, buffer, *_applied(op, frame, operands))


@evaluates("affine.store")
def store(op: Op, frame: Frame, element: Array, buffer: Buffer, *operands: Array) -> None:
    memref.store(op, frame, element, buffer, *_applied(op, frame, operands))


@evaluates("affine.if")
def if_op(op: Op, frame: Frame, *operands: Array) -> list[Any]:
    condition = _attribute(op, "condition", IntegerSet)
    rows = zip(_numbers(op, frame, condition.constraints, operands), condition.equalities, strict=True)
    region = op.regions[0 if all(value == 0 if is_equality else value >= 0 for value, is_equality in rows) else 1]
    return frame.run_region(region) if region.blocks else []


@counter_ranges.of(For)
def _for_range(op: For, frame: Frame) -> list[range]:
    lower = _numbers(op, frame, op.lower_map, [frame[value] for value in op.lower_operands])
    upper = _numbers(op, frame, op.upper_map, [frame[value] for value in op.upper_operands])
    return [range(max(lower), min(upper), op.step.value)]


@evaluates("affine.for")
def for_op(op: For, frame: Frame, *_: Any) -> list[Any]:
    carried = [frame[value] for value in op.inits]
    for counter in () if run_nest(op, frame) else counter_ranges(op, frame)[0]:
        carried = frame.run_block(op.body, [Array.index(counter), *carried])
    return carried


def _bound_groups(op: Op, frame: Frame, side: str, operands: Sequence[Array]) -> list[list[int]]:
    bounds = iter(_numbers(op, frame, _attribute(op, f"{side}BoundsMap", AffineMap), operands))
    groups = _attribute(op, f"{side}BoundsGroups", DenseElements)
    return [list(islice(bounds, count)) for count in constant(groups, groups.type).data.tolist()]


@evaluates("affine.parallel")
def parallel(op: Op, frame: Frame, *operands: Array) -> list[Array]:
    lower_map = _attribute(op, "lowerBoundsMap", AffineMap)
    lower = map(max, _bound_groups(op, frame, "lower", operands))
    upper = map(min, _bound_groups(op, frame, "upper", operands[lower_map.dim_count + lower_map.symbol_count :]))
    steps = [step.value for step in _attribute(op, "steps", ArrayAttr).items if isinstance(step, IntegerAttr)]
    kinds, types = _attribute(op, "reductions", ArrayAttr).items, op.result_types
    totals = list(map(arith.neutral, kinds, types))
    for point in points(list(map(range, lower, upper, steps))):
        totals = list(map(arith.accumulate, kinds, types, totals, frame.run_block(op.body, point)))
    return totals
