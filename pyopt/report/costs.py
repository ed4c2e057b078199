"""The cost of a program before and after each pass."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyopt.analysis.cost import Cost, total
from pyopt.analysis.program_cost import check_sizes, cost_of, kernel_costs
from pyopt.analysis.sizing import GivenSizes
from pyopt.dialects.func import DirectCall
from pyopt.ir.core import Op
from pyopt.passes.pipeline import Instrument, Pipeline, Step, all_steps
from pyopt.report.subjects import Subject, Subjects, gist

HEADINGS = ("kernels", "bytes written", "scalar work", "heavy math")
_MOST_LISTED = 10
_HEAVY_WEIGHT = 10
"""In ranking kernels, a heavy op counts as this many plain ones, and a byte written as one."""


class AlikeKernels(NamedTuple):
    """Kernels that do the same and cost the same, as those of a model's layers do."""

    first: Subject
    number: int
    gist: str
    cost: Cost
    """That of each."""

    @property
    def expense(self) -> int:
        return self.number * (self.cost.work + (_HEAVY_WEIGHT - 1) * self.cost.heavy + self.cost.bytes)


def spell_count(count: int) -> str:
    """`768`, `1.42e7`"""
    digits = str(count)
    if len(digits) <= 4:
        return digits
    rounded = str(round(count, 3 - len(digits)))
    return f"{rounded[0]}.{rounded[1:3]}e{len(rounded) - 1}"


def spell_bytes(count: int) -> str:
    for unit, size in ("B", 1), ("kB", 10**3), ("MB", 10**6), ("GB", 10**9):
        if count < (10_000 if unit == "MB" else 1000) * size:
            return f"{count / size:.{int(size > 1)}f} {unit}"
    return f"{spell_count(count)} B"


def figures(cost: Cost) -> list[str]:
    """One for each of `HEADINGS`."""
    sized = spell_bytes(cost.bytes), spell_count(cost.work), spell_count(cost.heavy)
    return [str(cost.kernels), *[(">= " if cost.dynamic else "") + figure for figure in sized]]


def spell_ratio(before: int, after: int) -> str:
    """`x0.45`, `x528`, or nothing if there is no change to speak of."""
    if not before or 200 * abs(after - before) < before:
        return ""
    return f"x{after / before:.2f}" if after < 10 * before else f"x{spell_count((2 * after + before) // (2 * before))}"


class CostLog(Instrument):
    """Adds up over the sections of the input that succeed, and over the ops that a nested pass runs on."""

    def __init__(self, steps: Pipeline, sizes: GivenSizes | None = None) -> None:
        self.steps, self.sizes = all_steps(steps), sizes or GivenSizes()
        self.sections = 0
        self._kernels: dict[tuple[str, Cost], list[Subject]] = {}
        self._totals = [Cost()] * (len(self.steps) + 1)

    def start(self, root: Op) -> None:
        check_sizes(root, self.sizes)
        self._input, self._subjects = cost_of(root, self.sizes), Subjects(root)
        # What a function costs depends on its callers, so where there are calls a nested pass is judged by the whole.
        self._scope = root if any(isinstance(op, DirectCall) for op in root.walk()) else None
        self._changes = {id(step): Cost() for step in self.steps}

    def before(self, step: Step, op: Op) -> None:
        self._before = cost_of(self._scope or op, self.sizes)

    def after(self, step: Step, op: Op) -> None:
        change = cost_of(self._scope or op, self.sizes).minus(self._before)
        self._changes[id(step)] = total([self._changes[id(step)], change])

    def finish(self, root: Op) -> None:
        self.sections += 1
        running = Cost()
        for position, change in enumerate([self._input, *self._changes.values()]):
            running = total([running, change])
            self._totals[position] = total([self._totals[position], running])
        for op, cost in kernel_costs(root, self.sizes).items():
            self._kernels.setdefault((gist(op), cost), []).append(self._subjects.find(op))

    def dearest(self) -> list[AlikeKernels]:
        """The output's most expensive kernels."""
        groups = [AlikeKernels(subjects[0], len(subjects), *key) for key, subjects in self._kernels.items()]
        return sorted(groups, key=lambda group: -group.expense)[:_MOST_LISTED]

    def rows(self) -> list[tuple[str, Cost]]:
        """The input's cost, and the cost after each pass."""
        return list(zip(["input", *[step.name for step in self.steps]], self._totals, strict=True))


def _table(rows: Iterable[Sequence[str]], alignments: str) -> list[str]:
    cells = list(rows)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join([f"{cell:{side}{width}}" for cell, side, width in zip(row, alignments, widths, strict=True)]).rstrip()
        for row in cells
    ]


def cost_report(log: CostLog) -> str:
    rows = log.rows()
    first, last = rows[0][1], rows[-1][1]
    table = [("Cost after each pass", *HEADINGS), *[(f"  {name}", *figures(cost)) for name, cost in rows]]
    if log.steps:
        table.append(("  output / input", *[spell_ratio(*pair) or "=" for pair in zip(first[:4], last, strict=False)]))
    lines = _table(table, "<>>>>")
    if any(cost.dynamic for _, cost in rows):
        lines.append("  (an unknown size or trip count counts as 1; give sizes as --print-cost=8 or =arg0=2x128)")
    kernels = [
        (f"  {subject.place}", subject.value or "", what, str(number), *figures(cost)[1:])
        for subject, number, what, cost in log.dearest()
    ]
    if kernels:
        lines += ["", *_table([("Most expensive ops", "", "", "alike", *HEADINGS[1:]), *kernels], "<<<>>>>")]
    return "\n".join(lines)
