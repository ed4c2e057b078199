"""Turns a named op with a loop of one iteration into the named op that lacks that loop."""

from __future__ import annotations

from typing import cast

from pyopt import registry
from pyopt.dialects import linalg, tensor
from pyopt.dialects.linalg.matmul import MappedContraction
from pyopt.dialects.memref import reshapes as memref
from pyopt.families.reassociation import groups_without
from pyopt.ir.attributes import Attributes
from pyopt.ir.core import Value
from pyopt.ir.types import MemRefType
from pyopt.rewrite.pattern import Pattern
from pyopt.rewrite.rewriter import Rewriter

_CONTRACTIONS = (
    ("batch_matmul", 0, "matmul"),
    ("batch_matvec", 0, "matvec"),
    ("batch_vecmat", 0, "vecmat"),
    ("matmul", 0, "vecmat"),
    ("matmul", 1, "matvec"),
    ("batch_matmul", 1, "batch_vecmat"),
    ("batch_matmul", 2, "batch_matvec"),
    ("matvec", 0, "dot"),
    ("vecmat", 0, "dot"),
)
"""An op, one of its loops, and the op without that loop."""
_DEPTHWISE = (
    ("depthwise_conv_2d_nhwc_hwcm", 4, "depthwise_conv_2d_nhwc_hwc"),
    ("depthwise_conv_2d_nhwc_hwcm_q", 4, "depthwise_conv_2d_nhwc_hwc_q"),
)


def _collapse(value: Value, axis: int, rewriter: Rewriter) -> Value:
    kind = memref.CollapseShape if isinstance(value.type, MemRefType) else tensor.CollapseShape
    return rewriter.add(kind.build(value, groups_without([axis], value.type.rank)))


def _kept_attributes(op: linalg.Named, target: type[linalg.Named]) -> Attributes | None:
    """None if the op has maps or casts that the target cannot say."""
    if isinstance(op, MappedContraction):
        is_unsigned = op.cast is not None and op.cast.value == "cast_unsigned"
        if op.has_own_maps or (is_unsigned and "cast" not in target.inherent):
            return None
    return {name: value for name, value in op.attributes.items() if name != "indexing_maps"}


def drop_unit_loop(op: linalg.Named, loop: int, target: type[linalg.Named], rewriter: Rewriter) -> bool:
    """Every operand that has the loop must be statically of size 1 there."""
    attributes = _kept_attributes(op, target)
    axes = {at: map.result_dims.index(loop) for at, map in enumerate(op.maps) if loop in map.result_dims}
    if attributes is None or any(op.operands[at].type.shape[axis] != 1 for at, axis in axes.items()):
        return False
    *inputs, init = [
        _collapse(value, axes[at], rewriter) if at in axes else value for at, value in enumerate(op.operands)
    ]
    results = rewriter.insert(target.build(inputs, init, attributes)).results
    if results:
        groups = groups_without([axes[op.input_count]], op.result.type.rank)
        results = [tensor.expand(rewriter, results[0], groups, op.result.type)]
    rewriter.replace(op, results)
    return True


def _row_pattern(source: str, loop: int, target: str) -> Pattern:
    def rewrite(op: linalg.Named, rewriter: Rewriter) -> bool:
        return drop_unit_loop(op, loop, _named(target), rewriter)

    return Pattern(f"{source}_to_{target}", (_named(source),), rewrite)


def _named(name: str) -> type[linalg.Named]:
    return cast("type[linalg.Named]", registry.op_class(f"linalg.{name}"))


def contraction_patterns() -> list[Pattern]:
    return [_row_pattern(*row) for row in _CONTRACTIONS]


def depthwise_patterns() -> list[Pattern]:
    return [_row_pattern(*row) for row in _DEPTHWISE]
