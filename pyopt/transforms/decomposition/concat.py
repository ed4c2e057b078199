"""Other ways to spell `tensor.concat`."""

from __future__ import annotations

from pyopt.dialects import affine, tensor
from pyopt.ir.affine_expr import Symbol
from pyopt.ir.mixed import Mixed
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted
from pyopt.transforms.transposes.building import new_transpose


@pattern(tensor.Concat)
def decompose_concat(op: tensor.Concat, rewriter: Rewriter) -> bool:
    """concat(x, y) is an empty tensor into which x and then y are inserted. Always legal."""
    axis, type = op.axis, op.result.type
    shapes: list[list[Mixed]] = []
    ends: list[Mixed] = []
    for part in op.inputs:
        shapes.append(tensor.sizes_of(rewriter, part))
        length = shapes[-1][axis]
        ends.append(affine.composed_apply(rewriter, Symbol(0) + Symbol(1), [ends[-1], length]) if ends else length)
    whole = rewriter.add(tensor.Empty.build([*shapes[0][:axis], ends[-1], *shapes[0][axis + 1 :]], type.element))
    for part, sizes, start in zip(op.inputs, shapes, [0, *ends], strict=False):
        offsets = [start if other == axis else 0 for other in range(type.rank)]
        whole = rewriter.add(tensor.InsertSlice.build(part, whole, offsets, sizes, [1] * type.rank))
    rewriter.replace(op, tensor.cast_to(rewriter, whole, type))
    return True


def concat_along_first_axis(op: tensor.Concat, rewriter: Rewriter) -> None:
    """concat(x, y) is transpose(concat(transpose(x), transpose(y))), where each part lies in one piece."""
    permutation = [op.axis, *[axis for axis in range(op.result.type.rank) if axis != op.axis]]
    parts = [new_transpose(rewriter, part, permutation) for part in op.inputs]
    joined = new_transpose(rewriter, rewriter.add(tensor.Concat.build(0, parts)), inverted(permutation))
    rewriter.replace(op, tensor.cast_to(rewriter, joined, op.result.type))
