"""`--iree-flow-canonicalize`"""

from __future__ import annotations

from pyopt.dialects.arith.base import Scalar
from pyopt.families.shaped import DimOp
from pyopt.families.sized import SizedResults
from pyopt.ir.core import Op
from pyopt.passes.iree.common import rewrite_greedily
from pyopt.patterns import CanonicalPatterns
from pyopt.rewrite.pattern import Pattern, PatternSet, deferred, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.result_dims import dim_of_result


@pattern(DimOp)
def dim_of_stated_size(op: DimOp, rewriter: Rewriter) -> bool:
    """IREE's own ops take the dynamic sizes of their results as operands."""
    return isinstance(op.source.producer, SizedResults) and dim_of_result.rewrite(op, rewriter)


_EXTRAS = [
    dim_of_stated_size,
    deferred("pyopt.transforms.slices.subsets:slice_of_slice", "tensor.extract_slice"),
    deferred("pyopt.transforms.slices.subsets:insert_of_insert", "tensor.insert_slice", "tensor.parallel_insert_slice"),
    deferred("pyopt.transforms.slices.subsets:insert_over_everything", "tensor.insert_slice"),
    deferred("pyopt.transforms.lowering.index_arithmetic:lower_free_apply", "affine.apply"),
    deferred("pyopt.patterns.arith.later:PATTERNS", Scalar),
]


class _FlowPatterns(CanonicalPatterns):
    def __missing__(self, kind: type[Op]) -> list[Pattern]:
        self[kind] = [*super().__missing__(kind), *PatternSet(_EXTRAS)[kind]]
        return self[kind]


def flow_canonicalize(root: Op, *, cse_constants: bool = True, test_convergence: bool = False) -> None:
    """Canonicalize, and also merge nested slices and turn `affine.apply` into arithmetic.

    cse-constants: merge equal constants and move them to the top.
    test-convergence: fail if the rewriting does not settle.
    """
    converged = rewrite_greedily(
        root, _FlowPatterns(root), top_down=True, simplify="normal", share_constants=cse_constants
    )
    if test_convergence and not converged:
        raise root.plain_error("iree-flow-canonicalize did not converge")
