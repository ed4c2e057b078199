"""What a pass changed around the op that went wrong. Each dump numbers its values afresh, so names do not count."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pyopt.checking.correspondence import values_read
from pyopt.checking.locating import Origin
from pyopt.dialects.func import Function
from pyopt.ir.core import Op
from pyopt.report.diffs import unified_diff
from pyopt.report.listing import familiar_printer
from pyopt.report.subjects import Subjects

_VALUE_NAME = re.compile(r"%[\w$.-]+")
_MOST_LINES = 80


def _lines(root: Op, ops: Iterable[Op]) -> list[str]:
    printer = familiar_printer(root, Subjects())
    return [line for op in ops for line in printer.op(op).split("\n")]


def _with_producers(op: Op) -> list[Op]:
    producers = dict.fromkeys([value.producer for value in values_read(op) if value.producer])
    order = {other: position for position, other in enumerate(op.block.ops if op.block else ())}
    return [*sorted(producers, key=lambda producer: order.get(producer, -1)), op]


def _suspects(op: Op, inner: Op | None) -> list[Op]:
    """The op and those that feed it; for a call, likewise the op of the callee that holds `inner`."""
    holders = [holder for holder in (inner, *inner.ancestors()) if isinstance(holder.parent, Function)] if inner else []
    return [*dict.fromkeys([suspect for each in (*holders[:1], op) for suspect in _with_producers(each)])]


def _anonymous(line: str) -> str:
    return _VALUE_NAME.sub("%", line)


class _Line(str):
    """Equal to any line that differs from it only in its values' names."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and _anonymous(self) == _anonymous(other)

    def __hash__(self) -> int:
        return hash(_anonymous(self))


def _diff(old: list[str], new: list[str]) -> list[str]:
    """If only names differ, then the change is in which value is used where."""
    return unified_diff([*map(_Line, old)], [*map(_Line, new)]) or unified_diff(old, new)


def diff_around(origin: Origin | None, before: Op, after: Op) -> list[str]:
    """Of the ops around the origin. If they are as they were, then of the whole program."""
    lines = []
    if origin:
        old, new = _suspects(origin.old, origin.old_inner), _suspects(origin.new, origin.new_inner)
        lines = _diff(_lines(before, old), _lines(after, new))
    lines = lines or _diff(_lines(before, [before]), _lines(after, [after]))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"... and {len(lines) - _MOST_LINES} more lines"]
    # The numbers of these lines are not those of the log.
    return ["..." if line.startswith("@@") else line for line in lines[1:]]
