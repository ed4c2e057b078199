"""Gives generics the names by which back ends look for contractions, fills and copies."""

from __future__ import annotations

from pyopt.analysis.work import is_contraction, only_moves_data
from pyopt.dialects import tensor
from pyopt.dialects.linalg import PARALLEL, REDUCTION, Generic
from pyopt.families.reassociation import groups_of_lengths
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.named_ops.specialize import named_form, specialize_generic


def _is_matmul_without_rows(op: Generic) -> bool:
    """out[b, n] += x[b, k] * w[b, k, n], where b may be missing and w may be transposed."""
    batch = op.loop_count - 2
    if len(op.operands) != 3 or batch not in (0, 1) or op.iterators != (*[PARALLEL] * (batch + 1), REDUCTION):
        return False
    *b, n, k = range(op.loop_count)
    x, w, out = [list(map.result_dims) for map in op.maps]
    return x == [*b, k] and w in ([*b, k, n], [*b, n, k]) and out == [*b, n] and not op.index_ops


def _with_one_row(op: Generic, rewriter: Rewriter) -> Generic:
    batch = op.loop_count - 2
    groups = groups_of_lengths([*[1] * batch, 2])

    def with_row(value: Value) -> Value:
        *outer, last = value.type.shape
        return tensor.expand(rewriter, value, groups, value.type.with_shape([*outer, 1, last]))

    *b, m, n, k = range(batch + 3)
    weight = op.maps[1].compose(AffineMap.projection(batch + 3, [*b, n, k]))
    maps = [AffineMap.projection(batch + 3, [*b, m, k]), weight, AffineMap.projection(batch + 3, [*b, m, n])]
    inputs, init = [with_row(op.inputs[0]), op.inputs[1]], with_row(op.inits[0])
    new = rewriter.insert(Generic.build(inputs, [init], maps, [PARALLEL, *op.iterators], op.regions[0].take()))
    rewriter.replace(op, tensor.CollapseShape.build(new.result, groups, op.result.type))
    rewriter.before(new)
    return new


@pattern(Generic)
def restore_name(op: Generic, rewriter: Rewriter) -> bool:
    """`specialize_generic` says when a name fits. A matmul whose one row was folded away gets it back first."""
    if not is_contraction(op):
        return only_moves_data(op) and specialize_generic.rewrite(op, rewriter)
    lacks_rows = _is_matmul_without_rows(op)
    if lacks_rows:
        op = _with_one_row(op, rewriter)
    if named := named_form(op):
        accept("name", f"a plain contraction, as {named.name}", op)
        rewriter.replace(op, named)
        return True
    decline("name", "no named op has this contraction's loops and body", op)
    return lacks_rows
