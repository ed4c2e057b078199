"""Runs many iterations of a nest of loops over buffers at once.

The addresses that the body stores to are worked out for the whole nest. If each is reached from just one point of
some loops, and whatever else touches it does so from that same point, those loops run at once. The others go one step
at a time, in order, so every value is the one that plain iteration gives.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.dialects import memref
from pyopt.dialects.affine import accesses
from pyopt.interfaces import interface
from pyopt.interpreter.indexing import apply_map
from pyopt.interpreter.machine import Frame, Step, find_rule, runs_on_lanes
from pyopt.interpreter.numbers import Data
from pyopt.interpreter.values import Array, Buffer
from pyopt.ir.core import Op, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import INDEX, ShapedType

_MOST_LANES, _MOST_POINTS = 1 << 21, 1 << 36
_FEWEST_LANES = 3
Access = memref.Load | memref.Store | accesses.Load | accesses.Store


@interface
def counter_ranges(op: Op, frame: Frame) -> list[range]:
    """The values that each argument of a loop's body counts through."""
    raise NotImplementedError


def _is_counted(op: Op) -> bool:
    find_rule(op.name)  # A dialect attaches its ranges along with its rules.
    return counter_ranges.is_attached(op) and not op.results and all(type is INDEX for type in op.body.argument_types)


class _Nest(NamedTuple):
    loops: list[Op]
    """Outermost first."""
    preludes: list[list[Op]]
    """For each loop but the innermost, the ops before the next one that give the same values in every iteration."""
    body: list[Op]
    """All the other ops."""
    accesses: list[Access]
    counters_of: dict[Value, frozenset[Value] | None]
    """For each value that changes, the counters from which it follows; None if it also depends on memory."""


def _is_plain(op: Op) -> bool:
    if isinstance(op, Access):
        return not isinstance(op.memref.type.element, ShapedType)
    return all(map(runs_on_lanes, op.walk())) and not any(isinstance(inner, memref.Store) for inner in op.walk())


def _find_nest(outermost: Op) -> _Nest | None:
    """None unless each loop ends with the next, the bounds are fixed, and the body works on scalars."""
    nest, loop = _Nest([], [], [], [], {}), outermost
    changing = nest.counters_of
    while _is_counted(loop) and not any(value in changing for value in loop.operands):
        nest.loops.append(loop)
        changing.update({counter: frozenset([counter]) for counter in loop.body.arguments})
        ops = loop.body.ops[:-1]
        inner = ops.pop() if ops and _is_counted(ops[-1]) else None
        if not all(map(_is_plain, ops)) or (inner and not all(map(is_effect_free, ops))):
            return None
        nest.preludes.append([])
        for op in ops:
            sources = [changing[value] for nested in op.walk() for value in nested.operands if value in changing]
            if inner and not sources:
                nest.preludes[-1].append(op)
                continue
            is_index = is_effect_free(op) and None not in sources
            counters = frozenset([counter for source in sources for counter in source or ()]) if is_index else None
            changing.update(dict.fromkeys(op.results, counters))
            nest.body.append(op)
            nest.accesses.extend([nested for nested in op.walk() if isinstance(nested, Access)])
        if inner is None:
            return None if any(outermost.defines(access.memref) for access in nest.accesses) else nest
        loop = inner
    return None


