"""Tiles of structured ops."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.loop_ranges import range_of
from pyopt.dialects import affine, linalg, tensor
from pyopt.dialects.linalg.loops import loop_sources
from pyopt.ir.affine_expr import AffineExpr, Const, Dim, Mul
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.types import BufferType
from pyopt.registry import op_class
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.named_ops.generalize import generalize
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.combiners import ignores_order
from pyopt.transforms.tiling.indices import D0, D1, S0, alignment, larger
from pyopt.transforms.tiling.interface import Box, Tile, Tileable, resolved, slice_of, whole
from pyopt.transforms.tiling.subscripts import Reach, at_origin, reach

_PREVIOUS, _NEXT = D0 - 1, S0 + 1


class StructuredTiles(Tileable):
    """A tile is the same op on the slices that its box reaches."""

    op: linalg.Structured

    @property
    def iterators(self) -> Sequence[str]:
        return self.op.iterators

    def allows_spare_threads(self, loop: int) -> bool:
        return all(expr is Dim(loop) for map in self.op.maps for expr in map.results if loop in expr.dims)

    def loop_sizes(self, builder: Builder) -> list[Mixed]:
        return loop_sizes(builder, self.op, self.operands)

    def require_divisible(self, alignments: Sequence[int], *, in_parallel: bool = False) -> None:
        op = self.op
        cut = {loop for loop, kind in enumerate(op.iterators) if alignments[loop] and kind == linalg.PARALLEL}
        if in_parallel and not all(cut <= map.used_dims for map in op.maps[op.input_count :]):
            raise RefusalError("a loop that is called parallel does not index every result, so the tiles overlap", op)
        for subscript in [expr for map in op.maps[op.input_count :] for expr in map.results]:
            if reach(subscript, alignments) is Reach.SCATTERED:
                raise RefusalError(f"cannot tile the output subscript '{subscript}': a tile does not write a slice", op)
            is_cut = any(alignments[loop] for loop in subscript.dims)
            if in_parallel and is_cut and not _is_strided(subscript):
                raise RefusalError(f"cannot tile the output subscript '{subscript}' in parallel: the tiles overlap", op)

    def require_order_kept(self, cuts: Sequence[tuple[int, Mixed]]) -> None:
        op, extents = self.op, self.op.known_loop_sizes
        reduced = [loop for loop, kind in enumerate(op.iterators) if kind == linalg.REDUCTION and extents[loop] != 1]
        sizes = {loop: as_mixed(size) for loop, size in cuts if loop in reduced}
        sizes = {
            loop: size for loop, size in sizes.items() if not (isinstance(size, int) and size >= extents[loop] >= 0)
        }
        is_in_order = list(sizes) == reduced[: len(sizes)] and all(size == 1 for size in list(sizes.values())[:-1])
        if not is_in_order and not all(ignores_order(op, result) for result in range(len(op.inits))):
            raise RefusalError("the tiles would reorder a reduction whose result depends on the order", op)

    def tile(self, rewriter: Rewriter, box: Box) -> Tile:
        return self.tile_reaching(rewriter, Reached(rewriter, box, self.op.maps))

    def tile_reaching(self, rewriter: Rewriter, reached: Reached) -> Tile:
        op = self.op
        operands, slices = reached.slices(self.operands, op.maps, op.input_count if op.results else len(op.maps))
        tile = self.smaller_op(rewriter, operands)
        assert isinstance(tile, linalg.Structured)
        tile = reached.relocate(rewriter, tile)
        return Tile(tile, tile.results, slices)

    def result_box(self, builder: Builder, result: int, box: Box) -> Box:
        position = self.op.input_count + result
        return Reached(builder, box, self.op.maps).of(self.op.operands[position], self.op.maps[position])

    def writes_once(self, result: int, loops: Sequence[int]) -> bool:
        map = self.op.maps[self.op.input_count + result]
        type = self.op.results[result].type
        axes = [expr for expr, size in zip(map.results, type.shape, strict=True) if (expr, size) != (Const(0), 1)]
        return map.with_results(axes).is_projected_permutation and set(loops) <= map.used_dims

    def reads_init(self, result: int) -> bool:
        position = self.op.input_count + result
        return self.op.reads(position) or not self.op.maps[position].is_permutation

    def tile_of_result(self, rewriter: Rewriter, result: int, part: Box) -> Tile:
        op = self.op
        map = op.maps[op.input_count + result]
        if not map.is_projected_permutation:
            raise RefusalError("its result is not indexed by a permutation of some of its loops", op)
        box = whole(self.loop_sizes(rewriter))
        for loop, offset, size in zip(map.bare_dims, *part, strict=True):
            box = box.along(loop, offset, size)
        self.require_divisible([alignment(offset) for offset in box.offsets])
        self.require_not_spare(box)
        tile = self.tile(rewriter, box)
        return tile._replace(values=[tile.values[result]])


def _is_part_of_split(size: Mixed) -> bool:
    """Whether it is computed, and not as what is left of a loop, which is never 0."""
    return isinstance(size, Value) and isinstance(size.producer, affine.MapOp) and not follows_loop(size)


def follows_loop(value: Value) -> bool:
    op = value.producer
    return any(map(follows_loop, op.operands)) if isinstance(op, affine.MapOp) else range_of(value) is not None


def _is_strided(subscript: AffineExpr) -> bool:
    match subscript:
        case Dim() | Mul(Dim(), Const()):
            return True
    return False


def loop_sizes(builder: Builder, op: linalg.Structured, operands: Sequence[Value]) -> list[Mixed]:
    """The op's loop sizes, were it to have these operands."""
    pairs = zip(operands, op.maps, strict=True)
    sizes = [[builder.size(value, axis) for axis in range(len(map.results))] for value, map in pairs]
    return [resolved(builder, sizes[operand][axis]) for operand, axis in loop_sources(op.maps) or ()]


