"""Proves that two sizes are equal at run time, where their spelling shows it."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, as_mixed, constant_int, merge_mixed
from pyopt.ir.types import DYNAMIC

Extent = Mixed | tuple[Value, int]
"""A size, or a tensor and one of its axes."""


def same_extent(first: Extent, second: Extent) -> bool:
    """Whether the sizes are provably equal. Where this is False they may still be."""
    return origin_of(first) == origin_of(second)


def origin_of(extent: Extent) -> Extent:
    """The earliest spelling of the same size."""
    while (earlier := _step_back(extent)) is not None:
        extent = earlier
    return as_mixed(extent) if isinstance(extent, Value) else extent


def _step_back(extent: Extent) -> Extent | None:
    if isinstance(extent, tuple):
        shaped, axis = extent
        if shaped.type.shape[axis] != DYNAMIC:
            return shaped.type.shape[axis]
        if isinstance(shaped.producer, tensor.Empty):
            return merge_mixed(shaped.type.shape, shaped.producer.operands)[axis]
        if isinstance(shaped.producer, DestinationStyle):
            return shaped.producer.inits[shaped.producer.results.index(shaped)], axis
    elif isinstance(extent, Value) and isinstance(dim := extent.producer, tensor.Dim):
        index = constant_int(dim.index)
        if index is not None and 0 <= index < len(dim.source.type.shape):
            return dim.source, index
    return None
