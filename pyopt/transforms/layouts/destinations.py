"""Rewrites ops that make or move a tensor so that they write into a destination, which bufferization can reuse."""

from __future__ import annotations

from itertools import product

from pyopt.analysis.weights import is_all_zeros
from pyopt.analysis.work import is_contraction
from pyopt.dialects import bufferization, tensor
from pyopt.dialects.linalg import PARALLEL, Copy, Fill, Generic, Structured, named_op
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.dominance import is_available
from pyopt.ir.effects import is_effect_free
from pyopt.ir.mixed import as_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.blocks import move_indexed_body
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.refusal import RefusalError


def generate_into(op: tensor.Generate | tensor.Pad, dest: Value, rewriter: Rewriter) -> Generic:
    """A generic that fills `dest` with what the op's body gives at each position. It takes the body."""
    rank, block = dest.type.rank, Block([dest.type.element])
    generic = rewriter.insert(Generic.build([], [dest], [AffineMap.identity(rank)], [PARALLEL] * rank, Region(block)))
    return move_indexed_body(op.body, generic, rewriter)


def fill_with_padding(op: tensor.Pad, dest: Value, rewriter: Rewriter) -> Structured:
    """Put in each element of `dest` what the pad would, were it padding. This may take the pad's body."""
    scalar = op.body.terminator.operands[0]
    if scalar.producer and scalar.constant is not None:
        scalar = rewriter.clone(scalar.producer).result
    elif scalar.block is op.body:
        return generate_into(op, dest, rewriter)
    return rewriter.insert(Fill.build(scalar, dest))


def in_destination_style(op: tensor.FromElements | tensor.Generate | tensor.Pad, rewriter: Rewriter) -> Op:
    """Replace the op by ones that write a new tensor, and give the last of them.

    A pad's body then runs for the source's elements too, so it must have no effects.
    """
    rewriter.before(op)
    if isinstance(op, tensor.FromElements):
        result = _inserted_one_by_one(op, rewriter)
    elif isinstance(op, tensor.Generate):
        result = generate_into(op, rewriter.add(tensor.Empty(op.operands, op.result_types)), rewriter).result
    else:
        result = _inserted_into_padding(op, rewriter)
    rewriter.replace(op, result)
    assert result.producer is not None
    return result.producer


def _inserted_one_by_one(op: tensor.FromElements, rewriter: Rewriter) -> Value:
    shape = op.result.type.shape
    result = rewriter.add(tensor.Empty([], op.result_types))
    numbers = [rewriter.index(number) for number in range(max(shape, default=0))]
    for element, position in zip(op.operands, product(*[numbers[:size] for size in shape]), strict=True):
        result = rewriter.add(tensor.Insert([element, result, *position], op.result_types))
    return result


def _inserted_into_padding(op: tensor.Pad, rewriter: Rewriter) -> Value:
    if op.crops or not is_effect_free(op):
        raise RefusalError("the pad crops its source, or its body has effects", op)
    type, [sizes] = op.result.type, op.reify_shapes(rewriter)
    dynamic = [rewriter.index(size) for size, static in zip(sizes, type.shape, strict=True) if static == DYNAMIC]
    if op.nofold and not op.padded_axes:
        allocated = rewriter.add(bufferization.AllocTensor.from_groups([dynamic, [], []], [type]))
        return rewriter.add(Copy.build(op.source, allocated))
    filled = fill_with_padding(op, rewriter.add(tensor.Empty(dynamic, [type])), rewriter).result
    window = [*map(as_mixed, op.mixed_low)], tensor.sizes_of(rewriter, op.source), [1] * type.rank
    return rewriter.add(tensor.InsertSlice.build(op.source, filled, *window))


def insert_by_copy(op: tensor.SliceInsertion, rewriter: Rewriter) -> Copy:
    """insert(x, y) is insert(copy(x into slice(y)), y), which always holds. Gives the copy."""
    if isinstance(op.source.producer, Copy):
        return op.source.producer
    rewriter.before(op.computation_point)
    part = rewriter.add(tensor.ExtractSlice.build(op.dest, *op.window, op.source.type))
    copy = rewriter.insert(Copy.build(op.source, part))
    rewriter.before(op)
    rewriter.replace(op, type(op).with_window([copy.result, op.dest], op.window, op.result_types))
    return copy


def _starts_at_zero(op: Structured) -> bool:
    start = op.inits[0]
    while isinstance(start.producer, Copy):
        start = start.producer.inputs[0]
    return is_all_zeros(start)


@pattern(named_op("add"))
def fold_add_into_dest(op: Structured, rewriter: Rewriter) -> bool:
    """(0 + a * b) + c is c + a * b, if nothing else reads the contraction. A sum of floats then rounds differently."""
    for total, addend in (op.inputs, op.inputs[::-1]) if op.results else ():
        contraction = total.producer
        if not isinstance(contraction, Structured) or len(total.uses) != 1 or not is_available(addend, contraction):
            continue
        loops = contraction.maps[-1].result_dims
        is_ordered = list(loops) == sorted(contraction.maps[-1].bare_dims) and len(set(loops)) == len(loops)
        is_plain = is_contraction(contraction) and len(contraction.body.arguments[-1].uses) == 1
        if is_plain and is_ordered and _starts_at_zero(contraction) and total.type is addend.type is op.result.type:
            rewriter.set_operand(contraction, contraction.input_count, addend)
            rewriter.replace(op, total)
            return True
    return False
