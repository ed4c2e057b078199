"""Questions that any code may ask of an op, each with a safe answer for an op that says nothing."""

from __future__ import annotations

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from pyopt import registry
from pyopt.ir.core import Op
from pyopt.ir.dialect import Dialect, load
from pyopt.ir.interned import Memo

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Interface(Generic[Arguments, Answer]):
    """A function of an op, whose body depends on the op's class. Make one with `@interface`."""

    def __init__(self, default: Callable[Concatenate[Op, Arguments], Answer]) -> None:
        update_wrapper(self, default)
        self.default = default
        self._attached: dict[type | Dialect, Callable[..., Answer]] = {}
        self._resolved = Memo(self._resolve)

    def __call__(self, op: Op, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        return self._resolved[type(op)](op, *arguments, **options)

    def of(
        self, *kinds: type[Op]
    ) -> Callable[[Callable[Concatenate[Any, Arguments], Answer]], Callable[Concatenate[Any, Arguments], Answer]]:
        """Decorate the function that answers for these op classes and their subclasses."""

        def attach(function: Callable[..., Answer]) -> Callable[..., Answer]:
            self._attached.update(dict.fromkeys(kinds, function))
            self._resolved.clear()
            return function

        return attach

    def always(self, answer: Answer, *kinds: type[Op]) -> None:
        """Give one answer for every op of these classes."""
        self.of(*kinds)(lambda op, /, *arguments, **options: answer)

    def throughout(self, dialect: Dialect, answer: Answer) -> None:
        """Give one answer for every op of a dialect whose class has none, even an op that pyopt does not know."""
        self._attached[dialect] = lambda op, /, *arguments, **options: answer
        self._resolved.clear()

    def is_attached(self, op: Op) -> bool:
        """Whether the op has an answer of its own."""
        return self._resolved[type(op)] is not self.default

    def _resolve(self, kind: type[Op]) -> Callable[..., Answer]:
        owners: list[type | Dialect] = [*kind.__mro__]
        if dialect := registry.find_dialect(kind.dialect):
            load(dialect.interfaces)
            owners.append(dialect)
        return next((self._attached[owner] for owner in owners if owner in self._attached), self.default)


def interface(default: Callable[Concatenate[Op, Arguments], Answer]) -> Interface[Arguments, Answer]:
    """Decorate a function of an op to make it a question. Its body is the answer for ops that attach none."""
    return Interface(default)
