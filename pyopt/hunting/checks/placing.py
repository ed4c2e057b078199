"""Takes a test's old CHECK lines out, and puts the new ones above the functions that they are about."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from pyopt.hunting.checks.patterns import Directive, function_name, literal, passages
from pyopt.hunting.checks.runs import Check
from pyopt.support.diagnostics import Error
from pyopt.syntax.sources import SPLIT_MARKER

_SUFFIX = r"(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?:"
_EXPECTATION = re.compile(r"\s*//.*\bexpected-(?:error|warning|note|remark)")
_WIDEST_SUFFIX = len("-LABEL")

Placed = dict[int, list[Directive]]
"""By the line of the test above which they go."""


def _without_directives(lines: Iterable[str], prefixes: Iterable[str]) -> list[str]:
    directive = re.compile(rf"\s*//+\s*(?:{'|'.join(map(re.escape, prefixes))}){_SUFFIX}")
    kept: list[str] = []
    follows_directive = False
    for line in lines:
        match = directive.search(line)
        if match and not match.start():
            follows_directive = True
        elif line.strip() or not (follows_directive and kept and not kept[-1].strip()):
            is_after_code = match and not line.lstrip().startswith("//")
            kept.append(line[: match.start()] if match and is_after_code else line)
            follows_directive = False
    while follows_directive and kept and not kept[-1].strip():
        kept.pop()
    return kept


def _sections(lines: Sequence[str], output: str) -> Iterator[tuple[range, str]]:
    """The lines of each section of the test, with its output. Without --split-input-file there is one."""
    markers = [number for number, line in enumerate(lines) if SPLIT_MARKER in line]
    outputs = re.split(rf"(?m)^{SPLIT_MARKER}$", output)
    if len(outputs) != len(markers) + 1:
        markers, outputs = [], [output]
    spans = [range(start + 1, end) for start, end in pairwise([-1, *markers, len(lines)])]
    return zip(spans, outputs, strict=True)


def _above(lines: Sequence[str], number: int) -> int:
    """Nothing may come between an expected diagnostic and its line."""
    while number and _EXPECTATION.match(lines[number - 1]):
        number -= 1
    return number


def _place(lines: Sequence[str], output: str) -> Placed:
    """FileCheck reads in order, so a function that is new or has moved up goes with the one printed before it."""
    placed: Placed = {}
    for span, text in _sections(lines, output):
        functions = [(name, _above(lines, at)) for at in span if (name := function_name(lines[at]))]
        end = max([at + 1 for at in span if lines[at].strip()], default=span.start)
        found = passages(text)
        printed = {passage.function for passage in found}
        position, ahead = functions[0][1] if functions else end, 0
        for passage in found:
            names = [name for name, _ in functions[ahead:]]
            if passage.function in names:
                reached = ahead + names.index(passage.function)
                _forbid(placed, functions[ahead:reached], printed)
                position, ahead = functions[reached][1], reached + 1
            placed.setdefault(position, []).extend(passage.directives)
        if any(printed):
            _forbid(placed, functions[ahead:], printed)
    return placed


def _forbid(placed: Placed, functions: Iterable[tuple[str, int]], printed: set[str | None]) -> None:
    for name, position in functions:
        if name not in printed:
            placed.setdefault(position, []).append(Directive("-NOT", literal(f"@{name}(")))


def _spell(prefix: str, directive: Directive, width: int) -> str:
    return f"// {prefix + directive.suffix:>{width}}: {directive.pattern}"


def _share(checks: Sequence[Check], wanted: Sequence[list[Directive]]) -> Iterator[tuple[str, Directive]]:
    """Each directive goes under the prefix with the most RUN lines that all want it next."""
    prefixes = dict.fromkeys([prefix for check in checks for prefix in check.prefixes])
    users = {prefix: [at for at, check in enumerate(checks) if prefix in check.prefixes] for prefix in prefixes}
    ranked = sorted(users, key=lambda prefix: -len(users[prefix]))
    pending = [directives[::-1] for directives in wanted]

    def is_agreed(prefix: str) -> bool:
        return all(pending[at] and pending[at][-1] == pending[users[prefix][0]][-1] for at in users[prefix])

    while any(pending):
        prefix = next(filter(is_agreed, ranked), None)
        if prefix is None:
            stuck = next(check for check, rest in zip(checks, pending, strict=True) if rest)
            error = Error("RUN lines that share a prefix print different text", stuck.place)
            for other in checks:
                if other is not stuck and set(other.prefixes) & set(stuck.prefixes):
                    error.note("this one shares it", other.place)
            raise error.note("give each a prefix of its own too, as in --check-prefixes=CHECK,OTHER")
        while is_agreed(prefix):
            for at in users[prefix]:
                directive = pending[at].pop()
            yield prefix, directive


def with_new_checks(text: str, checks: Sequence[Check]) -> str:
    prefixes = list(dict.fromkeys([prefix for check in checks for prefix in check.prefixes]))
    lines = _without_directives(text.removesuffix("\n").split("\n"), prefixes)
    placed = [_place(lines, check.text) for check in checks]
    width = max(map(len, prefixes)) + _WIDEST_SUFFIX
    unused = {prefix for check in checks if check.needs_every_prefix for prefix in check.prefixes}
    written = []
    for number in range(len(lines) + 1):
        wanted = [directives.get(number, []) for directives in placed]
        for prefix, directive in _share(checks, wanted) if any(wanted) else ():
            written.append(_spell(prefix, directive, width))
            unused.discard(prefix)
        written += lines[number : number + 1]
    # FileCheck refuses a prefix that has no line.
    written += [_spell(prefix, Directive("-NOT", "error:"), width) for prefix in prefixes if prefix in unused]
    return "\n".join(written) + "\n"
