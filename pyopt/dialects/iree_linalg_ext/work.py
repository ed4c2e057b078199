"""How much arithmetic each op does, by its usual algorithm."""

from __future__ import annotations

import math

from pyopt.dialects.iree_linalg_ext import attention, indexed, quantization, rows
from pyopt.dialects.iree_linalg_ext.base import loops_of
from pyopt.interfaces.work import ShapeOf, Work, kernel_work


@kernel_work.of(rows.Sorting)
def _comparisons(op: rows.Sorting, shape_of: ShapeOf) -> Work:
    shape = shape_of(op.operands[0])
    return Work(body_runs=math.prod(shape) * max(shape[op.dimension.value] - 1, 0).bit_length())


@kernel_work.of(rows.Scanning, rows.Selection, indexed.Scattering)
def _one_pass(op: rows.AlongAxis | indexed.Scattering, shape_of: ShapeOf) -> Work:
    return Work(body_runs=math.prod(shape_of(op.operands[0])))


kernel_work.always(Work(), indexed.Gather)


@kernel_work.of(rows.Fft)
def _butterflies(op: rows.Fft, shape_of: ShapeOf) -> Work:
    """A butterfly takes ten ops for two elements."""
    return Work(light=5 * math.prod(shape_of(op.real)))


@kernel_work.of(quantization.Quantize)
def _quantizing(op: quantization.Quantize, shape_of: ShapeOf) -> Work:
    """A division and a rounding; a sum, two clamps and a conversion."""
    count = math.prod(shape_of(op.input))
    return Work(light=4 * count, heavy=2 * count)


@kernel_work.of(quantization.Dequantize)
def _dequantizing(op: quantization.Dequantize, shape_of: ShapeOf) -> Work:
    return Work(light=3 * math.prod(shape_of(op.input)))


def attention_work(scores: int, key_products: int, value_products: int) -> Work:
    """Two matmuls. Each score is also scaled, compared, shifted, exponentiated, summed and divided."""
    return Work(body_runs=scores, light=2 * (key_products + value_products) + 4 * scores, heavy=2 * scores)


@kernel_work.of(attention.Attending)
def _attending(op: attention.Attending, shape_of: ShapeOf) -> Work:
    maps = [loops_of(map) for map in op.maps]
    sizes = {
        loop: size
        for loops, operand in zip(maps, op.operands, strict=True)
        for loop, size in zip(loops, shape_of(operand), strict=True)
    }
    query, key, value, output = op.operand_loops
    scores = (query | key) & (value | output)
    return attention_work(
        *[math.prod(map(sizes.__getitem__, loops)) for loops in (scores, query | key, scores | value)]
    )
