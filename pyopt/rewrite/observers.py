"""Lets tools watch rewriting. With nobody watching, a report costs one test of an empty list."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from pyopt.ir.core import Op

Observer = TypeVar("Observer")


class Remark(NamedTuple):
    """A decision about `op`, and about the edge from `producer` to it if there is one."""

    topic: str
    """What was tried, such as "fuse", "collapse" or "raise"."""
    applied: bool
    reason: str
    op: Op
    producer: Op | None


rewrite_observers: list[Callable[[str, Op], None]] = []
"""Called after each rewrite with its name and its root op, which may be gone. One may raise to stop a pass."""
remark_observers: list[Callable[[Remark], None]] = []


@contextmanager
def observing(observers: list[Observer], observer: Observer) -> Iterator[None]:
    observers.append(observer)
    try:
        yield
    finally:
        observers.remove(observer)


def rewritten(name: str, op: Op) -> None:
    """Report one finished rewrite; the IR must be valid again. Passes that use no driver call this themselves."""
    for observer in rewrite_observers:
        observer(name, op)


def decline(topic: str, reason: str, op: Op, producer: Op | None = None) -> bool:
    """Report a near miss. Returns False, so that a pattern can `return decline(...)`."""
    for observer in remark_observers:
        observer(Remark(topic, False, reason, op, producer))
    return False


def accept(topic: str, reason: str, op: Op, producer: Op | None = None) -> None:
    """Report a rewrite that is about to happen."""
    for observer in remark_observers:
        observer(Remark(topic, True, reason, op, producer))
