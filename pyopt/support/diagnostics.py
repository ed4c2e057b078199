"""Source text, places in it, and the errors that point at them."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import NamedTuple


class Source:
    """One input, or one section of a split input."""

    def __init__(self, text: str, name: str = "<string>", first_line: int = 1) -> None:
        self.text = text
        self.name = name
        self.first_line = first_line

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [0]
        while start := self.text.find("\n", starts[-1]) + 1:
            starts.append(start)
        return starts

    def place(self, offset: int) -> Place:
        row = bisect_right(self._line_starts, offset) - 1
        return Place(self.name, row + self.first_line, offset - self._line_starts[row] + 1, self)

    def line(self, number: int) -> str:
        start = self._line_starts[number - self.first_line]
        end = self.text.find("\n", start)
        return self.text[start : None if end < 0 else end].rstrip("\r")


class Place(NamedTuple):
    file: str
    line: int
    column: int
    source: Source | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Error(Exception):
    """A fault in the user's input."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.place = place
        self.notes: list[tuple[str, Place | None]] = []

    def note(self, message: str, place: Place | None = None) -> Error:
        self.notes.append((message, place))
        return self

    def __str__(self) -> str:
        return f"{self.place}: error: {self.message}" if self.place else f"error: {self.message}"


class InternalError(Exception):
    """A fault in a rewrite; `__cause__` holds the original exception."""

    def __init__(self, rewrite: str, op_name: str, place: Place | None) -> None:
        super().__init__(f"{rewrite} failed on '{op_name}'")
        self.rewrite = rewrite
        self.op_name = op_name
        self.place = place


Emitted = tuple[str, Error]
"""A diagnostic that did not stop the run: "remark", "warning" or "error", and its text, place and notes."""
_emitted: ContextVar[list[Emitted] | None] = ContextVar("emitted", default=None)


def emit(kind: str, diagnostic: Error) -> None:
    """Report something and carry on. It goes to standard error, unless someone is collecting."""
    if (collected := _emitted.get()) is not None:
        collected.append((kind, diagnostic))
    else:
        print(f"{diagnostic.place or 'pyopt'}: {kind}: {diagnostic.message}", file=sys.stderr)


@contextmanager
def collecting() -> Iterator[list[Emitted]]:
    """Keep what is emitted during a `with` block."""
    collected: list[Emitted] = []
    token = _emitted.set(collected)
    try:
        yield collected
    finally:
        _emitted.reset(token)


def causes(fault: BaseException) -> list[BaseException]:
    """The fault, what it was raised from, and so on."""
    return [fault, *causes(fault.__cause__)] if fault.__cause__ else [fault]


def story(fault: BaseException) -> str:
    """One line that leads from a fault to its origin."""
    *context, origin = causes(fault)
    ending = origin.message if isinstance(origin, Error) else f"{type(origin).__name__}: {origin}"
    return ": ".join([*[BaseException.__str__(cause) for cause in context], ending])