class Reached:
    """The parts of a structured op's operands that one box of its loops reaches.

    Upstream's steps are kept even where they cancel, as `(size - 1) + 1` does, because each shows in the output.
    """

    def __init__(self, builder: Builder, box: Box, maps: Sequence[AffineMap]) -> None:
        self.builder, self.box = builder, box
        self.is_plain = all(map.is_projected_permutation for map in maps)
        self.alignments = [1 if self.is_plain else alignment(offset) for offset in box.offsets]
        self.lasts = [
            size - 1 if isinstance(size, int) else affine.composed_apply(builder, _PREVIOUS, [size])
            for size in box.sizes
        ]

    def apply(self, expr: AffineExpr, operands: Sequence[Mixed]) -> Mixed:
        return affine.composed_apply(self.builder, AffineMap(len(operands), [expr]), operands)

    def range(self, value: Value, axis: int, subscript: AffineExpr) -> tuple[Mixed, Mixed]:
        """The offset and size along one axis."""
        if isinstance(subscript, Dim):
            return self._range_of_loop(subscript.position)
        if reach(subscript, self.alignments) is not Reach.RANGE:
            return 0, self.builder.size(value, axis)
        offset = self.apply(subscript - at_origin(subscript), self.box.offsets)
        size = affine.composed_apply(self.builder, _NEXT, [self.apply(subscript, self.lasts)])
        if isinstance(size, int):
            return offset, max(size, 0)
        return offset, larger(self.builder, 0, size) if self._may_be_negative(subscript) else size

    def _range_of_loop(self, loop: int) -> tuple[Mixed, Mixed]:
        offset, size, last = resolved(self.builder, self.box.offsets[loop]), self.box.sizes[loop], self.lasts[loop]
        if isinstance(last, int):
            return offset, last + 1
        if last.producer is None or last.producer.operands != [size]:
            return offset, affine.composed_apply(self.builder, _NEXT, [resolved(self.builder, last)])
        self.builder.insert(last.producer.clone())
        return offset, size

    def _may_be_negative(self, subscript: AffineExpr) -> bool:
        """Under a stride, the size comes out below 0 for the empty part that a split at run time may leave."""
        lasts = [last if isinstance(last, int) else 0 for last in self.lasts]
        for loop in subscript.dims:
            least = AffineMap(len(lasts), [subscript]).evaluate([*lasts[:loop], -1, *lasts[loop + 1 :]])
            if least and least[0] < -1 and _is_part_of_split(self.box.sizes[loop]):
                return True
        return False

    def of(self, value: Value, map: AffineMap) -> Box:
        ranges = [self.range(value, axis, subscript) for axis, subscript in enumerate(map.results)]
        return Box([offset for offset, _ in ranges], [size for _, size in ranges])

    def slices(
        self, operands: Sequence[Value], maps: Sequence[AffineMap], first_tensor_init: int
    ) -> tuple[list[Value], list[Op]]:
        """The tile's operands, and the slices among them. An input that no loop indexes is taken whole."""
        boxes = [
            self.of(value, map) if map.used_dims or position >= first_tensor_init else None
            for position, (value, map) in enumerate(zip(operands, maps, strict=True))
        ]
        slices = [box and slice_of(self.builder, value, box) for value, box in zip(operands, boxes, strict=True)]
        values = [slice.result if slice else value for slice, value in zip(slices, operands, strict=True)]
        return values, [slice for slice in slices if slice]

    def relocate(self, rewriter: Rewriter, tile: linalg.Structured) -> linalg.Structured:
        """Make a tile's body see the positions, and the scattered elements, that it saw in the whole op."""
        with rewriter.excursion():
            for index in tile.index_ops:
                _shift(rewriter, index, self.box.offsets[index.dim.value])
            for position, map in () if self.is_plain else enumerate(tile.maps[: tile.input_count]):
                reaches = [reach(subscript, self.alignments) for subscript in map.results]
                if Reach.SCATTERED in reaches:
                    tile = generalize(tile, rewriter)
                    self._gather(rewriter, tile, position, reaches)
        return tile

    def _gather(self, rewriter: Rewriter, tile: linalg.Structured, position: int, reaches: Sequence[Reach]) -> None:
        """Read an input's element in the body. It stays an operand, because a loop may take its size from it."""
        maps, source = list(tile.maps), tile.operands[position]
        subscripts = list(zip(maps[position].results, reaches, strict=True))
        rewriter.at_start(tile.body)
        count = tile.loop_count
        inputs = [*[rewriter.add(linalg.Index.build(loop)) for loop in range(count)], *self.box.offsets]
        in_whole = [Dim(loop) + Dim(count + loop) for loop in range(count)]
        exprs = [expr.substitute(in_whole) if kind is Reach.SCATTERED else expr for expr, kind in subscripts]
        indices = [rewriter.index(self.apply(expr, inputs)) for expr in exprs]
        read = op_class("memref.load") if isinstance(source.type, BufferType) else tensor.Extract
        rewriter.replace_uses(tile.body.arguments[position], rewriter.add(read.build(source, indices)))
        maps[position] = AffineMap(count, [0 if kind is Reach.SCATTERED else expr for expr, kind in subscripts])
        rewriter.set_attribute(tile, "indexing_maps", ArrayAttr(maps))


def _shift(rewriter: Rewriter, index: linalg.Index, offset: Mixed) -> None:
    rewriter.after(index)
    moved = rewriter.index(affine.composed_apply(rewriter, D0 + D1, [index.result, offset]))
    if moved is not index.result:
        rewriter.replace_uses(index.result, moved, lambda user: user is not moved.producer)
