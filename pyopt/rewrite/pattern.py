"""Patterns, and sets of them indexed by the class of op that they match."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pyopt.ir.core import Op
from pyopt.rewrite.rewriter import Rewriter

Rewrite = Callable[[Any, Rewriter], bool]


class Pattern(NamedTuple):
    name: str
    roots: tuple[type[Op], ...]
    rewrite: Rewrite
    benefit: int = 1


def pattern(*roots: type[Op], benefit: int = 1) -> Callable[[Rewrite], Pattern]:
    """Make a pattern of a function that returns True if it rewrote the op, and changes nothing otherwise.

    Roots may be family base classes.
    """
    return lambda rewrite: Pattern(rewrite.__name__, roots, rewrite, benefit)


class PatternSet(dict[type[Op], list[Pattern]]):
    """Maps an op class to its patterns, in the order they are tried."""

    def __init__(self, patterns: Iterable[Pattern] = ()) -> None:
        self.patterns = list(patterns)

    def __missing__(self, kind: type[Op]) -> list[Pattern]:
        matching = [pattern for pattern in self.patterns if issubclass(kind, pattern.roots)]
        self[kind] = sorted(matching, key=lambda pattern: -pattern.benefit)
        return self[kind]
