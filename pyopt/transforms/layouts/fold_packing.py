"""Folds pads, slices and transposes into the `linalg.pack` or `linalg.unpack` beside them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.analysis.bodies import only_copies
from pyopt.dialects import affine, linalg, tensor
from pyopt.dialects.linalg.packing import Layout, Pack, UnPack
from pyopt.families.shaped import unfolded_sizes
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import constant_int, same_mixed
from pyopt.ir.types import DYNAMIC, shapes_compatible
from pyopt.patterns.linalg.packing import trims_only_last_tiles
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted

Control = Callable[[Op, Op], bool]
"""Given a producer and its consumer, whether to fold the two."""


def fold_packing_patterns(control: Control = lambda producer, consumer: True) -> list[Pattern]:
    @pattern(tensor.ExtractSlice)
    def slice_of_unpack(op: tensor.ExtractSlice, rewriter: Rewriter) -> bool:
        """slice(unpack(x)) is an unpack into a smaller tensor, if the slice only trims the last tiles."""
        unpack = op.source.producer
        if not (isinstance(unpack, UnPack) and control(unpack, op) and trims_only_last_tiles(unpack, op)):
            return False
        dest = rewriter.add(tensor.Empty((), op.result_types))
        rewriter.replace(op, UnPack.build(unpack.source, dest, unpack.layout))
        return True

    @pattern(Pack)
    def pack_of_pad(op: Pack, rewriter: Rewriter) -> bool:
        """pack(pad(x)) is pack(x) with the pad's value, if the pad only helps to fill the last tiles."""
        pad = op.source.producer
        if not isinstance(pad, tensor.Pad) or pad.nofold or not control(pad, op):
            return False
        value = pad.constant_padding
        if value is None or not same_mixed(op.padding_value or value, value):
            return False
        if not _fills_only_last_tiles(pad, op):
            return False
        rewriter.replace(op, Pack.build(pad.source, op.dest, op.layout, value))
        return True

    @pattern(linalg.Structured)
    def transpose_of_pack(op: linalg.Structured, rewriter: Rewriter) -> bool:
        """transpose(pack(x)) is another pack of x, if no tile changes places with an outer axis."""
        pack = op.operands[0].producer if op.operands else None
        if not (isinstance(pack, Pack) and control(pack, op) and (permutation := _permutation(op))):
            return False
        layout = _permute_packed(pack.layout, permutation)
        if layout is None:
            return False
        _replace_by_pack(op, pack.source, layout, pack.padding_value, rewriter)
        return True

    @pattern(Pack)
    def pack_of_transpose(op: Pack, rewriter: Rewriter) -> bool:
        """pack(transpose(x)) is a pack of x with its axes renamed."""
        transpose = op.source.producer
        if not (transpose and (permutation := _permutation(transpose)) and control(transpose, op)):
            return False
        _replace_by_pack(op, transpose.operands[0], _rename_axes(op.layout, permutation), op.padding_value, rewriter)
        return True

    @pattern(linalg.Structured)
    def transpose_of_unpack(op: linalg.Structured, rewriter: Rewriter) -> bool:
        """transpose(unpack(x)) is an unpack of x with its axes renamed."""
        unpack = op.operands[0].producer if op.operands else None
        if not (isinstance(unpack, UnPack) and control(unpack, op) and (permutation := _permutation(op))):
            return False
        rewriter.replace(
            op, UnPack.build(unpack.source, op.inits[0], _rename_axes(unpack.layout, inverted(permutation)))
        )
        return True

    @pattern(UnPack)
    def unpack_of_transpose(op: UnPack, rewriter: Rewriter) -> bool:
        """unpack(transpose(x)) is another unpack of x, if no tile changes places with an outer axis."""
        transpose = op.source.producer
        if not (transpose and (permutation := _permutation(transpose)) and control(transpose, op)):
            return False
        source, layout = transpose.operands[0], _permute_packed(op.layout, inverted(permutation))
        if layout is None or op.fault_with(source.type, op.dest.type, layout):
            return False
        sizes = op.reify_shapes(rewriter)[0]
        dynamic = [size for size in sizes if isinstance(size, Value)]
        rewriter.replace(op, UnPack.build(source, rewriter.add(tensor.Empty(dynamic, op.result_types)), layout))
        return True

    return [
        slice_of_unpack,
        pack_of_pad,
        transpose_of_pack,
        pack_of_transpose,
        unpack_of_transpose,
        transpose_of_unpack,
    ]


