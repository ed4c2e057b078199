"""IREE's flow dialect, up to the forming of dispatches."""

from pyopt.dialects.flow.dispatches import DispatchRegion as DispatchRegion
from pyopt.dialects.flow.dispatches import DispatchWorkgroups as DispatchWorkgroups
from pyopt.dialects.flow.dispatches import Return as Return
from pyopt.dialects.flow.tensors import NamedParameter
from pyopt.ir.dialect import Dialect

DIALECT = Dialect(attributes=[NamedParameter], execution="pyopt.interpreter.rules.flow", is_partial=True)
