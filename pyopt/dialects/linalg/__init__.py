"""The linalg dialect."""

from pyopt.dialects import arith
from pyopt.dialects.linalg.generic import ITERATOR_TYPE, Generic
from pyopt.dialects.linalg.structured import PARALLEL, REDUCTION, Index, Structured, Yield
from pyopt.ir.dialect import Dialect

__all__ = ["DIALECT", "PARALLEL", "REDUCTION", "Generic", "Index", "Structured", "Yield"]

DIALECT = Dialect(materialize=arith.materialize, enumerations=[ITERATOR_TYPE])
