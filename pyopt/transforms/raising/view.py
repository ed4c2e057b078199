"""A generic that copies one row, or plane, of its input is a slice."""

from __future__ import annotations

from pyopt.analysis.bodies import only_copies
from pyopt.dialects import arith, linalg, tensor
from pyopt.ir.affine_expr import Const
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, Type
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(linalg.Generic)
def view_to_slice(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """out[i, j] = x[i, 2, j] is a rank-reducing slice of x, if every loop indexes x once and in order."""
    if not (op.results and only_copies(op)):
        return False
    (source, init), (read, written) = op.operands, op.maps
    if not written.is_identity or len(read.results) <= len(written.results):
        return False
    if not _keeps_loops_in_order(read):
        return decline("raise", "the copy repeats, reorders or shifts elements, which a slice cannot", op)
    if 0 in source.type.shape or not _constants_in_bounds(read, source.type):
        return decline("raise", "the slice would start outside the input", op)
    if tensor.encoding_of(init.type) is not tensor.encoding_of(source.type):
        return decline("raise", "the copy changes the tensor's encoding", op)
    accept("raise", "replaced a copy of a lower-rank view by a slice", op)

    def size(loop: int) -> Mixed:
        static = init.type.shape[loop]
        return rewriter.add(tensor.Dim.build(init, rewriter.add(arith.index(loop)))) if static == DYNAMIC else static

    offsets = [expr.value if isinstance(expr, Const) else 0 for expr in read.results]
    sizes = [1 if loop is None else size(loop) for loop in read.result_dims]
    rewriter.replace(op, tensor.ExtractSlice.build(source, offsets, sizes, [1] * len(sizes), init.type))
    return True


def _keeps_loops_in_order(read: AffineMap) -> bool:
    return read.with_results([expr for expr in read.results if not isinstance(expr, Const)]).is_identity


def _constants_in_bounds(read: AffineMap, type: Type) -> bool:
    constants = [
        (expr.value, size) for expr, size in zip(read.results, type.shape, strict=True) if isinstance(expr, Const)
    ]
    return all(index >= 0 and (size == DYNAMIC or index < size) for index, size in constants)
