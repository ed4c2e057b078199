"""What follows the dropping of unit loops: reductions that became parallel, and slices with unit axes."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.coverage import reaches_each_element_once_at_most, reaches_every_element
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Generic)
def move_init_to_input(op: Generic, rewriter: Rewriter) -> bool:
    """An init that a parallel op reads becomes an input, if each of its elements is written exactly once."""
    if not op.results or not op.is_all_parallel:
        return False
    moved = [
        position
        for position in op.init_positions
        if op.reads(position)
        and reaches_every_element(op, position)
        and reaches_each_element_once_at_most(op, position)
    ]
    if not moved:
        return False
    count, body, inits = op.input_count, op.body, op.inits
    for position in moved:
        init = op.operands[position]
        with rewriter.excursion():
            rewriter.after_value(init)
            sizes, type = tensor.sizes_of(rewriter, init), init.type
            inits[position - count] = rewriter.add(tensor.Empty.build(sizes, type.element, tensor.encoding_of(type)))
    order = [*range(count), *moved]
    maps = [op.maps[position] for position in (*order, *op.init_positions)]
    arguments = [body.arguments[position] for position in order]
    arguments += [body.add_argument(init.type.element) for init in inits]
    for position in op.init_positions:
        if position not in moved:
            arguments[len(moved) + position] = body.arguments[position]
    body.set_arguments(arguments)
    inputs = [op.operands[position] for position in order]
    new = Generic.build(inputs, inits, maps, op.iterators, op.regions[0].take(), op.discardable_attributes)
    rewriter.insert(new)
    rewriter.revisit(body)
    rewriter.replace(op, new)
    return True


def _trailing_groups(shape: Sequence[int]) -> list[range]:
    """A reassociation in which each unit axis joins the other axis after it, or else the last."""
    ends = [axis + 1 for axis, size in enumerate(shape) if size != 1]
    ends[-1:] = [len(shape)] if ends else []
    return [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]


@pattern(tensor.ExtractSlice)
def extract_without_unit_axes(op: tensor.ExtractSlice, rewriter: Rewriter) -> bool:
    """A slice with axes of size 1 is the expansion of one without."""
    type = op.result.type
    if 1 not in type.shape:
        return False
    narrow = type.with_shape(size for size in type.shape if size != 1)
    sliced = rewriter.add(tensor.ExtractSlice.build(op.source, *op.window, narrow))
    rewriter.replace(op, tensor.expand(rewriter, sliced, _trailing_groups(type.shape), type))
    return True


@pattern(tensor.SliceInsertion)
def insert_without_unit_axes(op: tensor.SliceInsertion, rewriter: Rewriter) -> bool:
    """Inserting a source with axes of size 1 is inserting it without them."""
    source = op.source
    if 1 not in source.type.shape:
        return False
    with rewriter.excursion():
        rewriter.before(op.computation_point)
        narrow = rewriter.add(tensor.CollapseShape.build(source, _trailing_groups(source.type.shape)))
    rewriter.replace(op, op.build(narrow, op.dest, *op.window))
    return True


SLICE_PATTERNS = [extract_without_unit_axes, insert_without_unit_axes]
