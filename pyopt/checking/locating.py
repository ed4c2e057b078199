"""Finds the first op whose value goes wrong, in both programs, however else they were rewritten.

A value is *shared* if the other program has one like it. A fault leaves a trail of unshared values up to the output
that differs, while a harmless rewrite soon leads back to shared ones. The trails start at the two ops that compute
different values from the same shared ones.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import filterfalse, islice
from operator import or_
from typing import NamedTuple

import numpy as np

from pyopt.checking.comparison import tolerance
from pyopt.checking.correspondence import values_read
from pyopt.checking.difference import Comparison
from pyopt.checking.noise import unshared_ops
from pyopt.checking.tracing import Sketch, Trace, sketch
from pyopt.ir.core import Op, Value
from pyopt.ir.types import Type

_CLOSE = 1e-3
_TOO_FEW_TO_TELL = 4
"""Fewer elements may be equal by chance, so they must also come from the same kind of op."""
_FIRST_ON_TRAIL = 100
_GROWTH = 20
"""How much a difference may have grown on its way to the output."""


class Origin(NamedTuple):
    old: Op
    new: Op
    old_inner: Op | None = None
    """The scalar op inside it, where that can be told."""
    new_inner: Op | None = None


def _kind(value: Value) -> tuple[object, Type]:
    return type(value.producer), value.type


class _Trail:
    """The unshared values of one program from which only unshared ones lead to a result."""

    def __init__(self, function: Op, trace: Trace, identity: _Identities, result: int) -> None:
        self.sketches = trace.sketches
        self.shared: dict[Value, int] = {argument: 1 << argument.index for argument in function.body.arguments}
        self.unshared: set[Value] = set()
        exits = [block.terminator for block in function.regions[0].blocks if not block.successors]
        pending = [op.operands[result] for op in exits if result < len(op.operands)]
        results = set(pending)
        self.copies: set[Value] = set()
        """Shared values at its edge that only repeat an operand. An op that lost a term looks like that."""
        while pending:
            value = pending.pop()
            if value in self.shared or value in self.unshared or value not in self.sketches or not value.producer:
                continue
            operands = [operand for operand in values_read(value.producer) if operand in self.sketches]
            if not (bit := 0 if value in results else identity.of(value, trace)):
                self.unshared.add(value)
            elif any(self.sketches[value].distance(self.sketches[operand]) == 0 for operand in operands):
                self.copies.add(value)
            if bit:
                self.shared[value] = bit
            if not bit or value in self.copies:
                pending += operands
        self.sources: dict[Value, int] = {}
        """For each value on the trail, in order, the shared values that it comes from, as bits."""
        for value in self.sketches:
            if value.producer and (value in self.unshared or value in self.copies):
                bits = [self.shared.get(read) or self.sources.get(read, 0) for read in values_read(value.producer)]
                self.sources[value] = reduce(or_, bits, 0)


class _Index:
    """Rules out most of a trace's values at a glance, by the sums of their first parts."""

    def __init__(self, trace: Trace) -> None:
        self.entries = list(trace.sketches.items())
        self.firsts = np.array([summary.sums[0] for _, summary in self.entries])
        self.largest = np.array([summary.norms.max() for _, summary in self.entries])

    def near(self, summary: Sketch, limit: float) -> Iterator[tuple[int, Value, Sketch]]:
        reach = 2 * limit * np.maximum(self.largest, summary.norms.max())
        for position in np.flatnonzero(np.abs(self.firsts - summary.sums[0]) <= reach).tolist():
            yield position, *self.entries[position]


