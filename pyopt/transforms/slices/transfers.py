"""Merges a vector transfer with the slice that it reads, or with the insertion of what it writes."""

from __future__ import annotations

from pyopt.dialects.tensor import ExtractSlice, InsertSlice
from pyopt.dialects.vector import Transfer, TransferRead, TransferWrite
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.slices.window_indices import indices_in_source, map_in_source


def _can_leave_slice(transfer: Transfer, slice: ExtractSlice | InsertSlice) -> bool:
    """A lane past the end of the slice would find an element of the whole tensor there."""
    return all(transfer.axes_in_bounds) and transfer.mask is None and slice.window.has_unit_strides


def _in_whole_tensor(
    transfer: Transfer, slice: ExtractSlice | InsertSlice, rewriter: Rewriter
) -> tuple[list[Value], AffineMap]:
    """The transfer's indices and map, counted in the tensor that the slice is a part of."""
    dropped = slice.dropped_axes
    indices = indices_in_source(slice.window, dropped, transfer.indices, rewriter)
    return indices, map_in_source(transfer.permutation_map, dropped)


@pattern(TransferRead)
def read_of_slice(op: TransferRead, rewriter: Rewriter) -> bool:
    """read(x[o], i) = read(x, o + i), if the read stays inside the slice and that has unit strides."""
    slice = op.base.producer
    if not isinstance(slice, ExtractSlice) or not _can_leave_slice(op, slice):
        return False
    with rewriter.excursion():
        rewriter.before(op.masking_op or op)
        indices, map = _in_whole_tensor(op, slice, rewriter)
    rewriter.replace(op, TransferRead.build(slice.source, indices, op.padding, None, map, op.in_bounds, op.vector.type))
    return True


@pattern(InsertSlice)
def insert_of_write(op: InsertSlice, rewriter: Rewriter) -> bool:
    """insert(write(v, x, i), y, o) = write(v, y, o + i), if v has the shape of x, and so leaves nothing of it."""
    write = op.source.producer
    if not isinstance(write, TransferWrite) or not _can_leave_slice(write, op):
        return False
    if write.vector.type.shape != write.base.type.shape:
        return False
    indices, map = _in_whole_tensor(write, op, rewriter)
    rewriter.replace(op, TransferWrite.build(write.vector, op.dest, indices, None, map, write.in_bounds))
    return True


PATTERNS = [read_of_slice, insert_of_write]
