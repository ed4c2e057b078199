"""Ops that read an element and write it back, with nothing in between."""

from __future__ import annotations

from pyopt.dialects.memref.access import Subscripted
from pyopt.dialects.memref.common import GRAMMAR
from pyopt.families.buffers import ATOMIC_KINDS
from pyopt.families.control import HoldsRegions
from pyopt.families.shaped import OneValueForm
from pyopt.ir import field
from pyopt.ir.constraints import A_FLOAT, A_MEMREF, A_SIGNLESS_INTEGER, AN_INDEX
from pyopt.ir.core import Effects, Folded
from pyopt.ir.effects import is_effect_free
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import FloatType

_A_NUMBER = A_SIGNLESS_INTEGER | A_FLOAT
_HOLDS_NUMBERS = A_MEMREF.where(
    f"memref of {_A_NUMBER.description} values", lambda type: _A_NUMBER.accepts(type.element)
)


class Atomic(Subscripted):
    def effects(self) -> Effects:
        return [(Effect.READ, self.memref), (Effect.WRITE, self.memref)]

    def verify(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("expects the number of subscripts to be equal to memref rank")


class AtomicRMW(Atomic, name="memref.atomic_rmw"):
    syntax = GRAMMAR.rule("atomic_rmw_op")
    format = "$kind $value, $memref[$indices] $attributes : ($type(value), $type(memref)) -> $type(old)"
    value = field.operand(_A_NUMBER, type=field.element_of("memref", "value type matches element type of memref"))
    memref, indices = field.operand(_HOLDS_NUMBERS), field.operands(AN_INDEX)
    kind = field.choice(ATOMIC_KINDS)
    old = field.result(_A_NUMBER, type=field.same_as("value", "all of {value, result} have same type"))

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
    format = "$memref[$indices] : $type(memref) $region $attributes"
    old = field.result(_A_NUMBER, type=field.element_of("memref", "result type matches element type of memref"))
    memref, indices = field.operand(_HOLDS_NUMBERS), field.operands(AN_INDEX)

    def verify(self) -> None:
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
