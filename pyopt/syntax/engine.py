"""The shift-reduce loop that runs Lark's tables."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from pyopt.support.diagnostics import Error, Source
from pyopt.syntax.grammar import Grammar, Token, offset, word

MAX_NESTING = 1000

_DESCRIPTIONS = {
    "VALUE": "SSA value",
    "NAME": "identifier",
    "FLOAT": "floating point literal",
    "INTEGER": "integer value",
    "BLOCK": "block name",
    "STRING": "string",
    "SYMBOL": "'@'-identifier for symbol name",
    "ATTRIBUTE_ALIAS": "attribute alias",
    "DIALECT_ATTRIBUTE": "dialect attribute",
    "TYPE_ALIAS": "type alias",
    "DIALECT_TYPE": "dialect type",
    "TYPE": "type",
    "ATTRIBUTE": "attribute value",
    "DICTIONARY": "attribute dictionary",
    "REGION": "'{' to begin a region",
    "LOCATION": "location",
    "OPERATION": "operation name",
    "BODY": "'<'",
}


class Engine:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.position = 0
        self.start = 0
        """Where the innermost op, type or attribute being read begins."""
        self.depth = 0
        self.readers: dict[str, Callable[[Token], Any]] = {}
        """For each nested terminal: reads it from its first token, and moves `position` past it."""

    def error(self, message: str, at: Token | int | None = None) -> Error:
        position = self.start if at is None else at if isinstance(at, int) else offset(at)
        return Error(message, self.source.place(position))

    def run(self, grammar: Grammar, rule: str, start: int, position: int) -> Any:
        """Read the longest text at `position` that the rule takes, and give its action's result."""
        if self.depth >= MAX_NESTING:
            raise self.error(f"nesting is deeper than the limit of {MAX_NESTING} levels", start)
        self.depth += 1
        outer_start, self.start = self.start, start
        result = self.shift_reduce(grammar, rule, position)
        self.start = outer_start
        self.depth -= 1
        return result

    def shift_reduce(self, grammar: Grammar, rule: str, position: int) -> Any:
        lexer, _, starts, states, productions = grammar.tables
        lex: Callable[[str, int], Any] = lexer.match
        text = self.text
        state = states[starts[rule]]
        stack = [state]
        values: list[Any] = [None]  # Absent options pick this None.
        token = None
        while True:
            moves, move, contextual, _, _ = state
            if contextual and (special := self._match_contextual(contextual, position)):
                token, move = special
            elif moves:
                if token is None:
                    token = lex(text, position)
                    kind = token.lastindex
                    spelling = token[kind]
                move = moves.get(spelling) or moves.get(kind, move)

            if move > 0:
                state = states[move]
                assert token is not None
                if state[4] is None:
                    values.append(token)
                    position = token.end()
                else:
                    values.append(self.readers[state[4]](token))
                    position = self.position
                token = None
            elif move:
                name, length, pick, action = productions[move]
                result = action(self, *pick(values))
                if length:
                    del values[-length:], stack[-length:]
                if name == rule and len(stack) == 1:
                    self.position = position
                    return result
                values.append(result)
                state = states[stack[-1][3][name]]
            else:
                raise self._unexpected(grammar, moves, lex(text, position))
            stack.append(state)

    def _match_contextual(self, patterns: tuple[tuple[str, int], ...], position: int) -> tuple[Token, int] | None:
        for pattern, move in patterns:
            if token := re.compile(pattern).match(self.text, position):
                return token, move
        return None

    def _unexpected(self, grammar: Grammar, moves: dict[Any, int], token: Token) -> Error:
        _, kinds, _, states, _ = grammar.tables
        if not word(token) and token.end() < len(self.text):
            stray = self.text[token.end()]
            problem = (
                "unterminated string, or unknown escape in it" if stray == '"' else f"unexpected character {stray!r}"
            )
            return self.error(problem, token)
        expected: dict[str, None] = {}
        for key, move in moves.items():
            terminal = (move > 0 and states[move][4]) or (isinstance(key, int) and kinds[key])
            expected[_DESCRIPTIONS[terminal] if terminal else f"'{key}'"] = None
        *others, last = expected
        wanted = f"{', '.join(others)} or {last}" if others else last
        # At the end of the file, point just after the last thing read.
        return self.error(f"expected {wanted}", token if word(token) else token.start())
