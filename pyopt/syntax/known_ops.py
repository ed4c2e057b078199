"""Builds an op without parsing it, when its text has come before with other operands. Models repeat a few hundred."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable

from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.locations import UNKNOWN, Location, SourceLocation
from pyopt.syntax.grammar import Token, offset
from pyopt.syntax.parser import Parser

# A guess at an op's text: its first line, any body without braces, and how the next token begins, which decides
# whether the op ends there. It is remembered only once the grammar has read exactly that text.
_EXTENT = re.compile(
    r"([^\r\n{]{0,1000}(?:\{[^{}\n]{0,1000}\}[^\r\n{]{0,1000}){0,3})"
    r"(\{\n[^{}]{0,4000}\}[^\n{%]{0,500}|)"
    r"(?<![ \t])(?=\s{0,200}([%}]|[\w.]{0,100}))"
)
_VALUE_NAME = re.compile(r"(%[\w$.-]+(?:#[0-9]+)?)")


class KnownOps:
    """Stands in for `read`, which must depend only on the op's text and its operands' types."""

    def __init__(self, parser: Parser, read: Callable[[Token], Op]) -> None:
        self.parser = parser
        self.read = read
        self.recipes: dict[Hashable, Recipe] = {}

    def __call__(self, token: Token) -> Op:
        p, start = self.parser, offset(token)
        guess = _EXTENT.match(p.text, start)
        assert guess is not None
        head, body, following = guess.groups()
        pieces = _VALUE_NAME.split(head)
        names = pieces[1::2]
        named: list[Value] = list(filter(None, map(p.values.get, names)))
        if len(named) < len(names) or not following or p.forward_values:
            return self.read(token)
        pieces[1::2] = map(names.index, names)
        key = (body, following, p.default_dialect, *pieces)
        recipe = self.recipes.get(key)
        if recipe is not None and recipe.fits(named, p.values):
            p.position = guess.end()
            return recipe.build(p, named, start)
        op = self.read(token)
        if p.position == guess.end() and not p.forward_values and _is_plain(op, named, start):
            self.recipes[key] = Recipe(op, named, body, p)
        return op


def _is_plain(op: Op, named: list[Value], start: int) -> bool:
    """The names are the operands, and any body is one flat block with definitions before uses and no `loc(...)`."""
    if op.successors or sorted(map(id, op.operands)) != sorted(map(id, named)):
        return False
    if not op.regions:
        return True
    if len(op.regions) > 1 or len(op.regions[0].blocks) != 1:
        return False
    later: set[Value] = set()
    for inner in reversed(op.body.ops):
        later.update(inner.results)
        if inner.regions or inner.successors or not later.isdisjoint(inner.operands):
            return False
    locations = [*[argument.location for argument in op.body.arguments], *[inner.location for inner in op.body.ops]]
    # Something placed at the op's start would not keep its distance from the op's end.
    return all(at is UNKNOWN or (type(at) is SourceLocation and at.offset > start) for at in locations)


class Recipe:
    """A plain op as data. Values are positions in a list, and places in its body count back from the op's end."""

    def __init__(self, op: Op, named: list[Value], body: str, p: Parser) -> None:
        def distance(location: Location) -> int | None:
            return p.position - location.offset if isinstance(location, SourceLocation) else None

        self.types = [value.type for value in named]
        self.op = type(op), list(map(named.index, op.operands)), op.result_types, op.attributes, op.segments
        self.body_names = [name.removesuffix("#0") for name in dict.fromkeys(_VALUE_NAME.findall(body))]
        self.meanings = list(map(p.values.get, self.body_names))
        """What each name in the body meant outside it: None for those that it defines."""
        self.has_body = bool(op.regions)
        if self.has_body:
            ops = op.body.ops
            self.captured = list(filter(None, self.meanings))
            values = [*self.captured, *op.body.arguments, *[result for inner in ops for result in inner.results]]
            slots = {value: slot for slot, value in enumerate(values)}
            self.arguments = [(argument.type, distance(argument.location)) for argument in op.body.arguments]
            self.inner_ops = [
                (
                    type(o),
                    [slots[v] for v in o.operands],
                    o.result_types,
                    o.attributes,
                    o.segments,
                    distance(o.location),
                )
                for o in ops
            ]

    def fits(self, named: list[Value], visible: dict[str, Value]) -> bool:
        same_types = [value.type for value in named] == self.types
        return same_types and list(map(visible.get, self.body_names)) == self.meanings

    def build(self, p: Parser, named: list[Value], start: int) -> Op:
        kind, slots, types, attributes, segments = self.op
        regions = [Region(self._build_body(p))] if self.has_body else ()
        operands = map(named.__getitem__, slots)
        return kind(operands, types, attributes, regions, (), segments, SourceLocation(p.source, start))

    def _build_body(self, p: Parser) -> Block:
        block, source, end = Block(), p.source, p.position
        values = self.captured.copy()
        for type, back in self.arguments:
            values.append(block.add_argument(type, UNKNOWN if back is None else SourceLocation(source, end - back)))
        for kind, slots, types, attributes, segments, back in self.inner_ops:
            location = UNKNOWN if back is None else SourceLocation(source, end - back)
            op = kind(map(values.__getitem__, slots), types, attributes, (), (), segments, location)
            block.insert(op)
            values += op.results
        return block
