"""Reads a file: starts the grammar, and reads the terminals that are themselves rules."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, cast

from pyopt import registry
from pyopt.ir.core import Block, Op, Region
from pyopt.ir.locations import FileLocation
from pyopt.support.diagnostics import Source
from pyopt.support.suggestions import did_you_mean
from pyopt.syntax import attribute_actions, common_actions, number_actions, op_actions, type_actions  # noqa: F401
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import CORE, offset, word
from pyopt.syntax.known_ops import KnownOps
from pyopt.syntax.limits import MAX_NESTING, TOO_DEEP
from pyopt.syntax.parser import Parser, Scope, Token
from pyopt.syntax.resources import BOOLEAN_FORMS, EXTERNAL_RESOURCES
from pyopt.syntax.retired import renaming

# Guesses at where a nested terminal ends. A guess is remembered only once the grammar has read
# exactly that text, so a wrong one costs time and nothing else.
_TYPE_EXTENT = re.compile(r"[\w$.]+(?:<[^<>\n]*(?:<[^<>\n]*>[^<>\n]*)*>)?")
_DICTIONARY_EXTENT = re.compile(r"\{[^{}]{0,2000}\}")
_ARRAY_EXTENT = re.compile(r"\[(?:\[[^\[\]]{0,100}\],? ?){1,20}\]")
_GENERIC_FORM_ADVICE = (
    "; pyopt can keep an op that it does not know only in generic form: have the tool that wrote this file "
    "print that (--mlir-print-op-generic), then pass --allow-unregistered-dialect"
)
_CLOSERS = {"<": ">", "[": "]", "(": ")", "{": "}"}


def parse(
    source: Source, *, allow_unregistered: bool = False, implicit_module: bool = True, keep_names: bool = False
) -> Op:
    """The file's top-level op, not yet verified."""
    reader = Reader(source, allow_unregistered, keep_names)
    root = reader.read_file(implicit_module)
    if reader.external_resources:
        EXTERNAL_RESOURCES[root] = reader.external_resources
    if len(reader.boolean_forms) == 1:
        BOOLEAN_FORMS[root] = reader.boolean_forms.pop()
    return root


def parse_part(source: Source, rule: str) -> Any:
    """The "type" or "attribute" that is the whole of the text."""
    reader = Reader(source, allow_unregistered=True)
    part = reader.run(CORE, rule, 0, 0)
    reader.expect_end("the end of the text")
    return part


