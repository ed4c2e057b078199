"""What a function does with its arguments, so that inputs can be drawn for which it is defined.

These are guesses from the text of the function. A wrong one costs a retry, never a wrong verdict.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from pyopt.analysis.signatures import passed_values
from pyopt.dialects import tensor
from pyopt.dialects.linalg.packing import Pack, Relayout
from pyopt.dialects.linalg.structured import Structured
from pyopt.dialects.tensor.slices import Slice
from pyopt.families.reshaping import Collapse, Expand, Regroup
from pyopt.families.shaped import DimOp
from pyopt.interfaces.handles import forwarded
from pyopt.interfaces.loops import continuation_condition, follows_affine_rules
from pyopt.interfaces.memory import accessed_element, is_shape_cast, viewed
from pyopt.interfaces.results import DestinationStyle
from pyopt.interfaces.scalars import ScalarKind, needs_positive_operand, rounds, scalar_kind
from pyopt.interfaces.sizes import Size as Size
from pyopt.interfaces.sizes import equal_sizes, result_sizes, size_operands
from pyopt.interpreter.indexing import kept_axes
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, ShapedType

_UNRANKED_RANK = 2
DYNAMIC_EXTENT = 1 << 62
"""Stands for an extent that is not static, and sorts after all that are."""


def _origins(value: Value) -> Sequence[Value]:
    """The values whose elements this one is computed from."""
    op, owner = value.producer, value.block.parent if value.block else None
    if (maker := op or owner) and (original := dict(forwarded(maker)).get(value)):
        return [original]
    if op is None:
        if isinstance(owner, Structured):
            return [owner.operands[value.index]]
        return owner.operands if owner else ()
    if isinstance(op, Structured):
        return [op.yielded[value.index], op.inits[value.index]]
    if isinstance(op, DimOp):
        return ()
    if scalar_kind(op) is ScalarKind.SELECTION:
        return op.operands[1:]
    if source := viewed(op):
        return [source]
    if element := accessed_element(op):
        return [operand for operand in op.operands if operand not in element.indices]
    yielded = [value for region in op.regions for block in region.blocks if block.last for value in block.last.operands]
    return yielded or op.operands


def _reach(sinks: Iterable[tuple[Value, int]], passes: Callable[[Op], bool]) -> dict[Value, int]:
    """Everything that flows into the sinks through ops that `passes` accepts, with the lowest label it reaches."""
    labels: dict[Value, int] = {}
    for sink, label in sorted(sinks, key=lambda pair: pair[1]):
        pending = [sink]
        while pending:
            value = pending.pop()
            if value not in labels:
                labels[value] = label
                if value.producer is None or passes(value.producer):
                    pending += _origins(value)
    return labels


def _subscripts(op: Op) -> Iterator[tuple[Value, int]]:
    if element := accessed_element(op):
        extents = [DYNAMIC_EXTENT if size == DYNAMIC else size for size in element.container.type.shape]
        yield from zip(element.indices, extents, strict=True)
    elif isinstance(op, DimOp):
        yield op.index, op.source.type.rank or 1
    elif isinstance(op, (tensor.Gather, tensor.Scatter)):
        yield op.indices, min([size for size in op.operands[-2].type.shape if size > 1], default=1)


def _keeps_sign(op: Op) -> bool:
    """Whether positive operands make its result positive. An op that is no arithmetic only moves elements."""
    kinds = ScalarKind.SUM, ScalarKind.WIDENING, ScalarKind.NARROWING
    return (scalar_kind(op) in kinds and rounds(op)) or not op.traits & Trait.ELEMENTWISE


def _with_callees(function: Op) -> list[Op]:
    """Its ops, and those of any function that unwraps its arguments for it."""
    holders = [value.producer.parent for value in passed_values(function) if value.producer]
    return [op for holder in dict.fromkeys([function, *holders]) if holder for op in holder.walk()]


class Roles:
    def __init__(self, function: Op) -> None:
        ops = _with_callees(function)

        def is_no_comparison(op: Op) -> bool:
            return scalar_kind(op) is not ScalarKind.COMPARISON

        self.bounds = _reach([pair for op in ops for pair in _subscripts(op)], is_no_comparison)
        """Values that become subscripts, with the smallest extent that they index."""
        self.sizes = _reach([(value, 0) for op in ops for value in size_operands(op)], is_no_comparison)
        """Values that become sizes, offsets or loop bounds."""
        delicate = [op for op in ops if follows_affine_rules(op) or continuation_condition(op)]
        self.moderate = _reach([(value, 0) for op in delicate for value in op.operands], lambda op: True)
        """Values that must not be huge: affine arithmetic assumes no overflow, and a loop has to end."""
        self.positive = _reach([(op.operands[0], 0) for op in ops if needs_positive_operand(op)], _keeps_sign)
        """Such as a batch norm's variance."""
        attributes = [op.attributes.get("value") for op in ops if op.traits & Trait.CONSTANT]
        scalars = [value for value in dict.fromkeys(attributes) if isinstance(value, (IntegerAttr, FloatAttr))]
        self.constants = [scalar.value for scalar in scalars]
        self._equal: dict[Size, Size] = {}
        if any(argument in self.sizes or DYNAMIC in shape_of(argument) for argument in passed_values(function)):
            for op in ops:
                for a, b in _equal_sizes(op):
                    if not (isinstance(op, Structured) and _looks_like_a_broadcast(a, b)):
                        self._unite(a, b)

    def representative(self, size: Size) -> Size:
        """The same for all sizes that have to agree; a number if one of them is."""
        if isinstance(size, tuple) and (static := shape_of(size[0])[size[1]]) != DYNAMIC:
            return static
        root = size
        while root in self._equal:
            root = self._equal[root]
        while size in self._equal:
            self._equal[size], size = root, self._equal[size]
        return root

    def _unite(self, a: Size, b: Size) -> None:
        a, b = sorted(map(self.representative, (a, b)), key=lambda size: isinstance(size, int))
        if a != b and not isinstance(a, int):
            self._equal[a] = b


