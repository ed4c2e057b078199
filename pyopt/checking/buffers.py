"""What only a bufferized function can get wrong, and where it leaves the results that it does not return."""

from __future__ import annotations

import numpy as np

from pyopt.analysis.signatures import result_pairings
from pyopt.checking.trials import Output, Trial, argument_label
from pyopt.dialects import bufferization, memref
from pyopt.dialects.func import DirectCall, Function
from pyopt.ir.attributes import FALSE, DictionaryAttr
from pyopt.ir.core import Op
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import TensorType
from pyopt.support.diagnostics import Place

Fault = tuple[str, Place | None]


def _ops_reached(function: Op) -> list[Op]:
    """Those of the function and of all that it calls."""
    symbols, seen, ops = SymbolTables(), {function}, function.walk()
    for op in ops:
        callee = symbols.lookup(op, op.callee) if isinstance(op, DirectCall) else None
        if callee and callee not in seen:
            seen.add(callee)
            ops += callee.walk()
    return ops


def _frees(ops: list[Op]) -> bool:
    return any(isinstance(op, (memref.Dealloc, bufferization.Dealloc)) for op in ops)


def _has_tensors(ops: list[Op]) -> bool:
    return any(isinstance(value.type, TensorType) for op in ops for value in (*op.operands, *op.results))


def _must_not_leak(old: Op, new: Op) -> bool:
    """Bufferization allocates, and leaves freeing to a later pass. So a leak counts once either function frees."""
    olds, news = _ops_reached(old), _ops_reached(new)
    if _has_tensors(news) or any(isinstance(op, memref.Realloc) for op in olds):
        return False
    return not _has_tensors(olds) if _frees(olds) else _frees(news)


def describe_leaks(trial: Trial) -> str:
    count = len(trial.leaks)
    return "1 buffer is never freed" if count == 1 else f"{count} buffers are never freed"


def _is_read_only(function: Function, position: int) -> bool:
    attributes = function.arg_attrs.items[position] if function.arg_attrs else None
    return isinstance(attributes, DictionaryAttr) and attributes.entries.get("bufferization.writable") is FALSE


def memory_fault(old: Op, new: Op, before: Trial, after: Trial) -> Fault | None:
    """A leak, or harm to an argument, that the old function was free of."""
    assert isinstance(old, Function) and isinstance(new, Function)
    for position, op in after.freed_arguments.items():
        if position not in before.freed_arguments:
            return f"it now frees argument {position}, which belongs to the caller", op.place()
    for position, op in after.written_arguments.items():
        if position not in before.written_arguments and (_is_read_only(old, position) or _is_read_only(new, position)):
            return f"'{op.name}' writes into argument {position}, which is not writable", op.place()
    if not after.leaks or (before.leaks and _frees(_ops_reached(old))) or not _must_not_leak(old, new):
        return None
    return f"it leaks memory: {describe_leaks(after)}, the first from '{after.leaks[0].name}'", after.leaks[0].place()


def _unlikeness(old: Output, new: Output) -> float:
    """The share of the defined elements that are not close."""
    if old.array.shape != new.array.shape:
        return 2.0
    a, b = (np.asarray(output.array.data, complex) for output in (old, new))
    with np.errstate(all="ignore"):
        differs = (~np.isclose(a, b, equal_nan=True) | new.array.mask) & ~old.array.mask
    return float(differs.sum() / max(differs.size, 1))


def with_dropped_results(old: Op, new: Op, olds: dict[str, Output], news: dict[str, Output]) -> dict[str, Output]:
    """The new function's outputs, under the names of the old one's.

    A result that it no longer returns is what it leaves in a memref argument. Nothing in the text says which results
    went, or to which arguments, so of the pairings that the types allow this takes the one whose values are nearest.
    """
    assert isinstance(old, Function) and isinstance(new, Function)
    count = len(old.signature.results)
    if count == len(new.signature.results):
        return news
    labels = [name for name in news if name.startswith("result ")]

    def nearest(position: int, candidates: list[str]) -> tuple[float, Output]:
        wanted = olds[f"result {position}"]
        return min([(_unlikeness(wanted, news[name]), news[name]) for name in candidates], key=lambda pair: pair[0])

    def paired(pairing: list[int | list[int]]) -> list[tuple[float, Output]]:
        return [
            nearest(position, [labels[source]] if isinstance(source, int) else [*map(argument_label, source)])
            for position, source in enumerate(pairing)
        ]

    best = min(map(paired, result_pairings(new, old)), key=lambda pairs: sum([distance for distance, _ in pairs]))
    return news | {f"result {position}": output for position, (_, output) in enumerate(best)}
