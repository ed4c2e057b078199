"""The affine dialect. Loops, accesses and index ops load on first use; import them from their modules."""

from functools import partial
from importlib import import_module

from pyopt.dialects import arith
from pyopt.dialects.affine.arithmetic import Apply, Extremum, MapOp, Max, Min
from pyopt.dialects.affine.composition import build_composed_apply, compose, composed_apply, composed_max, composed_min
from pyopt.dialects.affine.operands import canonicalize_operands
from pyopt.dialects.affine.validity import is_valid_dim, is_valid_symbol
from pyopt.ir.dialect import Dialect

__all__ = [
    "DIALECT",
    "Apply",
    "Extremum",
    "MapOp",
    "Max",
    "Min",
    "build_composed_apply",
    "canonicalize_operands",
    "compose",
    "composed_apply",
    "composed_max",
    "composed_min",
    "is_valid_dim",
    "is_valid_symbol",
]

_LAZY_OPS = {
    "accesses": ("load", "store", "vector_load", "vector_store", "prefetch", "dma_start", "dma_wait"),
    "indexing": ("delinearize_index", "linearize_index"),
    "loops": ("for", "if", "yield"),
    "parallel": ("parallel",),
}

DIALECT = Dialect(
    materialize=arith.materialize,
    lazy_ops={
        f"affine.{name}": partial(import_module, f"{__name__}.{module}")
        for module, names in _LAZY_OPS.items()
        for name in names
    },
    canonicalizations="pyopt.patterns.affine:PATTERNS",
    execution="pyopt.interpreter.rules.affine",
    is_complete=True,
)
