"""Where the commands read and write."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from pyopt.support.diagnostics import Error, Source
from pyopt.syntax.sources import read_source

_MAX_LINKS = 40


def read_input(path: str) -> Source:
    """A file's text; `-` is standard input."""
    return read_source(None if path == "-" else path)


def _descriptor(path: str) -> int | None:
    """The open descriptor that a path such as `-`, `/dev/stderr` or `/dev/fd/3` stands for, through any symlinks."""
    if path == "-":
        return 1
    descriptors = os.path.realpath("/dev/fd")
    for _ in range(_MAX_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == descriptors:
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def is_stream(path: str) -> bool:
    return _descriptor(path) is not None


def write_output(path: str, pieces: Iterable[str]) -> None:
    with open_output(path) as file:
        for piece in pieces:
            file.write(piece.encode(errors="surrogateescape"))


@contextmanager
def open_output(path: str) -> Iterator[BinaryIO]:
    """A file that replaces `path` only if the block succeeds. Streams, devices and pipes are written directly."""
    try:
        if (descriptor := _descriptor(path)) is not None:
            print(end="", flush=True)  # Unlike `sys.stdout.flush()`, this allows for a closed descriptor.
            with open(descriptor, "wb", closefd=False) as file:
                yield file
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as file:
                yield file
        else:
            with _replacing(os.path.realpath(path)) as draft:
                yield draft
    except BrokenPipeError:
        raise
    except OSError as fault:
        raise Error(f"cannot write output file '{path}': {fault.strerror}") from None


@contextmanager
def _replacing(path: str) -> Iterator[BinaryIO]:
    draft = os.path.join(os.path.dirname(path), f".pyopt-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as file:
            # Opening the old file refuses one that is write-protected, which a rename would not.
            with suppress(FileNotFoundError), open(path, "r+b") as old:
                os.chmod(draft, stat.S_IMODE(os.fstat(old.fileno()).st_mode))
            yield file
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
