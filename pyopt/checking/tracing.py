"""Short summaries of what each op computed, by which two programs' inner values are matched."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from pyopt.interpreter.machine import Frame, Machine, Rule, may_round
from pyopt.interpreter.numbers import Data
from pyopt.interpreter.values import Array, Buffer
from pyopt.ir.core import Op, Value
from pyopt.ir.effects import all_effects
from pyopt.ir.traits import Effect, Trait

_PARTS, _SAMPLED_FROM, _SAMPLES = 64, 1 << 20, 1 << 14
_HUGE = 1e15


class Sketch(NamedTuple):
    """The elements in row-major order, cut into parts. Close values have close sketches."""

    size: int
    sums: Data
    """Of each part, with fixed random weights."""
    norms: Data
    is_float: bool

    def distance(self, other: Sketch) -> float:
        """About the relative difference in the part where that is largest. Unequal integers are far apart."""
        if self.size != other.size or self.is_float != other.is_float:
            return np.inf
        if not self.is_float:
            return float(not np.array_equal(self.sums, other.sums))
        scale = np.maximum(self.norms, other.norms)
        return float((np.abs(self.sums - other.sums) / (scale + scale.mean() + np.finfo(float).tiny)).max())


@cache
def _weights() -> Data:
    rng = np.random.default_rng(0)
    return np.asarray(rng.uniform(0.5, 1.5, _SAMPLES) * rng.choice([-1, 1], _SAMPLES), np.float32)


def sketch(array: Array) -> Sketch | None:
    """None if there is nothing to see."""
    size = array.data.size
    if size > _SAMPLED_FROM:
        array = array[np.unravel_index(np.random.default_rng(0).integers(size, size=_SAMPLES), array.shape)]
    if not size or (array.undefined is not None and array.undefined.all()):
        return None
    data = array.data if array.undefined is None else np.where(array.undefined, 0, array.data)
    is_float = data.dtype.kind in "fc"
    flat = (data.real + 2 * data.imag if data.dtype.kind == "c" else data if is_float else data.astype(float)).ravel()
    if not -_HUGE < flat.min() <= flat.max() < _HUGE:
        # A mask or a NaN must show, but not drown its neighbours.
        flat = np.where(np.abs(flat) < _HUGE, flat, np.nan_to_num(np.sign(flat) * 3, nan=5))
    length = -(-flat.size // _PARTS)
    parts = (np.pad(flat, (0, -flat.size % length)) if flat.size % length else flat).reshape(-1, length)
    sums, norms = parts @ _weights()[:length], np.sqrt(np.einsum("ij,ij->i", parts, parts))
    return Sketch(size, sums.astype(float), norms.astype(float), is_float)


def _checksum(data: Data) -> int:
    """Of the elements' bits, whatever their order, and such that the checksums of parts add up."""
    words = (data if data.dtype.kind in "fc" else data.astype(float)).ravel("K").view(np.uint32)
    mixed = words >> np.uint32(17)
    mixed ^= words
    return int(np.einsum("i,i", mixed, mixed))


class Trace:
    def __init__(self) -> None:
        self.sketches: dict[Value, Sketch] = {}
        """Of the values in the function's own blocks, in the order in which they were made."""
        self.checksums: dict[Op, int] = {}
        """Of all that a scalar op gave, at any depth. Fusing, tiling and transposing leave it as it is."""
        self.hosts: dict[Op, Op] = {}
        """For each of those ops, the op of the function's own blocks during which it first ran."""
        self.outputs: dict[Op, list[Sketch]] = {}
        """For each kernel or loop of the function's own blocks, its results and what it left in buffers."""


def _written_contents(op: Op, frame: Frame) -> list[Array]:
    written = [value for effect, value in all_effects(op) or () if effect == Effect.WRITE and value]
    buffers = [frame.values.get(value) for value in dict.fromkeys(written) if not op.defines(value)]
    return [buffer.final_contents() for buffer in buffers if isinstance(buffer, Buffer)]


class Tracer(Machine):
    """Leaves a `trace` of each run."""

    function: Op
    host: Op
    trace: Trace

    def run(self, function: Op, arguments: Sequence[Array], max_steps: int | None = None) -> list[Array]:
        self.function, self.host, self.trace = function, function, Trace()
        return super().run(function, arguments, max_steps)

    def rule_of(self, op: Op) -> Rule:
        rule, parent = super().rule_of(op), op.parent
        is_summed = may_round(op) or bool(op.traits & Trait.ELEMENTWISE)

        def traced(op: Op, frame: Frame, *operands: Any) -> Any:
            is_outermost = parent is self.function and self.depth == 1
            if is_outermost:
                self.host = op
            outcome = rule(op, frame, *operands)
            for result, array in zip(op.results, outcome if type(outcome) is list else [outcome], strict=False):
                if isinstance(array, Array) and is_summed:
                    self.trace.checksums[op] = (self.trace.checksums.get(op, 0) + _checksum(array.data)) % (1 << 32)
                    self.trace.hosts.setdefault(op, self.host)
                if isinstance(array, Array) and is_outermost and (summary := sketch(array)):
                    self.trace.sketches[result] = summary
            if is_outermost and op.regions:
                summaries = [*map(self.trace.sketches.get, op.results), *map(sketch, _written_contents(op, frame))]
                self.trace.outputs[op] = [summary for summary in summaries if summary]
            return outcome

        return rule if op.traits & Trait.CONSTANT else traced
