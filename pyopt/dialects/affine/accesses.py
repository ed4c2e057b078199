"""Ops that address a memref through an affine map."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from pyopt.dialects.affine.operands import Inputs
from pyopt.dialects.affine.spelling import GRAMMAR, spell_inline
from pyopt.dialects.affine.validity import is_valid_dim, scope_of, verify_operands
from pyopt.families.buffers import absorb_casts
from pyopt.families.prefetching import Prefetching
from pyopt.interfaces.memory import constant_data
from pyopt.interfaces.sizes import size_operands
from pyopt.ir import field
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constraints import A_MEMREF, AN_INDEX, instance
from pyopt.ir.core import Effects, Folded, Op, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.traits import Effect
from pyopt.ir.types import INDEX, MemRefType, Type, VectorType
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

_A_VECTOR = instance("vector of any type values", VectorType)


class Address(NamedTuple):
    """`%memref[%i + 1]` as written."""

    memref: Token
    map: AffineMap
    indices: list[Value]

    def operands(self, p: Parser, type: Type) -> list[Value]:
        if not isinstance(type, MemRefType):
            raise p.op_error(f"invalid kind of type specified: expected builtin.memref, but found '{type}'")
        return [p.resolve(self.memref, type), *self.indices]


@GRAMMAR.action
def access(p: Parser, memref: Token, inputs: Inputs, exprs: list[AffineExpr]) -> Address:
    return Address(memref, *inputs.applied(exprs))


def _spell_address(p: Printer, memref: Value, map: AffineMap, indices: Sequence[Value]) -> str:
    return f"{p.value(memref)}[{spell_inline(p, map.results, map.dim_count, indices)}]"


class Access(CustomOp):
    """The map's operands come last."""

    memref, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)
    map = field.attribute(AffineMap, description="AffineMap attribute")

    def write_address(self, p: Printer) -> str:
        return _spell_address(p, self.memref, self.map, self.indices)

    def verify(self) -> None:
        if len(self.map.results) != self.memref.type.rank:
            raise self.error("affine map num results must equal memref rank")
        if len(self.indices) != self.map.dim_count + self.map.symbol_count:
            raise self.error("expects as many subscripts as affine map inputs")
        self.verify_indices()

    def verify_indices(self) -> None:
        verify_operands(self, self.map, self.indices)


class Read(Access):
    def effects(self) -> Effects:
        return [(Effect.READ, self.memref)]


class Write(Access):
    value = field.operand(default=field.element_of("memref"))
    memref, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)

    def effects(self) -> Effects:
        return [(Effect.WRITE, self.memref)]


class Load(Read, name="affine.load"):
    syntax = GRAMMAR.rule("load_op")
    format = "$address(memref, map, indices) $attributes : $type(memref)"
    result = field.result(default=field.element_of("memref"))

    def verify_types(self) -> None:
        if self.result.type is not self.memref.type.element:
            raise self.error("result type must match element type of memref")

    def fold(self) -> Folded:
        """A constant global's element is known if all are equal, or if the address is constant and in range."""
        if folded := absorb_casts(self):
            return folded
        data = constant_data(self.memref.producer) if self.memref.producer else None
        if not isinstance(data, DenseElements):
            return None
        if data.is_splat:
            return data.splat
        point = None if self.indices else self.map.evaluate(())
        if point is None:
            return None
        position = 0
        for index, size in zip(point, data.type.shape, strict=True):
            if not 0 <= index < size:
                return None
            position = position * size + index
        return data.element(position)


class Store(Write, name="affine.store"):
    syntax = GRAMMAR.rule("store_op")
    format = "$value, $address(memref, map, indices) $attributes : $type(memref)"

    def verify_types(self) -> None:
        if self.value.type is not self.memref.type.element:
            raise self.error("value to store must have the same type as memref element type")

    def fold(self) -> Folded:
        return absorb_casts(self, start=1)


def _verify_vector(op: Access, vector: Value) -> None:
    if vector.type.element is not op.memref.type.element:
        raise op.error("requires memref and vector types of the same elemental type")


class VectorLoad(Read, name="affine.vector_load"):
    syntax = GRAMMAR.rule("vector_load_op")
    format = "$address(memref, map, indices) $attributes : $type(memref), $type(result)"
    result = field.result(_A_VECTOR)

    def verify_types(self) -> None:
        _verify_vector(self, self.result)


