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
            from pyopt.syntax.bytecode import conversion_advice

            message = conversion_advice(data, path or "FILE")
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
    texts = source.text.split(marker) if marker else [source.text]
    if len(texts) > 1 and not texts[0]:  # A marker at the very start ends no section.
        texts[:2] = [marker + texts[1]]
    for text in texts:
        yield Source(text, source.name, line)
        line += text.count("\n") if marker else 0


def refuse_leading_marker(section: Source, marker: str) -> None:
    """`mlir-opt` fails on a file that starts like its marker, so a test that does should not pass here either."""
    stem = marker[:-2]
    if stem and section.first_line == 1 and section.text.startswith(stem):
        raise Error(f"a file that is split cannot start with '{stem}'; put a line before it", section.place(0))
