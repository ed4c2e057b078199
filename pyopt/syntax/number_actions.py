"""Actions for the rules of mlir.lark that read numbers and tensor data."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from pyopt.ir.attributes import Attribute, DenseArray, OpaqueAttr, bool_attr, scalar_from_bits
from pyopt.ir.elements import (
    DenseElements,
    DenseStrings,
    ResourceElements,
    SparseElements,
    is_boolean,
    storage_bytes,
    unpack_bits,
)
from pyopt.ir.types import (
    F64,
    I64,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    RankedTensorType,
    ShapedType,
    Type,
)
from pyopt.support.excerpts import Excerpt
from pyopt.support.integers import signed
from pyopt.support.spelling import quote, read_float
from pyopt.syntax.common_actions import integer_value
from pyopt.syntax.grammar import CORE, word
from pyopt.syntax.limits import MAX_EXPANSION, MAX_NESTING, TOO_DEEP
from pyopt.syntax.parser import Parser, Token

action = CORE.action
_NUMERIC = (IntegerType, IndexType, FloatType)


class Number(NamedTuple):
    """A number as written. It is converted once its type is known."""

    negative: bool
    token: Token


class Literal(NamedTuple):
    shape: tuple[int, ...]
    leaves: list[Any]


@action
def boolean(p: Parser, token: Token) -> bool:
    return word(token) == "true"


@action
def number(p: Parser, minus: Token | None, token: Token) -> Number:
    return Number(minus is not None, token)


def _bits(p: Parser, literal: object, type: Type) -> int:
    if isinstance(literal, bool):
        if not (isinstance(type, IntegerType) and type.width == 1):
            raise p.error("expected i1 type for 'true' or 'false' values")
        return int(literal)
    if not isinstance(literal, Number):
        raise p.error(f"expected a number for an element of type '{type}'")
    negative, token = literal
    text = word(token)
    if isinstance(type, FloatType):
        if "." in text:
            return read_float(f"-{text}" if negative else text, type.format)
        if not text.startswith("0x"):
            error = p.error("unexpected decimal integer literal for a floating point value", token)
            raise error.note("add a trailing dot to make the literal a float", error.place)
        if negative:
            raise p.error("hexadecimal float literal should not have a leading minus", token)
        if int(text, 16).bit_length() > type.width:
            raise p.error("hexadecimal float constant out of range for type", token)
        return int(text, 16)
    if "." in text:
        raise p.error("floating point value not valid for specified type", token)
    if not isinstance(type, (IntegerType, IndexType)):
        raise p.error("integer literal not valid for specified type", token)
    signedness = type.signedness if isinstance(type, IntegerType) else "s"
    if negative and signedness == "u":
        raise p.error("negative integer literal not valid for unsigned integer type", token)
    size = integer_value(p, token)
    half = 1 << type.width >> 1
    if not (0 < size <= half if negative else size < (half if signedness == "s" else 1 << type.width)):
        raise p.error("integer constant out of range for attribute", token)
    return -size if negative else size


@action
def bool_attribute(p: Parser, value: bool) -> Attribute:
    return bool_attr(value)


@action
def number_attribute(p: Parser, literal: Number, type: Type | None) -> Attribute:
    type = type or (F64 if "." in word(literal.token) else I64)
    return scalar_from_bits(_bits(p, literal, type), type)


@action
def complex_number(p: Parser, part: Type, real: Number, imaginary: Number, written_type: Type | None) -> Attribute:
    """A `#complex.number` is kept as text, in its usual spelling, since no op computes with one."""
    if not isinstance(part, FloatType):
        raise p.error("element type of the complex attribute must be float like type.")
    parts = [scalar_from_bits(_bits(p, literal, part), part).literal for literal in (real, imaginary)]
    return OpaqueAttr(f"#complex.number<:{part} {', '.join(parts)}>", ComplexType(part))


@action
def dense_array(p: Parser, element: Type, *literals: Number | bool) -> Attribute:
    if not isinstance(element, (IntegerType, FloatType)):
        raise p.error(f"expected integer or float type, got: '{element}'")
    if element.width % 8 and element.width != 1:
        raise p.error("element type bitwidth must be a multiple of 8")
    if element.width == 1 and not all(isinstance(literal, bool) for literal in literals):
        raise p.error("expected 'true' or 'false' values for i1 type")
    values = [_bits(p, literal, element) for literal in literals]
    if isinstance(element, IntegerType):
        values = [signed(value, element.width) for value in values]
    return DenseArray(values, element)


@action
def complex_literal(p: Parser, real: Number, imaginary: Number) -> list[Number]:
    return [real, imaginary]


@action
def literal_list(p: Parser, *items: Any) -> Literal:
    shapes = {item.shape if isinstance(item, Literal) else () for item in items}
    if len(shapes) > 1:
        raise p.error("tensor literal is invalid; ranks are not consistent between elements")
    inner = shapes.pop() if shapes else ()
    if len(inner) >= MAX_NESTING:
        raise p.error(TOO_DEEP)
    return Literal((len(items), *inner), [leaf for item in items for leaf in item.leaves] if inner else list(items))


def hex_digits(p: Parser, token: Token) -> Excerpt:
    """The upper-case digits of a `"0x..."` token."""
    digits = Excerpt(p.text, token.start(1) + 3, token.end() - 1)
    others = b"".join([chunk.encode().translate(None, b"0123456789ABCDEF") for chunk in digits.chunks()])
    if len(digits) % 2 or others.strip(b"abcdef"):
        raise p.error("expected string containing hex digits starting with `0x`", token)
    return Excerpt(str(digits).upper()) if others else digits


def _from_hex(p: Parser, token: Token, type: Type) -> DenseElements:
    digits, count = hex_digits(p, token), math.prod(type.shape)
    size = storage_bytes(type.element)
    if is_boolean(type.element) and (booleans := _booleans(p, bytes.fromhex(str(digits)), count)):
        return DenseElements.from_bytes(type, booleans)
    if len(digits) // 2 in (size, count * size):
        return DenseElements(type, digits)
    raise p.error(f"elements hex data size is invalid for provided type: '{type}'", token)


def _booleans(p: Parser, data: bytes, count: int) -> bytes | None:
    """A byte for each element, or one for a splat. LLVM 22 packs them in bits, and later releases do not."""
    if len(data) == 1 and (count == 1 or data in (b"\x00", b"\xff")):  # Every release reads these alike.
        return bytes([any(data)])
    if len(data) == (count + 7) // 8:
        p.boolean_forms.add("bits")
        return unpack_bits(data, count)
    if len(data) in (1, count):
        p.boolean_forms.add("bytes")
        return data.translate(b"\0" + b"\1" * 255)
    return None


def _static(p: Parser, type: Type) -> Type:
    if not isinstance(type, ShapedType):
        raise p.error("elements literal must be a shaped type")
    if not type.is_static:
        raise p.error("elements literal type must have static shape")
    return type


@action
def implied_type(p: Parser) -> Type:
    if p.implied_type is None:
        raise p.error("expected ':'")
    return p.implied_type


@action
def dense_elements(p: Parser, literal: Any, type: Type) -> DenseElements | DenseStrings:
    element = _static(p, type).element
    is_numeric = isinstance(element, (*_NUMERIC, ComplexType))
    if isinstance(literal, Literal):
        if literal.shape != type.shape:
            found, wanted = list(literal.shape), list(type.shape)
            raise p.error(f"inferred shape of elements literal ({found}) does not match type ({wanted})")
        leaves = literal.leaves
    elif literal is None:
        if math.prod(type.shape):
            raise p.error(f"parsed zero elements, but type ('{type}') expected at least 1")
        leaves = []
    elif isinstance(literal, (Number, bool, str, list)):
        leaves = [literal]
    elif is_numeric:
        return _from_hex(p, literal, type)
    else:
        leaves = [literal[1][1:-1]]

    if not is_numeric:
        if not all(isinstance(leaf, str) for leaf in leaves):
            raise p.error(f"expected string elements for type '{element}'")
        return DenseStrings(type, leaves)
    if isinstance(element, ComplexType):
        if not all(isinstance(leaf, list) for leaf in leaves):
            raise p.error("expected complex elements, each written as (real, imaginary)")
        element, leaves = element.part, [part for leaf in leaves for part in leaf]
    if len(leaves) * storage_bytes(element) > MAX_EXPANSION:
        raise p.error(f"the elements take more than the limit of {MAX_EXPANSION} bytes")
    return DenseElements.from_bits(type, [_bits(p, leaf, element) for leaf in leaves])


@action
def sparse_elements(p: Parser, indices: Any, values: Any, type: Type) -> Attribute:
    rank = _static(p, type).rank
    index_shape = indices.shape if isinstance(indices, Literal) else (int(indices is not None), rank)
    value_shape = values.shape if isinstance(values, Literal) else index_shape[:1]
    positions = dense_elements(p, indices, RankedTensorType(index_shape, I64))
    assert isinstance(positions, DenseElements)
    count = index_shape[0]
    if value_shape != (count,) or not (index_shape == (count, rank) or (index_shape == (count,) and rank == 1)):
        raise p.error(
            f"expected shape ({list(type.shape)}); inferred shape of indices literal ({list(index_shape)}); "
            f"inferred shape of values literal ({list(value_shape)})"
        )
    for position, index in enumerate(positions.elements()):
        if not 0 <= getattr(index, "value", 0) < type.shape[position % rank]:
            raise p.error(f"sparse index #{position // rank} is not contained within the value shape")
    return SparseElements(type, positions, dense_elements(p, values, RankedTensorType(value_shape, type.element)))


@action
def resource_elements(p: Parser, key: str, type: Type) -> Attribute:
    if not isinstance(type, ShapedType):
        raise p.error("`dense_resource` expected a shaped type")
    return ResourceElements(type, p.resources[key])


@action
def metadata(p: Parser, section: str, *groups: list[Any]) -> None:
    if section not in ("dialect_resources", "external_resources"):
        raise p.error(f"unknown key '{section}' in file metadata dictionary", p.position)
    for owner, *resources in groups:
        for key, value in resources:
            if section == "external_resources":
                p.external_resources.setdefault(owner, {})[key] = _external_text(p, value)
            elif owner == "builtin" and not isinstance(value, (str, bool)):
                p.resources[key].hex = _blob(p, key, value)
            else:
                raise p.error(f"expected a hex blob of the builtin dialect for resource '{key}'", p.position)


def _external_text(p: Parser, value: Token | str | bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return quote(value) if isinstance(value, str) else f'"0x{hex_digits(p, value)}"'


def _blob(p: Parser, key: str, token: Token) -> Excerpt:
    digits = hex_digits(p, token)
    alignment = int.from_bytes(bytes.fromhex(digits[:8]), "little")
    if len(digits) < 8 or alignment & (alignment - 1):
        raise p.error(f"expected the blob for '{key}' to begin with a power-of-2 alignment in 4 bytes", token)
    return digits
