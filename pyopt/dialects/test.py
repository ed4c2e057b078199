"""Upstream's tests use made-up `test.*` ops, which pass through in generic form."""

from pyopt.ir import field
from pyopt.ir.core import Op
from pyopt.ir.dialect import Dialect
from pyopt.ir.traits import Trait

DIALECT = Dialect(allows_unknown_ops=True)


class ElementwiseMappable(Op, name="test.elementwise_mappable"):
    traits = Trait.ELEMENTWISE
    arguments, outcomes = field.operands(), field.results()
