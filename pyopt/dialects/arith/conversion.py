"""Chooses the cast that takes a scalar to another type."""

from __future__ import annotations

from pyopt import registry
from pyopt.dialects.arith import casts
from pyopt.dialects.arith.constant import Constant
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.core import Value
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, Type
from pyopt.rewrite.builder import Builder


def cast_between(source: Type, target: Type, unsigned: bool) -> type[casts.Cast] | None:
    match source, target:
        case FloatType(), IntegerType():
            return casts.FPToUI if unsigned else casts.FPToSI
        case IndexType(), IntegerType():
            return casts.IndexCast
        case IntegerType(), FloatType():
            return casts.UIToFP if unsigned else casts.SIToFP
        case IntegerType(width=old), IntegerType(width=new) if old != new:
            return casts.TruncI if new < old else casts.ExtUI if unsigned else casts.ExtSI
        case FloatType(width=old), FloatType(width=new) if old != new:
            return casts.TruncF if new < old else casts.ExtF
    return None


def convert_scalar(builder: Builder, value: Value, type: Type, unsigned: bool = False) -> Value:
    """The value at another type; the value itself if no one cast leads there."""
    if value.type is type:
        return value
    if isinstance(type, ComplexType) and isinstance(type.part, FloatType) and not isinstance(value.type, IndexType):
        return _convert_to_complex(builder, value, type, unsigned)
    cast = cast_between(value.type, type, unsigned)
    return builder.add(cast.build(value, type)) if cast else value


def _convert_to_complex(builder: Builder, value: Value, type: ComplexType, unsigned: bool) -> Value:
    def add(name: str, operands: list[Value], type: Type) -> Value:
        kind = registry.find_op(name)  # The complex dialect is built on this one.
        assert kind is not None
        return builder.add(kind(operands, [type]))

    parts = [value]
    if isinstance(value.type, ComplexType):
        parts = [add(name, [value], value.type.part) for name in ("complex.re", "complex.im")]
    parts = [convert_scalar(builder, part, type.part, unsigned) for part in parts]
    if len(parts) == 1:
        parts.append(builder.add(Constant.build(FloatAttr(0.0, type.part))))
    return add("complex.create", parts, type)
