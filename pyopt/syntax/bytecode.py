"""Says which tool can turn a bytecode file into text. Only one with its dialects, and as new as its writer, can."""

from __future__ import annotations

import io
import re
import shlex

_MAGIC_SIZE = 4
_STRING_SECTION, _DIALECT_SECTION, _ALIGNED = 0, 1, 0x80
_OUR_RELEASE = 22
_OWNERS = (
    ("torch-mlir", "torch-mlir-opt", re.compile("torch|torch_c|tm_tensor")),
    ("IREE", "iree-opt", re.compile(r"util|flow|stream|hal\w*|vm|vmvx|iree_\w+")),
    ("StableHLO", "stablehlo-opt", re.compile("stablehlo|chlo|vhlo")),
)
"""Each project, its tool, and its own dialects."""


def conversion_advice(data: bytes, path: str) -> str:
    producer, dialects = _read_header(data)
    writer, tool = _writer(producer, dialects)
    origin = f" from {writer}" if writer else ""
    if producer and producer.isprintable():
        origin += f" (written by '{producer[:80]}')"
    files = f"{shlex.quote(path)} -o text.mlir"
    advice = f"convert it with: {tool} {files}"
    if not writer and _is_newer(producer):
        advice = f"convert it with the tool that wrote it, such as torch-mlir-opt or: iree-opt {files}"
    return f"the input is MLIR bytecode{origin}, and pyopt reads text; {advice}"


def _writer(producer: str, dialects: list[str]) -> tuple[str | None, str]:
    if producer.startswith("StableHLO"):
        return "StableHLO", "stablehlo-translate --deserialize"
    for project, tool, owned in _OWNERS:
        if producer.lower().startswith(project.lower()) or any(map(owned.fullmatch, dialects)):
            return project, tool
    return None, "mlir-opt --allow-unregistered-dialect"


def _is_newer(producer: str) -> bool:
    """Whether it is a later release than ours, or a snapshot between releases, as other projects build on."""
    release = re.match(r"MLIR(\d{1,3})\.", producer)
    return release is not None and (int(release[1]) > _OUR_RELEASE or producer.endswith("git"))


def _varint(stream: io.BytesIO) -> int:
    """The first byte's trailing zeros count the bytes that follow it."""
    (first,) = stream.read(1)
    if first == 0:
        return int.from_bytes(stream.read(8), "little")
    more = (first & -first).bit_length() - 1
    return int.from_bytes(bytes([first]) + stream.read(more), "little") >> more + 1


def _read_header(data: bytes) -> tuple[str, list[str]]:
    """The producer and the dialects' names, as far as the file is whole."""
    stream, producer = io.BytesIO(data), ""
    stream.seek(_MAGIC_SIZE)
    try:
        version = _varint(stream)
        producer = data[stream.tell() : (end := data.index(0, stream.tell()))].decode(errors="replace")
        stream.seek(end + 1)
        starts = {}
        while header := stream.read(1):
            size = _varint(stream)
            if header[0] & _ALIGNED:
                alignment = _varint(stream)
                stream.seek(-stream.tell() % alignment, io.SEEK_CUR)
            starts[header[0] & ~_ALIGNED] = stream.tell()
            stream.seek(size, io.SEEK_CUR)
        stream.seek(starts[_STRING_SECTION])
        sizes = [_varint(stream) for _ in range(_varint(stream))]
        strings = [stream.read(size)[:-1].decode(errors="replace") for size in reversed(sizes)]
        stream.seek(starts[_DIALECT_SECTION])
        return producer, [strings[_dialect_name(stream, version)] for _ in range(_varint(stream))]
    except (ValueError, LookupError, ArithmeticError):
        return producer, []


def _dialect_name(stream: io.BytesIO, version: int) -> int:
    """Its position among the strings. The lowest bit says that a section with the dialect's version follows."""
    entry = _varint(stream)
    if version == 0:
        return entry
    if entry & 1:
        stream.read(1)
        stream.seek(_varint(stream), io.SEEK_CUR)
    return entry >> 1
