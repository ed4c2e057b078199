"""Fuses reshapes into attention, by splitting its loops."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import tensor
from pyopt.dialects.iree_linalg_ext import Attention
from pyopt.dialects.linalg.loops import loop_sources
from pyopt.families.reshaping import Regroup
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Trait
from pyopt.rewrite.pattern import Pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.fusion.expansion import (
    SIZES_COME_LATE,
    SIZES_DISAGREE,
    Splitting,
    split_operands,
    splitting_patterns,
)


def _obstacle(op: Attention, position: int, reshape: Regroup, shape: Sequence[int]) -> str | None:
    if any(inner.traits & Trait.POSITIONAL for inner in op.walk()):
        return "the body reads its position"
    if not (op.results and reshape.groups and loop_sources(tuple(op.maps))):
        return "no tensor axis to split"
    sizes = dict(zip(op.maps[position].bare_dims, reshape.collapsed_type.shape, strict=True))
    for value, map in zip(op.operands, op.maps, strict=True):
        if any(
            sizes.setdefault(loop, size) != size for loop, size in zip(map.bare_dims, value.type.shape, strict=True)
        ):
            return SIZES_DISAGREE
    return SIZES_COME_LATE if position in op.init_positions and op.block is not reshape.block else None


def _loop_sizes(op: Attention, rewriter: Rewriter) -> list[Mixed]:
    sources = loop_sources(tuple(op.maps)) or ()
    return [tensor.size_of(rewriter, op.operands[operand], axis) for operand, axis in sources]


def _split(op: Attention, parts: list[list[Mixed]], expanded: dict[int, Value], rewriter: Rewriter) -> list[Value]:
    operands, maps, axes = split_operands(op, parts, expanded, rewriter)
    new = op.clone()
    new.set_operands(operands)
    new.set_attribute("indexing_maps", ArrayAttr(maps))
    new.retype_results()
    result = rewriter.add(new)
    if result.type is not op.result.type:
        result = rewriter.add(tensor.CollapseShape.build(result, axes[-1], op.result.type))
    return [result]


def attention_expansion(control: Control) -> list[Pattern]:
    return [*splitting_patterns(Splitting(Attention, _obstacle, _loop_sizes, _split), control)]
