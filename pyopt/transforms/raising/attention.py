"""Two contractions around a softmax are `iree_linalg_ext.attention`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from pyopt.analysis.weights import is_all_zeros
from pyopt.analysis.work import Reshape, behind_reshapes, is_contraction
from pyopt.dialects import arith, iree_linalg_ext, tensor
from pyopt.dialects.linalg import Softmax, Structured
from pyopt.families.reassociation import groups_for_collapse, groups_of_lengths
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, FloatAttr
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.types import DYNAMIC, FloatType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter


class _NearMissError(Exception):
    """Why a contraction of a softmax stays as it is."""


class _Read(NamedTuple):
    """A tensor, and for each of its axes the attention's loops that run along it."""

    value: Value
    axes: list[list[int]]

    @property
    def loops(self) -> list[int]:
        return [loop for axis in self.axes for loop in axis]

    @property
    def can_be_split(self) -> bool:
        pairs = zip(self.axes, self.value.type.shape, strict=True)
        return bool(self.axes) and all(len(axis) == 1 or size != DYNAMIC for axis, size in pairs)


class _Scores(NamedTuple):
    """The ops from the first contraction to the second."""

    product: Structured
    adjustment: Structured | None
    """What scales and masks the product."""
    shapes: list[tuple[int, ...]]
    """Every shape that the scores take on the way."""


class _Adjustment(NamedTuple):
    scaling: Op | None = None
    """A product with, or a division by, `amount`."""
    amount: Value | None = None
    mask: int | None = None
    """The position of the operand that is added or that selects."""


def _is_plain_contraction(op: Op | None) -> bool:
    """0 + sum(a * b), in one float type."""
    if not (isinstance(op, Structured) and is_contraction(op) and op.input_count == 2):
        return False
    match op.body.ops:
        case [arith.MulF(operands=factors), arith.AddF(), _] if op.body.arguments[-1] not in factors:
            return all(map.is_projected_permutation for map in op.maps) and is_all_zeros(op.inits[0])
    return False


def _find_scores(weights: Value, user: Op) -> _Scores:
    """Walk back from the second contraction's operand, which comes from a softmax."""
    shapes = [weights.type.shape]

    def source_of(value: Value) -> Op | None:
        while True:
            shapes.append(value.type.shape)
            if len(value.uses) != 1 or value.block is not user.block:
                raise _NearMissError("the scores are needed elsewhere too, or in another block")
            if not isinstance(value.producer, Reshape):
                return value.producer
            value = value.producer.src

    softmax = source_of(weights)
    assert isinstance(softmax, Softmax)
    if softmax.dimension.value != softmax.input.type.rank - 1:
        raise _NearMissError("the softmax does not run along the last axis")
    product = source_of(softmax.input)
    adjustment: Structured | None = None
    if isinstance(product, Structured) and product.is_all_parallel and (position := _score_position(product)) >= 0:
        adjustment = product
        product = source_of(adjustment.operands[position])
    if not (isinstance(product, Structured) and _is_plain_contraction(product)):
        raise _NearMissError("the scores are not a plain contraction, with at most one op to scale and mask it")
    return _Scores(product, adjustment, shapes)


def _score_position(op: Structured) -> int:
    """Which input is a contraction's result; -1 if none is."""
    sources = map(behind_reshapes, op.inputs)
    return next((position for position, source in enumerate(sources) if _is_plain_contraction(source)), -1)


def _other_operand(op: Op, value: Value) -> Value:
    return op.operands[op.operands[0] is value]


def _read_adjustment(op: Structured) -> _Adjustment:
    """The body must be score * c or score / c, then + mask or select(mask, score, -inf). Either may be missing."""
    position, steps = _score_position(op), op.body.ops[:-1]
    inputs = op.body.arguments[: op.input_count]
    score: Value = inputs[position]
    found = _Adjustment()
    if steps and isinstance(step := steps[0], (arith.MulF, arith.DivF)):
        amount = _other_operand(step, score)
        is_scaled = step.operands[0] is score or (isinstance(step, arith.MulF) and step.operands[1] is score)
        if is_scaled and amount.block is not op.body:
            found, score, steps = _Adjustment(step, amount), step.result, steps[1:]
    mask = None
    match steps:
        case [arith.AddF() as step] if score in step.operands:
            mask = _other_operand(step, score)
        case [arith.Select(operands=[flag, kept, Value(constant=FloatAttr() as rest)]) as step]:
            mask = flag if kept is score and rest.value == -math.inf else None
    if mask and mask in inputs and mask.index != position and op.maps[mask.index].is_projected_permutation:
        found, score, steps = found._replace(mask=mask.index), steps[0].result, []
    if steps or op.yielded != [score] or not (op.maps[position].is_identity and op.maps[-1].is_identity):
        raise _NearMissError("the scores get more than a constant scale and then a mask")
    return found


