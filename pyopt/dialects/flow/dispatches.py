"""Dispatches: the pieces of a program that each become one kernel launch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.iree_tensor_ext import A_DISPATCH_TENSOR, GRAMMAR, DispatchTensor
from pyopt.dialects.util.functions import UNTIED, WrittenResult, resolve_ties
from pyopt.families.sized import SOURCE, Sized, SizedResults, spell_sized_types, spell_sizes, with_dims
from pyopt.interfaces.handles import forwarded
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attributes, IntegerAttr
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import Block, Effects, Op, Region, Value
from pyopt.ir.effects import all_effects
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, TensorType, Type
from pyopt.syntax.forms import CustomOp, Terminator
from pyopt.syntax.parser import Argument, Parser, Token, merged
from pyopt.syntax.printer import Printer


class SizedResult(NamedTuple):
    operand: Token | None
    type: Type | None
    sizes: list[Token] | None


SizedType = tuple[Type, list[Token] | None]


@GRAMMAR.action
def untied(p: Parser, type: Type, sizes: list[Token] | None) -> SizedResult:
    return SizedResult(None, type, sizes)


@GRAMMAR.action
def result(p: Parser, operand: Token, type: Type | None, sizes: list[Token] | None) -> SizedResult:
    return SizedResult(operand, type, sizes)


@GRAMMAR.action
def entry(p: Parser, arguments: list[Argument] | None) -> None:
    p.enter(arguments or ())


@GRAMMAR.action
def count(p: Parser, entry: None, types: list[Type], region: Region) -> Region:
    if not region.blocks or region.blocks[-1].last is None or region.blocks[-1].terminator.operand_types != types:
        raise p.error("expected the workgroup count region to return the types that it states")
    return region


def _dims(p: Parser, written: Sequence[list[Token] | None]) -> list[Value]:
    return [size for sizes in written for size in p.resolve_all(sizes)]


def _spell_entry(p: Printer, region: Region) -> str:
    return f"({', '.join(map(p.argument, region.blocks[0].arguments))})"


class Return(Terminator, name="flow.return"): ...


class Dispatch(SizedResults):
    """Its second region, which may be empty, turns the workload into the number of workgroups along three axes."""

    region_count = 2
    workload: list[Value]
    output = field.results()

    def write_workload(self, p: Printer) -> str:
        return f"[{p.values(self.workload)}]" if self.workload else ""

    def write_count(self, p: Printer) -> str:
        region = self.regions[1]
        if not region.blocks:
            return ""
        types = p.types_of(region.blocks[-1].terminator.operands)
        return f" count{_spell_entry(p, region)} -> ({types}) {p.region(region, arguments=False)}"

    def verify_regions(self) -> None:
        if not self.regions[0].blocks:
            raise self.error("expected a body")
        if blocks := self.regions[1].blocks:
            if blocks[0].argument_types != [value.type for value in self.workload]:
                raise self.error("workload and workgroup count region arguments mismatch")
            _verify_returns(self, self.regions[1], [INDEX] * 3)


def _verify_returns(op: Op, region: Region, types: list[Type]) -> None:
    for block in region.blocks:
        end = block.terminator
        if not end.successors and not (isinstance(end, Return) and end.operand_types == types):
            raise op.error(f"expected its region to end in a 'flow.return' of ({', '.join(map(str, types))})")


class DispatchRegion(Dispatch, name="flow.dispatch.region"):
    traits = Trait.RECURSIVE_EFFECTS
    syntax = GRAMMAR.rule("region_op")
    output_dims, workload = field.operands(AN_INDEX), field.operands(AN_INDEX)

    @classmethod
    def read(
        cls,
        p: Parser,
        workload: list[Token] | None,
        results: list[SizedType] | None,
        attributes: Attributes | None,
        body: Region,
        count: Region | None,
    ) -> Op:
        results = results or []
        last = body.blocks[-1] if body.blocks else body.insert(Block())
        if last.last is None or not last.last.traits & Trait.TERMINATOR:
            last.insert(Return())
        groups = [_dims(p, [sizes for _, sizes in results]), p.resolve_all(workload)]
        return p.create_grouped(cls, groups, [type for type, _ in results], attributes, [body, count or Region()])

    def write(self, p: Printer) -> str:
        head = f"{self.write_workload(p)} -> ({spell_sized_types(p, self.results, self.output_dims)})"
        attributes = p.attributes(self, keyword=True)
        shows_end = bool(self.results) or len(self.regions[0].blocks) > 1
        return f"{head}{attributes} {p.region(self.regions[0], terminator=shows_end)}{self.write_count(p)}"

    def verify_regions(self) -> None:
        super().verify_regions()
        if self.body.arguments:
            raise self.error("expected no block arguments")
        _verify_returns(self, self.regions[0], self.result_types)


class DispatchWorkgroups(Dispatch, name="flow.dispatch.workgroups"):
    """Its body takes each operand, and then a place for each result that is not tied to one."""

    traits = Trait.ISOLATED
    syntax = GRAMMAR.rule("workgroups_op")
    workload, source = field.operands(AN_INDEX), field.operands()
    source_dims, output_dims = field.operands(AN_INDEX), field.operands(AN_INDEX)
    tied_operands = field.optional_attribute(ArrayAttr, description="index array attribute")

    @property
    def ties(self) -> list[int]:
        """For each result, its operand's position in `source`, or UNTIED."""
        if self.tied_operands is None:
            return [UNTIED] * len(self.results)
        return [item.value for item in self.tied_operands.items if isinstance(item, IntegerAttr)]

    @property
    def result_arguments(self) -> list[Value]:
        """For each result, the body's argument through which it is written."""
        untied = iter(self.body.arguments[len(self.source) :])
        return [next(untied) if tie == UNTIED else self.body.arguments[tie] for tie in self.ties]

    @classmethod
    def read(
        cls,
        p: Parser,
        workload: list[Token] | None,
        operands: list[Token],
        inputs: list[SizedType],
        results: list[SizedResult],
        attributes: Attributes | None,
        entry: None,
        body: Region,
        count: Region | None,
    ) -> Op:
        input_types = [type for type, _ in inputs]
        values = p.resolve_each(operands, input_types)
        types, ties = resolve_ties(p, [WrittenResult(tie, type) for tie, type, _ in results], operands, input_types)
        dims = _dims(p, [sizes for _, sizes in inputs]), _dims(p, [written.sizes for written in results])
        groups = [p.resolve_all(workload), values, *dims]
        return p.create_grouped(cls, groups, types, merged(attributes, tied_operands=ties), [body, count or Region()])

    def write(self, p: Printer) -> str:
        inputs = spell_sized_types(p, self.source, self.source_dims)
        head = f"{self.write_workload(p)}({p.values(self.source)}) : ({inputs}) -> {self._write_results(p)}"
        attributes = p.attributes(self, "tied_operands", keyword=True)
        body = f"{_spell_entry(p, self.regions[0])} {p.region(self.regions[0], arguments=False)}"
        return f"{head}{attributes} ={p.newline}    {body}{self.write_count(p)}"

    def _write_results(self, p: Printer) -> str:
        spelled = []
        for (result, dims), tie in zip(with_dims(self.results, self.output_dims), self.ties, strict=True):
            if tie == UNTIED:
                text = p.type(result.type)
            else:
                operand = self.source[tie]
                text = p.value(operand) + ("" if operand.type is result.type else f" as {p.type(result.type)}")
            spelled.append(text + spell_sizes(p, dims))
        return spelled[0] if len(spelled) == 1 else f"({', '.join(spelled)})"

    def verify_regions(self) -> None:
        super().verify_regions()
        ties = self.ties
        if len(ties) != len(self.results) or not all(UNTIED <= tie < len(self.source) for tie in ties):
            raise self.error("expected one operand position, or -1, in tied_operands for each result")
        _verify_returns(self, self.regions[0], [])

    def binding_fault(self) -> str | None:
        """How its body's arguments fail to match what it passes. IREE's verifier allows that, so only a run stops."""
        ties = self.ties
        passed = [*self.source, *[result for result, tie in zip(self.results, ties, strict=True) if tie == UNTIED]]
        if len(passed) != len(self.body.arguments):
            return f"expected its body to have {len(passed)} arguments, but it has {len(self.body.arguments)}"
        for value, argument in zip(passed, self.body.arguments, strict=True):
            if not _binds(argument.type, value.type):
                return f"body argument #{argument.index} has type '{argument.type}' for '{value.type}'"
        for place in self.result_arguments:
            if not isinstance(place.type, DispatchTensor) or place.type.access == "readonly":
                return f"body argument #{place.index} holds a result, and must be a writable tensor"
        return None

    def effects(self) -> Effects:
        """Those of its body, but for the loads and stores of the tensors that it binds."""
        found = []
        for op in self.regions[0].collect([]):
            effects = () if op.traits & Trait.RECURSIVE_EFFECTS else all_effects(op)
            if effects is None:
                return None
            found += [(effect, None) for effect, on in effects if not (on and isinstance(on.type, DispatchTensor))]
        return found


