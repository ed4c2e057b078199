"""Canonicalisations of `bufferization.clone` and `bufferization.dealloc`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.buffer_origins import behind_views
from pyopt.dialects import arith, memref
from pyopt.dialects.bufferization import Clone, Dealloc
from pyopt.ir.attributes import FALSE
from pyopt.ir.core import Op, Value
from pyopt.ir.effects import all_effects
from pyopt.ir.traits import Effect
from pyopt.ir.types import I1
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _frees(buffer: Value) -> list[Op]:
    return [user for user in buffer.users if (Effect.FREE, buffer) in (user.effects() or ())]


def _may_free(op: Op) -> bool:
    effects = all_effects(op) or ()
    return isinstance(op, Dealloc) or any(effect == Effect.FREE for effect, _ in effects)


def _is_next_free(free: Op, start: Op) -> bool:
    op = start.next
    while op is not None and op is not free and not _may_free(op):
        op = op.next
    return op is free


@pattern(Clone)
def needless_clone(op: Clone, rewriter: Rewriter) -> bool:
    """A clone is its source, less one dealloc, if the next op that frees anything frees one of the two.

    Each may have one dealloc at most, and those may not share a block.
    """
    if not memref.can_cast(op.source.type, op.copy.type) and op.source.type is not op.copy.type:
        return False
    of_copy, of_source = _frees(op.copy), _frees(behind_views(op.source))
    nearby = [free for free in of_copy + of_source if free.block is op.block]
    if len(of_copy) > 1 or len(of_source) > 1 or len(nearby) != 1:
        return False
    if not isinstance(nearby[0], memref.Dealloc) or not _is_next_free(nearby[0], op):
        return False
    rewriter.replace(op, memref.cast_to(rewriter, op.source, op.copy.type))
    rewriter.erase(nearby[0])
    return True


def set_freed(op: Dealloc, freed: Sequence[tuple[Value, Value]], rewriter: Rewriter) -> bool:
    """Give the op these (memref, condition) pairs, if it has others."""
    memrefs, conditions = [buffer for buffer, _ in freed], [condition for _, condition in freed]
    if (memrefs, conditions) == (op.memrefs, op.conditions):
        return False
    op.set_operand_groups([memrefs, conditions, op.retained])
    rewriter.modified(op)
    return True


def freed_pairs(op: Dealloc) -> list[tuple[Value, Value]]:
    return list(zip(op.memrefs, op.conditions, strict=True))


@pattern(Dealloc)
def merge_freed(op: Dealloc, rewriter: Rewriter) -> bool:
    """A buffer listed twice is freed if either condition holds."""
    conditions: dict[Value, Value] = {}
    for buffer, condition in freed_pairs(op):
        if (earlier := conditions.setdefault(buffer, condition)) is not condition:
            conditions[buffer] = rewriter.add(arith.OrI.build(earlier, condition))
    return set_freed(op, list(conditions.items()), rewriter)


@pattern(Dealloc)
def merge_retained(op: Dealloc, rewriter: Rewriter) -> bool:
    """A buffer retained twice has the same answer twice."""
    retained = list(dict.fromkeys(op.retained))
    if len(retained) == len(op.retained):
        return False
    merged = rewriter.insert(Dealloc.from_groups([op.memrefs, op.conditions, retained], [I1] * len(retained)))
    answers = dict(zip(retained, merged.results, strict=True))
    rewriter.replace(op, [answers[buffer] for buffer in op.retained])
    return True


@pattern(Dealloc)
def empty_dealloc(op: Dealloc, rewriter: Rewriter) -> bool:
    """With nothing to free, no retained buffer was due."""
    if op.memrefs:
        return False
    rewriter.replace(op, [rewriter.add(arith.Constant.build(FALSE))] * len(op.results))
    return True


@pattern(Dealloc)
def drop_never_freed(op: Dealloc, rewriter: Rewriter) -> bool:
    """A buffer whose condition is false need not be listed."""
    return set_freed(op, [pair for pair in freed_pairs(op) if pair[1].constant is not FALSE], rewriter)


def _whole_allocation(buffer: Value) -> Value:
    metadata = buffer.producer
    if isinstance(metadata, memref.ExtractStridedMetadata) and isinstance(metadata.source.producer, memref.Alloc):
        return metadata.source
    return buffer


@pattern(Dealloc)
def dealloc_of_base(op: Dealloc, rewriter: Rewriter) -> bool:
    """The base buffer of what `memref.alloc` gives is that allocation."""
    return set_freed(op, [(_whole_allocation(buffer), condition) for buffer, condition in freed_pairs(op)], rewriter)


@pattern(Dealloc)
def drop_unused_allocations(op: Dealloc, rewriter: Rewriter) -> bool:
    """An allocation that nothing else uses need not be made."""
    unused = [
        buffer for buffer in op.memrefs if isinstance(buffer.producer, memref.Allocation) and len(buffer.uses) == 1
    ]
    if not set_freed(op, [pair for pair in freed_pairs(op) if pair[0] not in unused], rewriter):
        return False
    for buffer in unused:
        assert buffer.producer is not None
        rewriter.erase(buffer.producer)
    return True


DEALLOC_PATTERNS = [
    merge_freed,
    merge_retained,
    empty_dealloc,
    drop_never_freed,
    dealloc_of_base,
    drop_unused_allocations,
]
