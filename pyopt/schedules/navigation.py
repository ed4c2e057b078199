"""Ops that go from payload ops and values to their neighbours."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, pairwise

from pyopt.ir import field
from pyopt.ir.core import Op, Value
from pyopt.ir.traits import Trait
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, QueryOp
from pyopt.schedules.failures import Silenceable, place_of, spell
from pyopt.schedules.state import State
from pyopt.schedules.types import A_VALUE_HANDLE, AN_OP_HANDLE, Results
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class GetParent(QueryOp, name="transform.get_parent_op"):
    target, found = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    isolated_from_above, allow_empty_results, deduplicate = field.flag(), field.flag(), field.flag()
    op_name = field.optional(field.string())
    nth_parent = field.integer(
        default=1, where=lambda nth: nth > 0, description="64-bit signless integer attribute whose value is positive"
    )

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        parents = []
        for target in state.ops(self.target):
            parent = next(islice(filter(self._accepts, target.ancestors()), self.nth_parent.value - 1, None), None)
            if parent is None and self.allow_empty_results:
                break
            if parent is None:
                failure = self.silenceable("could not find a parent op that matches all requirements")
                raise failure.note("target op", target.place())
            parents.append(parent)
        return [list(dict.fromkeys(parents)) if self.deduplicate else parents]

    def _accepts(self, op: Op) -> bool:
        if self.isolated_from_above and not op.traits & Trait.ISOLATED:
            return False
        return not self.op_name or op.name == self.op_name.value


class GetConsumers(QueryOp, name="transform.get_consumers_of_result"):
    syntax = GRAMMAR.rule("numbered_op")
    format = "$target[$result_number] $attributes : $signature"
    is_matcher = False
    target, consumers = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    result_number = field.integer()

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        targets = state.ops(self.target)
        if len(targets) > 1:
            raise self.plain_error("handle must be mapped to exactly one payload op")
        if targets and not 0 <= self.result_number.value < len(targets[0].results):
            raise self.plain_error("result number overflow")
        return [targets[0].results[self.result_number.value].users if targets else []]


class GetProducer(QueryOp, name="transform.get_producer_of_operand"):
    syntax = GRAMMAR.rule("numbered_op")
    format = "$target[$operand_number] $attributes : $signature"
    target, producer = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    operand_number = field.integer()

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        number, producers = self.operand_number.value, []
        for target in state.ops(self.target):
            producer = target.operands[number].producer if 0 <= number < len(target.operands) else None
            if producer is None:
                failure = self.silenceable(f"could not find a producer for operand number: {number} of {spell(target)}")
                raise failure.note("target op", target.place())
            producers.append(producer)
        return [producers]


class GetDefiningOp(QueryOp, name="transform.get_defining_op"):
    target, found = field.operand(A_VALUE_HANDLE), field.result(AN_OP_HANDLE)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        producers = []
        for value in state.values(self.target):
            if value.producer is None:
                raise self.silenceable("cannot get defining op of block argument").note("target value", place_of(value))
            producers.append(value.producer)
        return [producers]


@GRAMMAR.action
def all_positions(p: Parser) -> tuple[list[int], bool, bool]:
    return [], False, True


@GRAMMAR.action
def excepted_positions(p: Parser, numbers: list[int]) -> tuple[list[int], bool, bool]:
    return numbers, True, False


@GRAMMAR.action
def listed_positions(p: Parser, numbers: list[int]) -> tuple[list[int], bool, bool]:
    return numbers, False, False


class PositionsOp(QueryOp):
    """Chooses operands, results or loops as `[0, -1]`, `[except(0)]` or `[all]`. Subclasses declare `listed`."""

    syntax = GRAMMAR.rule("positions_op")
    format = "$target[$positions(listed, is_inverted, is_all)] $attributes : $signature"
    listed: tuple[int, ...]
    is_inverted, is_all = field.flag(), field.flag()

    def write_positions(self, p: Printer) -> str:
        numbers = ", ".join(map(str, self.listed))
        return "all" if self.is_all else f"except({numbers})" if self.is_inverted else numbers

    def positions(self, count: int) -> list[int]:
        """Those chosen out of `count`. A negative one counts from the end."""
        chosen: list[int] = []
        for written in self.listed:
            position = written + count if written < 0 else written
            updated = f"{position} (updated from {written})"
            if position >= count:
                raise self.silenceable(f"position overflow {updated} for maximum {count}")
            if position < 0 or position in chosen:
                raise self.silenceable(f"{'position underflow' if position < 0 else 'repeated position'} {updated}")
            chosen.append(position)
        return [n for n in range(count) if n not in chosen] if self.is_all or self.is_inverted else chosen

    def verify(self) -> None:
        if self.is_all and self.is_inverted:
            raise self.error("cannot request both 'all' and 'inverted' values in the list")
        if self.is_all and self.listed:
            raise self.error("cannot both request 'all' and specific values in the list")
        if not self.is_all and not self.listed:
            raise self.error("must request specific values in the list if 'all' is not specified")
        if any(a == b for a, b in pairwise(self.listed)):
            raise self.error("expected the listed values to be unique")


class _GetValues(PositionsOp):
    target, found = field.operand(AN_OP_HANDLE), field.result(A_VALUE_HANDLE)
    listed = field.integers("raw_position_list")

    def candidates(self, op: Op) -> Sequence[Value]:
        raise NotImplementedError

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        found = []
        for target in state.ops(self.target):
            values = self.candidates(target)
            try:
                found += [values[position] for position in self.positions(len(values))]
            except Silenceable as failure:
                raise failure.note("while considering positions of this payload operation", target.place()) from None
        return [found]


class GetOperand(_GetValues, name="transform.get_operand"):
    def candidates(self, op: Op) -> Sequence[Value]:
        return op.operands


class GetResult(_GetValues, name="transform.get_result"):
    is_matcher = False

    def candidates(self, op: Op) -> Sequence[Value]:
        return op.results
