"""IREE's functions and calls. They differ from `func`'s in that a result may be tied to an operand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pyopt.dialects import func
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, IntegerAttr, StringAttr, SymbolRef, TypeAttr
from pyopt.ir.core import Op, Region
from pyopt.ir.symbols import visibility as visibility_of
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, FunctionType, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar, word
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("util.lark")
GRAMMAR.action(func.visibility)
GRAMMAR.action(func.parameters)
UNTIED = -1


class WrittenResult(NamedTuple):
    operand: Token | None
    type: Type | None
    attributes: Attributes | None = None


@GRAMMAR.action
def untied(p: Parser, type: Type) -> tuple[None, Type]:
    return None, type


@GRAMMAR.action
def result(p: Parser, written: tuple[Token | None, Type | None], attributes: Attributes | None) -> WrittenResult:
    return WrittenResult(*written, attributes)


@GRAMMAR.action
def bare_result(p: Parser, written: tuple[Token | None, Type | None]) -> list[WrittenResult]:
    return [WrittenResult(*written)]


def resolve_ties(
    p: Parser, results: Sequence[WrittenResult], operands: Sequence[Token | None], types: Sequence[Type]
) -> tuple[list[Type], ArrayAttr | None]:
    """The result types, and the `tied_operands` attribute."""
    names = [operand and word(operand) for operand in operands]
    ties = []
    for operand, _, _ in results:
        if operand and word(operand) not in names:
            raise p.op_error(f"tied operand not found for result reference {word(operand)}", operand)
        ties.append(names.index(word(operand)) if operand else UNTIED)
    result_types = [written.type or types[tie] for written, tie in zip(results, ties, strict=True)]
    return result_types, ArrayAttr([IntegerAttr(tie, INDEX) for tie in ties]) if ties else None


def _holds_indices(array: ArrayAttr) -> bool:
    return all(isinstance(item, IntegerAttr) for item in array.items)


class Tied(func.HasArgumentAttributes):
    tied_operands = field.optional_attribute(ArrayAttr, where=_holds_indices, description="index array attribute")

    def ties(self, signature: FunctionType) -> list[int]:
        """For each result, the position of its operand, or UNTIED."""
        if self.tied_operands is None:
            return [UNTIED] * len(signature.results)
        return [item.value for item in self.tied_operands.items if isinstance(item, IntegerAttr)]

    def verify_ties(self, signature: FunctionType) -> None:
        ties = self.ties(signature)
        if len(ties) != len(signature.results) or not all(UNTIED <= tie < len(signature.inputs) for tie in ties):
            raise self.error("expected one operand position, or -1, in tied_operands for each result")

    def write_results(self, p: Printer, signature: FunctionType, names: Sequence[str], suffixes: Sequence[str]) -> str:
        spelled = []
        for type, tie, suffix in zip(signature.results, self.ties(signature), suffixes, strict=True):
            if tie == UNTIED:
                spelled.append(p.type(type) + suffix)
            else:
                spelled.append(names[tie] + ("" if type is signature.inputs[tie] else f" as {p.type(type)}") + suffix)
        return f" -> {spelled[0]}" if len(spelled) == 1 and not suffixes[0] else f" -> ({', '.join(spelled)})"


class Func(func.Function, Tied, name="util.func"):
    syntax = GRAMMAR.rule("function_op")
    inlining_policy = field.optional_attribute(Attribute)

    @classmethod
    def read(
        cls,
        p: Parser,
        visibility: StringAttr | None,
        name: str,
        parameters: list[func.Parameter],
        results: list[Any] | None,
        attributes: Attributes | None,
        body: Region | None,
    ) -> Op:
        results = results or []
        names, inputs = [parameter.name for parameter in parameters], [parameter.type for parameter in parameters]
        types, ties = resolve_ties(p, results, names, inputs)
        described = [(type, written.attributes) for type, written in zip(types, results, strict=True)]
        return super().read(p, visibility, name, parameters, described, merged(attributes, tied_operands=ties), body)

    def write(self, p: Printer) -> str:
        signature = self.signature
        positions = range(len(signature.inputs))
        names = [f"%arg{index}" if self.is_declaration else p.value(self.body.arguments[index]) for index in positions]
        parameters = [
            f"{names[index]}: {p.type(signature.inputs[index])}{func.spell_entry(p, self.arg_attrs, index)}"
            for index in positions
        ]
        suffixes = [func.spell_entry(p, self.res_attrs, index) for index in range(len(signature.results))]
        results = self.write_results(p, signature, names, suffixes) if suffixes else ""
        attributes = p.attributes(self, *func.Function.inherent, "tied_operands", keyword=True)
        body = "" if self.is_declaration else f" {p.region(self.regions[0], arguments=False)}"
        name = p.symbol(self.sym_name.value)
        return f" {visibility_of(self)} {name}({', '.join(parameters)}){results}{attributes}{body}"

    def verify(self) -> None:
        super().verify()
        self.verify_ties(self.signature)


class Initializer(CustomOp, name="util.initializer"):
    """Runs once, in the order of the module, before any function is called."""

    traits = Trait.ISOLATED | Trait.AFFINE_SCOPE
    region_count = 1
    syntax = GRAMMAR.rule("initializer_op")
    function_type = field.attribute(TypeAttr, default=TypeAttr(FunctionType((), ())))
    format = "$keyword_attributes $region"

    def verify(self) -> None:
        if not self.regions[0].blocks or self.body.arguments:
            raise self.error("expects a body without arguments")


class Return(func.FunctionReturn, name="util.return"):
    parents = ("util.func", "util.initializer")

    def verify(self) -> None:
        if not isinstance(self.parent, Initializer):
            super().verify()
        elif self.operands:
            raise self.error(f"has {len(self.operands)} operands, but an initializer returns nothing")


class Call(func.DirectCall, Tied, name="util.call"):
    syntax = GRAMMAR.rule("call_op")

    @property
    def signature(self) -> FunctionType:
        return FunctionType(self.operand_types, self.result_types)

    @classmethod
    def read(
        cls,
        p: Parser,
        callee: SymbolRef,
        operands: list[Token],
        attributes: Attributes | None,
        inputs: list[Type] | None,
        results: list[WrittenResult],
    ) -> Op:
        values = p.resolve_each(operands, inputs)
        types, ties = resolve_ties(p, results, operands, inputs or ())
        return p.create(cls, values, types, merged(attributes, callee=callee, tied_operands=ties))

    def write(self, p: Printer) -> str:
        names = [p.value(operand) for operand in self.operands]
        call = f" {p.attribute(self.callee)}({', '.join(names)}){p.attributes(self, 'callee', 'tied_operands')}"
        inputs = p.types_of(self.operands)
        return f"{call} : ({inputs}){self.write_results(p, self.signature, names, [''] * len(self.results))}"

    def verify(self) -> None:
        self.verify_ties(self.signature)

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        function = lookup(self.callee)
        if not isinstance(function, Func):
            raise self.error(f"undefined/incompatible callee: {self.callee.path[0]}")
        if function.signature is not self.signature:
            raise self.error(
                f"function type mismatch; expected '{self.signature}' but callee is '{function.signature}'"
            )
