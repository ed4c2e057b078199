"""Cuts what `--mlir-print-ir-after-all` wrote into dumps. None is parsed here: a log may hold thousands."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyopt.support.diagnostics import Error, Source
from pyopt.syntax.sources import read_source

_HEADER = re.compile(r"// (?:-----//|\*\*\*) IR Dump (After|Before) (.*?) (?://----- //|\*\*\*)[ \t]*\n")
# LLVM 22 writes `CSE (cse)`, and later releases `CSEPass: cse{options}`.
_TITLE = re.compile(r"(?P<name>\S+?)(?P<failed> Failed)?(?: \((?P<flag>[\w.-]+)\)|: (?P<later_flag>[\w.-]+)|(?= |$))")
_ALIASES = re.compile(r"(?:(?:[#!]|//).*\n|[ \t]*\n)*")
_LAST_BRACE = re.compile(r"\n\}.*(?<![{ \t])[ \t]*$", re.M)
_FOOTER = re.compile(r"\n?(?:#loc.*\n?)*")
_RESOURCES_START = re.compile(r"\s*\{-#")
_NAME = r'[\w$.-]+|"[^"\n]*"'
_HEAD = re.compile(rf'[ \t]*"?(?P<op>[\w.]+)"?(?:(?: \w+)* @(?P<name>{_NAME})|.*?\bsym_name = (?P<generic>{_NAME}))?')
_DEFINITION = re.compile(
    rf'\n +"?(?P<op>[\w.]*(?:func|module))"?(?:(?: \w+)* @(?P<name>{_NAME})|\(\).*?\bsym_name = (?P<generic>{_NAME}))'
)
_REFERENCE = re.compile(rf"@({_NAME})")
_COUNTERS = re.compile(r"(?:\d+_)*")


class Dump(NamedTuple):
    log: Source
    start: int
    end: int
    line: int
    """Of its header."""
    pass_name: str
    is_before: bool
    has_failed: bool
    op_name: str
    symbol: str | None

    def __str__(self) -> str:
        return f"{'before' if self.is_before else 'after'} '{self.pass_name}' ({self.place})"

    @property
    def place(self) -> str:
        return f"{self.log.name}:{self.line}"

    @property
    def text(self) -> str:
        return self.log.text[self.start : self.end]

    @property
    def source(self) -> Source:
        return Source(self.text, self.log.name, self.line + 1)

    @property
    def is_module(self) -> bool:
        return self.op_name.endswith("module")

    @property
    def last_reference(self) -> str | None:
        """An initializer has no name, so it is known by the global that it ends up storing."""
        names = _REFERENCE.findall(self.log.text, self.start, self.end)
        return names[-1].strip('"') if names else None

    def definitions(self) -> dict[str, bool]:
        """The names of the functions and modules inside it, and whether each is a module."""
        found = _DEFINITION.finditer(self.log.text, self.start, self.end)
        return {name: match["op"].endswith("module") for match in found if (name := _symbol(match))}


def _symbol(match: re.Match[str]) -> str | None:
    name = match["name"] or match["generic"]
    return name and name.strip('"')


def _end_of_op(text: str, start: int, limit: int) -> int:
    """Warnings, timings and the tool's output may follow a dump. Only its own last brace starts a line."""
    end = text.find("\n", start, limit)
    if end < 0:
        return limit
    if text[start:end].rstrip().endswith("{"):
        brace = _LAST_BRACE.search(text, end, limit)
        end = brace.end() if brace else limit
    footer = _FOOTER.match(text, end, limit)
    end = footer.end() if footer else end
    if _RESOURCES_START.match(text, end, limit):
        closer = text.find("\n#-}", end, limit)
        return limit if closer < 0 else closer + len("\n#-}")
    return end


def _dumps_in(log: Source) -> Iterator[Dump]:
    text, line, counted = log.text, 1, 0
    headers = list(_HEADER.finditer(text))
    for header, limit in zip(headers, [*[header.start() for header in headers[1:]], len(text)], strict=False):
        line, counted = line + text.count("\n", counted, header.start()), header.start()
        aliases = _ALIASES.match(text, header.end(), limit)
        first = aliases.end() if aliases else header.end()
        head, title = _HEAD.match(text, first, limit), _TITLE.match(header[2])
        yield Dump(
            log,
            header.end(),
            _end_of_op(text, first, limit),
            line,
            (title["flag"] or title["later_flag"] or title["name"]) if title else header[2],
            header[1] == "Before",
            bool(title and title["failed"]),
            head["op"] if head else "",
            _symbol(head) if head else None,
        )


def _position_in_tree(file: Path) -> tuple[list[int], Path]:
    """A name such as `3_1_cse.mlir` counts the dumps made so far of each op around this one, outermost first."""
    counters = _COUNTERS.match(file.name)
    return [int(number) for number in counters[0].split("_")[:-1]] if counters else [], file


def read_dumps(path: str) -> list[Dump]:
    """Those of a log, or of a folder that `--mlir-print-ir-tree-dir` filled, in order. `-` is standard input."""
    if path != "-" and Path(path).is_dir():
        logs = [read_source(str(file)) for file in sorted(Path(path).rglob("*.mlir"), key=_position_in_tree)]
    else:
        logs = [read_source(None if path == "-" else path)]
    dumps = [dump for log in logs for dump in _dumps_in(log)]
    if not dumps:
        advice = "run the compiler with --mlir-print-ir-after-all, and save its standard error: 2> LOG"
        raise Error(f"'{path}' holds no IR dump; {advice}")
    return dumps
