"""The transform ops that transpose, flatten or gather operands, or give an op a destination."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar

from pyopt.analysis.bodies import is_elementwise
from pyopt.dialects import affine, tensor
from pyopt.dialects.linalg import BatchMatmul, Broadcast, Matmul, Structured, Transpose
from pyopt.dialects.linalg.indexed import Indexed
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir import field
from pyopt.ir.core import Op
from pyopt.ir.types import I1, I32
from pyopt.patterns.affine import index_maps
from pyopt.rewrite.driver import apply_to_ops
from pyopt.rewrite.pattern import Pattern, PatternSet, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import EachOp, PatternsOp, TransformOp, pattern_set
from pyopt.schedules.failures import Silenceable
from pyopt.schedules.packing import GRAMMAR, failing_as
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE, Entity
from pyopt.transforms.collapse_loops import collapse_loops, collapse_obstacle
from pyopt.transforms.empty_tensors import fold_into_empty
from pyopt.transforms.layouts import constants, decomposition, destinations, transposed
from pyopt.transforms.layouts.img2col import convolution_to_contraction
from pyopt.transforms.named_ops.generalize import generalize
from pyopt.transforms.simplify_extrema import drop_dominated_terms


class OneToOne(EachOp):
    applies_to: ClassVar[type[Op] | tuple[type[Op], ...]] = Structured
    target, transformed = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)


class Img2Col(EachOp, name="transform.structured.convert_conv2d_to_img2col"):
    applies_to = Structured
    target = field.operand(AN_OP_HANDLE)
    img2col_tensor, transformed = field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE)

    def apply_to(self, op: Structured, rewriter: Rewriter, state: State) -> Sequence[Entity]:
        with failing_as(self.failed_on(op), "img2col", op):
            return convolution_to_contraction(op, rewriter)


class TransposeConvolution(OneToOne, name="transform.structured.transpose_conv2d"):
    def apply_to(self, op: Structured, rewriter: Rewriter, state: State) -> Sequence[Entity]:
        with failing_as(self.failed_on(op), "transpose", op):
            return [transposed.transpose_filter(op, rewriter)]


class TransposeMatmul(OneToOne, name="transform.structured.transpose_matmul"):
    syntax = GRAMMAR.rule("transpose_matmul_op")
    format = "$target{<$inputToTranspose>} $attributes : $signature"
    inputToTranspose = field.choice(["lhs", "rhs"], type=I32, default="lhs")

    def apply_to(self, op: Structured, rewriter: Rewriter, state: State) -> Sequence[Entity]:
        failure = Silenceable("not supported", op.place())
        if not isinstance(op, (Matmul, BatchMatmul)):
            raise failure
        with failing_as(failure, "transpose", op):
            return [transposed.transpose_matmul(op, self.inputToTranspose.value, rewriter)]


class Flatten(OneToOne, name="transform.structured.flatten_elementwise"):
    def apply_to(self, op: Structured, rewriter: Rewriter, state: State) -> Sequence[Entity]:
        if not is_elementwise(op):
            raise Silenceable("only elementwise flattening is supported", op.place())
        if op.loop_count <= 1:
            return [op]
        if obstacle := collapse_obstacle(op, range(op.loop_count)):
            raise Silenceable(f"attempted to flatten, but failed: {obstacle}", op.place())
        names_axes = isinstance(op, Transpose) or (isinstance(op, Broadcast) and op.dimensions)
        if names_axes or "indexing_maps" in op.attributes or isinstance(op, Indexed):
            op = generalize(op, rewriter)  # Its name or its attributes count the loops.
        return [collapse_loops(op, [range(op.loop_count)], rewriter)]


class InDestinationStyle(OneToOne, name="transform.structured.rewrite_in_destination_passing_style"):
    applies_to = Op

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> Sequence[Entity]:
        if isinstance(op, DestinationStyle):
            return [op]
        if not isinstance(op, (tensor.FromElements, tensor.Generate, tensor.Pad)):
            raise self.failed_on(op)
        with failing_as(self.failed_on(op), "destination", op):
            return [destinations.in_destination_style(op, rewriter)]


class InsertByCopy(OneToOne, name="transform.structured.insert_slice_to_copy"):
    applies_to = Op
    reports_lost_handles = False

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> Sequence[Entity]:
        if not isinstance(op, tensor.SliceInsertion):
            failure = self.silenceable("only InsertSliceOp and ParallelInsertSliceOp ops are supported")
            raise failure.note("target op", op.place())
        return [destinations.insert_by_copy(op, rewriter)]


class SimplifyExtrema(TransformOp, name="transform.affine.simplify_min_max_affine_ops"):
    consumes = ("target",)
    reports_lost_handles = False
    format = "$target $attributes : $type(target)"
    target = field.operand(AN_OP_HANDLE)

    def apply(self, rewriter: Rewriter, state: State) -> None:
        targets = state.ops(self.target)
        for op in targets:
            if not isinstance(op, affine.Extremum):
                failure = self.plain_error("target must be affine.min or affine.max")
                raise failure.note("target op", op.place())
        for op in targets:
            assert isinstance(op, affine.Extremum)
            drop_dominated_terms(op, rewriter)
        apply_to_ops(state.root, targets, PatternSet(index_maps.PATTERNS))


class FoldIntoEmpty(PatternsOp):
    fold_single_use_only = field.integer(type=I1, default=0)


class FoldTensorEmpty(FoldIntoEmpty, name="transform.apply_patterns.tensor.fold_tensor_empty"):
    def patterns(self) -> Iterable[Pattern]:
        @pattern(*fold_into_empty.roots)
        def fold_only_user(op: Op, rewriter: Rewriter) -> bool:
            is_shared = len(op.operands[0].uses) > 1 and not isinstance(op, tensor.Concat)
            return not is_shared and fold_into_empty.rewrite(op, rewriter)

        return [fold_only_user if self.fold_single_use_only.value else fold_into_empty]


class FoldPackingOfEmpty(FoldIntoEmpty, name="transform.apply_patterns.linalg.fold_pack_unpack_into_empty"):
    def patterns(self) -> Iterable[Pattern]:
        return [decomposition.fold_relayout_of_empty]


class RewriteAsConstant(PatternsOp, name="transform.apply_patterns.tensor.rewrite_as_constant"):
    syntax = GRAMMAR.rule("rewrite_as_constant_op")
    format = "{ $aggressive} $attributes"
    aggressive = field.flag()

    def patterns(self) -> Iterable[Pattern]:
        return constants.constant_patterns(keeps_both=self.aggressive)


pattern_set("linalg.fold_add_into_dest", destinations.fold_add_into_dest)
pattern_set("tensor.decompose_concat", "pyopt.transforms.decomposition.concat:decompose_concat")
