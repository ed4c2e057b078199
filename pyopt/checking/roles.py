"""What a function does with its arguments, so that inputs can be drawn for which it is defined.

These are guesses from the text of the function. A wrong one costs a retry, never a wrong verdict.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from pyopt.dialects.linalg.packing import Pack, Relayout
from pyopt.dialects.linalg.structured import Structured
from pyopt.families.reshaping import Collapse, Expand, Regroup
from pyopt.families.slicing import Windowed
from pyopt.interfaces.results import DestinationStyle
from pyopt.interpreter.indexing import kept_axes
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, ShapedType

Size: TypeAlias = int | Value | tuple[Value, int]
"""A number, an integer value, or an axis of a shaped value."""

_SUBSCRIPTED = {"tensor.extract": 0, "memref.load": 0, "tensor.insert": 1, "memref.store": 1, "memref.atomic_rmw": 1}
"""The position of the operand that the later ones index."""
_DIMS = "tensor.dim", "memref.dim"
_COMPARISONS = "arith.cmpi", "arith.cmpf", "index.cmp"
_NEED_POSITIVE = "math.sqrt", "math.rsqrt", "math.log", "math.log2", "math.log10"
_KEEP_POSITIVE = "arith.addf", "arith.extf", "arith.truncf"
_UNRANKED_RANK = 2
DYNAMIC_EXTENT = 1 << 62
"""Stands for an extent that is not static, and sorts after all that are."""


def _origins(value: Value) -> Sequence[Value]:
    """The values whose elements this one is computed from."""
    op = value.producer
    if op is None:
        owner = value.block.parent if value.block else None
        if isinstance(owner, Structured):
            return [owner.operands[value.index]]
        return owner.operands if owner else ()
    if isinstance(op, Structured):
        return [op.yielded[value.index], op.inits[value.index]]
    if op.name in _DIMS:
        return ()
    if op.name == "arith.select":
        return op.operands[1:]
    if op.name in ("tensor.extract", "memref.load", "tensor.extract_slice", "tensor.expand_shape"):
        return op.operands[:1]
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
    if op.name in _SUBSCRIPTED:
        source, *indices = op.operands[_SUBSCRIPTED[op.name] :]
        yield from zip(
            indices, [DYNAMIC_EXTENT if size == DYNAMIC else size for size in source.type.shape], strict=True
        )
    elif op.name in _DIMS:
        yield op.operands[1], op.operands[0].type.rank or 1
    elif op.name in ("tensor.gather", "tensor.scatter"):
        yield op.operands[-1], min([size for size in op.operands[-2].type.shape if size > 1], default=1)


def _sizes_used(op: Op) -> Sequence[Value]:
    if op.name == "scf.for":
        return op.operands[:3]
    if op.name in ("tensor.reshape", "memref.reshape"):
        return op.operands[1:]
    is_loop = op.name in ("scf.forall", "scf.parallel", "affine.for", "affine.parallel", "affine.load", "affine.store")
    takes_sizes = op.dialect in ("tensor", "memref", "bufferization") or op.name in ("linalg.pack", "linalg.unpack")
    takes_data = op.name in (*_SUBSCRIPTED, *_DIMS, "tensor.from_elements", "tensor.yield")
    return (
        [value for value in op.operands if value.type is INDEX] if is_loop or (takes_sizes and not takes_data) else ()
    )


class Roles:
    def __init__(self, function: Op) -> None:
        ops = function.walk()

        def is_arithmetic(op: Op) -> bool:
            return op.name not in _COMPARISONS

        self.bounds = _reach([pair for op in ops for pair in _subscripts(op)], is_arithmetic)
        """Values that become subscripts, with the smallest extent that they index."""
        self.sizes = _reach([(value, 0) for op in ops for value in _sizes_used(op)], is_arithmetic)
        """Values that become sizes, offsets or loop bounds."""
        self.moderate = _reach(
            [(value, 0) for op in ops if op.dialect == "affine" or op.name == "scf.condition" for value in op.operands],
            lambda op: True,
        )
        """Values that must not be huge: affine arithmetic assumes no overflow, and a loop has to end."""
        self.positive = _reach(
            [(op.operands[0], 0) for op in ops if op.name in _NEED_POSITIVE],
            lambda op: op.name in _KEEP_POSITIVE or op.dialect not in ("arith", "math"),
        )
        """Such as a batch norm's variance."""
        attributes = [op.attributes.get("value") for op in ops if op.traits & Trait.CONSTANT]
        scalars = [value for value in dict.fromkeys(attributes) if isinstance(value, (IntegerAttr, FloatAttr))]
        self.constants = [scalar.value for scalar in scalars]
        self._equal: dict[Size, Size] = {}
        if any(argument in self.sizes or DYNAMIC in shape_of(argument) for argument in function.body.arguments):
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
    casts = [user.result.type for user in value.users if user.name in ("tensor.cast", "memref.cast")]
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


def _rearranged_sizes(op: Op) -> Iterator[tuple[Size, Size]]:
    if isinstance(op, Expand):
        dynamic = [(op.result, axis) for axis, size in enumerate(op.static_output_shape) if size == DYNAMIC]
        yield from zip(dynamic, op.operands[1:], strict=False)
        yield from _ungrouped(op, op.operands[0], op.result)
    elif isinstance(op, Collapse):
        yield from _ungrouped(op, op.result, op.operands[0])
    elif isinstance(op, Windowed) and op.dialect == "tensor":
        part = op.result if op.name == "tensor.extract_slice" else op.operands[0]
        for axis, kept in enumerate(kept_axes(op.mixed_sizes, part.type.shape)):
            yield (part, axis), op.mixed_sizes[kept]
    elif isinstance(op, Relayout):
        plain, packed = (op.source, op.dest) if isinstance(op, Pack) else (op.dest, op.source)
        for outer, axis in enumerate(op.outer_dims_perm or range(plain.type.rank)):
            if axis not in op.inner_dims_pos:
                yield (plain, axis), (packed, outer)


def _equal_sizes(op: Op) -> Iterator[tuple[Size, Size]]:
    yield from _rearranged_sizes(op)
    if isinstance(op, Structured):
        first: dict[int, Size] = {}
        for value, map in zip(op.operands, op.maps, strict=True):
            for axis, loop in enumerate(map.result_dims):
                if loop is not None:
                    yield first.setdefault(loop, (value, axis)), (value, axis)
    if isinstance(op, DestinationStyle):
        for init, result in zip(op.inits, op.results, strict=False):
            yield from _equal_shapes(init, result)
    elif op.traits & Trait.ELEMENTWISE or op.name in ("tensor.cast", "memref.cast"):
        for value in op.operands:
            yield from _equal_shapes(value, op.result)
    elif op.name in _DIMS and (axis_read := constant_int(op.operands[1])) in range(op.operands[0].type.rank):
        assert axis_read is not None
        yield op.result, (op.operands[0], axis_read)
    elif op.name in ("tensor.empty", "memref.alloc"):
        dynamic = [(op.result, axis) for axis, size in enumerate(op.result.type.shape) if size == DYNAMIC]
        yield from zip(dynamic, op.operands, strict=False)
    elif op.results and (number := constant_int(op.result)) is not None:
        yield op.result, number
