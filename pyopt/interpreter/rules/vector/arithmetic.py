"""Reductions, contractions and products. Terms are combined one at a time, rounding at each, as a loop would."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from pyopt.dialects.vector import Combining, Contract, Fma, MultiReduction, OuterProduct, Reduction, Scan
from pyopt.families.buffers import ATOMIC_KINDS
from pyopt.interpreter.errors import Unsupported
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import Integers, floats_of, format_of
from pyopt.interpreter.pointwise import precise, signed
from pyopt.interpreter.rounding import multiply_add
from pyopt.interpreter.rules import arith
from pyopt.interpreter.rules.vector.masks import enclosing_mask
from pyopt.interpreter.values import Array, choose, concatenate, either
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.types import FloatType, Type

_INTEGER_KINDS = {
    **{kind: f"{kind}i" for kind in ("add", "mul", "and", "or", "xor")},
    **{kind: kind.removesuffix("i") for kind in ("minsi", "minui", "maxsi", "maxui")},
}
_FLOAT_KINDS = {"add": "addf", "mul": "mulf"}


def _is_float(type: Type) -> bool:
    return isinstance(type.element, FloatType)


def _atomic_kind(kind: str, type: Type) -> IntegerAttr:
    """The kind of atomic update that combines in the same way."""
    return IntegerAttr(ATOMIC_KINDS.index((_FLOAT_KINDS if _is_float(type) else _INTEGER_KINDS).get(kind, kind)))


def _combine(kind: str, type: Type, a: Array, b: Array) -> Array:
    return arith.accumulate(_atomic_kind(kind, type), type, a, b)


def _fused(type: Type, *operands: Array) -> Array:
    a, b, c = (precise(operand.data, type) for operand in operands)
    exact = multiply_add(a, b, c, floats_of(type))
    return Array(format_of(type).fit(exact), either([operand.undefined for operand in operands]))


def _include(op: Combining, total: Array, term: Array, is_active: Array | None) -> Array:
    combined = _combine(op.kind.value, op.result.type, total, term)
    return combined if is_active is None else choose(is_active, combined, total)


def _order(frame: Frame, count: int) -> Iterable[int]:
    return reversed(range(count)) if frame.machine.strategy == "backward" else range(count)


def _as_terms(array: Array, reduced: Sequence[int], kept: Sequence[int]) -> Array:
    """With the reduced axes merged into the first."""
    return array.transpose([*reduced, *kept]).reshape([-1, *[array.shape[axis] for axis in kept]])


def _reduce(op: Reduction | MultiReduction, frame: Frame, source: Array, axes: Sequence[int], total: Array) -> Array:
    kept = [axis for axis in range(len(source.shape)) if axis not in axes]
    terms, mask = _as_terms(source, axes, kept), enclosing_mask(op, frame)
    active = mask and _as_terms(mask, axes, kept)
    for position in _order(frame, terms.shape[0]):
        total = _include(op, total, terms[position], active and active[position])
    return total.settled()


@evaluates(Reduction, rounds=True)
def reduction(op: Reduction, frame: Frame, source: Array, acc: Array | None = None) -> Array:
    type = op.result.type
    if acc is None:
        sums_floats = op.kind.value == "add" and _is_float(type)
        acc = (
            Array(format_of(type).fit(-0.0)) if sums_floats else arith.neutral(_atomic_kind(op.kind.value, type), type)
        )
    return _reduce(op, frame, source, range(len(source.shape)), acc)


@evaluates(MultiReduction, rounds=True)
def multi_reduction(op: MultiReduction, frame: Frame, source: Array, acc: Array) -> Array:
    if not op.kind_suits_element:
        raise Unsupported(f"'{op.kind.value}' cannot be executed on '{op.result.type.element}'")
    return _reduce(op, frame, source, op.reduced_axes, acc)


def _promoted(array: Array, source: Type, target: Type) -> Array:
    """Integers are extended by their sign."""
    if source.element is target.element:
        return array
    data = signed(array.data, source) if isinstance(format_of(source), Integers) else array.data
    return Array(format_of(target).fit(data), array.undefined)


def _along_loops(array: Array, indexed_by: Sequence[int], loops: Sequence[int]) -> Array:
    """With one axis for each of the loops, of size 1 for those that do not index it."""
    sizes = [array.shape[indexed_by.index(loop)] if loop in indexed_by else 1 for loop in loops]
    return array.transpose([indexed_by.index(loop) for loop in loops if loop in indexed_by]).reshape(sizes)


@evaluates(Contract, rounds=True)
def contract(op: Contract, frame: Frame, lhs: Array, rhs: Array, total: Array) -> Array:
    type, (lhs_loops, rhs_loops, kept) = op.result.type, [map.bare_dims for map in op.maps]
    reduced = [loop for loop in range(op.maps[0].dim_count) if loop not in kept]
    loops = [*reduced, *kept]
    lhs = _along_loops(_promoted(lhs, op.lhs.type, type), lhs_loops, loops)
    rhs = _along_loops(_promoted(rhs, op.rhs.type, type), rhs_loops, loops)
    sizes = np.broadcast_shapes(lhs.shape, rhs.shape)[: len(reduced)]
    lhs, rhs = [side.broadcast(sizes + side.shape[len(reduced) :]) for side in (lhs, rhs)]
    mask = enclosing_mask(op, frame)
    active = mask and mask.transpose(loops)
    for position in _order(frame, math.prod(sizes)):
        point = np.unravel_index(position, sizes)
        total = _include(op, total, _combine("mul", type, lhs[point], rhs[point]), active and active[point])
    return total.settled()


@evaluates(OuterProduct, rounds=True)
def outer_product(op: OuterProduct, frame: Frame, lhs: Array, rhs: Array, acc: Array | None = None) -> Array:
    type, mask = op.result.type, enclosing_mask(op, frame)
    column = lhs.reshape([-1, 1]) if rhs.shape else lhs
    if acc is not None and op.kind.value == "add" and _is_float(type):
        total = _fused(type, column, rhs, acc)
        return total if mask is None else choose(mask, total, acc)
    product = _combine("mul", type, column, rhs)
    return product if acc is None else _include(op, acc, product, mask)


@evaluates(Fma, rounds=True)
def fma(op: Fma, frame: Frame, *operands: Array) -> Array:
    return _fused(op.result.type, *operands)


@evaluates(Scan, rounds=True)
def scan(op: Scan, frame: Frame, source: Array, initial: Array) -> list[Array]:
    """Only an exclusive scan reads the initial value."""
    axis, leading = op.reduction_dim.value, (slice(None),) * op.reduction_dim.value
    terms = [source[(*leading, position)] for position in range(source.shape[axis])]
    first, *rest = terms if op.inclusive.value else [initial, *terms[:-1]]
    totals = [first]
    for term in rest:
        totals.append(_include(op, totals[-1], term, None))
    return [concatenate([total[(*leading, np.newaxis)] for total in totals], axis), totals[-1]]
