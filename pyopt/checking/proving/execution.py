"""Runs a function on unknown inputs. Shapes, loop bounds and slices must not depend on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import z3

from pyopt.checking.proving.scalars import broken_fast_math, meaning_of
from pyopt.checking.proving.terms import TRUE, Formula, Term, any_of, as_term, choose
from pyopt.dialects import arith, cf, scf, tensor
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Frame, Machine, Rule
from pyopt.interpreter.numbers import Data, format_of
from pyopt.interpreter.values import Array
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait
from pyopt.ir.types import BufferType, ShapedType, Type

MAX_ELEMENTS, _MAX_STEPS = 1024, 20_000


def terms_of(array: Array, type: Type) -> list[Term]:
    return [
        as_term(element, is_undefined, type)
        for element, is_undefined in zip(array.data.flat, array.mask.flat, strict=True)
    ]


def array_of(terms: Sequence[Term], shape: Sequence[int]) -> Array:
    return Array(np.fromiter(terms, object, len(terms)).reshape(shape))


def _is_unknown(operand: Any) -> bool:
    return isinstance(operand, Array) and any(isinstance(element, Term) for element in operand.data.flat)


def _with_data(array: Any, convert: Callable[[Data], Data]) -> Any:
    return Array(convert(array.data), array.undefined) if isinstance(array, Array) else array


def _as_numbers(array: Any, type: Type) -> Any:
    return _with_data(array, lambda data: data if _is_unknown(array) else data.astype(format_of(type).dtype))


class SymbolicMachine(Machine):
    """Tensors are arrays of objects, each a term or a number. An op that meets no term runs as usual."""

    def __init__(self) -> None:
        super().__init__("reference", _MAX_STEPS)
        self.path: Formula = TRUE
        """When the op now running is reached."""
        self.undefined_behaviour: list[Formula] = []
        self.approximated: dict[str, None] = {}
        """The ops that stand for unknown functions."""

    def forbid(self, condition: Formula) -> None:
        if not z3.is_false(condition):
            self.undefined_behaviour.append(z3.And(self.path, condition))

    def rule_of(self, op: Op) -> Rule:
        return partial(self._run, super().rule_of(op))

    def _run(self, usual: Rule, op: Op, frame: Frame, *operands: Any) -> list[Any]:
        for type in (*op.operand_types, *op.result_types):
            if isinstance(type, BufferType):
                raise Unsupported("nothing can be proved about memrefs")
        rule = self._rule_for_terms(op, operands)
        if rule is None and not op.regions and not any(map(_is_unknown, operands)):
            operands = tuple(map(_as_numbers, operands, op.operand_types))
        try:
            outcome = (rule or usual)(op, frame, *operands)
        except (TypeError, AttributeError):  # The usual rule computes with its operands, which terms do not allow.
            raise Unsupported(f"nothing can be proved about '{op.name}'") from None
        if self.globals:
            raise Unsupported("nothing can be proved about globals")
        results = outcome if isinstance(outcome, list) else [outcome]
        return [self._stored(array, result.type) for array, result in zip(results, op.results, strict=False)]

    def _stored(self, array: Any, type: Type) -> Any:
        if not isinstance(type, ShapedType):
            return _as_numbers(array, type)
        if array.data.size > MAX_ELEMENTS:
            raise Unsupported(f"a value has more than {MAX_ELEMENTS} elements")
        return _with_data(array, lambda data: data.astype(object))

    def _rule_for_terms(self, op: Op, operands: Sequence[Any]) -> Rule | None:
        if isinstance(op, (tensor.Pad, tensor.Generate)):
            return self._generate
        if not any(map(_is_unknown, operands)):
            return None
        if isinstance(op, scf.If):
            return self._branch
        if isinstance(op, cf.Assert):
            return self._assert
        if isinstance(op, tensor.Extract) and any(map(_is_unknown, operands[1:])):
            return self._extract
        return self._elementwise if meaning_of.is_attached(op) or op.traits & Trait.ELEMENTWISE else None

    def _elementwise(self, op: Op, frame: Frame, *operands: Array) -> list[Array]:
        shape = operands[-1].shape
        columns = [
            terms_of(array.broadcast(shape), type) for array, type in zip(operands, op.operand_types, strict=True)
        ]
        rows = [self._scalar(op, terms) for terms in zip(*columns, strict=True)]
        return [array_of([row[result.index] for row in rows], shape) for result in op.results]

    def _scalar(self, op: Op, terms: Sequence[Term]) -> list[Term]:
        if isinstance(op, arith.Select):
            chosen = choose(terms[0].value == 1, terms[1], terms[2])
            return [Term(chosen.value, any_of([terms[0].poison, chosen.poison]))]
        values, inherited = [term.value for term in terms], any_of([term.poison for term in terms])
        meaning = meaning_of(op, *values)
        if not meaning_of.is_attached(op):
            self.approximated[op.name] = None
        if not z3.is_false(meaning.undefined_behaviour):
            # A divisor that is poison might be zero. A dividend that is poison only gives poison.
            self.forbid(terms[1].poison)
            self.forbid(z3.And(meaning.undefined_behaviour, z3.Or(values[1] == 0, z3.Not(inherited))))
        poison = any_of([inherited, meaning.poison, broken_fast_math(op, values + meaning.values)])
        return [Term(value, poison) for value in meaning.values]

    def _condition(self, op: Op, condition: Array) -> Formula:
        (term,) = terms_of(condition, op.operands[0].type)
        self.forbid(term.poison)
        return term.value == 1

    def _assert(self, op: Op, frame: Frame, condition: Array) -> None:
        self.forbid(z3.Not(self._condition(op, condition)))

    @contextmanager
    def _where(self, condition: Formula) -> Iterator[None]:
        outer, self.path = self.path, z3.And(self.path, condition)
        try:
            yield
        except UndefinedBehaviour as error:
            raise Unsupported(f"a branch always fails: {error.message}", error.place) from None
        self.path = outer

    def _branch(self, op: Op, frame: Frame, condition: Array) -> list[Array]:
        is_taken, sides = self._condition(op, condition), []
        for region, when in zip(op.regions, (is_taken, z3.Not(is_taken)), strict=True):
            with self._where(when):
                sides.append(frame.run_region(region) if region.blocks else [])
        results = []
        for a, b, type in zip(*sides, op.result_types, strict=True):
            if a.shape != b.shape:
                raise Unsupported("a shape here depends on the inputs")
            results.append(
                array_of(list(map(partial(choose, is_taken), terms_of(a, type), terms_of(b, type))), a.shape)
            )
        return results

    def _extract(self, op: Op, frame: Frame, source: Array, *indices: Array) -> Array:
        subscripts = [terms_of(index, op.operands[1].type)[0] for index in indices]
        for subscript, size in zip(subscripts, source.shape, strict=True):
            self.forbid(any_of([subscript.poison, z3.UGE(subscript.value, size)]))
        found = as_term(0, True, op.result.type)
        for position, element in zip(np.ndindex(source.shape), terms_of(source, op.result.type), strict=True):
            is_here = z3.And([subscript.value == at for subscript, at in zip(subscripts, position, strict=True)])
            found = choose(is_here, element, found)
        return array_of([found], ())

    def _generate(self, op: Op, frame: Frame, *operands: Array) -> Array:
        """The usual rules would make an array of numbers."""
        shape = op.result.type.shape
        if min(shape, default=0) < 0 or np.prod(shape) > MAX_ELEMENTS:
            raise Unsupported(f"'{op.name}' needs a static shape of at most {MAX_ELEMENTS} elements")
        result, is_given = Array(np.zeros(shape, object)), np.zeros(shape, bool)
        if isinstance(op, tensor.Pad):
            starts = zip(frame.integers(op, op.mixed_low), operands[0].shape, strict=True)
            interior: tuple[Any, ...] = (*[slice(start, start + size) for start, size in starts], ...)
            result[interior], is_given[interior] = operands[0], True
        for position in np.ndindex(shape):
            if not is_given[position]:
                (result[position],) = frame.run_block(op.body, map(Array.index, position))
        return result
