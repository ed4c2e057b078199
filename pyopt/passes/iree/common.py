"""What IREE's graph passes share: how they fold, and that most leave alone what is inside a dispatch."""

from __future__ import annotations

from functools import partial

from pyopt.dialects import arith
from pyopt.dialects.flow.dispatches import Dispatch
from pyopt.dialects.hal.tensors import Placed
from pyopt.families.shaped import DimOp
from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.result_dims import dim_of_result, dim_of_shared_output


def _folds_in_iree(op: Op) -> bool:
    """IREE is built on a later LLVM, which keeps a float's trip through a wider type."""
    return not (isinstance(op, arith.TruncF) and isinstance(op.source.producer, arith.ExtF))


rewrite_greedily = partial(apply_greedily, may_fold=_folds_in_iree)


@pattern(DimOp)
def dim_of_computed_result(op: DimOp, rewriter: Rewriter) -> bool:
    """IREE leaves the sizes of an imported tensor to its canonicalisation."""
    return not isinstance(op.source.producer, Placed) and dim_of_result.rewrite(op, rewriter)


SIZE_PATTERNS = [dim_of_computed_result, dim_of_shared_output]


def is_in_dispatch(op: Op) -> bool:
    return any(isinstance(holder, Dispatch) for holder in op.ancestors())


def wrong_side(op: Op, intra_dispatch: bool = False) -> str | None:
    """Why a pass that works inside dispatches, or outside them, leaves the op."""
    if is_in_dispatch(op) == intra_dispatch:
        return None
    return "it is not inside a dispatch" if intra_dispatch else "it is inside a dispatch"


def outside_dispatches(*patterns: Pattern) -> list[Pattern]:
    def restricted(pattern: Pattern) -> Pattern:
        def rewrite(op: Op, rewriter: Rewriter) -> bool:
            return not is_in_dispatch(op) and pattern.rewrite(op, rewriter)

        return pattern._replace(rewrite=rewrite)

    return [*map(restricted, patterns)]
