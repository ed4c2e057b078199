"""A matmul can read its right-hand side transposed, so a generic that transposes it beforehand can go."""

from __future__ import annotations

from pyopt.analysis.bodies import only_copies
from pyopt.dialects import linalg
from pyopt.dialects.linalg.loops import indexing_fault
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(linalg.Matmul, linalg.BatchMatmul)
def absorb_transpose(op: linalg.Matmul | linalg.BatchMatmul, rewriter: Rewriter) -> bool:
    """matmul(a, transpose(b)) is matmul(a, b) with b's last two subscripts swapped. Its `cast` stays as it is.

    The matmul must have its default maps, and the generic must do nothing but swap those two axes.
    """
    producer = op.operands[1].producer
    if not (isinstance(producer, linalg.Generic) and only_copies(producer)):
        return False
    read, written = producer.maps
    if read is written or not (read.is_permutation and written.is_permutation):
        return False
    rank = producer.loop_count
    swap = AffineMap.projection(rank, [*range(rank - 2), rank - 1, rank - 2])
    if not (read.is_identity and written is swap and producer.is_all_parallel):
        return decline(
            "raise", "the transpose does not read in order and write its last two axes swapped", op, producer
        )
    if op.has_own_maps:
        return decline("raise", "the matmul already has indexing maps of its own", op, producer)
    (lhs, _, init), rhs = op.operands, producer.inputs[0]
    maps = op.maps[0], swap.compose(op.maps[1]), op.maps[2]
    if indexing_fault(maps, (lhs.type, rhs.type, init.type), op.loop_count):
        return decline("raise", "the static sizes of the transpose's input do not fit the matmul", op, producer)
    accept("raise", "folded the transpose into the matmul's indexing maps", op, producer)
    rewriter.replace(op, op.build([lhs, rhs], init, {**op.attributes, "indexing_maps": ArrayAttr(maps)}))
    return True
