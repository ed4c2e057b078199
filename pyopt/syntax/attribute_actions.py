"""Actions for the attribute and location rules of mlir.lark, apart from numbers and tensor data."""

from __future__ import annotations

from typing import cast

from pyopt import registry
from pyopt.ir import attributes, locations
from pyopt.ir.affine_expr import AffineExpr, Const
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import UNIT, Attribute, Attributes
from pyopt.ir.interned import Interned
from pyopt.ir.locations import UNKNOWN, Location
from pyopt.ir.types import DYNAMIC, NONE, Type
from pyopt.syntax.common_actions import integer_value
from pyopt.syntax.grammar import CORE, word
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.type_actions import opaque_text, read_parameters

action = CORE.action


@action
def alias(p: Parser, name: Token) -> Interned:
    if word(name) not in p.aliases:
        raise p.error(f"undefined symbol alias id '{word(name)[1:]}'", name)
    return p.aliases[word(name)]


@action
def dictionary(p: Parser, *entries: tuple[str, Attribute | None]) -> Attributes:
    found: dict[str, Attribute] = {}
    for key, value in entries:
        if not key:
            raise p.error("expected valid attribute name")
        if key in found:
            raise p.error(f"duplicate key '{key}' in dictionary attribute")
        found[key] = value or UNIT
    return found


@action
def unit_attribute(p: Parser) -> Attribute:
    return UNIT


@action
def string_attribute(p: Parser, value: str, type: Type | None) -> Attribute:
    return attributes.StringAttr(value, None if type is NONE else type)


@action
def array_attribute(p: Parser, *items: Attribute) -> Attribute:
    return attributes.ArrayAttr(items)


@action
def dictionary_attribute(p: Parser, entries: Attributes) -> Attribute:
    return attributes.DictionaryAttr(entries)


@action
def type_attribute(p: Parser, type: Type) -> Attribute:
    return attributes.TypeAttr(type)


@action
def strided_layout(p: Parser, strides: list[int], offset: int | None) -> Attribute:
    return attributes.StridedLayout(strides, offset or 0)


@action
def static_size(p: Parser, number: int) -> int:
    if number == DYNAMIC:
        raise p.error("expected a 64-bit signed integer or '?'")
    return number


@action
def dynamic_size(p: Parser) -> int:
    return DYNAMIC


@action
def distinct_attribute(p: Parser, number: Token, referenced: Attribute | None) -> Attribute:
    known = p.distinct.setdefault(integer_value(p, number), attributes.DistinctAttr(referenced or UNIT))
    if known.referenced is not (referenced or UNIT):
        raise p.error(f"referenced attribute does not match previous definition: {known.referenced}")
    return known


@action
def dialect_attribute(p: Parser, name: Token, body: str | None, type: Type | None) -> Attribute:
    text = opaque_text(p, name, body)
    kind, _, cases = text[1:].partition("<")
    namespace, _, mnemonic = kind.partition(".")
    dialect = registry.find_dialect(namespace)
    if dialect and (declared := dialect.attributes.get(word(name)[1:])):
        attribute = read_parameters(p, declared, name, body)
        try:
            return cast("Attribute", attribute if type is None else attribute.with_type(type))
        except ValueError as error:
            raise p.error(str(error), name) from None
    if dialect is None or kind not in dialect.enumerations:
        if dialect and not dialect.has_opaque_attributes:
            raise p.error(f"unknown attribute `{mnemonic}` in dialect `{namespace}`", name)
        return attributes.OpaqueAttr(text, None if type is NONE else type)
    try:
        return dialect.enumerations[kind](cases[:-1].strip())
    except ValueError as error:
        raise p.error(str(error), name) from None


@action
def affine_map(p: Parser, counts: tuple[int, int], results: list[AffineExpr]) -> Attribute:
    return AffineMap(counts[0], results, counts[1])


@action
def affine_set(p: Parser, counts: tuple[int, int], *constraints: tuple[AffineExpr, bool]) -> Attribute:
    exprs, equalities = zip(*constraints or [(Const(0), True)], strict=True)
    return IntegerSet(AffineMap(counts[0], exprs, counts[1]), equalities)


@action
def at_least(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> tuple[AffineExpr, bool]:
    return lhs - rhs, False


@action
def at_most(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> tuple[AffineExpr, bool]:
    return rhs - lhs, False


@action
def equal_to(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> tuple[AffineExpr, bool]:
    return lhs - rhs, True


@action
def location(p: Parser, place: Location) -> Location:
    return place


@action
def deferred_location(p: Parser, name: Token) -> Location | Token:
    """A trailing location may name an alias that the end of the file defines."""
    return aliased_location(p, name) if word(name) in p.aliases else name


@action
def location_attribute(p: Parser, written: Location | Token) -> Location:
    return written if isinstance(written, Location) else aliased_location(p, written)


@action
def aliased_location(p: Parser, name: Token) -> Location:
    found = alias(p, name)
    if not isinstance(found, Location):
        raise p.error(f"expected location, but found '{found}'", name)
    return found


@action
def unknown_location(p: Parser) -> Location:
    return UNKNOWN


@action
def position(p: Parser, token: Token) -> int:
    number = integer_value(p, token)
    if number >> 32:
        raise p.error("expected a line or column number that fits in 32 bits", token)
    return number


@action
def file_location(
    p: Parser, file: str, line: int, column: int | None, end_line: int | None, end_column: int | None
) -> Location:
    end = None if end_column is None else (line if end_line is None else end_line, end_column)
    return locations.FileLocation(file, line, column or 0, end)


@action
def name_location(p: Parser, name: str, child: Location | None) -> Location:
    return locations.NameLocation(name, child or UNKNOWN)


@action
def call_site_location(p: Parser, callee: Location, caller: Location) -> Location:
    return locations.CallSiteLocation(callee, caller)


@action
def fused_location(p: Parser, metadata: Attribute | None, *parts: Location) -> Location:
    return locations.fused(parts, metadata)
