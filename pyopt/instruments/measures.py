"""`--mlir-timing` and `--mlir-pass-statistics`"""

from __future__ import annotations

from collections import Counter
from time import perf_counter

from pyopt.instruments.dumps import title
from pyopt.ir.core import Op
from pyopt.passes.pipeline import Instrument, Nest, Pipeline, Step

_RULE = f"==={'-' * 73}==="


def _report(name: str, lines: list[str]) -> str:
    return "\n".join([_RULE, f"... {name} report ...".center(80).rstrip(), _RULE, *lines])


def _merged(rows: list[tuple[float, str]]) -> list[tuple[float, str]]:
    by_name: dict[str, float] = {}
    for seconds, name in rows:
        by_name[name.strip()] = by_name.get(name.strip(), 0) + seconds
    return sorted([(seconds, name) for name, seconds in by_name.items()], reverse=True)


class Timing(Instrument):
    """Adds up each step's time, its verification included, over all the ops and sections that it runs on.

    The report follows the pipeline; or, `as_list`, it has one row for each name, slowest first.
    """

    def __init__(self, *, as_list: bool = False) -> None:
        self.pipeline = []
        self.as_list = as_list
        self.seconds: dict[int, float] = {}
        self.began = 0.0

    def before(self, step: Step, op: Op) -> None:
        self.began = perf_counter()

    def after(self, step: Step, op: Op) -> None:
        self.seconds[id(step)] = self.seconds.get(id(step), 0) + perf_counter() - self.began

    failed = after

    def _rows(self, steps: Pipeline, indent: str) -> tuple[float, list[tuple[float, str]]]:
        total, rows = 0.0, []
        for step in steps:
            if isinstance(step, Nest):
                seconds, inner = self._rows(step.steps, f"{indent}  ")
                rows += [(seconds, f"{indent}'{step.anchor}' Pipeline"), *inner]
            else:
                seconds = self.seconds.get(id(step), 0)
                rows.append((seconds, indent + title(step)))
            total += seconds
        return total, rows

    def report(self, *, parsing: float = 0, output: float = 0, total: float | None = None) -> str:
        """The table that `--mlir-timing` prints. Given a whole command's seconds, it also accounts for those."""
        passes, rows = self._rows(self.pipeline, "")
        rest = []
        if total is None:
            total = passes
        else:
            rows = [(parsing, "Parser"), *rows, (output, "Output")]
            rest = [(total - parsing - passes - output, "Rest")]
        if self.as_list:
            rows = [(total, "root"), *_merged(rows)]
        rows += [*rest, (total, "Total")]
        lines = [f"{seconds:10.4f} ({100 * seconds / (total or 1):5.1f}%)  {name}" for seconds, name in rows]
        head = [f"  Total Execution Time: {total:.4f} seconds", "", "  ----Wall Time----  ----Name----"]
        return _report("Execution time", head + lines)


class Statistics(Instrument):
    """Counts each step's rewrites by name."""

    def __init__(self) -> None:
        self.pipeline = []
        self.counts: dict[int, Counter[str]] = {}
        self.current: Counter[str] = Counter()

    def rewritten(self, name: str, op: Op) -> None:
        self.current[name] += 1

    def before(self, step: Step, op: Op) -> None:
        self.current = self.counts.setdefault(id(step), Counter())

    def _lines(self, steps: Pipeline) -> list[str]:
        lines = []
        for step in steps:
            if isinstance(step, Nest):
                lines += [f"'{step.anchor}' Pipeline", *[f"  {line}" for line in self._lines(step.steps)]]
            else:
                counts = self.counts.get(id(step), Counter()).most_common()
                lines += [title(step), *[f"  (S) {count:{len(str(counts[0][1]))}} {name}" for name, count in counts]]
        return lines

    def report(self) -> str:
        """The table that `--mlir-pass-statistics` prints."""
        return _report("Pass statistics", [*self._lines(self.pipeline), ""])
