"""The linalg dialect."""

from functools import partial
from importlib import import_module

from pyopt.dialects import arith
from pyopt.dialects.linalg import catalog
from pyopt.dialects.linalg.catalog import named_op
from pyopt.dialects.linalg.generic import ITERATOR_TYPE, Generic
from pyopt.dialects.linalg.indexed import Contraction, Convolution, Pooling, Windowed
from pyopt.dialects.linalg.map_reduce import Map, Reduce
from pyopt.dialects.linalg.matmul import BatchMatmul, BatchReduceMatmul, Contract, Matmul
from pyopt.dialects.linalg.movement import Broadcast, Transpose
from pyopt.dialects.linalg.named import ENUMERATIONS, Copy, Elementwise, Fill, Named, Pointwise
from pyopt.dialects.linalg.packing import Pack, UnPack
from pyopt.dialects.linalg.softmax import Softmax
from pyopt.dialects.linalg.structured import PARALLEL, REDUCTION, Index, Structured, Yield
from pyopt.ir.dialect import Dialect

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
    "Softmax",
    "Structured",
    "Transpose",
    "UnPack",
    "Windowed",
    "Yield",
    "named_op",
]

_RARE_OPS = {
    "winograd": ("winograd_filter_transform", "winograd_input_transform", "winograd_output_transform"),
    "legacy": (
        "elemwise_unary",
        "elemwise_binary",
        "matmul_transpose_a",
        "matmul_transpose_b",
        "batch_matmul_transpose_a",
        "batch_matmul_transpose_b",
    ),
}

DIALECT = Dialect(
    materialize=arith.materialize,
    enumerations=[ITERATOR_TYPE, *ENUMERATIONS],
    lazy_ops={
        **{f"linalg.{name}": partial(named_op, name) for name in catalog.NAMES},
        **{
            f"linalg.{name}": partial(import_module, f"{__name__}.{module}")
            for module, names in _RARE_OPS.items()
            for name in names
        },
    },
    general_canonicalizations="pyopt.patterns.linalg:DIALECT_PATTERNS",
    canonicalizations="pyopt.patterns.linalg:PATTERNS",
    execution="pyopt.interpreter.rules.linalg",
    is_complete=True,
)
