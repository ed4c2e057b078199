"""Stores a contraction's weights in panels: a few columns side by side, for each step of the sum.

The inner loop then reads the weights in the order in which they lie, a vector at a time, and a panel stays in the
cache while every row passes it. The result comes out in panels too, and its reader puts it back in order.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.weights import filled_with, is_weight
from pyopt.analysis.work import Reshape, only_moves_data
from pyopt.dialects import tensor
from pyopt.dialects.linalg import PARALLEL, REDUCTION, Generic, Structured, UnPack
from pyopt.dialects.linalg.packing import Layout
from pyopt.families.reassociation import groups_of_lengths
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Op, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.mixed import Mixed, split_mixed
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.integers import ceil_div
from pyopt.support.permutations import inverted
from pyopt.transforms.fusion.expansion import split_loops
from pyopt.transforms.pointwise import filled
from pyopt.transforms.transposes.building import read_through_transpose, renumber_indices, transposed

_WIDTHS = (16, 24, 8)
"""The first that divides the number of columns is taken."""
_MANY_COLUMNS = 256
"""From this many on, it costs little to fill the last panel up with copies of the first columns."""


def _panel_sizes(sizes: Sequence[Mixed], axis: int, width: int) -> list[Mixed]:
    columns = sizes[axis]
    assert isinstance(columns, int)
    return [ceil_div(columns, width), *sizes[:axis], *sizes[axis + 1 :], width]


def _expanded(value: Value, parts: Sequence[Sequence[Mixed]], rewriter: Rewriter) -> Value:
    sizes = [size for part in parts for size in part]
    if len(sizes) == len(parts):
        return value
    type = value.type.with_shape(split_mixed(sizes)[0])
    return rewriter.add(tensor.ExpandShape.build(value, groups_of_lengths(map(len, parts)), type, sizes))


def _wrapped_around(value: Value, axis: int, extra: int, rewriter: Rewriter) -> Value:
    """The tensor, and then its first columns again. Unlike zeros, they are sure to be fit for any body."""
    if not extra:
        return value
    sizes = tensor.sizes_of(rewriter, value)
    sizes[axis] = extra
    start = rewriter.add(tensor.ExtractSlice.build(value, [0] * len(sizes), sizes, [1] * len(sizes)))
    return rewriter.add(tensor.Concat.build(axis, [value, start]))


def _in_panels(value: Value, axis: int, width: int, rewriter: Rewriter) -> Value:
    """The tensor as [axis / width, the other axes, width].

    What computes a weight is redone in that layout, so that only constants are moved, however they are stored.
    """
    op, sizes = value.producer, tensor.sizes_of(rewriter, value)
    wanted = _panel_sizes(sizes, axis, width)
    if scalar := filled_with(value):
        return filled(rewriter, scalar, wanted)
    if isinstance(op, tensor.Empty):
        return rewriter.add(tensor.Empty.build(wanted, value.type.element))
    if isinstance(op, Generic) and op.is_all_parallel and _can_split(op) and is_weight(value):
        column = op.maps[-1].bare_dims[axis]
        if all(index.dim.value != column for index in op.index_ops):
            return _rebuilt_in_panels(op, column, width, rewriter)
    if isinstance(op, Reshape) and is_weight(value) and (reshaped := _reshape_of_panels(op, axis, wanted, rewriter)):
        return reshaped
    if isinstance(op, tensor.Concat) and op.axis != axis and is_weight(value):
        pieces = [_in_panels(piece, axis, width, rewriter) for piece in op.inputs]
        return rewriter.add(tensor.Concat.build(op.axis + (op.axis < axis), pieces))
    parts = [[wanted[0], width] if place == axis else [size] for place, size in enumerate(sizes)]
    others = [place for place in range(len(sizes) + 1) if place not in (axis, axis + 1)]
    value = _wrapped_around(value, axis, -value.type.shape[axis] % width, rewriter)
    return transposed(rewriter, _expanded(value, parts, rewriter), [axis, *others, axis + 1])


def _reshape_of_panels(
    op: tensor.CollapseShape | tensor.ExpandShape, axis: int, wanted: list[Mixed], rewriter: Rewriter
) -> Value | None:
    """A reshape that leaves the axis alone can come after the panels are made."""
    groups, width = [list(group) for group in op.groups], wanted[-1]
    assert isinstance(width, int)
    collapses = isinstance(op, tensor.CollapseShape)
    if not (len(groups[axis]) == 1 if collapses else [axis] in groups):
        return None
    place = axis if collapses else groups.index([axis])
    source = _in_panels(op.src, groups[axis][0] if collapses else place, width, rewriter)
    regrouped = groups_of_lengths([1, *map(len, groups[:place] + groups[place + 1 :]), 1])
    if collapses:
        return rewriter.add(tensor.CollapseShape.build(source, regrouped))
    type = source.type.with_shape(split_mixed(wanted)[0])
    return rewriter.add(tensor.ExpandShape.build(source, regrouped, type, wanted))


def _can_split(op: Structured) -> bool:
    return len(op.results) == 1 and all(map.is_projected_permutation for map in op.maps) and is_effect_free(op)


def _rebuilt_in_panels(op: Generic, column: int, width: int, rewriter: Rewriter) -> Value:
    """A copy of the op with loops [panel, other parallel ones, column in the panel, reductions]."""
    rows = [loop for loop in op.maps[-1].bare_dims if loop != column]
    unwritten = [loop for loop in range(op.loop_count) if loop not in op.maps[-1].used_dims]
    lane = op.loop_count
    places = inverted([column, *rows, lane, *unwritten])
    operands, maps = [], []
    for value, map in zip(op.operands, op.maps, strict=True):
        loops = list(map.bare_dims)
        if column in loops:
            value = _in_panels(value, loops.index(column), width, rewriter)
            loops = [column, *[loop for loop in loops if loop != column], lane]
        operands.append(value)
        maps.append(AffineMap.projection(lane + 1, [places[loop] for loop in loops]))
    iterators = [PARALLEL] * (len(rows) + 2) + [op.iterators[loop] for loop in unwritten]
    new = rewriter.insert(Generic.build(operands[:-1], operands[-1:], maps, iterators, op.regions[0].clone({})))
    renumber_indices(new, places, rewriter)
    return new.result


def _sole_user(value: Value) -> Op | None:
    users = [user for user, _ in value.uses if not isinstance(user, tensor.Dim)]
    return users[0] if len(users) == 1 and users[0].block is value.block else None


def _read_panels_directly(result: Value, panels: Value, rewriter: Rewriter) -> None:
    """Let an elementwise op that alone reads the result, perhaps expanded, read the panels through its map."""
    width, reader, read = panels.type.shape[-1], _sole_user(result), result
    groups = groups_of_lengths([1] * result.type.rank)
    if isinstance(reader, tensor.ExpandShape):
        groups, read, reader = reader.groups, reader.result, _sole_user(reader.result)
    if not (isinstance(reader, Generic) and reader.is_all_parallel and read in reader.inputs):
        return
    position, columns = reader.operands.index(read), read.type.shape[-1]
    if only_moves_data(reader) or not reader.maps[position].is_permutation or columns <= 0 or columns % width:
        return
    shapes = [tuple([reader.static_loop_sizes[loop] for loop in map.bare_dims]) for map in reader.maps]
    if not all(map.is_projected_permutation for map in reader.maps):
        return
    if shapes != [type.shape for type in reader.operand_types]:
        return

    rewriter.before(reader)
    expand = read.producer
    sizes = expand.mixed_output_shape if isinstance(expand, tensor.ExpandShape) else tensor.sizes_of(rewriter, read)
    *row_parts, column_parts = [[sizes[axis] for axis in group] for group in groups]
    column_parts[-1] = columns // width
    split = _expanded(panels, [column_parts, *row_parts, [width]], rewriter)
    outer, last = len(column_parts), split.type.rank - 1
    ordered = transposed(rewriter, split, [*range(outer, last), *range(outer), last])
    parts = [[size] for size in reader.loop_sizes(rewriter)]
    parts[reader.maps[position].bare_dims[-1]] = [columns // width, width]
    results = split_loops(reader, parts, {position: ordered}, rewriter)
    new = next(user for user in ordered.users if isinstance(user, Generic))
    read_through_transpose(new, position, rewriter)
    rewriter.replace(reader, results)


def _column_loop(op: Generic) -> int | None:
    """The result's last loop, if only weights have it, one of them is summed over, and some input lacks it."""
    if op.is_all_parallel or not _can_split(op) or op.index_ops or not op.maps[-1].results:
        return None
    column = op.maps[-1].bare_dims[-1]
    reads = [(value, map) for value, map in zip(op.inputs, op.maps, strict=False) if column in map.used_dims]
    is_summed = any(op.iterators[loop] == REDUCTION for _, map in reads for loop in map.bare_dims)
    is_shared = any(map.results and column not in map.used_dims for map in op.maps[: op.input_count])
    return column if is_summed and is_shared and all(is_weight(value) for value, _ in reads) else None


