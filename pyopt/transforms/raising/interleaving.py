"""Two fields of packed integers, cut out separately and then joined, are one generic that picks a field by index."""

from __future__ import annotations

from pyopt.analysis.work import behind_reshapes, is_heavy
from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import Generic, Index
from pyopt.families.reassociation import groups_of_lengths
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import CloneMap, Value
from pyopt.ir.effects import is_hoistable
from pyopt.ir.types import IntegerType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.pointwise import pointwise

_LONGEST_FIELD = 3
"""A shift, a mask and an offset. Both fields are computed for each element, so they must be this cheap."""


def _field(value: Value) -> tuple[Value, list[Generic]]:
    """The tensor that cheap integer ops make this one from, element by element, and those ops in order."""
    steps: list[Generic] = []
    while len(steps) < _LONGEST_FIELD and isinstance(op := value.producer, Generic) and _is_cheap_step(op):
        steps.insert(0, op)
        value = op.inputs[0]
    return value, steps


def _is_cheap_step(op: Generic) -> bool:
    scalars = op.body.ops[:-1]
    return (
        len(op.operands) == 2
        and op.use_count == op.input_count == 1
        and all(map.is_identity for map in op.maps)
        and not op.reads(1)
        and isinstance(op.result.type.element, IntegerType)
        and len(scalars) <= _LONGEST_FIELD
        and all(is_hoistable(scalar) and not is_heavy(scalar) for scalar in scalars)
    )


def _apply(steps: list[Generic], builder: Builder, scalar: Value) -> Value:
    for step in steps:
        mapping: CloneMap = {step.body.arguments[0]: scalar}
        for op in step.body.ops[:-1]:
            builder.clone(op, mapping)
        scalar = mapping.get(step.yielded[0], step.yielded[0])
    return scalar


def _before_unit_axis(value: Value, axis: int) -> Value:
    """Looks through the reshape by which a stack gives its parts the new axis."""
    shape, expand = value.type.shape, value.producer
    if isinstance(expand, tensor.ExpandShape) and expand.src.type.shape == shape[:axis] + shape[axis + 1 :]:
        return expand.src if behind_reshapes(value) is expand.src.producer else value
    return value


@pattern(tensor.Concat)
def interleaved_fields(concat: tensor.Concat, rewriter: Rewriter) -> bool:
    """concat(f(q), g(q))[..., p, ...] is select(p == 0, f(q), g(q)), for static shapes and f and g that cannot trap."""
    if len(concat.operands) != 2 or not concat.result.type.is_static:
        return False
    axis = concat.axis
    (packed, first), (other, second) = [_field(_before_unit_axis(part, axis)) for part in concat.operands]
    if packed is not other or not (first and second) or not packed.type.is_static:
        return False
    accept("raise", "replaced the concat of two packed fields by one generic", concat)

    def pick(inside: Builder, element: Value) -> Value:
        is_first = inside.add(arith.CmpI.build("eq", inside.add(Index.build(axis)), inside.index(0)))
        return inside.add(arith.Select.build(is_first, _apply(first, inside, element), _apply(second, inside, element)))

    shape, type = packed.type.shape, concat.result.type
    sizes = [*shape[:axis], 2, *shape[axis:]]
    read = AffineMap.projection(len(sizes), [loop for loop in range(len(sizes)) if loop != axis])
    fields = pointwise(rewriter, [(packed, read)], sizes, type.element, pick)
    if len(sizes) > type.rank:
        groups = groups_of_lengths([2 if place == axis else 1 for place in range(type.rank)])
        fields = rewriter.add(tensor.CollapseShape.build(fields, groups))
    rewriter.replace(concat, fields)
    return True
