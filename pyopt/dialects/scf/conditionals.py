"""Ops that run one of their regions once."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.scf.flow import GRAMMAR, RegionBranch, Yield
from pyopt.families.control import require_block
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir import field
from pyopt.ir.attributes import TRUE, Attributes, DenseArray
from pyopt.ir.constraints import A_BOOL, AN_INDEX
from pyopt.ir.core import IN_PLACE, Block, Folded, Op, Region, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, INDEX, Type
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer


class If(RegionBranch, name="scf.if"):
    traits = RegionBranch.traits | Trait.RUNS_REGIONS_ONCE
    region_count = 2
    syntax = GRAMMAR.rule("if_op")
    condition = field.operand(A_BOOL)

    @property
    def then_block(self) -> Block:
        return self.body

    @property
    def else_block(self) -> Block | None:
        return next(iter(self.regions[1].blocks), None)

    @property
    def negated_condition(self) -> Value | None:
        """`x`, if the condition is `x xor true`."""
        xor = self.condition.producer
        if xor and scalar_kind(xor) is ScalarKind.XOR and xor.operands[1].constant is TRUE:
            return xor.operands[0]
        return None

    @classmethod
    def build(cls, result_types: Sequence[Type], condition: Value, then: Region, otherwise: Region | None = None) -> If:
        return cls([condition], result_types, None, [then, otherwise or Region()])

    @classmethod
    def read(
        cls,
        p: Parser,
        condition: Token,
        types: list[Type] | None,
        then: Region,
        otherwise: Region | None,
        attributes: Attributes | None,
    ) -> Op:
        regions = [p.terminated(then, Yield), p.terminated(otherwise, Yield) if otherwise else Region()]
        return p.create(cls, [p.resolve(condition, I1)], types or (), attributes, regions)

    def write(self, p: Printer) -> str:
        types = f" -> ({p.types_of(self.results)})" if self.results else ""
        branches = [p.region(region, terminator=bool(self.results)) for region in self.regions if region.blocks]
        return f" {p.value(self.condition)}{types} {' else '.join(branches)}{p.attributes(self)}"

    def verify(self) -> None:
        for index, region in enumerate(self.regions):
            if region.blocks and region.blocks[0].arguments:
                raise self.error(f"region #{index} should have no arguments")
        require_block(self, 0, "thenRegion")
        if self.results and self.else_block is None:
            raise self.error("must have an else block if defining values")

    def verify_regions(self) -> None:
        super().verify_regions()
        self.require_terminators(Yield)

    def is_speculatable(self) -> bool:
        return self.is_body_speculatable()

    def fold(self) -> Folded:
        """if (not c) A else B = if c B else A"""
        if self.else_block is None or (condition := self.negated_condition) is None:
            return None
        self.set_operand(0, condition)
        self.regions = self.regions[::-1]
        return IN_PLACE


class IndexSwitch(RegionBranch, name="scf.index_switch"):
    """The default is region 0."""

    traits = RegionBranch.traits | Trait.RUNS_REGIONS_ONCE
    region_count = None
    syntax = GRAMMAR.rule("index_switch_op")
    arg = field.operand(AN_INDEX)
    cases = field.integers()

    def region_for(self, value: int) -> Region:
        return self.regions[self.cases.index(value) + 1 if value in self.cases else 0]

    @classmethod
    def build(cls, result_types: Sequence[Type], arg: Value, cases: dict[int, Region], default: Region) -> IndexSwitch:
        return cls([arg], result_types, {"cases": DenseArray(cases)}, [default, *cases.values()])

    @classmethod
    def read(
        cls,
        p: Parser,
        arg: Token,
        attributes: Attributes | None,
        types: list[Type] | None,
        cases: list[tuple[int, Region]],
        default: Region,
    ) -> Op:
        attributes = merged(attributes, cases=DenseArray([value for value, _ in cases]))
        regions = [p.terminated(default, Yield), *[region for _, region in cases]]
        return p.create(cls, [p.resolve(arg, INDEX)], types or (), attributes, regions)

    def write(self, p: Printer) -> str:
        head = f" {p.value(self.arg)}{p.attributes(self, 'cases')}"
        types = f" -> {p.types_of(self.results)}" if self.results else ""
        cases = [
            f"{p.newline}case {value} {p.region(region)}"
            for value, region in zip(self.cases, self.regions[1:], strict=True)
        ]
        default = p.region(self.regions[0], terminator=bool(self.results or self.body.terminator.attributes))
        return f"{head}{types} {''.join(cases)}{p.newline}default {default}"

    def verify(self) -> None:
        if not self.regions:
            raise self.error("expected 1 or more regions")
        for index in range(len(self.regions)):
            require_block(self, index, "caseRegions" if index else "defaultRegion")
        if len(self.cases) != len(self.regions) - 1:
            raise self.error(f"has {len(self.regions) - 1} case regions but {len(self.cases)} case values")
        seen: set[int] = set()
        for value in self.cases:
            if value in seen:
                raise self.error(f"has duplicate case value: {value}")
            seen.add(value)
        for index, region in enumerate(self.regions):
            self._verify_branch(region.blocks[0], f"case region #{index - 1}" if index else "default region")

    def _verify_branch(self, block: Block, name: str) -> None:
        end = block.terminator
        if block.arguments:
            raise self.error(f"{name} should have no arguments")
        if not isinstance(end, Yield):
            raise self.error(f"expected region to end with scf.yield, but got {end.name}")
        if len(end.operands) != len(self.results):
            message = f"expected each region to return {len(self.results)} values, but {name} returns"
            raise self.error(f"{message} {len(end.operands)}").note("see yield operation here", end.place())
        for result, type in zip(self.results, end.operand_types, strict=True):
            if result.type is not type:
                error = self.error(f"expected result #{result.index} of each region to be '{result.type}'")
                raise error.note(f"{name} returns '{type}' here", end.place())


class ExecuteRegion(RegionBranch, name="scf.execute_region"):
    traits = Trait.RECURSIVE_EFFECTS | Trait.RUNS_REGIONS_ONCE
    region_count = 1
    syntax = GRAMMAR.rule("execute_region_op")
    format = "$arrow{ $no_inline} $region $attributes"
    no_inline = field.flag()

    @classmethod
    def build(cls, result_types: Sequence[Type], region: Region) -> ExecuteRegion:
        return cls((), result_types, None, [region])

    def verify(self) -> None:
        if not self.regions[0].blocks:
            raise self.error("region needs to have at least one block")
        if self.body.arguments:
            raise self.error("region cannot have any arguments")
