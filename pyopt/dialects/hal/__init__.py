"""IREE's hal dialect, as far as a function's edges need it."""

from pyopt.dialects.hal import fences, tensors  # noqa: F401
from pyopt.dialects.hal.types import ATTRIBUTES, TYPES
from pyopt.ir.dialect import Dialect

DIALECT = Dialect(types=TYPES, attributes=ATTRIBUTES, execution="pyopt.interpreter.rules.hal", is_partial=True)
