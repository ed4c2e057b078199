"""Tiles of `linalg.softmax`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg import PARALLEL, REDUCTION, Softmax
from pyopt.families.shaped import sizes_of
from pyopt.ir.mixed import Mixed
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.tiling.interface import Box, Tile, Tileable, slice_of


class SoftmaxTiles(Tileable):
    """A tile is the softmax of some whole rows: that of a part of a row would divide by the wrong sum."""

    op: Softmax

    @property
    def iterators(self) -> Sequence[str]:
        return [REDUCTION if axis in self.indivisible_loops else PARALLEL for axis in range(self.op.input.type.rank)]

    @property
    def indivisible_loops(self) -> Sequence[int]:
        return [self.op.dimension.value]

    def loop_sizes(self, builder: Builder) -> list[Mixed]:
        return sizes_of(builder, self.op.input)

    def domain(self, builder: Builder) -> Box:
        start, _ = builder.index(0), builder.index(1)  # Upstream spells the start and the step as values.
        return Box([start] * len(self.iterators), self.loop_sizes(builder))

    def tile(self, rewriter: Rewriter, box: Box) -> Tile:
        slices = [slice_of(rewriter, operand, box) for operand in self.operands]
        tile = self.smaller_op(rewriter, [slice.result for slice in slices])
        return Tile(tile, tile.results, slices)
