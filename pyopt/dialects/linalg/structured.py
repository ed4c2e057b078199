"""Structured ops: a scalar body, run at each point of a loop nest on the elements that the maps pick."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg import loops
from pyopt.dialects.linalg.loops import Maps
from pyopt.families.buffers import absorb_casts
from pyopt.families.shaped import size_of
from pyopt.interfaces.results import DestinationStyle, ReifiesShapes
from pyopt.interfaces.sizes import accepts_refined_operands
from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import Effects, Folded, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.speculation import has_speculatable_body, has_static_shapes
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import DYNAMIC, INDEX, BufferType, MemRefType, TensorType, Type
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("linalg.lark")
PARALLEL, REDUCTION = "parallel", "reduction"


@GRAMMAR.action
def operand_list(p: Parser, names: list[Token] | None, types: list[Type]) -> list[Value]:
    return p.resolve_each(names, types)


def scalar_type(type: Type) -> Type:
    """What the body sees of an operand: an element of a tensor or memref, or else all of it."""
    return type.element if isinstance(type, (TensorType, BufferType)) else type


def verify_destinations(op: DestinationStyle) -> None:
    """Each tensor init has a result of its type."""
    inits = [init.type for init in op.inits]
    if inits == op.result_types:
        return
    tensors = []
    for position, type in zip(op.init_positions, inits, strict=True):
        if isinstance(type, TensorType):
            tensors.append((position, type))
        elif not isinstance(type, BufferType):
            raise op.error(f"expected that operand #{position} is a tensor or a memref")
    if len(tensors) != len(op.results):
        raise op.error(
            f"expected the number of tensor results ({len(op.results)}) "
            f"to be equal to the number of output tensors ({len(tensors)})"
        )
    for (position, type), result in zip(tensors, op.results, strict=True):
        if type is not result.type:
            raise op.error(
                f"expected type of operand #{position} ('{type}') "
                f"to match type of corresponding result ('{result.type}')"
            )


class Structured(CustomOp, DestinationStyle, ReifiesShapes):
    """Operands are the inputs and then the inits. Subclasses give `maps` and `iterators`."""

    traits = Trait.RECURSIVE_EFFECTS | Trait.SINGLE_BLOCK
    region_count = 1

    @property
    def maps(self) -> Maps:
        """For each operand, from loop indices to its subscripts."""
        raise NotImplementedError

    @property
    def iterators(self) -> tuple[str, ...]:
        """PARALLEL or REDUCTION for each loop."""
        raise NotImplementedError

    @property
    def input_count(self) -> int:
        return self.segments[0]

    @property
    def inputs(self) -> list[Value]:
        return self.operands[: self.input_count]

    @property
    def inits(self) -> list[Value]:
        return self.operands[self.input_count :]

    @property
    def init_positions(self) -> range:
        return range(self.input_count, len(self.operands))

    @property
    def loop_count(self) -> int:
        return len(self.iterators)

    @property
    def is_all_parallel(self) -> bool:
        return REDUCTION not in self.iterators

    @property
    def on_tensors(self) -> bool:
        """Upstream's "pure tensor semantics". A valid op never mixes tensors with memrefs."""
        return bool(self.results) or any(isinstance(value.type, TensorType) for value in self.operands)

    @property
    def on_buffers(self) -> bool:
        return not self.results and any(isinstance(value.type, BufferType) for value in self.operands)

    @property
    def yielded(self) -> list[Value]:
        return self.body.terminator.operands

    @property
    def index_ops(self) -> list[Index]:
        return [op for op in self.body.ops if isinstance(op, Index)]

    @property
    def static_loop_sizes(self) -> tuple[int, ...]:
        """From the first operand that has each loop; `known_loop_sizes` asks them all."""
        return loops.static_loop_sizes(self.maps, tuple(self.operand_types))

    @property
    def known_loop_sizes(self) -> tuple[int, ...]:
        return loops.known_loop_sizes(self.maps, tuple(self.operand_types))

    def reads(self, position: int) -> bool:
        """Whether the body uses the operand's elements."""
        arguments = self.body.arguments
        return position < len(arguments) and bool(arguments[position].uses)

    def accepts_operand_types(self, types: Sequence[Type]) -> bool:
        maps, types = self.maps, tuple(types)
        return not loops.indexing_fault(maps, types, self.loop_count) and loops.sizes_agree(maps, types)

    def loop_sizes(self, builder: Builder) -> list[Mixed]:
        if has_static_shapes(self):
            return [*self.static_loop_sizes]
        sizes = self._operand_sizes(builder)
        return [sizes[operand][axis] for operand, axis in loops.loop_sources(self.maps) or ()]

    def _operand_sizes(self, builder: Builder) -> list[list[Mixed]]:
        # All of them, needed or not: the order of the constants that this leaves shows in the output.
        pairs = zip(self.operands, self.maps, strict=True)
        return [[size_of(builder, value, axis) for axis in range(len(map.results))] for value, map in pairs]

    def size_source(self, result: int, axis: int) -> tuple[int, int]:
        """The operand and axis that give a result's size: an input that shares its loop, or else the `outs`."""
        position, sources = self.input_count + result, loops.loop_sources(self.maps) or ()
        loop = self.maps[position].result_dims[axis]
        if self.operands[position].type.shape[axis] != DYNAMIC or loop is None or sources[loop][0] >= self.input_count:
            return position, axis
        return sources[loop]

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        sizes = self._operand_sizes(builder)

        def result_size(result: int, axis: int) -> Mixed:
            position, axis = self.size_source(result, axis)
            if position >= self.input_count:
                return size_of(builder, self.operands[position], axis)
            return builder.index(sizes[position][axis])

        return [
            [result_size(result, axis) for axis in range(len(self.maps[position].results))]
            for result, position in enumerate(self.init_positions)
        ]

    def write_operands(self, p: Printer) -> str:
        """` ins(...) outs(...)`"""
        inputs, inits = self.inputs, self.inits
        ins = f" ins({p.typed_values(inputs)})" if inputs else ""
        return f"{ins} outs({p.typed_values(inits)})" if inits else ins

    def effects(self) -> Effects:
        if self.results:
            return ()
        found: list[tuple[str, Value | None]] = []
        for position, value in enumerate(self.operands):
            if isinstance(value.type, MemRefType):
                if position < self.input_count or self.reads(position):
                    found.append((Effect.READ, value))
                if position >= self.input_count:
                    found.append((Effect.WRITE, value))
        return found

    def is_speculatable(self) -> bool:
        """Operands whose sizes disagree are undefined behaviour. Static sizes rule that out, as does a lone tensor."""
        shaped = [map for value, map in zip(self.operands, self.maps, strict=True) if value.type.shape]
        sizes_agree = has_static_shapes(self) or (len(shaped) == 1 and shaped[0].is_permutation)
        return self.on_tensors and sizes_agree and has_speculatable_body(self)

    def fold(self) -> Folded:
        """Reads and writes through a memref.cast of a ranked buffer."""
        if self.results:
            return None
        return absorb_casts(self, fits=lambda types: not loops.indexing_fault(self.maps, tuple(types), self.loop_count))

    def verify_body_types(self) -> None:
        types = tuple([value.type for value in self.operands])
        verify_destinations(self)
        if any(isinstance(type, BufferType) for type in types) and self.on_tensors:
            raise self.error("expected to have pure tensor or buffer semantics")
        if fault := loops.indexing_fault(self.maps, types, self.loop_count):
            raise self.error(fault)
        if not self.regions[0].blocks:
            raise self.error("expects to have 1 region with 1 block")
        if not isinstance(self.body.last, Yield):
            raise self.error(f"expects regions to end with 'linalg.yield', found '{self.body.terminator.name}'")
        self.verify_arguments(types)

    def verify_arguments(self, types: Sequence[Type]) -> None:
        """The body takes one scalar for each of these operand types."""
        if len(types) != len(self.body.arguments):
            raise self.error(
                "expected as many non-induction variable region arguments as the number of input/output operands"
            )
        for type, argument in zip(types, self.body.arguments, strict=True):
            if argument.type is not scalar_type(type):
                raise self.error(
                    f"expected type of bb argument #{argument.index} ('{argument.type}') to match "
                    f"element or self type of the corresponding operand ('{scalar_type(type)}')"
                )


