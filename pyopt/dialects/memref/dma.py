"""Transfers that run in the background, and the tag that tells when one is done."""

from __future__ import annotations

from typing import TypeAlias

from pyopt.dialects.memref.common import GRAMMAR
from pyopt.families.buffers import absorb_casts
from pyopt.ir import field
from pyopt.ir.attributes import Attributes
from pyopt.ir.constraints import A_MEMREF, AN_INDEX
from pyopt.ir.core import Effects, Folded, Op, Value
from pyopt.ir.traits import Effect
from pyopt.ir.types import INDEX, MemRefType, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

Element: TypeAlias = tuple[Token, list[Token]]


def _spell_element(p: Printer, element: list[Value]) -> str:
    return f"{p.value(element[0])}[{p.values(element[1:])}]"


class DmaStart(CustomOp, name="memref.dma_start"):
    """The operands are the source and the destination elements, a count, the tag element, and maybe two strides."""

    syntax = GRAMMAR.rule("dma_start_op")
    arguments = field.operands()

    def _element_at(self, start: int) -> list[Value]:
        return self.operands[start : start + 1 + self.operands[start].type.rank]

    @property
    def elements(self) -> tuple[list[Value], list[Value], list[Value]]:
        """The source, the destination and the tag: each a memref and then its indices."""
        source = self._element_at(0)
        destination = self._element_at(len(source))
        return source, destination, self._element_at(len(source) + len(destination) + 1)

    @classmethod
    def read(
        cls,
        p: Parser,
        source: Element,
        destination: Element,
        count: Token,
        tag: Element,
        strides: list[Token] | None,
        attributes: Attributes | None,
        types: list[Type],
    ) -> Op:
        if strides and len(strides) != 2:
            raise p.op_error("expected two stride related operands")
        if len(types) != 3:
            raise p.op_error("fewer/more types expected")
        operands: list[Value] = []
        for (memref, indices), type, after in zip(
            (source, destination, tag), types, ([], [count], strides or []), strict=True
        ):
            operands += p.resolve(memref, type), *p.resolve_all([*indices, *after])
        return p.create(cls, operands, (), attributes)

    def write(self, p: Printer) -> str:
        source, destination, tag = self.elements
        count_at = len(source) + len(destination)
        parts = [_spell_element(p, source), _spell_element(p, destination), p.value(self.operands[count_at])]
        parts += _spell_element(p, tag), *map(p.value, self.operands[count_at + 1 + len(tag) :])
        return f" {', '.join(parts)}{p.attributes(self)} : {p.types_of([source[0], destination[0], tag[0]])}"

    def verify_types(self) -> None:
        types, start, needed = self.operand_types, 0, 4
        if len(types) < needed:
            raise self.error("expected at least 4 operands")
        for role in "source", "destination", "tag":
            if role == "tag":
                if types[start] is not INDEX:
                    raise self.error("expected num elements to be of index type")
                start += 1
            if not isinstance(types[start], MemRefType):
                raise self.error(f"expected {role} to be of memref type")
            rank = types[start].rank
            needed += rank
            if len(types) < needed:
                raise self.error(f"expected at least {needed} operands")
            if any(type is not INDEX for type in types[start + 1 : start + 1 + rank]):
                raise self.error(f"expected {role} indices to be of index type")
            start += 1 + rank
        if len(types) not in (needed, needed + 2):
            raise self.error("incorrect number of operands")
        if any(type is not INDEX for type in types[needed:]):
            raise self.error("expected stride and num elements per stride to be of type index")

    def effects(self) -> Effects:
        source, destination, tag = self.elements
        return [(Effect.READ, source[0]), (Effect.WRITE, destination[0]), (Effect.READ, tag[0])]

    def fold(self) -> Folded:
        return absorb_casts(self)


class DmaWait(CustomOp, name="memref.dma_wait"):
    syntax = GRAMMAR.rule("dma_wait_op")
    format = "$tag[$indices], $count $attributes : $type(tag)"
    tag, indices, count = field.operand(A_MEMREF), field.operands(AN_INDEX), field.operand(AN_INDEX)

    def verify_types(self) -> None:
        if len(self.indices) != self.tag.type.rank:
            raise self.error(
                "expected tagIndices to have the same number of elements as the tagMemRef rank, "
                f"expected {self.tag.type.rank}, but got {len(self.indices)}"
            )

    def fold(self) -> Folded:
        return absorb_casts(self)
