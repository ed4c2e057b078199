"""Writes a `tensor.pad` as an insertion into a filled tensor."""

from __future__ import annotations

from pyopt.analysis.coverage import reaches_every_element
from pyopt.dialects import arith, linalg, tensor
from pyopt.families.shaped import size_of, sizes_of, unfolded_sizes
from pyopt.ir.effects import is_effect_free
from pyopt.ir.mixed import as_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(tensor.Pad)
def decompose_pad(op: tensor.Pad, rewriter: Rewriter) -> bool:
    """pad(x, v) = insert(x, fill(v)), unless it crops or its region has effects, which would run for all of x too."""
    if op.crops or not is_effect_free(op):
        return False
    type, sizes = op.result.type, []
    for axis in [axis for axis, size in enumerate(type.shape) if size == DYNAMIC]:
        size = rewriter.index(size_of(rewriter, op.source, axis))
        for amount in op.mixed_low[axis], op.mixed_high[axis]:
            size = rewriter.add_folded(arith.AddI.build(size, rewriter.index(as_mixed(amount))))
        sizes.append(size)
    empty = rewriter.add(tensor.Empty(sizes, [type]))
    if padding := op.constant_padding:
        filled = rewriter.add(linalg.Fill.build(padding, empty))
    else:
        filled = rewriter.add(tensor.Generate.build(type, sizes, op.regions[0].clone({})))
    window = [*map(as_mixed, op.mixed_low)], sizes_of(rewriter, op.source), [1] * type.rank
    rewriter.replace(op, tensor.InsertSlice.build(op.source, filled, *window))
    return True


@pattern(tensor.Pad)
def compute_into_padding(op: tensor.Pad, rewriter: Rewriter) -> bool:
    """pad(generic(..., out), v) = insert(generic(..., slice of fill(v)), fill(v)).

    The generic must be parallel, have no effects, and overwrite all of `out` without reading it.
    """
    producer, padding = op.source.producer, op.constant_padding
    if padding is None or op.crops or not isinstance(producer, linalg.Generic) or not producer.is_all_parallel:
        return False
    position = producer.input_count + op.source.index
    if producer.reads(position) or not reaches_every_element(producer, position) or not is_effect_free(producer):
        return False
    (shape,) = op.reify_shapes(rewriter)
    type = op.result.type
    dynamic = [rewriter.index(size) for size, static in zip(shape, type.shape, strict=True) if static == DYNAMIC]
    filled = rewriter.add(linalg.Fill.build(padding, rewriter.add(tensor.Empty(dynamic, [type]))))
    window = [*map(as_mixed, op.mixed_low)], unfolded_sizes(rewriter, op.source), [1] * type.rank
    inside = rewriter.add(tensor.ExtractSlice.build(filled, *window, op.source.type))
    copy = rewriter.clone(producer)
    rewriter.set_operand(copy, position, inside)
    rewriter.replace(op, tensor.InsertSlice.build(copy.results[op.source.index], filled, *window))
    return True
