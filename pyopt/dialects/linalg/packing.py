"""`linalg.pack` and `linalg.unpack`, which cut a tensor into tiles and put it together again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from pyopt.families.shaped import sizes_of
from pyopt.interfaces.results import DestinationStyle, ReifiesShapes
from pyopt.interfaces.sizes import index_operands, size_operands
from pyopt.interfaces.work import Work, kernel_work
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, Attributes, DenseArray
from pyopt.ir.constraints import A_RANKED_TENSOR, AN_INDEX
from pyopt.ir.core import OP_CLASSES, Folded, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.mixed import Mixed, as_mixed, constant_int, merge_mixed, split_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, RankedTensorType, Type, shapes_compatible
from pyopt.rewrite.builder import Builder
from pyopt.support.integers import ceil_div
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, Token, merged

GRAMMAR = Grammar("packing.lark")
_LAYOUT_AND_DEST = (
    "{ outer_dims_perm = $outer_dims_perm} inner_dims_pos = $inner_dims_pos inner_tiles = $inner_tiles"
    " into $dest $attributes : $type(source) -> $type(dest)"
)
Size = TypeVar("Size")


class Layout(NamedTuple):
    """How a packed tensor's axes relate to the plain one's: the outer axes, permuted, and then one for each tile."""

    tiled_axes: Sequence[int]
    tiles: Sequence[Mixed]
    outer_order: Sequence[int] = ()
    """The plain axis of each outer axis; empty for the identity."""

    @property
    def static_tiles(self) -> tuple[int, ...]:
        return split_mixed(self.tiles)[0]

    @property
    def attributes(self) -> Attributes:
        return merged(
            None,
            inner_dims_pos=DenseArray(self.tiled_axes),
            static_inner_tiles=DenseArray(self.static_tiles),
            outer_dims_perm=DenseArray(self.outer_order) if self.outer_order else None,
        )

    def order(self, rank: int) -> list[int]:
        return list(self.outer_order or range(rank))

    def outer_sizes(self, packed: Sequence[Size]) -> list[Size]:
        """The outer sizes of a packed shape, in the plain tensor's order."""
        order = self.order(len(packed) - len(self.tiles))
        return [packed[order.index(axis)] for axis in range(len(order))]

    def packed_shape(self, plain: Sequence[int]) -> list[int]:
        outer = list(plain)
        for axis, tile in zip(self.tiled_axes, self.static_tiles, strict=True):
            outer[axis] = DYNAMIC if DYNAMIC in (tile, plain[axis]) else ceil_div(plain[axis], tile)
        return [*[outer[axis] for axis in self.order(len(plain))], *self.static_tiles]

    def is_same(self, other: Layout, rank: int) -> bool:
        return (
            list(self.tiled_axes) == list(other.tiled_axes)
            and self.order(rank) == other.order(rank)
            and [*map(as_mixed, self.tiles)] == [*map(as_mixed, other.tiles)]
        )

    def has_partial_tile(self, plain: Type, packed: Type) -> bool:
        """Whether the static sizes show that some tile is not full."""
        outer = self.outer_sizes(packed.shape)
        for axis, tile in zip(self.tiled_axes, self.tiles, strict=True):
            size, divisor = plain.shape[axis], constant_int(tile) or outer[axis]
            if size != DYNAMIC and divisor > 0 and size % divisor:
                return True
        return False

    def fault(self, plain: Type, packed: Type) -> str | None:
        """Why this layout cannot relate the two types, if it cannot."""
        rank, count = plain.rank, len(self.tiles)
        if 0 in map(constant_int, self.tiles):
            return "invalid zero tile factor"
        for name, axes in ("inner_dims_pos", self.tiled_axes), ("outer_dims_perm", self.outer_order):
            if len(set(axes) & set(range(rank))) != len(axes):
                return f"invalid {name} vector"
        if len(self.outer_order) not in (0, rank):
            return "outer_dims_perm must be a permutation or empty"
        if count > rank:
            return "tiling factors must be less than or equal to the input rank for pack or output rank for unpack"
        if count != len(self.tiled_axes):
            return "tiling factors must equal the number of dimensions to tile"
        if packed.rank != rank + count:
            return f"packed rank != (unpacked rank + num tiling factors), got {packed.rank} != {rank + count}"
        if packed.shape[rank:] != self.static_tiles:
            return "mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type"
        expected = RankedTensorType(self.packed_shape(plain.shape), plain.element)
        if not shapes_compatible(expected, packed):
            return f"expected '{expected}' for the packed domain value, got '{packed}'"
        return None


@GRAMMAR.action
def padding(p: Parser, name: Token, type: Type) -> Value:
    return p.resolve(name, type)


