"""Turns printed IR into FileCheck directives that capture its names. It reads only text, so any dialect will do."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

_SYMBOL = r'[\w$.-]+|"[^"]*"'
FUNCTION = re.compile(
    rf"\s*(?:[\w.]*(?:func|named_sequence)(?:\s+\w+)*\s+@(?P<name>{_SYMBOL})\s*\(?"
    rf'|"[\w.]*func"\(\).*?(?P<generic>sym_name = (?P<quoted>"[^"]*")))'
)
"""The start of a function's first line, in custom or generic form."""

_ALIAS = re.compile(r"([#!][\w$.]+) = ")
_RESULTS = re.compile(r"\s*(?:%[\w$.-]+(?::\d+)?(?:, | = ))+\"?(?P<op>[\w.]*)")
_TOKEN = re.compile(
    r'(?P<place>"[^"]*":\d+:\d+|^\S+:\d+:\d+(?=: ))'
    r'|(?P<string>"(?:[^"\\]|\\.)*")'
    r"|(?P<value>%(?:\d+|[A-Za-z_$.-][\w$.-]*))"
    r"|(?P<alias>[#!][A-Za-z_][\w$.]*)"
)
# FileCheck's own brackets, and what lit, --split-input-file and --verify-diagnostics would find in a comment.
_SPECIAL = re.compile(r"[\[{]*(?:\[\[|\{\{)[\[{]*|(?<=RUN):|//(?= --)|(?<=expected)-")
_LONGEST_SIGNATURE = 100


class Directive(NamedTuple):
    suffix: str
    """Such as `-NEXT`, or nothing."""
    pattern: str


class Passage(NamedTuple):
    """The directives for one function, or for other lines."""

    function: str | None
    directives: list[Directive]


def function_name(line: str) -> str | None:
    match = FUNCTION.match(line)
    return match and (match["name"] or match["quoted"]).strip('"')


def literal(text: str) -> str:
    def as_regex(match: re.Match[str]) -> str:
        return "{{" + re.sub(r"[\[{]", r"\\\g<0>", match[0]) + "}}"

    return _SPECIAL.sub(as_regex, text)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class _Captures:
    """The FileCheck variable of each name in scope. Sibling regions reuse names, so scopes follow the indentation."""

    def __init__(self) -> None:
        self.aliases: dict[str, str] = {}
        self.values: dict[str, tuple[str, int]] = {}
        """The variable, and the least indentation at which the name is visible."""
        self.counts: Counter[str] = Counter()

    def start_function(self) -> None:
        self.values.clear()
        self.counts.clear()

    def _fresh(self, hint: str) -> str:
        stem = re.sub(r"(_\d+)+$", "", re.sub(r"\W", "_", hint, flags=re.A)).upper()
        stem = stem if stem[:1].isalpha() else f"V{stem}"
        self.counts[stem] += 1
        return stem if self.counts[stem] == 1 else f"{stem}_{self.counts[stem] - 1}"

    def pieces(self, line: str, start: int = 0, splits_arguments: bool = False) -> list[str]:
        """Patterns for the line from `start` on. A new one begins where a variable is used on its own line."""
        indent, results, alias = _indent(line), _RESULTS.match(line), _ALIAS.match(line)
        depth = indent + line.lstrip().startswith("^")
        self.values = {name: entry for name, entry in self.values.items() if entry[1] <= depth}
        pieces, defined = [""], set[str]()
        for token in _TOKEN.finditer(line, start):
            pieces[-1] += literal(line[start : token.start()])
            name, start = token[0], token.end()
            is_result = bool(results and token.start() < results.start("op"))
            if name in defined or (splits_arguments and token["value"] and defined):
                pieces, defined = [*pieces, ""], set()
            if token["place"]:
                pieces[-1] += "{{.+}}"
            elif token["value"] and (is_result or name not in self.values):
                hint = results["op"].rpartition(".")[2] if results and is_result and name[1].isdigit() else name[1:]
                self.values[name] = self._fresh(hint), indent + (not is_result)
                pieces[-1] += f"%[[{self.values[name][0]}:{'.+' if is_result else '[^ ,:)]+'}]]"
                defined.add(name)
            elif token["value"]:
                pieces[-1] += f"%[[{self.values[name][0]}]]"
            elif alias and token.start() == 0:
                self.aliases[name] = "$" + re.sub(r"\W", "_", name[1:], flags=re.A).upper()
                pieces[-1] += f"{name[0]}[[{self.aliases[name]}:.+]]"
            else:
                pieces[-1] += f"{name[0]}[[{self.aliases[name]}]]" if name in self.aliases else literal(name)
        pieces[-1] += literal(line[start:])
        return [piece.rstrip() for piece in pieces]


def _without_plain_module(lines: list[str]) -> list[str]:
    """Blank lines take the place of its braces."""
    if "module {" not in lines or "}" not in lines[(first := lines.index("module {")) :]:
        return lines
    last = lines.index("}", first)
    return [*lines[:first], "", *lines[first + 1 : last], "", *lines[last + 1 :]]


def _heading(line: str, match: re.Match[str], captures: _Captures) -> Iterator[Directive]:
    """A label can hold no variable, so it ends at the name."""
    captures.start_function()
    yield Directive("-LABEL", literal(match["generic"] or match[0].strip()))
    for piece in captures.pieces(line, match.end(), splits_arguments=len(line) > _LONGEST_SIGNATURE):
        if piece:
            yield Directive("-SAME", f"    {piece.lstrip()}")


def passages(text: str) -> list[Passage]:
    """Every line is checked, and each must follow the one before."""
    found, captures = [Passage(None, [])], _Captures()
    margin, follows = None, False
    for line in _without_plain_module([line.rstrip() for line in text.split("\n")]):
        if margin is None and (match := FUNCTION.match(line)):
            found.append(Passage(function_name(line), [*_heading(line, match, captures)]))
            margin = _indent(line) if line.endswith("{") else None
        elif line:
            first, *others = captures.pieces(line, min(_indent(line), _indent(line) if margin is None else margin))
            found[-1].directives.append(Directive("-NEXT" if follows else "", first))
            found[-1].directives.extend([Directive("-SAME", f"    {piece}") for piece in others])
            if _indent(line) == margin and line.lstrip().startswith("}"):
                margin = None
        follows = bool(line)
    return found
