"""Ops that run pyopt's general clean-ups on a part of the payload: patterns, CSE, DCE and code motion."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir import field
from pyopt.ir.core import Block, Op
from pyopt.ir.effects import is_dead
from pyopt.ir.traits import Trait
from pyopt.ir.verifier import verify
from pyopt.rewrite.driver import apply_greedily, apply_to_ops
from pyopt.rewrite.pattern import Pattern, PatternSet
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, EachOp, PatternsOp
from pyopt.schedules.failures import Silenceable
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE
from pyopt.support.diagnostics import Error, emit

_MAX_CSE_ROUNDS = 50


def refuse_own_schedule(transform: Op, target: Op) -> None:
    if target.contains(transform):
        error = transform.plain_error("cannot apply transform to itself (or one of its ancestors)")
        raise error.note("target payload op", target.place())


class InPlaceOp(EachOp):
    """Changes what is inside each target, whose handle stays valid."""

    syntax = GRAMMAR.rule("apply_op")
    format = "to $target $attributes : $type(target)"
    consumes = ()
    target = field.operand(AN_OP_HANDLE)


class _Joined(PatternSet):
    def __init__(self, sets: Sequence[PatternSet]) -> None:
        super().__init__()
        self.sets = sets

    def __missing__(self, kind: type[Op]) -> list[Pattern]:
        self[kind] = sorted([found for part in self.sets for found in part[kind]], key=lambda found: -found.benefit)
        return self[kind]


class ApplyPatterns(InPlaceOp, name="transform.apply_patterns"):
    traits = Trait.SINGLE_BLOCK | Trait.NO_TERMINATOR | Trait.GRAPH
    region_count = 1
    syntax = GRAMMAR.rule("apply_patterns_op")
    format = "to $target $region $attributes : $type(target)"
    apply_cse = field.flag()
    max_iterations, max_num_rewrites = field.integer(default=-1), field.integer(default=-1)

    @property
    def sets(self) -> list[Op]:
        blocks: list[Block] = self.regions[0].blocks
        return blocks[0].ops if blocks else []

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> None:
        from pyopt.transforms.cse import eliminate_common_subexpressions

        refuse_own_schedule(self, op)
        patterns = _Joined([named.patterns_for(op) for named in self.sets if isinstance(named, PatternsOp)])
        for _ in range(_MAX_CSE_ROUNDS):
            if not op.traits & Trait.ISOLATED:
                apply_to_ops(op, op.walk_post_order()[:-1], patterns)
            elif not apply_greedily(
                op, patterns, max_iterations=self.max_iterations.value, max_rewrites=self.max_num_rewrites.value
            ):
                raise Silenceable("greedy pattern application failed", op.place())
            if not (self.apply_cse and eliminate_common_subexpressions(op)):
                return
        raise self.plain_error("fixpoint iteration did not converge")

    def verify(self) -> None:
        for op in self.sets:
            if not isinstance(op, PatternsOp):
                error = self.error("expected children ops to implement PatternDescriptorOpInterface")
                raise error.note("op without interface", op.place())


class ApplyCse(InPlaceOp, name="transform.apply_cse"):
    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> None:
        from pyopt.transforms.cse import eliminate_common_subexpressions

        refuse_own_schedule(self, op)
        eliminate_common_subexpressions(op)


class ApplyDce(InPlaceOp, name="transform.apply_dce"):
    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> None:
        refuse_own_schedule(self, op)
        pending = op.walk_post_order()[:-1]
        while pending:
            inner = pending.pop()
            if inner.block is not None and is_dead(inner):
                producers = [value.producer for nested in inner.walk() for value in nested.operands]
                pending += [producer for producer in producers if producer and op.contains(producer)]
                rewriter.erase(inner)


class ApplyLicm(InPlaceOp, name="transform.apply_licm"):
    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> None:
        from pyopt.analysis.loop_ranges import is_loop
        from pyopt.transforms.dataflow.code_motion import hoist_out_of

        if not is_loop(op):
            raise self.wrong_kind(op)
        hoist_out_of(op)


class Verify(InPlaceOp, name="transform.verify"):
    syntax = GRAMMAR.rule("target_op")
    format = "$target $attributes : $type(target)"
    changes_payload = False

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> None:
        try:
            verify(op)
        except Error as fault:
            emit("error", fault)
            raise self.plain_error("failed to verify payload op").note("payload op", op.place()) from None
