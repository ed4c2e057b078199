"""`scf.parallel` and its reductions."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.scf.flow import GRAMMAR, require_end
from pyopt.families.control import HoldsRegions, require_block
from pyopt.interfaces.memory import frees_allocas
from pyopt.interfaces.sizes import index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.attributes import UNIT, Attributes
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Argument, Parser, Token
from pyopt.syntax.printer import Printer
from pyopt.syntax.unknown_properties import leave_alone


@GRAMMAR.action
def parallel_head(
    p: Parser,
    variables: list[Token],
    lower: list[Token],
    upper: list[Token],
    step: list[Token],
    inits: list[Token] | None,
    types: list[Type] | None,
) -> list[list[Value]]:
    if any(len(bounds) != len(variables) for bounds in (lower, upper, step)):
        raise p.op_error(f"expected {len(variables)} operands")
    p.enter([Argument(name, INDEX) for name in variables])
    return [*map(p.resolve_all, (lower, upper, step)), p.resolve_each(inits, types)]


class Parallel(HoldsRegions, name="scf.parallel"):
    region_count = 1
    syntax = GRAMMAR.rule("parallel_op")
    lower_bound, upper_bound, step = field.operands(AN_INDEX), field.operands(AN_INDEX), field.operands(AN_INDEX)
    init_vals = field.operands()

    @classmethod
    def build(
        cls, lower: Sequence[Value], upper: Sequence[Value], step: Sequence[Value], inits: Sequence[Value] = ()
    ) -> Parallel:
        """The body has its arguments and no ops."""
        body = Region(Block([INDEX] * len(step)))
        return cls.from_groups([lower, upper, step, inits], [value.type for value in inits], None, [body])

    @classmethod
    def read(
        cls, p: Parser, unsigned: object, groups: list[list[Value]], body: Region, attributes: Attributes | None
    ) -> Op:
        types = [value.type for value in groups[-1]]
        op = p.create_grouped(cls, groups, types, attributes, [p.terminated(body, Reduce)])
        if unsigned:  # It came after LLVM 22, and no rewrite allows for it.
            op.set_attribute("unsignedCmp", UNIT)
            leave_alone(op, ["unsignedCmp"])
        return op

    def write(self, p: Printer) -> str:
        variables, lower, upper = p.values(self.body.arguments), p.values(self.lower_bound), p.values(self.upper_bound)
        head = f" ({variables}) = ({lower}) to ({upper}) step ({p.values(self.step)})"
        inits = f" init ({p.values(self.init_vals)}){p.arrow(self.result_types)}" if self.results else ""
        return f"{head}{inits} {p.region(self.regions[0], arguments=False)}{p.attributes(self)}"

    def verify(self) -> None:
        require_block(self, 0, "region")
        rank, variables = len(self.step), self.body.argument_types
        if not rank:
            raise self.error("needs at least one tuple element for lowerBound, upperBound and step")
        if any(step is not None and step <= 0 for step in map(constant_int, self.step)):
            raise self.error("constant step operand must be positive")
        for count in rank, len(self.lower_bound), len(self.upper_bound):
            if len(variables) != count:
                raise self.error(
                    f"expects the same number of induction variables: {len(variables)} "
                    f"as bound and step values: {count}"
                )
        if any(type is not INDEX for type in variables):
            raise self.error("expects arguments for the induction variable to be of index type")
        require_end(self, self.body, Reduce, "expects body to terminate with 'scf.reduce'")
        reduce = self.body.terminator
        for noun, count in ("reductions", len(reduce.regions)), ("initial values", len(self.init_vals)):
            if len(self.results) != count:
                raise self.error(
                    f"expects number of results: {len(self.results)} to be the same as number of {noun}: {count}"
                )
        for index, (found, type) in enumerate(zip(reduce.operand_types, self.result_types, strict=False)):
            if found is not type:
                raise reduce.error(
                    f"expects type of {index}-th reduction operand: '{found}' "
                    f"to be the same as the {index}-th result type: '{type}'"
                )
        if [value.type for value in self.init_vals] != self.result_types:
            raise self.error("expects the initial values to have the types of the results")


class Reduce(CustomOp, name="scf.reduce"):
    traits = Trait.TERMINATOR | Trait.RECURSIVE_EFFECTS
    region_count = None
    parents = ("scf.parallel",)
    syntax = GRAMMAR.rule("reduce_op")
    values = field.operands()

    @classmethod
    def build(cls, values: Sequence[Value] = ()) -> Reduce:
        """Each reduction has its two arguments and no ops."""
        return cls(values, (), None, [Region(Block([value.type] * 2)) for value in values])

    @classmethod
    def read(
        cls, p: Parser, values: list[Value] | None, reductions: list[Region] | None, attributes: Attributes | None
    ) -> Op:
        return p.create(cls, values or (), (), attributes, reductions or ())

    def write(self, p: Printer) -> str:
        values = f"({p.typed_values(self.values)})" if self.values else ""
        return f"{values} {', '.join(map(p.region, self.regions))}{p.attributes(self)}"

    def verify(self) -> None:
        for index in range(len(self.regions)):
            require_block(self, index, "reductions")
        if len(self.regions) != len(self.values):
            raise self.error(
                f"expects number of reduction regions: {len(self.regions)} "
                f"to be the same as number of reduction operands: {len(self.values)}"
            )

    def verify_regions(self) -> None:
        for index, (region, type) in enumerate(zip(self.regions, self.operand_types, strict=True)):
            if region.blocks[0].argument_types != [type, type]:
                raise self.error(f"expected two block arguments with type '{type}' in the {index}-th reduction region")
            if not isinstance(region.blocks[0].last, ReduceReturn):
                raise self.error("reduction bodies must be terminated with an 'scf.reduce.return' op")


class ReduceReturn(CustomOp, name="scf.reduce.return"):
    traits = Trait.PURE | Trait.TERMINATOR
    parents = ("scf.reduce",)
    syntax = GRAMMAR.rule("reduce_return_op")
    format = "$value $attributes : $type(value)"
    value = field.operand()

    def verify(self) -> None:
        if self.block and self.block.arguments and self.value.type is not (type := self.block.arguments[0].type):
            raise self.error(f"must have type '{type}' (the type of the reduction inputs)")


frees_allocas.always(True, Parallel)
size_operands.of(Parallel)(index_operands)
