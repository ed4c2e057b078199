"""Questions about what a structured op's body computes."""

from __future__ import annotations

from pyopt.dialects import affine, arith, linalg, tensor
from pyopt.ir.affine_expr import Const
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Op
from pyopt.ir.effects import all_effects, is_effect_free
from pyopt.ir.traits import Trait
from pyopt.ir.types import FloatType, IndexType, IntegerType


def is_elementwise(op: linalg.Structured) -> bool:
    """Each point of the loops writes an element of its own, with scalar arithmetic on plainly indexed inputs."""
    return (
        op.is_all_parallel
        and all(map.is_permutation for map in op.maps[op.input_count :])
        and all(map(_permutes_or_broadcasts, op.maps))
        and all(map(_is_scalar_op, op.body.ops))
    )


def _permutes_or_broadcasts(map: AffineMap) -> bool:
    return map.with_results([expr for expr in map.results if expr is not Const(0)]).is_projected_permutation


def _is_scalar_op(op: Op) -> bool:
    scalar_results = all(isinstance(type, (IntegerType, IndexType, FloatType)) for type in op.result_types)
    others = affine.Apply, arith.Constant, linalg.Index, linalg.Yield, tensor.Extract
    return scalar_results and bool(op.traits & Trait.ELEMENTWISE or isinstance(op, others))


def has_pure_body(op: linalg.Structured) -> bool:
    """Whether nothing but the yielded values is lost when the body no longer runs."""
    return all(map(is_effect_free, op.body.ops))


def only_copies(op: linalg.Structured) -> bool:
    """Whether the op has one input and one output, and its body just passes the element on."""
    return len(op.operands) == 2 and op.input_count == 1 and op.yielded == op.body.arguments[:1] and has_pure_body(op)


def may_access_memory(op: Op) -> bool:
    """Unlike an assertion, such an effect may depend on when it happens."""
    effects = all_effects(op)
    return effects is None or any(value for _, value in effects)
