"""The two ways in which a run ends early."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.core import Op
from pyopt.support.diagnostics import Error

Conflict = tuple[int, int]
"""A size that was found, and the size that would have done."""


class UndefinedBehaviour(Error):
    """The program is at fault on these inputs."""

    def __init__(self, op: Op, message: str, conflicts: Sequence[Conflict] = ()) -> None:
        super().__init__(f"'{op.name}' op {message}", op.place())
        self.site = op
        """The op, or the outermost call that led to it."""
        self.conflicts = conflicts


class Unsupported(Error):
    """The interpreter cannot tell what the program does."""


class OverLimit(Unsupported):
    """The run needs more steps or memory than it may have; other inputs might do."""


def require_equal(op: Op, what: str, found: Sequence[int], expected: Sequence[int]) -> None:
    if tuple(found) != tuple(expected):
        conflicts = [pair for pair in zip(found, expected, strict=False) if pair[0] != pair[1]]
        raise UndefinedBehaviour(op, f"{what} has shape {list(found)}, but {list(expected)} is expected", conflicts)
