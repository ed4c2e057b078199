"""Globals, which hold a model's weights and state."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.dialects.func import Function
from pyopt.dialects.util.functions import GRAMMAR
from pyopt.families.properties import HasProperties
from pyopt.interfaces.constants import constant_value, is_constant
from pyopt.ir import field
from pyopt.ir.attributes import UNIT, Attribute, Attributes, StringAttr, TypeAttr
from pyopt.ir.constraints import instance
from pyopt.ir.core import Effects, Op
from pyopt.ir.parametrized import DialectType, TypedDialectAttribute
from pyopt.ir.symbols import find_symbol, visibility
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import Type, shapes_compatible
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, merged
from pyopt.syntax.printer import Printer


class Pointer(DialectType, name="util.ptr"):
    target: Type


class Uninitialized(TypedDialectAttribute, name="util.uninitialized"): ...


class BytePattern(TypedDialectAttribute, name="util.byte_pattern"):
    """A tensor whose every byte is this one."""

    byte: int


def _fits(first: Type, second: Type) -> bool:
    return first.element is second.element and shapes_compatible(first, second)


class Global(HasProperties, name="util.global"):
    syntax = GRAMMAR.rule("global_op")
    property_names = ("inlining_policy",)
    sym_name, sym_visibility = field.symbol_name(), field.optional(field.string())
    type = field.attribute(TypeAttr, description="any type attribute")
    is_mutable, initial_value = field.flag(), field.optional_attribute(Attribute)
    inlining_policy = field.optional_attribute(Attribute)

    @classmethod
    def read(
        cls,
        p: Parser,
        visibility: StringAttr | None,
        mutable: object,
        name: str,
        properties: Any,
        attributes: Attributes | None,
        type: Type | None,
        value: Attribute | None,
    ) -> Op:
        type = type or (value.value_type if value else None)
        if type is None:
            raise p.op_error("expected a type, or an initial value that has one")
        attributes = merged(
            attributes,
            sym_visibility=visibility,
            is_mutable=UNIT if mutable else None,
            sym_name=StringAttr(name),
            inlining_policy=cls.read_properties(p, properties),
            type=TypeAttr(type),
            initial_value=value,
        )
        return p.create(cls, (), (), attributes)

    def write(self, p: Printer) -> str:
        text = f" {visibility(self)}{' mutable' if self.is_mutable else ''} {p.symbol(self.sym_name.value)}"
        text += f" <{self.write_properties(p)}>" if self.inlining_policy else ""
        text += p.attributes(self, *self.inherent)
        value = self.initial_value
        if value is None or value.value_type is not self.type.value:
            text += f" : {p.type(self.type.value)}"
        return f"{text} = {p.attribute(value)}" if value else text

    @property
    def fitting_value(self) -> Attribute | None:
        """The initial value, unless it has another type than the global, which IREE's verifier allows."""
        found = self.initial_value.value_type if self.initial_value else None
        return self.initial_value if found is None or _fits(found, self.type.value) else None


class Access(CustomOp):
    symbol = field.symbol("global")

    @property
    def definition(self) -> Global | None:
        found = find_symbol(self, self.symbol)
        return found if isinstance(found, Global) else None

    @property
    def is_in_entry_point(self) -> bool:
        return any(isinstance(op, Function) and visibility(op) == "public" for op in self.ancestors())

    @property
    def accessed_type(self) -> Type:
        raise NotImplementedError

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        found = lookup(self.symbol)
        if not isinstance(found, Global):
            raise self.error(f"undefined global: {self.symbol}")
        if not _fits(found.type.value, self.accessed_type):
            raise self.error(
                f"global type mismatch; global {self.symbol} is '{found.type.value}' "
                f"but access is '{self.accessed_type}'"
            )
        self.verify_mutability(found)

    def verify_mutability(self, definition: Global) -> None:
        if "is_immutable" in self.attributes and definition.is_mutable:
            raise self.error(f"is marked immutable but the global {self.symbol} is mutable")


class Load(Access, name="util.global.load"):
    syntax = GRAMMAR.rule("load_op")
    format = "{ $is_immutable} $symbol $attributes : $type(loaded)"
    is_immutable, loaded = field.flag(keyword="immutable"), field.result()

    @property
    def accessed_type(self) -> Type:
        return self.loaded.type

    @property
    def is_settled(self) -> bool:
        """Whether the global has its last value whenever this op runs.

        Initializers may store to an immutable global, and may call any private function before they do.
        """
        if self.is_immutable:
            return True
        definition = self.definition
        if definition is None or definition.is_mutable:
            return False
        return self.is_in_entry_point or definition.initial_value is not None

    def result_names(self) -> tuple[str]:
        return (self.symbol.path[0],)

    def effects(self) -> Effects:
        return () if self.is_settled else [(Effect.READ, None)]

    def is_speculatable(self) -> bool:
        return self.is_settled


@is_constant.of(Load)
def _is_settled(op: Load) -> bool:
    return op.is_settled


@constant_value.of(Load)
def _initial_value(op: Load) -> Attribute | None:
    definition = op.definition
    return definition.fitting_value if definition and not definition.is_mutable else None


class Store(Access, name="util.global.store"):
    syntax = GRAMMAR.rule("store_op")
    format = "$value, $symbol $attributes : $type(value)"
    value = field.operand()

    @property
    def accessed_type(self) -> Type:
        return self.value.type

    def verify_mutability(self, definition: Global) -> None:
        if not definition.is_mutable and (self.is_in_entry_point or definition.initial_value is not None):
            raise self.error(f"global {self.symbol} is not mutable and cannot be stored to")

    def effects(self) -> Effects:
        return [(Effect.WRITE, None)]


A_POINTER = instance("pointer", Pointer)


class Address(Access, name="util.global.address"):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("load_op")
    format = "{ $is_immutable} $symbol $attributes : $type(pointer)"
    is_immutable, pointer = field.flag(keyword="immutable"), field.result(A_POINTER)

    @property
    def accessed_type(self) -> Type:
        assert isinstance(self.pointer.type, Pointer)
        return self.pointer.type.target

    def result_names(self) -> tuple[str]:
        return (f"ptr_{self.symbol.path[0]}",)


def _verify_pointee(op: Op, pointer: Type, accessed: Type) -> None:
    assert isinstance(pointer, Pointer)
    if not _fits(pointer.target, accessed):
        raise op.error(f"global type mismatch; global pointer is '{pointer.target}' but access is '{accessed}'")


class LoadIndirect(CustomOp, name="util.global.load.indirect"):
    syntax = GRAMMAR.rule("load_indirect_op")
    format = "{ $is_immutable} $pointer $attributes : $type(pointer) -> $type(loaded)"
    pointer, loaded = field.operand(A_POINTER), field.result()
    is_immutable = field.flag(keyword="immutable")

    def verify_types(self) -> None:
        _verify_pointee(self, self.pointer.type, self.loaded.type)

    def effects(self) -> Effects:
        return () if self.is_immutable else [(Effect.READ, None)]


class StoreIndirect(CustomOp, name="util.global.store.indirect"):
    syntax = GRAMMAR.rule("store_indirect_op")
    format = "$value, $pointer $attributes : $type(value) -> $type(pointer)"
    value, pointer = field.operand(), field.operand(A_POINTER)

    def verify_types(self) -> None:
        _verify_pointee(self, self.pointer.type, self.value.type)

    def effects(self) -> Effects:
        return [(Effect.WRITE, None)]
