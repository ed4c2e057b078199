"""Works out dynamic sizes, and the small integers that decide them, from the sizes of a function's arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyopt.dialects.linalg import Structured
from pyopt.dialects.memref import Load, Reshape, Store
from pyopt.families.reassociation import collapsed_shape
from pyopt.families.reshaping import Collapse
from pyopt.families.shaped import DimOp, ReshapeOp
from pyopt.interfaces.handles import carried_size, forwarded
from pyopt.interfaces.results import DestinationStyle, ReifiesShapes
from pyopt.interfaces.sizes import result_sizes
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, IndexType, IntegerType, ShapedType, Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.folding import fold_assuming
from pyopt.support.diagnostics import Error

Shape = tuple[int, ...]
Fact = Attribute | Shape | None
"""What is known of a value: the value itself, or its shape."""

_MOST_TRACKED_ELEMENTS = 16


class GivenSizes(NamedTuple):
    """Sizes for the arguments of the functions that are called from outside."""

    every_axis: int = DYNAMIC
    shapes: Mapping[int, Shape] = {}
    """By the argument's position."""

    @classmethod
    def read(cls, text: str) -> GivenSizes:
        """From `8`, `arg0=2x128`, or several with commas between."""
        every_axis, shapes = DYNAMIC, {}
        for term in filter(None, text.split(",")):
            name, _, shape = term.strip().rpartition("=")
            position, sizes = name.removeprefix("arg"), shape.split("x")
            if not name and shape.isdecimal():
                every_axis = int(shape)
            elif name.startswith("arg") and position.isdecimal() and all(size.isdecimal() for size in sizes):
                shapes[int(position)] = tuple(map(int, sizes))
            else:
                raise Error(f"expected a size such as 8, or a shape such as arg0=2x128, but got '{term}'")
        return cls(every_axis, shapes)

    def fits(self, position: int, type: Type) -> bool:
        shape = self.shapes.get(position)
        if shape is None or not type.has_rank or len(shape) != type.rank:
            return False
        return all(static in (DYNAMIC, size) for static, size in zip(type.shape, shape, strict=True))

    def shape_for(self, position: int, type: Type) -> Shape:
        if self.fits(position, type):
            return self.shapes[position]
        return tuple([self.every_axis if size == DYNAMIC else size for size in type.shape])


