"""A `tensor.extract` that follows the loops is an input in disguise."""

from __future__ import annotations

from pyopt.analysis.bodies import is_elementwise
from pyopt.dialects import linalg, tensor
from pyopt.ir.affine_expr import AffineExpr, Const, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(linalg.Generic)
def gather_to_input(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """The body's one `t[i, 0, j]` becomes the input `t` with the map `(i, 0, j)`.

    `t` must exist outside the op, and each loop must span the axis that it indexes, as loops do for any input.
    """
    extracts = [inner for inner in op.body.ops if isinstance(inner, tensor.Extract)]
    if len(extracts) != 1 or len(op.results) != 1:
        return False
    extract = extracts[0]
    source, subscripts = extract.tensor, [_subscript(index, op) for index in extract.indices]
    if None in subscripts:
        return False
    if op.defines(source):
        return decline("raise", "the gathered tensor is built inside the body", op)
    if not is_elementwise(op):
        return decline("raise", "the op around the gather is not elementwise", op)
    read = AffineMap(op.loop_count, filter(None, subscripts))
    if not _loops_span_axes(op, read, source):
        return decline("raise", "a loop is not known to span the axis of the gathered tensor that it indexes", op)
    accept("raise", "made the gathered tensor an input", op)

    body = op.body
    element = body.add_argument(extract.result.type)
    body.set_arguments([element, *body.arguments[:-1]])
    rewriter.replace(extract, element)
    notes = {name: value for name, value in op.attributes.items() if name in op.inherent}
    inputs, maps = [source, *op.inputs], [read, *op.maps]
    rewriter.replace(op, linalg.Generic.build(inputs, op.inits, maps, op.iterators, op.regions[0].take(), notes))
    return True


def _subscript(index: Value, op: linalg.Generic) -> AffineExpr | None:
    """The index in terms of this op's loops. A `linalg.index` of an enclosing op is none of them."""
    if isinstance(index.producer, linalg.Index) and index.producer.parent is op:
        return Dim(index.producer.dim.value)
    return Const(0) if constant_int(index) == 0 else None


def _loops_span_axes(op: linalg.Generic, read: AffineMap, source: Value) -> bool:
    """A loop's extent comes through the output's map.

    Upstream looks at the result's axis of the same number instead. Asking both keeps its output where that is right.
    """
    shape, written = op.result.type.shape, op.maps[-1].bare_dims
    return all(
        loop is None or DYNAMIC != size == shape[written.index(loop)] == shape[loop]
        for loop, size in zip(read.result_dims, source.type.shape, strict=True)
    )
