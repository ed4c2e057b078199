"""Canonicalisation patterns: one module or package for each dialect that has any.

Each lists `PATTERNS` in upstream's order: by the name of the op that registers them, then as that op
adds them. It may also list `DIALECT_PATTERNS`, which upstream collects before any op's.
"""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from pyopt.ir.core import Op
from pyopt.rewrite.pattern import Pattern, PatternSet


class CanonicalPatterns(PatternSet):
    """Loads a dialect's patterns when one of its ops first appears, even midway through rewriting."""

    def __init__(self, root: Op) -> None:
        super().__init__()
        self.modules: dict[str, ModuleType | None] = {}
        for dialect in dict.fromkeys([op.dialect for op in root.walk()]):
            self._load(dialect)

    def _load(self, dialect: str) -> None:
        name = f"{__name__}.{dialect}"
        self.modules[dialect] = import_module(name) if dialect.isidentifier() and find_spec(name) else None
        modules = [self.modules[dialect] for dialect in sorted(self.modules)]
        lists = [getattr(module, kind, ()) for kind in ("DIALECT_PATTERNS", "PATTERNS") for module in modules]
        self.patterns = [pattern for patterns in lists for pattern in patterns]
        self.clear()

    def __missing__(self, kind: type[Op]) -> list[Pattern]:
        if kind.dialect not in self.modules:
            self._load(kind.dialect)
        return super().__missing__(kind)
