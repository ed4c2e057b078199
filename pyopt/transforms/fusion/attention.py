"""Fuses reshapes into attention, by splitting its loops."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.iree_linalg_ext import Attention
from pyopt.dialects.linalg.loops import loop_sources
from pyopt.families.reshaping import Regroup
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Trait
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.fusion.expansion import parts_of_loops, split_operands
from pyopt.transforms.fusion.scheduling import ops_to_hoist


def _split_obstacle(op: Attention, position: int, reshape: Regroup) -> str | None:
    if any(inner.traits & Trait.POSITIONAL for inner in op.walk()):
        return "the body reads its position"
    if not (op.results and reshape.groups and loop_sources(tuple(op.maps))):
        return "no tensor axis to split"
    sizes = dict(zip(op.maps[position].bare_dims, reshape.collapsed_type.shape, strict=True))
    for value, map in zip(op.operands, op.maps, strict=True):
        if any(
            sizes.setdefault(loop, size) != size for loop, size in zip(map.bare_dims, value.type.shape, strict=True)
        ):
            return "operands disagree on which sizes are static"
    return None


def _split(op: Attention, position: int, reshape: Regroup, sizes: list[Mixed], rewriter: Rewriter) -> Value:
    """Insert the op over loops that are split as the reshape splits an operand, and give a value for its result."""
    sources = loop_sources(tuple(op.maps)) or ()
    whole = [tensor.size_of(rewriter, op.operands[operand], axis) for operand, axis in sources]
    parts = parts_of_loops(op, position, reshape.groups, sizes, whole)
    ready = {position: reshape.src} if isinstance(reshape, tensor.CollapseShape) else {}
    operands, maps, axes = split_operands(op, parts, ready, rewriter)
    new = op.clone()
    new.set_operands(operands)
    new.set_attribute("indexing_maps", ArrayAttr(maps))
    new.retype_results()
    result = rewriter.add(new)
    if result.type is op.result.type:
        return result
    return rewriter.add(tensor.CollapseShape.build(result, axes[-1], op.result.type))


def attention_expansion(control: Control) -> list[Pattern]:
    @pattern(tensor.ExpandShape)
    def expand_attention_producer(reshape: tensor.ExpandShape, rewriter: Rewriter) -> bool:
        """expand(op(x)) is op(expand(x)), if the new sizes can be had before the op."""
        op = reshape.src.producer
        if not isinstance(op, Attention):
            return False
        position = len(op.operands) - 1
        if reason := control(reshape, 0) or _split_obstacle(op, position, reshape):
            return decline("fuse", reason, reshape, op)
        hoisted = ops_to_hoist(reshape.output_shape, op, lambda size: not size.regions)
        if hoisted is None or op.block is not reshape.block:
            return decline("fuse", "the reshape's sizes are not known before the producer", reshape, op)
        accept("fuse", "reshape, by expansion", reshape, op)
        for size in hoisted:
            rewriter.move_before(size, op)
        rewriter.before(op)
        result = _split(op, position, reshape, reshape.mixed_output_shape, rewriter)
        rewriter.replace(reshape, result.producer.src if isinstance(result.producer, tensor.CollapseShape) else result)
        rewriter.replace(op, result)
        return True

    @pattern(Attention)
    def expand_attention_consumer(op: Attention, rewriter: Rewriter) -> bool:
        """op(collapse(x)) is collapse(op(x))."""
        for position, value in enumerate(op.ins):
            reshape = value.producer
            if not isinstance(reshape, tensor.CollapseShape):
                continue
            if reason := control(op, position) or _split_obstacle(op, position, reshape):
                decline("fuse", reason, op, reshape)
                continue
            accept("fuse", "reshape, by expansion", op, reshape)
            rewriter.replace(op, _split(op, position, reshape, tensor.sizes_of(rewriter, reshape.src), rewriter))
            return True
        return False

    return [expand_attention_producer, expand_attention_consumer]
