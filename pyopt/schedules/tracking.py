"""Keeps handles pointing at the right payload while it is rewritten."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.dialects import tensor
from pyopt.interfaces import interface
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.rewrite.observers import Listener
from pyopt.schedules.bindings import Bindings
from pyopt.schedules.failures import Silenceable, place_of


@interface
def passed_through(op: Op) -> Sequence[Value]:
    """For an op that only gives a value another shape, that value. A handle follows it to the op behind."""
    return ()


passed_through.of(tensor.CollapseShape, tensor.ExpandShape, tensor.Reshape)(lambda op: op.operands[:1])


@passed_through.of(tensor.ExtractSlice, tensor.InsertSlice)
def _source_of_whole_slice(op: tensor.ExtractSlice | tensor.InsertSlice) -> Sequence[Value]:
    """A slice that only drops or adds axes of size 1."""
    whole = op.operands[1] if isinstance(op, tensor.InsertSlice) else op.operands[0]
    return op.operands[:1] if tuple(map(constant_int, op.sizes)) == whole.type.shape else ()


class Step:
    """A transform op that is running."""

    def __init__(self, op: Op, consumed: Sequence[Value]) -> None:
        self.op = op
        self.consumed = consumed
        self.losses: list[Silenceable] = []
        """One for each op that a handle still needed, and whose replacement could not be found."""


class Tracker(Listener):
    """An erased op leaves its handles. A replaced op gives way to the op of the same name that computes its values."""

    def __init__(self, bindings: Bindings, steps: list[Step], is_needed: Callable[[Value], bool]) -> None:
        self.bindings = bindings
        self.steps = steps
        self.is_needed = is_needed
        self.erased_ops: set[Op] = set()

    def erased(self, op: Op) -> None:
        self.erased_ops.add(op)
        self.bindings.replace(op, None)
        for result in op.results:
            self.bindings.replace(result, None)

    def replaced(self, op: Op, values: Sequence[Value]) -> None:
        for old, new in zip(op.results, values, strict=True):
            self.bindings.replace(old, new)
        handles, step = self.bindings.handles_to(op), self.steps[-1]
        needed = next(filter(self.is_needed, handles), None)
        if needed is None or any(handle in step.consumed for handle in handles):
            return
        message = "tracking listener failed to find replacement op during application of this transform op"
        loss = Silenceable(message, step.op.place())
        if successor := _successor(op, values, loss):
            self.bindings.replace(op, successor)
            return
        loss.note("replacement is required because this handle must be updated", place_of(needed))
        loss.note(f"[{len(step.losses)}] replaced op", op.place())
        for number, value in enumerate(values):
            loss.note(f"[{len(step.losses)}] replacement value {number}", place_of(value))
        step.losses.append(loss)


def _successor(op: Op, values: Sequence[Value], loss: Silenceable) -> Op | None:
    """Looks through casts and reshapes, and tells `loss` of each step of the search."""
    while True:
        producer = values[0].producer if values else None
        if producer is None or any(value.producer is not producer for value in values):
            loss.note("replacement values belong to different ops", loss.place)
            return None
        if producer.traits & Trait.CAST:
            values = producer.operands
            loss.note("using output of 'CastOpInterface' op", producer.place())
        elif producer.name == op.name or producer.traits & Trait.CONSTANT:
            return producer
        elif passed_through.is_attached(producer):
            values = passed_through(producer)
            loss.note("using operands provided by 'FindPayloadReplacementOpInterface'", producer.place())
        else:
            values = ()
        if not values:
            loss.note("ran out of suitable replacement values", loss.place)
            return None
