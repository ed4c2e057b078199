"""What the ops of iree_linalg_ext and tm_tensor have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from pyopt.families.properties import HasProperties
from pyopt.families.shaped import sizes_of
from pyopt.interfaces.results import DestinationStyle, ReifiesShapes
from pyopt.interfaces.sizes import accepts_refined_operands
from pyopt.ir import field
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.constraints import A_MEMREF, A_RANKED_TENSOR
from pyopt.ir.core import Effects, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import DYNAMIC, BufferType, IndexType, IntegerType, TensorType, Type
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp, Terminator
from pyopt.syntax.grammar import Grammar

GRAMMAR = Grammar("linalg_ext.lark")
AN_ARRAY = A_RANKED_TENSOR | A_MEMREF
RESULTS = "{ -> $type(results)}"


def has_integers(value: Value) -> bool:
    return isinstance(value.type.element, (IntegerType, IndexType))


def sizes_agree(first: Sequence[int], second: Sequence[int]) -> bool:
    return len(first) == len(second) and all(a == b or DYNAMIC in (a, b) for a, b in zip(first, second, strict=True))


class BodyEnd(Terminator): ...


class Yield(BodyEnd, name="iree_linalg_ext.yield"): ...


class Computation(CustomOp, DestinationStyle, ReifiesShapes):
    """It reads its `ins`, and either gives new versions of its `outs` or, on buffers, writes to them."""

    traits = Trait.RECURSIVE_EFFECTS | Trait.SINGLE_BLOCK
    outcomes = field.results(A_RANKED_TENSOR)
    init_fields: ClassVar[tuple[str, ...]] = ("outputs",)
    """The operand groups that make up `outs`. They are neighbours."""

    @property
    def init_positions(self) -> range:
        names = [group.field_name for group in self.operand_groups]
        counts = [len(group.values(self)) for group in self.operand_groups]
        first = names.index(self.init_fields[0])
        return range(sum(counts[:first]), sum(counts[: first + len(self.init_fields)]))

    @property
    def ins(self) -> list[Value]:
        return self.operands[: self.init_positions.start]

    def effects(self) -> Effects:
        reads = [(Effect.READ, value) for value in self.operands if isinstance(value.type, BufferType)]
        return reads + [(Effect.WRITE, value) for value in self.inits if isinstance(value.type, BufferType)]

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]] | None:
        return [sizes_of(builder, init) for init in self.inits if isinstance(init.type, TensorType)]

    def verify_types(self) -> None:
        expected = [init.type for init in self.inits if isinstance(init.type, TensorType)]
        if self.result_types != expected:
            raise self.error("expected one result for each tensor in `outs`, of the same type")
        if 0 < len(expected) < len(self.inits):
            raise self.error("expected `outs` to be all tensors or all buffers")
        self.verify_operands()

    def verify_operands(self) -> None:
        raise NotImplementedError

    def require(self, condition: object, expectation: str) -> None:
        if not condition:
            raise self.error(f"expected {expectation}")

    def body_signature(self) -> tuple[list[Type], Type]:
        """The types of the body's arguments, and of the one value that it yields."""
        raise NotImplementedError

    def verify_regions(self) -> None:
        self.require(self.regions[0].blocks, "a body")
        arguments, yielded = self.body_signature()
        self.require(self.body.argument_types == arguments, f"the body to take ({', '.join(map(str, arguments))})")
        end = self.body.terminator
        is_own = isinstance(end, BodyEnd) and end.dialect == self.dialect
        self.require(is_own and end.operand_types == [yielded], f"the body to yield one '{yielded}'")


def _holds_maps(array: ArrayAttr) -> bool:
    return all(isinstance(item, AffineMap) for item in array.items)


class Mapped(Computation, HasProperties):
    """Each operand is indexed by a projected permutation of the op's loops."""

    indexing_maps = field.attribute(ArrayAttr, where=_holds_maps, description="AffineMap array attribute")

    @property
    def maps(self) -> list[AffineMap]:
        return [map for map in self.indexing_maps.items if isinstance(map, AffineMap)]

    def verify_maps(self) -> None:
        maps = self.maps
        self.require(len(maps) == len(self.operands), "an indexing map for each operand")
        known: dict[int, int] = {}
        for position, (map, operand) in enumerate(zip(maps, self.operands, strict=True)):
            is_plain = map.is_projected_permutation and not map.symbol_count and map.dim_count == maps[0].dim_count
            self.require(is_plain, f"indexing map #{position} to be a projected permutation of the op's loops")
            self.require(len(map.results) == operand.type.rank, f"operand #{position} to have the rank of its map")
            for loop, size in zip(loops_of(map), operand.type.shape, strict=True):
                if size != DYNAMIC:
                    self.require(known.setdefault(loop, size) == size, f"the operands to agree on the size of d{loop}")


def loops_of(map: AffineMap) -> list[int]:
    """The loop that indexes each axis."""
    return [loop for result in map.results for loop in result.dims]


accepts_refined_operands.always(True, Computation)
