"""Types and attributes from plain Python values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pyopt.ir.affine_expr import AffineExpr, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, DictionaryAttr, FloatAttr, IntegerAttr, StringAttr, TypeAttr
from pyopt.ir.elements import DenseElements
from pyopt.ir.interned import DYNAMIC, Attribute, Type
from pyopt.ir.types import F64, I1, I64, FloatType, IndexType, IntegerType, RankedTensorType, ShapedType
from pyopt.support.diagnostics import Error


def tensor_type(shape: Iterable[int | None], element: Type) -> Type:
    """A size that is None or negative is dynamic."""
    if not isinstance(element, Type):
        raise Error(f"a tensor's element must be a Type, such as parse_type('f32'), and is {element!r}")
    return RankedTensorType([DYNAMIC if size is None or size < 0 else int(size) for size in shape], element)


def affine_map(function: Callable[..., Any], *, symbols: int = 0) -> AffineMap:
    """The map that a function such as `lambda i, j: (j, i // 2)` computes. Its last parameters may be symbols."""
    dims = function.__code__.co_argcount - symbols
    results = function(*map(Dim, range(dims)), *map(Symbol, range(symbols)))
    return AffineMap(dims, [results] if isinstance(results, (AffineExpr, int)) else results, symbols)


def attribute(value: Any, type: Type | None = None) -> Attribute:
    """The attribute whose `.value` this is. A number with a shaped `type` makes a splat."""
    match value:
        case Attribute():
            return value
        case Type():
            return TypeAttr(value)
        case str():
            return StringAttr(value)
        case Mapping():
            return DictionaryAttr({name: attribute(item) for name, item in value.items()})
        case list() | tuple() if not isinstance(type, ShapedType):
            return ArrayAttr([attribute(item, type) for item in value])
        case int() | float() if isinstance(type, ShapedType):
            return DenseElements.from_elements(type, [_number(value, type.element)])
        case int() | float():
            return _number(value, type or (I1 if isinstance(value, bool) else I64 if isinstance(value, int) else F64))
    from pyopt.ir.arrays import dense

    data = dense(value, type)
    is_scalar = not data.type.shape and not isinstance(type, ShapedType)
    return data.element(0) if is_scalar and isinstance(data, DenseElements) else data


def _number(value: float, type: Type) -> Attribute:
    if isinstance(type, FloatType):
        return FloatAttr(value, type)
    if isinstance(type, (IntegerType, IndexType)) and isinstance(value, int):
        return IntegerAttr(int(value), type)
    raise Error(f"{value!r} is not a number of type '{type}'")
