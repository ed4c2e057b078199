"""Which allocations a buffer may be a view of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt.analysis.control_flow import fed_inputs, region_edges
from pyopt.dialects import arith, func, memref
from pyopt.interfaces.memory import viewed
from pyopt.ir.branching import Branching
from pyopt.ir.core import Op, Value
from pyopt.ir.traits import Effect
from pyopt.ir.types import BufferType


def is_buffer(value: Value) -> bool:
    return isinstance(value.type, BufferType)


def buffers_among(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if isinstance(value.type, BufferType)]


def view_source(buffer: Value) -> Value | None:
    """The buffer of which this one is a view."""
    op = buffer.producer
    if isinstance(op, (memref.ExtractStridedMetadata, memref.ReinterpretCast)):
        return op.source
    return viewed(op) if op and buffer is op.results[0] else None


def behind_views(buffer: Value) -> Value:
    seen = set()  # In a graph region, views may form a cycle.
    while buffer not in seen and (source := view_source(buffer)):
        seen.add(buffer)
        buffer = source
    return buffer


def is_allocation(buffer: Value) -> bool:
    return buffer.producer is not None and (Effect.ALLOCATE, buffer) in (buffer.producer.effects() or ())


def is_function_argument(buffer: Value) -> bool:
    block = buffer.block if buffer.producer is None else None
    return block is not None and isinstance(block.parent, func.Function) and block is block.parent.body


def _flows(op: Op) -> Iterable[tuple[Value, Value, bool]]:
    """(source, target, whether the target is surely one of its sources), for the values that the op passes on."""
    if isinstance(op, Branching):
        for block, values in op.destinations:
            yield from ((value, argument, True) for value, argument in zip(values, block.arguments, strict=True))
    elif op.regions:
        for (user, position), inputs in fed_inputs(region_edges(op) or []).items():
            yield from ((user.operands[position], input, True) for input in inputs)
    elif isinstance(op, arith.Select):
        yield from ((value, op.result, True) for value in op.operands[1:])
    elif isinstance(op, memref.DistinctObjects):
        yield from ((value, result, True) for value, result in zip(op.operands, op.results, strict=True))
    else:
        for result in buffers_among(op.results):
            if source := view_source(result):
                yield source, result, True
            elif not is_allocation(result) or isinstance(op, memref.Realloc):
                yield from ((value, result, False) for value in op.operands)


class BufferFlow:
    """How buffers pass through views, selects, branches and regions inside an op."""

    def __init__(self, root: Op) -> None:
        self._sources: dict[Value, list[Value]] = {}
        self._targets: dict[Value, list[Value]] = {}
        self._forwarded: set[Value] = set()
        self._origins: dict[Value, frozenset[Value]] = {}
        for op in root.walk():
            for source, target, is_certain in _flows(op):
                if is_buffer(source):
                    self._sources.setdefault(target, []).append(source)
                    self._targets.setdefault(source, []).append(target)
                    if is_certain:
                        self._forwarded.add(target)

    def aliases(self, buffer: Value) -> list[Value]:
        """The buffer, and every value that it may become."""
        return _reached(buffer, self._targets)

    def origins(self, buffer: Value) -> frozenset[Value]:
        """The values that it may come from, and that cannot be traced further back."""
        buffer = behind_views(buffer)
        if buffer not in self._origins:
            self._origins[buffer] = frozenset(_reached(buffer, self._sources)) - self._forwarded
        return self._origins[buffer]

    def is_same_allocation(self, a: Value, b: Value) -> bool | None:
        """None if it is not known before the program runs."""
        ones, others = self.origins(a), self.origins(b)
        if behind_views(a) is behind_views(b) or (len(ones) == 1 and ones == others):
            return True
        if ones & others:
            return None
        return False if _novelty(ones) + _novelty(others) > 2 else None


def _reached(start: Value, edges: dict[Value, list[Value]]) -> list[Value]:
    found, seen = [start], {start}
    for value in found:
        for other in edges.get(value, ()):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _novelty(origins: Iterable[Value]) -> int:
    """2 if all are new allocations, 1 if some are arguments of the function instead, and 0 otherwise."""
    return min((2 if is_allocation(value) else int(is_function_argument(value)) for value in origins), default=0)


def _is_allocated_under(buffer: Value, argument: Value) -> bool:
    """Whether the buffer is made after the block that takes the argument has begun."""
    maker = buffer.producer
    if maker is None or argument.producer is not None or not is_allocation(buffer):
        return False
    return any(op.block is argument.block for op in (maker, *maker.ancestors()))


class Candidates:
    """Some buffers, indexed so that asking about each of a function's allocations takes linear time in all."""

    def __init__(self, flow: BufferFlow, buffers: Sequence[Value]) -> None:
        self.flow, self.buffers = flow, buffers
        self._by_origin: dict[Value, list[int]] = {}
        self._by_novelty: list[list[int]] = [[], [], []]
        for position, buffer in enumerate(buffers):
            origins = flow.origins(buffer)
            self._by_novelty[_novelty(origins)].append(position)
            for origin in origins:
                self._by_origin.setdefault(origin, []).append(position)

    def may_alias(self, buffer: Value, but: int | None = None) -> bool:
        """Whether any of them, but the one at this position, may share the buffer's allocation."""
        origins, base = self.flow.origins(buffer), behind_views(buffer)
        groups = [*[self._by_origin.get(origin, []) for origin in origins], *self._by_novelty[: 3 - _novelty(origins)]]
        others = (behind_views(self.buffers[position]) for group in groups for position in group if position != but)
        return any(not _is_allocated_under(base, other) and not _is_allocated_under(other, base) for other in others)
