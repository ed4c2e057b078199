"""What an op that is no loop nest costs to run."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pyopt.interfaces import interface
from pyopt.ir.core import Op, Value

ShapeOf = Callable[[Value], tuple[int, ...]]
"""Gives a value's sizes, with 1 for any that is not known."""


class Work(NamedTuple):
    body_runs: int = 0
    """How often its body is evaluated."""
    light: int = 0
    """The scalar ops outside the body, apart from the heavy ones."""
    heavy: int = 0
    """Divisions and math functions outside the body."""


@interface
def kernel_work(op: Op, shape_of: ShapeOf) -> Work:
    """An op that answers this counts as a kernel."""
    return Work()
