"""The memref dialect: buffers, views of them, and access to their elements."""

from pyopt.dialects import arith
from pyopt.dialects.memref.access import Copy, Load, Store
from pyopt.dialects.memref.allocation import Alloc, Alloca, Allocation, Dealloc, Realloc
from pyopt.dialects.memref.atomics import AtomicRMW, GenericAtomicRMW
from pyopt.dialects.memref.casts import Cast, MemorySpaceCast, before_cast, can_cast, cast_to
from pyopt.dialects.memref.dma import DmaStart, DmaWait
from pyopt.dialects.memref.globals import GetGlobal, Global
from pyopt.dialects.memref.hints import AssumeAlignment, DistinctObjects, Prefetch
from pyopt.dialects.memref.metadata import ExtractAlignedPointer, ExtractStridedMetadata, ReinterpretCast
from pyopt.dialects.memref.reshapes import CollapseShape, ExpandShape, Reshape, is_collapsible
from pyopt.dialects.memref.scope import AllocaScope
from pyopt.dialects.memref.sizes import Dim, Rank
from pyopt.dialects.memref.subview import SubView
from pyopt.dialects.memref.views import Transpose, View
from pyopt.ir.dialect import Dialect

__all__ = [
    "DIALECT",
    "Alloc",
    "Alloca",
    "AllocaScope",
    "Allocation",
    "AssumeAlignment",
    "AtomicRMW",
    "Cast",
    "CollapseShape",
    "Copy",
    "Dealloc",
    "Dim",
    "DistinctObjects",
    "DmaStart",
    "DmaWait",
    "ExpandShape",
    "ExtractAlignedPointer",
    "ExtractStridedMetadata",
    "GenericAtomicRMW",
    "GetGlobal",
    "Global",
    "Load",
    "MemorySpaceCast",
    "Prefetch",
    "Rank",
    "Realloc",
    "ReinterpretCast",
    "Reshape",
    "Store",
    "SubView",
    "Transpose",
    "View",
    "before_cast",
    "can_cast",
    "cast_to",
    "is_collapsible",
]

DIALECT = Dialect(
    materialize=arith.DIALECT.materialize,
    canonicalizations="pyopt.patterns.memref:PATTERNS",
    execution="pyopt.interpreter.rules.memref",
    is_complete=True,
)
