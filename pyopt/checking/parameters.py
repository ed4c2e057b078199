"""Which arguments are a model's parameters, and how to draw each so that a signal survives many layers.

These are guesses from the text of the function. A wrong one weakens the inputs, but never gives a wrong verdict.
"""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np

from pyopt.dialects import arith
from pyopt.dialects.func import DirectCall, Function
from pyopt.dialects.linalg.structured import Structured
from pyopt.interpreter.numbers import Data, Format, Integers, format_of
from pyopt.interpreter.structured.reductions import find_reduction
from pyopt.interpreter.values import Shape
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import DYNAMIC, FloatType, IndexType, IntegerType, ShapedType

Kind = Literal["weight", "table", "scale", "bias", "mask", "factor"]
"""weight: a factor of a sum of products. factor: the other one, or an integer one; it is drawn like any data.
table: read at computed subscripts. scale, bias: broadcast into a product or a sum. mask: any other integer tensor."""
_PRECEDENCE: list[Kind] = ["weight", "factor", "table", "scale", "bias"]

Sources = frozenset[Value] | None
"""The few arguments that a value is made of, or None for an activation: it has been summed, or mixes many."""
_MAX_SOURCES, _MAX_CALLS = 3, 2000
_INTEGER_SPREAD = 58
"""The standard deviation of integers drawn from -100 to 100."""


class Parameter(NamedTuple):
    kind: Kind
    deviation: float = 1.0

    def draw(self, rng: np.random.Generator, format: Format, shape: Shape, gain: float) -> Data:
        if self.kind == "mask":
            live = np.asarray(rng.random(shape) < 0.75)
            live[..., :1] = True  # A causal row of attention has no other.
            return format.fit(live.astype(np.int8))
        data = np.asarray(rng.random(shape, format.dtype))
        data -= 0.5
        if self.kind == "scale":
            return format.fit(1 + data / 2)
        data *= math.sqrt(12) * self.deviation * (gain if self.kind == "weight" else 1)
        return format.fit(data)


def _size(shape: Shape) -> int:
    return math.prod([4 if size == DYNAMIC else size for size in shape])


def _is_float(value: Value) -> bool:
    return isinstance(value.type.element, FloatType)


