"""What an op must say for the functions of this package to tile it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import affine, tensor
from pyopt.families.slicing import Window
from pyopt.interfaces import interface
from pyopt.interfaces.results import DestinationStyle, ReifiesShapes
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, BufferType, TensorType, Type
from pyopt.registry import op_class
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.refusal import RefusalError


def has_empty_operand(op: Op) -> bool:
    """No slice of an axis of size 0 is valid."""
    return any(0 in type.shape for type in op.operand_types + op.result_types)


class Box(NamedTuple):
    """A part of a loop nest or of a tensor: along each axis, `size` positions from `offset` on."""

    offsets: Sequence[Mixed]
    sizes: Sequence[Mixed]

    @property
    def window(self) -> Window:
        return Window(self.offsets, self.sizes, [1] * len(self.sizes))

    def along(self, axis: int, offset: Mixed, size: Mixed) -> Box:
        """The same box, but for one axis."""
        offsets, sizes = list(self.offsets), list(self.sizes)
        offsets[axis], sizes[axis] = offset, size
        return Box(offsets, sizes)


def whole(sizes: Sequence[Mixed]) -> Box:
    return Box([0] * len(sizes), sizes)


class Tile(NamedTuple):
    op: Op
    """The smaller op."""
    values: Sequence[Value]
    """The part of each result that it computes."""
    slices: Sequence[Op]
    """The slices that it reads, into which producers may be fused."""


class Tileable:
    """An op seen as a loop nest, any box of which can be computed apart. Every loop counts from 0 in steps of 1."""

    def __init__(self, op: Op) -> None:
        self.op = op
        self.operands = list(op.operands)
        """What tiles read in place of the op's own operands."""

    @property
    def iterators(self) -> Sequence[str]:
        """PARALLEL or REDUCTION for each loop."""
        return ()

    @property
    def indivisible_loops(self) -> Sequence[int]:
        """The loops that each tile must span whole."""
        return ()

    def allows_spare_threads(self, loop: int) -> bool:
        """Whether an empty tile past the end of the loop takes only empty slices."""
        return True

    def loop_sizes(self, builder: Builder) -> list[Mixed]:
        return []

    def domain(self, builder: Builder) -> Box:
        """All of the loops."""
        return whole(self.loop_sizes(builder))

    def require_divisible(self, alignments: Sequence[int], *, in_parallel: bool = False) -> None:
        """Raise RefusalError unless boxes whose offsets are multiples of these numbers can be computed apart."""

    def require_order_kept(self, cuts: Sequence[tuple[int, Mixed]]) -> None:
        """Raise RefusalError if visiting tiles of these loops and sizes, outermost first, could change a value."""

    def tile(self, rewriter: Rewriter, box: Box) -> Tile:
        """Insert the ops that compute one box of the loops."""
        raise NotImplementedError

    def result_box(self, builder: Builder, result: int, box: Box) -> Box:
        """The part of a result that a box of the loops writes."""
        return box

    def writes_once(self, result: int, loops: Sequence[int]) -> bool:
        """Whether the tiles made by cutting these loops hold each element of a result exactly once."""
        return True

    def reads_init(self, result: int) -> bool:
        """Whether a result depends on what its init holds."""
        return False

    def tile_of_result(self, rewriter: Rewriter, result: int, part: Box) -> Tile:
        """Insert the ops that compute a part of one result, or raise RefusalError."""
        raise RefusalError(f"'{self.op.name}' cannot compute a part of its result alone", self.op)

    def require_not_spare(self, box: Box) -> None:
        """A size that is raised to 0 is that of a thread which may be spare."""
        for loop, size in enumerate(box.sizes):
            if (
                isinstance(size, Value)
                and isinstance(size.producer, affine.Max)
                and not self.allows_spare_threads(loop)
            ):
                raise RefusalError("the slice may be empty and past the end, where no tile of it is", self.op)

    def write_into(self, destinations: Sequence[Value]) -> None:
        """Have tiles start from these tensors, one for each result."""
        if isinstance(self.op, DestinationStyle):
            for position, destination in zip(self.op.init_positions, destinations, strict=False):
                self.operands[position] = destination

    def destinations(self, builder: Builder) -> list[Value]:
        """A tensor for each result's tiles to be inserted into: its init, or else a new empty one."""
        op = self.op
        if isinstance(op, DestinationStyle):
            return [init for init in op.inits if isinstance(init.type, TensorType)]
        assert isinstance(op, ReifiesShapes)
        with builder.excursion():
            builder.before(op)
            shapes = zip(op.reify_shapes(builder) or (), op.result_types, strict=True)
            return [builder.add(tensor.Empty(_dynamic_sizes(builder, sizes, type), [type])) for sizes, type in shapes]

    def smaller_op(self, builder: Builder, operands: Sequence[Value]) -> Op:
        """Insert a copy of a destination-style op on slices of its operands."""
        copy = self.op.clone()
        assert isinstance(copy, DestinationStyle)
        copy.set_operands(operands)
        copy.retype_results()
        return builder.insert(copy)


def _dynamic_sizes(builder: Builder, sizes: Sequence[Mixed], type: Type) -> list[Value]:
    return [builder.index(size) for size, static in zip(sizes, type.shape, strict=True) if static == DYNAMIC]


@interface
def tileable(op: Op) -> Tileable | None:
    """How to tile the op, if it can be tiled."""
    return None


def slice_of(builder: Builder, source: Value, box: Box) -> Op:
    """Insert a slice of a tensor, or a view of a memref."""
    kind = op_class("memref.subview") if isinstance(source.type, BufferType) else tensor.ExtractSlice
    return builder.insert(kind.build(source, *box.window))


def resolved(builder: Builder, size: Mixed) -> Mixed:
    """The same size as a number if it is constant, and with any chain of `affine.apply` behind it composed."""
    if isinstance(size, int) or size.producer is None:
        return size
    return affine.composed_apply(builder, Dim(0), [size])
