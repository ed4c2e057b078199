"""The shift-reduce loop that runs Lark's tables."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from pyopt.support.diagnostics import Error, Source
from pyopt.syntax.grammar import Grammar, Token, offset, word
from pyopt.syntax.limits import MAX_NESTING, TOO_DEEP

_MAX_STACK = 2 * MAX_NESTING + 100
"""Lists reduce as they go, so only brackets that a rule nests by itself fill the stack."""

_DESCRIPTIONS = {
    "VALUE": "SSA operand",
    "NAME": "bare identifier",
    "FLOAT": "floating point literal",
    "INTEGER": "integer value",
    "BLOCK": "block name",
    "STRING": "string",
    "SYMBOL": "'@'-identifier for symbol name",
    "ATTRIBUTE_ALIAS": "attribute alias",
    "DIALECT_ATTRIBUTE": "dialect attribute",
    "TYPE_ALIAS": "type alias",
    "DIALECT_TYPE": "dialect type",
    "TYPE": "non-function type",
    "ATTRIBUTE": "attribute value",
    "DICTIONARY": "attribute dictionary",
    "REGION": "'{' to begin a region",
    "LOCATION": "location",
    "OPERATION": "operation name in quotes",
    "BODY": "'<'",
}
_USUALLY_OPTIONAL = ("','", "attribute dictionary", "location")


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
            raise self.error(TOO_DEEP, start)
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
        moves, default, contextual, gotos, _ = states[starts[rule]]
        stack = [gotos]  # Of the states passed through, a reduction needs no more than this.
        values: list[Any] = [None]  # Absent options pick this None.
        token = None
        while True:
            move = default
            if contextual and (special := self._match_contextual(contextual, position)):
                token, move = special
            elif moves:
                if token is None:
                    token = lex(text, position)
                    kind = token.lastindex
                    spelling = token[kind]
                move = moves.get(spelling) or moves.get(kind, move)

            if move > 0:
                moves, default, contextual, gotos, nested = states[move]
                assert token is not None
                if nested is None:
                    values.append(token)
                    position = token.end()
                    if len(stack) > _MAX_STACK:
                        raise self.error(TOO_DEEP, token)
                else:
                    values.append(self.readers[nested](token))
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
                moves, default, contextual, gotos, _ = states[stack[-1][name]]
            else:
                raise self._unexpected(grammar, rule if len(stack) == 1 else "", moves, lex(text, position))
            stack.append(gotos)

    def _match_contextual(self, patterns: tuple[tuple[str, int], ...], position: int) -> tuple[Token, int] | None:
        for pattern, move in patterns:
            if token := re.compile(pattern).match(self.text, position):
                return token, move
        return None

    def stray_character(self, token: Token) -> Error | None:
        """The error for text that is no token at all."""
        if word(token) or token.end() == len(self.text):
            return None
        stray = self.text[token.end()]
        if stray == '"':
            return self.error("""expected '"' in string literal, or unknown escape in string literal""", token)
        if stray == "\x1b":
            return self.error("unexpected terminal colour code; save the text without colours", token)
        name = f" (U+{ord(stray):04X})" if not stray.isascii() else ""
        return self.error(f"unexpected character {stray!r}{name}", token)

    def _unexpected(self, grammar: Grammar, unstarted_rule: str, moves: dict[Any, int], token: Token) -> Error:
        _, kinds, _, states, _ = grammar.tables
        expected: dict[str, None] = {}
        for key, move in moves.items():
            *_, nested = states[move] if move > 0 else (None,)
            terminal = nested or (isinstance(key, int) and kinds[key])
            expected[_DESCRIPTIONS[terminal] if terminal else f"'{key}'"] = None
        # What is usually optional comes last, so that the message starts as upstream's does.
        *others, last = sorted(expected, key=_USUALLY_OPTIONAL.__contains__) or ["something else"]
        wanted = _DESCRIPTIONS.get(unstarted_rule.upper()) or (f"{', '.join(others)} or {last}" if others else last)
        # What is missing at the end of a line is reported there, and not at whatever follows.
        is_later = not word(token) or "\n" in self.text[token.start() : offset(token)]
        return self.stray_character(token) or self.error(f"expected {wanted}", token.start() if is_later else token)
