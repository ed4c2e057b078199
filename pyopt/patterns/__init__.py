"""Canonicalisation patterns: one module or package for each dialect that has any, which its `Dialect` names.

Each lists `PATTERNS` in upstream's order: by the name of the op that registers them, then as that op adds them.
"""

from __future__ import annotations

from collections.abc import Callable

from pyopt import registry
from pyopt.ir.core import Op
from pyopt.ir.dialect import Dialect, load
from pyopt.rewrite.pattern import Pattern, PatternSet


class CanonicalPatterns(PatternSet):
    """Loads a dialect's patterns when one of its ops first appears, even midway through rewriting."""

    def __init__(self, root: Op, is_wanted: Callable[[Pattern], bool] | None = None) -> None:
        super().__init__()
        self.is_wanted = is_wanted
        self.dialects: dict[str, Dialect] = {}
        for name in dict.fromkeys([op.dialect for op in root.walk()]):
            self._add(name)

    def _add(self, name: str) -> None:
        self.dialects[name] = registry.find_dialect(name) or Dialect()
        dialects = [self.dialects[name] for name in sorted(self.dialects)]
        self.patterns = [
            *(pattern for dialect in dialects for pattern in load(dialect.general_canonicalizations)),
            *(pattern for dialect in dialects for pattern in load(dialect.canonicalizations)),
        ]
        self.clear()

    def __missing__(self, kind: type[Op]) -> list[Pattern]:
        if kind.dialect not in self.dialects:
            self._add(kind.dialect)
        self[kind] = list(filter(self.is_wanted, super().__missing__(kind)))
        return self[kind]
