"""IREE's util dialect: functions, globals, and hints to the optimizer."""

from pyopt.dialects.util.functions import Call as Call
from pyopt.dialects.util.functions import Func as Func
from pyopt.dialects.util.functions import Initializer as Initializer
from pyopt.dialects.util.functions import Return as Return
from pyopt.dialects.util.globals import BytePattern, Pointer, Uninitialized
from pyopt.dialects.util.hints import Assumption
from pyopt.ir.dialect import Dialect

DIALECT = Dialect(
    types=[Pointer],
    attributes=[Assumption, BytePattern, Uninitialized],
    execution="pyopt.interpreter.rules.util",
    is_partial=True,
)
