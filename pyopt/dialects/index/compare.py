"""`index.cmp`, which also folds when a minimum or maximum decides it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pyopt.dialects.arith import INTEGER_PREDICATES, integers_compare
from pyopt.dialects.index.arithmetic import MaxS, MaxU, MinS, MinU
from pyopt.dialects.index.constants import GRAMMAR, WIDTHS
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir import field
from pyopt.ir.attributes import OpaqueAttr, bool_attr
from pyopt.ir.constraints import A_BOOL, AN_INDEX
from pyopt.ir.core import Folded, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1
from pyopt.support.integers import signed, unsigned
from pyopt.syntax.forms import CustomOp

PREDICATES = {name: OpaqueAttr(f"#index<cmp_predicate {name}>") for name in INTEGER_PREDICATES}
_NAMES = {pred: name for name, pred in PREDICATES.items()}


def _predicate(name: str) -> OpaqueAttr:
    if name not in PREDICATES:
        raise ValueError(f"expected the predicate to be one of: {', '.join(PREDICATES)}")
    return PREDICATES[name]


def _bounds(value: Value, read: Callable[[int, int], int], width: int) -> tuple[int, int] | None:
    """The least and greatest reading of a constant, or of a minimum or maximum with one."""
    if (exact := constant_int(value)) is not None:
        return read(exact, width), read(exact, width)
    clamp = value.producer
    if not isinstance(clamp, (MinS, MinU, MaxS, MaxU)) or (limit := constant_int(clamp.rhs)) is None:
        return None
    half = 1 << width - 1
    least, most = (-half, half - 1) if clamp.is_signed else (0, -1)
    ends = (least, limit) if isinstance(clamp, (MinS, MinU)) else (limit, most)
    low, high = (read(end, width) for end in ends)
    # Read with the other signedness, the range may wrap around.
    return (low, high) if low <= high else (-half, half - 1) if read is signed else (0, 2 * half - 1)


class Cmp(CustomOp, name="index.cmp"):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("cmp_op")
    format = "$pred($lhs, $rhs) $attributes"
    lhs, rhs = field.operand(AN_INDEX), field.operand(AN_INDEX)
    result = field.result(A_BOOL)
    pred = field.attribute(
        OpaqueAttr,
        where=lambda pred: pred in PREDICATES.values(),
        description="index comparison predicate kind",
        wrap=_predicate,
        spell=lambda pred, speller: _NAMES[pred],
    )

    @property
    def predicate(self) -> str:
        return _NAMES[self.pred]

    @classmethod
    def build(cls, predicate: str, lhs: Value, rhs: Value) -> Cmp:
        return cls([lhs, rhs], [I1], {"pred": PREDICATES[predicate]})

    def answer(self, rhs: int, width: int) -> bool | None:
        """The answer at one width, if every value that `lhs` can have gives the same."""
        predicate = self.predicate
        for read in {"s": [signed], "u": [unsigned]}.get(predicate[0], [signed, unsigned]):
            if bounds := _bounds(self.lhs, read, width):
                (low, high), bound = bounds, read(rhs, width)
                answers = {integers_compare(predicate, lhs, bound) for lhs in (low, high, min(max(low, bound), high))}
                if len(answers) == 1:
                    return answers.pop()
        return None

    def fold(self) -> Folded:
        if (rhs := constant_int(self.rhs)) is not None:
            narrow, wide = map(partial(self.answer, rhs), WIDTHS)
            if narrow is not None and narrow == wide:
                return bool_attr(wide)
        return bool_attr(integers_compare(self.predicate, 0, 0)) if self.lhs is self.rhs else None


scalar_kind.always(ScalarKind.COMPARISON, Cmp)