class _Loops:
    """The attention's loops. The first are the axes of the scores, in the shape of theirs that has most."""

    def __init__(self, shapes: Sequence[tuple[int, ...]]) -> None:
        self.sizes = max(shapes, key=len)
        self.keys = len(self.sizes) - 1
        self.unused = count(len(self.sizes))
        self.groups = {shape: self._groups(shape) for shape in shapes}

    def _groups(self, shape: tuple[int, ...]) -> Sequence[Sequence[int]]:
        if shape == self.sizes:
            return groups_of_lengths([1] * len(shape))
        keeps_keys = min(self.sizes) > 0 and shape[-1:] == self.sizes[-1:]
        groups = groups_for_collapse(self.sizes[:-1], shape[:-1]) if keeps_keys else None
        if not groups:
            raise _NearMissError("the scores are reshaped with dynamic sizes, or along the keys")
        return [*groups, [self.keys]]

    def reads(self, op: Structured, scores: int) -> list[_Read]:
        """Each operand of an op that has the scores at this position. Its other loops are new ones."""
        groups = self.groups[op.operands[scores].type.shape]
        parts = {loop: list(group) for loop, group in zip(op.maps[scores].bare_dims, groups, strict=True)}
        parts |= {loop: [next(self.unused)] for loop in range(op.loop_count) if loop not in parts}
        pairs = zip(op.operands, op.maps, strict=True)
        return [_Read(value, [parts[loop] for loop in map.bare_dims]) for value, map in pairs]

    def split(self, read: _Read, builder: Builder) -> Value:
        """The tensor with one axis for each of its loops."""
        type = read.value.type
        if len(read.loops) == type.rank:
            return read.value
        pairs = zip(read.axes, type.shape, strict=True)
        shape = [self.sizes[loop] if len(axis) > 1 else size for axis, size in pairs for loop in axis]
        return tensor.expand(builder, read.value, groups_of_lengths(map(len, read.axes)), type.with_shape(shape))


def _check_roles(loops: _Loops, *reads: _Read) -> None:
    query, key, value, output = (set(read.loops) for read in reads)
    scores = set(range(len(loops.sizes)))
    rows = scores - {loops.keys}
    sums_fit = query - scores == key - scores and value - scores == output - scores
    keys_fit = loops.keys in key and key & scores == value & scores
    if not (sums_fit and keys_fit and query & scores == rows == output & scores):
        raise _NearMissError("the loops do not divide into batches, queries, keys, depth and width")
    if not (query - scores and value - scores):
        raise _NearMissError("the queries or the values are single numbers")


def _scale(adjustment: _Adjustment, element: FloatType, builder: Builder) -> Value:
    if adjustment.amount and isinstance(adjustment.scaling, arith.MulF):
        return adjustment.amount
    one = builder.constant(FloatAttr(1.0, element))
    return builder.add_folded(arith.DivF.build(one, adjustment.amount)) if adjustment.amount else one


def _raise(op: Structured, position: int, is_allowed: bool, rewriter: Rewriter) -> None:
    scores = _find_scores(op.operands[position], op)
    loops, adjustment, masks = _Loops(scores.shapes), _Adjustment(), []
    if scores.adjustment:
        adjustment = _read_adjustment(scores.adjustment)
        if adjustment.mask is not None:
            masks = [loops.reads(scores.adjustment, -1)[adjustment.mask]]
    query, key = sorted(loops.reads(scores.product, -1)[:2], key=lambda read: loops.keys in read.loops)
    *factors, output = loops.reads(op, position)
    value = factors[1 - position]
    _check_roles(loops, query, key, value, output)
    if not all(read.can_be_split for read in (query, key, value, *masks, output)):
        raise _NearMissError("an operand is one number, or would need a reshape with dynamic sizes")
    if not is_allowed:
        raise _NearMissError("this is attention, but the file has no op of iree_linalg_ext")
    accept("raise", "replaced two contractions and a softmax by attention", op)

    element = op.result.type.element
    assert isinstance(element, FloatType)
    reads = [query, key, value, _Read(_scale(adjustment, element, rewriter), []), *masks, output]
    loop_count = next(loops.unused)
    maps = ArrayAttr([AffineMap.projection(loop_count, read.loops) for read in reads])
    operands = [loops.split(read, rewriter) for read in reads]
    body = Block([element])
    body.insert(iree_linalg_ext.Yield(body.arguments))
    new = iree_linalg_ext.Attention(operands, [operands[-1].type], {"indexing_maps": maps}, [Region(body)])
    result = rewriter.add(new)
    if result.type is not op.result.type:
        groups = groups_of_lengths(map(len, output.axes))
        result = rewriter.add(tensor.CollapseShape.build(result, groups, op.result.type))
    rewriter.replace(op, result)


def attention_raising(root: Op) -> Pattern:
    while root.parent:
        root = root.parent
    is_allowed = any(op.dialect == iree_linalg_ext.Attention.dialect for op in root.walk())

    @pattern(Structured)
    def graph_to_attention(op: Structured, rewriter: Rewriter) -> bool:
        """softmax(q @ k * c + mask) @ v is attention(q, k, v, c, mask), up to rounding.

        Both sums must start from zero, and nothing else may read the scores. Reshapes between the ops may regroup
        static axes, but not the keys. Nothing goes into the op's body, where IREE would hand it a scaled score.
        """
        if not _is_plain_contraction(op):
            return False
        for position, value in enumerate(op.inputs):
            if isinstance(behind_reshapes(value), Softmax):
                try:
                    _raise(op, position, is_allowed, rewriter)
                    return True
                except _NearMissError as miss:
                    decline("raise", str(miss), op)
        return False

    return graph_to_attention