class Yield(CustomOp, name="linalg.yield"):
    traits = Trait.PURE | Trait.TERMINATOR
    syntax = GRAMMAR.rule("yield_op")
    format = "{ $values} $attributes{ : $type(values)}"
    values = field.operands()

    @classmethod
    def build(cls, values: Sequence[Value]) -> Yield:
        return cls(values)

    def verify(self) -> None:
        parent = self.parent
        if not isinstance(parent, Structured):
            raise self.error("expected parent op with LinalgOp interface")
        inits = parent.inits
        if len(inits) != len(self.operands):
            raise self.error(
                f"expected number of yield values ({len(self.operands)}) to match "
                f"the number of inits / outs operands of the enclosing LinalgOp ({len(inits)})"
            )
        for number, (value, init) in enumerate(zip(self.operands, inits, strict=True), 1):
            if value.type is not scalar_type(init.type):
                raise self.error(
                    f"type of yield operand {number} ('{value.type}') doesn't match "
                    f"the element type of the enclosing linalg.generic op ('{scalar_type(init.type)}')"
                )


class Index(CustomOp, name="linalg.index"):
    traits = Trait.PURE | Trait.SPECULATABLE | Trait.POSITIONAL
    syntax = GRAMMAR.rule("index_op")
    format = "$dim $attributes : $type(position)"
    position = field.result(AN_INDEX)
    dim = field.integer(
        where=lambda dim: dim >= 0, description="64-bit signless integer attribute whose minimum value is 0"
    )

    @classmethod
    def build(cls, dim: int) -> Index:
        return cls((), [INDEX], {"dim": IntegerAttr(dim)})

    def verify(self) -> None:
        parent = self.parent
        if not isinstance(parent, Structured):
            raise self.error("expected parent op with LinalgOp interface")
        if self.dim.value >= parent.loop_count:
            raise self.error(
                f"expected dim ({self.dim.value}) to be lower than the number of loops ({parent.loop_count}) "
                "of the enclosing LinalgOp"
            )

    def fold(self) -> Folded:
        parent = self.parent
        if isinstance(parent, Structured) and parent.static_loop_sizes[self.dim.value] == 1:
            return IntegerAttr(0, INDEX)
        return None


accepts_refined_operands.always(True, Structured)
