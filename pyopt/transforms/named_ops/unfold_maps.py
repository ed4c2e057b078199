"""Spells out the transposes and broadcasts that a generic's maps perform on its inputs."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.linalg import Broadcast, Generic, Transpose
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC, RankedTensorType
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Generic)
def unfold_input_maps(op: Generic, rewriter: Rewriter) -> bool:
    """Each tensor input is first transposed and broadcast to the shape of the loops, then read in order.

    Legal when every map only picks and reorders loops. It needs static shapes, and leaves an op of one
    input alone.
    """
    if not (op.on_tensors and op.is_all_parallel) or (len(op.inputs), len(op.inits)) == (1, 1):
        return False
    if not all(map.is_projected_permutation for map in op.maps) or any(DYNAMIC in t.shape for t in op.operand_types):
        return False
    inputs, maps = op.inputs, list(op.maps)
    folded = [
        position
        for position, input in enumerate(inputs)
        if isinstance(input.type, RankedTensorType) and not maps[position].is_identity
    ]
    sizes = op.static_loop_sizes
    # The verifier does not compare sizes with 0, but those of transpose and broadcast do.
    if not folded or any(inputs[i].type.shape != tuple([sizes[dim] for dim in maps[i].bare_dims]) for i in folded):
        return False
    for position in folded:
        inputs[position] = _in_loop_order(rewriter, inputs[position], maps[position].bare_dims, sizes)
        maps[position] = AffineMap.identity(op.loop_count)
    rewriter.replace(op, Generic.build(inputs, op.inits, maps, op.iterators, op.regions[0].take()))
    return True


def _in_loop_order(rewriter: Rewriter, value: Value, loops: tuple[int, ...], sizes: tuple[int, ...]) -> Value:
    ordered, element = sorted(loops), value.type.element
    if list(loops) != ordered:
        empty = rewriter.add(tensor.Empty.build([sizes[loop] for loop in ordered], element))
        value = rewriter.add(Transpose.build(value, empty, map(loops.index, ordered)))
    if missing := [loop for loop in range(len(sizes)) if loop not in loops]:
        value = rewriter.add(Broadcast.build(value, rewriter.add(tensor.Empty.build(sizes, element)), missing))
    return value
