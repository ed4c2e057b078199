"""Ops that read an element and write it back, with nothing in between."""

from __future__ import annotations

from pyopt.dialects.memref.access import Subscripted
from pyopt.dialects.memref.common import GRAMMAR, require_element_type, resolve_element
from pyopt.families.buffers import ATOMIC_KINDS
from pyopt.families.control import HoldsRegions
from pyopt.families.shaped import OneValueForm
from pyopt.ir import field
from pyopt.ir.attributes import Attributes, IntegerAttr
from pyopt.ir.constraints import A_FLOAT, A_SIGNLESS_INTEGER, AN_INDEX, Constraint
from pyopt.ir.core import Effects, Folded, Op, Region
from pyopt.ir.effects import is_effect_free
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import I64, FloatType, MemRefType, Type
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer

_A_NUMBER = A_SIGNLESS_INTEGER | A_FLOAT
_HOLDS_NUMBERS = Constraint(
    f"memref of {_A_NUMBER.description} values",
    lambda type: isinstance(type, MemRefType) and _A_NUMBER.accepts(type.element),
)


class Atomic(Subscripted):
    old = field.result(_A_NUMBER)

    def effects(self) -> Effects:
        return [(Effect.READ, self.memref), (Effect.WRITE, self.memref)]

    def verify(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("expects the number of subscripts to be equal to memref rank")


class AtomicRMW(Atomic, name="memref.atomic_rmw"):
    syntax = GRAMMAR.rule("atomic_rmw_op")
    value, memref, indices = field.operand(_A_NUMBER), field.operand(_HOLDS_NUMBERS), field.operands(AN_INDEX)
    kind = field.attribute(
        IntegerAttr,
        where=lambda kind: kind.type is I64 and 0 <= kind.value < len(ATOMIC_KINDS),
        description=f"allowed 64-bit signless integer cases: {', '.join(map(str, range(len(ATOMIC_KINDS))))}",
    )

    @classmethod
    def read(
        cls,
        p: Parser,
        kind: str,
        value: Token,
        memref: Token,
        indices: list[Token],
        attributes: Attributes | None,
        value_type: Type,
        memref_type: Type,
        type: Type,
    ) -> Op:
        if kind not in ATOMIC_KINDS:
            raise p.op_error(
                f"expected string or keyword containing one of the following enum values for attribute 'kind' "
                f"[{', '.join(ATOMIC_KINDS)}]"
            )
        operands = [p.resolve(value, value_type), *resolve_element(p, memref, indices, memref_type)]
        return p.create(cls, operands, [type], merged(attributes, kind=IntegerAttr(ATOMIC_KINDS.index(kind))))

    def write(self, p: Printer) -> str:
        kind = ATOMIC_KINDS[self.kind.value]
        head = f" {kind} {p.value(self.value)}, {self.write_element(p)}{p.attributes(self, 'kind')}"
        return f"{head} : {p.functional_type(self.operand_types[:2], self.result_types)}"

    def verify_types(self) -> None:
        if self.value.type is not self.old.type:
            raise self.error("failed to verify that all of {value, result} have same type")
        require_element_type(self, self.value, self.memref, "value type matches element type of memref")

    def verify(self) -> None:
        super().verify()
        kind, is_float = ATOMIC_KINDS[self.kind.value], isinstance(self.value.type, FloatType)
        if kind != "assign" and kind.endswith("f") != is_float:
            raise self.error(f"with kind '{kind}' expects {'an integer' if is_float else 'a floating-point'} type")


class AtomicYield(OneValueForm, name="memref.atomic_yield"):
    traits = Trait.PURE | Trait.TERMINATOR
    parents = ("memref.generic_atomic_rmw",)
    value = field.operand()

    def verify(self) -> None:
        assert self.parent is not None
        if self.value.type is not (expected := self.parent.result.type):
            raise self.error(f"types mismatch between yield op: '{self.value.type}' and its parent: '{expected}'")


class GenericAtomicRMW(Atomic, HoldsRegions, name="memref.generic_atomic_rmw"):
    traits = Trait.SINGLE_BLOCK
    region_count = 1
    syntax = GRAMMAR.rule("generic_atomic_rmw_op")
    memref, indices = field.operand(_HOLDS_NUMBERS), field.operands(AN_INDEX)

    @classmethod
    def read(
        cls, p: Parser, memref: Token, indices: list[Token], type: Type, region: Region, attributes: Attributes | None
    ) -> Op:
        return p.create(cls, resolve_element(p, memref, indices, type), [type.element], attributes, [region])

    def write(self, p: Printer) -> str:
        return f" {self.write_element(p)} : {p.type(self.memref.type)} {p.region(self.regions[0])}{p.attributes(self)}"

    def verify(self) -> None:
        require_element_type(self, self.old, self.memref, "result type matches element type of memref")
        if not self.regions[0].blocks or len(self.body.arguments) != 1:
            raise self.error("expected single number of entry block arguments")
        if self.body.arguments[0].type is not self.old.type:
            raise self.error("expected block argument of the same type result type")
        super().verify()

    def verify_regions(self) -> None:
        for op in self.regions[0].collect_post_order([]):
            if not is_effect_free(op):
                raise op.plain_error(f"body of '{self.name}' should contain only operations with no side effects")
        self.require_terminators(AtomicYield)

    def fold(self) -> Folded:
        """Unlike the other accesses, it keeps a cast, as upstream does."""
        return None
