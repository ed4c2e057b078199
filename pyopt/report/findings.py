"""Final remarks, and their forms: filtered, as lines, counted by reason, and as JSON."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from pyopt.report.subjects import Subject
from pyopt.support.diagnostics import Place

TOPICS = (
    "fuse",
    "tile",
    "tile-fuse",
    "pack",
    "collapse",
    "raise",
    "preprocess",
    "evaluate",
    "arrange",
    "reassociate",
    "hoist",
    "name",
    "bufferize",
)


class Verdict(NamedTuple):
    topic: str
    applied: bool
    reason: str
    pass_name: str

    @property
    def outcome(self) -> str:
        """`fused`, `not raised`"""
        return f"{'' if self.applied else 'not '}{self.topic.removesuffix('e')}ed"


class Finding(NamedTuple):
    """The last word on an op, or on the edge to it from a producer."""

    verdict: Verdict
    op: Subject
    producer: Subject | None

    @property
    def message(self) -> str:
        subjects = self.op.spell(*[f"from {self.op.origin}"] * bool(self.op.origin))
        if producer := self.producer:
            line = [f"line {producer.place.line}"] if producer.place else []
            subjects = f"{producer.spell(*line)} -> {subjects}"
        return f"{self.verdict.outcome}: {subjects}: {self.verdict.reason}"

    @property
    def position(self) -> list[tuple[int, int]]:
        places = [subject.place for subject in (self.op, self.producer) if subject]
        return [(place.line, place.column) if place else (0, 0) for place in places]

    def matches(self, term: str) -> bool:
        if term in ("applied", "missed"):
            return self.verdict.applied == (term == "applied")
        return self.verdict.topic == term if term in TOPICS else term in f"{self.op.place}: {self.message}"


def selected(findings: Iterable[Finding], filter: str) -> list[Finding]:
    """Those that match every one of the filter's comma-separated terms."""
    return [finding for finding in findings if all(finding.matches(term.strip()) for term in filter.split(","))]


def count_by_reason(findings: Iterable[Finding]) -> list[tuple[Verdict, int]]:
    """What was applied and then what was missed, each by falling count."""
    counts = Counter([finding.verdict._replace(pass_name="") for finding in findings])
    return sorted(counts.items(), key=lambda row: (not row[0].applied, -row[1], row[0].reason))


def summary(findings: list[Finding]) -> str:
    counts = count_by_reason(findings)
    width = max([len(verdict.outcome) for verdict, _ in counts], default=0)
    rows = [f"{count:7}  {verdict.outcome:{width}}  {verdict.reason}" for verdict, count in counts]
    return "\n".join(
        [f"{len(findings)} remark{'s' if len(findings) != 1 else ''}{', by reason:' if rows else ''}", *rows]
    )


def _place_json(place: Place | None) -> object:
    return place and {"file": place.file, "line": place.line, "column": place.column}


def _subject_json(subject: Subject | None) -> object:
    if subject is None:
        return None
    places = {"location": _place_json(subject.place), "origin": _place_json(subject.origin)}
    return {"op": subject.op, "value": subject.value, **places}


def to_json(findings: list[Finding]) -> str:
    def decision(verdict: Verdict) -> dict[str, object]:
        return {"topic": verdict.topic, "applied": verdict.applied, "reason": verdict.reason}

    remarks = [
        {**decision(verdict), "pass": verdict.pass_name, "at": _subject_json(op), "producer": _subject_json(producer)}
        for verdict, op, producer in findings
    ]
    counts = [{**decision(verdict), "count": count} for verdict, count in count_by_reason(findings)]
    return json.dumps({"remarks": remarks, "counts": counts}, indent=2) + "\n"
