"""Finds a grammar file's tables: beside it (in a wheel), in the user's cache, or by building them."""

from __future__ import annotations

import marshal
import os
import zlib
from contextlib import suppress
from functools import cache
from typing import Any

from pyopt.support.folders import data_folder

_FORMAT = 2
"""Part of each table file's name; raise it when `table_builder` changes its output."""

GRAMMAR_FOLDER = data_folder("grammar")
SHARED_FILES = ("tokens.lark", "common.lark")


@cache
def _read(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def grammar_text(path: str) -> tuple[str, str]:
    """The tokens, and the rules, of the grammar whose own file is `path`."""
    tokens, common = (_read(os.path.join(GRAMMAR_FOLDER, name)) for name in SHARED_FILES)
    return tokens, common + _read(path)


def table_file_name(path: str) -> str:
    digest = zlib.crc32("".join(grammar_text(path)).encode())
    return f"{os.path.basename(path)}-{_FORMAT}-{digest:08x}.tables"


def serialize(tables: dict[str, Any]) -> bytes:
    data = marshal.dumps(tables, 4)
    return zlib.crc32(data).to_bytes(4, "little") + data


def load_tables(path: str) -> dict[str, Any]:
    name = table_file_name(path)
    user_cache = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "pyopt")
    for folder in os.path.dirname(path), user_cache:
        with suppress(OSError), open(os.path.join(folder, name), "rb") as file:
            checksum, data = int.from_bytes(file.read(4), "little"), file.read()
            if data and zlib.crc32(data) == checksum:
                return dict(marshal.loads(data))

    from pyopt.syntax.table_builder import build_tables

    tables = build_tables(*grammar_text(path))
    with suppress(OSError):
        os.makedirs(user_cache, exist_ok=True)
        # Written whole and then renamed, because lit runs many of us at once.
        draft = os.path.join(user_cache, f"{name}.{os.getpid()}")
        with open(draft, "wb") as output:
            output.write(serialize(tables))
        os.replace(draft, os.path.join(user_cache, name))
    return tables
