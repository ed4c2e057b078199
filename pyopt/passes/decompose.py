"""Passes that split or simplify single linalg and tensor ops. Each imports its own work."""

from __future__ import annotations

from pyopt.dialects.func import Function
from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily, apply_once
from pyopt.rewrite.pattern import Pattern


def simplify_depthwise_conv(root: Op) -> None:
    """Drop the channel multiplier of a 2-D depthwise convolution where it is 1."""
    from pyopt.transforms.unit_dims.named import depthwise_patterns

    apply_greedily(root, depthwise_patterns())


def rank_reduce_contractions(root: Op) -> None:
    """Turn a matmul with a batch, row or column of size 1 into the named op without it."""
    from pyopt.transforms.unit_dims.named import contraction_patterns

    _apply_to_functions(root, contraction_patterns())


def decompose_ops(root: Op, *, remove_dead_args_and_results: bool = False) -> None:
    """Split each parallel generic into generics of one scalar op each.

    remove-dead-args-and-results: drop the operands and results that the pieces do not use.
    """
    from pyopt.transforms.decomposition.generic import peel_first_statement
    from pyopt.transforms.unused_operands import UNUSED_OPERAND_PATTERNS

    tidying = UNUSED_OPERAND_PATTERNS if remove_dead_args_and_results else []
    apply_greedily(root, [peel_first_statement, *tidying])


def pad_fusion(root: Op) -> None:
    """Let a generic whose result is padded write straight into the padded tensor."""
    from pyopt.transforms.decomposition.pad import compute_into_padding

    apply_greedily(root, [compute_into_padding])


def reify_result_shapes(root: Op) -> None:
    """Make static the sizes of `tensor.pad` and `tensor.concat` that their operands fix."""
    from pyopt.transforms.static_shapes import reify_result_shape

    apply_once(root, [reify_result_shape])


def _apply_to_functions(root: Op, patterns: list[Pattern]) -> None:
    for function in root.walk():
        if isinstance(function, Function):
            apply_greedily(function, patterns)
