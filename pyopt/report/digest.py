"""What `--explain` shows of a long list of remarks: repeated layers once, and what costs most first."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.report.costs import spell_bytes
from pyopt.report.findings import Finding
from pyopt.support.diagnostics import Place

_MOST_SHOWN_WHOLE = 40
_MOST_MISSED, _MOST_APPLIED = 15, 5


def _likeness(finding: Finding) -> Hashable:
    verdict, op, producer = finding
    return verdict.outcome, verdict.reason, op.outline, producer and producer.outline


def _bytes_at_stake(group: list[Finding]) -> int:
    """An edge that is not fused sends its tensor through memory."""
    return sum([(finding.producer or finding.op).bytes for finding in group])


def _line(group: list[Finding]) -> tuple[str, Place | None]:
    times = f"{len(group)} alike, " if len(group) > 1 else ""
    at_least = "" if (group[0].producer or group[0].op).is_static else ">= "
    return f"{group[0].message} [{times}{at_least}{spell_bytes(_bytes_at_stake(group))}]", group[0].op.place


def digest(findings: list[Finding], *, whole: bool) -> list[tuple[str, Place | None]]:
    """The messages to show. A short list stays whole, in the order of the input."""
    if whole or len(findings) <= _MOST_SHOWN_WHOLE:
        return [(finding.message, finding.op.place) for finding in findings]
    groups: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(_likeness(finding), []).append(finding)
    ranked = sorted(groups.values(), key=lambda group: -_bytes_at_stake(group))
    missed = [group for group in ranked if not group[0].verdict.applied][:_MOST_MISSED]
    applied = [group for group in ranked if group[0].verdict.applied][: _MOST_MISSED + _MOST_APPLIED - len(missed)]
    shown = sum(map(len, missed + applied))
    ending = f"these stand for {shown} of {len(findings)} remarks, largest tensors first; --explain-all lists each one"
    return [*map(_line, missed + applied), (ending, None)]
