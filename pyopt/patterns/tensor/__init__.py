"""Canonicalisations of the tensor dialect."""

from pyopt.dialects.tensor import (
    Bitcast,
    Cast,
    CollapseShape,
    Dim,
    Empty,
    ExpandShape,
    Extract,
    ExtractSlice,
    Generate,
    Pad,
    SliceInsertion,
)
from pyopt.interfaces.results import DestinationStyle
from pyopt.rewrite.pattern import deferred

DIALECT_PATTERNS = [deferred(f"{__name__}.casts:absorb_operand_casts", DestinationStyle)]
COLLAPSE_SHAPE_PATTERNS = [deferred(f"{__name__}.reshapes:COLLAPSE_SHAPE_PATTERNS", CollapseShape)]
DIM_PATTERNS = [deferred(f"{__name__}.sizes:DIM_PATTERNS", Dim)]
EMPTY_PATTERNS = [deferred(f"{__name__}.sizes:EMPTY_PATTERNS", Cast, Dim, Empty)]
EXPAND_SHAPE_PATTERNS = [deferred(f"{__name__}.reshapes:EXPAND_SHAPE_PATTERNS", ExpandShape)]
PATTERNS = [
    deferred(f"{__name__}.casts:bitcast_of_bitcast", Bitcast),
    deferred(f"{__name__}.casts:cast_of_cast", Cast),
    deferred(f"{__name__}.slices:cast_of_slice", Cast),
    *COLLAPSE_SHAPE_PATTERNS,
    deferred(f"{__name__}.casts:CONCAT_PATTERNS", "tensor.concat"),
    *DIM_PATTERNS,
    *EMPTY_PATTERNS,
    *EXPAND_SHAPE_PATTERNS,
    deferred(f"{__name__}.extracts:EXTRACT_PATTERNS", Extract),
    deferred(f"{__name__}.slices:EXTRACT_SLICE_PATTERNS", ExtractSlice),
    deferred(f"{__name__}.sizes:GENERATE_PATTERNS", Generate),
    deferred(f"{__name__}.slices:INSERT_SLICE_PATTERNS", SliceInsertion),
    deferred(f"{__name__}.pads:PAD_PATTERNS", Pad),
]
