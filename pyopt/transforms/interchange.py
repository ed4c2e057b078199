"""Reorders the loops of a `linalg.generic`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.bodies import may_access_memory
from pyopt.dialects import affine
from pyopt.dialects.linalg import REDUCTION, Generic, Index, Structured
from pyopt.dialects.linalg.generic import ITERATOR_TYPE
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Value
from pyopt.rewrite.rewriter import Rewriter

_COMMUTING = ScalarKind.SUM, ScalarKind.PRODUCT, ScalarKind.AND, ScalarKind.OR, ScalarKind.XOR, ScalarKind.EXTREMUM


def _accumulates_in_any_order(running: Value, yielded: Value) -> bool:
    """Whether the step is `running (+) term` and nothing else sees the running value."""
    step = yielded.producer
    return step is not None and running.users == [step] and len(yielded.uses) == 1 and scalar_kind(step) in _COMMUTING


def interchange_obstacle(op: Structured, order: Sequence[int]) -> str | None:
    """Why the loops may not run in this order. A sum of floats may, though it then rounds differently."""
    if may_access_memory(op) and op.results:
        return "the body accesses memory, so its order matters"
    reductions = [loop for loop in order if op.iterators[loop] == REDUCTION and op.known_loop_sizes[loop] != 1]
    running = op.body.arguments[op.input_count :]
    if reductions != sorted(reductions) and not all(map(_accumulates_in_any_order, running, op.yielded)):
        return "the reduction depends on the order of its steps"
    return None


def interchange(op: Generic, order: Sequence[int], rewriter: Rewriter) -> None:
    """In place, make the old loop `order[i]` loop i. `interchange_obstacle` says whether that is legal."""
    to_old_loops = AffineMap.projection(op.loop_count, order).inverse
    assert to_old_loops is not None
    op.set_attribute("indexing_maps", ArrayAttr([map.compose(to_old_loops) for map in op.maps]))
    op.set_attribute("iterator_types", ArrayAttr([ITERATOR_TYPE(op.iterators[loop]) for loop in order]))
    with rewriter.excursion():
        for index in op.index_ops:
            rewriter.before(index)
            position = [rewriter.add(Index.build(loop)) for loop in range(op.loop_count)]
            subscript = to_old_loops.with_results([to_old_loops.results[index.dim.value]])
            rewriter.replace(index, affine.Apply.build(subscript, position))
    rewriter.modified(op)
