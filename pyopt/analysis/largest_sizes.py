"""The most that a dynamic size can be, as far as the ops that make the tensor tell."""

from __future__ import annotations

from pyopt.analysis.bounds import constant_bounds
from pyopt.analysis.extents import Extent, origin_of
from pyopt.dialects import tensor


def largest_extent(extent: Extent) -> int | None:
    """None where no bound is known."""
    extent = origin_of(extent)
    if not isinstance(extent, tuple):
        return constant_bounds(extent)[1]
    shaped, axis = extent
    match shaped.producer:
        case tensor.ExtractSlice(part_sizes=sizes):
            return largest_extent(sizes[axis])
        case tensor.Cast(source=source) if source.type.has_rank:
            return largest_extent((source, axis))
        case tensor.Pad(source=source, mixed_low=low, mixed_high=high):
            terms = [largest_extent(term) for term in ((source, axis), low[axis], high[axis])]
            return None if None in terms else sum(filter(None, terms))
    return None