class Relayout(CustomOp, DestinationStyle, ReifiesShapes):
    """What the two directions share. Each overwrites all of `dest`."""

    traits = Trait.PURE
    source, dest = field.operand(A_RANKED_TENSOR), field.operand(A_RANKED_TENSOR)
    inner_tiles = field.operands(AN_INDEX, static="static_inner_tiles")
    output = field.result(A_RANKED_TENSOR, type=field.same_as("dest", "result type matches type of dest"))
    outer_dims_perm = field.integers(required=False)
    inner_dims_pos = field.integers()
    static_inner_tiles = field.integers()

    @property
    def plain_type(self) -> Type:
        raise NotImplementedError

    @property
    def packed_type(self) -> Type:
        raise NotImplementedError

    @property
    def layout(self) -> Layout:
        return Layout(self.inner_dims_pos, merge_mixed(self.static_inner_tiles, self.inner_tiles), self.outer_dims_perm)

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def fault_with(self, source: Type, dest: Type, layout: Layout) -> str | None:
        """Why an op like this one would be invalid with these types and this layout, if it would."""
        raise NotImplementedError

    def rebuilt(self, source: Value, dest: Value, layout: Layout) -> Relayout:
        """A detached op of the same direction and padding."""
        raise NotImplementedError

    def verify(self) -> None:
        if self.static_inner_tiles.count(DYNAMIC) != len(self.inner_tiles):
            raise self.error(f"expected {self.static_inner_tiles.count(DYNAMIC)} dynamic tile sizes")
        if fault := self.layout.fault(self.plain_type, self.packed_type):
            raise self.plain_error(fault)

    def is_speculatable(self) -> bool:
        """Sizes that do not fit the tiles are undefined behaviour, which only static sizes rule out."""
        sizes = self.packed_type.shape[: self.plain_type.rank] + self.plain_type.shape
        return DYNAMIC not in sizes and None not in map(constant_int, self.layout.tiles)

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        return [sizes_of(builder, self.dest)]

    def fold(self) -> Folded:
        """A splat is the same in any layout. An op that a tile's folded size makes invalid never runs, so it goes."""
        if self.inner_tiles and self.fault_with(self.source.type, self.dest.type, self.layout):
            return self.dest
        data, type = self.source.constant, self.dest.type
        if not (isinstance(data, DenseElements) and data.splat and self.pads_only_with(data.splat)):
            return None
        return data.reshaped(type) if DYNAMIC not in type.shape and data.type.element is type.element else None

    def pads_only_with(self, element: Attribute) -> bool:
        return True


class Pack(Relayout, name="linalg.pack"):
    result_name = "pack"
    syntax = GRAMMAR.rule("pack_op")
    format = "$source{ padding_value($typed(padding_value))}" + _LAYOUT_AND_DEST
    source, dest = field.operand(A_RANKED_TENSOR), field.operand(A_RANKED_TENSOR)
    padding_value = field.optional_operand()
    inner_tiles = field.operands(AN_INDEX, static="static_inner_tiles")

    @property
    def plain_type(self) -> Type:
        return self.source.type

    @property
    def packed_type(self) -> Type:
        return self.dest.type

    @classmethod
    def build(cls, source: Value, dest: Value, layout: Layout, padding_value: Value | None = None) -> Pack:
        groups = [[source], [dest], [padding_value] if padding_value else [], split_mixed(layout.tiles)[1]]
        return cls.from_groups(groups, [dest.type], layout.attributes)

    def rebuilt(self, source: Value, dest: Value, layout: Layout) -> Pack:
        return Pack.build(source, dest, layout, self.padding_value)

    def fault_with(self, source: Type, dest: Type, layout: Layout) -> str | None:
        if fault := layout.fault(source, dest):
            return fault
        if self.padding_value is None and layout.has_partial_tile(source, dest):
            return (
                "invalid tile factor or output size provided. "
                "Only full tiles are supported when padding_value is not set"
            )
        return None

    def verify(self) -> None:
        super().verify()
        element = self.source.type.element
        if self.padding_value and self.padding_value.type is not element:
            raise self.error(f"expected padding_value has '{element}' but got: '{self.padding_value.type}'")
        if fault := self.fault_with(self.source.type, self.dest.type, self.layout):
            raise self.error(fault)

    def pads_only_with(self, element: Attribute) -> bool:
        return self.padding_value is None or self.padding_value.constant is element


class UnPack(Relayout, name="linalg.unpack"):
    result_name = "unpack"
    syntax = GRAMMAR.rule("unpack_op")
    format = "$source" + _LAYOUT_AND_DEST

    @property
    def plain_type(self) -> Type:
        return self.dest.type

    @property
    def packed_type(self) -> Type:
        return self.source.type

    @classmethod
    def build(cls, source: Value, dest: Value, layout: Layout) -> UnPack:
        return cls([source, dest, *split_mixed(layout.tiles)[1]], [dest.type], layout.attributes)

    def rebuilt(self, source: Value, dest: Value, layout: Layout) -> UnPack:
        return UnPack.build(source, dest, layout)

    def fault_with(self, source: Type, dest: Type, layout: Layout) -> str | None:
        return layout.fault(dest, source)


# Before LLVM 21 the two ops belonged to the tensor dialect.
OP_CLASSES.update({"tensor.pack": Pack, "tensor.unpack": UnPack})


size_operands.of(Relayout)(index_operands)
kernel_work.always(Work(), Relayout)
