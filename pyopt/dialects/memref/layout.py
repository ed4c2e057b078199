"""Where a memref's elements lie: an offset, and a stride for each axis. DYNAMIC stands for an unknown number."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from itertools import count

from pyopt.families.buffers import layout_of
from pyopt.ir.affine_expr import Add, AffineExpr, Binary, Const, Dim, Mul, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import simplify_expr, simplify_map
from pyopt.ir.attributes import Attribute, StridedLayout
from pyopt.ir.types import DYNAMIC, BufferType, MemRefType, Type
from pyopt.support.integers import signed


def times(a: int, b: int) -> int:
    return 0 if 0 in (a, b) else DYNAMIC if DYNAMIC in (a, b) else signed(a * b, 64)


def plus(a: int, b: int) -> int:
    return DYNAMIC if DYNAMIC in (a, b) else signed(a + b, 64)


def may_equal(a: int, b: int) -> bool:
    return a == b or DYNAMIC in (a, b)


def space_of(type: Type) -> Attribute | None:
    return type.space if isinstance(type, BufferType) else None


def symbol_count(type: Type) -> int:
    """How many numbers the layout leaves open."""
    layout = layout_of(type)
    if isinstance(layout, StridedLayout):
        return (layout.offset, *layout.strides).count(DYNAMIC)
    return layout.symbol_count if isinstance(layout, AffineMap) else 0


def relaid(type: Type, shape: Sequence[int], layout: Attribute | None) -> MemRefType:
    """A memref of the same elements, in the same space."""
    return MemRefType(shape, type.element, layout, space_of(type))


def is_strided(type: Type) -> bool:
    return _strided_form(type) is not None


def strided(type: Type) -> StridedLayout:
    """The strides and offset of a type that `is_strided`."""
    layout = _strided_form(type)
    assert layout is not None
    return layout


@cache
def _strided_form(type: Type) -> StridedLayout | None:
    if not isinstance(type, MemRefType):
        return None
    if isinstance(type.layout, AffineMap):
        return _strides_of_map(type.layout)
    if isinstance(type.layout, StridedLayout):
        return type.layout
    # The axes outside an empty one have no known stride.
    sizes = [size or DYNAMIC for size in type.shape]
    return StridedLayout([reduce(times, sizes[axis + 1 :], 1) for axis in range(type.rank)])


def _strides_of_map(map: AffineMap) -> StridedLayout | None:
    if len(map.results) != 1:
        return None
    # One coefficient for each axis, and then the offset.
    totals: list[AffineExpr] = [Const(0)] * (map.dim_count + 1)
    pending: list[tuple[AffineExpr, AffineExpr]] = [
        (simplify_expr(map.results[0], map.dim_count, map.symbol_count), Const(1))
    ]
    while pending:
        expr, factor = pending.pop()
        if isinstance(expr, Add):
            pending += (expr.lhs, factor), (expr.rhs, factor)
        elif isinstance(expr, Mul):
            pending.append((expr.lhs, factor * expr.rhs) if expr.lhs.dims else (expr.rhs, factor * expr.lhs))
        elif isinstance(expr, Binary):
            return None
        elif isinstance(expr, Dim):
            totals[expr.position] += factor
        else:
            totals[-1] += expr * factor
    *strides, offset = [total.value if isinstance(total, Const) else DYNAMIC for total in totals]
    return StridedLayout(strides, offset)


def canonical(type: Type) -> MemRefType:
    """One spelling for the strided types that state the same: no layout if it is row-major, or else a map."""
    layout, plain = strided(type), relaid(type, type.shape, None)
    if not layout_of(type) or (layout is strided(plain)):
        return plain
    symbols = map(Symbol, count())
    offset, *strides = [next(symbols) if n == DYNAMIC else Const(n) for n in (layout.offset, *layout.strides)]
    position = sum([Dim(axis) * stride for axis, stride in enumerate(strides)], start=offset)
    map_ = AffineMap(type.rank, [position], (layout.offset, *layout.strides).count(DYNAMIC))
    return relaid(type, type.shape, simplify_map(map_))
