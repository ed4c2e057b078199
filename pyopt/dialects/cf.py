"""Branches between blocks, and assertions."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir import field
from pyopt.ir.attributes import Attributes, DenseArray, IntegerAttr
from pyopt.ir.branching import Branching, Destination
from pyopt.ir.constraints import A_BOOL, AN_INTEGER
from pyopt.ir.core import Block, Effects, Op, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.elements import DenseElements
from pyopt.ir.traits import Effect
from pyopt.ir.types import I32, IntegerType, Type, VectorType
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer

DIALECT = Dialect(
    canonicalizations="pyopt.patterns.cf:PATTERNS", execution="pyopt.interpreter.rules.cf", is_complete=True
)
GRAMMAR = Grammar("cf.lark")


@GRAMMAR.action
def destination(p: Parser, block: Block, values: list[Value] | None) -> Destination:
    return Destination(block, values or [])


def _spell(p: Printer, destination: Destination) -> str:
    block, values = destination
    return f"{p.successor(block)}({p.typed_values(values)})" if values else p.successor(block)


class Assert(CustomOp, name="cf.assert"):
    syntax = GRAMMAR.rule("assert_op")
    format = "$arg, $msg $attributes"
    arg = field.operand(A_BOOL)
    msg = field.string()

    def effects(self) -> Effects:
        """Stopping the program counts as a write, so nothing is moved across it or dropped with it."""
        return ((Effect.WRITE, None),)


class Branch(Branching, CustomOp, name="cf.br"):
    successor_count = 1
    syntax = GRAMMAR.rule("branch_op")
    format = "$successor{($typed(dest_operands))} $attributes"
    dest_operands = field.operands()

    @classmethod
    def build(cls, block: Block, values: Sequence[Value] = ()) -> Branch:
        return cls(values, successors=[block])

    def successor_operand_range(self, successor: int) -> range:
        return range(len(self.operands))

    def set_destinations(self, destinations: Sequence[Destination]) -> None:
        self.set_successors([destinations[0].block])
        self.set_operands(destinations[0].values)


class CondBranch(Branching, CustomOp, name="cf.cond_br"):
    successor_count = 2
    syntax = GRAMMAR.rule("cond_branch_op")
    format = (
        "$condition{ weights($branch_weights)}, "
        "$successor{($typed(true_dest_operands))}, $successor{($typed(false_dest_operands))} $attributes"
    )
    condition = field.operand(A_BOOL)
    true_dest_operands, false_dest_operands = field.operands(), field.operands()
    branch_weights = field.integers(element=I32, required=False)

    @classmethod
    def build(cls, condition: Value, taken: Destination, other: Destination, weights: Sequence[int] = ()) -> CondBranch:
        attributes = {"branch_weights": DenseArray(weights, I32)} if weights else None
        groups = [condition], taken.values, other.values
        return cls.from_groups(groups, (), attributes, successors=[taken.block, other.block])

    def verify(self) -> None:
        weights = self.branch_weights
        if weights and len(weights) != 2:
            raise self.plain_error(
                f"expects number of branch weights to match number of successors: {len(weights)} vs 2"
            )
        if weights and not any(weights):
            raise self.plain_error("branch weights cannot all be zero")

    def successor_operand_range(self, successor: int) -> range:
        start = sum(self.segments[: successor + 1])
        return range(start, start + self.segments[successor + 1])

    def set_destinations(self, destinations: Sequence[Destination]) -> None:
        self.set_successors([block for block, _ in destinations])
        self.set_operand_groups([[self.condition], *[values for _, values in destinations]])


Cases = Sequence[tuple[int, Destination]]


class Switch(Branching, CustomOp, name="cf.switch"):
    """The default is successor 0."""

    successor_count = None
    syntax = GRAMMAR.rule("switch_op")
    flag = field.operand(AN_INTEGER)
    default_operands, case_operands = field.operands(), field.operands()
    case_values = field.optional_attribute(
        DenseElements,
        where=lambda values: isinstance(values.type.element, IntegerType),
        description="integer elements attribute",
    )
    case_operand_segments = field.integers(element=I32)

    @property
    def cases(self) -> list[tuple[int, Destination]]:
        """Each case's value, read as unsigned, and where it leads."""
        values = self.case_values.elements() if self.case_values else ()
        bits = [value.bits for value in values if isinstance(value, IntegerAttr)]
        return list(zip(bits, self.destinations[1:], strict=True))

    @classmethod
    def build(cls, flag: Value, default: Destination, cases: Cases) -> Switch:
        type = VectorType([len(cases)], flag.type)
        values = DenseElements.from_bits(type, [value for value, _ in cases]) if cases else None
        op = cls([flag], (), merged(None, case_values=values))
        op.set_destinations([default, *[destination for _, destination in cases]])
        return op

    @classmethod
    def read(
        cls, p: Parser, flag: Token, type: Type, default: Destination, cases: Cases, attributes: Attributes | None
    ) -> Op:
        if not isinstance(type, IntegerType):
            raise p.op_error(f"invalid kind of type specified: expected builtin.integer, but found '{type}'")
        op = cls.build(p.resolve(flag, type), default, cases)
        op.attributes, op.location = {**(attributes or {}), **op.attributes}, p.locate(p.start, None)
        return op

    def write(self, p: Printer) -> str:
        head = f" {p.value(self.flag)} : {p.type(self.flag.type)}, ["
        entries = [("default", self.destinations[0]), *self.cases]
        lines = ",".join([f"{p.newline}  {value}: {_spell(p, destination)}" for value, destination in entries])
        return f"{head}{lines}{p.newline * (len(entries) > 1)}]{p.attributes(self, *self.inherent)}"

    def verify(self) -> None:
        values, sizes, case_count = self.case_values, self.case_operand_segments, len(self.successors) - 1
        if case_count < 0:
            raise self.error("requires at least 1 successor but found 0")
        if values and values.type.element is not self.flag.type:
            raise self.error(f"'flag' type ('{self.flag.type}') should match case value type ('{values.type.element}')")
        if (count := values.count if values else 0) != case_count:
            raise self.error(f"number of case values ({count}) should match number of case destinations ({case_count})")
        if len(sizes) != case_count or min(sizes, default=0) < 0 or sum(sizes) != len(self.case_operands):
            raise self.error("'case_operand_segments' must split the case operands among the case destinations")

    def successor_operand_range(self, successor: int) -> range:
        sizes = (self.segments[1], *self.case_operand_segments)
        return range(1 + sum(sizes[:successor]), 1 + sum(sizes[: successor + 1]))

    def set_destinations(self, destinations: Sequence[Destination]) -> None:
        default, *cases = [values for _, values in destinations]
        self.set_successors([block for block, _ in destinations])
        self.set_operand_groups([self.operands[:1], default, [value for values in cases for value in values]])
        self.set_attribute("case_operand_segments", DenseArray(map(len, cases), I32))
