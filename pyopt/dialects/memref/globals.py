"""Buffers that live as long as the program."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from pyopt.dialects.memref.common import GRAMMAR, alignment_field
from pyopt.interfaces.memory import constant_data
from pyopt.ir import field
from pyopt.ir.attributes import UNIT, Attribute, Attributes, StringAttr, SymbolRef, TypeAttr
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Op
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.traits import Trait
from pyopt.ir.types import MemRefType, RankedTensorType, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token, merged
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
def global_contents(p: Parser, type: Type, value: Attribute | None) -> Attributes:
    p.implied_type = None
    return merged(None, type=TypeAttr(type), initial_value=value)


class Global(CustomOp, name="memref.global"):
    syntax = GRAMMAR.rule("global_op")
    sym_name = field.attribute(StringAttr, description="string attribute")
    sym_visibility = field.optional_attribute(StringAttr, description="string attribute")
    type = field.attribute(
        TypeAttr, where=lambda type: isinstance(type.value, MemRefType), description="memref type attribute"
    )
    initial_value = field.optional_attribute(Attribute)
    """Absent for a buffer defined elsewhere, and unit for one that starts uninitialised."""
    constant, alignment = field.flag(), alignment_field()

    @classmethod
    def read(
        cls,
        p: Parser,
        visibility: str | None,
        constant: list[Token] | None,
        name: str,
        contents: Attributes,
        attributes: Attributes | None,
    ) -> Op:
        attributes = merged(
            attributes,
            sym_visibility=None if visibility is None else StringAttr(visibility),
            constant=UNIT if constant else None,
            sym_name=StringAttr(name),
            **contents,
        )
        return p.create(cls, (), (), attributes)

    def write(self, p: Printer) -> str:
        visibility, value = self.sym_visibility, self.initial_value
        text = f" {p.attribute(visibility)}" if visibility else ""
        text += f"{' constant' * self.constant} {p.symbol(self.sym_name.value)} : {p.type(self.type.value)}"
        if value is not None:
            text += f" = {value.spell_untyped(p) if isinstance(value, ElementsAttr) else 'uninitialized'}"
        return text + p.attributes(self, "sym_name", "sym_visibility", "type", "initial_value", "constant")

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
    memref = field.result(_A_STATIC_MEMREF)
    symbol = field.attribute(
        SymbolRef, "name", where=lambda symbol: len(symbol.path) == 1, description="flat symbol reference attribute"
    )

    @classmethod
    def read(cls, p: Parser, name: str, type: Type, attributes: Attributes | None) -> Op:
        return p.create(cls, (), [type], merged(attributes, name=SymbolRef(name)))

    def write(self, p: Printer) -> str:
        return f" {p.attribute(self.symbol)} : {p.type(self.memref.type)}{p.attributes(self, 'name')}"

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
