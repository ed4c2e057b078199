"""One run of a function on one set of inputs, and all that a caller could observe of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.checking.tracing import Trace, Tracer
from pyopt.dialects.func import Function
from pyopt.interpreter.functions import named_outputs
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.printing import Printed, printed_text
from pyopt.interpreter.values import Array, Buffer, concatenate, constant
from pyopt.ir.attributes import UNIT, TypeAttr, TypedAttr
from pyopt.ir.core import Op
from pyopt.ir.symbols import symbol_name, symbols_of
from pyopt.ir.traits import Trait
from pyopt.ir.types import I8, Type

_WORK_OF_A_STEP = 5000
COSTLY = 50_000_000
"""A run that costs more takes a good part of a second."""


class Trial(NamedTuple):
    arguments: list[Array]
    outputs: list[Array]
    """The results, and then the final contents of the memref arguments."""
    globals: Mapping[str, Array] = {}
    """The final contents of the mutable globals that the run touched."""
    steps: int = 0
    work: int = 0
    trace: Trace | None = None
    printed: Sequence[Printed] = ()
    leaks: Sequence[Op] = ()
    """The op behind each buffer that the run allocated, and neither freed nor returned."""
    written_arguments: Mapping[int, Op] = {}
    """The first op that wrote into each memref argument; likewise the one that freed it."""
    freed_arguments: Mapping[int, Op] = {}

    @property
    def cost(self) -> int:
        """In elements computed. Budgets count these and not seconds, so that a seed always gives one verdict."""
        return self.work + _WORK_OF_A_STEP * self.steps


def run_trial(machine: Machine, function: Op, arguments: Sequence[Array], max_steps: int | None = None) -> Trial:
    outputs = machine.run(function, arguments, max_steps)
    state = {
        name: contents.final_contents() if isinstance(contents, Buffer) else contents
        for definition, contents in machine.globals.items()
        if isinstance(contents, (Array, Buffer)) and _is_mutable(definition, contents)
        if (name := symbol_name(definition))
    }
    trace = machine.trace if isinstance(machine, Tracer) else None
    passed = {at: value.allocation for at, value in enumerate(machine.passed) if isinstance(value, Buffer)}
    return Trial(list(arguments), outputs, state, machine.steps, machine.work, trace, machine.printed)._replace(
        leaks=list(machine.unfreed.values()),
        written_arguments={at: memory.first_writer for at, memory in passed.items() if memory.first_writer},
        freed_arguments={at: memory.freer for at, memory in passed.items() if memory.freer},
    )


def _is_mutable(definition: Op, contents: Array | Buffer) -> bool:
    if isinstance(contents, Buffer):
        return not contents.allocation.is_constant
    return definition.attributes.get("is_mutable") is UNIT


class Output(NamedTuple):
    name: str
    type: Type
    array: Array


def _printed_outputs(printed: Sequence[Printed]) -> list[Output]:
    """The numbers stand apart from the text around them, so that they may round differently."""
    numbers: dict[Type, list[Array]] = {}
    for array, type in (item for item in printed if not isinstance(item, str)):
        numbers.setdefault(type.element, []).append(array.reshape([-1]))
    text = printed_text(printed, lambda array, type: f"\0{type}").encode(errors="surrogateescape")
    return [
        Output("the printed text", I8, Array(np.frombuffer(text, np.int8))),
        *[Output(f"the list of printed {type} values", type, concatenate(parts)) for type, parts in numbers.items()],
    ]


def argument_label(position: int | str) -> str:
    return f"the memref in argument {position}"


def outputs_of(function: Op, trial: Trial, global_names: Sequence[str] = ()) -> dict[str, Output]:
    """By name. A global is left out if the program lacks it, or if nothing says what it holds."""
    assert isinstance(function, Function)
    outputs = [
        Output(name.replace("result", "result ").replace("arg", argument_label("")), type, array)
        for (name, type), array in zip(named_outputs(function), trial.outputs, strict=True)
    ]
    scope = next((op for op in function.ancestors() if op.traits & Trait.SYMBOL_TABLE), None)
    symbols = symbols_of(scope) if scope and global_names else {}
    for name in global_names:
        attributes = symbols[name].attributes if name in symbols else {}
        stated, initial = attributes.get("type"), attributes.get("initial_value", attributes.get("value"))
        if not isinstance(stated, TypeAttr):
            continue
        label, type = f"the global @{name}", stated.value
        if name in trial.globals:
            outputs.append(Output(label, type, trial.globals[name]))
        elif isinstance(initial, TypedAttr):
            outputs.append(Output(label, type, constant(initial, initial.type)))
        elif initial is UNIT:
            outputs.append(Output(label, type, Array.uninitialised(type.shape, type)))
    return {output.name: output for output in outputs + _printed_outputs(trial.printed)}


def holds_a_number(array: Array) -> bool:
    return bool(np.any((array.data == array.data) & ~array.mask))
