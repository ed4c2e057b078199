"""Answers `dim` of a result from the producer's operands, so that a question of size keeps no computation alive."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from pyopt.dialects import tensor
from pyopt.dialects.linalg.structured import Structured
from pyopt.families.shaped import DimOp
from pyopt.interfaces.loops import shared_output_init
from pyopt.interfaces.results import ReifiesShapes
from pyopt.ir.core import BlockArgument, Op, Value
from pyopt.ir.dominance import is_available
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter

Axis = tuple[Value, int]
_LONG_CHAIN = 16
_SHORTCUTS: WeakKeyDictionary[Rewriter, dict[Axis, Axis]] = WeakKeyDictionary()
"""For each run, where the long chains that it has followed end."""


def _inherited_from(value: Value, axis: int) -> Axis | None:
    """The result of another structured op from which this one takes a dynamic size."""
    op = value.producer
    if not isinstance(op, Structured):
        return None
    position, axis = op.size_source(value.index, axis)
    source = op.operands[position]
    return (source, axis) if isinstance(source.producer, Structured) and source.type.shape[axis] == DYNAMIC else None


def _skip_long_chain(start: Axis, user: Op, shortcuts: dict[Axis, Axis]) -> Axis:
    """Upstream goes back one op with each rewrite, so n sizes along a chain of n ops cost n² rewrites."""
    path, took_shortcut = [start], False
    while True:
        known = shortcuts.get(path[-1])
        if known and known[0].block is not None and is_available(known[0], user):
            path.append(known)
            took_shortcut = True
        elif earlier := _inherited_from(*path[-1]):
            path.append(earlier)
        else:
            break
    if len(path) < _LONG_CHAIN and not took_shortcut:
        return start
    shortcuts.update(dict.fromkeys(path[:-1], path[-1]))
    return path[-1]


def _result_shapes(op: Op | None, builder: Builder) -> list[list[Mixed]] | None:
    if isinstance(op, tensor.InsertSlice):
        return [tensor.sizes_of(builder, op.dest)]
    return op.reify_shapes(builder) if isinstance(op, ReifiesShapes) else None


@pattern(DimOp)
def dim_of_result(op: DimOp, rewriter: Rewriter) -> bool:
    """dim(f(x), i) is what f says of its result's size, if i is a constant within the rank."""
    if op.axis is None:
        return False
    source, axis = _skip_long_chain((op.source, op.axis), op, _SHORTCUTS.setdefault(rewriter, {}))
    shapes = _result_shapes(source.producer, rewriter)
    if shapes is None:
        return False
    rewriter.replace(op, rewriter.index(shapes[source.index][axis]))
    return True


@pattern(tensor.Dim)
def dim_of_shared_output(op: tensor.Dim, rewriter: Rewriter) -> bool:
    """A forall's shared output keeps the shape it starts with. What an scf.for carries need not."""
    shared = op.source
    if not isinstance(shared, BlockArgument):
        return False
    loop = shared.owner.parent
    init = shared_output_init(loop, shared) if loop else None
    if init is None:
        return False
    rewriter.set_operand(op, 0, init)
    return True


RANKED_PATTERNS = [dim_of_result, dim_of_shared_output]
SHAPED_PATTERNS = RANKED_PATTERNS
"""Upstream's further patterns are for ops that compute their shape as a tensor, and no dialect here has one."""
