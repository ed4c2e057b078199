"""Which subscripts a tile can keep as they are, on a slice of their operand."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from functools import cache

from pyopt.ir.affine_expr import Add, AffineExpr, CeilDiv, Const, Dim, FloorDiv, Mul, Symbol
from pyopt.ir.affine_simplify import simplify_expr


class Reach(Enum):
    """What a tile takes of an operand's axis."""

    ALL = auto()
    """The subscript is the same in every tile."""
    RANGE = auto()
    """From `f(offset) - f(0)`, the `f(size - 1) + 1` positions that the tile's own loops reach."""
    SCATTERED = auto()
    """No slice gives the same elements under the same subscript, as when a tile of `i floordiv 2` starts at 3."""


def at_origin(subscript: AffineExpr) -> AffineExpr:
    return subscript.rebuild(lambda part: Const(0) if isinstance(part, Dim) else None)


def _never_falls(subscript: AffineExpr) -> bool:
    match subscript:
        case Dim() | Const():
            return True
        case Add(a, b):
            return _never_falls(a) and _never_falls(b)
        case Mul(a, Const(number)) | FloorDiv(a, Const(number)) | CeilDiv(a, Const(number)):
            return number > 0 and _never_falls(a)
    return False


@cache
def _reach(subscript: AffineExpr, alignments: tuple[int, ...]) -> Reach:
    count = len(alignments)
    offsets = [Symbol(loop) * multiple for loop, multiple in enumerate(alignments)]
    in_tile = subscript.substitute([Dim(loop) + offset for loop, offset in enumerate(offsets)])
    moved = simplify_expr(in_tile - subscript, count, count)
    if subscript.dims and not moved.dims and _never_falls(subscript):
        return Reach.RANGE
    return Reach.ALL if moved is Const(0) else Reach.SCATTERED


def reach(subscript: AffineExpr, alignments: Sequence[int]) -> Reach:
    """`alignments` holds, for each loop, a number that divides the offset of every tile."""
    return Reach.RANGE if isinstance(subscript, Dim) else _reach(subscript, tuple(alignments))
