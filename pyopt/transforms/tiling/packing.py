"""Tiles of `linalg.pack` and `linalg.unpack`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.bounds import constant_bounds
from pyopt.dialects import affine, arith, tensor
from pyopt.dialects.linalg import PARALLEL, Pack, UnPack
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.mixed import Mixed, constant_int, same_mixed
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.indices import D0, D1, S0, alignment, minus, smaller
from pyopt.transforms.tiling.interface import Box, Tile, Tileable, slice_of


class PackTiles(Tileable):
    """The loops are the result's outer axes, so a tile holds whole inner tiles."""

    op: Pack

    @property
    def iterators(self) -> Sequence[str]:
        return [PARALLEL] * self.op.source.type.rank

    def allows_spare_threads(self, loop: int) -> bool:
        return self.op.padding_value is None

    def loop_sizes(self, builder: Builder) -> list[Mixed]:
        return self.op.reify_shapes(builder)[0][: len(self.iterators)]

    def tile(self, rewriter: Rewriter, box: Box) -> Tile:
        (source, dest, *others), layout = self.operands, self.op.layout
        offsets, sizes = (layout.outer_sizes([*side, *layout.tiles]) for side in box)
        tiles = dict(zip(layout.tiled_axes, layout.tiles, strict=True))
        for axis, end in enumerate(tensor.sizes_of(rewriter, source)):
            if axis in tiles:
                offsets[axis] = affine.composed_apply(rewriter, D0 * S0, [offsets[axis], tiles[axis]])
                sizes[axis] = affine.composed_apply(rewriter, D0 * S0, [sizes[axis], tiles[axis]])
            if self.op.padding_value:
                sizes[axis] = smaller(rewriter, sizes[axis], minus(rewriter, end, offsets[axis]))
        read = slice_of(rewriter, source, Box(offsets, sizes))
        written = slice_of(rewriter, dest, self._with_inner_axes(box, tensor.sizes_of(rewriter, dest)))
        tile = self.smaller_op(rewriter, [read.result, written.result, *others])
        return Tile(tile, tile.results, [read, written])

    def result_box(self, builder: Builder, result: int, box: Box) -> Box:
        return self._with_inner_axes(box, tensor.sizes_of(builder, self.op.dest))

    def tile_of_result(self, rewriter: Rewriter, result: int, part: Box) -> Tile:
        rank = len(self.iterators)
        inner = zip(part.offsets[rank:], part.sizes[rank:], self.op.layout.tiles, strict=True)
        if not all(same_mixed(offset, 0) and same_mixed(size, tile) for offset, size, tile in inner):
            raise RefusalError("the slice cuts through its inner tiles", self.op)
        self.require_not_spare(part)
        return self.tile(rewriter, Box(part.offsets[:rank], part.sizes[:rank]))

    @staticmethod
    def _with_inner_axes(box: Box, packed_sizes: Sequence[Mixed]) -> Box:
        inner = packed_sizes[len(box.sizes) :]
        return Box([*box.offsets, *[0] * len(inner)], [*box.sizes, *inner])


class _Span(NamedTuple):
    """The inner tiles that hold a range of an unpacked axis."""

    first: Mixed
    count_of_tiles: Mixed
    unpacked_size: Mixed
    skipped: Mixed | None = None
    """How far into the first of them the range starts; None if it is known to start where that does."""


class UnPackTiles(Tileable):
    """The loops are the result's axes. A tile unpacks the inner tiles that it touches, and drops any excess."""

    op: UnPack

    @property
    def iterators(self) -> Sequence[str]:
        return [PARALLEL] * self.op.dest.type.rank

    def allows_spare_threads(self, loop: int) -> bool:
        return loop not in self.op.layout.tiled_axes

    def loop_sizes(self, builder: Builder) -> list[Mixed]:
        return self.op.reify_shapes(builder)[0]

    def tile_of_result(self, rewriter: Rewriter, result: int, part: Box) -> Tile:
        self.require_not_spare(part)
        return self.tile(rewriter, part)

    def tile(self, rewriter: Rewriter, box: Box) -> Tile:
        (source, dest, *others), layout = self.operands, self.op.layout
        tiles = dict(zip(layout.tiled_axes, layout.tiles, strict=True))
        spans = [
            _span(rewriter, offset, size, tiles[axis]) if axis in tiles else _Span(offset, size, size)
            for axis, (offset, size) in enumerate(zip(*box, strict=True))
        ]
        outer = [spans[axis] for axis in layout.order(len(spans))]
        offsets = [*[span.first for span in outer], *[0] * len(tiles)]
        read = slice_of(rewriter, source, Box(offsets, [*[span.count_of_tiles for span in outer], *layout.tiles]))
        if all(span.skipped is None for span in spans):
            written = slice_of(rewriter, dest, box)
            tile = self.smaller_op(rewriter, [read.result, written.result, *others])
            return Tile(tile, tile.results, [read, written])
        scratch = rewriter.add(tensor.Empty.build([span.unpacked_size for span in spans], dest.type.element))
        tile = self.smaller_op(rewriter, [read.result, scratch, *others])
        wanted = slice_of(rewriter, tile.result, Box([span.skipped or 0 for span in spans], box.sizes))
        return Tile(tile, wanted.results, [read])


def _span(builder: Builder, offset: Mixed, size: Mixed, tile: Mixed) -> _Span:
    def apply(expr: AffineExpr, *operands: Mixed) -> Mixed:
        return affine.composed_apply(builder, expr, operands)

    def divide(position: Mixed) -> list[Mixed]:
        operands = [builder.index(position), builder.index(tile)]
        return [builder.add(affine.build_composed_apply(expr, operands)) for expr in (D0 // D1, D0 % D1)]

    width, most = constant_int(tile), constant_bounds(size)[1]
    if width and most is not None and most % width == 0 and alignment(offset) % width == 0:
        first = apply(D0 // D1, offset, tile)
        return _Span(first, 1 if most == width else apply(D0.ceil_div(D1), size, tile), size)
    first, skipped = divide(offset)
    last, _ = divide(apply(D0 - 1, apply(D0 + D1, offset, size)))
    count = apply(D0 + 1, apply(D0 - D1, last, first))
    return _Span(first, count, builder.add_folded(arith.MulI.build(builder.index(count), builder.index(tile))), skipped)
