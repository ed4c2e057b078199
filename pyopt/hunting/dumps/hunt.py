"""Searches a log for each function's first fault, and words what was found and what could not be checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pyopt.checking import Verdict
from pyopt.checking.verdicts import Outcome
from pyopt.hunting.dumps.changes import diff_around
from pyopt.hunting.dumps.history import INPUT, Version
from pyopt.hunting.dumps.search import Search, Stretch
from pyopt.ir.core import Op

_MOST_NAMES = 12


class Fault(NamedTuple):
    verdict: Verdict
    last_right: Op
    """The program as the pass found it."""


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


class Hunt:
    """`lines` is the report."""

    def __init__(self, search: Search, functions: Sequence[str]) -> None:
        self.search, self.dumps = search, search.history.dumps
        self.fault: Fault | None = None
        followed: list[list[Stretch]] = []
        faulty: Stretch | None = None
        for function in functions:
            followed.append(search.follow(function, before=faulty.first("differ") if faulty else None))
            if followed[-1][-1].first("differ"):
                faulty = followed[-1][-1]
        self.outcome: Outcome = "differ" if faulty else "agree" if all(map(self._is_whole, followed)) else "undecided"
        self.lines = [*self._blame(faulty)] if faulty else [*map(self._conclusion, followed)]
        gaps = [line for stretches in followed for stretch in stretches for line in self._gaps(stretch)]
        self.lines += dict.fromkeys(gaps)
        if foreign := len(self.dumps) - len(search.history.slots):
            self.lines.append(f"left out: {foreign} of the {len(self.dumps)} dumps, which show other programs")

    def _name(self, version: Version) -> str:
        return "the input" if version == INPUT else f"the dump {self.dumps[version.number]}"

    def _is_whole(self, stretches: list[Stretch]) -> bool:
        first = stretches[0]
        return len(stretches) == 1 and bool(first.versions) and first.last("agree") == first.versions[-1]

    def _conclusion(self, stretches: list[Stretch]) -> str:
        first = stretches[0]
        if not first.versions:
            return f"@{first.function}: undecided: no dump shows it"
        if self._is_whole(stretches):
            detail = first.findings[first.versions[-1]].detail
            return f"@{first.function}: agree: from the input to the last dump, {detail}"
        known = [
            f"from {self._name(stretch.reference)} to {self._name(last)}"
            for stretch in stretches
            if (last := stretch.last("agree"))
        ]
        if not known:
            return f"@{first.function}: undecided: no dump could be compared with the input"
        return f"@{first.function}: undecided: it agrees {', and '.join(known)}; nothing is known of the other passes"

    def _blame(self, stretch: Stretch) -> Iterator[str]:
        wrong = stretch.first("differ")
        assert wrong is not None
        right = stretch.last("agree", before=wrong) or stretch.reference
        before, after = self.search.copy_of(right), self.search.copy_of(wrong)
        verdict = self.search.judge(before, after, stretch.function)
        self.fault = Fault(verdict, before)
        suspects = [version for version in stretch.versions if right < version <= wrong]
        names = list(dict.fromkeys(map(self._maker, suspects)))
        if len(suspects) == 1:
            yield f"{names[0]} is the first to change what @{stretch.function} computes"
        else:
            listed = ", ".join(names[:_MOST_NAMES]) + (", ..." if names[_MOST_NAMES:] else "")
            yield f"one of {len(suspects)} passes is the first to change what @{stretch.function} computes: {listed}"
        yield f"  right: {self._name(right)}"
        yield f"  wrong: {self._name(wrong)}"
        if verdict.outcome != "differ":
            yield f"  the two are close, but only the first is close enough to {self._name(stretch.reference)}"
            before = self.search.copy_of(stretch.reference)
            verdict = self.search.judge(before, after, stretch.function)
            self.fault = self.fault._replace(verdict=verdict)
        yield str(verdict)
        yield "  what changed there:"
        yield from [f"    {line}" for line in diff_around(verdict.origin, before, after)]

    def _maker(self, version: Version) -> str:
        """A dump from before a pass shows the work of the last pass, which only an earlier such dump names."""
        dump = self.dumps[version.number]
        if not dump.is_before:
            return f"pass '{dump.pass_name}'"
        slots = self.search.history.slots
        related = [number for number, slot in slots.items() if None in (slot, slots[version.number])]
        related += [number for number, slot in slots.items() if slot == slots[version.number]]
        previous = max([number for number in related if number < version.number], default=None)
        if previous is not None and self.dumps[previous].is_before:
            return f"pass '{self.dumps[previous].pass_name}'"
        return f"a pass before '{dump.pass_name}' that was not dumped"

    def _gaps(self, stretch: Stretch) -> Iterator[str]:
        """What was not checked, up to the fault if there is one."""

        def obstacle(version: Version) -> str | None:
            finding = stretch.findings.get(version)
            if finding is None or finding.outcome != "undecided":
                return None
            return "could not compare" if finding.could_read else "could not read"

        wrong = stretch.first("differ")
        versions = [version for version in stretch.versions if wrong is None or version < wrong]
        for kind, group in groupby(versions, obstacle):
            first, *others = group
            if kind:
                rest = f", nor {_count(len(others), 'more dump')} up to {self._name(others[-1])}" if others else ""
                yield f"{kind} {self._name(first)}{rest}: {stretch.findings[first].detail}"
        if skipped := sum([version not in stretch.findings for version in versions]):
            yield f"not run: {_count(skipped, 'dump')} of @{stretch.function} that bisection skipped; see --every-dump"
