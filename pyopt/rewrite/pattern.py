"""Patterns, and sets of them indexed by the class of op that they match."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pyopt.ir.core import Op
from pyopt.ir.dialect import load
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


class Deferred:
    """The patterns that "module:attribute" names, which are imported only when one of their ops appears."""

    def __init__(self, target: str, ops: tuple[type[Op] | str, ...]) -> None:
        self.target, self.ops = target, ops

    @property
    def patterns(self) -> list[Pattern]:
        found = load(self.target)
        return [found] if isinstance(found, Pattern) else found

    def patterns_for(self, kind: type[Op]) -> list[Pattern]:
        if not any(base in self.ops or getattr(base, "name", None) in self.ops for base in kind.__mro__):
            return []
        return _matching(self.patterns, kind)

    def __call__(self, op: Op, rewriter: Rewriter) -> bool:
        return any(pattern.rewrite(op, rewriter) for pattern in self.patterns_for(type(op)))


def deferred(target: str, *ops: type[Op] | str) -> Pattern:
    """Holds the place of a pattern, or a list of them, rooted at these ops. An op's name spares loading its class."""
    return Pattern(target, (Op,), Deferred(target, ops))


def loaded(patterns: Iterable[Pattern]) -> list[Pattern]:
    """The same list, with each deferred entry replaced by the patterns that it stands for."""
    groups = [loaded(entry.rewrite.patterns) if isinstance(entry.rewrite, Deferred) else [entry] for entry in patterns]
    return [pattern for group in groups for pattern in group]


def _matching(patterns: Iterable[Pattern], kind: type[Op]) -> list[Pattern]:
    found = []
    for pattern in patterns:
        if isinstance(pattern.rewrite, Deferred):
            found += pattern.rewrite.patterns_for(kind)
        elif issubclass(kind, pattern.roots):
            found.append(pattern)
    return found


class PatternSet(dict[type[Op], list[Pattern]]):
    """Maps an op class to its patterns, in the order they are tried."""

    def __init__(self, patterns: Iterable[Pattern] = ()) -> None:
        self.patterns = list(patterns)

    def __missing__(self, kind: type[Op]) -> list[Pattern]:
        self[kind] = sorted(_matching(self.patterns, kind), key=lambda pattern: -pattern.benefit)
        return self[kind]
