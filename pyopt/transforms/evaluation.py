"""Runs the tensor ops that read only constants, and leaves their results in their place."""

from __future__ import annotations

import hashlib
import math
from typing import NamedTuple

import numpy as np

from pyopt.analysis.symbol_uses import is_discardable, is_symbol, references
from pyopt.analysis.weights import captured_values, filled_with, has_data
from pyopt.analysis.work import Reshape, only_moves_data
from pyopt.dialects import cf, linalg, tensor
from pyopt.interfaces.constants import constant_value, is_constant
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Frame, Machine, find_rule
from pyopt.interpreter.numbers import Floats, Integers, format_of
from pyopt.interpreter.values import Array, constant
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, scalar_from_bits
from pyopt.ir.core import Op, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.elements import DenseElements, Resource, ResourceElements, storage_bytes
from pyopt.ir.symbols import symbol_name
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, FloatType, IndexType, IntegerType, RankedTensorType, Type
from pyopt.rewrite.observers import accept, decline, rewritten
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.excerpts import HexDigits

_TENSOR_OPS = (
    *Reshape,
    *(linalg.Structured, linalg.Pack, linalg.UnPack, linalg.Softmax),
    *(tensor.Concat, tensor.Extract, tensor.ExtractSlice, tensor.InsertSlice, tensor.Pad, tensor.Reshape),
)
_FREE_BYTES = 32
"""A constant of this size takes less text than the op that it replaces."""
_GROWTH = 0.08
"""By this share the stored data may grow, when a constant is needed both as it was and as it becomes."""
_MOST_POINTS = 1 << 28
_MOST_STEPS = 1 << 16
_SIZES = (1, 2, 4, 8)


class _Known(NamedTuple):
    """A value that is known now. If it has no `array` yet, that comes from `attribute`."""

    size: int
    """The bytes that it takes in the file."""
    attribute: Attribute | None = None
    array: Array | None = None
    resource: str | None = None
    """The key of a resource that it derives from."""


def _bytes(type: Type) -> int:
    return math.prod(type.shape) * storage_bytes(type.element)


def _can_store(type: Type) -> bool:
    if isinstance(type, RankedTensorType) and (type.encoding or not type.is_static or 0 in type.shape):
        return False
    return isinstance(type.element, (FloatType, IntegerType, IndexType)) and storage_bytes(type.element) in _SIZES


def _stored(attribute: Attribute | None) -> _Known | None:
    if isinstance(attribute, (FloatAttr, IntegerAttr)) or (isinstance(attribute, DenseElements) and attribute.is_splat):
        return _Known(0, attribute)
    if isinstance(attribute, (DenseElements, ResourceElements)) and has_data(attribute):
        key = attribute.resource.key if isinstance(attribute, ResourceElements) else None
        return _Known(_bytes(attribute.type), attribute, resource=key)
    return None


def _attribute(known: _Known, type: Type) -> Attribute:
    """What came from a resource is a resource, named for its source and its contents."""
    if known.attribute:
        return known.attribute
    format = format_of(type)
    assert known.array is not None
    assert isinstance(format, (Floats, Integers))
    bits = np.ascontiguousarray(format.to_bits(known.array.data), f"<u{storage_bytes(type.element)}").reshape(-1)
    if not isinstance(type, RankedTensorType):
        return scalar_from_bits(int(bits[0]), type)
    if known.resource is None or type.element is I1 or bits.nbytes <= _FREE_BYTES:
        return DenseElements(type, HexDigits(bits.tobytes()))
    resource = Resource(f"{known.resource}_{hashlib.sha256(bits.data).hexdigest()[:12]}")
    resource.hex = HexDigits(bits.itemsize.to_bytes(4, "little") + bits.data)
    return ResourceElements(type, resource)


