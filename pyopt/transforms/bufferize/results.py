"""Takes away the results of a function that only hand back an argument."""

from __future__ import annotations

from pyopt.dialects import memref
from pyopt.dialects.func import Call, Constant, Func
from pyopt.ir.attributes import ArrayAttr, DictionaryAttr, TypeAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.symbols import SymbolTables, visibility
from pyopt.ir.types import FunctionType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferize.functions import returns_of


def _before_casts(value: Value) -> Value:
    while isinstance(value.producer, memref.Cast):
        value = value.producer.source
    return value


def _returned_arguments(function: Func) -> dict[int, int]:
    """For each result that is the same argument at every return, casts aside, that argument's position."""
    found = {}
    for index, values in enumerate(zip(*[end.operands for end in returns_of(function)], strict=True)):
        source, *others = dict.fromkeys(map(_before_casts, values))
        if not others and source.producer is None and source.block is function.body:
            found[index] = source.index
    return found


def drop_returned_arguments(module: Op, rewriter: Rewriter) -> None:
    """Callers use their own operand in place of such a result. A function whose callers are unknown keeps it."""
    symbols = SymbolTables()
    calls: dict[Op | None, list[Call]] = {}
    escaping = set()
    for op in module.walk():
        if isinstance(op, Call):
            calls.setdefault(symbols.lookup(op, op.callee), []).append(op)
        elif isinstance(op, Constant):
            escaping.add(symbols.lookup(op, op.value))
    for function in module.body.ops:
        if isinstance(function, Func) and visibility(function) != "public" and function not in escaping:
            _drop(function, _returned_arguments(function), calls.get(function, []), rewriter)


def _drop(function: Func, arguments: dict[int, int], calls: list[Call], rewriter: Rewriter) -> None:
    if not arguments:
        return
    signature = function.signature
    kept = [index for index in range(len(signature.results)) if index not in arguments]
    if function.res_attrs:
        entries = [function.res_attrs.items[index] for index in kept]
        function.set_attribute("res_attrs", ArrayAttr(entries) if set(entries) - {DictionaryAttr({})} else None)
    type = FunctionType(signature.inputs, [signature.results[index] for index in kept])
    rewriter.set_attribute(function, "function_type", TypeAttr(type))
    for end in returns_of(function):
        rewriter.set_operands(end, [end.operands[index] for index in kept])
    for call in calls:
        rewriter.before(call)
        rewriter.location = call.location
        values = dict(zip(kept, rewriter.insert(Call.build(function, call.operands)).results, strict=True))
        for index, argument in arguments.items():
            values[index] = memref.cast_to(rewriter, call.operands[argument], call.results[index].type)
        rewriter.replace(call, [values[index] for index in range(len(call.results))])
