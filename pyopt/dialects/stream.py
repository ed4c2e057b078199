"""Of IREE's stream dialect, only the attribute by which older exports name their weights."""

from pyopt.families.parameters import Parameter
from pyopt.ir.dialect import Dialect


class NamedParameter(Parameter, name="stream.parameter.named"): ...


DIALECT = Dialect(attributes=[NamedParameter], is_partial=True)
