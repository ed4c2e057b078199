"""Runs a body on many points at once. Each value spans only the loops that it depends on.

An output is *carried* if several points write one of its elements. When every carried output is a reduction or is
simply overwritten, all loops run at once. Otherwise the loops that carry go one step at a time, in order, and the
others run at once. Either way the nest is cut into chunks that keep every value small.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial

from pyopt.dialects.linalg.structured import Index
from pyopt.interpreter.machine import Step
from pyopt.interpreter.numbers import format_of
from pyopt.interpreter.structured.nest import Box, Nest, Window, coordinates, determined_loops
from pyopt.interpreter.structured.reductions import Reduction, find_reduction, sums_in_order
from pyopt.interpreter.values import Array
from pyopt.ir.core import Value

CHUNK = 1 << 21
"""The most elements that a value in a body may have."""
_BLAS_SPEEDUP = 64


class WholeArrayRun:
    def __init__(self, nest: Nest) -> None:
        self.nest, self.op, self.frame = nest, nest.op, nest.frame
        self.repeating = {position: self._unused_loops(position) for position in self.op.init_positions}
        """For each output, the loops that come back to the same element."""
        self.reductions: dict[int, Reduction] = {}
        self.stepped: list[int] = []
        self.is_backward = False
        self._plan()

    def _unused_loops(self, position: int) -> list[int]:
        used = self.nest.maps[position].used_dims
        return [loop for loop, size in enumerate(self.nest.sizes) if size > 1 and loop not in used]

    def _plan(self) -> None:
        nest, op = self.nest, self.op
        overlapping = [position for position in op.init_positions if not nest.is_injective(position)]
        carried = [position for position in op.init_positions if self.repeating[position] or position in overlapping]
        accumulated = [position for position in carried if op.reads(position)]
        found = {at: reduction for at in accumulated if (reduction := find_reduction(op, at - op.input_count))}
        carrying = [
            loop
            for loop, size in enumerate(nest.sizes)
            if size > 1 and not all(loop in determined_loops(nest.maps[position]) for position in carried)
        ]
        steps = math.prod([nest.sizes[loop] for loop in carrying])
        if overlapping or len(found) < len(accumulated):
            self.stepped = carrying
        elif any(self._wants_order(reduction, steps) for reduction in found.values()):
            self.stepped = carrying
            self.is_backward = self.frame.machine.strategy == "backward" and accumulated == carried
        else:
            self.reductions = found

    def _wants_order(self, reduction: Reduction, steps: int) -> bool:
        return reduction.rounds and sums_in_order(self.frame, format_of(reduction.term.type), steps, self.nest.points)

    def run(self) -> list[Array]:
        """The new contents of the outputs. It writes to no operand."""
        nest, op = self.nest, self.op
        read = [position for position in range(len(nest.operands)) if op.reads(position)]
        windows = {position: Window(nest, nest.maps[position], nest.operands[position]) for position in read}
        extents, steps = self._chunk_extents(windows), self._steps()
        is_contraction = any(reduction.product for reduction in self.reductions.values())
        self.frame.machine.work += nest.points // _BLAS_SPEEDUP if is_contraction else nest.points * (len(steps) + 1)
        if extents == list(nest.sizes) and all(map(self._is_covered, op.init_positions)):
            values = self._run_box(nest.whole, windows, steps)
            return [self._as_output(position, value) for position, value in zip(op.init_positions, values, strict=True)]
        outputs = [Array(nest.operands[at].data.copy(), nest.operands[at].mask.copy()) for at in op.init_positions]
        for position, output in zip(op.init_positions, outputs, strict=True):
            windows[position] = Window(nest, nest.maps[position], output)
        for box in self._boxes(extents):
            values = self._run_box(box, windows, steps)
            # A yielded value may be a view of another output, which must not be written before it is read.
            values = [value.copy() for value in values] if len(values) > 1 else values
            for position, value in zip(op.init_positions, values, strict=True):
                windows[position][box] = value
        return [output.settled() for output in outputs]

    def _steps(self) -> list[Step]:
        """The body without the ops that the reductions stand in for, keeping what those read."""
        steps = self.frame.machine.schedules[self.op.body]
        if not self.reductions:
            return steps
        skipped = [op for reduction in self.reductions.values() for op in (reduction.combiner, reduction.product)]
        kept = [value for reduction in self.reductions.values() for value in reduction.factors]
        return [
            step._replace(last_uses=[value for value in step.last_uses if value not in kept])
            for step in steps
            if step.op not in skipped
        ]

    def _run_box(self, box: Box, windows: dict[int, Window], steps: list[Step]) -> list[Array]:
        """For each output, what this box leaves in the elements that it reaches."""
        op, frame = self.op, self.frame
        arguments = [windows[at.index][box].settled() if at.uses else None for at in op.body.arguments]
        with frame.at(partial(coordinates, box)):
            frame.run_steps(op.body, arguments, steps)
        values = []
        for position, yielded in zip(op.init_positions, op.yielded, strict=True):
            repeating = self.repeating[position]
            if reduction := self.reductions.get(position):
                total = reduction.total(frame, {loop: box[loop].stop - box[loop].start for loop in repeating}, len(box))
                value = reduction.combine(frame, frame[op.body.arguments[position]], total)
            elif (value := frame[yielded]).shape and repeating:
                value = value[tuple([slice(-1 if loop in repeating else 0, None) for loop in range(len(box))])]
            values.append(value)
        return values

    def _is_covered(self, position: int) -> bool:
        """Whether the output is the nest with its loops permuted or dropped, and unit axes added."""
        map, shape = self.nest.maps[position], self.nest.operands[position].shape
        has_unit_axes = all(size == 1 for loop, size in zip(map.result_dims, shape, strict=True) if loop is None)
        return has_unit_axes and sorted(map.bare_dims) == sorted(map.used_dims)

    def _as_output(self, position: int, value: Array) -> Array:
        map, shape = self.nest.maps[position], self.nest.operands[position].shape
        if value.shape:
            dropped = [loop for loop in range(map.dim_count) if loop not in map.used_dims]
            sizes = [1 if loop is None else value.shape[loop] for loop in map.result_dims]
            value = value.transpose([*map.bare_dims, *dropped]).reshape(sizes)
        return value.settled().broadcast(shape)

    def _chunk_extents(self, windows: dict[int, Window]) -> list[int]:
        extents = [1 if loop in self.stepped else size for loop, size in enumerate(self.nest.sizes)]
        spans = self._spans(windows) if math.prod(extents) > CHUNK else []
        while spans:
            largest = max(spans, key=lambda span: math.prod([extents[loop] for loop in span]))
            if math.prod([extents[loop] for loop in largest]) <= CHUNK:
                break
            # Rows stay whole if they can, since NumPy is fastest along them.
            splittable = [loop for loop in sorted(largest) if extents[loop] > 1]
            longest = max(splittable[:-1] or splittable, key=extents.__getitem__)
            extents[longest] = (extents[longest] + 1) // 2
        return extents

    def _spans(self, windows: dict[int, Window]) -> list[frozenset[int]]:
        """For each array that the run makes, the loops along which it varies."""
        spans: dict[Value, frozenset[int]] = {
            self.op.body.arguments[position]: frozenset(window.loops) for position, window in windows.items()
        }
        made = [frozenset(window.loops) for window in windows.values() if not window.is_view]
        for op, _, _ in self._steps():
            # A branch's mask has the condition's loops, so a region counts as one op.
            nested = op.walk()
            loops = [loop for inner in nested for value in inner.operands for loop in spans.get(value, ())]
            made.append(frozenset(loops + [inner.dim.value for inner in nested if isinstance(inner, Index)]))
            spans.update(dict.fromkeys(op.results, made[-1]))
        for position, reduction in self.reductions.items():
            made += [frozenset([*spans.get(value, ()), *self.repeating[position]]) for value in reduction.factors]
        return made

    def _boxes(self, extents: list[int]) -> Iterator[Box]:
        cuts = [
            [slice(start, min(start + extent, size)) for start in range(0, size, extent)]
            for size, extent in zip(self.nest.sizes, extents, strict=True)
        ]
        return itertools.product(*[parts[::-1] if self.is_backward else parts for parts in cuts])
