"""One line of progress, shown only on a terminal and only once a run has proved long."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

_QUIET_SECONDS = 0.5
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    def __init__(self) -> None:
        self.shows_from = monotonic() + _QUIET_SECONDS

    @contextmanager
    def checking(self, subject: str) -> Iterator[Callable[[str, int, int], None]]:
        """Gives the callback for `check_equivalence`, and clears the line afterwards."""

        def update(function: str, trial: int, trials: int) -> None:
            self.write(f"checking {subject}@{function}, inputs {trial + 1} of {trials}")

        try:
            yield update
        finally:
            self.write("")

    def write(self, text: str) -> None:
        if sys.stderr.isatty() and monotonic() > self.shows_from:
            print(_CLEAR_LINE + text[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True)
