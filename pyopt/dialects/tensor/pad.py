"""Padding a tensor's edges."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import affine
from pyopt.dialects.tensor.common import GRAMMAR
from pyopt.dialects.tensor.creation import Yield, yielded_type
from pyopt.families.shaped import dim_of
from pyopt.families.slicing import static_sizes
from pyopt.interfaces.results import ReifiesShapes
from pyopt.interfaces.sizes import index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.affine_expr import Dim
from pyopt.ir.constraints import A_RANKED_TENSOR, AN_INDEX
from pyopt.ir.core import Block, Folded, Region, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.mixed import Mixed, constant_int, merge_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, RankedTensorType, Type
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp


class Pad(CustomOp, ReifiesShapes, name="tensor.pad"):
    traits = Trait.RECURSIVE_EFFECTS | Trait.SINGLE_BLOCK | Trait.SPECULATABLE_IF_STATIC
    region_count = 1
    result_name = "padded"
    syntax = GRAMMAR.rule("pad_op")
    format = "$source{ $nofold} low$low high$high $region $attributes : $type(source) to $type(padded)"
    source = field.operand(A_RANKED_TENSOR)
    low, high = field.operands(AN_INDEX, static="static_low"), field.operands(AN_INDEX, static="static_high")
    padded = field.result(A_RANKED_TENSOR)
    static_low, static_high, nofold = field.integers(), field.integers(), field.flag()

    @classmethod
    def build(
        cls,
        source: Value,
        low: Sequence[Mixed],
        high: Sequence[Mixed],
        padding: Value | Region,
        type: Type | None = None,
        nofold: bool = False,
    ) -> Pad:
        """`padding` is the scalar to pad with, or a region that computes it."""
        if isinstance(padding, Value):
            padding = Region(Block([INDEX] * source.type.rank, [Yield.build(padding)]))
        type = type or cls.infer_type(source.type, low, high)
        return super().build(source, low, high, type, nofold=nofold, regions=[padding])

    @staticmethod
    def infer_type(source: Type, low: Sequence[Mixed], high: Sequence[Mixed], known: Sequence[int] = ()) -> Type:
        """The padded type; `known` gives the sizes that do not follow from the rest."""
        axes = zip(source.shape, static_sizes(low), static_sizes(high), strict=True)
        known = known or [DYNAMIC] * source.rank
        shape = [known[axis] if DYNAMIC in terms else sum(terms) for axis, terms in enumerate(axes)]
        return RankedTensorType(shape, source.element)

    @property
    def mixed_low(self) -> list[Mixed]:
        return merge_mixed(self.static_low, self.low)

    @property
    def mixed_high(self) -> list[Mixed]:
        return merge_mixed(self.static_high, self.high)

    @property
    def constant_padding(self) -> Value | None:
        """The one scalar that all the padding holds, if it is defined outside the op and the body has no effects."""
        value = self.body.terminator.operands[0]
        return value if value.block is not self.body and is_effect_free(self) else None

    @property
    def padded_axes(self) -> list[int]:
        """Those not provably free of padding."""
        edges = zip(self.mixed_low, self.mixed_high, strict=True)
        return [axis for axis, edge in enumerate(edges) if [*map(constant_int, edge)] != [0, 0]]

    @property
    def crops(self) -> bool:
        """Whether an amount is a negative constant."""
        return any((constant_int(amount) or 0) < 0 for amount in self.mixed_low + self.mixed_high)

    def verify(self) -> None:
        source, type = self.source.type, self.result.type
        if not len(self.static_low) == len(self.static_high) == source.rank:
            raise self.plain_error(
                f"failed to infer expectedType from sourceType '{source}', specified resultType is '{type}'"
            )
        if (self.static_low.count(DYNAMIC), self.static_high.count(DYNAMIC)) != (len(self.low), len(self.high)):
            raise self.error("expected one operand for each dynamic entry of 'static_low' and 'static_high'")
        expected = self.infer_type(source, self.mixed_low, self.mixed_high)
        sizes = zip(expected.shape, type.shape, strict=False)
        if type.rank != source.rank or any(size not in (DYNAMIC, given) for size, given in sizes):
            raise self.plain_error(f"specified type '{type}' does not match the inferred type '{expected}'")

    def verify_regions(self) -> None:
        yielded, type = yielded_type(self), self.result.type
        if len(self.body.arguments) != type.rank:
            raise self.plain_error(f"expected the block to have {type.rank} arguments")
        for argument in self.body.arguments:
            if argument.type is not INDEX:
                raise self.error(f"expected block argument {argument.index + 1} to be an index")
        if yielded is not type.element:
            raise self.error("expected yield type to match shape element type")

    def fold(self) -> Folded:
        keeps_shape = self.result.type is self.source.type and self.source.type.is_static
        return self.source if keeps_shape and not (self.nofold or self.crops) else None

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        sizes: list[Mixed] = [*self.result.type.shape]
        for axis, edge in enumerate(zip(self.mixed_low, self.mixed_high, strict=True)):
            if sizes[axis] == DYNAMIC:
                terms = [dim_of(builder, self.source, axis), *edge]
                sizes[axis] = affine.composed_apply(builder, Dim(0) + Dim(1) + Dim(2), terms)
        return [sizes]


size_operands.of(Pad)(index_operands)