def _binds(argument: Type, value: Type) -> bool:
    if isinstance(value, TensorType):
        return isinstance(argument, DispatchTensor) and argument.tensor.element is value.element
    return argument is value


class TieShape(Sized, name="flow.dispatch.tie_shape"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("tie_shape_op")
    format = f"$source $attributes : {SOURCE}"
    source, source_dims = field.operand(A_DISPATCH_TENSOR), field.operands(AN_INDEX)
    output = field.result(type=field.same_as("source"))


class WorkgroupQuery(CustomOp):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("workgroup_op")
    format = "[$dimension] $attributes : $type(output)"
    dimension = field.integer(type=INDEX, where=lambda axis: 0 <= axis < 3, description="index below 3")
    output = field.result(AN_INDEX)

    def result_names(self) -> tuple[str]:
        return (f"workgroup_{self.name.rpartition('.')[2]}_{self.dimension.value}",)


class WorkgroupId(WorkgroupQuery, name="flow.dispatch.workgroup.id"): ...


class WorkgroupCount(WorkgroupQuery, name="flow.dispatch.workgroup.count"): ...


class WorkgroupSize(WorkgroupQuery, name="flow.dispatch.workgroup.size"): ...


forwarded.of(DispatchWorkgroups)(lambda op: zip(op.body.arguments, op.source, strict=False))