class _NestRun:
    def __init__(self, nest: _Nest, frame: Frame, ranges: dict[Value, range]) -> None:
        self.nest, self.frame, self.ranges = nest, frame, ranges

    def _set_lanes(self, counters: Sequence[Value]) -> None:
        """Give each of these counters all its values, along its own axis."""
        for axis, (counter, span) in enumerate(self.ranges.items()):
            if counter in counters:
                shape = [-1 if other == axis else 1 for other in range(len(self.ranges))]
                self.frame.values[counter] = Array(np.arange(span.start, span.stop, span.step).reshape(shape))

    def _addresses(self, access: Access) -> Data | None:
        """The cell that it touches at each point, if that follows from the counters and costs little to tell."""
        nest, frame = self.nest, self.frame
        buffer: Buffer = frame[access.memref]
        sources = [nest.counters_of.get(index, frozenset()) for index in access.indices]
        counters = [counter for counter in self.ranges if any(counter in (source or ()) for source in sources)]
        count = math.prod([len(self.ranges[counter]) for counter in counters])
        if None in sources or access not in nest.body or count > max(math.prod(buffer.shape), _MOST_LANES):
            return None
        needed, ops = set(access.indices), []
        for op in reversed(nest.body):
            if not needed.isdisjoint(op.results):
                ops.append(op)
                needed.update([value for nested in op.walk() for value in nested.operands])
        self._set_lanes(counters)
        _run_ops(frame, ops[::-1])
        indices = [frame[index] for index in access.indices]
        if isinstance(access, accesses.Access):
            indices = apply_map(access, frame, access.map, indices)
        start = np.full((1,) * len(self.ranges), buffer.offset)
        return sum([index.data * stride for index, stride in zip(indices, buffer.strides, strict=True)], start)

    def independent_counters(self) -> list[Value]:
        """Those in which two points must agree if one writes a cell that the other touches."""
        independent = [counter for counter, span in self.ranges.items() if len(span) > 1]
        for store in self.nest.accesses:
            if store.results:
                continue
            written = self._addresses(store)
            if written is None or np.unique(written).size < written.size:
                return []
            if any(other is not store and self._crosses(other, store, written) for other in self.nest.accesses):
                return []
            varying = [counter for counter, size in zip(self.ranges, written.shape, strict=True) if size > 1]
            independent = [counter for counter in independent if counter in varying]
        return independent

    def _crosses(self, access: Access, store: Access, written: Data) -> bool:
        """Whether it may touch, at one point, a cell that is written at another."""
        theirs, ours = self.frame[access.memref].allocation, self.frame[store.memref].allocation
        if theirs is not ours:
            return bool(theirs.overlaps(ours))
        touched = self._addresses(access)
        return touched is None or (not np.array_equal(touched, written) and bool(np.isin(touched, written).any()))

    def run(self, lanes: list[Value]) -> None:
        frame, stepped = self.frame, [counter for counter in self.ranges if counter not in lanes]
        steps, block = _steps(frame, self.nest.body), self.nest.loops[-1].body
        self._set_lanes(lanes)
        for point in points([self.ranges[counter] for counter in stepped]):
            frame.values.update(zip(stepped, point, strict=True))
            frame.run_steps(block, [frame[counter] for counter in block.arguments], steps)
        frame.machine.work += math.prod(map(len, self.ranges.values())) * len(steps)


def _steps(frame: Frame, ops: Sequence[Op]) -> list[Step]:
    return [Step(op, frame.machine.derived(frame.machine.rule_of, op), []) for op in ops]


def _run_ops(frame: Frame, ops: Sequence[Op]) -> None:
    if ops:
        block = ops[0].block
        assert block is not None
        frame.run_steps(block, [frame.values.get(counter) for counter in block.arguments], _steps(frame, ops))


def points(ranges: Sequence[range]) -> Iterator[list[Array]]:
    """In row-major order, and lazily, since a range may be vast."""
    if not ranges:
        yield []
    elif all(ranges):
        for outer in ranges[0]:
            for inner in points(ranges[1:]):
                yield [Array.index(outer), *inner]


def run_nest(loop: Op, frame: Frame) -> bool:
    """Run the loop and those in it, if some can run at once. Otherwise it has no effect."""
    nest: _Nest | None = None if frame.machine.strategy == "reference" else frame.machine.derived(_find_nest, loop)
    if nest is None:
        return False
    ranges: dict[Value, range] = {}
    for inner, prelude in zip(nest.loops, nest.preludes, strict=True):
        ranges.update(zip(inner.body.arguments, counter_ranges(inner, frame), strict=True))
        if not all(ranges.values()) or any(max(-span.start, span.stop) > _MOST_POINTS for span in ranges.values()):
            return False
        _run_ops(frame, prelude)
    if not _FEWEST_LANES <= math.prod(map(len, ranges.values())) <= _MOST_POINTS:
        return False
    run = _NestRun(nest, frame, ranges)
    lanes = run.independent_counters()
    while math.prod([len(ranges[counter]) for counter in lanes]) > _MOST_LANES:
        lanes = lanes[1:]
    if lanes:
        run.run(lanes)
    return bool(lanes)
