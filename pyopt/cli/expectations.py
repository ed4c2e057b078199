"""`--verify-diagnostics`: holds a section's diagnostics to its `expected-error` comments."""

from __future__ import annotations

import re
from typing import NamedTuple

from pyopt.support.diagnostics import Emitted, Error, Place, Source

_COMMENT = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}$"
)
_BRACKETS = re.compile(r"\\.|\[(?P<negation>\^?)(?P<members>\]?(?:\[:\w+:\]|[^\]])*)\]")
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


class Expectation(NamedTuple):
    kind: str
    line: int | None
    """None expects a diagnostic that has no place."""
    text: str
    pattern: re.Pattern[str]
    comment: Place


def _python_set(found: re.Match[str]) -> str:
    """POSIX's brackets hold named classes, and take other brackets and a last backslash as themselves."""

    def member(piece: re.Match[str]) -> str:
        if piece[1] and piece[1] not in _POSIX_CLASSES:
            raise re.error("invalid character class")
        if piece[1]:
            return _POSIX_CLASSES[piece[1]]
        return piece[0] if len(piece[0]) > 1 else re.escape(piece[0])

    if found["members"] is None:
        return found[0]
    members = re.sub(r"\[:(\w+):\]|\\.|[^-]", member, found["members"])
    return f"[{found['negation']}{members}]"


def _pattern(text: str, is_regex: bool, comment: Place) -> re.Pattern[str]:
    """Under `-re`, the parts between `{{` and `}}` are regular expressions."""
    parts = re.split(r"\{\{(.*?)\}\}", text) if is_regex else [text]
    if is_regex and "{{" in parts[-1]:
        raise Error("found start of regex with no end '}}'", comment)
    parts[::2] = map(re.escape, parts[::2])
    try:
        parts[1::2] = [f"(?:{_BRACKETS.sub(_python_set, part)})" for part in parts[1::2]]
        return re.compile("".join(parts), re.S)
    except re.error as fault:
        raise Error(f"invalid regex: {fault.msg}", comment) from None


def read_expectations(source: Source) -> list[Expectation]:
    comments = {
        number: found
        for number, line in enumerate(source.text.split("\n") if "expected-" in source.text else (), source.first_line)
        if (found := _COMMENT.search(line.rstrip()))
    }
    expectations = []
    for number, found in comments.items():
        kind, is_regex, where, text = found.groups()
        line: int | None = number
        if where in ("above", "below"):
            while line in comments:
                line += 1 if where == "below" else -1
        elif where:
            line = None if where == "unknown" else number + int(where)
        comment = Place(source.name, number, found.start() + 1, source)
        expectations.append(Expectation(kind, line, text, _pattern(text, bool(is_regex), comment), comment))
    return expectations


def mismatches(source: Source, emitted: list[Emitted], only_expected: bool) -> list[Error]:
    """One error for each diagnostic that no comment expects, and for each comment that none meets."""
    try:
        expectations = read_expectations(source)
    except Error as malformed:
        return [malformed]
    unmet = dict.fromkeys(expectations)
    found, diagnostics = [], []
    for kind, error in emitted:
        diagnostics.append((kind, error.message, error.place))
        diagnostics += [("note", message, place or error.place) for message, place in error.notes]
    for kind, message, place in diagnostics:
        line = place.line if place else None
        near = [expected for expected in expectations if expected.line == line and expected.pattern.search(message)]
        if met := [expected for expected in near if expected.kind == kind]:
            unmet.pop(met[0], None)
        elif not only_expected and near:
            found.append(Error(f"'{kind}' diagnostic emitted when expecting a '{near[0].kind}'", near[0].comment))
        elif not only_expected:
            found.append(Error(f"unexpected {kind}: {message}", place))
    return found + [Error(f'expected {left.kind} "{left.text}" was not produced', left.comment) for left in unmet]
