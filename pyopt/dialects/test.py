"""Upstream's tests use made-up `test.*` ops, which pass through in generic form."""

from pyopt.ir import field
from pyopt.ir.core import Op
from pyopt.ir.dialect import Dialect
from pyopt.ir.traits import Trait

DIALECT = Dialect(allows_unknown_ops=True)


class ElementwiseMappable(Op, name="test.elementwise_mappable"):
    traits = Trait.ELEMENTWISE
    arguments, outcomes = field.operands(), field.results()


class WithoutDestination(Op, name="test.tiling_no_dps_op"):
    """Claims to be tileable, and then refuses."""

    traits = Trait.PURE
    arguments, outcomes = field.operands(), field.results()
