"""Orders and names the aliases (`#map1`, `!tuple`) of a printed file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from pyopt.ir.interned import Interned, Speller, Type


class _Depths(Speller):
    """Measures how deeply aliases nest inside a value, by watching it spell itself."""

    def __init__(self) -> None:
        super().__init__()
        self.type = self.attribute = self._visit
        self._known: dict[Interned, int] = {}
        self._deepest_child = 0

    def of(self, value: Interned) -> int:
        if value not in self._known:
            outer, self._deepest_child = self._deepest_child, 0
            value.spell(self)
            self._known[value] = self._deepest_child + 1 if self._deepest_child or value.alias else 0
            self._deepest_child = outer
        return self._known[value]

    def _visit(self, value: Interned) -> str:
        depth = self.of(value)
        self._deepest_child = max(self._deepest_child, depth)
        return ""


class Aliases:
    """Names values as they are met. Those names hold unless sorting by depth reorders them."""

    def __init__(self, values: Iterable[Interned] = ()) -> None:
        self.names: dict[Interned, str] = {}
        self._counts: Counter[str] = Counter()
        for value in values:
            self.name(value)

    def name(self, value: Interned) -> str:
        if value not in self.names:
            stem = f"{'!' if isinstance(value, Type) else '#'}{value.alias}"
            separator = "_" if stem[-1].isdigit() else ""
            self.names[value] = f"{stem}{separator}{self._counts[stem]}" if self._counts[stem] else stem
            self._counts[stem] += 1
        return self.names[value]

    def sorted(self) -> Aliases:
        depths = _Depths()
        return Aliases(sorted(self.names, key=lambda v: (depths.of(v), not isinstance(v, Type), v.alias or "")))
