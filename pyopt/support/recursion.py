"""Room on the Python stack for the deepest nesting that the parser accepts."""

from __future__ import annotations

import sys
from _thread import allocate_lock
from collections.abc import Iterator
from contextlib import contextmanager

from pyopt.support.diagnostics import Error

_FRAMES = 20_000
_lock = allocate_lock()
_outer_limits: list[int] = []


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Raise Python's recursion limit until the last thread inside has left. Also a decorator."""
    with _lock:
        _outer_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_FRAMES, _outer_limits[-1]))
    try:
        yield
    except RecursionError as fault:
        raise Error("the input nests too deeply for this Python's stack") from fault
    finally:
        with _lock:
            sys.setrecursionlimit(_outer_limits.pop())
