"""The half rotation of rotary embeddings, [a, b] to [-b, a] along the last axis, as one generic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.bodies import has_pure_body
from pyopt.analysis.extents import same_extent
from pyopt.dialects import arith, linalg, tensor
from pyopt.families.reassociation import Groups, groups_of_lengths
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, RankedTensorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter

Slice = tensor.ExtractSlice | tensor.InsertSlice


class Halves(NamedTuple):
    """Two slices of one tensor, of which `high` is negated."""

    low: tensor.ExtractSlice
    high: tensor.ExtractSlice
    negate: linalg.Generic


@pattern(tensor.Concat)
def concatenated_rotation(op: tensor.Concat, rewriter: Rewriter) -> bool:
    """concat(-x[..., h:], x[..., :h]) along the last axis, which is 2h long."""
    halves = _find_halves(*op.operands) if len(op.operands) == 2 else None
    if halves is None:
        return False
    if op.axis != op.result.type.rank - 1:
        return decline("raise", "the halves are not joined along the last axis", op)
    if fault := _rotation_fault(halves, op):
        return decline("raise", fault, op, halves.negate)
    accept("raise", f"replaced slice, negate and concatenate by one generic{_extent_note(halves)}", op, halves.negate)
    rows = _rows(halves.low, rewriter)
    rewriter.replace(op, _rotate(rows, _empty_for_rows(halves.low, rewriter), rewriter))
    return True


@pattern(tensor.InsertSlice)
def inserted_rotation(op: tensor.InsertSlice, rewriter: Rewriter) -> bool:
    """d[..., :h] = -x[..., h:], then d[..., h:] = x[..., :h], where the last axis is 2h long.

    Rows of d that the inserts may not reach keep their contents.
    """
    first = op.dest.producer
    if not isinstance(first, tensor.InsertSlice) or (halves := _find_halves(first.source, op.source)) is None:
        return False
    if fault := _rotation_fault(halves, op):
        return decline("raise", fault, op, halves.negate)
    if not (_are_halves(first, op) and _same_extents(first.mixed_sizes, halves.low.mixed_sizes)):
        return decline("raise", "the inserts do not put the halves side by side, swapped", op, halves.negate)
    accept("raise", f"replaced slice, negate and insert by one generic{_extent_note(halves)}", op, halves.negate)
    rows, dest = _rows(halves.low, rewriter), first.dest
    if _spans_rows(first, dest):
        rewriter.replace(op, _rotate(rows, dest, rewriter))
    else:
        sizes = _whole_rows(halves.low)
        rotated = _rotate(rows, rewriter.add(tensor.Empty.build(sizes, dest.type.element)), rewriter)
        rewriter.replace(op, tensor.InsertSlice.build(rotated, dest, first.mixed_offsets, sizes, [1] * len(sizes)))
    return True


def _extent_note(halves: Halves) -> str:
    return "" if _spans_rows(halves.low, halves.low.source) else ", over the sliced rows only"


def _find_halves(negated: Value, plain: Value) -> Halves | None:
    negate, low = negated.producer, plain.producer
    if not (isinstance(negate, linalg.Generic) and isinstance(low, tensor.ExtractSlice) and _negates_input(negate)):
        return None
    high = negate.inputs[0].producer
    return Halves(low, high, negate) if isinstance(high, tensor.ExtractSlice) and high.source is low.source else None


def _negates_input(op: linalg.Generic) -> bool:
    if op.input_count != 1 or len(op.results) != 1 or not has_pure_body(op):
        return False
    scalar = op.yielded[0].producer
    return isinstance(scalar, arith.NegF) and scalar.operands == op.body.arguments[:1]


def _rotation_fault(halves: Halves, join: Op) -> str | None:
    read, written = halves.negate.maps
    if not (read is written and read.is_permutation and halves.negate.is_all_parallel):
        return "the negation also moves elements"
    source = halves.low.source
    if source.type is not join.result.type or not source.type.rank:
        return "the halves are joined into another shape than they were cut from"
    if not _are_halves(halves.low, halves.high):
        return "the slices are not the first and, negated, the second half of the same rows"
    return None


def _are_halves(low: Slice, high: Slice) -> bool:
    """Whether the two cover the first and the second half of the last axis, over the same rows."""
    width = low.whole.type.shape[-1]
    if width == DYNAMIC or width % 2 or not width:
        return False
    rows, counts = low.mixed_offsets[:-1], low.mixed_sizes[:-1]
    return all(
        _same_extents(part.mixed_offsets, [*rows, start])
        and _same_extents(part.mixed_sizes, [*counts, width // 2])
        and part.window.has_unit_strides
        for part, start in ((low, 0), (high, width // 2))
    )


def _same_extents(first: Sequence[Mixed], second: Sequence[Mixed]) -> bool:
    return all(map(same_extent, first, second))


def _spans_rows(part: Slice, whole: Value) -> bool:
    """A slice that is as long as an axis, and in bounds, starts at 0."""
    return all(same_extent(size, (whole, axis)) for axis, size in enumerate(part.mixed_sizes[:-1]))


def _whole_rows(low: tensor.ExtractSlice) -> list[Mixed]:
    return [*low.mixed_sizes[:-1], low.source.type.shape[-1]]


def _rows(low: tensor.ExtractSlice, builder: Builder) -> Value:
    """The part of the source that the two halves cover."""
    if _spans_rows(low, low.source):
        return low.source
    sizes = _whole_rows(low)
    return builder.add(tensor.ExtractSlice.build(low.source, low.mixed_offsets, sizes, [1] * len(sizes)))


def _empty_for_rows(low: tensor.ExtractSlice, builder: Builder) -> Value:
    """A tensor for those rows, with the source's type.

    A count that may fall short of a dynamic axis is written min(count, axis). That is the count, as the
    slice is in bounds, but it stays dynamic under `--canonicalize`, so the result needs no cast.
    """
    source, sizes = low.source, []
    for axis, count in enumerate(low.mixed_sizes):
        if source.type.shape[axis] == DYNAMIC:
            size = tensor.dim_of(builder, source, axis)
            if not same_extent(count, size):
                size = builder.add(arith.MinUI.build(builder.index(count), size))
            sizes.append(size)
    return builder.add(tensor.Empty(sizes, [source.type]))


def _split_last_axis(value: Value, builder: Builder) -> tuple[Value, Groups]:
    *rows, width = value.type.shape
    groups = groups_of_lengths([*[1] * len(rows), 2])
    type = RankedTensorType([*rows, 2, width // 2], value.type.element, tensor.encoding_of(value.type))
    return tensor.expand(builder, value, groups, type), groups


def _rotate(source: Value, dest: Value, builder: Builder) -> Value:
    """With the last axis split as 2 x h: out[..., s, j] is -x[..., 1, j] for s = 0, and x[..., 0, j] for s = 1."""
    split_source, groups = _split_last_axis(source, builder)
    split_dest, _ = _split_last_axis(dest, builder)
    rank, block = split_dest.type.rank, Block([dest.type.element])
    body = Builder(block, builder.location)
    indices = [body.add(linalg.Index.build(loop)) for loop in range(rank)]
    one = body.add(arith.index(1))
    other_half = indices[-2] = body.add(arith.SubI.build(one, indices[-2]))
    element = body.add(tensor.Extract.build(split_source, indices))
    negated = body.add(arith.NegF.build(element))
    from_high = body.add(arith.CmpI.build("eq", other_half, one))
    body.insert(linalg.Yield.build([body.add(arith.Select.build(from_high, negated, element))]))
    maps, iterators = [AffineMap.identity(rank)], [linalg.PARALLEL] * rank
    rotated = builder.add(linalg.Generic.build([], [split_dest], maps, iterators, Region(block)))
    return builder.add(tensor.CollapseShape.build(rotated, groups, dest.type))
