"""Writes one reduction loop as a parallel loop and a shorter reduction, followed by a reduction of the parallel one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from pyopt.dialects import affine, linalg, tensor
from pyopt.dialects.linalg import PARALLEL, REDUCTION, Generic, Structured
from pyopt.families.shaped import sizes_of
from pyopt.ir.affine_expr import AffineExpr, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Op, Region, Value
from pyopt.ir.mixed import Mixed, split_mixed
from pyopt.ir.types import DYNAMIC, I1, RankedTensorType
from pyopt.registry import op_class
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.combiners import combiners

Item = TypeVar("Item")


class SplitReduction(NamedTuple):
    storage: Op
    fill: Op
    partial: Op
    merge: Op


def _with(items: Sequence[Item], position: int, item: Item) -> list[Item]:
    return [*items[:position], item, *items[position:]]


class _Split:
    """Legal if the one result is accumulated by an associative and commutative op, and `factor` divides the loop."""

    def __init__(self, op: Structured, factor: int, axis: int) -> None:
        if REDUCTION not in op.iterators or len(op.inits) != 1:
            raise RefusalError("it needs a reduction loop and one result", op)
        self.op, self.axis, self.loop = op, axis, op.iterators.index(REDUCTION)
        self.extent = op.static_loop_sizes[self.loop]
        if factor <= 1 or self.extent == DYNAMIC or self.extent % factor:
            raise RefusalError("the factor must be above 1 and divide the static size of the reduction loop", op)
        if not 0 <= axis <= op.inits[0].type.rank:
            raise RefusalError("the result has no such position for the new axis", op)
        (self.combiner,) = combiners(op)

    def start(self, rewriter: Rewriter, count: int, allocates: bool) -> Op:
        """Insert the partial results' fill."""
        init = self.op.inits[0]
        sizes: list[Mixed] = _with(sizes_of(rewriter, init), self.axis, count)
        shape, dynamic = split_mixed(sizes)
        type = RankedTensorType(shape, init.type.element)
        alloc = op_class("bufferization.alloc_tensor") if allocates else None
        storage = alloc.from_groups([dynamic, [], []], [type]) if alloc else tensor.Empty(dynamic, [type])
        return self.combiner.start(rewriter, rewriter.add(storage))

    def finish(
        self,
        rewriter: Rewriter,
        inputs: Sequence[Value],
        maps: Sequence[AffineMap],
        fill: Op,
        body: Region,
        added: int,
        old_loops: Sequence[AffineExpr],
    ) -> SplitReduction:
        """`added` is the new parallel loop, and `old_loops` gives the old counters in terms of the new ones."""
        op = self.op
        written = op.maps[-1].substitute(old_loops, (), op.loop_count + 1)
        written = written.with_results(_with(written.results, self.axis, Dim(added)))
        iterators = _with(op.iterators, added, PARALLEL)
        partial = rewriter.insert(Generic.build(inputs, fill.results, [*maps, written], iterators, body))
        with rewriter.excursion():
            for index in partial.index_ops:
                rewriter.before(index)
                counters = [rewriter.add(linalg.Index.build(loop)) for loop in range(partial.loop_count)]
                position = AffineMap(len(counters), [old_loops[index.dim.value]])
                rewriter.replace(index, rewriter.index(affine.composed_apply(rewriter, position, counters)))
        rank = fill.result.type.rank
        kept = AffineMap.projection(rank, [axis for axis in range(rank) if axis != self.axis])
        iterators = _with([PARALLEL] * (rank - 1), self.axis, REDUCTION)
        merge = Generic.build(
            partial.results, op.inits, [AffineMap.identity(rank), kept], iterators, self.combiner.region()
        )
        rewriter.replace(op, merge)
        storage = fill.operands[-1].producer
        assert storage is not None
        return SplitReduction(storage, fill, partial, merge)


def split_reduction(
    op: Structured, factor: int, axis: int, rewriter: Rewriter, *, inner: bool = False, allocates: bool = False
) -> SplitReduction:
    """Keep `factor` partial results along a new `axis`, by reshaping the inputs.

    Each sums one run of the loop or, if `inner` is set, every `factor`-th element.
    """
    split = _Split(op, factor, axis)
    loop, run = split.loop, split.extent // factor
    if op.iterators.count(REDUCTION) != 1:
        raise RefusalError("it needs a single reduction loop", op)
    if any(loop in expr.dims and expr is not Dim(loop) for map in op.maps for expr in map.results):
        raise RefusalError("a subscript computes with the reduction loop", op)
    added = loop + 1 if inner else axis
    renamed: list[AffineExpr] = [Dim(old + (old >= added)) for old in range(op.loop_count)]
    pair, shape = (
        ([renamed[loop], Dim(added)], [run, factor]) if inner else ([Dim(added), renamed[loop]], [factor, run])
    )
    rewriter.before(op)
    inputs, maps = [], []
    for value, map in zip(op.inputs, op.maps, strict=False):
        parts = [pair if expr is Dim(loop) else [expr.substitute(renamed)] for expr in map.results]
        maps.append(AffineMap(op.loop_count + 1, [expr for part in parts for expr in part]))
        inputs.append(_expanded(rewriter, value, [part is pair for part in parts], shape))
    fill = split.start(rewriter, factor, allocates)
    renamed[loop] = pair[0] * shape[1] + pair[1]
    return split.finish(rewriter, inputs, maps, fill, op.regions[0].clone({}), added, renamed)


def _expanded(rewriter: Rewriter, value: Value, is_split: Sequence[bool], pair: Sequence[int]) -> Value:
    if not any(is_split):
        return value
    static = [pair[0] * pair[1] if splits else size for size, splits in zip(value.type.shape, is_split, strict=True)]
    if tuple(static) != value.type.shape:
        value = rewriter.add(tensor.Cast.build(value, value.type.with_shape(static)))
    groups, sizes = [], list[Mixed]()
    for size, splits in zip(sizes_of(rewriter, value), is_split, strict=True):
        groups.append(range(len(sizes), len(sizes) + 1 + splits))
        sizes += pair if splits else [size]
    return rewriter.add(tensor.ExpandShape.build(value, groups, value.type.with_shape(split_mixed(sizes)[0]), sizes))


def split_reduction_by_scaling(
    op: Structured, factor: int, axis: int, rewriter: Rewriter, *, allocates: bool = False
) -> SplitReduction:
    """Keep one partial result for each run of `factor` elements, by writing the subscript `k` as `k * factor + j`.

    No operand then has either loop's size, so an empty tensor is added that does.
    """
    split = _Split(op, factor, axis)
    loop, runs = split.loop, split.extent // factor
    renamed: list[AffineExpr] = [Dim(old + (old > loop)) for old in range(op.loop_count)]
    renamed[loop] = Dim(loop) * factor + Dim(loop + 1)
    maps = [map.substitute(renamed, (), op.loop_count + 1) for map in op.maps[:-1]]
    maps.append(AffineMap.projection(op.loop_count + 1, [loop, loop + 1]))
    rewriter.before(op)
    fill = split.start(rewriter, runs, allocates)
    sizes = rewriter.add(tensor.Empty.build([runs, factor], I1))
    body = op.regions[0].clone({})
    block = body.blocks[0]
    block.set_arguments(_with(list(block.arguments), op.input_count, block.add_argument(I1)))
    return split.finish(rewriter, [*op.inputs, sizes], maps, fill, body, loop, renamed)
