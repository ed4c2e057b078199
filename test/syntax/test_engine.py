"""Holds the engine's loop and its compacted tables to Lark's own LALR runtime, on this project's MLIR files."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import lark
import pytest

from pyopt import Error
from pyopt.support.diagnostics import Source
from pyopt.syntax.engine import Engine
from pyopt.syntax.grammar import Grammar, offset, word
from pyopt.syntax.reader import Reader
from pyopt.syntax.sources import SPLIT_MARKER, read_source, split_source
from pyopt.syntax.table_builder import NESTED, start_rules
from pyopt.syntax.table_cache import grammar_text

ROOT = Path(__file__).parents[2]
SAMPLES_A_RULE = 40


class Recorder(Reader):
    """Notes the text of each rule that it runs, with the spans of the nested terminals in it."""

    def __init__(self, source, samples):
        super().__init__(source, allow_unregistered=True)
        self.samples, self.open_runs = samples, []
        self.readers = {terminal: self.recording(terminal, read) for terminal, read in self.readers.items()}

    def recording(self, terminal, read):
        def record(token):
            value = read(token)
            self.open_runs[-1][offset(token)] = terminal, self.position
            return value

        return record

    def shift_reduce(self, grammar, rule, position):
        self.open_runs.append({})
        value = super().shift_reduce(grammar, rule, position)
        spans = {
            start - position: (terminal, end - position) for start, (terminal, end) in self.open_runs.pop().items()
        }
        self.samples.setdefault((grammar.path, rule), {})[self.text[position : self.position]] = spans
        return value


@pytest.fixture(scope="module")
def samples():
    found = {}
    for file in sorted([*ROOT.glob("test/**/*.mlir"), *ROOT.glob("examples/**/*.mlir")]):
        for section in split_source(read_source(str(file)), SPLIT_MARKER):
            with suppress(Error):
                Recorder(section, found).read_file(implicit_module=True)
    return found


class TreeGrammar(Grammar):
    def find_action(self, name):
        def build(engine, *children):
            return lark.Tree(name, [word(child) if isinstance(child, re.Match) else child for child in children])

        return build


@cache
def runtimes(path):
    tokens, rules = grammar_text(path)
    return TreeGrammar(path), lark.Lark(tokens + rules, parser="lalr", start=start_rules(rules))


def by_engine(path, rule, text, spans):
    engine = Engine(Source(text))

    def skip(token):
        terminal, engine.position = spans[offset(token)]
        return terminal

    engine.readers = dict.fromkeys(NESTED, skip)
    tree = engine.run(runtimes(path)[0], rule, 0, 0)
    assert engine.position == len(text)
    return word(tree) if isinstance(tree, re.Match) else tree


def lark_token(grammar, runtime, choices, text, position):
    """As tokens.lark orders them: a grammar's own regular expression, then a quoted literal, then a kind of token."""
    token = grammar.tables.lexer.match(text, position)
    possible = [terminal for terminal in runtime.terminals if terminal.name in choices]
    for terminal in possible:
        is_own = terminal.pattern.type == "re" and terminal.name not in grammar.tables.kinds
        if is_own and (found := re.compile(terminal.pattern.to_regexp()).match(text, position)):
            return lark.Token(terminal.name, found[0])
    literals = {terminal.pattern.value: terminal.name for terminal in possible if terminal.pattern.type == "str"}
    return lark.Token(literals.get(word(token), grammar.tables.kinds[token.lastindex]), word(token))


def by_lark(path, rule, text, spans):
    grammar, runtime = runtimes(path)
    parser, position = runtime.parse_interactive(start=rule), 0
    while (position := offset(grammar.tables.lexer.match(text, position))) < len(text):
        if position in spans:
            terminal, position = spans[position]
            token = lark.Token(terminal, terminal)
        else:
            token = lark_token(grammar, runtime, parser.choices(), text, position)
            position += len(token)
        parser.feed_token(token)
    return parser.feed_eof()


def test_the_engine_builds_larks_trees(samples):
    assert len(samples) > 50
    for (path, rule), texts in samples.items():
        ordered = sorted(texts, key=len)
        for text in ordered[:: len(ordered) // SAMPLES_A_RULE + 1]:
            assert by_engine(path, rule, text, texts[text]) == by_lark(path, rule, text, texts[text]), text
