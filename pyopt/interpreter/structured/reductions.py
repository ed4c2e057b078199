"""Bodies that accumulate with an associative op, and how to reduce whole arrays with one."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from pyopt.dialects.linalg.structured import Structured
from pyopt.interfaces.scalars import ScalarKind, added_product, rounds, scalar_kind
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.numbers import Data, Format, Integers, format_of
from pyopt.interpreter.values import Array, either
from pyopt.ir.core import Op, Value

_ORDERED_TERMS, _ORDERED_POINTS = 1 << 12, 1 << 24
_ARITHMETIC = ScalarKind.SUM, ScalarKind.PRODUCT
_ASSOCIATIVE = *_ARITHMETIC, ScalarKind.AND, ScalarKind.OR, ScalarKind.XOR, ScalarKind.EXTREMUM


class Reduction(NamedTuple):
    """`out = combiner(out, term)`, where nothing else sees `out` or the combiner's result."""

    combiner: Op
    term: Value
    product: Op | None
    """In a contraction, the multiplication that gives the term; it is never run."""

    @property
    def rounds(self) -> bool:
        """Whether the order of the terms can show in the result."""
        return scalar_kind(self.combiner) in _ARITHMETIC and rounds(self.combiner)

    @property
    def factors(self) -> list[Value]:
        return self.product.operands if self.product else [self.term]

    def combine(self, frame: Frame, a: Array, b: Array) -> Array:
        combined: Array = frame.machine.rule_of(self.combiner)(self.combiner, frame, a, b)
        return combined

    def total(self, frame: Frame, extents: dict[int, int], rank: int) -> Array:
        """The terms combined along the loops in `extents`, whose axes stay with size 1."""
        factors = [_spread(frame[value], extents, rank) for value in self.factors]
        factors[0] = frame.machine.before_summing(self.combiner, factors[0], math.prod(extents.values()))
        if self.product:
            return _contract(factors[0], factors[1], list(extents), format_of(self.term.type))
        (terms,) = factors
        for axis in extents:
            terms = pairwise(partial(self.combine, frame), terms, axis)
        return terms


def pairwise(combine: Callable[[Array, Array], Array], terms: Array, axis: int) -> Array:
    """Reduce an axis to size 1 by halves, so that `combine` wraps, rounds and tracks poison at every step."""
    leading, odd_ones = (slice(None),) * axis, []
    while (count := terms.shape[axis]) > 1:
        half = count // 2
        if count % 2:
            odd_ones.append(terms[(*leading, slice(-1, None))])
        terms = combine(terms[(*leading, slice(half))], terms[(*leading, slice(half, 2 * half))])
    return reduce(combine, odd_ones, terms)


def sums_in_order(frame: Frame, format: Format, terms: int, points: int) -> bool:
    """Whether a float sum is taken term by term. In a narrow type the order shows, so a small one always is."""
    is_small = terms <= _ORDERED_TERMS and points <= _ORDERED_POINTS
    return frame.machine.strategy != "fast" or (is_small and format.is_narrow)


def find_reduction(op: Structured, output: int) -> Reduction | None:
    def is_plain(inner: Op) -> bool:
        """A promise that nothing overflows, or a rounding mode, is about the partial results, in their order."""
        is_ordered = "overflowFlags" in inner.attributes or "roundingmode" in inner.attributes
        return inner.block is op.body and inner.use_count == 1 and not is_ordered

    combiner = op.yielded[output].producer
    if combiner is None or scalar_kind(combiner) not in _ASSOCIATIVE or not is_plain(combiner):
        return None
    accumulator = op.body.arguments[op.input_count + output]
    if accumulator.users != [combiner]:
        return None
    (term,) = [value for value in combiner.operands if value is not accumulator]
    product = added_product(combiner) if scalar_kind(combiner) is ScalarKind.SUM else None
    return Reduction(combiner, term, product if product and is_plain(product) else None)


def _spread(array: Array, extents: dict[int, int], rank: int) -> Array:
    shape = array.shape or (1,) * rank
    return array.broadcast(tuple([extents.get(axis, size) for axis, size in enumerate(shape)]))


def _contract(a: Array, b: Array, summed: list[int], format: Format) -> Array:
    """As one batched matrix product."""
    kept = [axis for axis in range(len(a.shape)) if axis not in summed]
    batch = [axis for axis in kept if a.shape[axis] == b.shape[axis]]
    rows = [axis for axis in kept if a.shape[axis] > b.shape[axis]]
    columns = [axis for axis in kept if a.shape[axis] < b.shape[axis]]
    lhs, rhs = _grouped(a.data, [batch, rows, summed], columns), _grouped(b.data, [batch, summed, columns], rows)
    product = _integer_product(lhs, rhs) if isinstance(format, Integers) else lhs @ rhs
    order = [*batch, *rows, *columns, *summed]
    shape = [1 if axis in summed else max(a.shape[axis], b.shape[axis]) for axis in order]
    undefined = [side.undefined.any(tuple(summed), keepdims=True) for side in (a, b) if side.undefined is not None]
    return Array(format.fit(product).reshape(shape).transpose(np.argsort(order)), either(undefined))


def _grouped(data: Data, groups: Sequence[list[int]], unit_axes: list[int]) -> Data:
    sizes = [math.prod([data.shape[axis] for axis in group]) for group in groups]
    return data.transpose([axis for group in (*groups, unit_axes) for axis in group]).reshape(sizes)


def _integer_product(lhs: Data, rhs: Data) -> Data:
    """BLAS multiplies only floats, which is exact while every partial sum stays below 2**53."""
    if lhs.dtype == object:
        return np.asarray(lhs @ rhs)
    largest = [max(int(side.max()), -int(side.min())) for side in (lhs, rhs)]
    dtype = np.float64 if math.prod(largest) * lhs.shape[-1] < 1 << 53 else np.int64
    return np.asarray(lhs.astype(dtype) @ rhs.astype(dtype), np.int64)
