"""Proves bounds that relate the sizes of tensors to each other and to index values."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.extents import Extent, origin_of
from pyopt.dialects import affine, tensor
from pyopt.ir.affine_expr import AffineExpr, Const, Symbol
from pyopt.ir.core import Value


class SizeBounds(Bounds):
    """Bounds in which an axis is a symbol too, the same one as a `tensor.dim` of it."""

    def __init__(self) -> None:
        super().__init__()
        self._origins: dict[Extent, Symbol] = {}

    def of(self, item: Extent) -> AffineExpr:
        origin = _origin_behind_slices(item)
        if isinstance(origin, int):
            return Const(origin)
        if origin not in self._origins:
            self._origins[origin] = Symbol(len(self._origins))
            if isinstance(origin, tuple):
                self.assume(Const(0), self._origins[origin])
        return self._origins[origin]

    @property
    def symbol_count(self) -> int:
        return len(self._origins)

    def defined(self, item: Extent) -> AffineExpr:
        """Like `of`, having learnt what its definition says."""
        if not isinstance(origin := _origin_behind_slices(item), tuple):
            self.assume_definitions([origin])
        return self.of(origin)


def is_positive(size: Extent) -> bool:
    """Whether it surely is, as the size of a tile inside its loop."""
    bounds, origin = SizeBounds(), _origin_behind_slices(size)
    terms = [bounds.defined(origin)]
    if isinstance(origin, Value) and isinstance(minimum := origin.producer, affine.Min):
        terms = bounds.results(minimum.map, minimum.operands)
    return all(bounds.proves(Const(1), term) for term in terms)


def _origin_behind_slices(extent: Extent) -> Extent:
    extent = origin_of(extent)
    if isinstance(extent, tuple) and isinstance(slice := extent[0].producer, tensor.ExtractSlice):
        return _origin_behind_slices(slice.part_sizes[extent[1]])
    return extent
