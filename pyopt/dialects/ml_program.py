"""The ml_program dialect's globals, in which front ends keep a model's state."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pyopt.interfaces.constants import constant_value, is_constant
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, SymbolRef, TypeAttr
from pyopt.ir.core import Effects, Op
from pyopt.ir.dialect import Dialect
from pyopt.ir.symbols import SymbolTables, find_symbol, visibility
from pyopt.ir.traits import Effect, Trait
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar, word
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("ml_program.lark")


class Global(CustomOp, name="ml_program.global"):
    syntax = GRAMMAR.rule("global_op")
    format = "$visibility(sym_visibility){ $is_mutable} $sym_name{($value)} : $type $attributes"
    sym_name, sym_visibility = field.symbol_name(), field.optional(field.string())
    type = field.attribute(TypeAttr, description="any type attribute")
    is_mutable, value = field.flag(keyword="mutable"), field.optional_attribute(Attribute)

    @staticmethod
    def read_visibility(p: Parser, keywords: list[Token]) -> str:
        return word(keywords[0])

    def write_visibility(self, p: Printer) -> str:
        return visibility(self)

    def verify_types(self) -> None:
        if not self.is_mutable and self.value is None:
            raise self.error("immutable global must have an initial value")


class Access(CustomOp):
    symbol = field.attribute(SymbolRef, "global", description="symbol reference attribute")

    def definition(self, lookup: Callable[[Attribute], Op | None]) -> Global:
        """A global is also visible from the modules inside its own."""
        outer = (SymbolTables().lookup(holder, self.symbol) for holder in self.ancestors())
        found = lookup(self.symbol) or next(filter(None, outer), None)
        if not isinstance(found, Global):
            raise self.error(f"undefined global: {self.symbol}")
        return found


class Load(Access):
    syntax = GRAMMAR.rule("load_op")
    format = "$symbol : $type(loaded) $attributes"
    loaded = field.result()

    def result_names(self) -> tuple[str]:
        return (self.symbol.path[-1],)

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        if (type := self.definition(lookup).type.value) is not self.loaded.type:
            raise self.error(f"cannot load from global typed '{type}' as '{self.loaded.type}'")


class GlobalLoad(Load, name="ml_program.global_load"):
    def effects(self) -> Effects:
        return [(Effect.READ, None)]


class GlobalLoadConst(Load, name="ml_program.global_load_const"):
    traits = Trait.PURE | Trait.SPECULATABLE

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        if self.definition(lookup).is_mutable:
            raise self.error(f"cannot load as const from mutable global {self.symbol}")
        super().verify_symbol_uses(lookup)


class GlobalStore(Access, name="ml_program.global_store"):
    syntax = GRAMMAR.rule("store_op")
    format = "$symbol = $value : $type(value) $attributes"
    value = field.operand()

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        definition = self.definition(lookup)
        if not definition.is_mutable:
            raise self.error(f"cannot store to an immutable global {self.symbol}")
        if definition.type.value is not self.value.type:
            raise self.error(f"cannot store to a global typed '{definition.type.value}' from '{self.value.type}'")

    def effects(self) -> Effects:
        return [(Effect.WRITE, None)]


@constant_value.of(Load)
def _immutable_value(op: Load) -> Attribute | None:
    definition = op.definition(partial(find_symbol, op))
    return None if definition.is_mutable else definition.value


@is_constant.of(Load)
def _is_immutable(op: Load) -> bool:
    return _immutable_value(op) is not None


DIALECT = Dialect(is_partial=True, execution="pyopt.interpreter.rules.ml_program")
