"""Canonicalisations of `linalg.pack` and `linalg.unpack`."""

from __future__ import annotations

from pyopt.analysis.extents import same_extent
from pyopt.dialects import tensor
from pyopt.dialects.linalg.packing import Pack, Relayout, UnPack
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.types import DYNAMIC, Type
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Pack)
def pack_of_unpack(op: Pack, rewriter: Rewriter) -> bool:
    """pack(unpack(x)) is x, if the layouts agree and no padding replaces what the unpack dropped."""
    match op.source.producer:
        case UnPack(source=packed, layout=layout) if packed.type is op.dest.type and op.padding_value is None:
            if layout.is_same(op.layout, op.plain_type.rank):
                rewriter.replace(op, packed)
                return True
    return False


@pattern(UnPack)
def unpack_of_pack(op: UnPack, rewriter: Rewriter) -> bool:
    """unpack(pack(x)) is x, if the layouts agree and the unpack keeps all of each last tile."""
    match op.source.producer:
        case Pack(source=plain, layout=layout, padding_value=None) if plain.type is op.dest.type:
            keeps_all = all(same_extent((plain, axis), (op.dest, axis)) for axis in layout.tiled_axes)
            if keeps_all and layout.is_same(op.layout, plain.type.rank):
                rewriter.replace(op, plain)
                return True
    return False


@pattern(Pack)
def drop_unused_padding(op: Pack, rewriter: Rewriter) -> bool:
    """Static sizes that are multiples of static tiles leave nothing to pad."""
    sizes = [op.source.type.shape[axis] for axis in op.inner_dims_pos]
    if op.padding_value is None or DYNAMIC in (*sizes, *op.static_inner_tiles):
        return False
    if op.layout.has_partial_tile(op.source.type, op.dest.type):
        return False
    op.set_operand_groups([[op.source], [op.dest], [], op.inner_tiles])
    rewriter.modified(op)
    return True


def _follows_pack(op: UnPack) -> bool:
    """Upstream tries nothing on such an unpack but to cancel the two."""
    return isinstance(op.source.producer, Pack)


@pattern(UnPack)
def skip_overwritten_dest(op: UnPack, rewriter: Rewriter) -> bool:
    """An unpack overwrites all of its destination, so what was computed into that is not needed."""
    producer = op.dest.producer
    if not isinstance(producer, DestinationStyle) or _follows_pack(op):
        return False
    rewriter.set_operand(op, 1, producer.inits[op.dest.index])
    return True


def trims_only_last_tiles(unpack: UnPack, part: tensor.ExtractSlice) -> bool:
    """Whether the slice is what the unpack would give into a smaller destination: it may drop no whole tile."""
    shape, layout = part.result.type.shape, unpack.layout
    if part.dropped_axes or not (part.window.has_zero_offsets and part.window.has_unit_strides):
        return False
    tiles = dict(zip(layout.tiled_axes, layout.static_tiles, strict=True))
    for axis, count in enumerate(layout.outer_sizes(unpack.source.type.shape)):
        size, tile = shape[axis], tiles.get(axis, 1)
        if DYNAMIC in (size, count, tile) or count * tile - size >= tile:
            return False
    return True


@pattern(UnPack)
def unpack_into_slice(op: UnPack, rewriter: Rewriter) -> bool:
    """slice(unpack(x into y)) is unpack(x into slice(y)), if the slice only trims the last tiles."""
    match op.result.users:
        case [tensor.ExtractSlice() as part] if trims_only_last_tiles(op, part) and not _follows_pack(op):
            type = part.result.type
            op.result.type = type
            dest = tensor.ExtractSlice.build(op.dest, [0] * type.rank, type.shape, [1] * type.rank, type)
            rewriter.set_operand(op, 1, rewriter.add(dest))
            rewriter.replace(part, op)
            return True
    return False


def _refined_types(op: Relayout) -> tuple[Type, Type] | None:
    """The source and destination types once each untiled axis has the static size that either side gives it."""
    plain, packed = list(op.plain_type.shape), list(op.packed_type.shape)
    for position, axis in enumerate(op.layout.order(len(plain))):
        if axis not in op.inner_dims_pos and DYNAMIC in (plain[axis], packed[position]):
            plain[axis] = packed[position] = packed[position] if plain[axis] == DYNAMIC else plain[axis]
    source, dest = (plain, packed) if isinstance(op, Pack) else (packed, plain)
    if (tuple(source), tuple(dest)) == (op.source.type.shape, op.dest.type.shape):
        return None
    return op.source.type.with_shape(source), op.dest.type.with_shape(dest)


@pattern(Pack)
def infer_static_pack(op: Pack, rewriter: Rewriter) -> bool:
    """An untiled axis has one size in the source and the destination."""
    refined, original = _refined_types(op), op.dest.type
    if refined is None:
        return False
    source, dest = tensor.cast_to(rewriter, op.source, refined[0]), tensor.cast_to(rewriter, op.dest, refined[1])
    op.result.type = dest.type
    rewriter.set_operands(op, [source, dest, *op.operands[2:]])
    if dest.type is not original:
        rewriter.after(op)
        cast = rewriter.insert(tensor.Cast.build(op.result, original))
        rewriter.replace_uses(op.result, cast.result, lambda user: user is not cast)
    return True


@pattern(UnPack)
def infer_static_unpack(op: UnPack, rewriter: Rewriter) -> bool:
    """An untiled axis has one size in the source and the destination."""
    refined = _refined_types(op)
    if refined is None or _follows_pack(op):
        return False
    source, dest = tensor.cast_to(rewriter, op.source, refined[0]), tensor.cast_to(rewriter, op.dest, refined[1])
    rewriter.replace(op, tensor.Cast.build(rewriter.add(UnPack.build(source, dest, op.layout)), op.result.type))
    return True


@pattern(Relayout)
def absorb_casts(op: Relayout, rewriter: Rewriter) -> bool:
    """Look through casts that only forget sizes. A tile whose size the packed type now gives becomes static."""
    source, dest = tensor.before_cast(op.source), tensor.before_cast(op.dest)
    if source is op.source and dest is op.dest:
        return False
    tile_sizes = (dest if isinstance(op, Pack) else source).type.shape[op.plain_type.rank :]
    tiles = [tile if size == DYNAMIC else size for tile, size in zip(op.layout.tiles, tile_sizes, strict=True)]
    layout = op.layout._replace(tiles=tiles)
    if op.fault_with(source.type, dest.type, layout):
        return False
    new = op.rebuilt(source, dest, layout)
    new.attributes = {**op.discardable_attributes, **new.attributes}
    rewriter.replace(op, tensor.cast_to(rewriter, rewriter.add(new), op.result.type))
    return True


PACK_PATTERNS = [pack_of_unpack, drop_unused_padding, infer_static_pack]
UNPACK_PATTERNS = [unpack_of_pack, skip_overwritten_dest, unpack_into_slice, infer_static_unpack]
DIALECT_PATTERNS = [absorb_casts]
