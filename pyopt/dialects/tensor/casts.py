"""Casts, and how much two tensor types say about a shape."""

from __future__ import annotations

from pyopt.interfaces.memory import is_shape_cast, viewed
from pyopt.ir import field
from pyopt.ir.constraints import A_TENSOR, Constraint
from pyopt.ir.core import Op, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import (
    DYNAMIC,
    FloatType,
    IntegerType,
    RankedTensorType,
    TensorType,
    Type,
    bit_width,
    shapes_compatible,
)
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CastForm

_NUMBERS = Constraint(
    "tensor of signless integer or unsigned integer or signed integer or floating-point values",
    lambda type: isinstance(type, TensorType) and isinstance(type.element, (IntegerType, FloatType)),
)


class _TensorCast(CastForm):
    traits = Trait.PURE | Trait.CAST

    @staticmethod
    def elements_fit(source: Type, target: Type) -> bool:
        return source is target

    def verify(self) -> None:
        source, target = self.operands[0].type, self.result.type
        if not (self.elements_fit(source.element, target.element) and shapes_compatible(source, target)):
            raise self.error(f"operand type '{source}' and result type '{target}' are cast incompatible")

    def is_speculatable(self) -> bool:
        """A cast that claims a size may be wrong about it."""
        source, target = self.operands[0].type, self.result.type
        if not (source.has_rank and target.has_rank):
            return not target.has_rank
        return all(after in (before, DYNAMIC) for before, after in zip(source.shape, target.shape, strict=True))


class Cast(_TensorCast, name="tensor.cast"):
    result_name = "cast"
    source, dest = field.operand(A_TENSOR), field.result(A_TENSOR)


class Bitcast(_TensorCast, name="tensor.bitcast"):
    source, dest = field.operand(_NUMBERS), field.result(_NUMBERS)

    @staticmethod
    def elements_fit(source: Type, target: Type) -> bool:
        return bit_width(source) == bit_width(target)


def preserves_static_information(source: Type, target: Type) -> bool:
    """Whether two ranked types agree in all but sizes, and `target` is static wherever `source` is."""
    return (
        isinstance(source, RankedTensorType)
        and isinstance(target, RankedTensorType)
        and (source.element, source.rank, source.encoding) == (target.element, target.rank, target.encoding)
        and all(old == DYNAMIC or new != DYNAMIC for old, new in zip(source.shape, target.shape, strict=True))
    )


def before_cast(value: Value) -> Value:
    """The source of the cast that gives `value`, if that cast only forgets sizes; otherwise `value`."""
    cast = value.producer
    if isinstance(cast, Cast) and preserves_static_information(value.type, cast.source.type):
        return cast.source
    return value


def absorb_casts(op: Op) -> bool:
    """Make the op read through each cast that only forgets sizes; True if there was one."""
    changed = False
    for index, value in enumerate(op.operands):
        if (source := before_cast(value)) is not value:
            op.set_operand(index, source)
            changed = True
    return changed


def cast_to(builder: Builder, value: Value, type: Type) -> Value:
    """The value, behind a cast if it has another type."""
    return value if value.type is type else builder.add(Cast.build(value, type))


def join_types(first: Type, second: Type) -> Type | None:
    """The type with all that either says of the shape, or None if they contradict each other."""
    if not (first.has_rank and second.has_rank):
        return first if first.has_rank else second
    if not shapes_compatible(first, second):
        return None
    shape = [b if a == DYNAMIC else a for a, b in zip(first.shape, second.shape, strict=True)]
    return RankedTensorType(shape, first.element)


is_shape_cast.always(True, Cast)
viewed.of(Cast)(lambda op: op.source)
