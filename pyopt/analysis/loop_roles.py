"""What each loop of a structured op is for, if its maps are those of a contraction or a convolution."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.linalg import PARALLEL, REDUCTION, Structured
from pyopt.ir.affine_expr import Add, AffineExpr, Const, Dim, Mul
from pyopt.ir.affine_map import AffineMap


class ContractionLoops(NamedTuple):
    """c[batch, m, n] += a[batch, m, k] * b[batch, k, n]"""

    batch: list[int]
    m: list[int]
    n: list[int]
    k: list[int]


class ConvolutionLoops(NamedTuple):
    """c[batch, depth, image, output_channel] += a[batch, depth, image * stride + window * dilation, input_channel]
    * b[window, depth, input_channel, output_channel]"""

    batch: list[int]
    image: list[int]
    output_channel: list[int]
    window: list[int]
    input_channel: list[int]
    depth: list[int]
    strides: list[int]
    dilations: list[int]


def _is_read_once(loop: int, map: AffineMap) -> bool:
    return sum(loop in expr.dims for expr in map.results) == 1


def _plain_loops(op: Structured, operand: int, iterator: str) -> set[int]:
    """The loops of this kind that are one whole subscript of the operand, and part of no other."""
    map = op.maps[operand]
    return {loop for loop in map.bare_dims if op.iterators[loop] == iterator and _is_read_once(loop, map)}


def contraction_loops(op: Structured) -> ContractionLoops | None:
    """None unless the op has two inputs and one init. The body is not looked at."""
    if op.input_count != 2 or len(op.inits) != 1:
        return None
    a, b, c = (_plain_loops(op, operand, PARALLEL) for operand in range(3))
    summed = _plain_loops(op, 0, REDUCTION) & _plain_loops(op, 1, REDUCTION)
    return ContractionLoops(*map(sorted, (a & b & c, a & c - b, b & c - a, summed)))


def scaled_loop(term: AffineExpr) -> tuple[int, int] | None:
    """The loop and its factor, if the term is a multiple of one loop."""
    match term:
        case Dim(loop):
            return loop, 1
        case Mul(Dim(loop), Const(factor)):
            return loop, factor
    return None


def convolution_loops(op: Structured) -> ConvolutionLoops | None:
    """None unless the op has two inputs and one init, and a window slides over the first. The body is not looked at."""
    if op.input_count != 2 or len(op.inits) != 1:
        return None
    factors: dict[int, int] = {}
    for expr in op.maps[0].results:
        first, second = map(scaled_loop, (expr.lhs, expr.rhs)) if isinstance(expr, Add) else (None, None)
        if first and second and all(_is_read_once(loop, op.maps[0]) for loop, _ in (first, second)):
            factors.update([first, second])
    plain = _plain_loops(op, 0, PARALLEL) | _plain_loops(op, 0, REDUCTION)
    filter, output, summed = (
        _plain_loops(op, 1, PARALLEL),
        _plain_loops(op, 2, PARALLEL),
        _plain_loops(op, 1, REDUCTION),
    )
    image = sorted(output & factors.keys())
    if not image:
        return None
    window = sorted(summed & factors.keys())
    return ConvolutionLoops(
        batch=sorted(plain & output - filter),
        image=image,
        output_channel=sorted(filter & output - plain),
        window=window,
        input_channel=sorted(plain & summed),
        depth=sorted(filter & output & plain),
        strides=[factors[loop] for loop in image],
        dilations=[factors[loop] for loop in window],
    )
