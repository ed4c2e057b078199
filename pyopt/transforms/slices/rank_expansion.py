"""Removes insertions that only add unit axes, and reshapes that only feed an `extract`."""

from __future__ import annotations

from pyopt.dialects import affine, tensor
from pyopt.dialects.affine.indexing import Delinearize
from pyopt.dialects.tensor.creation import Sized
from pyopt.families.slicing import rank_reduction, without_axes
from pyopt.ir.affine_expr import Const
from pyopt.ir.core import Value
from pyopt.ir.mixed import as_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _only_adds_unit_axes(op: tensor.InsertSlice) -> bool:
    """Whether it overwrites all of its destination, in order."""
    maker = op.dest.producer
    whole = maker.mixed_sizes if isinstance(maker, Sized) else op.dest.type.shape
    sizes = [*map(as_mixed, op.mixed_sizes)]
    return DYNAMIC not in sizes and sizes == [*map(as_mixed, whole)] and op.window.has_unit_strides


@pattern(tensor.ExtractSlice)
def slice_of_rank_expansion(op: tensor.ExtractSlice, rewriter: Rewriter) -> bool:
    """slice(add unit axes(x)) = slice(x), if the slice drops those axes again."""
    expansion, dropped = op.source.producer, op.dropped_axes
    if not dropped or not isinstance(expansion, tensor.InsertSlice) or expansion.use_count != 1:
        return False
    added = expansion.dropped_axes
    if not set(added) <= set(dropped) or not _only_adds_unit_axes(expansion):
        return False
    offsets, sizes, strides = [without_axes(part, added) for part in op.window]
    rewriter.replace(op, tensor.ExtractSlice.build(expansion.source, offsets, sizes, strides, op.result.type))
    rewriter.erase(expansion)
    return True


@pattern(tensor.InsertSlice)
def rank_expansion_of_slice(op: tensor.InsertSlice, rewriter: Rewriter) -> bool:
    """add unit axes(slice(x)) = slice(x), if the slice had dropped axes in those places."""
    slice = op.source.producer
    if not isinstance(slice, tensor.ExtractSlice) or slice.use_count != 1 or not _only_adds_unit_axes(op):
        return False
    if rank_reduction(slice.static_sizes, op.result.type.shape) is None:
        return False
    rewriter.replace(op, tensor.ExtractSlice.build(slice.source, *slice.window, op.result.type))
    rewriter.erase(slice)
    return True


@pattern(tensor.Extract)
def extract_of_collapse(op: tensor.Extract, rewriter: Rewriter) -> bool:
    """collapse(x)[i] = x[delinearize(i)], if x has a static shape with elements in it."""
    collapse = op.tensor.producer
    if not isinstance(collapse, tensor.CollapseShape) or not collapse.src.type.is_static:
        return False
    shape, indices = collapse.src.type.shape, list[Value]()
    if 0 in shape:
        return False
    for index, group in zip(op.indices, collapse.groups, strict=True):
        radices = [shape[axis] for axis in group]
        indices += rewriter.insert(Delinearize.build(index, radices)).results if len(group) > 1 else [index]
    if not collapse.groups:
        indices = [rewriter.index(affine.composed_apply(rewriter, Const(0), [])) for _ in shape]
    rewriter.replace(op, tensor.Extract.build(collapse.src, indices))
    return True


RANK_EXPANSION_PATTERNS = [slice_of_rank_expansion, rank_expansion_of_slice]
