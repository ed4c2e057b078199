"""Globals that hold a model's state. Each run starts from their initial values."""

from __future__ import annotations

from functools import partial

from pyopt.dialects import ml_program
from pyopt.interpreter.errors import Unsupported
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.values import Array, constant


def _definition(op: ml_program.Access, frame: Frame) -> ml_program.Global:
    return op.definition(partial(frame.machine.symbols.lookup, op))


@evaluates("ml_program.global_load", "ml_program.global_load_const")
def load(op: ml_program.Load, frame: Frame) -> Array:
    definition = _definition(op, frame)
    stored: Array | None = frame.machine.globals.get(definition)
    if stored is not None:
        return stored
    if definition.value is None:
        raise Unsupported(f"the contents of the global {op.symbol} are not known")
    return constant(definition.value, op.result.type)


@evaluates("ml_program.global_store")
def store(op: ml_program.GlobalStore, frame: Frame, value: Array) -> None:
    frame.machine.globals[_definition(op, frame)] = value
