"""Computes a slice of a result by a tile of its producer, and so fuses producers into a tiled consumer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.bodies import may_access_memory
from pyopt.dialects import scf, tensor
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.core import BlockArgument, Op, Value
from pyopt.ir.effects import is_movable
from pyopt.rewrite.driver import apply_within
from pyopt.rewrite.observers import Listener, accept, decline, listening
from pyopt.rewrite.pattern import PatternSet
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.interface import Box, Tile, Tileable
from pyopt.transforms.tiling.tile import Tiled, Tiling, build_tiled, tiles_of

TOPIC = "tile-fuse"
FUSED = "each tile computes the part that it reads"


def tile_for_slice(tiles: Tileable, result: int, slice: tensor.ExtractSlice, rewriter: Rewriter) -> Tile:
    """Insert a tile of a producer whose value is the slice's, type and all.

    Legal if the slice has unit strides and the producer touches no memory: parts of it may now run twice or never.
    One that asserts stays behind for that.
    """
    if not slice.window.has_unit_strides:
        raise RefusalError("the slice has a stride other than 1", tiles.op)
    if may_access_memory(tiles.op):
        raise RefusalError("it has effects", tiles.op)
    tile = tiles.tile_of_result(rewriter, result, Box(slice.mixed_offsets, slice.mixed_sizes))
    return tile._replace(values=[_like_slice(tile.values[0], slice, rewriter)])


def _like_slice(value: Value, slice: tensor.ExtractSlice, rewriter: Rewriter) -> Value:
    sizes = slice.mixed_sizes
    if slice.dropped_axes:
        return rewriter.add(
            tensor.ExtractSlice.build(value, [0] * len(sizes), sizes, [1] * len(sizes), slice.result.type)
        )
    return value if value.type is slice.result.type else rewriter.add(tensor.Cast.build(value, slice.result.type))


def carried_values(loop: Op) -> Sequence[Value]:
    """The block arguments that stand for a loop's last operands."""
    return loop.iter_args if isinstance(loop, scf.For) else loop.shared_outs if isinstance(loop, scf.Forall) else ()


def init_position(loop: Op, argument: Value) -> int:
    return len(loop.operands) - len(loop.body.arguments) + argument.index


class Fused(NamedTuple):
    tiled: Tiled
    producers: list[Op]
    """The ops of which the loops now compute tiles."""
    tiles: list[Op]
    """The consumer's tile, and then those of the producers."""


class _Slices(Listener):
    """The slices that are still to be looked at, as clean-up patterns change them."""

    def __init__(self) -> None:
        self.pending: dict[tensor.ExtractSlice, None] = {}

    def inserted(self, op: Op) -> None:
        if isinstance(op, tensor.ExtractSlice):
            self.pending[op] = None

    def erased(self, op: Op) -> None:
        if isinstance(op, tensor.ExtractSlice):
            self.pending.pop(op, None)

    def add(self, slices: Sequence[Op], cleanup: PatternSet | None) -> None:
        for slice in slices:
            self.inserted(slice)
        if cleanup is not None:
            with listening(self):
                apply_within(slices, cleanup)

    def take(self) -> tensor.ExtractSlice:
        slice = next(iter(self.pending))
        del self.pending[slice]
        return slice


def tile_and_fuse(consumer: Op, tiling: Tiling, rewriter: Rewriter, *, cleanup: PatternSet | None = None) -> Fused:
    """Tile an op, and compute each slice that it reads inside its loops, as far back as producers can be tiled.

    The producer of an init is fused only if the loops write each element once. Under a tiled reduction it would reset
    the partial sum. `cleanup` is applied to each new slice, and may move it above an op that cannot be tiled.
    The producers stay, for their other users.
    """
    if not consumer.results:
        raise RefusalError("it has no results, so it reads no tensor that could be fused", consumer)
    tiled = build_tiled(consumer, tiling, rewriter)
    fused, slices = Fused(tiled, [], [tiled.tile.op]), _Slices()
    slices.add(tiled.tile.slices, cleanup)
    while slices.pending:
        slice = slices.take()
        source, position = source_outside(slice.source, tiled.loops)
        producer = source.producer
        if producer is None or tiled.loops[0].contains(producer):
            continue
        try:
            if position is not None:
                _require_written_once(consumer, tiled, position)
            tile = fuse_slice(source, slice, position, tiled.loops[0], rewriter)
        except RefusalError as refused:
            if not isinstance(producer, tensor.Empty):
                decline(TOPIC, refused.message, consumer, producer)
            continue
        accept(TOPIC, FUSED, consumer, producer)
        fused.producers.append(producer)
        fused.tiles.append(tile.op)
        slices.add(tile.slices, cleanup)
    for old, new in zip(consumer.results, tiled.results, strict=True):
        rewriter.replace_uses(old, new)
    rewriter.erase(consumer)
    return fused


def source_outside(source: Value, loops: Sequence[Op]) -> tuple[Value, int | None]:
    """What a sliced value is before the loops, and which operand of the outermost one if they carry it."""
    position = None
    for loop in reversed(loops):
        if not isinstance(source, BlockArgument) or source.owner is not loop.body:
            return source, None
        position = init_position(loop, source)
        source = loop.operands[position]
    return source, position


def _require_written_once(consumer: Op, tiled: Tiled, position: int) -> None:
    loop = tiled.loops[0]
    result = position - len(loop.operands) + len(loop.results)
    if not tiles_of(consumer).writes_once(result, [cut.loop for cut in tiled.cuts if not cut.makes_one_tile]):
        raise RefusalError("it starts a result that the loops do not write exactly once, as a tiled sum", consumer)


def fuse_slice(source: Value, slice: tensor.ExtractSlice, position: int | None, loop: Op, rewriter: Rewriter) -> Tile:
    """With a `position`, the slice is of that operand as the loop carries it, and the tile is computed in place."""
    producer = source.producer
    assert producer is not None
    rewriter.before(slice)
    rewriter.location = producer.location
    operands, init = list(producer.operands), None
    if position is not None and isinstance(producer, DestinationStyle):
        at = producer.init_positions[source.index]
        init, operands[at] = operands[at], slice.source
    try:
        tiles = tiles_of(producer)
        tiles.operands = operands
        tile = tile_for_slice(tiles, source.index, slice, rewriter)
    except RefusalError:
        if copy := leave_trial(producer, operands, rewriter):
            rewriter.clone(slice, {slice.source: copy.results[source.index]})
        raise
    rewriter.replace_uses(slice.result, tile.values[0])
    if position is not None and init is not None:
        rewriter.set_operand(loop, position, init)
    return tile


def leave_trial(producer: Op, operands: Sequence[Value], rewriter: Rewriter) -> Op | None:
    """Upstream tries a fusion on a copy of the producer. Where that fails, its output keeps the copy, unused."""
    if not is_movable(producer):
        return None
    copy = producer.clone()
    copy.set_operands(operands)
    return rewriter.insert(copy)
