"""Takes positions in a slice or subview to the tensor or buffer that it is a part of."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import affine
from pyopt.families.slicing import Window, without_axes
from pyopt.ir.affine_expr import Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed
from pyopt.rewrite.builder import Builder


def indices_in_source(window: Window, dropped: Sequence[int], indices: Sequence[Mixed], b: Builder) -> list[Value]:
    """offset + index * stride, where the index along a dropped axis is 0."""
    steps = dict(zip(without_axes(range(len(window.offsets)), dropped), indices, strict=True))
    return [
        b.index(affine.composed_apply(b, Symbol(0) + Symbol(1) * Symbol(2), [offset, steps.get(axis, 0), stride]))
        for axis, (offset, stride) in enumerate(zip(window.offsets, window.strides, strict=True))
    ]


def map_in_source(map: AffineMap, dropped: Sequence[int]) -> AffineMap:
    """A map of the axes that a window keeps, as one of all its axes."""
    rank = map.dim_count + len(dropped)
    return map.compose(AffineMap.projection(rank, without_axes(range(rank), dropped)))
