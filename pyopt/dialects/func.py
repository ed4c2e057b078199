"""Functions and calls. The bases here serve any dialect's functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from pyopt.interfaces.memory import frees_allocas
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, DictionaryAttr, StringAttr, SymbolRef, TypeAttr
from pyopt.ir.constraints import instance
from pyopt.ir.core import Block, Folded, Op, Region, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.inference import TypeRule
from pyopt.ir.locations import Location
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.symbols import visibility as visibility_of
from pyopt.ir.traits import Trait
from pyopt.ir.types import FunctionType, Type
from pyopt.syntax.forms import CustomOp, Terminator
from pyopt.syntax.grammar import Grammar, word
from pyopt.syntax.parser import Argument, Parser, Token, merged
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("func.lark")
ACall = TypeVar("ACall", bound="DirectCall")
AFunction = TypeVar("AFunction", bound="FunctionForm")
TypeWithAttributes = tuple[Type, Attributes | None]


class Parameter(NamedTuple):
    name: Token | None
    type: Type
    attributes: Attributes | None
    location: Location | Token | None


@GRAMMAR.action
def visibility(p: Parser, keyword: Token) -> StringAttr:
    return StringAttr(word(keyword))


@GRAMMAR.action
def parameters(p: Parser, *written: tuple[Token | None, Type, Attributes | None, Location | None]) -> list[Parameter]:
    found = [Parameter(*parts) for parts in written]
    named = [Argument(name, type, location) for name, type, _, location in found if name]
    if named and len(named) != len(found):
        raise p.error("expected a name for every argument or for none")
    p.enter(named)
    return found


@GRAMMAR.action
def bare_result(p: Parser, type: Type) -> list[TypeWithAttributes]:
    return [(type, None)]


def _dictionaries(written: Sequence[Attributes | None]) -> ArrayAttr | None:
    return ArrayAttr([DictionaryAttr(entries or {}) for entries in written]) if any(written) else None


def _holds_dictionaries(array: ArrayAttr) -> bool:
    return all(isinstance(item, DictionaryAttr) for item in array.items)


def spell_entry(p: Printer, dictionaries: ArrayAttr | None, index: int) -> str:
    entry = dictionaries.items[index] if dictionaries else None
    return f" {p.dictionary(entry.items)}" if isinstance(entry, DictionaryAttr) and entry.items else ""


class HasArgumentAttributes(CustomOp):
    arg_attrs = field.optional_attribute(ArrayAttr, where=_holds_dictionaries)
    res_attrs = field.optional_attribute(ArrayAttr, where=_holds_dictionaries)


class FunctionForm(HasArgumentAttributes):
    """Is written and checked as a function is."""

    traits = Trait.ISOLATED | Trait.AFFINE_SCOPE
    region_count = 1
    syntax = GRAMMAR.rule("function_op")
    sym_name = field.attribute(StringAttr)
    sym_visibility = field.optional_attribute(StringAttr)
    function_type = field.attribute(TypeAttr, where=lambda type: isinstance(type.value, FunctionType))

    @classmethod
    def build(
        cls: type[AFunction], name: str, inputs: Sequence[Type], results: Sequence[Type], *, declare: bool = False
    ) -> AFunction:
        """A function whose body has its arguments and no ops, or with `declare` a private one with no body."""
        body, signature = Region() if declare else Region(Block(inputs)), FunctionType(inputs, results)
        return super().build(name, signature, sym_visibility="private" if declare else None, regions=[body])

    @property
    def signature(self) -> FunctionType:
        assert isinstance(self.function_type.value, FunctionType)
        return self.function_type.value

    @property
    def is_declaration(self) -> bool:
        return not self.regions[0].blocks

    @classmethod
    def read(
        cls,
        p: Parser,
        visibility: StringAttr | None,
        name: str,
        parameters: list[Parameter],
        results: list[TypeWithAttributes] | None,
        attributes: Attributes | None,
        body: Region | None,
    ) -> Op:
        for inferred in "sym_visibility", "sym_name", "function_type":
            if attributes and inferred in attributes:
                raise p.op_error(
                    f"'{inferred}' is an inferred attribute and should not be specified "
                    "in the explicit attribute dictionary"
                )
        if body is not None and not body.blocks:
            raise p.op_error("expected non-empty function body")
        signature = FunctionType([parameter.type for parameter in parameters], [type for type, _ in results or ()])
        attributes = merged(
            attributes,
            sym_name=StringAttr(name),
            sym_visibility=visibility,
            function_type=TypeAttr(signature),
            arg_attrs=_dictionaries([parameter.attributes for parameter in parameters]),
            res_attrs=_dictionaries([entries for _, entries in results or ()]),
        )
        return p.create(cls, (), (), attributes, [body or Region()])

    def write(self, p: Printer) -> str:
        visibility = f" {self.sym_visibility.value}" if self.sym_visibility else ""
        signature = f"({self._write_parameters(p)}){self._write_results(p)}"
        attributes = p.attributes(self, *FunctionForm.inherent, keyword=True)
        body = "" if self.is_declaration else f" {p.region(self.regions[0], arguments=False)}"
        return f"{visibility} {p.symbol(self.sym_name.value)}{signature}{attributes}{body}"

    def _write_parameters(self, p: Printer) -> str:
        spelled = []
        for index, type in enumerate(self.signature.inputs):
            entry = self.arg_attrs.items[index] if self.arg_attrs else None
            if self.is_declaration:
                spelled.append(p.type(type) + spell_entry(p, self.arg_attrs, index))
            else:
                # As upstream, the attributes of a named argument use aliases, but bring none about.
                is_shown = isinstance(entry, DictionaryAttr) and entry.items
                attributes = f" {p.without_new_aliases(entry)}" if entry and is_shown else ""
                spelled.append(p.argument(self.body.arguments[index], attributes))
        return ", ".join(spelled)

    def _write_results(self, p: Printer) -> str:
        types = self.signature.results
        spelled = [p.type(type) + spell_entry(p, self.res_attrs, index) for index, type in enumerate(types)]
        return p.arrow(types) if spelled == [*map(p.type, types)] else f" -> ({', '.join(spelled)})"

    def verify(self) -> None:
        inputs, results = self.signature.inputs, self.signature.results
        if self.is_declaration and visibility_of(self) == "public":
            raise self.error("symbol declaration cannot have public visibility")
        for noun, array, types in ("argument", self.arg_attrs, inputs), ("result", self.res_attrs, results):
            if array and len(array.items) != len(types):
                raise self.error(
                    f"expects {noun} attribute array to have the same number of elements as the number of "
                    f"function {noun}s, got {len(array.items)}, but expected {len(types)}"
                )
            for entry in array.items if array else ():
                if isinstance(entry, DictionaryAttr) and not all("." in name for name in entry.entries):
                    raise self.error(f"{noun}s may only have dialect attributes")
        if self.is_declaration:
            return
        if len(self.body.arguments) != len(inputs):
            raise self.error(f"entry block must have {len(inputs)} arguments to match function signature")
        for argument, type in zip(self.body.arguments, inputs, strict=True):
            if argument.type is not type:
                raise self.error(
                    f"type of entry block argument #{argument.index}('{argument.type}') must match the type of "
                    f"the corresponding argument in function signature('{type}')"
                )


class Function(FunctionForm):
    """One that a program can call, and the interpreter can run."""


class FunctionReturn(Terminator):
    def verify(self) -> None:
        function = self.parent
        assert isinstance(function, Function)
        name, expected = function.sym_name.value, function.signature.results
        if len(self.operands) != len(expected):
            raise self.error(
                f"has {len(self.operands)} operands, but enclosing function (@{name}) returns {len(expected)}"
            )
        for index, (found, type) in enumerate(zip(self.operand_types, expected, strict=True)):
            if found is not type:
                raise self.plain_error(
                    f"type of return operand {index} ('{found}') doesn't match function result type ('{type}') "
                    f"in function @{name}"
                )


def verify_passed_types(call: Op, inputs: Sequence[Type]) -> None:
    for index, (expected, found) in enumerate(zip(inputs, call.operand_types, strict=True)):
        if expected is not found:
            raise call.error(
                f"operand type mismatch: expected operand type '{expected}', "
                f"but provided '{found}' for operand number {index}"
            )


class DirectCall(HasArgumentAttributes):
    syntax = GRAMMAR.rule("call_op")
    format = "$callee($arguments) $attributes : $signature"
    arguments, outcomes = field.operands(), field.results()
    callee = field.symbol()

    @property
    def calls_a_declaration(self) -> bool:
        callee = SymbolTables().lookup(self, self.callee)
        return isinstance(callee, Function) and callee.is_declaration

    @classmethod
    def build(
        cls: type[ACall], callee: Function | str, arguments: Sequence[Value], types: Sequence[Type] = ()
    ) -> ACall:
        """A callee that is given by its name needs the result `types` too."""
        if isinstance(callee, Function):
            return super().build(arguments, callee.sym_name.value, callee.signature.results)
        return super().build(arguments, callee, types)

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        function = lookup(self.callee)
        if not isinstance(function, Function) or function.dialect != self.dialect:
            raise self.error(f"'{self.callee.path[0]}' does not reference a valid function")
        inputs, results = function.signature.inputs, function.signature.results
        if len(inputs) != len(self.operands):
            raise self.error("incorrect number of operands for callee")
        verify_passed_types(self, inputs)
        if len(results) != len(self.results):
            raise self.error("incorrect number of results for callee")
        for result, expected in zip(self.results, results, strict=True):
            if result.type is not expected:
                raise self.error(f"result type mismatch at index {result.index}")


class Func(Function, name="func.func"):
    default_dialect = "func"
    no_inline = field.flag()


class Return(FunctionReturn, name="func.return"):
    parents = ("func.func",)


class Call(DirectCall, name="func.call"):
    no_inline = field.flag()


class CallIndirect(HasArgumentAttributes, name="func.call_indirect"):
    syntax = GRAMMAR.rule("call_indirect_op")
    format = "$callee($arguments) $attributes : $type(callee)"
    callee = field.operand(instance("function type", FunctionType))
    arguments = field.operands(default=TypeRule(lambda callee: callee.inputs, "callee"))
    outcomes = field.results(default=TypeRule(lambda callee: callee.results, "callee"))

    def verify(self) -> None:
        if self.callee.type is not FunctionType(self.operand_types[1:], self.result_types):
            raise self.error("failed to verify that callee types match the argument and result types")


class Constant(CustomOp, name="func.constant"):
    traits = Trait.PURE | Trait.CONSTANT
    result_name = "f"
    syntax = GRAMMAR.rule("constant_op")
    format = "$attributes $value : $type(function)"
    function = field.result()
    value = field.symbol()

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        function = lookup(self.value)
        if not isinstance(function, Func):
            raise self.error(f"reference to undefined function '{self.value.path[0]}'")
        if function.signature is not self.result.type:
            raise self.error("reference to function with mismatched type")

    def fold(self) -> Folded:
        return self.value


def _materialize(value: Attribute, type: Type) -> Op | None:
    return Constant((), [type], {"value": value}) if isinstance(value, SymbolRef) else None


DIALECT = Dialect(
    materialize=_materialize,
    canonicalizations="pyopt.patterns.func:PATTERNS",
    execution="pyopt.interpreter.rules.func",
    is_complete=True,
)


frees_allocas.always(True, Function)
