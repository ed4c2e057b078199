"""The forms of structured op that IREE's passes tell apart, whether the op has a name or is generic.

These decide what is wanted, never what is legal, so each is as loose as IREE's own test.
"""

from __future__ import annotations

from pyopt.analysis.loop_roles import scaled_loop
from pyopt.analysis.work import only_moves_data
from pyopt.dialects.linalg import PARALLEL, Generic, Structured
from pyopt.interfaces.scalars import added_product, is_library_call
from pyopt.ir.affine_expr import Add
from pyopt.ir.core import Op, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import FloatType, IntegerType, RankedTensorType, bit_width


def _before_unary_ops(value: Value) -> Value:
    while value.producer and len(value.producer.operands) == 1 and is_effect_free(value.producer):
        value = value.producer.operands[0]
    return value


def has_contraction_form(op: Structured) -> bool:
    """out += a * b over plain subscripts, with any unary ops between. A dot product counts."""
    if op.input_count != 2 or len(op.operands) != 3 or op.is_all_parallel:
        return False
    total = _before_unary_ops(op.yielded[0]).producer
    product = added_product(total, lambda term: _before_unary_ops(term).producer)
    if total is None or product is None or not all(map.is_projected_permutation for map in op.maps):
        return False
    *factors, running = op.body.arguments
    return running in map(_before_unary_ops, total.operands) and {*map(_before_unary_ops, product.operands)} == {
        *factors
    }


def has_convolution_form(op: Structured) -> bool:
    """Whether a window slides over the first input, whatever the body does with it."""
    if op.input_count < 2 or len(op.inits) != 1:
        return False
    image, window, output = op.maps[0], op.maps[1], op.maps[-1]
    terms = [term for expr in image.results if isinstance(expr, Add) for term in (expr.lhs, expr.rhs)]
    sliding, plain = [found[0] for found in map(scaled_loop, terms) if found], image.bare_dims
    if not terms or len(sliding) < len(terms) or len(terms) // 2 + len(plain) != len(image.results):
        return False
    if not (window.is_projected_permutation and output.is_projected_permutation):
        return False
    for loop, iterator in enumerate(op.iterators):
        is_written, is_in_window = loop in output.used_dims, loop in window.used_dims
        if is_written != (iterator == PARALLEL) or [*sliding, *plain].count(loop) > 1:
            return False
        if (is_in_window and loop in sliding) if is_written else not (is_in_window and loop in image.used_dims):
            return False
    return True


def _passes_elements_on(op: Structured) -> bool:
    return len(op.operands) == 2 and op.input_count == 1 and op.is_all_parallel and only_moves_data(op)


def transposition_of(op: Op | None) -> list[int] | None:
    """The permutation, if the op is a transpose."""
    if not (isinstance(op, Structured) and _passes_elements_on(op)) or op.yielded != op.body.arguments[:1]:
        return None
    read, written = op.maps
    if read is written or not (read.is_permutation and written.is_permutation):
        return None
    return [read.bare_dims.index(loop) for loop in written.bare_dims]


def has_broadcast_form(op: Structured) -> bool:
    if not _passes_elements_on(op):
        return False
    read, written = op.maps
    return read.is_projected_permutation and not read.is_permutation and written.is_identity


def _width_gained(op: Op | None) -> int:
    """By how many bits an elementwise generic's result is wider than the widest of its largest inputs."""
    if not (isinstance(op, Generic) and len(op.results) == 1 and op.is_all_parallel):
        return 0
    tensors = [value.type for value in op.inputs if isinstance(value.type, RankedTensorType)]
    rank = max([type.rank for type in tensors], default=0)
    elements = [op.result.type.element, *[type.element for type in tensors if type.rank == rank]]
    if not rank or not all(isinstance(element, (IntegerType, FloatType)) for element in elements):
        return 0
    result, *inputs = map(bit_width, elements)
    return result - max(inputs)


def extends_bits(op: Op | None) -> bool:
    """Whether it is like a dequantisation: cheap enough to repeat in each reader, which then loads less."""
    return op is not None and _width_gained(op) > 0 and not any(map(is_library_call, op.body.ops))


def truncates_bits(op: Op | None) -> bool:
    """Whether its result is the smaller tensor to store. One that also broadcasts is not."""
    if _width_gained(op) >= 0:
        return False
    assert isinstance(op, Generic)
    return any(value.type.rank >= op.result.type.rank for value in op.inputs)
