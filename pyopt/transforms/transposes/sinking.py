"""Moves `linalg.transpose` past elementwise ops, pads and concats, so that two of them meet and cancel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.dialects import tensor
from pyopt.dialects.linalg import Structured, Transpose
from pyopt.ir.affine_expr import Const, Dim
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.transposes.building import in_permuted_order, read_through_transpose, transposed

if TYPE_CHECKING:
    pass


@pattern(Transpose)
def compose_transposes(op: Transpose, rewriter: Rewriter) -> bool:
    """transpose(transpose(x, p), q) is transpose(x, p[q])."""
    first = op.input.producer
    if not isinstance(first, Transpose):
        return False
    rewriter.replace(op, Transpose.build(first.input, op.init, permuted(first.permutation, op.permutation)))
    return True


def _reads_in_place(op: Structured, position: int) -> bool:
    """Whether the map is the identity, which may spell a loop of size 1 as 0."""
    subscripts, sizes = op.maps[position].results, op.known_loop_sizes
    return len(subscripts) == len(sizes) and all(
        subscript is Dim(loop) or (subscript is Const(0) and sizes[loop] == 1)
        for loop, subscript in enumerate(subscripts)
    )


def pad_sinking(control: Control) -> Pattern:
    @pattern(tensor.Pad)
    def sink_through_pad(pad: tensor.Pad, rewriter: Rewriter) -> bool:
        """pad(transpose(x)) is transpose(pad(x)), if the padding is one value from outside."""
        transpose, padding = pad.source.producer, pad.constant_padding
        if not isinstance(transpose, Transpose) or padding is None or control(pad, 0):
            return False
        accept("arrange", "transpose, moved past a pad", pad, transpose)
        back = inverted(transpose.permutation)
        low, high = permuted(pad.mixed_low, back), permuted(pad.mixed_high, back)
        type = pad.result.type.with_shape(permuted(pad.result.type.shape, back))
        padded = rewriter.add(tensor.Pad.build(transpose.input, low, high, padding, type, pad.nofold))
        rewriter.replace(pad, transposed(rewriter, padded, transpose.permutation))
        return True

    return sink_through_pad


def sinking_patterns(control: Control) -> list[Pattern]:
    """`control` is asked about the op that the transpose would move past, and the operand that it is."""

    @pattern(Structured)
    def sink_through_elementwise(op: Structured, rewriter: Rewriter) -> bool:
        """f(transpose(x), y) is transpose(f(x, y)), with y read through a permuted map. Every loop must be parallel."""
        if isinstance(op, Transpose) or len(op.results) != 1 or not (op.is_all_parallel and op.maps[-1].is_identity):
            return False
        for position, value in enumerate(op.inputs):
            transpose = value.producer
            if isinstance(transpose, Transpose) and _reads_in_place(op, position) and not control(op, position):
                accept("arrange", "transpose, moved past an elementwise op", op, transpose)
                _sink(op, transpose.permutation, rewriter)
                return True
        return False

    @pattern(tensor.Concat)
    def sink_through_concat(concat: tensor.Concat, rewriter: Rewriter) -> bool:
        """concat(transpose(x), transpose(y)) is transpose(concat(x, y)), if all permute alike."""
        transposes = [value.producer for value in concat.operands if isinstance(value.producer, Transpose)]
        if len(transposes) < len(concat.operands) or len({part.permutation for part in transposes}) != 1:
            return False
        if control(concat, 0):
            return False
        accept("arrange", "transposes, moved past a concat", concat, transposes[0])
        permutation, type = transposes[0].permutation, concat.result.type
        type = type.with_shape(permuted(type.shape, inverted(permutation)))
        joined = rewriter.add(tensor.Concat.build(permutation[concat.axis], [part.input for part in transposes], type))
        rewriter.replace(concat, transposed(rewriter, joined, permutation))
        return True

    return [sink_through_elementwise, pad_sinking(control), sink_through_concat]


def _sink(op: Structured, permutation: Sequence[int], rewriter: Rewriter) -> None:
    back = inverted(permutation)
    new = in_permuted_order(op, back, transposed(rewriter, op.inits[0], back), {}, rewriter)
    for position, value in enumerate(new.inputs):
        if isinstance(value.producer, Transpose):
            read_through_transpose(new, position, rewriter)
    rewriter.replace(op, transposed(rewriter, new.result, permutation))
