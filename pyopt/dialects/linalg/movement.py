"""`linalg.transpose` and `linalg.broadcast`, which move elements and compute nothing."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, ClassVar, TypeVar

from pyopt.dialects.linalg.loops import Maps
from pyopt.dialects.linalg.named import tensor_types
from pyopt.dialects.linalg.structured import GRAMMAR, PARALLEL, Structured, Yield, scalar_type
from pyopt.ir import field
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attributes, DenseArray
from pyopt.ir.constraints import A_MEMREF, A_RANKED_TENSOR, A_TENSOR
from pyopt.ir.core import Block, Folded, Op, Region, Value
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

if TYPE_CHECKING:
    AMovement = TypeVar("AMovement", bound="Movement")

A_RANKED_OPERAND = A_MEMREF | A_RANKED_TENSOR


@cache
def axes_attributes(name: str, axes: tuple[int, ...]) -> Attributes:
    return {name: DenseArray(axes)}


def write_axes(name: str, axes: Iterable[int]) -> str:
    return f" {name} = [{', '.join(map(str, axes))}] "


@cache
def map_without(rank: int, axes: tuple[int, ...]) -> AffineMap:
    """The identity, less the results at these axes."""
    return AffineMap.projection(rank, [axis for axis in range(rank) if axis not in axes])


def _body(operands: list[Value]) -> Region:
    block = Block([scalar_type(value.type) for value in operands])
    block.insert(Yield(block.arguments[:1]))
    return Region(block)


class Movement(Structured):
    input, init = field.operand(A_RANKED_OPERAND), field.operand(A_RANKED_OPERAND)
    result_tensors = field.results(A_TENSOR)
    axes_name: ClassVar[str]

    @property
    def input_count(self) -> int:
        return 1

    @property
    def iterators(self) -> tuple[str, ...]:
        return (PARALLEL,) * self.init.type.rank

    @classmethod
    def build(cls: type[AMovement], input: Value, init: Value, axes: Iterable[int]) -> AMovement:
        """`axes` is the permutation, or the dimensions to add."""
        operands = [input, init]
        return cls(operands, tensor_types([init]), axes_attributes(cls.axes_name, tuple(axes)), [_body(operands)])

    @classmethod
    def read(
        cls,
        p: Parser,
        leading: Attributes | None,
        inputs: list[Value] | None,
        inits: list[Value] | None,
        axes: list[int],
        trailing: Attributes | None,
    ) -> Op:
        attributes = axes_attributes(cls.axes_name, tuple(axes))
        if leading or trailing:
            attributes = {**(leading or {}), **(trailing or {}), **attributes}
        operands = (inputs or []) + (inits or [])
        return p.create(cls, operands, tensor_types(inits or ()), attributes, [_body(operands)])

    def write(self, p: Printer) -> str:
        axes = write_axes(self.axes_name, getattr(self, self.axes_name))
        return f"{self.write_operands(p)}{axes}{p.attributes(self, self.axes_name)}"


@cache
def _transpose_maps(permutation: tuple[int, ...]) -> Maps:
    rank = len(permutation)
    return AffineMap.projection(rank, map(permutation.index, range(rank))), AffineMap.identity(rank)


class Transpose(Movement, name="linalg.transpose"):
    """Axis i of the result is axis `permutation[i]` of the input."""

    syntax = GRAMMAR.rule("transpose_op")
    result_name = "transposed"
    axes_name = "permutation"
    permutation = field.integers()

    @property
    def maps(self) -> Maps:
        return _transpose_maps(self.permutation)

    def verify_types(self) -> None:
        permutation, source, target = self.permutation, self.input.type.shape, self.init.type.shape
        if sorted(permutation) != list(range(len(permutation))):
            raise self.error("permutation is not valid")
        if len(source) != len(target):
            raise self.error(f"input rank {len(source)} does not match init rank {len(target)}")
        if len(source) != len(permutation):
            raise self.error(f"size of permutation {len(permutation)} does not match the argument rank {len(source)}")
        for axis, moved in enumerate(permutation):
            if target[axis] != source[moved]:
                raise self.error(
                    f"dim(result, {axis}) = {target[axis]} "
                    f"doesn't match dim(input, permutation[{axis}]) = {source[moved]}"
                )

    def fold(self) -> Folded:
        if self.results and self.input.type is self.result.type and self.maps[0].is_identity:
            return self.input
        return None


class Broadcast(Movement, name="linalg.broadcast"):
    """`dimensions` are the result's axes that the input lacks."""

    syntax = GRAMMAR.rule("broadcast_op")
    result_name = "broadcasted"
    axes_name = "dimensions"
    dimensions = field.integers()

    @property
    def maps(self) -> Maps:
        rank = self.init.type.rank
        return map_without(rank, self.dimensions), AffineMap.identity(rank)

    def verify_types(self) -> None:
        added, source, target = self.dimensions, self.input.type.shape, self.init.type.shape
        if len(source) + len(added) != len(target):
            raise self.error(
                "input rank plus added dimensions does not match init rank. "
                f"input rank: {len(source)}, dimensions size: {len(added)}, init rank: {len(target)}"
            )
        for position, axis in enumerate(added):
            if not 0 <= axis < len(target):
                raise self.error(
                    f"dimension {position} is out of range. expected range: [0, {len(target) - 1}], got: {axis}"
                )
        for axis, kept in enumerate(self.maps[0].bare_dims[: len(source)]):
            if source[axis] != target[kept]:
                raise self.error(
                    f"input dim {axis} should match init dim {kept}. input: {source[axis]}, init: {target[kept]}"
                )
        if len(set(added)) < len(added):
            raise self.error("dimensions should not contain duplicates")

    def fold(self) -> Folded:
        """Its verifier wants equal sizes, so it cannot look through a cast."""
        return None
