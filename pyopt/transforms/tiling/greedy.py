"""Fuses producers into loops that exist already, wherever a structured op inside reads a slice of one."""

from __future__ import annotations

from pyopt.analysis.bodies import may_access_memory
from pyopt.analysis.loop_ranges import is_loop
from pyopt.analysis.size_bounds import SizeBounds
from pyopt.analysis.size_conflicts import has_size_conflict
from pyopt.dialects import affine, linalg, scf, tensor
from pyopt.dialects.linalg.loops import loop_sources
from pyopt.families.reassociation import groups_without
from pyopt.families.slicing import static_sizes
from pyopt.ir.affine_expr import AffineExpr, Const
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.edits import spans_at_least
from pyopt.transforms.tiling.indices import D0, D1, D2
from pyopt.transforms.tiling.interface import Box, has_empty_operand, whole
from pyopt.transforms.tiling.structured import Reached, StructuredTiles, follows_loop
from pyopt.transforms.tiling.subscripts import Reach, reach


class _ClampedReach(Reached):
    """Keeps each slice inside its operand, even where the box is not known to be inside the loops."""

    def __init__(
        self, builder: Builder, box: Box, maps: tuple[AffineMap, ...], extents: list[Mixed], cut: frozenset[int]
    ) -> None:
        super().__init__(builder, box, maps)
        self.extents, self.cut = extents, cut

    def range(self, value: Value, axis: int, subscript: AffineExpr) -> tuple[Mixed, Mixed]:
        if not subscript.dims & self.cut:
            return 0, self.builder.size(value, axis)
        offset, size = super().range(value, axis, subscript)
        extent, number = value.type.shape[axis], constant_int(size)
        divides = number == 1 or (number and extent != DYNAMIC and extent % number == 0)
        if divides or reach(subscript, self.alignments) is not Reach.RANGE:
            return offset, size
        last = self.apply(subscript, [self.apply(D0 - 1, [extent]) for extent in self.extents])
        operands = [size, self.apply(D0 + 1, [last]), offset]
        return offset, affine.composed_min(self.builder, AffineMap(3, [D1 - D2, D0]), operands)


def _fuse_input(consumer: linalg.Structured, position: int, rewriter: Rewriter) -> linalg.Structured | None:
    """Legal if the producer touches no memory and writes plain subscripts, and the slice has unit strides."""
    slice = consumer.operands[position].producer
    producer = slice.source.producer if isinstance(slice, tensor.ExtractSlice) else None
    if not isinstance(producer, linalg.Structured) or not isinstance(slice, tensor.ExtractSlice):
        return None
    is_plain = all(map.is_projected_permutation for map in producer.maps[producer.input_count :])
    if slice.block is producer.block or not (is_plain and slice.window.has_unit_strides):
        return None
    if has_empty_operand(producer) or has_size_conflict(producer) or may_access_memory(producer):
        return None
    rewriter.before(consumer)
    rewriter.location = producer.location
    tiles, written = StructuredTiles(producer), producer.maps[producer.input_count + slice.source.index]
    part = [[rewriter.index(item) for item in items] for items in slice.window]
    extents = [rewriter.size(producer.operands[operand], axis) for operand, axis in loop_sources(producer.maps) or ()]
    box = whole(extents)
    for loop, offset, size in zip(written.bare_dims, part[0], part[1], strict=True):
        box = box.along(loop, offset, size)
    reached = _ClampedReach(rewriter, box, producer.maps, extents, written.used_dims)
    tile = tiles.tile_reaching(rewriter, reached).op
    assert isinstance(tile, linalg.Structured)
    value = tile.results[slice.source.index]
    if dropped := slice.dropped_axes:
        value = tensor.cast_to(rewriter, value, value.type.with_shape(static_sizes(slice.mixed_sizes)))
        value = rewriter.add(tensor.CollapseShape.build(value, groups_without(dropped, value.type.rank)))
    rewriter.set_operand(consumer, position, tensor.cast_to(rewriter, value, slice.result.type))
    return tile


def is_tile_operand(op: Op) -> bool:
    """Whether it is a slice that a loop moves and only structured ops read."""
    return isinstance(op, tensor.ExtractSlice) and any(map(follows_loop, op.offsets)) and _only_tiles_read(op.result)


def may_hoist_tiles(root: Op) -> bool:
    """Whether slices may leave loops that may not run, and so may those that fusing their producers will take.

    Legal if each axis that its innermost loop does not move is in bounds even then. As upstream, a tile of fixed size
    that starts inside a dynamic axis is trusted to end inside it.
    """
    for slice in root.walk():
        if not isinstance(slice, tensor.ExtractSlice):
            continue
        loops = [op for op in slice.ancestors() if is_loop(op)]
        if all(isinstance(loop, scf.For) and spans_at_least(loop, 1) for loop in loops):
            continue
        if slice.source.producer is None and loops[0].defines(slice.source):
            continue
        for axis, items in enumerate(zip(*slice.window, strict=True)):
            if not _varies(items[0], loops[0]) and not _is_in_bounds(slice, axis):
                return False
    return True


def _varies(item: Mixed, loop: Op) -> bool:
    if isinstance(item, int) or not loop.defines(item):
        return False
    return item.producer is None or any(_varies(operand, loop) for operand in item.producer.operands)


def _is_in_bounds(slice: tensor.ExtractSlice, axis: int) -> bool:
    bounds = SizeBounds()
    offset, size, stride = (bounds.defined(items[axis]) for items in slice.window)
    is_trusted = isinstance(size, Const) and slice.source.type.shape[axis] == DYNAMIC
    last = offset if is_trusted else offset + (size - 1) * stride
    return bounds.proves(Const(0), offset) and bounds.proves(last + 1, bounds.defined((slice.source, axis)))


def _only_tiles_read(value: Value) -> bool:
    return all(
        _only_tiles_read(user.result) if isinstance(user, tensor.Cast) else isinstance(user, linalg.Structured)
        for user in value.users
    )


def fuse_sliced_inputs(root: Op) -> bool:
    """One sweep, from the last op to the first, in which a tile takes its producer's turn. True if anything fused."""
    ops = [op for op in root.walk_post_order() if isinstance(op, linalg.Structured) and len(op.results) <= 1]
    places, rewriter, changed = {op: at for at, op in enumerate(ops)}, Rewriter(), False
    for consumer in reversed(ops):
        for position, value in enumerate(consumer.inputs):
            if tile := _fuse_input(consumer, position, rewriter):
                assert value.producer is not None
                producer, changed = value.producer.operands[0].producer, True
                if isinstance(producer, linalg.Structured) and producer in places:
                    ops[places.pop(producer)] = tile
    return changed
