"""How far rounding can move a result: run the program again, with each rounding op's operands jittered.

Only the ops that the other program does not reproduce bit for bit are jittered, so a tie that both reach stays a tie.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from pyopt.checking.tracing import Trace
from pyopt.dialects.linalg.structured import Structured
from pyopt.interpreter.machine import Frame, Machine, Rule, may_round
from pyopt.interpreter.numbers import Data, Floats, floats_of
from pyopt.interpreter.values import Array
from pyopt.ir.core import Op, Value
from pyopt.ir.effects import is_removable
from pyopt.ir.traits import Trait
from pyopt.ir.types import ComplexType, FloatType

_TABLE_SIZE, _OFFSETS = 1 << 16, 1 << 14
_FEW_ELEMENTS = 4096
_OPS_UPSTREAM = 2
"""Distributing a product or contracting a sum undoes the roundings of the ops just before, too."""


@cache
def _table() -> Data:
    """Numbers of about 1 or -1."""
    rng, size = np.random.default_rng(0), _TABLE_SIZE + _OFFSETS
    return np.asarray(rng.uniform(0.5, 1.5, size) * rng.choice([-1, 1], size), np.float32)


def _amplitude(format: Floats) -> float:
    """A few times the usual error of one rounding. A narrow type has no digits to spare."""
    return float(format.info.eps) * (0.5 if format.is_narrow else 2)


class Jitterer(Machine):
    """Jitters the given ops, or all that round. Each run draws new noise."""

    def __init__(self, ops: Collection[Op] | None, max_steps: int | None = None) -> None:
        super().__init__(max_steps=max_steps)
        self.ops = ops
        self.rng = np.random.default_rng(0)

    def _is_jittered(self, op: Op) -> bool:
        gives_floats = bool(op.results) and isinstance(op.results[0].type.element, (FloatType, ComplexType))
        return may_round(op) and gives_floats and (self.ops is None or op in self.ops)

    def rule_of(self, op: Op) -> Rule:
        rule = super().rule_of(op)
        if not self._is_jittered(op):
            return rule
        format = floats_of(op.results[0].type)

        def jittered(op: Op, frame: Frame, *operands: Any) -> Any:
            return rule(op, frame, *[self._jitter(operand, format, 1) for operand in operands])

        return jittered

    def before_summing(self, combiner: Op, terms: Array, count: int) -> Array:
        """The errors of a sum add up like a random walk, as far as blocking lets them."""
        if not self._is_jittered(combiner):
            return terms
        format = floats_of(combiner.result.type)
        jittered: Array = self._jitter(terms, format, min(math.sqrt(count) / 2, 8))
        return jittered

    def _jitter(self, operand: Any, format: Floats, scale: float) -> Any:
        if not isinstance(operand, Array) or operand.data.dtype.kind not in "fc" or _is_a_mask(operand.data):
            return operand
        data, start = operand.data, self.rng.integers(_OFFSETS)
        # An odd period does not line up with rows.
        noise = np.resize(_table()[start : start + min(data.size, _TABLE_SIZE - 15)], data.shape)
        moved = np.asarray(data * (1 + noise.astype(data.real.dtype, copy=False) * (_amplitude(format) * scale)))
        if data.size <= _FEW_ELEMENTS or format.info.minexp > -100:
            # Below the normal numbers, an error is absolute.
            moved = moved + noise * (data != 0) * moved.real.dtype.type(format.info.smallest_subnormal)
            moved = np.where(np.isfinite(moved), moved, data)
        return Array(moved.astype(data.dtype, copy=False), operand.undefined)


def _is_a_mask(data: Data) -> bool:
    """Zeros and ones come from no rounding, and `(1 - mask) * -3e38` must stay exact."""
    return all(((part == 0) | (part == 1)).all() for part in (data.flat[:16], data))


def _dead_ops(function: Op) -> set[Op]:
    dead: set[Op] = set()
    for op in reversed(function.walk_post_order()[:-1]):
        is_unused = all(user in dead for result in op.results for user in result.users)
        if op.parent in dead or (op.results and is_unused and is_removable(op)):
            dead.add(op)
    return dead


def unshared_ops(trace: Trace, other_function: Op, other: Trace) -> list[Op]:
    """The scalar ops whose values no live op of the other program gives, in the order in which they first ran."""
    dead = _dead_ops(other_function)
    shared = {checksum for op, checksum in other.checksums.items() if op not in dead}
    return [op for op, checksum in trace.checksums.items() if checksum not in shared]


def _rounding_producers(values: Sequence[Value]) -> Iterator[Op]:
    """Behind whatever only moves the elements."""
    pending, seen = list(values), set()
    while pending:
        value = pending.pop()
        op, owner = value.producer, value.block.parent if value.block else None
        if value in seen:
            continue
        seen.add(value)
        if op is None:
            pending += [owner.operands[value.index]] if isinstance(owner, Structured) else []
        elif isinstance(op, Structured):
            pending.append(op.yielded[value.index])
        elif may_round(op):
            yield op
        elif op.traits & Trait.CAST or not op.traits & Trait.ELEMENTWISE:
            pending += op.operands[:1]


def ops_to_jitter(before: Trace, new: Op, after: Trace) -> set[Op]:
    ops = latest = {op for op in unshared_ops(before, new, after) if may_round(op)}
    for _ in range(_OPS_UPSTREAM):
        latest = set(_rounding_producers([value for op in latest for value in op.operands])) - ops
        ops = ops | latest
    return ops
