"""What a bufferized program allocates and copies, and how much of it is live at once."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.buffer_origins import BufferFlow, buffers_among
from pyopt.analysis.cost import Cost, bytes_of, total
from pyopt.analysis.loop_ranges import is_loop
from pyopt.analysis.program_cost import Costs, CostWalk, add_costs
from pyopt.analysis.sizing import GivenSizes
from pyopt.dialects import bufferization, linalg, memref
from pyopt.dialects.func import FunctionReturn
from pyopt.ir.core import Op, Value
from pyopt.ir.traits import Effect
from pyopt.ir.types import DYNAMIC


class MemoryCost(NamedTuple):
    allocations: int = 0
    allocated_bytes: int = 0
    copies: int = 0
    copied_bytes: int = 0
    peak_bytes: int = 0
    """The most that is allocated and not yet freed. Arguments and globals are not counted."""
    dynamic: int = 0
    """Not zero if a size or trip count is unknown, and so counts as 1."""


def _allocates(op: Op) -> bool:
    return isinstance(op, (memref.Allocation, memref.Realloc, bufferization.Clone))


def _copies(op: Op) -> bool:
    return isinstance(op, (memref.Copy, bufferization.Clone)) or (isinstance(op, linalg.Copy) and op.on_buffers)


class _MemoryWalk(CostWalk):
    """Its costs are, for each allocation, copy, call and function, how often it runs and the bytes of all runs."""

    def __init__(self, root: Op, given: GivenSizes) -> None:
        self.largest: Counter[Op] = Counter()
        super().__init__(root, given)

    def function(self, function: Op) -> Costs:
        return super().function(function) | {function: Cost(1)}

    def loop_kernel(self, nest: Sequence[Op], costs: Costs) -> None:
        if any(_allocates(op) or _copies(op) for op in nest[0].walk()):
            self.counted_loop(nest[0], costs)

    def op(self, op: Op, costs: Costs) -> None:
        if op in self.callers.callees:
            add_costs(costs, {op: Cost(1)})
        if isinstance(op, linalg.Structured):
            self.sizes.evaluate(op)
        else:
            super().op(op, costs)
        if _allocates(op) or _copies(op):
            buffer = op.operands[0] if _copies(op) else op.result
            shape = self.sizes.shape(buffer)
            size = math.prod([size for size in shape if size != DYNAMIC]) * bytes_of(buffer.type.element)
            add_costs(costs, {op: Cost(1, size, dynamic=int(DYNAMIC in shape or not buffer.type.has_rank))})
            self.largest[op] = max(self.largest[op], size)


class _Footprint(NamedTuple):
    peak: int = 0
    left: int = 0
    """What is still allocated when the function returns."""


class _Lifetimes:
    """A buffer lives from its allocation to the last op that may free it."""

    def __init__(self, root: Op, walk: _MemoryWalk) -> None:
        self.flow, self.walk = BufferFlow(root), walk
        self.footprints: dict[Op, _Footprint] = {}
        self.called: set[Op] = set()

    def footprint(self, function: Op) -> _Footprint:
        if function not in self.footprints:
            self.footprints[function] = _Footprint()  # A recursive call counts as nothing.
            self.footprints[function] = self._measure(function)
        return self.footprints[function]

    def _measure(self, function: Op) -> _Footprint:
        ops = function.walk()
        positions = {op: position for position, op in enumerate(ops)}
        released: Counter[int] = Counter()
        peak = live = 0
        for position, op in enumerate(ops):
            if callee := self.walk.callers.callees.get(op):
                self.called.add(callee)
                during, size = self.footprint(callee)
            else:
                during = size = self.walk.largest[op] if _allocates(op) else 0
            if during:
                aliases = [alias for buffer in buffers_among(op.results) for alias in self.flow.aliases(buffer)]
                ends = [positions[user] for alias in aliases for user in alias.users if _frees(user, alias)]
                runs = self.walk.costs.get(op, Cost()).kernels // max(self.walk.costs[function].kernels, 1)
                earlier = size * max(runs - 1, 0) if not ends else size * (runs > 1 and _is_carried(op, aliases))
                peak, live = max(peak, live + earlier + during), live + earlier + size
                is_returned = any(isinstance(user, FunctionReturn) for alias in aliases for user in alias.users)
                if isinstance(op, memref.Alloca):
                    released[len(ops) - 1] += earlier + size
                elif ends:
                    released[min(ends)] += earlier
                    released[max(ends)] += 0 if is_returned else size
            live -= released[position]
        return _Footprint(peak, live)


def _frees(user: Op, buffer: Value) -> bool:
    if isinstance(user, bufferization.Dealloc):
        return buffer in user.memrefs
    return (Effect.FREE, buffer) in (user.effects() or ())


def _is_carried(op: Op, aliases: list[Value]) -> bool:
    """Whether what one iteration allocates reaches the next, so that two are live at once."""
    loops = [alias.block.parent for alias in aliases if alias.producer is None and alias.block]
    return any(loop and is_loop(loop) and loop.contains(op) for loop in loops)


def memory_cost_of(root: Op, given: GivenSizes | None = None) -> MemoryCost:
    """Both sides of a branch count. The peaks of functions that nothing calls add up, as all other figures do."""
    if not any(_allocates(op) or _copies(op) for op in root.walk()):
        return MemoryCost()
    walk = _MemoryWalk(root, given or GivenSizes())
    made, copied = (total([cost for op, cost in walk.costs.items() if kind(op)]) for kind in (_allocates, _copies))
    lifetimes = _Lifetimes(root, walk)
    peaks = {function: lifetimes.footprint(function).peak for function in walk.callers.calls}
    entries = [function for function in peaks if function not in lifetimes.called] or list(peaks)[:1]
    peak = sum([peaks[function] for function in entries])
    return MemoryCost(made.kernels, made.bytes, copied.kernels, copied.bytes, peak, made.dynamic + copied.dynamic)
