"""`-test-linalg-elementwise-fusion-patterns`, through which upstream's tests reach single pattern sets."""

from __future__ import annotations

from pyopt.dialects import func, tensor
from pyopt.dialects.linalg import Structured
from pyopt.ir.core import Op
from pyopt.passes.collapse import chosen_loops
from pyopt.passes.fusion import elementwise_patterns
from pyopt.rewrite.driver import apply_greedily
from pyopt.transforms.fusion.collapsing import collapsing_patterns
from pyopt.transforms.fusion.control import always
from pyopt.transforms.fusion.elementwise import elementwise_fusion
from pyopt.transforms.fusion.expansion import expansion_patterns

_MOST_INPUTS = 4


def _few_inputs(consumer: Op, position: int) -> str | None:
    value = consumer.operands[position]
    producer = value.producer
    if not (isinstance(producer, Structured) and isinstance(consumer, Structured)) or len(producer.results) != 1:
        return "producer has several results"
    inputs = {*consumer.inputs, *producer.inputs} - {value}
    return f"{len(inputs)} inputs" if len(inputs) > _MOST_INPUTS else None


def _between_linalg_ops(consumer: Op, position: int) -> str | None:
    producer = consumer.operands[position].producer
    if isinstance(producer, tensor.CollapseShape) and not isinstance(producer.src.producer, Structured):
        return "reshape does not read a linalg op"
    if isinstance(consumer, tensor.ExpandShape):
        uses = consumer.result.uses
        if len(uses) != 1 or not all(isinstance(user, Structured) and at in user.init_positions for user, at in uses):
            return "reshape is not only a linalg op's outs"
    return None


def _not_first(consumer: Op, position: int) -> str | None:
    value = consumer.operands[position]
    if isinstance(value.producer, tensor.ExpandShape):
        return None if position else "first operand"
    return "first result" if isinstance(consumer, tensor.CollapseShape) and value.index == 0 else None


def elementwise_fusion_patterns(
    root: Op,
    *,
    fuse_generic_ops: bool = False,
    fuse_generic_ops_control: bool = False,
    fuse_with_reshape_by_expansion: bool = False,
    control_fusion_by_expansion: bool = False,
    fuse_with_reshape_by_collapsing: bool = False,
    fuse_with_reshape_by_collapsing_control: bool = False,
    fuse_multiuse_producer: bool = False,
    collapse_dimensions_control: tuple[int, ...] = (),
) -> None:
    """Run one of fusion's pattern sets alone, on each function.

    fuse-generic-ops: elementwise fusion, wherever it is legal.
    fuse-generic-ops-control: the same, for one-result producers and up to four distinct inputs.
    fuse-with-reshape-by-expansion: fuse reshapes by splitting loops.
    control-fusion-by-expansion: the same, only between linalg ops.
    fuse-with-reshape-by-collapsing: fuse reshapes by merging loops.
    fuse-with-reshape-by-collapsing-control: the same, except at a first operand or result.
    fuse-multiuse-producer: fuse, and give the producer's other users the fused op's results.
    collapse-dimensions-control: merge these loops, again and again.
    """
    choices = [
        (fuse_generic_ops, elementwise_patterns(always)),
        (fuse_generic_ops_control, elementwise_patterns(_few_inputs)),
        (fuse_with_reshape_by_expansion, expansion_patterns(always)),
        (control_fusion_by_expansion, expansion_patterns(_between_linalg_ops)),
        (fuse_with_reshape_by_collapsing, collapsing_patterns(always)),
        (fuse_with_reshape_by_collapsing_control, collapsing_patterns(_not_first)),
        (fuse_multiuse_producer, [elementwise_fusion(always, share=True)]),
        (bool(collapse_dimensions_control), [chosen_loops(collapse_dimensions_control)]),
    ]
    patterns = next((patterns for is_chosen, patterns in choices if is_chosen), None)
    for function in root.walk():
        if patterns and isinstance(function, func.Func):
            apply_greedily(function, patterns)
