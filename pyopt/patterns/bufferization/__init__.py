"""Canonicalisations of the bufferization dialect."""

from pyopt.patterns.bufferization.conversions import ALLOC_TENSOR_PATTERNS, TO_BUFFER_PATTERNS, dim_of_to_tensor
from pyopt.patterns.bufferization.ownership import DEALLOC_PATTERNS, needless_clone

__all__ = ["PATTERNS"]

PATTERNS = [*ALLOC_TENSOR_PATTERNS, needless_clone, *DEALLOC_PATTERNS, *TO_BUFFER_PATTERNS, dim_of_to_tensor]
