"""What other dialects need to know of loops."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.interfaces import interface
from pyopt.ir.core import Op, Value


@interface
def follows_affine_rules(op: Op) -> bool:
    """Whether its indices must be dims and symbols where it stands, and its arithmetic is taken never to overflow."""
    return False


@interface
def affine_counters(op: Op) -> Sequence[Value]:
    """The induction variables of a loop that affine maps may take as dims."""
    return ()


@interface
def continuation_condition(op: Op) -> Value | None:
    """The value by which a terminator decides whether its loop goes on."""
    return None


@interface
def shared_output_init(op: Op, argument: Value) -> Value | None:
    """The tensor that a block argument starts as, if all iterations share it, so that it keeps its shape."""
    return None


@interface
def combines_in_parallel(op: Op) -> bool:
    """Whether the ops inside it write one iteration's part of a loop's shared outputs."""
    return False


@interface
def parallel_destination(op: Op) -> Value | None:
    """The shared output that such an op writes."""
    return None
