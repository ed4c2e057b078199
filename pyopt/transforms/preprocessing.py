"""Two rewrites that leave more for fusion to do."""

from __future__ import annotations

from pyopt.analysis.bodies import is_elementwise
from pyopt.dialects import affine, linalg, tensor
from pyopt.families.slicing import without_axes
from pyopt.ir.affine_expr import Dim
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.interchange import interchange

TOPIC = "preprocess"


@pattern(linalg.Generic)
def interchange_elementwise(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """Reorder an elementwise op's loops so that the permutation which its inputs share becomes the identity.

    Any order is legal, as each point writes an element of its own; `linalg.index` must follow its loop.
    """
    if len(op.results) != 1 or not op.input_count:
        return False
    shared = op.maps[0]
    if shared.is_identity or not shared.is_permutation or not is_elementwise(op):
        return False
    if any(map is not shared for map in op.maps[: op.input_count]):
        return decline(TOPIC, "the inputs are not all permuted alike, so no loop order suits them all", op)
    accept(TOPIC, "reordered the loops to read the inputs in order", op)
    interchange(op, shared.bare_dims, rewriter)
    return True


@pattern(tensor.InsertSlice)
def merge_nested_inserts(op: tensor.InsertSlice, rewriter: Rewriter) -> bool:
    """insert(insert(x, fill(v)), fill(v)) is insert(x, fill(v)): the margin of the inner tensor is already there.

    The offsets add when the outer insert has unit strides. The inner strides carry over, and so do
    the axes that the outer insert adds.
    """
    inner = op.source.producer
    if not isinstance(inner, tensor.InsertSlice):
        return False
    inner_fill, outer_fill = inner.dest.producer, op.dest.producer
    if not (isinstance(inner_fill, linalg.Fill) and isinstance(outer_fill, linalg.Fill)):
        return False
    if inner_fill.inputs != outer_fill.inputs:
        return decline(TOPIC, "the two inserts go into fills of different values", op, inner)
    if not op.window.has_unit_strides:
        return decline(TOPIC, "the outer insert is strided", op, inner)
    strides_note = "" if inner.window.has_unit_strides else ", keeping the inner strides"
    accept(TOPIC, f"merged two inserts into fills of one value{strides_note}", op, inner)

    offsets = op.mixed_offsets
    sizes: list[Mixed] = [1] * len(offsets)
    strides: list[Mixed] = [1] * len(offsets)
    kept = without_axes(range(len(offsets)), op.dropped_axes)
    for axis, offset, size, stride in zip(kept, *inner.window, strict=True):
        offsets[axis] = affine.composed_apply(rewriter, Dim(0) + Dim(1), [offset, offsets[axis]])
        sizes[axis], strides[axis] = size, 1 if constant_int(stride) == 1 else stride
    rewriter.replace(op, tensor.InsertSlice.build(inner.source, op.dest, offsets, sizes, strides))
    return True
