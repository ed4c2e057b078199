"""Runs a function in a forked process, which may edit the IR freely and can be stopped with all that it started."""

from __future__ import annotations

import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from time import monotonic
from typing import Generic, TypeVar

from pyopt.support.diagnostics import Error

Answer = TypeVar("Answer")


def _work(function: Callable[[], object], pipe: Connection) -> None:
    os.setpgid(0, 0)
    try:
        pipe.send(function())
    except Exception as fault:  # An edit may leave IR that no other code expects, which is one more failed try.
        if not isinstance(fault, Error) and os.environ.get("PYOPT_TRACEBACK") == "1":
            traceback.print_exception(fault)


class Worker(Generic[Answer]):
    def __init__(self, function: Callable[[], Answer | None], seconds: float) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, childs_end = context.Pipe(duplex=False)
        self.process = context.Process(target=_work, args=(function, childs_end))
        self.deadline = monotonic() + seconds
        self.is_late = False
        self.process.start()
        childs_end.close()
        assert self.process.pid is not None
        self.group = self.process.pid
        with suppress(OSError):  # Whichever of the two comes first makes the group.
            os.setpgid(self.group, self.group)

    @property
    def time_left(self) -> float:
        return max(self.deadline - monotonic(), 0)

    def answer(self) -> Answer | None:
        """Waits for it. None if the function raised, died or ran out of time."""
        try:
            self.is_late = not self.pipe.poll(self.time_left)
            answer: Answer | None = None if self.is_late else self.pipe.recv()
            return answer
        except EOFError:
            return None
        finally:
            self.stop()

    def stop(self) -> None:
        if not self.pipe.closed:
            with suppress(OSError):
                os.killpg(self.group, signal.SIGKILL)
            self.pipe.close()
            self.process.join()
            self.process.close()
