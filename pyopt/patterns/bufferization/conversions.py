"""Canonicalisations of the ops that make tensors and turn them into buffers."""

from __future__ import annotations

from pyopt.dialects import arith, memref, tensor
from pyopt.dialects.bufferization import AllocTensor, ToBuffer, ToTensor
from pyopt.dialects.memref.casts import only_forgets
from pyopt.dialects.memref.layout import symbol_count
from pyopt.families.slicing import fold_constants
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Op
from pyopt.ir.mixed import merge_mixed, split_mixed
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import DYNAMIC, BufferType
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(tensor.Dim)
def dim_of_alloc_tensor(op: tensor.Dim, rewriter: Rewriter) -> bool:
    """dim(alloc_tensor(sizes), i) = sizes[i], for a constant i in range."""
    allocation, axis = op.source.producer, op.axis
    if not isinstance(allocation, AllocTensor) or axis is None:
        return False
    rewriter.replace(op, rewriter.index(allocation.size_of(rewriter, axis)))
    return True


@pattern(AllocTensor)
def constants_into_alloc_tensor(op: AllocTensor, rewriter: Rewriter) -> bool:
    """Constant sizes that are not negative move into the type, behind a cast."""
    type = op.allocated.type
    if op.copy:
        return False
    shape, sizes = split_mixed(fold_constants(merge_mixed(type.shape, op.dynamic_sizes)))
    if shape == type.shape:
        return False
    allocated = rewriter.add(AllocTensor.from_groups([sizes, [], []], [type.with_shape(shape)]))
    rewriter.replace(op, tensor.Cast.build(allocated, type))
    return True


@pattern(memref.Dim)
def dim_of_to_buffer(op: memref.Dim, rewriter: Rewriter) -> bool:
    """dim(to_buffer(x), i) = dim(x, i)"""
    conversion = op.source.producer
    if not isinstance(conversion, ToBuffer):
        return False
    rewriter.replace(op, tensor.Dim.build(conversion.source, op.index))
    return True


@pattern(tensor.Dim)
def dim_of_to_tensor(op: tensor.Dim, rewriter: Rewriter) -> bool:
    """dim(to_tensor(x), i) = dim(x, i)"""
    conversion = op.source.producer
    if not isinstance(conversion, ToTensor):
        return False
    rewriter.replace(op, memref.Dim.build(conversion.source, op.index))
    return True


def _only_reads(op: Op) -> bool:
    """Whether the op neither writes to a buffer nor hands one on."""
    effects = op.effects()
    if effects is None or op.regions or op.traits & Trait.TERMINATOR:
        return False
    reads = all(effect == Effect.READ for effect, _ in effects)
    return reads and not any(isinstance(type, BufferType) for type in op.result_types)


@pattern(memref.Load)
def load_of_to_buffer(op: memref.Load, rewriter: Rewriter) -> bool:
    """to_buffer(x)[i] = x[i], if nothing writes to that buffer. All its loads go at once."""
    conversion = op.memref.producer
    if not isinstance(conversion, ToBuffer):
        return False
    if not (conversion.read_only or all(_only_reads(user) for user, _ in reversed(op.memref.uses))):
        return False
    for load in op.memref.users:
        if isinstance(load, memref.Load):
            rewriter.before(load)
            rewriter.replace(load, tensor.Extract.build(conversion.source, load.indices))
    return True


@pattern(ToBuffer)
def to_buffer_of_cast(op: ToBuffer, rewriter: Rewriter) -> bool:
    """to_buffer(cast(x)) = cast(to_buffer(x)), if x is ranked."""
    cast, type = op.source.producer, op.buffer.type
    if not isinstance(cast, tensor.Cast) or not cast.source.type.has_rank:
        return False
    attributes = {"read_only": UNIT} if op.read_only else None
    buffer = rewriter.add(ToBuffer([cast.source], [type.with_shape(cast.source.type.shape)], attributes))
    rewriter.replace(op, memref.Cast.build(buffer, type))
    return True


@pattern(ToBuffer)
def to_buffer_of_to_tensor(op: ToBuffer, rewriter: Rewriter) -> bool:
    """to_buffer(to_tensor(x)) is a cast of x if that cannot fail, and otherwise a copy, if one can be allocated."""
    conversion, type = op.source.producer, op.buffer.type
    if not isinstance(conversion, ToTensor):
        return False
    source = conversion.source
    if memref.can_cast(source.type, type) and only_forgets(source.type, type):
        rewriter.replace(op, memref.cast_to(rewriter, source, type))
        return True
    if not type.has_rank or symbol_count(type):
        return False
    axes = [axis for axis, size in enumerate(type.shape) if size == DYNAMIC]
    sizes = [rewriter.add(memref.Dim.build(source, rewriter.add(arith.index(axis)))) for axis in axes]
    copy = rewriter.add(memref.Alloc.from_groups([sizes, []], [type]))
    rewriter.insert(memref.Copy([source, copy]))
    rewriter.replace(op, copy)
    return True


ALLOC_TENSOR_PATTERNS = [dim_of_alloc_tensor, constants_into_alloc_tensor]
TO_BUFFER_PATTERNS = [dim_of_to_buffer, load_of_to_buffer, to_buffer_of_cast, to_buffer_of_to_tensor]