def shape_of(value: Value) -> tuple[int, ...]:
    """An unranked value takes the rank that it is cast to."""
    if value.type.has_rank:
        return value.type.shape
    casts = [user.result.type for user in value.users if is_shape_cast(user)]
    return (DYNAMIC,) * next((type.rank for type in casts if type.has_rank), _UNRANKED_RANK)


def _looks_like_a_broadcast(*pair: Size) -> bool:
    """A computed size against a static 1 is more likely a front end's fault than a demand, so it is left to show."""
    axes = [size for size in pair if isinstance(size, tuple)]
    is_computed = any(value.producer and shape_of(value)[axis] == DYNAMIC for value, axis in axes)
    return is_computed and any(shape_of(value)[axis] == 1 for value, axis in axes)


def _equal_shapes(a: Value, b: Value) -> Iterator[tuple[Size, Size]]:
    if isinstance(a.type, ShapedType) and isinstance(b.type, ShapedType):
        for axis in range(min(len(shape_of(a)), len(shape_of(b)))):
            yield (a, axis), (b, axis)


def _ungrouped(op: Regroup, collapsed: Value, expanded: Value) -> list[tuple[Size, Size]]:
    """The axes that a reshape leaves as they are."""
    return [((collapsed, axis), (expanded, group[0])) for axis, group in enumerate(op.groups) if len(group) == 1]


@equal_sizes.of(Expand)
def _expanded_sizes(op: Expand) -> Iterator[tuple[Size, Size]]:
    dynamic = [(op.result, axis) for axis, size in enumerate(op.static_output_shape) if size == DYNAMIC]
    yield from zip(dynamic, op.operands[1:], strict=False)
    yield from _ungrouped(op, op.operands[0], op.result)


@equal_sizes.of(Collapse)
def _collapsed_sizes(op: Collapse) -> list[tuple[Size, Size]]:
    return _ungrouped(op, op.result, op.operands[0])


@equal_sizes.of(Slice)
def _slice_sizes(op: Slice) -> Iterator[tuple[Size, Size]]:
    part = op.result if isinstance(op, tensor.ExtractSlice) else op.operands[0]
    for axis, kept in enumerate(kept_axes(op.mixed_sizes, part.type.shape)):
        yield (part, axis), op.mixed_sizes[kept]


@equal_sizes.of(Relayout)
def _untiled_sizes(op: Relayout) -> Iterator[tuple[Size, Size]]:
    plain, packed = (op.source, op.dest) if isinstance(op, Pack) else (op.dest, op.source)
    for outer, axis in enumerate(op.outer_dims_perm or range(plain.type.rank)):
        if axis not in op.inner_dims_pos:
            yield (plain, axis), (packed, outer)


@equal_sizes.of(Structured)
def _loop_sizes(op: Structured) -> Iterator[tuple[Size, Size]]:
    first: dict[int, Size] = {}
    for value, map in zip(op.operands, op.maps, strict=True):
        for axis, loop in enumerate(map.result_dims):
            if loop is not None:
                yield first.setdefault(loop, (value, axis)), (value, axis)


@equal_sizes.of(DimOp)
def _size_read(op: DimOp) -> list[tuple[Size, Size]]:
    return [] if op.axis is None else [(op.result, (op.source, op.axis))]


def _equal_sizes(op: Op) -> Iterator[tuple[Size, Size]]:
    yield from equal_sizes(op)
    for copy, original in forwarded(op):
        if copy.type is INDEX:
            yield copy, original
        yield from _equal_shapes(copy, original)
    for axis, size in enumerate(result_sizes(op) or ()):
        if isinstance(size, Value):
            yield (op.result, axis), size
    if isinstance(op, DestinationStyle):
        for init, result in zip(op.inits, op.results, strict=False):
            yield from _equal_shapes(init, result)
    elif op.traits & Trait.ELEMENTWISE or is_shape_cast(op):
        for value in op.operands:
            yield from _equal_shapes(value, op.result)
    elif op.results and (number := constant_int(op.result)) is not None:
        yield op.result, number
