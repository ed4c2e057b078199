"""Buffers that live as long as the program."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from pyopt.dialects.memref.common import GRAMMAR, alignment_field
from pyopt.interfaces.memory import constant_data
from pyopt.ir import field
from pyopt.ir.attributes import UNIT, Attribute, TypeAttr
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Op
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.traits import Trait
from pyopt.ir.types import MemRefType, RankedTensorType, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

_A_STATIC_MEMREF = Constraint(
    "statically shaped memref of any type values", lambda type: isinstance(type, MemRefType) and type.is_static
)


@GRAMMAR.action
def missing_name(p: Parser) -> NoReturn:
    raise p.op_error("expected valid '@'-identifier for symbol name")


@GRAMMAR.action
def global_type(p: Parser, type: Type) -> Type:
    if not _A_STATIC_MEMREF.accepts(type):
        raise p.op_error(f"type should be static shaped memref, but got '{type}'")
    p.implied_type = RankedTensorType(type.shape, type.element)
    return type


@GRAMMAR.action
def uninitialized(p: Parser) -> Attribute:
    return UNIT


@GRAMMAR.action
def initial_value(p: Parser, value: Attribute) -> Attribute:
    if not isinstance(value, ElementsAttr):
        raise p.op_error("initial value should be a unit or elements attribute")
    return value


@GRAMMAR.action
def global_contents(p: Parser, type: Type, value: Attribute | None) -> tuple[Type, Attribute | None]:
    p.implied_type = None
    return type, value


class Global(CustomOp, name="memref.global"):
    syntax = GRAMMAR.rule("global_op")
    format = "{ $sym_visibility}{ $constant} $sym_name : $contents(type, initial_value) $attributes"
    sym_name, sym_visibility = field.symbol_name(), field.optional(field.string())
    type = field.attribute(
        TypeAttr, where=lambda type: isinstance(type.value, MemRefType), description="memref type attribute"
    )
    initial_value = field.optional_attribute(Attribute)
    """Absent for a buffer defined elsewhere, and unit for one that starts uninitialised."""
    constant, alignment = field.flag(), alignment_field()

    def write_contents(self, p: Printer) -> str:
        type, value = p.type(self.type.value), self.initial_value
        if value is None:
            return type
        return f"{type} = {value.spell_untyped(p) if isinstance(value, ElementsAttr) else 'uninitialized'}"

    def verify_types(self) -> None:
        type, value = self.type.value, self.initial_value
        if not type.is_static:
            raise self.error(f"type should be static shaped memref, but got '{type}'")
        if value is None or value is UNIT:
            return
        if not isinstance(value, ElementsAttr):
            raise self.error(f"initial value should be a unit or elements attribute, but got {value}")
        if value.type.element is not type.element:
            raise self.error(
                f"initial value element expected to be of type '{type.element}', but was of type '{value.type.element}'"
            )
        if value.type.shape != type.shape:
            wanted, found = (", ".join(map(str, shape)) for shape in (type.shape, value.type.shape))
            raise self.error(f"initial value shape expected to be {wanted} but was {found}")


class GetGlobal(CustomOp, name="memref.get_global"):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("get_global_op")
    format = "$symbol : $type(memref) $attributes"
    memref = field.result(_A_STATIC_MEMREF)
    symbol = field.symbol("name")

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        definition, name = lookup(self.symbol), self.symbol.path[0]
        if not isinstance(definition, Global):
            raise self.error(f"'{name}' does not reference a valid global memref")
        if definition.type.value is not self.memref.type:
            raise self.error(
                f"result type '{self.memref.type}' does not match type '{definition.type.value}' "
                f"of the global memref @{name}"
            )


@constant_data.of(GetGlobal)
def _initial_value(op: GetGlobal) -> Attribute | None:
    definition = SymbolTables().lookup(op, op.attributes["name"])
    return definition.initial_value if isinstance(definition, Global) and "constant" in definition.attributes else None