class _Flow:
    """Follows the arguments forward, up to the first sum."""

    def __init__(self, function: Op, tensors: list[Value]) -> None:
        self.positions = {value: position for position, value in enumerate(tensors)}
        self.sources: dict[Value, Sources] = {}
        self.found: dict[Value, Parameter] = {}
        self.overwritten: set[Value] = set()
        self.symbols, self.calls = SymbolTables(), 0
        self.has_sums_of_products = False
        self.visit(function.body, ())

    def of(self, value: Value) -> Sources:
        if value in self.positions and value not in self.overwritten:
            return frozenset([value])
        return self.sources.get(value, frozenset())

    def mix(self, values: list[Value]) -> Sources:
        parts = [self.of(value) for value in values]
        union = frozenset([source for part in parts for source in part or ()])
        return None if None in parts or len(union) > _MAX_SOURCES else union

    def mark(self, argument: Value, parameter: Parameter) -> None:
        old = self.found.get(argument)
        if old is None or _PRECEDENCE.index(parameter.kind) < _PRECEDENCE.index(old.kind):
            self.found[argument] = parameter

    def visit(self, block: Block, loops: Shape) -> None:
        for op in block.ops:
            if isinstance(op, Structured):
                self._visit_structured(op)
            elif not (isinstance(op, DirectCall) and self._visit_call(op)):
                self._visit_other(op, loops)

    def _visit_call(self, op: DirectCall) -> bool:
        callee = self.symbols.lookup(op, op.callee)
        self.calls += 1
        is_recursive = callee is not None and callee.contains(op)
        if not isinstance(callee, Function) or callee.is_declaration or is_recursive or self.calls > _MAX_CALLS:
            return False
        self.sources.update(zip(callee.body.arguments, [self.of(value) for value in op.operands], strict=True))
        self.visit(callee.body, ())
        self.sources.update(zip(op.results, map(self.of, callee.body.terminator.operands), strict=False))
        return True

    def _visit_other(self, op: Op, loops: Shape) -> None:
        for block in [block for region in op.regions for block in region.blocks]:
            self.visit(block, loops)
        data = [value for value in op.operands if not isinstance(value.type, IndexType)]
        subscripts = [value for value in op.operands if isinstance(value.type, IndexType)]
        if loops and data and _is_float(data[0]) and subscripts and self.mix(subscripts):
            for table in self.of(data[0]) or ():
                self.mark(table, Parameter("table"))
            self.sources.update(dict.fromkeys(op.results))
            return
        if isinstance(op, (arith.MulF, arith.DivF, arith.AddF, arith.SubF)):
            is_sum = isinstance(op, (arith.AddF, arith.SubF))
            for value, other in op.operands, reversed(op.operands):
                for source in self.of(value) or ():
                    is_broadcast = source.type.rank < len(loops) or _size(source.type.shape) < _size(loops)
                    is_used_on_data = self.of(other) is None or self.of(other) not in (self.of(value), frozenset())
                    if _is_float(source) and is_broadcast and is_used_on_data and self._is_narrow(source, loops):
                        self.mark(source, Parameter("bias", 0.15) if is_sum else Parameter("scale"))
        yields_data = op.results and not isinstance(op.results[0].type, IndexType)
        is_size = not yields_data and any(isinstance(value.type, ShapedType) for value in op.operands)
        self.sources.update(dict.fromkeys(op.results, frozenset() if is_size else self.mix(data or subscripts)))

    def _is_narrow(self, source: Value, loops: Shape) -> bool:
        """It has one value for each channel, or far fewer than the op has points."""
        return sum([size != 1 for size in source.type.shape]) <= 1 or 8 * _size(source.type.shape) <= _size(loops)

    def _visit_structured(self, op: Structured) -> None:
        self.sources.update(zip(op.body.arguments, [self.of(value) for value in op.operands], strict=False))
        loops = op.static_loop_sizes
        self.visit(op.body, loops)
        for output, position in enumerate(op.init_positions):
            terms = _size(tuple([size for loop, size in enumerate(loops) if loop not in op.maps[position].used_dims]))
            reduction = find_reduction(op, output) if terms > 1 and op.reads(position) else None
            if reduction and reduction.product:
                self._mark_factors([self.of(value) for value in reduction.factors], terms)
            written = op.results[output] if op.results else op.inits[output]
            self.overwritten.add(written)
            self.sources[written] = None if terms > 1 else self.of(op.yielded[output])

    def _mark_factors(self, factors: list[Sources], terms: int) -> None:
        """If both come from arguments, the later one is the weight. Beside a constant, an argument is the data."""
        candidates = sorted(
            [part for part in factors if part], key=lambda part: max([self.positions[at] for at in part])
        )
        if candidates and frozenset() not in factors and factors[0] != factors[1]:
            floats = [value for value in candidates[-1] if _is_float(value)]
            spread = _INTEGER_SPREAD if len(floats) < len(candidates[-1]) else 1
            if weight := max(floats, key=lambda value: (_size(value.type.shape), self.positions[value]), default=None):
                self.mark(weight, Parameter("weight", 1 / (spread * math.sqrt(terms))))
        for value in [value for part in candidates for value in part]:
            if not _is_float(value) or value.type.rank > 1:
                self.mark(value, Parameter("factor"))
        self.has_sums_of_products = True


def find_parameters(function: Op, arguments: list[Value]) -> dict[Value, Parameter]:
    """Whoever draws them must first see to the integers that are subscripts or sizes."""
    tensors = [value for value in arguments if isinstance(value.type, ShapedType) and value.type.has_rank]
    flow = _Flow(function, tensors)
    found = flow.found
    for value in tensors if flow.has_sums_of_products else ():
        element = value.type.element
        if value not in found and value.type.rank and isinstance(element, IntegerType) and element.width not in (4, 8):
            found[value] = Parameter("mask")
    return {
        value: parameter
        for value, parameter in found.items()
        if parameter.kind != "factor" and isinstance(format_of(value.type), Integers) == (parameter.kind == "mask")
    }
