"""What a kernel costs to run: the bytes that it writes, and the scalar ops that it evaluates."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from pyopt.analysis.work import is_heavy, only_moves_data
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Structured
from pyopt.interfaces.scalars import is_arithmetic
from pyopt.interfaces.work import Work, kernel_work
from pyopt.ir.core import Op, Value
from pyopt.ir.types import DYNAMIC, BufferType, ComplexType, FloatType, IntegerType, TensorType, Type, bit_width

_WORD_BYTES = 8


class Cost(NamedTuple):
    kernels: int = 0
    bytes: int = 0
    work: int = 0
    """Scalar arith and math ops evaluated."""
    heavy: int = 0
    """The part of the work that `is_heavy`."""
    dynamic: int = 0
    """The kernels that have an unknown size or trip count. It counts as 1, so the other figures are lower bounds."""

    def minus(self, other: Cost) -> Cost:
        return Cost(*[mine - theirs for mine, theirs in zip(self, other, strict=True)])


def total(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(sum, zip(*costs, strict=True)))


def is_fill(op: Op) -> bool:
    return (
        isinstance(op, Structured)
        and only_moves_data(op)
        and not any(isinstance(value.type, (TensorType, BufferType)) for value in op.operands[:-1])
    )


def is_kernel(op: Op) -> bool:
    """A structured op, pad, concat, or op that states its work. A fill is none: back ends fold it into its reader."""
    if isinstance(op, Structured):
        return not is_fill(op)
    return isinstance(op, (tensor.Pad, tensor.Concat)) or kernel_work.is_attached(op)


def scalar_work(op: Op) -> list[Op]:
    """The arithmetic of a kernel's body."""
    inside = op.walk()[1:] if isinstance(op, Structured) or kernel_work.is_attached(op) else ()
    return [*filter(is_arithmetic, inside)]


def _points(sizes: Iterable[int]) -> int:
    return math.prod([size for size in sizes if size != DYNAMIC])


def bytes_of(type: Type) -> int:
    """A dynamic size counts as 1."""
    if type.element is not type:
        return _points(type.shape) * bytes_of(type.element)
    return (bit_width(type) + 7) // 8 if isinstance(type, (IntegerType, FloatType, ComplexType)) else _WORD_BYTES


def _stated_shape(value: Value) -> tuple[int, ...]:
    return value.type.shape


def kernel_cost(
    op: Op, shape_of: Callable[[Value], tuple[int, ...]] = _stated_shape, loops: tuple[int, ...] = ()
) -> Cost:
    """The cost of one run of a kernel. Its sizes are those of its types, unless better ones are given."""
    written, scalars = op.results, scalar_work(op)
    if isinstance(op, Structured):
        loops, written = loops or op.known_loop_sizes, op.results or op.inits
        work = Work(body_runs=_points(loops))
    else:
        work = kernel_work(op, lambda value: tuple([1 if size == DYNAMIC else size for size in shape_of(value)]))
    return Cost(
        kernels=1,
        bytes=sum([_points(shape_of(value)) * bytes_of(value.type.element) for value in written]),
        work=work.body_runs * len(scalars) + work.light + work.heavy,
        heavy=work.body_runs * sum(map(is_heavy, scalars)) + work.heavy,
        dynamic=int(
            DYNAMIC in loops or any(DYNAMIC in shape_of(value) or not value.type.has_rank for value in written)
        ),
    )
