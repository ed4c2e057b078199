"""Bisects a function's versions for the first that computes something else."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.checking.verdicts import Outcome
from pyopt.hunting.dumps.history import INPUT, History, Version
from pyopt.hunting.dumps.judging import Judge
from pyopt.interpreter.functions import functions_of
from pyopt.ir.core import Op
from pyopt.support.diagnostics import Error, Place


class Finding(NamedTuple):
    outcome: Outcome
    detail: str
    could_read: bool = True
    is_brief: bool = False


class Stretch(NamedTuple):
    """The versions of one function that were compared with one reference."""

    function: str
    reference: Version
    versions: Sequence[Version]
    findings: dict[Version, Finding]
    """Of those that were looked at."""

    def first(self, outcome: Outcome) -> Version | None:
        return min(self._with(outcome), default=None)

    def last(self, outcome: Outcome, before: Version | None = None) -> Version | None:
        return max([version for version in self._with(outcome) if before is None or version < before], default=None)

    def _with(self, outcome: Outcome) -> list[Version]:
        return [version for version, finding in self.findings.items() if finding.outcome == outcome]


class Search:
    """With `runs_all`, even a costly function is run at each dump. `announce` hears of each version before its run."""

    def __init__(
        self, history: History, judge: Judge, runs_all: bool, announce: Callable[[str, Version], None]
    ) -> None:
        self.history, self.judge, self.runs_all, self.announce = history, judge, runs_all, announce

    def follow(self, function: str, before: Version | None = None) -> list[Stretch]:
        """Only the last stretch can hold a fault.

        Once a pass changes the function's type in a way that the checker cannot see through, as by adding an argument,
        nothing later compares with the input. The first such version then becomes the reference for the rest.
        """
        versions = self.history.versions(function)
        versions = [version for version in versions if before is None or version.number < before.number]
        stretches, reference = list[Stretch](), INPUT
        while True:
            stretch = Stretch(function, reference, [version for version in versions if version > reference], {})
            stretches.append(stretch)
            _Bisection(self, stretch).run()
            successor = None if stretch.first("differ") else self._retyped(stretch)
            if successor is None:
                return stretches
            stretches[-1] = stretch._replace(versions=[version for version in stretch.versions if version <= successor])
            reference = successor

    def copy_of(self, version: Version) -> Op:
        if version == INPUT:
            return self.history.input
        with self.history.program(version) as root:
            return root.clone()

    def _retyped(self, stretch: Stretch) -> Version | None:
        """The first version past all that agree to have another type, if anything follows it."""
        known = stretch.last("agree") or stretch.reference
        signature = functions_of(self.copy_of(known))[stretch.function].signature
        for version in stretch.versions[:-1]:
            if version > known and stretch.findings[version].could_read:
                with self.history.program(version) as root:
                    function = functions_of(root).get(stretch.function)
                    if function and function.signature is not signature:
                        return version
        return None


class _Bisection:
    """Fills in a stretch's findings."""

    def __init__(self, search: Search, stretch: Stretch) -> None:
        self.search, self.stretch = search, stretch
        self.reference = search.copy_of(stretch.reference)
        self.by_text: dict[tuple[bytes, ...], Finding] = {}
        """Most passes change nothing."""

    def run(self) -> None:
        versions = self.stretch.versions
        end = len(versions)
        while end and self._outcome(versions[end - 1]) == "undecided":
            end -= 1
        if end and self._outcome(versions[end - 1]) == "differ":
            self._narrow(versions[: end - 1])
        if self.search.runs_all or not self.search.judge.is_costly:
            self._sweep()

    def _narrow(self, suspects: Sequence[Version]) -> None:
        """The version that follows the suspects is wrong."""
        suspects = list(suspects)
        while suspects:
            middle = len(suspects) // 2
            match self._outcome(suspects[middle]):
                case "agree":
                    del suspects[: middle + 1]
                case "differ":
                    del suspects[middle:]
                case "undecided":
                    del suspects[middle]

    def _sweep(self) -> None:
        """Bisection misses a fault that a later pass undoes, and says nothing of the dumps that it skips."""
        findings, neighbour = self.stretch.findings, self.stretch.reference
        for position, version in enumerate(self.stretch.versions):
            was_known = version in findings
            if not was_known:
                self._examine(version, self.search.copy_of(neighbour))
            if findings[version].outcome == "agree":
                neighbour = version
            elif findings[version].outcome == "differ":
                if not was_known:
                    self._narrow(self.stretch.versions[:position])
                return

    def _outcome(self, version: Version) -> Outcome:
        if version not in self.stretch.findings or self.stretch.findings[version].is_brief:
            self._examine(version)
        return self.stretch.findings[version].outcome

    def _examine(self, version: Version, neighbour: Op | None = None) -> None:
        self.search.announce(self.stretch.function, version)
        try:
            with self.search.history.program(version) as root:
                finding = self._compare(root, neighbour)
        except Error as error:
            finding = Finding("undecided", _with_place(error.message, error.place), could_read=False)
        self.stretch.findings[version] = finding

    def _compare(self, root: Op, neighbour: Op | None) -> Finding:
        """Given a neighbour that is right, it is enough to agree briefly with that, which mostly rounds alike."""
        judge, function = self.search.judge, self.stretch.function
        key = self.search.history.fingerprint(root, function)
        known = self.by_text.get(key)
        if known and (neighbour or not known.is_brief):
            return known
        verdict = judge(neighbour, root, function, briefly=True) if neighbour else None
        is_brief = verdict is not None and verdict.outcome == "agree"
        if verdict is None or not is_brief:
            verdict = judge(self.reference, root, function)
        self.by_text[key] = Finding(verdict.outcome, _with_place(verdict.detail, verdict.place), is_brief=is_brief)
        return self.by_text[key]


def _with_place(message: str, place: Place | None) -> str:
    return f"{message} (at {place})" if place else message