class VectorStore(Write, name="affine.vector_store"):
    syntax = GRAMMAR.rule("vector_store_op")
    format = "$value, $address(memref, map, indices) $attributes : $type(memref), $type(value)"
    value, memref, indices = field.operand(_A_VECTOR), field.operand(A_MEMREF), field.operands(AN_INDEX)

    def verify_types(self) -> None:
        _verify_vector(self, self.value)


class Prefetch(Access, Prefetching, name="affine.prefetch"):
    syntax = GRAMMAR.rule("prefetch_op")
    format = (
        "$address(memref, map, indices), $access(is_write), locality<$locality>, $cache(is_data)"
        " $attributes : $type(memref)"
    )

    def verify_indices(self) -> None:
        if not all(is_valid_dim(index, scope_of(self)) for index in self.indices):
            raise self.error("index must be a valid dimension or symbol identifier")

    def fold(self) -> Folded:
        return absorb_casts(self)


class Dma(CustomOp):
    """A memref and its map's operands for each role, then counts. The maps are not properties."""

    roles: ClassVar[dict[str, str]]
    """The prefix of each map's name, and the word for its memref."""
    count_choices: ClassVar[tuple[int, ...]]
    arguments = field.operands()

    @classmethod
    def create(cls, p: Parser, addresses: Sequence[Address], counts: list[Token], types: list[Type]) -> Op:
        operands = [
            value for address, type in zip(addresses, types, strict=True) for value in address.operands(p, type)
        ]
        maps = {f"{role}_map": address.map for role, address in zip(cls.roles, addresses, strict=True)}
        return p.create(cls, operands + p.resolve_all(counts), (), maps)

    def parts(self) -> tuple[list[tuple[Value, AffineMap, list[Value]]], list[Value]]:
        """(memref, map, indices) for each role, and the counts."""
        places, rest = [], self.operands
        for role, noun in self.roles.items():
            map = self.attributes.get(f"{role}_map")
            if not isinstance(map, AffineMap):
                raise self.error(f"requires attribute '{role}_map'")
            if not rest or not isinstance(rest[0].type, MemRefType):
                raise self.error(f"expected DMA {noun} to be of memref type")
            end = 1 + map.dim_count + map.symbol_count
            places.append((rest[0], map, rest[1:end]))
            rest = rest[end:]
        return places, rest

    def write(self, p: Printer) -> str:
        places, counts = self.parts()
        addresses = ", ".join([_spell_address(p, *place) for place in places])
        return f" {addresses}, {p.values(counts)} : {p.types_of([memref for memref, _, _ in places])}"

    def verify(self) -> None:
        places, counts = self.parts()
        if len(counts) not in self.count_choices:
            raise self.error("incorrect number of operands")
        for role, (_, _, indices) in zip(self.roles, places, strict=True):
            for index in indices:
                if index.type is not INDEX:
                    raise self.error(f"{role} index to {self.name.partition('.')[2]} must have 'index' type")
                if not is_valid_dim(index, scope_of(self)):
                    raise self.error(f"{role} index must be a valid dimension or symbol identifier")

    def fold(self) -> Folded:
        return absorb_casts(self)


class DmaStart(Dma, name="affine.dma_start"):
    syntax = GRAMMAR.rule("dma_start_op")
    roles: ClassVar = {"src": "source", "dst": "destination", "tag": "tag"}
    count_choices = 1, 3

    @classmethod
    def read(cls, p: Parser, source: Address, to: Address, tag: Address, counts: list[Token], types: list[Type]) -> Op:
        if len(counts) not in cls.count_choices:
            raise p.op_error("expected two stride related operands")
        if len(types) != 3:
            raise p.op_error("expected three types")
        return cls.create(p, [source, to, tag], counts, types)


class DmaWait(Dma, name="affine.dma_wait"):
    syntax = GRAMMAR.rule("dma_wait_op")
    roles: ClassVar = {"tag": "tag"}
    count_choices = (1,)

    @classmethod
    def read(cls, p: Parser, tag: Address, count: Token, type: Type) -> Op:
        return cls.create(p, [tag], [count], [type])


size_operands.of(Access)(lambda op: op.indices)
