"""The memref dialect: buffers, views of them, and access to their elements."""

from pyopt.dialects import arith
from pyopt.dialects.memref.access import Copy, Load, Store
from pyopt.dialects.memref.allocation import Alloc, Alloca, Dealloc
from pyopt.dialects.memref.casts import Cast
from pyopt.dialects.memref.reshapes import CollapseShape, ExpandShape, is_collapsible
from pyopt.dialects.memref.sizes import Dim
from pyopt.dialects.memref.subview import SubView
from pyopt.ir.dialect import Dialect

__all__ = [
    "DIALECT",
    "Alloc",
    "Alloca",
    "Cast",
    "CollapseShape",
    "Copy",
    "Dealloc",
    "Dim",
    "ExpandShape",
    "Load",
    "Store",
    "SubView",
    "is_collapsible",
]

DIALECT = Dialect(materialize=arith.DIALECT.materialize)
