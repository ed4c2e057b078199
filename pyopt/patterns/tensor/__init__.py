"""Canonicalisations of the tensor dialect."""

from pyopt.patterns.tensor.casts import CONCAT_PATTERNS, absorb_operand_casts, bitcast_of_bitcast, cast_of_cast
from pyopt.patterns.tensor.extracts import EXTRACT_PATTERNS
from pyopt.patterns.tensor.pads import PAD_PATTERNS
from pyopt.patterns.tensor.reshapes import COLLAPSE_SHAPE_PATTERNS, EXPAND_SHAPE_PATTERNS
from pyopt.patterns.tensor.sizes import DIM_PATTERNS, EMPTY_PATTERNS, GENERATE_PATTERNS
from pyopt.patterns.tensor.slices import EXTRACT_SLICE_PATTERNS, INSERT_SLICE_PATTERNS, cast_of_slice

__all__ = [
    "COLLAPSE_SHAPE_PATTERNS",
    "DIALECT_PATTERNS",
    "DIM_PATTERNS",
    "EMPTY_PATTERNS",
    "EXPAND_SHAPE_PATTERNS",
    "PATTERNS",
]

DIALECT_PATTERNS = [absorb_operand_casts]
PATTERNS = [
    bitcast_of_bitcast,
    cast_of_cast,
    cast_of_slice,
    *COLLAPSE_SHAPE_PATTERNS,
    *CONCAT_PATTERNS,
    *DIM_PATTERNS,
    *EMPTY_PATTERNS,
    *EXPAND_SHAPE_PATTERNS,
    *EXTRACT_PATTERNS,
    *EXTRACT_SLICE_PATTERNS,
    *GENERATE_PATTERNS,
    *INSERT_SLICE_PATTERNS,
    *PAD_PATTERNS,
]