class Evaluator:
    """Decides op by op, in order. Values in the middle of a chain are only ever arrays, and go once they are used."""

    def __init__(self, root: Op, max_elements: int) -> None:
        self.root, self.max_elements = root, max_elements
        self.known: dict[Value, _Known] = {}
        self.evaluated: dict[Op, None] = {}
        self.readers: dict[Value, int] = {}
        """For each known value, how many of its uses are by ops that have not been evaluated."""
        self.globals = _globals_read_once(root)
        self.room = 0.0

    def run(self) -> None:
        ops = [op for op in self.root.walk() if op.results and not isinstance(op.parent, linalg.Structured)]
        for op in ops:
            attribute = constant_value(op)
            if attribute and attribute.value_type is op.result.type and (stored := _stored(attribute)):
                self._learn(op.result, stored)
                self.room += _GROWTH * stored.size
                if references(op) and op not in self.globals:
                    self.readers[op.result] += 1  # The global stays, whatever becomes of this load.
        with np.errstate(all="ignore"):
            for op in ops:
                if isinstance(op, (*_TENSOR_OPS, tensor.Empty)):
                    self._consider(op)
        self._rewrite()

    def _learn(self, value: Value, known: _Known) -> None:
        self.known[value], self.readers[value] = known, len(value.uses)

    def _consider(self, op: Op) -> None:
        if not all(value in self.known for value in op.operands) or not all(map(_can_store, op.result_types)):
            return
        captured = captured_values(op)
        if not all(value in self.known for value in captured) or not _is_closed(op):
            return
        uses = [*op.operands, *captured]
        if isinstance(op, tensor.Empty) or (
            isinstance(op.results[0].type, RankedTensorType) and filled_with(op.results[0])
        ):
            if arrays := self._execute(op, uses):  # One element stands for all, so the op stays as it is.
                self._learn(op.result, _Known(0, array=arrays[0]))
            return
        sources = {value: self.known[value] for value in uses}
        size, first = sum(map(_bytes, op.result_types)), self.known[uses[0]]
        stored = sum(source.size for source in sources.values())
        freed = sum(source.size for value, source in sources.items() if self.readers[value] == uses.count(value))
        shares_data = isinstance(op, Reshape) and isinstance(first.attribute, ResourceElements)
        growth = 0 if shares_data or size <= _FREE_BYTES else size - freed
        if size > max(stored, _FREE_BYTES):
            if stored or not isinstance(op, Reshape):  # To reshape a fill or an empty tensor costs nothing.
                decline("evaluate", f"the result would take {size} bytes, and its sources take {stored}", op)
        elif growth > 0 and _takes_bits_apart(op):
            decline("evaluate", "its sources are needed too, so it would unpack quantised weights", op)
        elif growth > self.room:
            decline("evaluate", "its sources are needed too, and the file would grow by over a tenth", op)
        elif shares_data:
            assert isinstance(first.attribute, ResourceElements)
            reshaped = ResourceElements(op.result.type, first.attribute.resource)
            self._settle(op, uses, [first._replace(attribute=reshaped)])
        elif self._is_small_enough(op) and (arrays := self._execute(op, uses)):
            if any(array.settled().undefined is not None for array in arrays):
                decline("evaluate", "a part of the result is uninitialised or poison", op)
                return
            resource = max(sources.values(), key=lambda source: source.size).resource
            self.room -= growth
            pairs = zip(op.result_types, arrays, strict=True)
            self._settle(op, uses, [_Known(_bytes(type), None, array, resource) for type, array in pairs])

    def _is_small_enough(self, op: Op) -> bool:
        if 0 <= self.max_elements < max(math.prod(type.shape) for type in op.result_types):
            return False
        return not isinstance(op, linalg.Structured) or math.prod(op.known_loop_sizes) <= _MOST_POINTS

    def _execute(self, op: Op, uses: list[Value]) -> list[Array] | None:
        """None if an assert fails or the behaviour is undefined: that is left to happen at run time."""
        frame, rule = Frame(Machine("forward", _MOST_STEPS)), find_rule(op.name)
        assert rule is not None
        try:
            for value in uses:
                known = self.known[value]
                frame.values[value] = constant(known.attribute, value.type) if known.attribute else known.array
            outcome = rule(op, frame, *[frame[value] for value in op.operands])
        except (UndefinedBehaviour, Unsupported) as fault:
            decline("evaluate", f"running it fails: {fault.message}", op)
            return None
        return outcome if isinstance(outcome, list) else [outcome]

    def _settle(self, op: Op, uses: list[Value], results: list[_Known]) -> None:
        self.evaluated[op] = None
        for result, known in zip(op.results, results, strict=True):
            self._learn(result, known)
        for value in uses:
            self.readers[value] -= 1
            if not self.readers[value]:
                del self.known[value]

    def _rewrite(self) -> None:
        """Last op first, so that a value which only evaluated ops used is never stored."""
        rewriter = Rewriter()
        for op in reversed(self.evaluated):
            accept("evaluate", "its work on constants alone", op)
            rewriter.before(op)
            rewriter.location = op.location
            for result in op.results:
                if result.uses:
                    rewriter.replace_uses(result, rewriter.constant(_attribute(self.known.pop(result), result.type)))
            sources = dict.fromkeys([value.producer for value in (*op.operands, *captured_values(op))])
            rewriter.erase(op)
            for source in sources:
                if source and source not in self.evaluated and not source.use_count and is_effect_free(source):
                    rewriter.erase(source)
                    if source in self.globals:
                        rewriter.erase(self.globals[source])
            rewritten("evaluate_constants", op)


def _globals_read_once(root: Op) -> dict[Op, Op]:
    """For each load that is the only mention of a private global, that global."""
    mentions: dict[str, list[Op]] = {}
    for op in root.walk():
        for reference in references(op):
            mentions.setdefault(reference.path[0], []).append(op)
    symbols = root.body.ops if root.traits & Trait.SYMBOL_TABLE and root.regions[0].blocks else []
    loads = {symbol: mentions.get(symbol_name(symbol) or "", []) for symbol in symbols if is_symbol(symbol)}
    return {
        ops[0]: symbol
        for symbol, ops in loads.items()
        if len(ops) == 1 and is_constant(ops[0]) and is_discardable(symbol, root)
    }


def _takes_bits_apart(op: Op) -> bool:
    """Whether it computes integers of the widths in which quantised weights are packed."""
    element = op.results[0].type.element
    computes = isinstance(op, linalg.Structured) and not only_moves_data(op)
    return computes and isinstance(element, IntegerType) and 1 < element.width < 64


def _is_closed(op: Op) -> bool:
    """Whether running it does nothing but give results or fail an assert."""
    return all(inner.regions or isinstance(inner, cf.Assert) or is_effect_free(inner) for inner in op.walk()[1:])
