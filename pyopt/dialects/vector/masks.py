"""Masks, and the op that puts another under one."""

from __future__ import annotations

from pyopt.dialects.vector.common import A_MASK, A_MASK_WITH_AXES, GRAMMAR, HARMLESS, Maskable, Masking, axes_of
from pyopt.interfaces.sizes import index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.attributes import Attributes
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import Block, Op, Region
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.syntax.forms import CustomOp, Terminator
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer


class ConstantMask(CustomOp, name="vector.constant_mask"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("constant_mask_op")
    format = "$mask_dim_sizes $attributes : $type(mask)"
    mask_dim_sizes = field.integers()
    mask = field.result(A_MASK)

    def verify_types(self) -> None:
        sizes, axes = self.mask_dim_sizes, axes_of(self.mask.type)
        if not axes:
            if len(sizes) != 1:
                raise self.plain_error("array attr must have length 1 for 0-D vectors")
            if sizes[0] not in (0, 1):
                raise self.plain_error("mask dim size must be either 0 or 1 for 0-D vectors")
            return
        if len(sizes) != len(axes):
            raise self.error("must specify array attr of size equal vector result rank")
        for size, (whole, is_scalable) in zip(sizes, axes, strict=True):
            if not 0 <= size <= whole:
                raise self.error("array attr of size out of bounds of vector result dimension size")
            if is_scalable and 0 < size < whole:
                raise self.error("only supports 'none set' or 'all set' scalable dimensions")
        if any(sizes) and not all(sizes):
            raise self.error("expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim")


class CreateMask(CustomOp, name="vector.create_mask"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("from_scalars_op")
    format = "$sizes $attributes : $type(mask)"
    sizes = field.operands(AN_INDEX)
    mask = field.result(A_MASK)

    def verify_types(self) -> None:
        rank = self.mask.type.rank
        if not rank and len(self.sizes) != 1:
            raise self.error("must specify exactly one operand for 0-D create_mask")
        if rank and len(self.sizes) != rank:
            raise self.error("must specify an operand for each result vector dimension")


size_operands.of(CreateMask)(index_operands)


class Yield(Terminator, name="vector.yield"):
    pass


class Mask(Masking, name="vector.mask"):
    traits = Trait.RECURSIVE_EFFECTS | Trait.SINGLE_BLOCK | Trait.QUALIFIES_BODY
    syntax = GRAMMAR.rule("mask_op")
    region_count = 1
    mask, passthru = field.operand(A_MASK_WITH_AXES), field.optional_operand()
    outcomes = field.results()

    @classmethod
    def read(
        cls,
        p: Parser,
        mask: Token,
        passthru: Token | None,
        region: Region,
        attributes: Attributes | None,
        mask_type: Type,
        types: list[Type] | None,
    ) -> Op:
        operands = [p.resolve(mask, mask_type)]
        if passthru:
            if not types:
                raise p.op_error("expects a result if passthru operand is provided")
            operands.append(p.resolve(passthru, types[0]))
        op = p.create(cls, operands, types or (), attributes, [region])
        block = region.blocks[0] if region.blocks else region.insert(Block())
        if not isinstance(block.last, Yield):
            block.insert(Yield(block.last.results if block.last else (), location=op.location))
        return op

    def write(self, p: Printer) -> str:
        op = self.masked_op or self.body.terminator
        inner = f"{op.name}{op.write(p)}" if isinstance(op, CustomOp) else p.generic(op)
        head = f" {p.values(self.operands)} {{ {inner} }}{p.attributes(self)} : {p.type(self.mask.type)}"
        return f"{head} -> {p.types(self.result_types)}" if self.results else head

    @property
    def masked_op(self) -> Op | None:
        return self.body.terminator.previous

    def verify(self) -> None:
        if not self.regions[0].blocks:
            raise self.error("region #0 ('maskRegion') failed to verify constraint: region with 1 blocks")
        if self.body.arguments:
            raise self.error("region should have no arguments")
        *inner, end = self.body.ops
        if len(inner) > 1:
            raise self.error("expects only one operation to mask")
        if not isinstance(end, Yield):
            raise self.error("expects a terminator within the mask region")
        if len(end.operands) != len(self.results):
            raise self.error("expects number of results to match mask region yielded values")
        if not inner and end.operand_types != self.result_types:
            raise self.error("expects result type to match maskable operation result type")

    def verify_regions(self) -> None:
        inner = self.masked_op
        if inner is None:
            return
        if not isinstance(inner, Maskable):
            raise self.error("expects a MaskableOpInterface within the mask region")
        if len(inner.results) != len(self.results):
            raise self.error("expects number of results to match maskable operation number of results")
        if inner.results != self.body.terminator.operands:
            raise self.error(
                "expects all the results from the MaskableOpInterface to match all the values returned by the "
                "terminator"
            )
        if inner.result_types != self.result_types:
            raise self.error("expects result type to match maskable operation result type")
        if self.mask.type is not inner.mask_type:
            raise self.error(f"expects a '{inner.mask_type}' mask for the maskable operation")
        if self.passthru and not inner.supports_passthru:
            raise self.error("doesn't expect a passthru argument for this maskable operation")
        if self.passthru and self.passthru.type is not self.result.type:
            raise self.error("expects passthru type to match result type")
