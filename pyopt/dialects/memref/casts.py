"""Ops that give the same buffer another type."""

from __future__ import annotations

from pyopt.dialects.memref.layout import is_strided, may_equal, space_of, strided
from pyopt.families.buffers import absorb_casts, layout_of
from pyopt.interfaces.memory import is_shape_cast, viewed
from pyopt.ir import field
from pyopt.ir.constraints import A_BUFFER
from pyopt.ir.core import IN_PLACE, Folded, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, Type, shapes_compatible
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CastForm


def _numbers(type: Type) -> tuple[int, ...]:
    layout = strided(type)
    return layout.offset, *layout.strides


def can_cast(source: Type, target: Type) -> bool:
    """Whether one buffer could have both types."""
    if source.element is not target.element or space_of(source) is not space_of(target):
        return False
    if not (source.has_rank and target.has_rank):
        return source.has_rank or target.has_rank
    if not shapes_compatible(source, target):
        return False
    if layout_of(source) is layout_of(target):
        return True
    return is_strided(source) and is_strided(target) and all(map(may_equal, _numbers(source), _numbers(target)))


def only_forgets(source: Type, target: Type) -> bool:
    """Whether both are strided, and `source` states every size, stride and offset that `target` does."""
    if not (is_strided(source) and is_strided(target)):
        return False
    pairs = zip((*source.shape, *_numbers(source)), (*target.shape, *_numbers(target)), strict=True)
    return all(after in (before, DYNAMIC) for before, after in pairs)


class Retyping(CastForm):
    traits = Trait.PURE | Trait.CAST
    source, dest = field.operand(A_BUFFER), field.result(A_BUFFER)

    def is_compatible(self, source: Type, target: Type) -> bool:
        raise NotImplementedError

    def verify_types(self) -> None:
        source, target = self.source.type, self.dest.type
        if not self.is_compatible(source, target):
            raise self.error(f"operand type '{source}' and result type '{target}' are cast incompatible")
        if not shapes_compatible(source, target):
            raise self.error("requires the same shape for all operands and results")


class Cast(Retyping, name="memref.cast"):
    result_name = "cast"

    @classmethod
    def build(cls, source: Value, type: Type) -> Cast:
        return cls([source], [type])

    def is_compatible(self, source: Type, target: Type) -> bool:
        return can_cast(source, target)

    def fold(self) -> Folded:
        earlier = self.source.producer
        if isinstance(earlier, Cast) and earlier is not self and can_cast(earlier.source.type, self.dest.type):
            return absorb_casts(self)
        return None

    def is_speculatable(self) -> bool:
        return not self.dest.type.has_rank or only_forgets(self.source.type, self.dest.type)


class MemorySpaceCast(Retyping, name="memref.memory_space_cast"):
    result_name = "memspacecast"

    def is_compatible(self, source: Type, target: Type) -> bool:
        same_shape = source.has_rank == target.has_rank and source.shape == target.shape
        return same_shape and source.element is target.element and layout_of(source) is layout_of(target)

    def fold(self) -> Folded:
        earlier = self.source.producer
        if isinstance(earlier, MemorySpaceCast) and earlier is not self:
            self.set_operand(0, earlier.source)
            return IN_PLACE
        return None


def before_cast(value: Value) -> Value:
    """The source of a cast that only forgets, or else the value itself."""
    cast = value.producer
    return cast.source if isinstance(cast, Cast) and only_forgets(cast.source.type, value.type) else value


def cast_to(builder: Builder, value: Value, type: Type) -> Value:
    """The value, behind a cast if it has another type."""
    return value if value.type is type else builder.add(Cast.build(value, type))


is_shape_cast.always(True, Cast)
viewed.of(Retyping)(lambda op: op.source)
