"""How the commands show errors, and how they end."""

from __future__ import annotations

import errno
import gc
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from pyopt.support.diagnostics import Error, Place, Source, causes, story
from pyopt.support.recursion import deep_recursion

_WINDOW = 160
_COLOURS = {"error": "1;31", "internal error": "1;31", "warning": "1;35", "note": "1;36", "remark": "1;34"}
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def paint(text: str, style: str) -> str:
    plain = not sys.stderr.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain else f"\x1b[{style}m{text}\x1b[0m"


def _excerpt(line: str, column: int) -> str:
    """The line, or a window of a long one, over a caret."""
    start = max(0, min(column - _WINDOW // 2, len(line) - _WINDOW))
    before = ("..." if start > 0 else "") + line[start : column - 1]
    shown = before + line[column - 1 : start + _WINDOW] + ("..." if len(line) > start + _WINDOW else "")
    shown = "".join([letter if letter.isprintable() or letter == "\t" else "?" for letter in shown])
    return f"{shown.expandtabs()}\n{' ' * len(before.expandtabs())}{paint('^', '1;32')}"


def show(kind: str, message: str, place: Place | None = None) -> None:
    """Print one diagnostic: an error, warning, note or remark."""
    print(paint(f"{place or 'pyopt'}:", "1"), paint(f"{kind}:", _COLOURS[kind]), message, file=sys.stderr)
    if place and place.source:
        print(_excerpt(place.source.line(place.line), place.column), file=sys.stderr)


def report(error: Error, kind: str = "error") -> None:
    show(kind, error.message, error.place)
    for message, place in error.notes:
        show("note", message, place)


def report_crash(fault: Exception, source: Source | None = None, flags: Sequence[str] = ()) -> None:
    """Describe a fault in pyopt or a plug-in. Given the input, also write a file that shows it again."""
    import shlex
    import tempfile
    import traceback

    if isinstance(fault, MemoryError):
        return show("error", "out of memory")
    if os.environ.get("PYOPT_TRACEBACK") == "1":
        traceback.print_exception(fault)
    places = [place for cause in causes(fault) if (place := getattr(cause, "place", None))]
    show("internal error", story(fault), places[-1] if places else None)
    if source is not None:
        try:
            with tempfile.NamedTemporaryFile("w", -1, "utf-8", None, ".mlir", "pyopt-crash-", delete=False) as file:
                file.writelines([f"// RUN: pyopt %s {' '.join(shlex.join(flags).split())}\n", source.text])
            show("note", f"to see it again: {shlex.join(['pyopt', file.name, *flags])}")
        except OSError as failure:
            show("note", f"cannot write a reproducer: {failure.strerror}")
    return show("note", "set PYOPT_TRACEBACK=1 to see the Python traceback")


def run_command(command: Callable[[], int | None], *, on_error: int = 1, on_crash: int = 1) -> NoReturn:
    """Run a command's body and exit with its status, turning whatever it raises into a message."""
    gc.disable()  # The IR lives until the process ends, so collecting would only walk it.
    try:
        try:
            with deep_recursion():
                status = command() or 0
            print(end="", flush=True)
        except Error as error:
            report(error)
            status = on_error
        except Exception as fault:
            if _is_failed_write(fault):
                raise
            report_crash(fault)
            status = on_crash
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        os._exit(_PIPE_CLOSED)  # An ordinary exit would try the stream again, and complain.
    except OSError as fault:
        with suppress(OSError):  # It may be standard error that is full.
            show("error", f"cannot write the output: {fault.strerror}")
        os._exit(on_error)
    gc.freeze()
    sys.exit(status)


def _is_failed_write(fault: Exception) -> bool:
    return isinstance(fault, OSError) and fault.errno in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
