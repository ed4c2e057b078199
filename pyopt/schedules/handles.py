"""Ops that make handles from other handles, without looking at the payload's structure."""

from __future__ import annotations

from pyopt.ir import field
from pyopt.ir.core import Folded
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, QueryOp
from pyopt.schedules.failures import spell
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE, ANY_HANDLE, Results, are_alike


class SplitHandle(QueryOp, name="transform.split_handle"):
    format = "$handle $attributes : $signature"
    is_matcher = False
    handle, parts = field.operand(ANY_HANDLE), field.results(ANY_HANDLE)
    pass_through_empty_handle = field.integer(type=I1, default=True)
    fail_on_payload_too_small = field.integer(type=I1, default=True)
    overflow_result = field.optional(field.integer())

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        payload, count = state.payload(self.handle), len(self.results)
        may_be_short = not self.fail_on_payload_too_small.value or (
            not payload and self.pass_through_empty_handle.value
        )
        if (len(payload) > count and not self.overflow_result) or (len(payload) < count and not may_be_short):
            raise self.silenceable(
                f"{spell(self.handle)} expected to contain {count} payloads but it contains {len(payload)} payloads"
            )
        parts = [payload[number : number + 1] for number in range(count)]
        if self.overflow_result:
            parts[self.overflow_result.value] += payload[count:]
        return parts

    def verify(self) -> None:
        if self.overflow_result and not 0 <= self.overflow_result.value < len(self.results):
            raise self.error("overflow_result is not a valid result index")
        if not all(are_alike(self.handle.type, type) for type in self.result_types):
            raise self.error("expects result types to implement the same transform interface as the operand type")


class MergeHandles(QueryOp, name="transform.merge_handles"):
    traits = Trait.SAME_TYPES
    syntax = GRAMMAR.rule("merge_handles_op")
    format = "{ $deduplicate} $handles $attributes : $type(merged)"
    allows_repeated_handles = True
    handles, merged = field.operands(ANY_HANDLE), field.result(ANY_HANDLE)
    deduplicate = field.flag()

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        entities = [entity for handle in self.handles for entity in state.payload(handle)]
        return [list(dict.fromkeys(entities)) if self.deduplicate else entities]

    def fold(self) -> Folded:
        return self.handles[0] if len(self.handles) == 1 and not self.deduplicate else None


class Replicate(QueryOp, name="transform.replicate"):
    syntax = GRAMMAR.rule("replicate_op")
    format = "num($pattern) $handles $attributes : $type(pattern), $type(handles)"
    is_matcher = False
    pattern, handles = field.operand(AN_OP_HANDLE), field.operands(ANY_HANDLE)
    replicated = field.results(ANY_HANDLE, type=field.same_as("handles"))

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        count = len(state.ops(self.pattern))
        return [state.payload(handle) * count for handle in self.handles]


class Cast(QueryOp, name="transform.cast"):
    traits = Trait.CAST
    syntax = GRAMMAR.rule("cast_op")
    format = "$input $attributes : $type(input) to $type(output)"
    is_matcher = False
    input, output = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        return [state.ops(self.input)]


class Select(QueryOp, name="transform.select"):
    syntax = GRAMMAR.rule("select_op")
    format = "$op_name in $target $attributes : $signature"
    is_matcher = False
    target, selected = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    op_name = field.string()

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        return [[op for op in state.ops(self.target) if op.name == self.op_name.value]]