class Sizes:
    """Is shown ops in the order that they run. Whatever it cannot work out stays DYNAMIC, or None."""

    def __init__(self) -> None:
        self.facts: dict[Value, Fact] = {}
        self.stored: dict[tuple[Value, int | None], int | None] = {}
        """What was last stored at each position of a buffer that is used as a shape."""

    def fact(self, value: Value) -> Fact:
        return self.facts.get(value) or value.constant

    def assign(self, targets: Sequence[Value], sources: Sequence[Value]) -> None:
        self.facts.update(zip(targets, [self.fact(source) for source in sources], strict=True))

    def number(self, item: Mixed) -> int | None:
        if isinstance(item, int):
            return item
        fact = self.fact(item)
        return fact.value if isinstance(fact, IntegerAttr) else None

    def shape(self, value: Value) -> Shape:
        fact, shape = self.facts.get(value), value.type.shape
        if not isinstance(fact, tuple) or len(fact) != len(shape):
            return shape
        return tuple([known if size == DYNAMIC else size for size, known in zip(shape, fact, strict=True)])

    def loop_sizes(self, op: Structured) -> Shape:
        sizes = list(op.known_loop_sizes)
        for map, value in zip(op.maps, op.operands, strict=True) if DYNAMIC in sizes else ():
            for loop, size in zip(map.result_dims, self.shape(value), strict=False):
                if loop is not None and sizes[loop] == DYNAMIC:
                    sizes[loop] = size
        return tuple(sizes)

    def evaluate(self, op: Op) -> None:
        if isinstance(op, Store) and any(
            isinstance(user, Reshape) and user.shape is op.memref for user in op.memref.users
        ):
            self.stored[op.memref, self.number(op.indices[0])] = self.number(op.value)
        if op.traits & Trait.CONSTANT or not op.results:
            return
        if any(isinstance(type, ShapedType) and DYNAMIC in type.shape for type in op.result_types):
            self.facts.update(zip(op.results, self._shapes(op), strict=False))
        elif not op.regions and all(_is_tracked(result.type) for result in op.results):
            self.facts.update(zip(op.results, self._values(op), strict=True))
        self.facts.update({copy: fact for copy, original in forwarded(op) if (fact := self.fact(original))})

    def _values(self, op: Op) -> Sequence[Fact]:
        if isinstance(op, DimOp):
            axis, shape = self.number(op.index), self.shape(op.source)
            is_known = axis is not None and 0 <= axis < len(shape) and shape[axis] != DYNAMIC
            return [IntegerAttr(shape[axis or 0], INDEX) if is_known else None]
        if isinstance(op, Load):
            stored = self.stored.get((op.memref, self.number(op.indices[0]))) if op.indices else None
            return [None if stored is None else IntegerAttr(stored, op.element.type)]
        if carried := carried_size(op):
            handle, axis = carried
            sizes = self.facts.get(handle)
            size = sizes[axis] if isinstance(sizes, tuple) and 0 <= axis < len(sizes) else DYNAMIC
            return [None if size == DYNAMIC else IntegerAttr(size, INDEX)]
        known = {value: fact for value in op.operands if isinstance(fact := self.fact(value), Attribute)}
        folded = fold_assuming(op, known)
        if folded is None:
            return [None] * len(op.results)
        return [self.fact(outcome) if isinstance(outcome, Value) else outcome for outcome in folded]

    def _shapes(self, op: Op) -> Sequence[Fact]:
        if isinstance(op, Structured):
            loops = self.loop_sizes(op)
            return [self._output_shape(op, position, loops) for position in op.init_positions]
        if isinstance(op, DestinationStyle):
            return [self.shape(init) for init in op.inits]
        if (sizes := result_sizes(op)) is not None:
            return [self._concrete(sizes)]
        if isinstance(op, ReifiesShapes):
            return self._reified(op)
        if isinstance(op, Collapse):
            return [collapsed_shape(self.shape(op.operands[0]), op.groups)]
        if isinstance(op, ReshapeOp) and isinstance(stated := self.fact(op.shape), DenseElements):
            return [tuple([size.value for size in stated.elements() if isinstance(size, IntegerAttr)])]
        if isinstance(op, Reshape) and op.reshaped.type.has_rank:
            sizes_stored = [self.stored.get((op.shape, axis)) for axis in range(op.reshaped.type.rank)]
            return [tuple([DYNAMIC if size is None else size for size in sizes_stored])]
        if op.traits & (Trait.CAST | Trait.ELEMENTWISE):
            return [self.shape(op.operands[-1])] * len(op.results)
        return [None] * len(op.results)

    def _output_shape(self, op: Structured, position: int, loops: Shape) -> Shape:
        axes = zip(self.shape(op.operands[position]), op.maps[position].result_dims, strict=True)
        return tuple([size if loop is None else loops[loop] for size, loop in axes])

    def _concrete(self, sizes: Sequence[Mixed]) -> Shape:
        return tuple([DYNAMIC if number is None or number < 0 else number for number in map(self.number, sizes)])

    def _reified(self, op: ReifiesShapes) -> Sequence[Fact]:
        scratch = Block()
        shapes = op.reify_shapes(Builder(scratch))
        for helper in scratch.ops:
            self.evaluate(helper)
        found = [self._concrete(sizes) for sizes in shapes] if shapes else [None] * len(op.results)
        for helper in reversed(scratch.ops):
            helper.erase()
        return found


def _is_tracked(type: Type) -> bool:
    """Integers, and lists of them short enough to be shapes."""
    is_short = type.element is type or (type.has_rank and type.rank <= 1 and sum(type.shape) <= _MOST_TRACKED_ELEMENTS)
    return is_short and isinstance(type.element, (IntegerType, IndexType))
