"""Actions for the type rules of mlir.lark."""

from __future__ import annotations

import re
from typing import Any, cast

from pyopt import registry
from pyopt.ir import types
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DictionaryAttr, EnumAttr, IntegerAttr, OpaqueAttr, StridedLayout, StringAttr
from pyopt.ir.parametrized import DialectAttribute, DialectType, Parametrized
from pyopt.ir.types import DYNAMIC, Type
from pyopt.support.floats import FORMATS
from pyopt.support.integers import INT64_MAX
from pyopt.syntax.grammar import CORE, offset, word
from pyopt.syntax.parser import Parser, Token

action = CORE.action
MAX_INTEGER_WIDTH = (1 << 24) - 1
_NUMBERS = (types.IntegerType, types.IndexType, types.FloatType)


def _is_element(element: Type, *others: type[Type]) -> bool:
    """Whether it is a number, a dialect's type, or of one of the other classes."""
    return isinstance(element, (*_NUMBERS, types.OpaqueType, DialectType, *others))


@action
def scalar_type(p: Parser, token: Token) -> Type:
    name = word(token)
    if name in FORMATS:
        return types.FloatType(name)
    if name in ("index", "none"):
        return types.INDEX if name == "index" else types.NONE
    signedness, _, width = name.partition("i")
    if signedness not in ("", "s", "u") or not width.isdigit():
        raise p.error(f"expected a type, but got '{name}'", token)
    if len(width) > 20 or int(width) > MAX_INTEGER_WIDTH:
        raise p.error(f"integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits", token)
    return types.IntegerType(int(width), cast("types.Signedness", signedness))


def _entries(dimensions: Token | None) -> list[str]:
    return "".join(dimensions[1].split()).split("x")[:-1] if dimensions else []


def _sizes(p: Parser, entries: list[str]) -> list[int]:
    for entry in entries:
        if entry != "?" and not (entry.isdigit() and len(entry) < 30 and int(entry) <= INT64_MAX):
            raise p.error(f"invalid dimension '{entry}'")
    return [DYNAMIC if entry == "?" else int(entry) for entry in entries]


@action
def tensor_type(p: Parser, dimensions: Token | None, element: Type, encoding: Attribute | None) -> Type:
    if not _is_element(element, types.ComplexType, types.VectorType):
        raise p.error("invalid tensor element type")
    entries = _entries(dimensions)
    if entries != ["*"]:
        return types.RankedTensorType(_sizes(p, entries), element, encoding)
    if encoding is not None:
        raise p.error("cannot apply encoding to unranked tensor")
    return types.UnrankedTensorType(element)


@action
def memref_type(p: Parser, dimensions: Token | None, element: Type, *extras: Attribute) -> Type:
    if not _is_element(element, types.ComplexType, types.VectorType, types.BufferType):
        raise p.error("invalid memref element type")
    entries = _entries(dimensions)
    layout: AffineMap | StridedLayout | None = None
    space = None
    for extra in extras:
        if not isinstance(extra, (AffineMap, StridedLayout)):
            if space is not None:
                raise p.error("multiple memory spaces specified in memref type")
            if not isinstance(extra, (IntegerAttr, StringAttr, DictionaryAttr, OpaqueAttr, EnumAttr, DialectAttribute)):
                raise p.error("unsupported memory space Attribute")
            space = extra
        elif entries == ["*"]:
            raise p.error("cannot have affine map for unranked memref type")
        elif space is not None:
            raise p.error("expected memory space to be last in memref type")
        else:
            layout = extra
    if isinstance(space, IntegerAttr) and space.value == 0:
        space = None
    if entries == ["*"]:
        return types.UnrankedMemRefType(element, space)
    if isinstance(layout, StridedLayout) and len(layout.strides) != len(entries):
        raise p.error("expected the number of strides to match the rank")
    if isinstance(layout, AffineMap):
        if layout.dim_count != len(entries):
            raise p.error(f"memref layout mismatch between rank and affine map: {len(entries)} != {layout.dim_count}")
        layout = None if layout.is_identity else layout
    return types.MemRefType(_sizes(p, entries), element, layout, space)


@action
def vector_type(p: Parser, dimensions: Token | None, element: Type) -> Type:
    if not _is_element(element):
        raise p.error("vector elements must be int/index/float type")
    entries = _entries(dimensions)
    shape = _sizes(p, [entry.strip("[]") for entry in entries])
    if any(size <= 0 for size in shape):
        raise p.error("vector types must have positive constant sizes")
    return types.VectorType(shape, element, [axis for axis, entry in enumerate(entries) if "[" in entry])


@action
def complex_type(p: Parser, part: Type) -> Type:
    if not isinstance(part, (types.IntegerType, types.FloatType)):
        raise p.error("invalid element type for complex")
    return types.ComplexType(part)


@action
def tuple_type(p: Parser, members: list[Type] | None) -> Type:
    return types.TupleType(members or ())


@action
def function_type(p: Parser, inputs: list[Type] | None, results: list[Type]) -> Type:
    return types.FunctionType(inputs or (), results)


@action
def dialect_type(p: Parser, name: Token, body: str | None) -> Type:
    text = opaque_text(p, name, body)
    namespace, _, mnemonic = word(name)[1:].partition(".")
    dialect = registry.find_dialect(namespace)
    if dialect and (kind := dialect.types.get(word(name)[1:])):
        return cast("Type", read_parameters(p, kind, name, body))
    if dialect is None or dialect.has_opaque_types:
        return types.OpaqueType(text)
    if not dialect.types:
        raise p.error(f"dialect '{namespace}' has no types", name)
    raise p.error(f"unknown type `{mnemonic}` in dialect `{namespace}`", name)


def read_parameters(p: Parser, kind: type[Parametrized], name: Token, body: str | None) -> Any:
    """A dialect's own type or attribute. Its body, so far only known to be balanced, is read again by its rule."""
    grammar, rule = kind.syntax or CORE.rule("default_parameters")
    children = p.run(grammar, rule, offset(name), name.end()) if body else ()
    try:
        return kind.read(p, *children) if kind.syntax and body else kind.from_attributes(*children)
    except ValueError as error:
        raise p.error(str(error), name) from None


def opaque_text(p: Parser, name: Token, body: str | None) -> str:
    """`!dialect.data` where the data is plain enough to be read back that way, else `!dialect<data>`."""
    dialect, dot, data = word(name).partition(".")
    if not re.fullmatch(r"[A-Za-z_][\w$]*", dialect[1:]):
        raise p.error(f"invalid dialect namespace '{dialect[1:]}'", name)
    if body and not p.text.startswith("<", name.end()):
        raise p.error(f"expected no space between '{word(name)}' and its '<'", name.end())
    data = data + (body or "") if dot else (body or "")[1:-1]
    is_plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*(<.*>)?", data, re.S)
    return f"{dialect}.{data}" if is_plain else f"{dialect}<{data}>"
