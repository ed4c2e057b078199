"""The types of handles. Each handle stands for a list: of payload ops, of payload values, or of attributes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, TypeAlias

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, IntegerAttr, TypeAttr
from pyopt.ir.constraints import Constraint, instance
from pyopt.ir.core import Op, Value
from pyopt.ir.interned import Speller
from pyopt.ir.parametrized import DialectAttribute, DialectType
from pyopt.ir.types import IntegerType, Type
from pyopt.schedules.failures import spell
from pyopt.support.diagnostics import Error, Place
from pyopt.syntax.grammar import Grammar

Entity: TypeAlias = Op | Value | Attribute
Results: TypeAlias = Sequence[Sequence[Entity]]
"""One list for each result of a transform op."""


class HandleType(DialectType):
    holds: ClassVar[type[Entity]]
    noun: ClassVar[str]

    def check(self, entity: Any, place: Place | None) -> None:
        """Raise an Error at `place` if a handle of this type cannot hold the entity."""


class OpHandleType(HandleType):
    holds = Op
    noun = "operation handle"


class ValueHandleType(HandleType):
    holds = Value
    noun = "value handle"


class ParamType(HandleType):
    holds = Attribute
    noun = "parameter"


class AnyOp(OpHandleType, name="transform.any_op"): ...


class AnyValue(ValueHandleType, name="transform.any_value"): ...


class AnyParam(ParamType, name="transform.any_param"): ...


class NamedOp(OpHandleType, name="transform.op"):
    op_name: str

    def check(self, op: Op, place: Place | None) -> None:
        if op.name != self.op_name:
            error = Error(
                f"incompatible payload operation name expected {self.op_name} vs {op.name} -> {spell(op)}", place
            )
            raise error.note("payload operation", op.place())


class IntegerParam(ParamType, name="transform.param"):
    integer_type: Type

    def verify(self) -> None:
        if not isinstance(self.integer_type, IntegerType) or self.integer_type.width > 64:
            raise ValueError("only supports integer types with width <=64")

    def check(self, attribute: Attribute, place: Place | None) -> None:
        if not isinstance(attribute, IntegerAttr):
            raise Error(f"expected parameter to be an integer attribute, got {attribute}", place)
        if attribute.type is not self.integer_type:
            raise Error(
                f"expected the type of the parameter attribute ('{attribute.type}') to match the parameter type "
                f"('{self.integer_type}')",
                place,
            )


class AffineMapParam(ParamType, name="transform.affine_map"):
    def check(self, attribute: Attribute, place: Place | None) -> None:
        if not isinstance(attribute, AffineMap):
            raise Error(f"expected affine map attribute, got {attribute}", place)


class TypeParam(ParamType, name="transform.type"):
    def check(self, attribute: Attribute, place: Place | None) -> None:
        if not isinstance(attribute, TypeAttr):
            raise Error(f"expected type attribute, got {attribute}", place)


class ParamOperand(DialectAttribute, name="transform.param_operand"):
    """Stands, among a pass's options, for one of the op's parameters."""

    syntax = Grammar("transform.lark").rule("param_operand_parameters")
    index: IntegerAttr

    def verify(self) -> None:
        if not isinstance(self.index, IntegerAttr):
            raise ValueError("expected an integer for 'index'")

    def write(self, p: Speller) -> str:
        return f"<index = {p.attribute(self.index)}>"


ATTRIBUTES = (ParamOperand,)
TYPES = AnyOp, NamedOp, AnyValue, AnyParam, IntegerParam, AffineMapParam, TypeParam

AN_OP_HANDLE = instance("TransformHandleTypeInterface instance", OpHandleType)
A_VALUE_HANDLE = instance("TransformValueHandleTypeInterface instance", ValueHandleType)
A_PARAM = instance("TransformParamTypeInterface instance", ParamType)
ANY_HANDLE = instance("any transform handle or parameter", HandleType)
OP_HANDLE_OR_PARAM = instance("transform any param type or any handle type", OpHandleType, ParamType)
OP_OR_VALUE_HANDLE = instance("any transform handle", OpHandleType, ValueHandleType)


def op_handle_to(name: str) -> Constraint:
    """Allows `!transform.op<"name">` alone."""
    return Constraint(f"Transform IR handle to {name} operations", lambda type: type is NamedOp(name))


def are_alike(a: Type, b: Type) -> bool:
    """Whether both are handles to ops, both to values, or both parameters."""
    return isinstance(a, HandleType) and isinstance(b, HandleType) and a.holds is b.holds