class _Identities:
    """Gives values that both programs have a bit of their own."""

    def __init__(self, before: Trace, after: Trace, limit: float, first_bit: int) -> None:
        self.before, self.after, self.limit, self.first_bit = before, after, limit, first_bit
        self.indexes = {trace: _Index(trace) for trace in (before, after)}

    def of(self, value: Value, trace: Trace) -> int:
        summary = trace.sketches[value]
        limit = min(self.limit, max(_CLOSE, tolerance(value.type))) if summary.is_float else 0

        def first_match(side: Trace) -> int | None:
            for position, other, found in self.indexes[side].near(summary, limit):
                if (summary.size >= _TOO_FEW_TO_TELL or _kind(other) == _kind(value)) and summary.distance(
                    found
                ) <= limit:
                    return position
            return None

        if trace is self.before and first_match(self.after) is None:
            return 0
        position = first_match(self.before)
        return 0 if position is None else 1 << self.first_bit + position


def _starts(old: _Trail, new: _Trail) -> Iterator[tuple[tuple[int, bool], Value, Value]]:
    """Pairs of values that may stand for each other, in order, with how much speaks against that."""
    for new_value, new_bits in islice(new.sources.items(), _FIRST_ON_TRAIL):
        for old_value, old_bits in old.sources.items():
            if old_value in old.unshared and new_value in new.unshared:
                is_related = old_bits == new_bits or bool(old_bits & new_bits)
            else:
                is_one_wrong = old_value in old.unshared or new_value in new.unshared
                is_related = is_one_wrong and old_bits == new_bits and _kind(old_value) == _kind(new_value)
            if is_related and old.sketches[old_value].size == new.sketches[new_value].size:
                is_other_type = old_value.type.element is not new_value.type.element
                yield ((old_bits ^ new_bits).bit_count(), is_other_type), old_value, new_value


def _harmless_distance(comparison: Comparison, output: str) -> float:
    ends = [sketch(side[output].array) for side in (comparison.olds, comparison.news)]
    return ends[0].distance(ends[1]) / _GROWTH if ends[0] and ends[1] else _CLOSE


def _first_host_that_matters(unshared: list[Op], trace: Trace, other: Trace, limit: float) -> Op:
    """One that only rounds differently, as a sum in another order does, gives what the other program has too."""
    theirs = [summary for summaries in other.outputs.values() for summary in summaries]

    def is_harmless(host: Op) -> bool:
        ours = trace.outputs.get(host, [])
        return bool(ours) and all(any(summary.distance(found) <= limit for found in theirs) for summary in ours)

    hosts = list(dict.fromkeys([trace.hosts[op] for op in unshared]))
    return next(filterfalse(is_harmless, hosts), hosts[0])


def _first_wrong_values(comparison: Comparison, output: str) -> tuple[Op, Op] | None:
    (before, after), position = comparison.traces, list(comparison.olds).index(output)
    identities = _Identities(before, after, _harmless_distance(comparison, output), len(comparison.before.arguments))
    old, new = _Trail(comparison.old, before, identities, position), _Trail(comparison.new, after, identities, position)
    best = min(_starts(old, new), key=lambda start: start[0], default=None)
    return (best[1].producer, best[2].producer) if best and best[1].producer and best[2].producer else None


def find_origin(comparison: Comparison) -> Origin | None:
    """Without a trail of values, as on buffers, it takes the first scalar ops that the other program lacks."""
    assert comparison.difference
    before, after = comparison.traces
    olds, news = unshared_ops(before, comparison.new, after), unshared_ops(after, comparison.old, before)
    hosts = _first_wrong_values(comparison, comparison.difference.output)
    if hosts is None and olds and news:
        limit = min(_harmless_distance(comparison, comparison.difference.output), _CLOSE)
        hosts = (
            _first_host_that_matters(olds, before, after, limit),
            _first_host_that_matters(news, after, before, limit),
        )
    if hosts is None:
        return None
    return Origin(*hosts, _first_inside(hosts[0], olds, before), _first_inside(hosts[1], news, after))


def _first_inside(host: Op, unshared: list[Op], trace: Trace) -> Op | None:
    """After an earlier difference, even in the last bit, all of a body's ops are unshared, and none stands out."""
    inside = [op for op in trace.checksums if trace.hosts[op] is host and op is not host]
    first = next((op for op in unshared if op in inside), None)
    return first if first and (first is unshared[0] or first is not inside[0]) else None