def _fills_only_last_tiles(pad: tensor.Pad, pack: Pack) -> bool:
    """A pack pads only at the high end of a tiled axis, and by less than a tile."""
    if any(constant_int(low) != 0 for low in pad.mixed_low):
        return False
    layout = pack.layout
    tiles = dict(zip(layout.tiled_axes, layout.static_tiles, strict=True))
    counts = layout.outer_sizes(pack.dest.type.shape)
    for axis, high in enumerate(map(constant_int, pad.mixed_high)):
        if axis not in tiles:
            if high != 0:
                return False
            continue
        size, count, tile = pack.source.type.shape[axis], counts[axis], tiles[axis]
        if high is None or high < 0 or DYNAMIC in (size, count, tile) or count * tile - (size - high) >= tile:
            return False
    # Upstream pairs the amounts with the tiles by position, not by axis. That loses folds, and shows in the output.
    by_position = zip(tiles.items(), map(constant_int, pad.mixed_high), strict=False)
    return all(
        counts[axis] * tile - pack.source.type.shape[axis] + (high or 0) < tile for (axis, tile), high in by_position
    )


def _permutation(op: Op) -> list[int] | None:
    """For a transpose of a tensor, named or generic, the input's axis behind each of the result's."""
    if not (isinstance(op, linalg.Structured) and op.results and op.is_all_parallel and only_copies(op)):
        return None
    read, written = op.maps
    moves = read is not written or isinstance(op, linalg.Transpose)
    if not (moves and read.is_permutation and written.is_permutation):
        return None
    return [read.bare_dims.index(loop) for loop in written.bare_dims]


def _rename_axes(layout: Layout, names: Sequence[int]) -> Layout:
    """The same packed tensor, when the plain tensor's axis `i` is called `names[i]`."""
    order = [names[axis] for axis in layout.order(len(names))]
    return Layout([names[axis] for axis in layout.tiled_axes], layout.tiles, order)


def _permute_packed(layout: Layout, permutation: Sequence[int]) -> Layout | None:
    """The layout of the packed tensor's transpose; None if that mixes tiles with outer axes."""
    rank = len(permutation) - len(layout.tiles)
    outer, inner = permutation[:rank], [position - rank for position in permutation[rank:]]
    if any(position >= rank for position in outer):
        return None
    order = layout.order(rank)
    return Layout([layout.tiled_axes[i] for i in inner], [layout.tiles[i] for i in inner], [order[i] for i in outer])


def _replace_by_pack(op: Op, source: Value, layout: Layout, padding: Value | None, rewriter: Rewriter) -> None:
    """The new destination is sized from the source, so its type may be more or less static than the old one's."""
    sizes = unfolded_sizes(rewriter, source)
    for axis, tile in zip(layout.tiled_axes, layout.tiles, strict=True):
        sizes[axis] = affine.composed_apply(rewriter, Dim(0).ceil_div(Dim(1)), [sizes[axis], tile])
    outer = [sizes[axis] for axis in layout.order(len(sizes))]
    dest = rewriter.add(tensor.Empty.build([*outer, *layout.tiles], source.type.element))
    packed = rewriter.add(Pack.build(source, dest, layout, padding))
    only_cast = all(
        isinstance(user, tensor.Cast) and shapes_compatible(packed.type, user.result.type) for user in op.result.users
    )
    rewriter.replace(op, packed if only_cast else tensor.cast_to(rewriter, packed, op.result.type))
