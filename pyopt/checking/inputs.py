"""Seeded inputs on which a function is defined.

`Roles` gives a first guess. If the function then fails, a short search changes the sizes as the error suggests, or
tames the integers, for as long as that makes the function get further.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyopt.analysis.signatures import passed_values
from pyopt.checking.draws import Style, draw, plant, plant_ties
from pyopt.checking.layouts import Layout, choose_sizes, constants_of, tile_sizes
from pyopt.checking.parameters import find_parameters
from pyopt.checking.roles import DYNAMIC_EXTENT, Roles, Size, shape_of
from pyopt.checking.trials import Trial, run_trial
from pyopt.dialects.linalg.structured import Structured
from pyopt.interpreter.errors import OverLimit, UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.numbers import Data, Integers, format_of
from pyopt.interpreter.values import Array, Shape, check_size
from pyopt.ir.core import Op, Value
from pyopt.ir.types import VectorType

_MAX_SIZE, _MAX_SIZE_LIST = 4096, 8
_MAX_ATTEMPTS, _MAX_SEARCHED_ELEMENTS = 500, 1 << 25
"""For a search, which gets a tenth of each once there are sizes to fall back on."""
_SHORT_RUN = 5000
"""Once some inputs have made the function run too long, the others get this many steps."""

_WILD, _IN_RANGE, _NONZERO, _SMALL, _ZERO = range(5)
"""How far integers are tamed. Each level but the first keeps subscripts in range."""


class _Plan(NamedTuple):
    style: Style
    layout: Layout
    keeps_parameters: bool = False
    """Whether the parameters are drawn for their use, and only the data in the style. Large ones always are."""


_PLANS = [
    _Plan("signed", "distinct", True),
    _Plan("rows", "past a tile", True),
    _Plan("special", "any"),
    _Plan("whole", "some ones"),
    _Plan("negative", "equal", True),
    _Plan("wide", "longer", True),
    _Plan("halves", "a zero"),
    _Plan("one NaN", "whole tiles", True),
    _Plan("tiny", "any", True),
    _Plan("large", "any"),
    _Plan("positive", "equal"),
    _Plan("signed", "past a tile"),
    _Plan("whole", "a zero"),
    _Plan("masked", "distinct", True),
    _Plan("special", "some ones"),
    _Plan("rows", "longer"),
]
"""A costly function gets only the first few."""
TRIAL_CYCLE = len(_PLANS)
_LARGE_PARAMETER = 1 << 16


class Recipe(NamedTuple):
    sizes: tuple[int, ...]
    tameness: int


class Inputs:
    """`other` is the function to compare with. Its constants and tile sizes are tried too."""

    def __init__(
        self, function: Op, machine: Machine, seed: int = 0, max_bytes: int = 8 << 30, other: Op | None = None
    ) -> None:
        self.function, self.machine, self.seed = function, machine, seed
        self.functions = [function, other] if other else [function]
        self.roles = Roles(function)
        self.gain = 1.0
        """How much a layer's weights amplify."""
        self._drawn: dict[tuple[Value, Shape], Data] = {}
        self.arguments = passed_values(function)
        sizes = [size for argument in self.arguments for size in self._axes(argument) + self._contents(argument)]
        self.variables = [size for size in dict.fromkeys(sizes) if not isinstance(size, int)]
        self.known_good: Shape = ()
        self.max_steps = machine.max_steps
        self.elements_drawn = 0
        self.element_count = 0
        """How many elements the arguments have, counting dynamic sizes as 4."""
        byte_count = 0
        for argument in self.arguments:
            if isinstance(argument.type, VectorType) and argument.type.scalable:
                raise Unsupported("scalable vectors cannot be executed")
            count = math.prod([size if isinstance(size, int) else 4 for size in self._axes(argument)])
            self.element_count += count
            byte_count += count * format_of(argument.type).dtype.itemsize
        if byte_count > max_bytes:
            raise Unsupported(f"the inputs need {byte_count / 2**30:.1f} GiB, above the limit of {max_bytes >> 30} GiB")
        self.parameters = {
            argument: parameter
            for argument, parameter in find_parameters(function, self.arguments).items()
            if not any(argument in role for role in (self.roles.bounds, self.roles.sizes, self.roles.moderate))
        }

    @cached_property
    def _constants(self) -> list[int | float]:
        return list(dict.fromkeys([number for function in self.functions for number in constants_of(function)]))

    def set_gain(self, gain: float) -> None:
        self.gain = gain
        self._drawn.clear()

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

    def run(self, number: int, max_steps: int | None = None) -> Trial:
        """Find inputs for trial `number` and run the function on them. Raises the first error if there are none."""
        plan = _PLANS[number % TRIAL_CYCLE]
        tameness = _WILD if self.roles.bounds and plan.style in ("whole", "large") else _IN_RANGE
        first = Recipe(self._first_sizes(number, plan.layout), tameness)
        errors: list[UndefinedBehaviour | OverLimit] = []
        for recipe in self._recipes(first, errors):
            try:
                limit = min(filter(None, [max_steps, self.max_steps]), default=None)
                trial = run_trial(self.machine, self.function, self._draw(number, plan, recipe), limit)
            except (UndefinedBehaviour, OverLimit) as error:
                errors.append(error.with_traceback(None))
                if self.max_steps and self.machine.steps > self.max_steps:
                    self.max_steps = min(self.max_steps, _SHORT_RUN)
            else:
                self.known_good = self.known_good or recipe.sizes
                return trial
        raise errors[0]

    def _recipes(self, first: Recipe, errors: list[UndefinedBehaviour | OverLimit]) -> Iterator[Recipe]:
        """The search. The caller appends each recipe's error before it asks for the next one."""
        pending, furthest = [first], (-1, 0, 0)
        tried: set[Recipe] = set()
        share = 10 if self.known_good else 1
        attempts, elements = _MAX_ATTEMPTS // share, self.elements_drawn + _MAX_SEARCHED_ELEMENTS // share
        while pending and len(tried) < (attempts if self.elements_drawn < elements else _ZERO):
            recipe = pending.pop(0)
            if recipe in tried:
                continue
            tried.add(recipe)
            yield recipe
            if isinstance(error := errors[-1], OverLimit):
                pending = [tamer for tamer in self._tamed(recipe) if tamer.tameness == _SMALL]
            elif (progress := self._progress(error)) > furthest:
                resized = [[recipe._replace(sizes=sizes) for sizes in way] for way in _resizings(recipe.sizes, error)]
                tamed = self._tamed(recipe)
                repairs = [*tamed[: recipe.tameness == _WILD], *resized[0], *tamed, *resized[1]]
                furthest, pending = progress, repairs + pending
        if self.known_good:
            fallback = Recipe(self.known_good, _IN_RANGE)
            yield from (recipe for recipe in (fallback, *self._tamed(fallback)) if recipe not in tried)

    def _progress(self, error: UndefinedBehaviour) -> tuple[int, int, int]:
        position = self.machine.derived(_positions, self.function).get(error.site, 0)
        return position, -len(error.conflicts), -sum([abs(have - want) for have, want in error.conflicts])

    def _tamed(self, recipe: Recipe) -> list[Recipe]:
        has_integers = any(
            isinstance(format_of(argument.type), Integers) and not self._contents(argument)
            for argument in self.arguments
        )
        return [recipe._replace(tameness=level) for level in range(recipe.tameness + 1, _ZERO + 1) if has_integers]

    def _first_sizes(self, number: int, layout: Layout) -> Shape:
        if not self.variables:
            return ()
        shapes = [self._axes(argument) for argument in self.arguments]
        tiles = tile_sizes(self.functions) if "tile" in layout else []
        rng = np.random.default_rng([self.seed, number, 1])
        return choose_sizes(rng, layout, self.variables, shapes, tiles, turn=number // (TRIAL_CYCLE // 2))

    def _draw(self, number: int, plan: _Plan, recipe: Recipe) -> list[Array]:
        rng, chosen = np.random.default_rng([self.seed, number]), dict(zip(self.variables, recipe.sizes, strict=True))

        def resolve(sizes: list[Size]) -> Shape:
            return tuple([size if isinstance(size, int) else chosen[size] for size in sizes])

        arrays = []
        for argument in self.arguments:
            format, shape = format_of(argument.type), resolve(self._axes(argument))
            check_size(shape)
            self.elements_drawn += math.prod(shape)
            with np.errstate(all="ignore"):
                if contents := resolve(self._contents(argument)):
                    data = format.fit(np.reshape(contents, shape))
                elif self._is_kept(argument, shape, plan, recipe):
                    data = self._parameter(argument, shape, number)
                elif isinstance(format, Integers):
                    data = self._integers(rng, argument, shape, plan.style, recipe)
                else:
                    data = self._floats(rng, argument, shape, plan.style)
            arrays.append(Array(data))
        return arrays

    def _is_kept(self, argument: Value, shape: Shape, plan: _Plan, recipe: Recipe) -> bool:
        if argument not in self.parameters or (
            self.parameters[argument].kind == "mask" and recipe.tameness > _IN_RANGE
        ):
            return False
        return plan.keeps_parameters or math.prod(shape) >= _LARGE_PARAMETER

    def _parameter(self, argument: Value, shape: Shape, number: int) -> Data:
        """A large one is drawn once, since that takes as long as a run."""
        if (argument, shape) in self._drawn:
            return self._drawn[argument, shape]
        rng, format = (
            np.random.default_rng([self.seed, number, 2, self.arguments.index(argument)]),
            format_of(argument.type),
        )
        data = self.parameters[argument].draw(rng, format, shape, self.gain)
        if data.size >= _LARGE_PARAMETER:
            self._drawn[argument, shape] = data
        return data

    def _floats(self, rng: np.random.Generator, argument: Value, shape: Shape, style: Style) -> Data:
        format = format_of(argument.type)
        data = draw(rng, format, shape, style)
        if style == "whole":
            plant(rng, format, data, self._constants)
        elif style == "halves":
            plant_ties(rng, format, data, self._constants)
        elif style not in ("special", "large") and argument in self.roles.positive and data.dtype.kind == "f":
            data = np.abs(data)
        return data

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
        elif argument in roles.moderate and style in ("large", "special", "wide", "rows"):
            style = "signed"
        data = draw(rng, format, shape, style)
        if style == "whole" and argument not in roles.moderate and argument not in roles.bounds:
            plant(rng, format, data, self._constants)
        if recipe.tameness == _NONZERO and format.width > 1:
            data = format.fit(np.where((data == 0) | (data == format.lowest), 1, data))
        return data


def _positions(function: Op) -> dict[Op, int]:
    return {op: position for position, op in enumerate(function.walk_post_order())}


def _resizings(old: Shape, error: UndefinedBehaviour) -> tuple[list[Shape], list[Shape]]:
    """The changes that the error suggests, and some blind ones. Any variable may be the source of a size in it."""

    def changed(position: int, size: int) -> Shape:
        return (*old[:position], size, *old[position + 1 :])

    suggested = []
    for have, want in error.conflicts[:2]:
        for source, target in (have, want), (want, have):
            suggested += [changed(at, target) for at, size in enumerate(old) if size == source]
            suggested.append(tuple([target if size == source else size for size in old]))
        for at, size in enumerate(old):
            scaled = [size * want // have, size * have // want] if have and want else []
            suggested += [changed(at, new) for new in (*scaled, size + want - have, size + have - want)]
    blind = [(size,) * len(old) for size in (4, 1, 2, 8, 16, 32)]
    blind += [changed(at, size) for size in (1, 0) for at in range(len(old))]

    def sensible(candidates: list[Shape], least: int) -> list[Shape]:
        # Operands that agree only at the size 1 are a missed broadcast, which that size would hide.
        least = 2 if isinstance(error.site, Structured) else least
        return [new for new in candidates if all(least <= size <= _MAX_SIZE or size in old for size in new)]

    return sensible(suggested, 1), sensible(blind, 0)
