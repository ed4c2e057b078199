"""Moves a slice below the generic that reads it, by running the generic on the whole tensor."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.extents import same_extent
from pyopt.dialects import affine, tensor
from pyopt.dialects.linalg import Generic
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import POISON
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.layouts.padding_values import padding_obstacle, padding_scalar
from pyopt.transforms.layouts.propagation import overwrites_init, reads_by_position


class _Part(NamedTuple):
    """The stretch of a lengthened loop that the original op ran."""

    offset: Mixed
    size: Mixed
    whole: int


def _sliced_loops(op: Generic, position: int, slice: tensor.ExtractSlice) -> dict[int, _Part] | None:
    """None unless each loop that sees only part of its axis indexes every operand directly."""
    if slice.dropped_axes or not slice.window.has_unit_strides:
        return None
    parts = {}
    for axis, (loop, offset, size) in enumerate(zip(op.maps[position].result_dims, *slice.window[:2], strict=True)):
        whole = slice.source.type.shape[axis]
        if as_mixed(offset) == 0 and same_extent(size, (slice.source, axis)):
            continue
        if loop is None or whole == DYNAMIC or op.maps[position].bare_dims.count(loop) > 1:
            return None
        parts[loop] = _Part(offset, size, whole)
    subscripts = [expr for map in op.maps for expr in map.results]
    return parts if all(isinstance(expr, Dim) or expr.dims.isdisjoint(parts) for expr in subscripts) else None


def _amounts(map: AffineMap, parts: dict[int, _Part], rewriter: Rewriter) -> tuple[list[Mixed], list[Mixed]]:
    """The padding before and after each axis of an operand."""
    low: list[Mixed] = [0] * len(map.results)
    high = list(low)
    for axis, loop in enumerate(map.result_dims):
        if loop is not None and loop in parts:
            offset, size, whole = parts[loop]
            rest = affine.composed_apply(rewriter, Dim(0) - Dim(1), [whole, offset])
            low[axis], high[axis] = offset, affine.composed_apply(rewriter, Dim(0) - Dim(1), [rest, size])
    return low, high


def _padded(value: Value, amounts: tuple[list[Mixed], list[Mixed]], rewriter: Rewriter) -> Value:
    return rewriter.add(tensor.Pad.build(value, *amounts, padding_scalar(rewriter, POISON, value.type.element)))


@pattern(Generic)
def slice_after_generic(op: Generic, rewriter: Rewriter) -> bool:
    """generic(slice(x), y) is slice(generic(x, pad(y))), if the added steps reach no element of the slice."""
    slices = [(at, value.producer) for at, value in enumerate(op.inputs)]
    position, slice = next(
        ((at, slice) for at, slice in slices if isinstance(slice, tensor.ExtractSlice) and slice.block is op.block),
        (0, None),
    )
    parts = _sliced_loops(op, position, slice) if slice else None
    if slice is None or parts is None or len(op.results) != 1 or reads_by_position(op):
        return False
    if obstacle := padding_obstacle(op, parts, [POISON] * len(op.operands)):
        return decline("arrange", obstacle, op, slice)
    accept("arrange", "the slice moved below its consumer", op, slice)
    inputs = [
        slice.source
        if at == position
        else _padded(value, _amounts(map, parts, rewriter), rewriter)
        if map.results
        else value
        for at, (value, map) in enumerate(zip(op.inputs, op.maps, strict=False))
    ]
    [init], map = op.inits, op.maps[-1]
    low, high = _amounts(map, parts, rewriter)
    own = [parts.get(loop) if loop is not None else None for loop in map.result_dims]
    sizes = [part.size if part else rewriter.size(init, axis) for axis, part in enumerate(own)]
    if overwrites_init(op):
        whole = [part.whole if part else size for part, size in zip(own, sizes, strict=True)]
        init = rewriter.add(tensor.Empty.build(whole, init.type.element))
    else:
        init = _padded(init, (low, high), rewriter)
    result = rewriter.add(Generic.build(inputs, [init], op.maps, op.iterators, op.regions[0].clone({}), op.attributes))
    part = rewriter.add(tensor.ExtractSlice.build(result, low, sizes, [1] * len(sizes)))
    rewriter.replace(op, tensor.cast_to(rewriter, part, op.result.type))
    return True
