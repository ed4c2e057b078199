"""Turns a file into source text, and source text into sections."""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.support.diagnostics import Error, Place, Source

SPLIT_MARKER = "// -----"
_BYTECODE_MAGIC = b"ML\xefR"
_NOT_UTF8 = "the input is not UTF-8 text ({}); save it as UTF-8"


def read_source(path: str | None) -> Source:
    """A file's text, or standard input's for None."""
    name = "<stdin>" if path is None else path
    try:
        with open(0 if path is None else path, encoding="utf-8-sig", closefd=path is not None) as file:
            text = file.read()
    except OSError as fault:
        raise Error(f"cannot open input file '{name}': {fault.strerror}") from None
    except UnicodeDecodeError as fault:
        data, start = fault.object, fault.start
        if data.startswith(_BYTECODE_MAGIC):
            command = f"mlir-opt --allow-unregistered-dialect {path or 'FILE'} -o text.mlir"
            message = f"the input is MLIR bytecode, and pyopt reads text; convert it with: {command}"
        else:
            message = _NOT_UTF8.format(f"byte 0x{data[start]:02X} is invalid here")
        place = Place(name, data.count(b"\n", 0, start) + 1, start - data.rfind(b"\n", 0, start))
        raise Error(message, place) from None
    if "\0" in text[:4]:  # UTF-16 and UTF-32 without a byte order mark decode, but as nonsense.
        raise Error(_NOT_UTF8.format("it has NUL bytes"), Place(name, 1, 1))
    return Source(text, name)


def split_source(source: Source, marker: str) -> Iterator[Source]:
    """The sections between markers, which keep their line numbers. An empty marker splits nothing."""
    line = source.first_line
    for text in source.text.split(marker) if marker else [source.text]:
        yield Source(text, source.name, line)
        line += text.count("\n") if marker else 0
