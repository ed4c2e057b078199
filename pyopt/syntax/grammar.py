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


class Splice(list[Any]):
    """The children of a repetition, on their way into the rule that holds it."""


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
        self, name: str, action_name: str, length: int, picks: tuple[int, ...], splices: bool, passes_child: bool
    ) -> Production:
        if len(picks) > 1:
            pick: Callable[[list[Any]], Any] = itemgetter(*picks)
        else:
            pick = itemgetter(slice(picks[0], picks[0] + 1 or None) if picks else slice(0))
        if name.startswith("_"):
            return name, length, pick, _repeat
        action = self.find_action(action_name) or _listed
        if passes_child and len(picks) == 1 and not splices:
            action = _only_child
        if splices:
            return name, length, pick, lambda parser, *children: action(parser, *_spread(Splice(), children))
        return name, length, pick, action


def _listed(parser: object, *children: Any) -> list[Any]:
    return list(children)


def _only_child(parser: object, child: Any) -> Any:
    return child


def _spread(into: Splice, children: tuple[Any, ...]) -> Splice:
    for child in children:
        if type(child) is Splice:
            into += child
        else:
            into.append(child)
    return into


def _repeat(parser: object, *children: Any) -> Splice:
    if children and type(children[0]) is Splice:
        return _spread(children[0], children[1:])
    return _spread(Splice(), children)


COMMON = Grammar("common.lark")
CORE = Grammar("mlir.lark")
