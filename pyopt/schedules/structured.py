"""Transform ops that restate one structured op in another form."""

from __future__ import annotations

from typing import ClassVar

from pyopt.dialects import linalg
from pyopt.ir import field
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, EachOp, TransformOp
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE, Results
from pyopt.transforms.named_ops.generalize import generalize


class _OneForOne(EachOp):
    applies_to: ClassVar[type[Op]] = linalg.Structured
    target, transformed = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)


class Generalize(_OneForOne, name="transform.structured.generalize"):
    def apply_to(self, op: linalg.Structured, rewriter: Rewriter, state: State) -> list[Op]:
        return [generalize(op, rewriter)]


class Specialize(_OneForOne, name="transform.structured.specialize"):
    def apply_to(self, op: linalg.Structured, rewriter: Rewriter, state: State) -> list[Op]:
        from pyopt.transforms.named_ops.specialize import named_form

        named = named_form(op) if isinstance(op, linalg.Generic) else op
        if named is None:
            raise self.failed_on(op)
        if named is not op:
            rewriter.replace(op, named)
        return [named]


class Interchange(_OneForOne, name="transform.structured.interchange"):
    syntax = GRAMMAR.rule("interchange_op")
    format = "$target{ iterator_interchange = $order} $attributes : $signature"
    applies_to = linalg.Generic
    order = field.integers("iterator_interchange", required=False)

    def apply_to(self, op: linalg.Generic, rewriter: Rewriter, state: State) -> list[Op]:
        from pyopt.transforms.interchange import interchange, interchange_obstacle

        if len(self.order) not in (0, op.loop_count):
            raise self.silenceable(
                f'"iterator_interchange" has length ({len(self.order)}) different from the number of loops in the '
                f"target operation ({op.loop_count})"
            )
        if self.order:
            if obstacle := interchange_obstacle(op, self.order):
                raise self.silenceable(f"cannot interchange the loops: {obstacle}").note("target op", op.place())
            interchange(op, self.order, rewriter)
        return [op]

    def verify(self) -> None:
        if min(self.order, default=0) < 0:
            raise self.error(
                "attribute 'iterator_interchange' failed to satisfy constraint: i64 dense array attribute whose value "
                "is non-negative"
            )
        if sorted(self.order) != list(range(len(self.order))):
            raise self.error(
                f"expects iterator_interchange to be a permutation, found {', '.join(map(str, self.order))}"
            )


class Decompose(_OneForOne, name="transform.structured.decompose"):
    def apply_to(self, op: linalg.Structured, rewriter: Rewriter, state: State) -> list[Op]:
        from pyopt.transforms.convolutions.unit_window import drop_unit_window_axis

        if smaller := drop_unit_window_axis(op, rewriter):
            return [smaller]
        raise self.failed_on(op)


class DecomposeInterface(_OneForOne, name="transform.structured.decompose_interface"):
    applies_to = Op

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> list[Op]:
        from pyopt.transforms.decomposition.softmax import decompose_softmax

        if isinstance(op, linalg.Softmax) and (last := decompose_softmax(op, rewriter)):
            return [last]
        raise self.failed_on(op)


class Replace(TransformOp, name="transform.structured.replace"):
    """Puts a copy of the one op in its region in the place of each target."""

    traits = Trait.ISOLATED | Trait.SINGLE_BLOCK | Trait.NO_TERMINATOR | Trait.GRAPH
    region_count = 1
    syntax = GRAMMAR.rule("replace_op")
    format = "$target $keyword_attributes $region : $signature"
    consumes = ("target",)
    target, replacement = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        targets = [op for op in state.ops(self.target) if not self.contains(op)]
        for target in targets:
            if target.operands:
                raise self.plain_error("expected target without operands")
            if target.regions and not target.traits & Trait.ISOLATED:
                raise self.plain_error("expected target that is isolated from above")
        copies = []
        for target in targets:
            rewriter.before(target)
            copies.append(rewriter.clone(self.body.terminator))
            rewriter.replace(target, copies[-1])
        return [copies]

    def verify(self) -> None:
        if not self.regions[0].blocks:
            raise self.error("region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks")
        if len(self.body.ops) != 1:
            raise self.error("expected one operation in block")
        (op,) = self.body.ops
        if op.operands:
            raise op.error("expected replacement without operands")
        if op.regions and not op.traits & Trait.ISOLATED:
            raise op.error("expect op that is isolated from above")
