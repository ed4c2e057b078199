"""Ops that take a buffer's descriptor apart, and the one that puts it together."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from pyopt.dialects.memref.casts import Cast
from pyopt.dialects.memref.common import A_STRIDED_MEMREF, GRAMMAR
from pyopt.dialects.memref.layout import is_strided, relaid, space_of, strided
from pyopt.dialects.memref.subview import SubView
from pyopt.families.buffers import absorb_casts
from pyopt.families.slicing import SliceForm, Window, static_sizes, window_fields
from pyopt.ir import field
from pyopt.ir.attributes import StridedLayout
from pyopt.ir.constraints import A_BUFFER, AN_INDEX, Constraint
from pyopt.ir.core import IN_PLACE, Folded, Value
from pyopt.ir.inference import TypeRule
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, Type, spell_size
from pyopt.rewrite.rewriter import FoldedByRewriter, Rewriter
from pyopt.syntax.forms import CustomOp

_ONE_AN_AXIS = TypeRule(lambda source: [INDEX] * source.rank, "source")
_A_BASE = Constraint("strided memref of any type values of rank 0", lambda type: is_strided(type) and not type.rank)


def stated_window(type: Type) -> Window:
    """The one offset, the sizes and the strides that a strided type states."""
    layout = strided(type)
    return Window([layout.offset], type.shape, layout.strides)


def refined(window: Window, type: Type) -> Window:
    """The window that describes a buffer, with a number wherever its type or a constant tells one."""
    return Window._make(
        [as_mixed(item) if number == DYNAMIC else number for item, number in zip(items, numbers, strict=True)]
        for items, numbers in zip(window, stated_window(type), strict=True)
    )


class Extraction(CustomOp):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("metadata_op")
    format = "$source : $type(source) -> $type(results) $attributes"
    source: Value


class ExtractAlignedPointer(Extraction, name="memref.extract_aligned_pointer_as_index"):
    result_name = "intptr"
    source, pointer = field.operand(A_BUFFER), field.result(AN_INDEX)


class ExtractStridedMetadata(Extraction, FoldedByRewriter, name="memref.extract_strided_metadata"):
    source = field.operand(A_STRIDED_MEMREF)
    base = field.result(_A_BASE, default=TypeRule(lambda source: relaid(source, (), None), "source"))
    offset = field.result(AN_INDEX)
    sizes, strides = field.results(AN_INDEX, default=_ONE_AN_AXIS), field.results(AN_INDEX, default=_ONE_AN_AXIS)

    @property
    def known_window(self) -> Window:
        return refined(Window([self.offset], self.sizes, self.strides), self.source.type)

    def fold_with(self, rewriter: Rewriter) -> bool:
        """What the source's type states is a constant; and a cast changes none of the metadata."""
        known = zip(self.results[1:], chain(*self.known_window), strict=True)
        stated = [(result, number) for result, number in known if isinstance(number, int) and result.uses]
        for result, number in stated:
            rewriter.replace_uses(result, rewriter.index(number))
        if not absorb_casts(self) and not stated:
            return False
        rewriter.modified(self)
        return True

    def result_names(self) -> Sequence[str | None]:
        others = [None] * (len(self.sizes) - 1)
        return ["base_buffer", "offset", *(["sizes", *others, "strides", *others] if self.sizes else [])]

    def verify_types(self) -> None:
        source = self.source.type
        expected = [relaid(source, (), None), *[INDEX] * (1 + 2 * source.rank)]
        if self.result_types != expected:
            inferred, found = (", ".join([f"'{type}'" for type in types]) for types in (expected, self.result_types))
            raise self.error(f"inferred type(s) {inferred} are incompatible with return type(s) of operation {found}")


class ReinterpretCast(SliceForm, name="memref.reinterpret_cast"):
    """The offset counts from the start of the allocation, and not from that of the source."""

    traits = Trait.PURE
    result_name = "reinterpret_cast"
    syntax = GRAMMAR.rule("reinterpret_cast_op")
    format = "$source to offset: $offsets, sizes: $sizes, strides: $strides $attributes : $type(source) to $type(view)"
    source = field.operand(A_BUFFER)
    offsets, sizes, strides = window_fields()
    view = field.result(A_STRIDED_MEMREF)

    @classmethod
    def build(
        cls, source: Value, offsets: Sequence[Mixed], sizes: Sequence[Mixed], strides: Sequence[Mixed]
    ) -> ReinterpretCast:
        """There is just one offset."""
        type = relaid(source.type, static_sizes(sizes), StridedLayout(static_sizes(strides), *static_sizes(offsets)))
        return cls.with_window([source], Window(offsets, sizes, strides), [type])

    @property
    def known_window(self) -> Window:
        return refined(self.window, self.view.type)

    def verify_types(self) -> None:
        source, type = self.source.type, self.view.type
        self.verify_window(type.rank, offset_count=1)
        both = f"specified for source type '{source}' and result memref type '{type}'"
        if space_of(source) is not space_of(type):
            raise self.plain_error(f"different memory spaces {both}")
        if source.element is not type.element:
            raise self.plain_error(f"different element types {both}")
        layout = strided(type)
        self._require_stated("size", self.static_sizes, type.shape)
        self._require_stated("offset", self.static_offsets, [layout.offset])
        self._require_stated("stride", self.static_strides, layout.strides)

    def _require_stated(self, part: str, given: Sequence[int], stated: Sequence[int]) -> None:
        for axis, (number, found) in enumerate(zip(given, stated, strict=True)):
            if found not in (DYNAMIC, number):
                wanted = spell_size(number).replace("?", "dynamic")
                where = "" if part == "offset" else f" in dim = {axis}"
                raise self.plain_error(f"expected result type with {part} = {wanted} instead of {found}{where}")

    def fold(self) -> Folded:
        """Only the source's allocation matters, so skip a view of it. A type that says everything needs no cast."""
        source, type, view = self.source, self.view.type, self.source.producer
        is_view = isinstance(view, (ReinterpretCast, Cast)) or (
            isinstance(view, SubView) and view.window.has_zero_offsets
        )
        if view and is_view and view.operands[0] is not source:
            self.set_operand(0, view.operands[0])
            return IN_PLACE
        layout = strided(type)
        is_stated = type.is_static and layout.offset == 0 and DYNAMIC not in layout.strides
        return source if source.type is type and is_stated else None
