"""`--verify-diagnostics`: holds a section's diagnostics to its `expected-error` comments."""

from __future__ import annotations

import re
from typing import NamedTuple

from pyopt.support.diagnostics import Error, Place, Source

_COMMENT = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}$"
)
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "digit": "0-9",
    "lower": "a-z",
    "space": r"\s",
    "upper": "A-Z",
}


class Expectation(NamedTuple):
    kind: str
    line: int | None
    """None expects a diagnostic that has no place."""
    text: str
    pattern: re.Pattern[str]
    comment: Place


def _pattern(text: str, is_regex: bool, comment: Place) -> re.Pattern[str]:
    """Under `-re`, the parts between `{{` and `}}` are regular expressions."""
    parts = re.split(r"\{\{(.*?)\}\}", text) if is_regex else [text]
    if is_regex and "{{" in parts[-1]:
        raise Error("found start of regex with no end '}}'", comment)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = [
        re.sub(r"\[:(\w+):\]", lambda name: _POSIX_CLASSES.get(name[1], name[0]), f"(?:{part})") for part in parts[1::2]
    ]
    try:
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


def mismatches(
    source: Source, errors: list[Error], remarks: list[tuple[str, Place | None]], only_expected: bool
) -> list[Error]:
    """One error for each diagnostic that no comment expects, and for each comment that none meets."""
    try:
        expectations = read_expectations(source)
    except Error as malformed:
        return [malformed]
    unmet = dict.fromkeys(expectations)
    found, diagnostics = [], [("remark", message, place) for message, place in remarks]
    for error in errors:
        diagnostics.append(("error", error.message, error.place))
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
