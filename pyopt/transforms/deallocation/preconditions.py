"""What a function must be like for the ownership of its buffers to be followed."""

from __future__ import annotations

from pyopt.analysis.buffer_origins import buffers_among
from pyopt.analysis.control_flow import region_edges
from pyopt.dialects import cf, func, scf
from pyopt.dialects.bufferization import Dealloc
from pyopt.ir.core import Op
from pyopt.ir.dominance import post_order
from pyopt.ir.traits import Effect, Trait

MANUAL = "bufferization.manual_deallocation"
"""Marks an allocation that the program frees itself, and the op that does so."""
CALLS = func.DirectCall, func.CallIndirect


def require_acyclic(function: Op) -> None:
    for region in [region for op in function.walk() for region in op.regions if region.blocks]:
        heights = {block: height for height, block in enumerate(post_order(region))}
        if any(heights[successor] >= height for block, height in heights.items() for successor in block.successors):
            raise function.plain_error("Only structured control-flow loops are supported.")


def _fault(op: Op) -> str | None:
    effects = op.effects()
    arguments = [argument for region in op.regions for block in region.blocks for argument in block.arguments]
    has_buffers = buffers_among([*op.operands, *op.results, *arguments])
    if isinstance(op, scf.InParallel) and op.body.first:
        return "only supported when nested region is empty"
    if isinstance(op, scf.ReduceReturn) and has_buffers:
        return "only supported when operand is not a MemRef"
    if isinstance(op, Dealloc):
        return "No deallocation operations must be present when running this pass!"
    if effects is None and not isinstance(op, CALLS) and (has_buffers or op.traits & Trait.UNREGISTERED):
        return "ops with unknown memory side effects are not supported"
    if not has_buffers:
        return None
    if (len(op.regions) > 1 or (op.regions and op.results)) and region_edges(op) is None:
        return "All operations with attached regions need to implement the RegionBranchOpInterface."
    if len(op.successors) > 1 and not isinstance(op, cf.CondBranch):
        return "Terminators with more than one successor are not supported!"
    if MANUAL not in op.attributes and any(effect == Effect.FREE for effect, _ in effects or ()):
        return "memory free side-effect on MemRef value not supported!"
    return None


def require_supported(op: Op) -> None:
    if fault := _fault(op):
        raise op.plain_error(fault)
