"""Transposes around the ops of iree_linalg_ext that have indexing maps."""

from __future__ import annotations

from pyopt.analysis.forms import transposition_of
from pyopt.dialects.iree_linalg_ext import Attention, Dequantize
from pyopt.dialects.linalg import Generic, Transpose
from pyopt.ir.attributes import ArrayAttr
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import permuted
from pyopt.transforms.transposes.building import new_transpose, read_through_transpose

_VALUES = 2


@pattern(Attention)
def transpose_values(op: Attention, rewriter: Rewriter) -> bool:
    """Attention reads transpose(v) under a swapped map, so that its second sum runs along the last axis.

    An argument stays as it is, since its transpose would have nothing to fold into.
    """
    maps, rank = op.maps, op.value.type.rank
    query, key, value, output = (maps[position].used_dims for position in (0, 1, _VALUES, -1))
    summed, columns = (key & value) - query - output, (value & output) - query - key
    if (
        op.value.producer is None
        or len(summed) != 1
        or len(columns) != 1
        or maps[_VALUES].bare_dims[-2:] != (*summed, *columns)
    ):
        return False
    accept("arrange", "attention reads its values transposed", op)
    swap = [*range(rank - 2), rank - 1, rank - 2]
    maps[_VALUES] = maps[_VALUES].with_results(permuted(maps[_VALUES].results, swap))
    op.set_attribute("indexing_maps", ArrayAttr(maps))
    rewriter.set_operand(op, _VALUES, new_transpose(rewriter, op.value, swap))
    return True


@pattern(Attention)
def transpose_into_attention(op: Attention, rewriter: Rewriter) -> bool:
    """attention(transpose(x)) is attention(x) under a permuted map. IREE has made its transposes generic by then."""
    for position, value in enumerate(op.ins):
        if isinstance(value.producer, Generic) and len(value.uses) == 1 and transposition_of(value.producer):
            accept("arrange", "transpose, into attention's maps", op, value.producer)
            read_through_transpose(op, position, rewriter)
            return True
    return False


@pattern(Transpose)
def transpose_into_dequantize(transpose: Transpose, rewriter: Rewriter) -> bool:
    """transpose(dequantize(x)) is dequantize(x) under a permuted result map, if nothing else uses that result."""
    op = transpose.input.producer
    if not isinstance(op, Dequantize) or op.use_count != 1:
        return False
    accept("arrange", "transpose, into its producer's result map", transpose, op)
    *maps, written = op.maps
    maps.append(written.with_results(permuted(written.results, transpose.permutation)))
    attributes = {**op.attributes, "indexing_maps": ArrayAttr(maps)}
    rewriter.replace(
        transpose, Dequantize([*op.ins, transpose.init], transpose.result_types, attributes, segments=op.segments)
    )
    return True
