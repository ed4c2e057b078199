"""The functions that a program offers to run, and what a run of one gives."""

from __future__ import annotations

from pyopt.analysis.signatures import executed_signature
from pyopt.dialects.func import Function
from pyopt.ir.core import Op
from pyopt.ir.symbols import symbol_name
from pyopt.ir.traits import Trait
from pyopt.ir.types import BufferType, Type


def functions_of(root: Op) -> dict[str, Function]:
    """The functions that have a body. One in a nested module is named `module::@function`."""
    if isinstance(root, Function):
        return {} if root.is_declaration else {root.sym_name.value: root}
    found: dict[str, Function] = {}
    modules = 0
    for op in [op for region in root.regions for block in region.blocks for op in block.ops]:
        if isinstance(op, Function):
            found.update(functions_of(op))
        elif op.traits & Trait.SYMBOL_TABLE:
            prefix, modules = symbol_name(op) or str(modules), modules + 1
            found.update({f"{prefix}::@{name}": function for name, function in functions_of(op).items()})
    return found


def named_outputs(function: Function) -> list[tuple[str, Type]]:
    """What `Machine.run` gives: the results, and then the memref arguments."""
    signature = executed_signature(function)
    buffers = [(f"arg{at}", type) for at, type in enumerate(signature.inputs) if isinstance(type, BufferType)]
    return [(f"result{at}", type) for at, type in enumerate(signature.results)] + buffers
