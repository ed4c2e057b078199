"""Views that reorder a buffer's axes, or give its bytes a type."""

from __future__ import annotations

from pyopt.dialects.memref.common import A_STRIDED_MEMREF, GRAMMAR
from pyopt.dialects.memref.layout import canonical, relaid, space_of, strided
from pyopt.families.buffers import layout_of
from pyopt.families.shaped import verify_dynamic_sizes
from pyopt.interfaces.memory import viewed
from pyopt.interfaces.sizes import index_operands, result_sizes, size_operands
from pyopt.ir import field
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import StridedLayout
from pyopt.ir.constraints import A_MEMREF, AN_INDEX, Constraint
from pyopt.ir.core import IN_PLACE, Folded
from pyopt.ir.interned import Speller
from pyopt.ir.mixed import Mixed, constant_int, merge_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import I8, MemRefType
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser

_BYTES = Constraint(
    "1D memref of 8-bit signless integer values",
    lambda type: isinstance(type, MemRefType) and type.rank == 1 and type.element is I8,
)


@GRAMMAR.action
def bare_map(p: Parser, counts: tuple[int, int], results: list[AffineExpr]) -> AffineMap:
    dims, symbols = counts
    return AffineMap(dims, results, symbols)


def _spell_bare(map: AffineMap, speller: Speller) -> str:
    return map.spell(speller).removeprefix("affine_map<").removesuffix(">")


class Transpose(CustomOp, name="memref.transpose"):
    traits = Trait.PURE | Trait.SPECULATABLE
    result_name = "transpose"
    syntax = GRAMMAR.rule("transpose_op")
    format = "$source $permutation $attributes : $type(source) to $type(view)"
    source, view = field.operand(A_STRIDED_MEMREF), field.result(A_STRIDED_MEMREF)
    permutation = field.attribute(AffineMap, description="AffineMap attribute", spell=_spell_bare)

    def verify_types(self) -> None:
        source, type = self.source.type, self.view.type
        if not self.permutation.is_permutation:
            raise self.error("expected a permutation map")
        if self.permutation.dim_count != source.rank:
            raise self.error("expected a permutation map of same rank as the input")
        order, layout = self.permutation.bare_dims, strided(source)
        layout = StridedLayout([layout.strides[axis] for axis in order], layout.offset)
        expected = canonical(relaid(source, [source.shape[axis] for axis in order], layout))
        if canonical(type) is not expected:
            raise self.error(
                f"result type '{type}' is not equivalent to the canonical transposed input type '{expected}'"
            )

    def fold(self) -> Folded:
        earlier = self.source.producer
        if self.permutation.is_identity and self.source.type is self.view.type:
            return self.source
        if isinstance(earlier, Transpose) and earlier is not self:
            self.set_attribute("permutation", self.permutation.compose(earlier.permutation))
            self.set_operand(0, earlier.source)
            return IN_PLACE
        return None


class View(CustomOp, name="memref.view"):
    traits = Trait.PURE
    result_name = "view"
    syntax = GRAMMAR.rule("view_op")
    format = "$source[$byte_shift][$dynamic_sizes] $attributes : $type(source) to $type(view)"
    source, byte_shift, dynamic_sizes = field.operand(_BYTES), field.operand(AN_INDEX), field.operands(AN_INDEX)
    view = field.result(A_MEMREF)

    @property
    def mixed_sizes(self) -> list[Mixed]:
        return merge_mixed(self.view.type.shape, self.dynamic_sizes)

    def verify_types(self) -> None:
        source, type = self.source.type, self.view.type
        for role, checked in ("base", source), ("result", type):
            if layout_of(checked):
                raise self.plain_error(f"unsupported map for {role} memref type '{checked}'")
        if space_of(source) is not space_of(type):
            raise self.plain_error(
                f"different memory spaces specified for base memref type '{source}' and view memref type '{type}'"
            )
        verify_dynamic_sizes(self, self.dynamic_sizes)

    def fold(self) -> Folded:
        type = self.view.type
        is_whole = self.source.type is type and type.is_static and constant_int(self.byte_shift) == 0
        return self.source if is_whole else None


viewed.of(Transpose, View)(lambda op: op.source)
result_sizes.of(View)(lambda op: op.mixed_sizes)
size_operands.of(View)(index_operands)
