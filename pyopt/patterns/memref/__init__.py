"""Canonicalisations of the memref dialect."""

from pyopt.patterns.memref.allocations import ALLOCATION_PATTERNS, COPY_PATTERNS
from pyopt.patterns.memref.metadata import METADATA_PATTERNS
from pyopt.patterns.memref.reshapes import COLLAPSE_SHAPE_PATTERNS, EXPAND_SHAPE_PATTERNS, dim_of_reshape
from pyopt.patterns.memref.scopes import SCOPE_PATTERNS
from pyopt.patterns.memref.views import SUBVIEW_PATTERNS, VIEW_PATTERNS

__all__ = ["PATTERNS"]

PATTERNS = [
    *ALLOCATION_PATTERNS,
    *SCOPE_PATTERNS,
    *COLLAPSE_SHAPE_PATTERNS,
    *COPY_PATTERNS,
    dim_of_reshape,
    *EXPAND_SHAPE_PATTERNS,
    *METADATA_PATTERNS,
    *SUBVIEW_PATTERNS,
    *VIEW_PATTERNS,
]
