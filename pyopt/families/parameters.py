"""Weights that a program names, and that lie in a file of their own."""

from __future__ import annotations

from pyopt.ir.attributes import Attributes, DictionaryAttr
from pyopt.ir.interned import Speller
from pyopt.ir.parametrized import TypedDialectAttribute
from pyopt.support.spelling import quote
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser


class Parameter(TypedDialectAttribute):
    """`<"scope"::"key"> : type`, where the scope is optional."""

    syntax = Grammar("parameters.lark").rule("named_parameters")
    scope: str | None
    key: str
    configuration: DictionaryAttr

    @classmethod
    def read(cls, p: Parser, first: str, second: str | None, configuration: Attributes | None) -> Parameter:
        scope, key = (None, first) if second is None else (first, second)
        return cls(scope, key, DictionaryAttr(configuration or {}))

    def write(self, p: Speller) -> str:
        scope = "" if self.scope is None else f"{quote(self.scope)}::"
        configuration = f", {p.attribute(self.configuration)}" if self.configuration.items else ""
        return f"<{scope}{quote(self.key)}{configuration}>"
