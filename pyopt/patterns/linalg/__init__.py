"""Canonicalisations of linalg ops."""

from pyopt.dialects import tensor
from pyopt.dialects.linalg import Broadcast, Copy, Transpose
from pyopt.patterns.linalg import structured
from pyopt.rewrite.pattern import deferred

_PACK, _UNPACK = "linalg.pack", "linalg.unpack"
_READERS_OF_FILLS = (
    "tensor.concat",
    tensor.Extract,
    tensor.Pad,
    tensor.CollapseShape,
    tensor.ExpandShape,
    tensor.InsertSlice,
    Copy,
    Transpose,
    _PACK,
)

DIALECT_PATTERNS = [*structured.DIALECT_PATTERNS, deferred(f"{__name__}.packing:DIALECT_PATTERNS", _PACK, _UNPACK)]
# Upstream asks the ops for their patterns in the reverse of the order that it registered them.
STRUCTURED_PATTERNS = [
    deferred(f"{__name__}.movement:TRANSPOSE_PATTERNS", Transpose),
    *structured.GENERIC_PATTERNS,
    deferred(f"{__name__}.fill:FILL_PATTERNS", *_READERS_OF_FILLS),
    deferred(f"{__name__}.movement:COPY_PATTERNS", Copy),
    deferred(f"{__name__}.movement:BROADCAST_PATTERNS", Broadcast),
]
PATTERNS = [
    deferred(f"{__name__}.packing:UNPACK_PATTERNS", _UNPACK),
    deferred(f"{__name__}.packing:PACK_PATTERNS", _PACK),
    *STRUCTURED_PATTERNS,
    deferred(f"{__name__}.indices:loop_index_there_and_back", "arith.index_cast", "arith.index_castui"),
]
