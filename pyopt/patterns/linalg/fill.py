"""However a filled tensor is rearranged, it stays a filled tensor."""

from __future__ import annotations

from pyopt.dialects import affine, arith, tensor
from pyopt.dialects.linalg import Copy, Fill, Pack, Transpose
from pyopt.dialects.linalg.named import CAST_UNSIGNED
from pyopt.families.shaped import unfolded_sizes
from pyopt.ir.affine_expr import Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, constant_int, same_mixed
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _fill_of(value: Value) -> Fill | None:
    return value.producer if isinstance(value.producer, Fill) else None


@pattern(tensor.Concat)
def concat_of_fills(op: tensor.Concat, rewriter: Rewriter) -> bool:
    """concat(fill(x, a), fill(x, b)) = fill(x, concat(a, b)), when every input is filled with the same x."""
    fills = [fill for fill in map(_fill_of, op.inputs) if fill]
    if len(fills) != len(op.inputs) or len({fill.value.constant or fill.value for fill in fills}) != 1:
        return False
    joined = tensor.Concat.build(op.dim.value, [fill.output for fill in fills], op.result.type)
    rewriter.replace(op, Fill.build(fills[0].value, rewriter.add(joined)))
    return True


@pattern(Copy)
def copy_of_fill(op: Copy, rewriter: Rewriter) -> bool:
    """copy(fill(x, a), b) = fill(x, b), with x converted as the copy converts."""
    source, dest = op.operands
    if not (fill := _fill_of(source)):
        return False
    value = arith.convert_scalar(rewriter, fill.value, dest.type.element, op.cast is CAST_UNSIGNED)
    rewriter.replace(op, Fill.build(value, dest))
    return True


@pattern(Copy)
def copy_over_fill(op: Copy, rewriter: Rewriter) -> bool:
    """copy(a, fill(x, b)) = copy(a, b), since a copy writes every element."""
    source, dest = op.operands
    if not (fill := _fill_of(dest)):
        return False
    converts = source.type.element is not dest.type.element
    rewriter.replace(op, Copy.build(source, fill.output, {"cast": op.cast} if converts and op.cast else None))
    return True


@pattern(tensor.Extract)
def extract_of_fill(op: tensor.Extract, rewriter: Rewriter) -> bool:
    """fill(x, a)[i] = x"""
    if not (fill := _fill_of(op.tensor)):
        return False
    rewriter.replace(op, fill.value)
    return True


@pattern(Pack)
def pack_of_fill(op: Pack, rewriter: Rewriter) -> bool:
    """pack(fill(x, a), b) = fill(x, b), when any padding is x too. Left alone if b has other users."""
    fill = _fill_of(op.source)
    if not fill or len(op.dest.uses) != 1 or (op.padding_value and not same_mixed(op.padding_value, fill.value)):
        return False
    rewriter.replace(op, Fill.build(fill.value, op.dest))
    return True


@pattern(tensor.Pad)
def pad_of_fill(op: tensor.Pad, rewriter: Rewriter) -> bool:
    """pad(fill(x, a), x) = fill(x, empty), when the padding is that same x."""
    fill = _fill_of(op.source)
    if not fill or op.constant_padding is not fill.value:
        return False
    empty = rewriter.add(tensor.Empty.build(op.reify_shapes(rewriter)[0], fill.value.type))
    rewriter.replace(op, tensor.cast_to(rewriter, rewriter.add(Fill.build(fill.value, empty)), op.result.type))
    return True


@pattern(tensor.CollapseShape, tensor.ExpandShape)
def reshape_of_fill(op: tensor.CollapseShape | tensor.ExpandShape, rewriter: Rewriter) -> bool:
    """reshape(fill(x, a)) = fill(x, reshape(a))"""
    if not (fill := _fill_of(op.src)):
        return False
    inherent = {name: value for name, value in op.attributes.items() if name in op.inherent}
    reshaped = type(op)([fill.output, *op.operands[1:]], op.result_types, inherent)
    rewriter.replace(op, Fill.build(fill.value, rewriter.add(reshaped)))
    return True


def _extents(op: tensor.InsertSlice) -> list[list[int] | None]:
    """For each axis, the lowest and highest position written, if they are static."""
    return [
        sorted([offset, offset + (size - 1) * stride])
        if isinstance(offset, int) and isinstance(size, int) and isinstance(stride, int)
        else None
        for offset, size, stride in zip(op.mixed_offsets, op.mixed_sizes, op.mixed_strides, strict=True)
    ]


def _keeps_rank(op: tensor.InsertSlice) -> bool:
    return op.source.type.rank == op.dest.type.rank


def _beneath(op: tensor.InsertSlice) -> Value:
    """The tensor whose elements `op` overwrites, looking through insertions that lie elsewhere."""
    window, dest = _extents(op), op.dest
    while isinstance(earlier := dest.producer, tensor.InsertSlice) and _keeps_rank(earlier):
        if not any(a and b and (a[1] < b[0] or b[1] < a[0]) for a, b in zip(window, _extents(earlier), strict=True)):
            break
        dest = earlier.dest
    return dest


def _advance(rewriter: Rewriter, offset: Mixed, steps: Mixed, stride: Mixed) -> Mixed:
    """offset + steps * stride"""
    if (known := constant_int(stride)) is not None:
        return affine.composed_apply(rewriter, AffineMap(0, [Symbol(0) * known + Symbol(1)], 2), [steps, offset])
    return affine.composed_apply(rewriter, Symbol(0) * Symbol(2) + Symbol(1), [steps, offset, stride])


@pattern(tensor.InsertSlice)
def insert_padded_into_fill(op: tensor.InsertSlice, rewriter: Rewriter) -> bool:
    """Inserting pad(a, x) where the destination already holds x is inserting a alone, further in.

    Legal when a fill of that same x is all that has written the window.
    """
    pad = op.source.producer
    if not isinstance(pad, tensor.Pad) or not _keeps_rank(op):
        return False
    fill = _fill_of(_beneath(op))
    if not fill or pad.constant_padding is not fill.value:
        return False
    if 0 in pad.source.type.shape:
        rewriter.replace(op, op.dest)
        return True
    if pad.crops:
        return False  # The new offset could lie outside the destination.
    moves = zip(op.mixed_offsets, pad.mixed_low, op.mixed_strides, strict=True)
    offsets = [_advance(rewriter, *move) for move in moves]
    sizes = unfolded_sizes(rewriter, pad.source)
    rewriter.replace(op, tensor.InsertSlice.build(pad.source, op.dest, offsets, sizes, op.mixed_strides))
    return True


@pattern(Transpose)
def transpose_of_fill(op: Transpose, rewriter: Rewriter) -> bool:
    """transpose(fill(x, a), b) = fill(x, b)"""
    if not (fill := _fill_of(op.input)):
        return False
    rewriter.replace(op, Fill.build(fill.value, op.init))
    return True


FILL_PATTERNS = [
    concat_of_fills,
    copy_of_fill,
    copy_over_fill,
    extract_of_fill,
    pack_of_fill,
    pad_of_fill,
    reshape_of_fill,
    insert_padded_into_fill,
    transpose_of_fill,
]
