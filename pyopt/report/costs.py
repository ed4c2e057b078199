"""The cost of a program before and after each pass."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, dropwhile
from typing import Generic, NamedTuple, TypeVar

from pyopt.analysis.cost import Cost
from pyopt.analysis.memory_cost import MemoryCost, memory_cost_of
from pyopt.analysis.program_cost import check_sizes, cost_of, kernel_costs
from pyopt.analysis.sizing import GivenSizes
from pyopt.dialects.func import DirectCall
from pyopt.ir.core import Op
from pyopt.passes.pipeline import Instrument, Pipeline, Step, all_steps
from pyopt.report.subjects import Subject, Subjects, gist

HEADINGS = ("kernels", "bytes written", "scalar work", "heavy math")
_MEMORY_HEADINGS = ("allocations", "bytes allocated", "copies", "bytes copied", "peak live bytes")
Figures = TypeVar("Figures", bound=tuple[int, ...])
_MOST_LISTED, _DEAREST_SINGLES = 10, 3
_HEAVY_WEIGHT = 10
"""In ranking kernels, a heavy op counts as this many plain ones, and a byte written as one."""


RANKING_HEADINGS = ("alike", "share of all", "of each", *HEADINGS[1:])


def _expense(cost: Cost) -> int:
    return cost.work + (_HEAVY_WEIGHT - 1) * cost.heavy + cost.bytes


class AlikeKernels(NamedTuple):
    """Kernels that do the same and cost the same, as those of a model's layers do."""

    first: Op
    subject: Subject
    number: int
    gist: str
    cost: Cost
    """That of each."""
    share: float
    """Of the program's expense, for each."""

    @property
    def figures(self) -> list[str]:
        """One for each of `RANKING_HEADINGS`."""
        return [str(self.number), f"{self.number * self.share:.1%}", f"{self.share:.1%}", *figures(self.cost)[1:]]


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


def _memory_figures(cost: MemoryCost) -> list[str]:
    made, copied, peak = (
        (">= " if cost.dynamic and size else "") + spell_bytes(size)
        for size in (cost.allocated_bytes, cost.copied_bytes, cost.peak_bytes)
    )
    return [str(cost.allocations), made, str(cost.copies), copied, peak]


def spell_ratio(before: int, after: int) -> str:
    """`x0.45`, `x528`, or nothing if there is no change to speak of."""
    if not before or 200 * abs(after - before) < before:
        return ""
    return f"x{after / before:.2f}" if after < 10 * before else f"x{spell_count((2 * after + before) // (2 * before))}"


class _Series(Generic[Figures]):
    """One measure of the input and after each pass, from the changes that the passes made to the ops they ran on."""

    def __init__(self, measure: Callable[[Op], Figures], kind: Callable[..., Figures], steps: Sequence[Step]) -> None:
        self.measure, self.kind, self.steps = measure, kind, steps
        self.totals = [kind()] * (len(steps) + 1)

    def _sum(self, a: Figures, b: Figures, sign: int = 1) -> Figures:
        return self.kind(*[x + sign * y for x, y in zip(a, b, strict=True)])

    def start(self, root: Op) -> None:
        self._measured = root
        self._input = self._latest = self.measure(root)
        self._changes = {id(step): self.kind() for step in self.steps}

    def before(self, scope: Op) -> None:
        if scope is not self._measured:
            self._latest = self.measure(scope)

    def after(self, step: Step, scope: Op) -> None:
        before, self._measured, self._latest = self._latest, scope, self.measure(scope)
        self._changes[id(step)] = self._sum(self._changes[id(step)], self._sum(self._latest, before, -1))

    def finish(self) -> None:
        running = accumulate([self._input, *self._changes.values()], self._sum)
        self.totals = list(map(self._sum, self.totals, running))

    def rows(self) -> list[tuple[str, Figures]]:
        return list(zip(["input", *[step.name for step in self.steps]], self.totals, strict=True))


class CostLog(Instrument):
    """Adds up over the sections of the input that succeed, and over the ops that a nested pass runs on."""

    def __init__(self, steps: Pipeline, sizes: GivenSizes | None = None) -> None:
        self.steps, self.sizes = all_steps(steps), sizes or GivenSizes()
        self.sections = 0
        self._kernels: dict[tuple[str, Cost], list[tuple[Op, Subject]]] = {}
        self._work = _Series(partial(cost_of, given=self.sizes), Cost, self.steps)
        self.memory = _Series(partial(memory_cost_of, given=self.sizes), MemoryCost, self.steps)

    def start(self, root: Op) -> None:
        check_sizes(root, self.sizes)
        self._subjects = Subjects(root)
        # What a function costs depends on its callers, so where there are calls a nested pass is judged by the whole.
        self._scope = root if any(isinstance(op, DirectCall) for op in root.walk()) else None
        for series in self._work, self.memory:
            series.start(root)

    def before(self, step: Step, op: Op) -> None:
        for series in self._work, self.memory:
            series.before(self._scope or op)

    def after(self, step: Step, op: Op) -> None:
        for series in self._work, self.memory:
            series.after(step, self._scope or op)

    def finish(self, root: Op) -> None:
        self.sections += 1
        for series in self._work, self.memory:
            series.finish()
        for op, cost in kernel_costs(root, self.sizes).items():
            self._kernels.setdefault((gist(op), cost), []).append((op, self._subjects.find(op)))

    def dearest(self) -> list[AlikeKernels]:
        """The output's groups that cost most together, and those whose single kernels do."""
        whole = sum([len(members) * _expense(cost) for (_, cost), members in self._kernels.items()]) or 1
        groups = [
            AlikeKernels(*members[0], len(members), what, cost, _expense(cost) / whole)
            for (what, cost), members in self._kernels.items()
        ]
        groups.sort(key=lambda group: -group.number * group.share)
        singles = sorted(groups, key=lambda group: -group.share)[:_DEAREST_SINGLES]
        return groups[:_MOST_LISTED] + [group for group in groups[_MOST_LISTED:] if group in singles]

    def rows(self) -> list[tuple[str, Cost]]:
        """The input's cost, and the cost after each pass."""
        return self._work.rows()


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
    memory = list(dropwhile(lambda row: not any(row[1]), log.memory.rows()))
    if memory:
        table = [(f"  {name}", *_memory_figures(cost)) for name, cost in memory]
        lines += ["", *_table([("Memory after each pass", *_MEMORY_HEADINGS), *table], "<>>>>>")]
    if any(cost.dynamic for _, cost in rows) or any(cost.dynamic for _, cost in memory):
        lines.append("  (an unknown size or trip count counts as 1; give sizes as --print-cost=8 or =arg0=2x128)")
    kernels = [
        (f"  {group.subject.place}", group.subject.value or "", group.gist, *group.figures) for group in log.dearest()
    ]
    if kernels:
        lines += ["", *_table([("Most expensive ops", "", "", *RANKING_HEADINGS), *kernels], "<<<>>>>>>")]
    return "\n".join(lines)
