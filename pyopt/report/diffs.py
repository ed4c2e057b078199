"""What each pass changed, as a diff that renumbering does not disturb."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import Match, SequenceMatcher
from typing import NamedTuple

from pyopt.ir.core import Op
from pyopt.ir.symbols import symbol_name
from pyopt.passes.pipeline import Instrument, Step
from pyopt.report.listing import steady_lines
from pyopt.report.subjects import Subjects
from pyopt.syntax.aliases import Aliases
from pyopt.syntax.printer import PrintOptions

_CONTEXT_LINES = 3


class Diff(NamedTuple):
    step: Step
    symbol: str | None
    """The name of the op that the pass ran on, if it has one."""
    lines: list[str]
    """Hunks in the unified format; none if the pass changed nothing."""

    def count_of(self, sign: str) -> int:
        return sum([line.startswith(sign) for line in self.lines])


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The positions of the most lines that occur once in each text, and in the same order in both."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: position for position, line in enumerate(new) if new_counts[line] == old_counts[line] == 1}
    ends: list[tuple[int, int]] = []  # For each length, the chain of that length that ends earliest in `new`.
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in [(position, places[line]) for position, line in enumerate(old) if line in places]:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    chain, last = [], ends[-1] if ends else None
    while last:
        chain.append(last)
        last = previous[last]
    return chain[::-1]


class _PatienceMatcher(SequenceMatcher[str]):
    """Searches only between anchors. That is fast, and never pairs one op's `linalg.yield` with a distant op's."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self.old, self.new = old, new

    def _runs(self) -> Iterator[Match]:
        i = j = 0
        for old_end, new_end in [*_anchors(self.old, self.new), (len(self.old), len(self.new))]:
            between = SequenceMatcher(None, self.old[i:old_end], self.new[j:new_end])
            yield from (Match(i + a, j + b, size) for a, b, size in between.get_matching_blocks() if size)
            yield Match(old_end, new_end, int(old_end < len(self.old)))
            i, j = old_end + 1, new_end + 1

    def get_matching_blocks(self) -> list[Match]:
        blocks = [Match(0, 0, 0)]
        for run in self._runs():
            a, b, size = blocks[-1]
            if (run.a, run.b) == (a + size, b + size):
                blocks[-1] = Match(a, b, size + run.size)
            else:
                blocks.append(run)
        return blocks


def unified_diff(old: list[str], new: list[str]) -> list[str]:
    lines = []
    for hunk in _PatienceMatcher(old, new).get_grouped_opcodes(_CONTEXT_LINES):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        lines.append(f"@@ -{old_start + 1},{old_end - old_start} +{new_start + 1},{new_end - new_start} @@")
        for kind, i, i_end, j, j_end in hunk:
            lines += [f"{' ' if kind == 'equal' else '-'}{line}" for line in old[i:i_end]]
            lines += [f"+{line}" for line in new[j:j_end] if kind != "equal"]
    return lines


class Diffs(Instrument):
    def __init__(self, options: PrintOptions, receive: Callable[[Diff], None]) -> None:
        self.options = options
        self.receive = receive

    def start(self, root: Op) -> None:
        self._aliases, self._subjects = Aliases(), Subjects(root)
        self._shown: Op | None = None

    def before(self, step: Step, op: Op) -> None:
        if op is not self._shown:
            self._lines = steady_lines(op, self.options, self._aliases, self._subjects)

    def after(self, step: Step, op: Op) -> None:
        old, self._shown = self._lines, op
        self._lines = steady_lines(op, self.options, self._aliases, self._subjects)
        self.receive(Diff(step, symbol_name(op), unified_diff(old, self._lines)))