class Reader(Parser):
    def __init__(self, source: Source, allow_unregistered: bool, keep_names: bool = False) -> None:
        super().__init__(source, allow_unregistered, keep_names)
        self.readers = {
            "TYPE": self._remembering("type", _TYPE_EXTENT),
            "DICTIONARY": self._remembering("dictionary", _DICTIONARY_EXTENT),
            "ATTRIBUTE": self._remembering("attribute", _ARRAY_EXTENT),
            "LOCATION": lambda token: self._read("location", token),
            "REGION": self._region,
            "OPERATION": self._operation if keep_names else KnownOps(self, self._operation),
            "BODY": self._body,
            "HEX": self._hex,
        }

    def read_file(self, implicit_module: bool) -> Op:
        top = self.scope.block = self.scope.region.insert(Block())
        self.run(CORE, "file", 0, 0)
        self.expect_end("operation name in quotes")
        self._close_scope()
        for _, use in self.forward_values.values():
            raise self.error("use of undeclared SSA value name", use)
        for location, name in self.deferred_locations:
            if word(name) not in self.aliases:
                raise self.error("operation location alias was never defined", name)
            location.target = attribute_actions.aliased_location(self, name)

        only = top.first if top.first is top.last else None
        module = registry.op_class("builtin.module")
        if only is not None and (isinstance(only, module) or not implicit_module):
            only.detach()
            return only
        if not implicit_module:
            raise self.error(f"source must contain a single top-level operation, found: {len(top.ops)}", 0)
        return module(regions=[self.scope.region], location=FileLocation(self.source.name, 0, 0))

    def expect_end(self, otherwise: str) -> None:
        rest = CORE.tables.lexer.match(self.text, self.position)
        if rest and offset(rest) < len(self.text):
            raise self.stray_character(rest) or self.error(f"expected {otherwise}", rest)

    def _read(self, rule: str, token: Token) -> Any:
        start = offset(token)
        return self.run(CORE, rule, start, start)

    def _remembering(self, rule: str, extent: re.Pattern[str]) -> Callable[[Token], Any]:
        known: dict[str, Any] = {}
        text = self.text

        def read(token: Token) -> Any:
            guess = extent.match(text, offset(token))
            if guess is None:
                return self._read(rule, token)
            value = known.get(guess[0])
            if value is not None:
                self.position = guess.end()
                return value
            value = self._read(rule, token)
            if self.position == guess.end():
                known[guess[0]] = value
            return value

        return read

    def _region(self, token: Token) -> Region:
        outer = self.scope, self.default_dialect, self.op_class
        scope = self.scope = Scope()
        if self.op_class is not None:
            self.default_dialect, self.op_class = self.op_class.default_dialect, None
        arguments, self.entry_arguments = self.entry_arguments, ()
        if arguments:
            scope.block = scope.region.insert(Block())
            self.add_arguments(scope.block, arguments)
        self._read("region", token)
        self._close_scope()
        self.scope, self.default_dialect, self.op_class = outer
        return scope.region

    def _close_scope(self) -> None:
        for use in self.scope.undefined_blocks.values():
            raise self.error("reference to an undefined block", use)
        for name in self.scope.value_names:
            del self.values[name]

    def _operation(self, token: Token) -> Op:
        name = word(token)
        if name[0] == '"':
            return cast("Op", self._read("generic_op", token))
        kind = registry.find_op(name if "." in name else f"{self.default_dialect}.{name}")
        if kind is None or not issubclass(kind, CustomOp):
            raise self.error(self._unknown_op_message(name, kind), token)
        self.op_class = kind
        outer_start = self.start
        start = offset(token)
        grammar, rule = kind.syntax
        children = self.run(grammar, rule, start, token.end())
        self.start = start
        op = kind.read(self, *children)
        self.start, self.op_class, self.entry_arguments = outer_start, None, ()
        return op

    def _unknown_op_message(self, name: str, kind: type[Op] | None) -> str:
        if kind is not None:
            return f"custom op '{name}' has no custom assembly form; write it in generic form"
        if successor := renaming(name):
            return f"custom op '{name}' is unknown{successor}"
        dialect, dot, _ = name.partition(".")
        if dot and (found := registry.find_dialect(dialect)):
            if lack := found.why_lacking(name):
                return lack
            if found.is_partial:
                # Only what follows the dialect counts: a long prefix would make any two of its ops look alike.
                own = [op.partition(".")[2] for op in registry.op_names(dialect)]
                hint = did_you_mean(name.partition(".")[2], own, f"{dialect}.")
                lack = f"pyopt has only a part of '{dialect}', and lacks this op"
                return f"custom op '{name}' is unknown: {lack}{hint or _GENERIC_FORM_ADVICE}"
            advice = _GENERIC_FORM_ADVICE if found.allows_unknown_ops else ""
            return f"custom op '{name}' is unknown{did_you_mean(name, registry.op_names(dialect)) or advice}"
        if dot:
            # A longer name that holds a known one, such as tm_tensor, is another dialect and not a slip.
            hint = did_you_mean(dialect, [known for known in registry.dialect_names() if f"_{known}" not in dialect])
            return f"Dialect `{dialect}' not found for custom op '{name}'{hint or _GENERIC_FORM_ADVICE}"
        known = [op for other in registry.dialect_names() for op in registry.op_names(other)]
        prefix = f"{self.default_dialect}."
        tried = f" (tried '{prefix}{name}' as well)" if self.default_dialect else ""
        full_name = next((op for op in known if op.partition(".")[2] == name), name)
        return (
            f"custom op '{name}' is unknown{tried}{did_you_mean(full_name, [op.removeprefix(prefix) for op in known])}"
        )

    def _hex(self, opening: Token) -> Token:
        """The whole string. `find` crosses a weight twenty times sooner than a regular expression would."""
        self.position = self.text.find('"', opening.end()) + 1
        whole = re.compile("(?s)(.+)").match(self.text, offset(opening), self.position)
        if whole is None:
            raise self.error("""expected '"' in string literal""", opening)
        return whole

    def _body(self, token: Token) -> str:
        start, closers = offset(token), []
        for piece in re.compile(r'"(?:[^"\\\n]|\\.)*"|->|[<>\[\](){}]').finditer(self.text, start):
            if piece[0] in _CLOSERS:
                closers.append(_CLOSERS[piece[0]])
            elif len(piece[0]) == 1 and piece[0] != closers.pop():
                raise self.error(f"unbalanced '{piece[0]}' character in pretty dialect name", piece.start())
            if len(closers) > MAX_NESTING:
                raise self.error(TOO_DEEP, piece.start())
            if not closers:
                if (nul := self.text.find("\0", start, piece.end())) >= 0:
                    raise self.error("unexpected nul or EOF in pretty dialect name", nul)
                self.position = piece.end()
                return self.text[start : self.position].replace("\r\n", "\n")
        raise self.error("unbalanced '<' character in pretty dialect name", token)
