"""`--linalg-fuse-elementwise` and upstream's name for it."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.patterns.affine import APPLY_PATTERNS
from pyopt.patterns.linalg import DIALECT_PATTERNS
from pyopt.patterns.linalg.structured import GENERIC_PATTERNS
from pyopt.patterns.tensor import COLLAPSE_SHAPE_PATTERNS, EXPAND_SHAPE_PATTERNS
from pyopt.rewrite.driver import apply_greedily
from pyopt.rewrite.observers import wants_remarks
from pyopt.rewrite.pattern import Pattern
from pyopt.transforms.fusion import bubble_reshapes
from pyopt.transforms.fusion.constants import constant_folding, inline_constant_input, read_fill_value
from pyopt.transforms.fusion.control import Control, single_use
from pyopt.transforms.fusion.elementwise import elementwise_fusion
from pyopt.transforms.fusion.expansion import expansion_patterns
from pyopt.transforms.fusion.outs import outs_removal
from pyopt.transforms.unused_operands import UNUSED_OPERAND_PATTERNS

CLEANUP_PATTERNS = [
    *APPLY_PATTERNS,
    *GENERIC_PATTERNS,
    *EXPAND_SHAPE_PATTERNS,
    *COLLAPSE_SHAPE_PATTERNS,
    *DIALECT_PATTERNS,
]


def operand_patterns(keep_argument_outs: bool = False) -> list[Pattern]:
    return [read_fill_value, inline_constant_input, outs_removal(keep_argument_outs), *UNUSED_OPERAND_PATTERNS]


def elementwise_patterns(control: Control, keep_argument_outs: bool = False) -> list[Pattern]:
    return [elementwise_fusion(control), *operand_patterns(keep_argument_outs)]


def _explain_the_rest(root: Op, *, collapses: bool) -> None:
    if wants_remarks():
        from pyopt.transforms.fusion.unmatched import decline_unmatched

        decline_unmatched(root, collapses=collapses)


def _fuse_by_cost(root: Op, keep_argument_outs: bool) -> None:
    from pyopt.transforms.fusion import by_cost

    tidying = [
        outs_removal(keep_argument_outs),
        *UNUSED_OPERAND_PATTERNS,
        *bubble_reshapes.PATTERNS,
        *CLEANUP_PATTERNS,
        constant_folding(single_use),
    ]
    for stage in by_cost.stages():
        apply_greedily(root, [*stage, *tidying], top_down=True)


def fuse_elementwise_ops(root: Op, *, keep_argument_outs: bool = False, no_recompute: bool = False) -> None:
    """Fuse elementwise linalg ops on tensors into their consumers, as upstream does.

    keep-argument-outs: keep an `outs` that is a block argument, so that a caller's destination stays in use.
    no-recompute: fuse by cost instead: never evaluate arithmetic more often, and fuse producers with several uses.
    """
    if no_recompute:
        _fuse_by_cost(root, keep_argument_outs)
        _explain_the_rest(root, collapses=True)
        return
    patterns = [
        *elementwise_patterns(single_use, keep_argument_outs),
        *expansion_patterns(single_use),
        *bubble_reshapes.PATTERNS,
        *CLEANUP_PATTERNS,
        constant_folding(single_use),
    ]
    apply_greedily(root, patterns, top_down=True)
    _explain_the_rest(root, collapses=False)


def fuse_elementwise(root: Op, *, keep_argument_outs: bool = True, no_recompute: bool = False) -> None:
    """Fuse elementwise linalg ops on tensors into their consumers, keeping callers' destinations.

    keep-argument-outs: keep an `outs` that is a block argument, so that a caller's destination stays in use.
    no-recompute: fuse by cost instead: never evaluate arithmetic more often, and fuse producers with several uses.
    """
    fuse_elementwise_ops(root, keep_argument_outs=keep_argument_outs, no_recompute=no_recompute)
