"""Canonicalisations of linalg ops."""

from pyopt.patterns.linalg import packing, structured
from pyopt.patterns.linalg.fill import FILL_PATTERNS
from pyopt.patterns.linalg.indices import loop_index_there_and_back
from pyopt.patterns.linalg.movement import BROADCAST_PATTERNS, COPY_PATTERNS, TRANSPOSE_PATTERNS

DIALECT_PATTERNS = [*structured.DIALECT_PATTERNS, *packing.DIALECT_PATTERNS]
# Upstream asks the ops for their patterns in the reverse of the order that it registered them.
PATTERNS = [
    *packing.UNPACK_PATTERNS,
    *packing.PACK_PATTERNS,
    *TRANSPOSE_PATTERNS,
    *structured.GENERIC_PATTERNS,
    *FILL_PATTERNS,
    *COPY_PATTERNS,
    *BROADCAST_PATTERNS,
    loop_index_there_and_back,
]
