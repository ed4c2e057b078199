"""Seeded inputs on which a function is defined.

`Roles` gives a first guess. If the function then fails, a short search changes the sizes as the error suggests, or
tames the integers, for as long as that makes the function get further.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyopt.interpreter.draws import Style, draw
from pyopt.interpreter.errors import OverLimit, UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.numbers import Data, Integers, format_of
from pyopt.interpreter.roles import DYNAMIC_EXTENT, Roles, Size, shape_of
from pyopt.interpreter.values import Array, Shape, check_size
from pyopt.ir.core import Op, Value
from pyopt.ir.types import VectorType

MAX_INPUT_BYTES = 8 << 30
_MAX_SIZE, _MAX_SIZE_LIST = 4096, 8
_MAX_ATTEMPTS, _MAX_SEARCHED_ELEMENTS = 300, 1 << 24

_WILD, _IN_RANGE, _NONZERO, _SMALL, _ZERO = range(5)
"""How far integers are tamed. Each level but the first keeps subscripts in range."""

_TRIALS: list[tuple[Style, str]] = [
    ("signed", "distinct"),
    ("large", "any"),
    ("positive", "equal"),
    ("special", "any"),
    ("whole", "some ones"),
    ("signed", "any"),
    ("whole", "a zero"),
    ("special", "some ones"),
]
TRIAL_CYCLE = len(_TRIALS)


class Recipe(NamedTuple):
    sizes: tuple[int, ...]
    tameness: int


class Trial(NamedTuple):
    arguments: list[Array]
    outputs: list[Array]


class Inputs:
    def __init__(self, function: Op, machine: Machine, seed: int = 0) -> None:
        self.function, self.machine, self.seed = function, machine, seed
        self.roles = Roles(function)
        self.arguments = function.body.arguments
        sizes = [size for argument in self.arguments for size in self._axes(argument) + self._contents(argument)]
        self.variables = [size for size in dict.fromkeys(sizes) if not isinstance(size, int)]
        self.known_good: tuple[int, ...] | None = None
        self.element_count = 0
        """How many elements the arguments have, counting dynamic sizes as 4."""
        byte_count = 0
        for argument in self.arguments:
            if isinstance(argument.type, VectorType) and argument.type.scalable:
                raise Unsupported("scalable vectors cannot be executed")
            count = math.prod([size if isinstance(size, int) else 4 for size in self._axes(argument)])
            self.element_count += count
            byte_count += count * format_of(argument.type).dtype.itemsize
        if byte_count > MAX_INPUT_BYTES:
            raise Unsupported(f"the inputs need {byte_count >> 30} GiB, above the limit of {MAX_INPUT_BYTES >> 30} GiB")

    def _axes(self, argument: Value) -> list[Size]:
        axes = [self.roles.representative((argument, axis)) for axis in range(len(shape_of(argument)))]
        return [max(size, 0) if isinstance(size, int) else size for size in axes]

    def _contents(self, argument: Value) -> list[Size]:
        """The elements of an argument that is a size, or a short list of them."""
        shape = shape_of(argument)
        if argument not in self.roles.sizes or not isinstance(format_of(argument.type), Integers):
            return []
        if not shape:
            return [self.roles.representative(argument)]
        # Negative positions are no axis of the argument, so they can name its elements.
        return [(argument, ~at) for at in range(shape[0])] if len(shape) == 1 and 0 < shape[0] <= _MAX_SIZE_LIST else []

    def run(self, number: int) -> Trial:
        """Find inputs for trial `number` and run the function on them. Raises the first error if there are none."""
        style, layout = _TRIALS[number % TRIAL_CYCLE]
        tameness = _WILD if self.roles.bounds and style in ("whole", "large") else _IN_RANGE
        pending, tried = [Recipe(self._first_sizes(number, layout), tameness)], set()
        attempts = min(_MAX_ATTEMPTS, _ZERO + _MAX_SEARCHED_ELEMENTS // max(self.element_count, 1))
        if self.known_good is not None:
            attempts = min(attempts, _MAX_ATTEMPTS // 4)
        fallbacks = [
            Recipe(self.known_good, level) for level in range(_IN_RANGE, _ZERO + 1) if self.known_good is not None
        ]
        errors: list[Exception] = []
        furthest = (-1, 0)
        while pending or fallbacks:
            recipe = pending.pop(0) if pending else fallbacks.pop(0)
            if recipe in tried:
                continue
            tried.add(recipe)
            try:
                arguments = self._draw(number, style, recipe)
                outputs = self.machine.run(self.function, arguments)
            except UndefinedBehaviour as error:
                errors.append(error.with_traceback(None))
                progress = self.machine.derived(_positions, self.function).get(error.site, 0), -len(error.conflicts)
                if progress > furthest:
                    furthest, pending = progress, [*_repairs(recipe, error), *pending]
            except OverLimit as error:
                errors.append(error.with_traceback(None))
                if recipe.tameness >= _SMALL or not self._has_integers():
                    break
                pending = [recipe._replace(tameness=_SMALL)]
            else:
                self.known_good = recipe.sizes if 0 not in recipe.sizes or self.known_good is None else self.known_good
                return Trial(arguments, outputs)
            if len(tried) >= attempts:
                pending = []
        raise errors[0]

    def _has_integers(self) -> bool:
        return any(isinstance(format_of(argument.type), Integers) for argument in self.arguments)

    def _first_sizes(self, number: int, layout: str) -> tuple[int, ...]:
        count = len(self.variables)
        if layout == "distinct" or not count:
            return tuple([2 + (1 + position + number // TRIAL_CYCLE) % 6 for position in range(count)])
        rng = np.random.default_rng([self.seed, number, 1])
        sizes = np.full(count, 4) if layout == "equal" else rng.integers(2, 8 if count < 6 else 5, count)
        if layout == "some ones":
            sizes[rng.integers(count, size=(count + 1) // 2)] = 1
        elif layout == "a zero":
            sizes[rng.integers(count)] = 0
        return tuple(sizes.tolist())

    def _draw(self, number: int, style: Style, recipe: Recipe) -> list[Array]:
        rng, chosen = np.random.default_rng([self.seed, number]), dict(zip(self.variables, recipe.sizes, strict=True))

        def resolve(sizes: list[Size]) -> Shape:
            return tuple([size if isinstance(size, int) else chosen[size] for size in sizes])

        arrays = []
        for argument in self.arguments:
            format, shape = format_of(argument.type), resolve(self._axes(argument))
            check_size(shape)
            with np.errstate(all="ignore"):
                if contents := resolve(self._contents(argument)):
                    data = format.fit(np.reshape(contents, shape))
                elif isinstance(format, Integers):
                    data = self._integers(rng, argument, shape, style, recipe)
                else:
                    data = draw(rng, format, shape, style)
                    data = (
                        np.abs(data)
                        if style == "signed" and argument in self.roles.positive and data.dtype.kind == "f"
                        else data
                    )
            arrays.append(Array(data))
        return arrays

    def _integers(self, rng: np.random.Generator, argument: Value, shape: Shape, style: Style, recipe: Recipe) -> Data:
        format, roles = format_of(argument.type), self.roles
        assert isinstance(format, Integers)
        if recipe.tameness == _ZERO:
            return np.zeros(shape, format.dtype)
        if argument in roles.bounds and recipe.tameness != _WILD:
            bound = 2 if recipe.tameness == _SMALL else roles.bounds[argument]
            bound = min(recipe.sizes, default=1) if bound == DYNAMIC_EXTENT else min(bound, roles.bounds[argument])
            return format.fit(rng.integers(max(1, min(bound, format.highest + 1)), size=shape))
        if recipe.tameness == _SMALL:
            return format.fit(rng.integers(1, 2 if format.width == 1 else 4, shape))
        if argument in roles.sizes:
            style = "positive"
        elif argument in roles.moderate and style in ("large", "special"):
            style = "signed"
        data = draw(rng, format, shape, style)
        if recipe.tameness == _NONZERO and format.width > 1:
            data = format.fit(np.where((data == 0) | (data == format.lowest), 1, data))
        return data


def _positions(function: Op) -> dict[Op, int]:
    return {op: position for position, op in enumerate(function.walk_post_order())}


def _repairs(recipe: Recipe, error: UndefinedBehaviour) -> Iterator[Recipe]:
    """Likeliest first. It is not known which variable a size in the error came from, so each is tried."""
    if recipe.tameness == _WILD:
        yield recipe._replace(tameness=_IN_RANGE)
    old, candidates = recipe.sizes, []
    for have, want in error.conflicts[:2]:
        for source, target in (have, want), (want, have):
            candidates += [(*old[:at], target, *old[at + 1 :]) for at, size in enumerate(old) if size == source]
            candidates.append(tuple([target if size == source else size for size in old]))
        for at, size in enumerate(old):
            scaled = [size * want // have, size * have // want] if have and want else []
            for new in size + want - have, size + have - want, *scaled:
                candidates.append((*old[:at], new, *old[at + 1 :]))
    tamer = [recipe._replace(tameness=level) for level in range(recipe.tameness + 1, _ZERO + 1)]
    yield from (
        recipe._replace(sizes=sizes)
        for sizes in candidates
        if all(0 < size <= _MAX_SIZE or size in old for size in sizes)
    )
    yield from tamer
    candidates = [(size,) * len(old) for size in (4, 1, 2, 8, 16, 32)]
    candidates += [(*old[:at], new, *old[at + 1 :]) for new in (1, 0) for at in range(len(old))]
    yield from (recipe._replace(sizes=sizes) for sizes in candidates)
