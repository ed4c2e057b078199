"""Running such an op on tensors and buffers alike, and its body on whole arrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pyopt.dialects.iree_linalg_ext import Computation
from pyopt.interpreter.indexing import readable, writable
from pyopt.interpreter.machine import Frame, Rule, evaluates, is_lanewise
from pyopt.interpreter.numbers import Data
from pyopt.interpreter.values import Array, Buffer


def computes(*kinds: type[Computation]) -> Callable[[Rule], Rule]:
    """Like `evaluates`, for a rule that takes only arrays and gives the new value of each of the `outs`."""

    def register(compute: Rule) -> Rule:
        @evaluates(*kinds)
        def rule(op: Computation, frame: Frame, *operands: Any) -> list[Array]:
            outputs = compute(op, frame, *[readable(op, operand).settled() for operand in operands])
            if not op.results:
                for init, output in zip(op.inits, [output.copy() for output in outputs], strict=True):
                    buffer: Buffer = frame[init]
                    writable(op, buffer)[...] = output
            return [output.settled() for output in outputs]

        return compute

    return register


def apply_body(op: Computation, frame: Frame, *arguments: Array, loops: Callable[[int], Data] | None = None) -> Array:
    """What the body yields for each position in arrays of one shape. `loops` gives each loop's values there."""
    shape = arguments[0].shape
    if 0 not in shape and frame.machine.strategy != "reference" and frame.machine.derived(is_lanewise, op):
        with frame.at(loops):
            result: Array = frame.run_block(op.body, arguments)[0]
        return result.broadcast(shape)
    result = Array.uninitialised(shape, op.body.terminator.operands[0].type).copy()
    for position in np.ndindex(shape):
        with frame.at(loops and _at(loops, shape, position)):
            (result[position],) = frame.run_block(op.body, [argument[position].settled() for argument in arguments])
    return result.settled()


def _at(loops: Callable[[int], Data], shape: tuple[int, ...], position: tuple[int, ...]) -> Callable[[int], Data]:
    return lambda loop: np.asarray(np.broadcast_to(loops(loop), shape)[position])
