"""Arithmetic on `index`, whose width is the target's. A constant folds only if 32 and 64 bits agree on it."""

from pyopt.dialects.index.arithmetic import Associative, Sub
from pyopt.dialects.index.compare import Cmp
from pyopt.dialects.index.constants import Constant, materialize
from pyopt.ir.dialect import Dialect

__all__ = ["DIALECT", "Associative", "Cmp", "Constant", "Sub"]

DIALECT = Dialect(
    materialize=materialize,
    canonicalizations="pyopt.patterns.index:PATTERNS",
    execution="pyopt.interpreter.rules.index",
)
