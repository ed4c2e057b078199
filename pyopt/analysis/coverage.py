"""Which elements of an operand a structured op's loop nest reaches, and how often."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg import Structured
from pyopt.ir.affine_expr import Add, AffineExpr, Const, Dim, Mul
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.types import DYNAMIC


def _linear_terms(expr: AffineExpr) -> list[tuple[int, int]] | None:
    """(stride, loop) pairs, if the expression is a sum of multiples of different loops, and perhaps a constant.

    The constant and the signs are left out: they shift and mirror what is reached, but do not change how much.
    """
    match expr:
        case Const():
            return []
        case Dim(loop):
            return [(1, loop)]
        case Mul(Dim(loop), Const(stride)) if stride:
            return [(abs(stride), loop)]
        case Add(a, b):
            left, right = _linear_terms(a), _linear_terms(b)
            return None if left is None or right is None or not a.dims.isdisjoint(b.dims) else left + right
    return None


def _sweeps(expr: AffineExpr, size: int, loop_sizes: Sequence[int]) -> bool:
    """Whether the subscript takes `size` different values, which then, being in bounds, are all there are."""
    if isinstance(expr, Dim):
        return True
    terms = _linear_terms(expr)
    if terms is None or size == DYNAMIC:
        return False
    reach = 1
    for stride, loop in sorted(terms):
        if loop_sizes[loop] < 1 or (loop_sizes[loop] > 1 and stride > reach):
            return False
        reach += stride * (loop_sizes[loop] - 1)
    return reach >= size


def covers(map: AffineMap, shape: Sequence[int], loop_sizes: Sequence[int]) -> bool:
    """Whether every element of the shape is surely reached.

    Each subscript sweeps its axis, no two move together (as on a diagonal), and the other loops run at least once.
    """
    if map.is_permutation or 0 in shape:
        return True
    moving = [loop for expr in map.results for loop in expr.dims if loop_sizes[loop] != 1]
    return (
        len(moving) == len(set(moving))
        and all(_sweeps(expr, size, loop_sizes) for expr, size in zip(map.results, shape, strict=True))
        and all(size > 0 for loop, size in enumerate(loop_sizes) if loop not in map.used_dims)
    )


def is_injective(map: AffineMap, loop_sizes: Sequence[int]) -> bool:
    """Whether no two iterations reach the same element."""
    told_apart = set(map.bare_dims)
    for expr in map.results:
        terms = [(stride, loop) for stride, loop in sorted(_linear_terms(expr) or ()) if loop_sizes[loop] != 1]
        reach = 1
        for stride, loop in terms:
            if stride < reach or loop_sizes[loop] == DYNAMIC:
                break
            reach += stride * (loop_sizes[loop] - 1)
        else:
            told_apart.update(loop for _, loop in terms)
    return all(loop in told_apart or size in (0, 1) for loop, size in enumerate(loop_sizes))


def misstated_axes(old: AffineMap, new: AffineMap, shape: Sequence[int], loop_sizes: Sequence[int]) -> list[int]:
    """The axes that `new` would claim to be exactly as long as one of its loops, with no proof.

    A bare loop makes that claim and `d0 + d1` does not, but with d1 fixed at 0 it becomes `d0`.
    """
    return [
        axis
        for axis, (size, was, loop) in enumerate(zip(shape, old.result_dims, new.result_dims, strict=True))
        if was is None and loop is not None and (size == DYNAMIC or size != loop_sizes[loop])
    ]


def reaches_every_element(op: Structured, position: int) -> bool:
    map = op.maps[position]
    return map.is_permutation or covers(map, op.operands[position].type.shape, op.known_loop_sizes)


def reaches_each_element_once_at_most(op: Structured, position: int) -> bool:
    map = op.maps[position]
    return map.is_permutation or is_injective(map, op.known_loop_sizes)
