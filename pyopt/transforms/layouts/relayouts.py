"""Builds packs and unpacks together with the tensors that they write."""

from __future__ import annotations

from pyopt.dialects import affine, tensor
from pyopt.dialects.linalg.packing import Layout, Pack, UnPack
from pyopt.families.shaped import unfolded_sizes
from pyopt.ir.affine_expr import Dim, Symbol
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.builder import Builder
from pyopt.support.permutations import permuted


def divides(tile: Mixed, size: int) -> bool:
    """Whether an axis of this static or dynamic size is surely a whole number of tiles."""
    number = constant_int(tile)
    return number == 1 or (bool(number) and size != DYNAMIC and size % (number or 1) == 0)


def packed_empty(builder: Builder, plain: Value, layout: Layout) -> Value:
    sizes = unfolded_sizes(builder, plain)
    for axis, tile in zip(layout.tiled_axes, layout.tiles, strict=True):
        sizes[axis] = affine.composed_apply(builder, Dim(0).ceil_div(Dim(1)), [sizes[axis], tile])
    outer = permuted(sizes, layout.order(len(sizes)))
    return builder.add(tensor.Empty.build([*outer, *layout.tiles], plain.type.element))


def new_pack(builder: Builder, plain: Value, layout: Layout, padding: Value | None = None) -> Value:
    return builder.add(Pack.build(plain, packed_empty(builder, plain, layout), layout, padding))


def new_unpack(builder: Builder, packed: Value, layout: Layout) -> Value:
    """It keeps all of each last tile."""
    sizes = layout.outer_sizes(unfolded_sizes(builder, packed))
    for axis, tile in zip(layout.tiled_axes, layout.tiles, strict=True):
        sizes[axis] = affine.composed_apply(builder, Symbol(0) * Symbol(1), [sizes[axis], tile])
    return builder.add(UnPack.build(packed, builder.add(tensor.Empty.build(sizes, packed.type.element)), layout))
