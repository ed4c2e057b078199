"""Ops that show what a schedule sees."""

from __future__ import annotations

from pyopt.ir import field
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import BlockArgument, Effects, Value
from pyopt.ir.traits import Effect
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, QueryOp, TransformOp
from pyopt.schedules.failures import place_of, position_of
from pyopt.schedules.state import State
from pyopt.schedules.types import A_PARAM, AN_OP_HANDLE, ANY_HANDLE, OP_OR_VALUE_HANDLE, Results
from pyopt.support.diagnostics import Error, emit
from pyopt.syntax.printer import PrintOptions, print_op


class Print(QueryOp, name="transform.print"):
    syntax = GRAMMAR.rule("print_op")
    format = "$target $attributes{ : $type(target)}"
    target = field.optional_operand(AN_OP_HANDLE)
    title = field.optional(field.string("name"))
    assume_verified, use_local_scope, skip_regions = field.flag(), field.flag(), field.flag()

    def effects(self) -> Effects:
        return [(Effect.WRITE, None)]

    def apply(self, rewriter: Rewriter, state: State) -> None:
        title = f"{self.title.value} " if self.title else ""
        print(f"[[[ IR printer: {title}{'' if self.target else 'top-level '}]]]")
        options = PrintOptions(local_scope=self.use_local_scope, skip_regions=self.skip_regions)
        for op in state.ops(self.target) if self.target else [state.root]:
            is_whole_file = op.parent is None and not self.use_local_scope
            print(print_op(op, options), end="\n" if is_whole_file else "", flush=True)


class RemarkAt(QueryOp, name="transform.debug.emit_remark_at"):
    syntax = GRAMMAR.rule("remark_at_op")
    format = "$at, $message $attributes : $type(at)"
    at, message = field.operand(OP_OR_VALUE_HANDLE), field.string()

    def apply(self, rewriter: Rewriter, state: State) -> None:
        for entity in state.payload(self.at):
            remark = Error(self.message.value, place_of(entity))
            if isinstance(entity, BlockArgument):
                block, region = position_of(entity)
                where = f"a block argument #{entity.index} in block #{block} in region #{region}"
                remark.note(f"value handle points to {where}", remark.place)
            elif isinstance(entity, Value):
                remark.note(f"value handle points to an op result #{entity.index}", remark.place)
            emit("remark", remark)


class ParamAsRemark(QueryOp, name="transform.debug.emit_param_as_remark"):
    syntax = GRAMMAR.rule("param_as_remark_op")
    format = "$param{, $message}{ at $anchor} $attributes : $type(param){, $type(anchor)}"
    param, anchor = field.operand(A_PARAM), field.optional_operand(AN_OP_HANDLE)
    message = field.optional(field.string())

    def apply(self, rewriter: Rewriter, state: State) -> None:
        text = (f"{self.message.value} " if self.message else "") + ", ".join(map(str, state.params(self.param)))
        for op in state.ops(self.anchor) if self.anchor else [self]:
            emit("remark", op.plain_error(text))


class Consume(TransformOp, name="transform.test_consume_operand"):
    """Consumes a handle and does nothing else, to show what that invalidates."""

    syntax = GRAMMAR.rule("consume_op")
    format = "$target{, $other} $attributes : $type(target){, $type(other)}"
    consumes = "target", "other"
    target, other = field.operand(ANY_HANDLE), field.optional_operand(AN_OP_HANDLE)
    allow_repeated_handles = field.flag()

    @property
    def allows_repeated_handles(self) -> bool:  # type: ignore[override]
        return self.allow_repeated_handles

    def apply(self, rewriter: Rewriter, state: State) -> None:
        pass


class ProduceParam(QueryOp, name="transform.test_produce_param"):
    """How upstream's tests of tiling spell a constant parameter."""

    syntax = GRAMMAR.rule("produce_param_op")
    format = "($attr) $attributes : $type(param)"
    attr, param = field.attribute(Attribute), field.result(A_PARAM)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        return [[self.attr]]
