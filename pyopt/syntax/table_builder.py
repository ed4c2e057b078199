"""Has Lark build a grammar's LALR tables, and reduces them to plain data.

Imports nothing of pyopt, so that the wheel's build can load it alone.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from lark.common import ParserConf
from lark.grammar import Rule
from lark.lexer import PatternStr, TerminalDef
from lark.load_grammar import load_grammar
from lark.parsers.lalr_analysis import LALR_Analyzer, Shift

_TYPE_OPENERS = ("NAME", "(", "TYPE_ALIAS", "DIALECT_TYPE")
OPENERS = {
    "TYPE": _TYPE_OPENERS,
    "ATTRIBUTE": (
        *_TYPE_OPENERS,
        *("[", "{", "-", "INTEGER", "FLOAT", "STRING", "SYMBOL", "ATTRIBUTE_ALIAS", "DIALECT_ATTRIBUTE"),
    ),
    "DICTIONARY": ("{",),
    "REGION": ("{",),
    "LOCATION": ("loc",),
    "OPERATION": ("NAME", "STRING"),
    "BODY": ("<",),
}
"""The tokens that can begin each declared terminal."""
NESTED = (*OPENERS, "HEX")
"""The terminals that the engine hands to a reader."""


def start_rules(text: str) -> list[str]:
    entries = ("file", *map(str.lower, OPENERS))
    return [
        name
        for name in re.findall(r"^[?!]?([a-z]\w*):", text, re.M)
        if name.endswith(("_op", "_parameters")) or name in entries
    ]


def build_tables(tokens: str, rules_text: str) -> dict[str, Any]:
    """`grammar.Tables` describes the result."""
    starts = start_rules(rules_text)
    grammar, _ = load_grammar(tokens + rules_text, "<grammar>", [], False)
    terminal_list, rules, _ = grammar.compile(starts, "*")
    analyzer = LALR_Analyzer(ParserConf(rules, {}, starts))
    analyzer.compute_lalr()
    table: Any = analyzer.parse_table

    terminals = {terminal.name: terminal for terminal in terminal_list}
    space = terminals["SPACE"].pattern.to_regexp()
    lexicon = [name for name in re.findall(r"^([A-Z_]+):", tokens, re.M) if name != "SPACE"]
    kinds = {name: group for group, name in enumerate(lexicon, 1)}
    reductions = {rule: -number for number, rule in enumerate(rules, 1)}

    # State 0 and move 0 mean "none", so Lark's states move up by one.
    readers = {
        target + 1: symbol
        for row in table.states.values()
        for symbol, (action, target) in row.items()
        if action is Shift and symbol in NESTED
    }
    states: list[Any] = [None]
    for number in range(len(table.states)):
        row = {
            str(symbol): target + 1 if action is Shift else reductions[target]
            for symbol, (action, target) in table.states[number].items()
        }
        states.append((*_state(row, terminals, kinds, space), readers.get(number + 1)))
    alternatives = "|".join(f"({terminals[name].pattern.to_regexp()})" for name in lexicon)
    return {
        "lexer": f"{space}(?:{alternatives}|())",
        "kinds": ["", *lexicon, "END"],
        "starts": {str(name): number + 1 for name, number in table.start_states.items()},
        "states": states,
        "productions": [_production(rule) for rule in reversed(rules)],
    }


def _state(row: dict[str, int], terminals: dict[str, TerminalDef], kinds: dict[str, int], space: str) -> Any:
    """(moves by token text or kind, default move, contextual tokens, gotos)."""
    reductions = Counter(move for _, move in sorted(row.items()) if move < 0)
    default = row.get("$END") or max(reductions, key=reductions.__getitem__, default=0)
    moves: dict[str | int, int] = {}
    contextual, gotos = [], {}
    # Later entries win: shifts over reductions, and plain tokens over the openers of nested ones.
    for symbol, move in sorted(row.items(), key=lambda item: (item[1] > 0, item[0] not in OPENERS, item[0])):
        if move == default or symbol == "$END":
            continue
        if symbol in OPENERS:
            moves.update({kinds.get(opener, opener): move for opener in OPENERS[symbol]})
        elif symbol in kinds:
            moves[kinds[symbol]] = move
        elif symbol not in terminals:
            gotos[symbol] = move
        elif isinstance(terminals[symbol].pattern, PatternStr):
            moves[str(terminals[symbol].pattern.value)] = move
        elif move > 0:
            contextual.append((f"{space}({terminals[symbol].pattern.to_regexp()})", move))
    return moves, default, tuple(contextual), gotos


def _production(rule: Rule) -> Any:
    """(name, action, length, children's stack offsets or 0 for None, which are repetitions, passes a lone child on)."""
    length = len(rule.expansion)
    symbols = iter(enumerate(rule.expansion))
    picks, splices = [], []
    for is_absent in rule.options.empty_indices or [False] * length:
        if is_absent:
            picks.append(0)
            splices.append(False)
            continue
        position, symbol = next(symbols)
        if rule.options.keep_all_tokens or not getattr(symbol, "filter_out", False):
            picks.append(position - length)
            splices.append(not symbol.is_term and symbol.name.startswith("_"))
    name, passes_child = str(rule.origin.name), rule.options.expand1 and not rule.alias
    return name, str(rule.alias or name), length, tuple(picks), tuple(splices), passes_child
