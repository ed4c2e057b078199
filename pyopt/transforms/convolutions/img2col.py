"""A convolution is a gather of its windows into the rows of a matrix, and a contraction of that with the filter."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from pyopt.analysis.coverage import misstated_axes
from pyopt.analysis.work import is_contraction
from pyopt.dialects import tensor
from pyopt.dialects.linalg import PARALLEL, REDUCTION, Convolution, Generic, Structured
from pyopt.families.reassociation import groups_of_lengths
from pyopt.ir.affine_expr import AffineExpr, Const, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Op, Value
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.convolutions.loops import window_loops_of
from pyopt.transforms.pointwise import gathered

Merged = tuple[int, ...]
"""Loops of the convolution that become one loop of the contraction."""


class Img2Col(NamedTuple):
    gather: Op
    contraction: Generic
    replacement: Value


def _merged_axes(map: AffineMap, merged: Sequence[Merged]) -> list[Merged]:
    """An operand's loops, with neighbours that belong to one merged loop together."""
    owner = {loop: group for group in merged for loop in group}
    return [tuple(run) for _, run in groupby(map.bare_dims, owner.__getitem__)]


def _merged_loops(op: Structured) -> list[Merged]:
    """The contraction's loops: the result's axes with the positions as one, and then all reductions as one."""
    loops = window_loops_of(op)
    alone = [(loop,) for loop in (*loops.batch, *loops.groups, *loops.features)]
    parallel = _merged_axes(op.maps[-1], [*alone, tuple(loops.positions)])
    return [*parallel, tuple(sorted(loops.window + loops.channels))]


def img2col_obstacle(op: Structured) -> str | None:
    sums_products = isinstance(op, Convolution) or is_contraction(op)
    if not (op.results and sums_products and all(map.is_projected_permutation for map in op.maps[1:])):
        return "it is no convolution on tensors"
    loops = window_loops_of(op)
    if not loops.positions or op.index_ops or any(map.results for map in op.maps[2:-1]):
        return "it is no convolution on tensors"
    if op.loop_count != sum(map(len, loops)) or op.maps[1].used_dims & set(loops.positions):
        return "it is no convolution on tensors"
    merged = _merged_loops(op)
    if tuple(loops.positions) not in merged or merged[-1] not in _merged_axes(op.maps[1], merged):
        return "the axes to merge are not side by side"
    if not op.operands[1].type.is_static:
        return "the filter has a dynamic shape"
    return None


def _collapsed(value: Value, axes: Sequence[Merged], rewriter: Rewriter) -> Value:
    if len(axes) == value.type.rank:
        return value
    return rewriter.add(tensor.CollapseShape.build(value, groups_of_lengths(map(len, axes))))


def _gather_then_merge(op: Structured, axes: Sequence[Merged], rewriter: Rewriter) -> tuple[Op, Value]:
    """One loop for each of the convolution's, so that no subscript divides."""
    loops, known = [loop for group in axes for loop in group], op.known_loop_sizes
    sizes = [size if static == DYNAMIC else static for size, static in zip(op.loop_sizes(rewriter), known, strict=True)]
    subscripts = [Dim(loops.index(loop)) if loop in loops else Const(0) for loop in range(op.loop_count)]
    read = op.maps[0].substitute(subscripts, (), len(loops))
    windows = gathered(rewriter, op.operands[0], read, [sizes[loop] for loop in loops])
    assert windows.producer is not None
    return windows.producer, _collapsed(windows, axes, rewriter)


def _gather_merged(op: Structured, axes: Sequence[Merged], rewriter: Rewriter) -> tuple[Op, Value]:
    """One loop for each axis of the matrix, taken apart by division. The sizes must be static."""
    sizes = op.known_loop_sizes
    subscripts: list[AffineExpr] = [Const(0)] * op.loop_count
    for axis, group in enumerate(axes):
        rest: AffineExpr = Dim(axis)
        for place, loop in enumerate(group[:-1], 1):
            stride = math.prod([sizes[inner] for inner in group[place:]])
            subscripts[loop], rest = rest // stride, rest % stride
        subscripts[group[-1]] = rest
    shape = [math.prod([sizes[loop] for loop in group]) for group in axes]
    image, read = op.operands[0], op.maps[0].substitute(subscripts, (), len(axes))
    if too_long := misstated_axes(op.maps[0], read, image.type.shape, shape):
        kept = list(image.type.shape)
        for axis in too_long:
            kept[axis] = shape[read.result_dims[axis] or 0]
        image = rewriter.add(tensor.ExtractSlice.build(image, [0] * len(kept), kept, [1] * len(kept)))
    matrix = gathered(rewriter, image, read, shape)
    assert matrix.producer is not None
    return matrix.producer, matrix


def img2col(op: Structured, rewriter: Rewriter, *, merged_gather: bool = False) -> Img2Col:
    """Replace an op that has no `img2col_obstacle`. Each sum keeps its order.

    `merged_gather` gives upstream's form of the gather, which needs static sizes and which back ends run slower.
    """
    rewriter.before(op)
    merged, init = _merged_loops(op), op.inits[0]
    *result_axes, depth = merged
    filter_axes = _merged_axes(op.maps[1], merged)
    matrix_axes = [group for group in result_axes if group[0] in op.maps[0].used_dims]
    is_channels_first = result_axes[-1] == tuple(window_loops_of(op).positions) and len(filter_axes) > 1
    matrix_axes.insert(len(matrix_axes) - 1 if is_channels_first else len(matrix_axes), depth)

    filter, start = _collapsed(op.operands[1], filter_axes, rewriter), _collapsed(init, result_axes, rewriter)
    gather, matrix = (_gather_merged if merged_gather else _gather_then_merge)(op, matrix_axes, rewriter)
    zero_points = op.inputs[2:]
    layouts = [matrix_axes, filter_axes, *[[] for _ in zero_points], result_axes]
    maps = [AffineMap.projection(len(merged), map(merged.index, axes)) for axes in layouts]
    iterators = [*[PARALLEL] * len(result_axes), REDUCTION]
    contraction = Generic.build([matrix, filter, *zero_points], [start], maps, iterators, op.regions[0].take())
    result = rewriter.add(contraction)
    if start is not init:
        groups = groups_of_lengths(map(len, result_axes))
        result = rewriter.add(tensor.ExpandShape.build(result, groups, init.type, tensor.sizes_of(rewriter, init)))
    rewriter.replace(op, result)
    return Img2Col(gather, contraction, result)
