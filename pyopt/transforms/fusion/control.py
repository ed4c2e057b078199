"""Policies: whether a legal fusion is wanted."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.core import Op

Control = Callable[[Op, int], "str | None"]
"""Given a consumer and the position of the operand to fuse: why not, or None to go ahead."""


def always(consumer: Op, position: int) -> str | None:
    return None


def single_use(consumer: Op, position: int) -> str | None:
    """Upstream's policy: the producer has one use, across all its results."""
    producer = consumer.operands[position].producer
    uses = producer.use_count if producer else 0
    return None if uses == 1 else f"{uses} uses"
