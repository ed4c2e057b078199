"""Transform ops on `scf` loops and conditionals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from pyopt.analysis.loop_ranges import is_loop
from pyopt.dialects import func, scf
from pyopt.ir import field
from pyopt.ir.core import Op
from pyopt.ir.types import I1
from pyopt.patterns.scf.forall import drop_trivial_forall_loops
from pyopt.patterns.scf.trip_count import trip_count
from pyopt.rewrite.blocks import replace_by_block
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, EachOp, TransformOp
from pyopt.schedules.failures import Silenceable
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE, Results, op_handle_to
from pyopt.transforms.loops import coalescing, edits, forall, jamming, outlining, peeling, siblings, subsets, unrolling
from pyopt.transforms.refusal import RefusalError


class Peel(EachOp, name="transform.loop.peel"):
    reports_lost_handles = False
    target = field.operand(op_handle_to("scf.for"))
    peeled_loop, remainder_loop = field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    peel_front = field.integer(type=I1, default=False)
    fail_if_already_divisible = field.integer(type=I1, default=False)

    def apply_to(self, loop: scf.For, rewriter: Rewriter, state: State) -> list[Op]:
        is_front = self.peel_front.value
        if other := (peeling.peel_first_iteration if is_front else peeling.peel_last_iteration)(loop, rewriter):
            return [loop, other]
        raise self.silenceable(f"failed to peel the {'first' if is_front else 'last'} iteration")


class _OnLoops(EachOp):
    format = "$target $attributes : $type(target)"
    reports_lost_handles = False
    target = field.operand(AN_OP_HANDLE)


class _ByFactor(_OnLoops):
    factor = field.integer(
        where=lambda factor: factor > 0, description="64-bit signless integer attribute whose value is positive"
    )


class Unroll(_ByFactor, name="transform.loop.unroll"):
    def apply_to(self, loop: Op, rewriter: Rewriter, state: State) -> None:
        if not isinstance(loop, scf.For):
            advice = "; pyopt unrolls only scf.for" if is_loop(loop) else ""
            raise self.silenceable(f"failed to unroll, incorrect type of payload{advice}")
        if not unrolling.unroll(loop, self.factor.value, rewriter):
            raise self.silenceable("failed to unroll")


class UnrollAndJam(_ByFactor, name="transform.loop.unroll_and_jam"):
    def apply_to(self, loop: Op, rewriter: Rewriter, state: State) -> None:
        if not isinstance(loop, scf.For):
            advice = "; pyopt unrolls only scf.for" if is_loop(loop) else ""
            raise self.silenceable(f"failed to unroll and jam, incorrect type of payload{advice}")
        try:
            jamming.unroll_and_jam(loop, self.factor.value, rewriter)
        except RefusalError as refused:
            raise self.silenceable(f"failed to unroll and jam: {refused.message}") from None


class Coalesce(EachOp, name="transform.loop.coalesce"):
    reports_lost_handles = False
    target, transformed = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)

    def apply_to(self, loop: Op, rewriter: Rewriter, state: State) -> list[Op]:
        if not (isinstance(loop, scf.For) and coalescing.coalesce(loop, rewriter)):
            raise self.silenceable("failed to coalesce: it needs a perfect nest of scf.for loops over an index")
        return [loop]


class PromoteIfOneIteration(_OnLoops, name="transform.loop.promote_if_one_iteration"):
    def apply_to(self, loop: Op, rewriter: Rewriter, state: State) -> None:
        if not is_loop(loop):
            raise self.wrong_kind(loop)
        if isinstance(loop, scf.For):
            edits.inline_if_run_once(loop, rewriter)
        elif isinstance(loop, scf.Forall) and all(count == 1 for count in map(trip_count, *loop.ranges)):
            rewriter.set_attribute(loop, "mapping", None)
            drop_trivial_forall_loops.rewrite(loop, rewriter)


class HoistSubsets(_OnLoops, name="transform.loop.hoist_loop_invariant_subsets"):
    consumes = ()

    def apply_to(self, loop: Op, rewriter: Rewriter, state: State) -> None:
        if not is_loop(loop):
            raise self.wrong_kind(loop)
        if isinstance(loop, scf.For):
            subsets.hoist_invariant_subsets(loop, rewriter)


class _Conversion(TransformOp):
    """Turns one parallel loop on buffers into other loops."""

    consumes = ("target",)
    reports_lost_handles = False
    converts: ClassVar[type[Op]] = scf.Forall
    target, transformed = field.operand(AN_OP_HANDLE), field.results(AN_OP_HANDLE)

    def convert(self, loop: Any, rewriter: Rewriter) -> Sequence[Op]:
        raise NotImplementedError

    def count_fault(self, loop: Any) -> str:
        return "" if len(self.results) == 1 else f"op expects one result, given {len(self.results)}"

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        loops = state.ops(self.target)
        if len(loops) != 1:
            raise self.silenceable("expected a single payload op")
        (loop,) = loops
        if not isinstance(loop, self.converts):
            raise self.silenceable(f"expected the payload to be {self.converts.name}").note("payload op", loop.place())
        if loop.results and isinstance(loop, scf.Forall):
            raise self.silenceable("unsupported shared outputs (didn't bufferize?)")
        if fault := self.count_fault(loop):
            raise self.silenceable(fault).note("payload op", loop.place())
        rewriter.location = loop.location
        return [[new] for new in self.convert(loop, rewriter)]


class ForallToFor(_Conversion, name="transform.loop.forall_to_for"):
    def count_fault(self, loop: scf.Forall) -> str:
        if len(self.results) == loop.rank:
            return ""
        return f"op expects as many results ({len(self.results)}) as payload has induction variables ({loop.rank})"

    def convert(self, loop: scf.Forall, rewriter: Rewriter) -> Sequence[Op]:
        return forall.forall_to_for(loop, rewriter)


class ForallToParallel(_Conversion, name="transform.loop.forall_to_parallel"):
    def convert(self, loop: scf.Forall, rewriter: Rewriter) -> Sequence[Op]:
        if not loop.rank:
            raise self.silenceable("failed to convert forall into parallel")
        return [forall.forall_to_parallel(loop, rewriter)]


class ParallelToFor(_Conversion, name="transform.loop.parallel_for_to_nested_fors"):
    converts = scf.Parallel

    def convert(self, loop: scf.Parallel, rewriter: Rewriter) -> Sequence[Op]:
        if loop.results:
            raise self.silenceable("failed to convert parallel into nested fors")
        return forall.parallel_to_for(loop, rewriter)[:1]


class FuseSibling(TransformOp, name="transform.loop.fuse_sibling"):
    syntax = GRAMMAR.rule("fuse_sibling_op")
    format = "$target into $source $attributes : $signature"
    consumes = "target", "source"
    reports_lost_handles = False
    target, source, fused_loop = field.operand(AN_OP_HANDLE), field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        targets, sources = state.ops(self.target), state.ops(self.source)
        if len(targets) != 1 or len(sources) != 1:
            raise self.plain_error(
                f"requires exactly one target handle (got {len(targets)}) and exactly one source handle "
                f"(got {len(sources)})"
            )
        if refusal := siblings.why_not_siblings(targets[0], sources[0]):
            raise Silenceable(refusal[0], refusal[1].place())
        return [[siblings.fuse_siblings(targets[0], sources[0], rewriter)]]


class Outline(EachOp, name="transform.loop.outline"):
    reports_lost_handles = False
    target, function, call = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    func_name = field.string()

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> Sequence[Op]:
        caller = next((holder for holder in op.ancestors() if isinstance(holder, func.Function)), None)
        if len(op.regions) != 1 or caller is None:
            raise self.silenceable("failed to outline").note("target op", op.place())
        return outlining.outline(op, self.func_name.value, caller, rewriter)


class TakeAssumedBranch(EachOp, name="transform.scf.take_assumed_branch"):
    """The schedule's author promises that the condition always goes this way. Nothing checks it."""

    syntax = GRAMMAR.rule("assumed_branch_op")
    format = "$target{ $take_else_branch} $attributes : $signature"
    applies_to = scf.If
    consumes = ()
    reports_lost_handles = False
    target, take_else_branch = field.operand(AN_OP_HANDLE), field.flag()

    def apply_to(self, op: scf.If, rewriter: Rewriter, state: State) -> None:
        blocks = op.regions[self.take_else_branch].blocks
        if not blocks:
            raise self.plain_error("requires an scf.if op with a single-block `else` region")
        replace_by_block(op, blocks[0], rewriter)
