"""The passes of `--optimize=reassociate`. Each changes how floats round."""

from __future__ import annotations

from pyopt.analysis.work import behind_reshapes, only_moves_data
from pyopt.dialects.linalg import Structured
from pyopt.ir.core import Op
from pyopt.patterns.linalg.structured import GENERIC_PATTERNS
from pyopt.rewrite.driver import apply_greedily, apply_once
from pyopt.transforms.preparation.detach_init import init_detaching
from pyopt.transforms.reassociation import dequantisation, scales
from pyopt.transforms.reassociation.divisions import divide_by_reciprocal
from pyopt.transforms.reassociation.precision import narrow_wide_sums
from pyopt.transforms.result_dims import RANKED_PATTERNS, SHAPED_PATTERNS
from pyopt.transforms.unused_operands import UNUSED_OPERAND_PATTERNS


def _is_a_bias(op: Op, position: int) -> str | None:
    producer = behind_reshapes(op.operands[position])
    is_broadcast = isinstance(producer, Structured) and producer.input_count and only_moves_data(producer)
    return None if is_broadcast else "the starting value is no broadcast"


def fold_scales_into_weights(root: Op) -> None:
    """Fold constant per-channel scales after a convolution or matmul, such as a batch norm, into its weights."""
    apply_once(root, [init_detaching(_is_a_bias)])
    apply_once(root, [scales.fold_scales_into_weights])


def reassociate(root: Op) -> None:
    """Compute widened f64 sums in f32, and turn divisions by shared values into multiplications."""
    narrow_wide_sums(root)
    apply_greedily(root, [divide_by_reciprocal, *GENERIC_PATTERNS, *SHAPED_PATTERNS, *RANKED_PATTERNS])


def factor_scales(root: Op) -> None:
    """Take a dequantisation's scale out of the sum that it was fused into."""
    apply_greedily(root, [dequantisation.dequantise_in_wide_type, dequantisation.convert_scales_first])
    apply_once(root, [dequantisation.factor_out_scale])
    apply_greedily(root, UNUSED_OPERAND_PATTERNS)
