"""IREE's three fusion passes: elementwise, multi-use and horizontal."""

from __future__ import annotations

import math
from typing import NamedTuple

from pyopt.analysis import forms
from pyopt.analysis.work import only_moves_data
from pyopt.dialects.linalg import REDUCTION, Generic, Structured
from pyopt.ir.core import Op
from pyopt.ir.types import DYNAMIC, I1
from pyopt.passes.fusion import operand_patterns
from pyopt.passes.iree.common import outside_dispatches, rewrite_greedily, wrong_side
from pyopt.transforms.fusion import horizontal
from pyopt.transforms.fusion.control import single_use
from pyopt.transforms.fusion.elementwise import elementwise_fusion
from pyopt.transforms.fusion.gathers import gather_fusion
from pyopt.transforms.fusion.multi_use import fuse_multi_use_producers
from pyopt.transforms.transposes.mapped import transpose_into_attention
from pyopt.transforms.unused_operands import UNUSED_OPERAND_PATTERNS

_NARROWS = "the producer narrows its input, so its result is the cheaper one to store"
_FEWEST_ROWS = 16
_OPERAND_LIMIT = 16
"""IREE keeps the distinct operands of a fused op below this."""


class _ElementwisePolicy(NamedTuple):
    intra_dispatch: bool
    multi_reduction: bool
    truncations: bool
    broadcasts: bool

    def control(self, consumer: Op, position: int) -> str | None:
        producer = consumer.operands[position].producer
        assert isinstance(consumer, Generic)
        assert isinstance(producer, Generic)
        if not self.intra_dispatch and (reason := wrong_side(consumer)):
            return reason
        operands = {*producer.operands, *consumer.operands[:position], *consumer.operands[position + 1 :]}
        if len(operands) >= _OPERAND_LIMIT:
            return f"the fused op would have {len(operands)} operands"
        if consumer.operands[position].type.element is I1 or only_moves_data(producer):
            return None  # A mask or a copy costs next to nothing to repeat.
        if not any(argument.uses for argument in producer.body.arguments):
            return None if consumer.is_all_parallel else "what is computed from its position stays out of a reduction"
        return (
            single_use(consumer, position)
            or self._for_widths(producer, consumer)
            or self._for_loops(consumer, position)
        )

    def _for_widths(self, producer: Generic, consumer: Generic) -> str | None:
        if forms.extends_bits(consumer) and consumer.use_count != 1:
            return "the consumer widens its input, and will be copied into each of its readers"
        if forms.truncates_bits(producer) and not self.truncations:
            is_unary = consumer.is_all_parallel and consumer.input_count == 1
            if forms.extends_bits(consumer) or not (is_unary or forms.truncates_bits(consumer)):
                return _NARROWS
        return None

    def _for_loops(self, consumer: Generic, position: int) -> str | None:
        if forms.has_broadcast_form(consumer) and not self.broadcasts:
            return "a broadcast would repeat the producer's work"
        if consumer.is_all_parallel:
            return None
        if not consumer.maps[position].is_permutation:
            return "the reduction would repeat the producer's work"
        if consumer.iterators.count(REDUCTION) > 1 and not self.multi_reduction:
            return "the consumer has several reduction loops"
        if forms.has_contraction_form(consumer) or forms.has_convolution_form(consumer):
            return "a contraction keeps its form"
        return None


def _gather_policy(extract: Op, position: int) -> str | None:
    producer = extract.operands[position].producer
    is_cheap = forms.extends_bits(producer) or forms.transposition_of(producer)
    return None if is_cheap else "only a transpose, or an op that widens its input, moves into a gather"


def elementwise_op_fusion(
    root: Op,
    *,
    fuse_broadcast_ops: bool = False,
    fuse_multi_reduction: bool = True,
    fuse_truncate_ops: bool = False,
    intra_dispatch: bool = False,
) -> None:
    """Fuse elementwise ops into their consumers and into gathers, where IREE expects that to pay.

    fuse-broadcast-ops: also fuse a producer into a broadcast of it.
    fuse-multi-reduction: also fuse into ops with several reduction loops.
    fuse-truncate-ops: also fuse a producer that narrows its input into any consumer.
    intra-dispatch: also work inside dispatches.
    """
    policy = _ElementwisePolicy(intra_dispatch, fuse_multi_reduction, fuse_truncate_ops, fuse_broadcast_ops)
    patterns = [
        elementwise_fusion(policy.control, leave_producers=True),
        *operand_patterns(),
        gather_fusion(_gather_policy),
    ]
    rewrite_greedily(root, patterns, max_iterations=-1)
    rewrite_greedily(root, outside_dispatches(transpose_into_attention), max_iterations=-1)


def fuse_multi_use_producer(root: Op, *, intra_dispatch: bool = False, num_iterations: int = 2) -> None:
    """Fuse an elementwise op into its first user, and give its other users a result of the fused op.

    intra-dispatch: work inside dispatches, rather than outside them.
    num-iterations: the most rounds; in each, an op takes in one of its producers.
    """

    def policy(consumer: Op, position: int) -> str | None:
        producer = consumer.operands[position].producer
        if reason := wrong_side(consumer, intra_dispatch):
            return reason
        stored = None if intra_dispatch else producer  # Within one kernel no result is stored.
        if forms.extends_bits(consumer) or forms.extends_bits(stored):
            return "an op that widens its input is better copied into each of its readers"
        return _NARROWS if forms.truncates_bits(stored) else None

    for _ in range(num_iterations):
        if not fuse_multi_use_producers(root, policy):
            break
        rewrite_greedily(root, UNUSED_OPERAND_PATTERNS)


def _horizontal_policy(op: Op, position: int) -> str | None:
    assert isinstance(op, Structured)
    lhs, rhs, _ = (map.used_dims for map in op.maps)
    rows = [op.static_loop_sizes[loop] for loop in lhs - rhs if op.iterators[loop] != REDUCTION]
    if DYNAMIC in rows or math.prod(rows) < _FEWEST_ROWS:
        return f"the left-hand side may have fewer than {_FEWEST_ROWS} rows, so little is saved by reading it once"
    return None


def fuse_horizontal_contractions(root: Op, *, fusion_limit: int = 3) -> None:
    """Merge contractions that share their left-hand side into one generic with several results.

    fusion-limit: the most contractions in one generic.
    """
    horizontal.fuse_horizontal_contractions(root, _horizontal_policy, fusion_limit)
