"""The linalg dialect."""

from functools import partial
from typing import TYPE_CHECKING

from pyopt.dialects import arith
from pyopt.dialects.linalg import catalog
from pyopt.dialects.linalg.catalog import named_op
from pyopt.dialects.linalg.generic import ITERATOR_TYPE, Generic
from pyopt.dialects.linalg.indexed import Contraction, Convolution, Pooling, SlidingWindow
from pyopt.dialects.linalg.movement import Broadcast, Transpose
from pyopt.dialects.linalg.named import ENUMERATIONS, Copy, Elementwise, Fill, Named, Pointwise
from pyopt.dialects.linalg.structured import PARALLEL, REDUCTION, Index, Structured, Yield
from pyopt.interfaces.results import is_tensor_computation
from pyopt.ir.dialect import Dialect, lazy_exports

__all__ = [
    "DIALECT",
    "PARALLEL",
    "REDUCTION",
    "BatchMatmul",
    "BatchReduceMatmul",
    "Broadcast",
    "Contract",
    "Contraction",
    "Convolution",
    "Copy",
    "Elementwise",
    "Fill",
    "Generic",
    "Index",
    "Map",
    "Matmul",
    "Named",
    "Pack",
    "Pointwise",
    "Pooling",
    "Reduce",
    "SlidingWindow",
    "Softmax",
    "Structured",
    "Transpose",
    "UnPack",
    "Yield",
    "named_op",
]

_MODULES = [
    f"{__name__}.{name}" for name in ("matmul", "map_reduce", "packing", "softmax", "legacy", "winograd", "scaled")
]
"""Loaded on first use, the commonest first."""

if TYPE_CHECKING:
    from pyopt.dialects.linalg.map_reduce import Map, Reduce
    from pyopt.dialects.linalg.matmul import BatchMatmul, BatchReduceMatmul, Contract, Matmul
    from pyopt.dialects.linalg.packing import Pack, UnPack
    from pyopt.dialects.linalg.softmax import Softmax
else:
    __getattr__ = lazy_exports(globals(), _MODULES)

DIALECT = Dialect(
    materialize=arith.materialize,
    enumerations=[ITERATOR_TYPE, *ENUMERATIONS],
    lazy_ops={f"linalg.{name}": partial(named_op, name) for name in catalog.NAMES},
    op_modules=_MODULES,
    general_canonicalizations="pyopt.patterns.linalg:DIALECT_PATTERNS",
    canonicalizations="pyopt.patterns.linalg:PATTERNS",
    execution="pyopt.interpreter.rules.linalg",
    is_complete=True,
)
is_tensor_computation.throughout(DIALECT, True)
