"""Joins a grammar file's tables to the Python functions that act on its rules."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias, TypeVar

from pyopt.ir.interned import Memo
from pyopt.syntax.table_cache import GRAMMAR_FOLDER, load_tables

Token: TypeAlias = "re.Match[str]"
Action: TypeAlias = Callable[..., Any]
AnAction = TypeVar("AnAction", bound=Action)
State: TypeAlias = tuple[dict[Any, int], int, tuple[tuple[str, int], ...], dict[str, int], "str | None"]
"""Moves by token text or kind; the default move; contextual tokens; gotos; the nested terminal that leads here.

A positive move shifts to that state, a negative one reduces by that production, and 0 is an error.
"""
Production: TypeAlias = tuple[str, int, Callable[[list[Any]], Any], Action]
"""The rule's name, its length, what picks its children from the value stack, and its action."""


def word(token: Token) -> str:
    return token[token.lastindex or 0]


def offset(token: Token) -> int:
    return token.start(token.lastindex or 0)


class Tables(NamedTuple):
    lexer: re.Pattern[str]
    kinds: list[str]
    """Terminal names, by the lexer's group number."""
    starts: dict[str, int]
    states: list[State]
    productions: Memo[int, Production]


class Grammar:
    """One `.lark` file: a name under `grammar/`, or a plug-in's path."""

    def __init__(self, file: str | os.PathLike[str]) -> None:
        self.path = os.path.join(GRAMMAR_FOLDER, file)
        self.actions: dict[str, Action] = {}

    def action(self, function: AnAction) -> AnAction:
        """Register a function as the action of the rule with its name. It takes the parser, then the children."""
        self.actions[function.__name__] = function
        return function

    def rule(self, name: str) -> tuple[Grammar, str]:
        """The value for an op class's `syntax`."""
        return self, name

    def find_action(self, name: str) -> Action | None:
        return self.actions.get(name) or COMMON.actions.get(name)

    @cached_property
    def tables(self) -> Tables:
        data = load_tables(self.path)
        productions: Memo[int, Production] = Memo(lambda move: self._bind(*data["productions"][move]))
        return Tables(re.compile(data["lexer"]), data["kinds"], data["starts"], data["states"], productions)

    def _bind(
        self, name: str, alias: str, length: int, picks: tuple[int, ...], splices: tuple[bool, ...], passes_child: bool
    ) -> Production:
        """Lark names a repetition `_...`. Its value is the list of its children, which the rule holding it takes in."""
        if len(picks) > 1:
            pick: Callable[[list[Any]], Any] = itemgetter(*picks)
        else:
            pick = itemgetter(slice(picks[0], picks[0] + 1 or None) if picks else slice(0))
        action = None if name.startswith("_") else self.find_action(alias)
        if not any(splices):
            return name, length, pick, _only_child if passes_child and len(picks) == 1 else action or _listed
        if action is None and splices == (False, True):
            return name, length, pick, _prepended
        if action is None and splices[0] and not any(splices[1:]):
            return name, length, pick, _extended

        def spread(values: list[Any]) -> list[Any]:
            children = zip(pick(values), splices, strict=True)
            return [item for child, is_list in children for item in (child if is_list else (child,))]

        return name, length, spread, action or _listed


def _listed(parser: object, *children: Any) -> list[Any]:
    return list(children)


def _only_child(parser: object, child: Any) -> Any:
    return child


def _prepended(parser: object, first: Any, rest: list[Any]) -> list[Any]:
    return [first, *rest]


def _extended(parser: object, earlier: list[Any], *more: Any) -> list[Any]:
    earlier += more
    return earlier


COMMON = Grammar("common.lark")
CORE = Grammar("mlir.lark")
