"""Ops that read or write the slices that a tensor of indices picks."""

from __future__ import annotations

from itertools import pairwise

from pyopt.dialects.tensor.common import GRAMMAR, holds_indices, resized_splat
from pyopt.families.slicing import without_axes
from pyopt.ir import field
from pyopt.ir.constraints import A_RANKED_TENSOR, Constraint
from pyopt.ir.core import Folded
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.syntax.forms import CustomOp

_INDICES = Constraint("ranked tensor of signless integer or index values", holds_indices)


class _Indexed(CustomOp):
    """The last operand holds the indices, for the axes that the attribute named `axes_name` lists."""

    traits = Trait.PURE
    axes_name = ""
    axes: tuple[int, ...]
    unique = field.flag()
    outcome = field.result(A_RANKED_TENSOR)

    def verify_axes(self, whole: Type, role: str) -> None:
        name, axes = self.axes_name, self.axes
        if not axes:
            raise self.error(f"{name} must be non-empty")
        if len(axes) > whole.rank:
            raise self.error(f"{name} overflow {role} rank")
        if self.operands[-1].type.shape[-1:] != (len(axes),):
            raise self.error(f"{name} length must match the size of last dimension of indices")
        for axis in axes:
            if axis < 0:
                raise self.error(f"{name} value must be non-negative")
            if axis >= whole.rank:
                raise self.error(f"{name} value must be smaller than {role} rank")
        if any(first >= second for first, second in pairwise(axes)):
            raise self.error(f"{name} values must be strictly increasing")

    def verify_slices(self, whole: Type, slices: Type, role: str) -> None:
        batch = self.operands[-1].type.shape[:-1]
        full = whole.with_shape([*batch, *[1 if axis in self.axes else size for axis, size in enumerate(whole.shape)]])
        reduced = whole.with_shape([*batch, *without_axes(whole.shape, self.axes)])
        if slices not in (full, reduced):
            raise self.error(
                f"{role} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' (got: '{slices}')"
            )


class Gather(_Indexed, name="tensor.gather"):
    result_name = "gather"
    syntax = GRAMMAR.rule("gather_op")
    format = "$source[$indices] gather_dims($axes){ $unique} $attributes : $signature"
    source, indices = field.operand(A_RANKED_TENSOR), field.operand(_INDICES)
    axes_name = "gather_dims"
    axes = field.integers(axes_name)

    def verify(self) -> None:
        self.verify_axes(self.source.type, "source")
        self.verify_slices(self.source.type, self.result.type, "result")

    def fold(self) -> Folded:
        return resized_splat(self.source, self.result.type)


class Scatter(_Indexed, name="tensor.scatter"):
    result_name = "scatter"
    syntax = GRAMMAR.rule("scatter_op")
    format = "$source into $dest[$indices] scatter_dims($axes){ $unique} $attributes : $signature"
    source, dest, indices = field.operand(A_RANKED_TENSOR), field.operand(A_RANKED_TENSOR), field.operand(_INDICES)
    axes_name = "scatter_dims"
    axes = field.integers(axes_name)

    def verify(self) -> None:
        self.verify_axes(self.dest.type, "dest")
        if not self.unique:
            raise self.error("requires 'unique' attribute to be set")
        self.verify_slices(self.dest.type, self.source.type, "source")
