"""Lets tools listen to rewriting. A listener hears only the run that it was given to, never another thread's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from pyopt.ir.core import Op, Value


class Remark(NamedTuple):
    """A decision about `op`, and about the edge from `producer` to it if there is one."""

    topic: str
    """What was tried, such as "fuse", "collapse" or "raise"."""
    applied: bool
    reason: str
    op: Op
    producer: Op | None


class Listener:
    """Hears of each edit made through a `Rewriter`, and of each rewrite that those edits add up to."""

    def inserted(self, op: Op) -> None:
        """The op has been put into a block, or moved."""

    def modified(self, op: Op) -> None:
        """The op has been changed in place."""

    def replaced(self, op: Op, values: Sequence[Value]) -> None:
        """The values are about to take the place of the op's results. `erased` follows."""

    def erased(self, op: Op) -> None:
        """The op is about to go. The ops inside it have gone already."""

    def rewritten(self, name: str, op: Op) -> None:
        """A pattern or fold has finished with the op, which may be gone. Raising here stops the pass."""

    def remarked(self, remark: Remark) -> None:
        """A rewrite has said why it applies or does not."""


_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())
listeners = _listeners.get


@contextmanager
def listening(*added: Listener) -> Iterator[None]:
    """Add listeners for the length of a `with` block."""
    token = _listeners.set((*listeners(), *added))
    try:
        yield
    finally:
        _listeners.reset(token)


class Recording(Listener):
    def __init__(self) -> None:
        self.rewrites: list[str] = []
        self.remarks: list[Remark] = []

    def rewritten(self, name: str, op: Op) -> None:
        self.rewrites.append(name)

    def remarked(self, remark: Remark) -> None:
        self.remarks.append(remark)


@contextmanager
def recording() -> Iterator[Recording]:
    """Collect the names of the rewrites, and the remarks, of a `with` block."""
    heard = Recording()
    with listening(heard):
        yield heard


def wants_remarks() -> bool:
    """Whether work done only to explain a decision would reach anyone."""
    present = listeners()
    return bool(present) and any(type(listener).remarked is not Listener.remarked for listener in present)


def rewritten(name: str, op: Op) -> None:
    """Report one finished rewrite; the IR must be valid again. Passes that use no driver call this themselves."""
    for listener in listeners():
        listener.rewritten(name, op)


def decline(topic: str, reason: str, op: Op, producer: Op | None = None) -> bool:
    """Report a near miss. Returns False, so that a pattern can `return decline(...)`."""
    for listener in listeners():
        listener.remarked(Remark(topic, False, reason, op, producer))
    return False


def accept(topic: str, reason: str, op: Op, producer: Op | None = None) -> None:
    """Report a rewrite that is about to happen."""
    for listener in listeners():
        listener.remarked(Remark(topic, True, reason, op, producer))
