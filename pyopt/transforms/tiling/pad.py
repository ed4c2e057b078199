"""Tiles of `tensor.pad`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import arith, scf, tensor
from pyopt.dialects.linalg import PARALLEL
from pyopt.families.slicing import static_sizes
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.mixed import Mixed, constant_int, split_mixed
from pyopt.ir.types import INDEX, RankedTensorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.indices import larger, minus, smaller
from pyopt.transforms.tiling.interface import Box, Tile, Tileable, slice_of


class PadTiles(Tileable):
    """A tile is a padded slice of the source, or padding alone where it misses the source."""

    op: tensor.Pad

    @property
    def iterators(self) -> Sequence[str]:
        return [PARALLEL] * self.op.result.type.rank

    def loop_sizes(self, builder: Builder) -> list[Mixed]:
        return self.op.reify_shapes(builder)[0]

    def require_divisible(self, alignments: Sequence[int], *, in_parallel: bool = False) -> None:
        op = self.op
        if not (op.constant_padding or (self._padding.constant and is_effect_free(op))):
            raise RefusalError("the padding is not one constant value", op)
        if op.crops:
            raise RefusalError("an amount of padding is negative", op)

    def tile_of_result(self, rewriter: Rewriter, result: int, part: Box) -> Tile:
        self.require_divisible(())
        return self.tile(rewriter, part)

    def tile(self, rewriter: Rewriter, box: Box) -> Tile:
        op, inner = self.op, box
        lows, highs = op.mixed_low, op.mixed_high
        surely_misses, misses = False, None
        for axis in op.padded_axes:
            offset, size, lows[axis] = self._overlap(rewriter, box, axis)
            inner = inner.along(axis, offset, size)
            surely_misses |= constant_int(size) == 0
            if not surely_misses:
                is_empty = rewriter.add(arith.CmpI.build("eq", rewriter.index(size), rewriter.index(0)))
                misses = rewriter.add(arith.OrI.build(is_empty, misses)) if misses else is_empty
            has_high = constant_int(highs[axis]) != 0
            highs[axis] = minus(rewriter, minus(rewriter, box.sizes[axis], size), lows[axis]) if has_high else 0
        type = RankedTensorType(static_sizes(box.sizes), op.result.type.element)
        if surely_misses:
            filled = self._only_padding(rewriter, type, box)
            return Tile(filled, filled.results, [])

        def padded_slice() -> Tile:
            slice = slice_of(rewriter, op.source, inner)
            pad = tensor.Pad.build(slice.result, lows, highs, op.regions[0].clone({}), nofold=bool(op.nofold))
            pad.attributes = {**op.discardable_attributes, **pad.attributes}
            value = rewriter.add(pad)
            return Tile(pad, [value if value.type is type else rewriter.add(tensor.Cast.build(value, type))], [slice])

        if misses is None:
            return padded_slice()
        choice = rewriter.insert(scf.If.build([type], misses, Region(Block()), Region(Block())))
        with rewriter.inside(choice.body):
            rewriter.insert(scf.Yield.build(self._only_padding(rewriter, type, box).results))
        with rewriter.inside(choice.regions[1].blocks[0]):
            tile = padded_slice()
            rewriter.insert(scf.Yield.build(tile.values))
        return tile._replace(values=choice.results)

    @property
    def _padding(self) -> Value:
        return self.op.body.terminator.operands[0]

    def _overlap(self, builder: Builder, box: Box, axis: int) -> tuple[Mixed, Mixed, Mixed]:
        """The offset and size of what the box holds of the source, and how much padding comes before that."""
        low, start, length = self.op.mixed_low[axis], box.offsets[axis], box.sizes[axis]
        has_low, end = constant_int(low) != 0, builder.size(self.op.source, axis)
        before = larger(builder, 0, minus(builder, low, start)) if has_low else 0
        offset = smaller(builder, larger(builder, minus(builder, start, low), 0) if has_low else start, end)
        size = smaller(builder, minus(builder, end, offset), minus(builder, length, before))
        return offset, larger(builder, size, 0) if has_low else size, before

    def _only_padding(self, builder: Builder, type: RankedTensorType, box: Box) -> Op:
        padding = self._padding
        if padding.producer and self.op.defines(padding):
            padding = builder.clone(padding.producer).result
        body = Block([INDEX] * type.rank, [tensor.Yield.build(padding)])
        return builder.insert(tensor.Generate.build(type, split_mixed(box.sizes)[1], Region(body)))
