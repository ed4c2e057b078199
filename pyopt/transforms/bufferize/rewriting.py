"""The two steps after the analysis: copy what cannot be used in place, and then rewrite each op on buffers."""

from __future__ import annotations

from pyopt.dialects.bufferization import ToBuffer, ToTensor
from pyopt.ir.core import Op
from pyopt.ir.effects import is_effect_free
from pyopt.support.diagnostics import Error, emit
from pyopt.transforms.bufferize.analysis import require_structured
from pyopt.transforms.bufferize.bufferizer import Bufferizer
from pyopt.transforms.bufferize.flow import Flow


def insert_copies(root: Op, flow: Flow) -> None:
    """Afterwards every operand can be used in place."""
    rewriter = Bufferizer(flow)
    for op in root.walk_post_order():
        if flow.has_tensors(op) and (rule := flow.rule(op)):
            rewriter.before(op)
            rewriter.location = op.location
            rule.insert_copies(rewriter)


def rewrite_on_buffers(root: Op, rewriter: Bufferizer) -> None:
    """Rewrite inner ops first, and last the ops on tensors that the rules themselves make."""
    flow = rewriter.flow
    ops = rewriter.new_ops = [op for op in root.walk_post_order() if flow.has_tensors(op)]
    for op in ops:
        if (op.block or op is root) and flow.has_tensors(op) and (rule := flow.rule(op)):
            require_structured(rule)
            rewriter.before(op)
            rewriter.location = op.location
            try:
                rule.rewrite(rewriter)
            except Error as error:
                emit("error", error)
                raise op.plain_error("failed to bufferize op") from None
    ops = list(dict.fromkeys(ops))
    for op in ops:
        if isinstance(op, ToBuffer) and op.block:
            skip_round_trip(op, rewriter)
    for op in ops:
        if isinstance(op, ToTensor) and op.block and not op.result.uses:
            rewriter.erase(op)
    for op in () if flow.options.allow_unknown_ops else ops:
        is_left = op.block and not isinstance(op, (ToTensor, ToBuffer)) and flow.has_tensors(op)
        if is_left and flow.is_allowed(op) and (op.use_count or not is_effect_free(op)):
            raise op.plain_error("op was not bufferized")


def skip_round_trip(op: ToBuffer, rewriter: Bufferizer) -> None:
    """to_buffer(to_tensor(x)) is x, cast or copied to the type that is wanted, unless x lacks the rank for that."""
    inverse, type = op.source.producer, op.buffer.type
    if isinstance(inverse, ToTensor) and (inverse.source.type.has_rank or not type.has_rank):
        rewriter.before(op)
        rewriter.location = op.location
        rewriter.replace(op, rewriter.convert(inverse.source, type, op.next or op))
