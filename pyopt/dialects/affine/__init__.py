"""The affine dialect. Its ops load on first use."""

from typing import TYPE_CHECKING

from pyopt.dialects import arith
from pyopt.interfaces.loops import follows_affine_rules
from pyopt.ir.dialect import Dialect, lazy_exports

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

_MODULES = [
    f"{__name__}.{name}"
    for name in ("validity", "operands", "arithmetic", "composition", "indexing", "loops", "accesses", "parallel")
]
"""Loaded on first use, each after those that it needs."""

if TYPE_CHECKING:
    from pyopt.dialects.affine.arithmetic import Apply, Extremum, MapOp, Max, Min
    from pyopt.dialects.affine.composition import (
        build_composed_apply,
        compose,
        composed_apply,
        composed_max,
        composed_min,
    )
    from pyopt.dialects.affine.operands import canonicalize_operands
    from pyopt.dialects.affine.validity import is_valid_dim, is_valid_symbol
else:
    __getattr__ = lazy_exports(globals(), _MODULES)

DIALECT = Dialect(
    materialize=arith.materialize,
    op_modules=_MODULES,
    canonicalizations="pyopt.patterns.affine:PATTERNS",
    execution="pyopt.interpreter.rules.affine",
    is_complete=True,
)
follows_affine_rules.throughout(DIALECT, True)
