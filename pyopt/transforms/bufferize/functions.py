"""Bufferization across calls: callees come first, and tell their callers what they do with their arguments."""

from __future__ import annotations

from pyopt.dialects import memref
from pyopt.dialects.func import Call, Func, Return
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, IntegerAttr, StringAttr, TypeAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import I1, I64, FunctionType, TensorType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferize.alias_sets import AliasSet
from pyopt.transforms.bufferize.analysis import Analysis
from pyopt.transforms.bufferize.buffer_types import is_tensor
from pyopt.transforms.bufferize.flow import Summary

ACCESS, LAYOUT, WRITABLE = "bufferization.access", "bufferization.buffer_layout", "bufferization.writable"
_ACCESSES = ("none", "read", "write", "read-write")


def argument_attribute(function: Func, index: int, name: str) -> Attribute | None:
    entries = function.arg_attrs.items[index] if function.arg_attrs else None
    return entries.entries.get(name) if isinstance(entries, DictionaryAttr) else None


def check_argument_attributes(function: Func) -> None:
    """A misspelt promise about an argument must not pass for another one."""
    for entry in function.arg_attrs.items if function.arg_attrs else ():
        for name, value in entry.entries.items() if isinstance(entry, DictionaryAttr) else ():
            if fault := _attribute_fault(function, name, value):
                raise function.plain_error(fault)


def _attribute_fault(function: Func, name: str, value: Attribute) -> str | None:
    if name == ACCESS:
        if not isinstance(value, StringAttr):
            return f"'{name}' is expected to be a string attribute"
        return None if value.value in _ACCESSES else f"invalid value for '{name}'"
    if name == WRITABLE:
        if value.value_type is not I1:
            return f"'{name}' is expected to be a boolean attribute"
        return f"'{name}' is invalid on external functions" if function.is_declaration else None
    if name.startswith("bufferization.") and name != LAYOUT:
        return f"attribute '{name}' not supported as a region arg attribute by the bufferization dialect"
    return None


def set_argument_attributes(function: Func, name: str, values: dict[int, Attribute]) -> None:
    """Give the attribute to these arguments, and take it from the others."""
    old = function.arg_attrs.items if function.arg_attrs else [None] * len(function.signature.inputs)
    new = []
    for index, item in enumerate(old):
        entries = {**item.entries} if isinstance(item, DictionaryAttr) else {}
        entries.pop(name, None)
        new.append({**entries, name: values[index]} if index in values else entries)
    function.set_attribute("arg_attrs", ArrayAttr(map(DictionaryAttr, new)) if any(new) else None)


def returns_of(function: Func) -> list[Return]:
    return [block.last for block in function.regions[0].blocks if isinstance(block.last, Return)]


def has_tensor_signature(function: Func) -> bool:
    signature = function.signature
    return any(isinstance(type, TensorType) for type in (*signature.inputs, *signature.results))


def callees_first(module: Op) -> tuple[list[Func], list[Func]]:
    """The functions that can be put after all that they pass tensors to, in that order, and the recursive rest."""
    functions, symbols = [op for op in module.body.ops if isinstance(op, Func)], SymbolTables()
    waiting: dict[Func, set[Func]] = {function: set() for function in functions}
    callers: dict[Func, dict[Func, None]] = {function: {} for function in functions}
    for function in functions:
        for op in function.walk():
            callee = symbols.lookup(op, op.callee) if isinstance(op, Call) else None
            if isinstance(callee, Func) and callee in callers and has_tensor_signature(callee):
                waiting[function].add(callee)
                callers[callee][function] = None
    ready, ordered = [function for function in functions if not waiting[function]], []
    while ready:
        ordered.append(ready.pop())
        for caller in callers[ordered[-1]]:
            waiting[caller].remove(ordered[-1])
            if not waiting[caller]:
                ready.append(caller)
    return ordered, [function for function in functions if waiting[function]]


def summarize(function: Func, analysis: Analysis) -> Summary:
    """A declaration may do anything that its `bufferization.access` attributes do not rule out."""
    summary, signature = Summary(set(), set(), {}, {}, [], set()), function.signature
    tensors = [index for index, type in enumerate(signature.inputs) if isinstance(type, TensorType)]
    results = [index for index, type in enumerate(signature.results) if isinstance(type, TensorType)]
    returns = returns_of(function)
    returned: dict[AliasSet, dict[int, None]] = {}
    for end in returns:
        for index in results:
            returned.setdefault(analysis.sets[end.operands[index]], {})[index] = None
    for shared, group in returned.items():
        summary.shared_results.append(list(group))
        summary.read_only_results.update(group if any(map(analysis.is_constant, shared.read_only)) else ())
    for index in tensors:
        is_read = is_written = True
        summary.aliased_results[index] = results
        if not function.is_declaration:
            argument = function.body.arguments[index]
            is_read, is_written = analysis.is_read(argument), analysis.is_written(argument)
            summary.aliased_results[index] = list(returned.get(analysis.sets[argument], ()))
        if isinstance(access := argument_attribute(function, index, ACCESS), StringAttr):
            is_read, is_written = "read" in access.value, "write" in access.value
        summary.read.update([index] * is_read)
        summary.written.update([index] * is_written)
    for index in results:
        arguments = {_argument_number(function, analysis.original(end.operands[index])) for end in returns}
        if len(arguments) == 1 and -1 not in arguments:
            summary.returned_argument[index] = arguments.pop()
    return summary


def _argument_number(function: Func, value: Value) -> int:
    is_argument = value.producer is None and value.block is function.body
    return value.index if is_argument and is_tensor(value) and value.type.has_rank else -1


def annotate_summary(function: Func, analysis: Analysis) -> None:
    summary = analysis.summaries[function]
    accesses = {index: (index in summary.read) + 2 * (index in summary.written) for index in summary.aliased_results}
    set_argument_attributes(function, ACCESS, {index: StringAttr(_ACCESSES[n]) for index, n in accesses.items()})
    for end in returns_of(function):
        numbers = [_argument_number(function, analysis.original(value)) for value in end.operands]
        if any(number >= 0 for number in numbers):
            end.set_attribute("__equivalent_func_args__", ArrayAttr([IntegerAttr(number, I64) for number in numbers]))


def infer_result_layouts(function: Func, rewriter: Rewriter) -> None:
    """Return buffers as they were before their last cast, where all returns then agree on the type."""
    returns, types = returns_of(function), list(function.signature.results)
    for index in range(len(types)):
        values = [end.operands[index] for end in returns]
        sources = [value.producer.source if isinstance(value.producer, memref.Cast) else value for value in values]
        if len({source.type for source in sources}) == 1:
            types[index] = sources[0].type
            for end, source in zip(returns, sources, strict=True):
                rewriter.set_operand(end, index, source)
    rewriter.set_attribute(function, "function_type", TypeAttr(FunctionType(function.signature.inputs, types)))
