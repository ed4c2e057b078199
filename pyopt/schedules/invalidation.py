"""Catches the use of a handle after an op has consumed it, or has consumed another handle to the same payload."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from pyopt.ir.core import BlockArgument, Op, Value
from pyopt.schedules.bindings import Bindings
from pyopt.schedules.failures import Silenceable, place_of, position_of
from pyopt.schedules.types import OpHandleType, ParamType

Note: TypeAlias = tuple[str, Op | Value]
Notice: TypeAlias = tuple[str, Sequence[Note]]
"""The error to give if the handle is used, and its notes."""

_STALE = "op uses a handle invalidated by a previously executed transform op"
_EMPTY = "op uses a handle associated with empty payload and invalidated by a previously executed transform op"
_NESTED = " and invalidates all handles to payload IR entities associated with this operand and entities nested in them"
_SAME_VALUES = " and invalidates handles to the same values as associated with it"


class Invalidations:
    def __init__(self, bindings: Bindings, is_in_scope: Callable[[Value], bool]) -> None:
        self.bindings = bindings
        self.is_in_scope = is_in_scope
        self.notices: dict[Value, Notice] = {}

    def check_and_record(self, op: Op, consumed: Sequence[Value], allows_repeats: bool) -> None:
        """Raise if `op` uses an invalid handle. Otherwise note which handles it is about to invalidate."""
        new: dict[Value, Notice] = {}
        for number, handle in enumerate(op.operands):
            if notice := self.notices.get(handle) or (None if allows_repeats else new.get(handle)):
                error = op.plain_error(notice[0])
                for message, entity in notice[1]:
                    error.note(message, place_of(entity))
                raise error
            if handle in consumed and not isinstance(handle.type, ParamType):
                for other, notice in self._invalidated_by(op, number):
                    if other not in self.notices and self.is_in_scope(other):
                        new.setdefault(other, notice)
        self.notices.update(new)
        for number, handle in enumerate(() if allows_repeats else op.operands):
            if handle in consumed and not isinstance(handle.type, ParamType):
                self._refuse_repeats(op, number)

    def _invalidated_by(self, op: Op, number: int) -> Iterator[tuple[Value, Notice]]:
        handle, cause = op.operands[number], f"invalidated by this transform op that consumes its operand #{number}"
        payload = self.bindings.payload(handle)
        if isinstance(handle.type, OpHandleType):
            if not payload:
                yield handle, (_EMPTY, [(cause, op)])
            for root in payload:
                yield from self._handles_into(root, (cause + _NESTED, op), [])
            return
        for value in payload:
            for other in self.bindings.handles_to(value):
                notes: list[Note] = [
                    ("invalidated handle", other),
                    (cause + _SAME_VALUES, op),
                    ("payload value", value),
                ]
                yield other, (_STALE, notes)
            through = [("consumed handle points to this payload value", value)]
            for root in [value.producer] if value.producer else value.block.ops:
                yield from self._handles_into(root, (cause + _NESTED, op), through)

    def _handles_into(self, root: Op, cause: Note, through: Sequence[Note]) -> Iterator[tuple[Value, Notice]]:
        """The handles to `root`, to the ops inside it, and to the values that any of them define."""
        notes: list[Note]
        for op in root.walk():
            for handle in self.bindings.handles_to(op):
                notes = [("handle to invalidated ops", handle), cause]
                yield handle, (_STALE, [*notes, ("ancestor payload op", root), ("nested payload op", op), *through])
            arguments = [value for region in op.regions for block in region.blocks for value in block.arguments]
            for value in (*op.results, *arguments):
                for handle in self.bindings.handles_to(value):
                    notes = [("invalidated handle", handle), cause]
                    notes += [("ancestor op associated with the consumed handle", root), (_role(value), op)]
                    yield handle, (_STALE, [*notes, ("payload value", value)])

    def _refuse_repeats(self, op: Op, number: int) -> None:
        seen: set[Op | Value] = set()
        for entity in self.bindings.payload(op.operands[number]):
            if entity in seen:
                raise Silenceable(
                    f"a handle passed as operand #{number} and consumed by this operation points to a payload entity "
                    "more than once",
                    op.place(),
                ).note(f"repeated target {'op' if isinstance(entity, Op) else 'value'}", place_of(entity))
            seen.add(entity)


def _role(value: Value) -> str:
    if not isinstance(value, BlockArgument):
        return f"op defining the value as result #{value.index}"
    block, region = position_of(value)
    return f"op defining the value as block argument #{value.index} of block #{block} in region #{region}"
