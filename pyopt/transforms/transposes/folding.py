"""Folds a transpose into the indexing maps of the op that makes its input, or of one that reads its result."""

from __future__ import annotations

from pyopt.analysis.forms import transposition_of
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic, Structured, Transpose
from pyopt.dialects.linalg.matmul import BatchMatmul, Matmul
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.effects import is_effect_free
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import permuted
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.interchange import interchange, interchange_obstacle
from pyopt.transforms.named_ops.generalize import generalize, generalize_with_attributes
from pyopt.transforms.transposes.building import map_before, read_through_transpose, transposed_unless_empty


@pattern(Generic)
def name_transpose(op: Generic, rewriter: Rewriter) -> bool:
    """A generic that only permutes is a `linalg.transpose`, if its operands agree on which sizes are static."""
    permutation = transposition_of(op)
    if permutation is None or permuted(op.operands[0].type.shape, permutation) != [*op.operands[1].type.shape]:
        return False
    rewriter.replace(op, Transpose.build(op.operands[0], op.operands[1], permutation))
    return True


@pattern(Matmul, BatchMatmul)
def transpose_into_matmul(op: Matmul | BatchMatmul, rewriter: Rewriter) -> bool:
    """matmul(a, transpose(b)) is a matmul that reads b by columns, and likewise for a. One side at most ends so."""
    defaults = op.inherent["indexing_maps"].default
    assert isinstance(defaults, ArrayAttr)
    for position in 1, 0:
        transpose, maps = op.operands[position].producer, list(op.maps)
        if not isinstance(transpose, Transpose):
            continue
        rank = len(transpose.permutation)
        if transpose.permutation != (*range(rank - 2), rank - 1, rank - 2) or rank != op.loop_count - 1:
            continue
        maps[position] = map_before(transpose, maps[position])
        if any(map is not defaults.items[other] for other, map in enumerate(maps) if other != position):
            decline("arrange", "the matmul's other operand is transposed or broadcast already", op, transpose)
            continue
        accept("arrange", "transpose, into the matmul's maps", op, transpose)
        inputs = [transpose.input if other == position else value for other, value in enumerate(op.inputs)]
        new = op.build(inputs, op.inits, op.attributes)
        new.set_attribute("indexing_maps", ArrayAttr(maps))
        rewriter.replace(op, new)
        return True
    return False


def folding_into_reader(control: Control) -> Pattern:
    @pattern(Structured)
    def transpose_into_reader(op: Structured, rewriter: Rewriter) -> bool:
        """op(transpose(x)) is op(x) under a permuted map. Always legal, but a named op becomes generic."""
        for position, value in enumerate(op.inputs):
            if not isinstance(value.producer, Transpose):
                continue
            if reason := control(op, position):
                decline("arrange", reason, op, value.producer)
                continue
            accept("arrange", "transpose, into its reader's maps", op, value.producer)
            read_through_transpose(generalize_with_attributes(op, rewriter), position, rewriter)
            return True
        return False

    return transpose_into_reader


def _order_of_writing(written: AffineMap) -> list[int]:
    """The loops, with those that the map uses in its order and the others where they are."""
    in_order = iter(written.bare_dims)
    return [next(in_order) if loop in written.used_dims else loop for loop in range(written.dim_count)]


def folding_into_producer(control: Control) -> Pattern:
    @pattern(Transpose)
    def transpose_into_producer(transpose: Transpose, rewriter: Rewriter) -> bool:
        """transpose(op(outs: c)) is op(outs: transpose(c)) under a permuted map, if nothing else uses that result."""
        result = transpose.input
        op = result.producer
        if not isinstance(op, Structured) or isinstance(op, Transpose):
            return False
        if reason := f"{len(result.uses)} uses" if len(result.uses) > 1 else control(transpose, 0):
            return decline("arrange", reason, transpose, op)
        accept("arrange", "transpose, into its producer's result map", transpose, op)
        op, position = generalize(op, rewriter), op.input_count + result.index
        if len(op.results) == 1 and is_effect_free(op):
            rewriter.before(transpose)
        else:
            rewriter.after(op)
        inits, maps, permutation = op.inits, list(op.maps), transpose.permutation
        inits[result.index] = transposed_unless_empty(rewriter, inits[result.index], permutation)
        written = maps[position] = maps[position].with_results(permuted(maps[position].results, permutation))
        new = rewriter.insert(Generic.build(op.inputs, inits, maps, op.iterators, op.regions[0].take(), op.attributes))
        if len(inits) == 1 and written.is_projected_permutation:
            order = _order_of_writing(written)
            if not interchange_obstacle(new, order):
                interchange(new, order, rewriter)
        rewriter.replace(transpose, tensor.cast_to(rewriter, new.results[result.index], transpose.result.type))
        rewriter.replace(op, new)
        return True

    return transpose_into_producer