@pattern(Generic)
def weights_to_panels(op: Generic, rewriter: Rewriter) -> bool:
    """out[m, n] += x[m, k] * w[n, k] is unpack(out'), for out'[p, m, j] += x[m, k] * w'[p, k, j] and n = width * p + j.

    Only a parallel loop is split, so every sum keeps its order.
    """
    column = _column_loop(op)
    if column is None or op.result.type.shape[-1] <= 0:
        return False
    columns, last = op.result.type.shape[-1], op.result.type.rank - 1
    width = next((width for width in _WIDTHS if columns % width == 0), _WIDTHS[0])
    if columns % width and columns < _MANY_COLUMNS:
        return decline("arrange", f"{columns} columns do not fill whole panels", op)
    if columns == width and all(map.bare_dims[-1] == column for map in op.maps if column in map.used_dims):
        return False
    accept("arrange", f"weights stored in panels of {width} columns", op)
    panels = _rebuilt_in_panels(op, column, width, rewriter)
    if last == 0:
        row = rewriter.add(tensor.CollapseShape.build(panels, [[0, 1]]))
        rewriter.replace(op, rewriter.add_folded(tensor.ExtractSlice.build(row, [0], [columns], [1])))
        return True
    plain = rewriter.add(tensor.Empty.build(tensor.sizes_of(rewriter, op.inits[0]), op.result.type.element))
    result = rewriter.add(UnPack.build(panels, plain, Layout([last], [width], [last, *range(last)])))
    rewriter.replace(op, result)
    _read_panels_directly(result, panels, rewriter)
    return True
