"""Proves with Z3 that a function refines another on all inputs, or finds inputs on which it does not."""

from __future__ import annotations

import math
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
import z3

from pyopt.analysis.signatures import executed_signature
from pyopt.checking.difference import Checker
from pyopt.checking.proving.execution import MAX_ELEMENTS, SymbolicMachine, array_of, terms_of
from pyopt.checking.proving.terms import Formula, Term, any_of, from_bits, sort_of, width_of
from pyopt.checking.sampling import verdict_on
from pyopt.checking.trials import run_trial
from pyopt.checking.verdicts import Verdict
from pyopt.dialects.func import Function
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.numbers import Integers, floats_of, format_of
from pyopt.interpreter.values import Array
from pyopt.ir.types import DYNAMIC, BufferType, Type

_FAR_APART = 2.0**-4


class _Run(NamedTuple):
    elements: list[Term]
    shapes: list[tuple[int, ...]]
    undefined_behaviour: Formula
    approximated: list[str]


class Question:
    """Whether `new` gives what `old` gives, wherever that is defined. It need not keep a NaN's bits."""

    def __init__(self, old: Function, new: Function, seconds: float) -> None:
        self.deadline, self.seconds = monotonic() + seconds, seconds
        self.types = executed_signature(old).inputs
        if any(isinstance(type, BufferType) for type in (*self.types, *new.signature.inputs, *new.signature.results)):
            raise Unsupported("nothing can be proved about memrefs")
        pairs = zip(old.body.arguments, new.body.arguments, self.types, strict=True)
        self.unknowns = [_unknowns(f"arg{a.index}", type) if a.uses or b.uses else None for a, b, type in pairs]
        """The bits of each element of each argument that is used."""
        self.before, self.after = self._run(old), self._run(new)
        if self.before.shapes != self.after.shapes:
            raise Unsupported("the shapes of its results changed")

    def _run(self, function: Function) -> _Run:
        machine = SymbolicMachine()
        arguments = list(map(_symbolic, self.unknowns, self.types))
        results = list(zip(machine.run(function, arguments), executed_signature(function).results, strict=True))
        elements = [term for array, type in results for term in terms_of(array, type)]
        shapes = [array.shape for array, _ in results]
        return _Run(elements, shapes, any_of(machine.undefined_behaviour), list(machine.approximated))

    def counterexample(self, *, far: bool = False, signed_zeros: bool = False) -> list[Array] | None:
        """None is a proof. With `far`, floats that are close count as the same."""
        cases = [self.after.undefined_behaviour]
        for old, new in zip(self.before.elements, self.after.elements, strict=True):
            same = _close(old.value, new.value) if far else _same(old.value, new.value, signed_zeros)
            cases.append(z3.And(z3.Not(old.poison), z3.Or(new.poison, z3.Not(same))))
        # Elements are mostly independent, and then far easier one at a time.
        return next((found for case in cases if (found := self._solve(case)) is not None), None)

    def has_a_defined_number(self) -> bool:
        cases = [
            z3.And(z3.Not(term.poison), z3.Not(z3.fpIsNaN(term.value)) if z3.is_fp(term.value) else True)
            for term in self.before.elements
        ]
        return self._solve(any_of(cases)) is not None

    def _solve(self, condition: Formula) -> list[Array] | None:
        """Inputs on which the old function is defined and the condition holds."""
        goal = z3.simplify(z3.And(z3.Not(self.before.undefined_behaviour), condition))
        if z3.is_false(goal):
            return None
        solver = z3.Solver()
        solver.set(timeout=max(1, int(1000 * (self.deadline - monotonic()))))
        solver.add(goal)
        answer = solver.check()
        if answer == z3.unknown:
            raise Unsupported(f"the solver found no answer within {self.seconds:g} s")
        if answer == z3.unsat:
            return None
        return [_array_from(solver.model(), *pair) for pair in zip(self.unknowns, self.types, strict=True)]


def _unknowns(name: str, type: Type) -> list[Formula]:
    if not type.has_rank or DYNAMIC in type.shape or math.prod(type.shape) > MAX_ELEMENTS:
        raise Unsupported(f"a proof needs static shapes of at most {MAX_ELEMENTS} elements, not '{type}'")
    return [z3.BitVec(f"{name}_{position}", width_of(sort_of(type))) for position in range(math.prod(type.shape))]


def _zeros(type: Type) -> Array:
    return Array(np.zeros([max(size, 0) for size in type.shape], format_of(type).dtype))


def _symbolic(unknowns: list[Formula] | None, type: Type) -> Array:
    if unknowns is None:
        return _zeros(type)
    return array_of([Term(from_bits(bits, sort_of(type))) for bits in unknowns], type.shape)


def _array_from(model: Any, unknowns: list[Formula] | None, type: Type) -> Array:
    if unknowns is None:
        return _zeros(type)
    bits = np.array([model.eval(unknown, model_completion=True).as_long() for unknown in unknowns], object)
    format = format_of(type)
    return Array(
        (format.fit(bits) if isinstance(format, Integers) else floats_of(type).from_bits(bits)).reshape(type.shape)
    )


def _same(a: Formula, b: Formula, signed_zeros: bool) -> Formula:
    return a == b if signed_zeros or not z3.is_fp(a) else z3.Or(a == b, z3.And(z3.fpIsZero(a), z3.fpIsZero(b)))


def _close(a: Formula, b: Formula) -> Formula:
    if not z3.is_fp(a):
        return a == b
    gap, size = z3.fpAbs(z3.fpSub(z3.RNE(), a, b)), z3.fpAbs(a)
    is_near = z3.And(z3.fpLEQ(gap, z3.fpMul(z3.RNE(), size, z3.FPVal(_FAR_APART, a.sort()))), z3.Not(z3.fpIsInf(a)))
    return z3.Or(a == b, is_near, z3.fpIsZero(gap), z3.fpIsSubnormal(gap))


def prove(checker: Checker, sampled: Verdict, new: Function, seconds: float) -> Verdict:
    """Goes on from a sampled verdict. A counterexample counts once the interpreter confirms it."""
    name, old = sampled.name, sampled.function
    try:
        question = Question(old, new, seconds)
        if (arguments := question.counterexample()) is None:
            if sampled.outcome == "agree" or question.has_a_defined_number():
                return Verdict(name, old, "agree", "proved for all inputs", is_proof=True)
            return Verdict(name, old, "undecided", "it gives no defined number to compare, on any input")
        if verdict := _confirmed(checker, sampled, new, arguments):
            return verdict
        if unknown := {*question.before.approximated, *question.after.approximated}:
            raise Unsupported(f"the solver does not know what '{min(unknown)}' computes")
        if (arguments := question.counterexample(far=True)) and (
            verdict := _confirmed(checker, sampled, new, arguments)
        ):
            return verdict
        raise Unsupported("on some inputs the results are not identical, but rounding may explain that")
    except (Unsupported, UndefinedBehaviour) as error:
        sample = f"; sampling found no difference {sampled.detail}" if sampled.outcome == "agree" else ""
        return Verdict(name, old, "undecided", f"not proved: {error.message}{sample}", error.place)


def _confirmed(checker: Checker, sampled: Verdict, new: Function, arguments: list[Array]) -> Verdict | None:
    trial = run_trial(checker.tracer, sampled.function, arguments)
    return verdict_on(sampled.name, sampled.function, trial, checker.compare(sampled.function, new, trial))
