"""The reasons for the edges that no fusion pattern matches, and that none of them therefore declines."""

from __future__ import annotations

from pyopt.analysis.dataflow import Flow, flows
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic, Structured
from pyopt.ir.core import Op
from pyopt.rewrite.observers import decline


def _wrong_kind(role: str, op: Op) -> str | None:
    if isinstance(op, Generic):
        return None
    if isinstance(op, Structured):
        return f"{role} is a named op; --linalg-generalize-named-ops makes it a generic"
    return f"{role} is a {op.name}"


def _mismatch(flow: Flow, collapses: bool) -> str | None:
    if isinstance(flow.producer, Structured) and not flow.producer.is_all_parallel:
        return "producer has a reduction"
    if reason := _wrong_kind("producer", flow.producer) or _wrong_kind("consumer", flow.consumer):
        return reason
    if flow.reader is not flow.consumer:
        return f"the consumer reads it by a {flow.reader.name} in its body"
    if flow.is_destination:
        return "it is the consumer's outs, not an input"
    for view in flow.views:
        if not isinstance(view, (tensor.ExpandShape, tensor.CollapseShape)):
            return f"stops at a {view.name}"
    if flow.views and not collapses:
        first, last = flow.views[0], flow.views[-1]
        if isinstance(first, tensor.CollapseShape) and isinstance(last, tensor.ExpandShape):
            return "stops at a reshape: a collapse and then an expand cannot move by expansion"
    return None


def decline_unmatched(root: Op, *, collapses: bool) -> None:
    """Call this once fusion is done. `collapses` says that its patterns also move reshapes by collapsing."""
    reasons: dict[tuple[Op, Op], list[str | None]] = {}
    for flow in flows(root):
        reasons.setdefault((flow.consumer, flow.producer), []).append(_mismatch(flow, collapses))
    for (consumer, producer), found in reasons.items():
        if found[0] and all(found):  # Otherwise a pattern has given its reason for one of the operands.
            decline("fuse", found[0], consumer, producer)
