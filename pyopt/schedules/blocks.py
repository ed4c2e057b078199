"""What the transform ops that hold other transform ops have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Effects, Op, Value
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import I32
from pyopt.schedules.base import GRAMMAR, TransformOp
from pyopt.schedules.failures import Silenceable
from pyopt.schedules.state import State
from pyopt.schedules.types import ANY_HANDLE, Results
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser

_MODES = {"propagate": IntegerAttr(1, I32), "suppress": IntegerAttr(2, I32)}


@GRAMMAR.action
def failure_keyword(p: Parser, keyword: str) -> IntegerAttr:
    if keyword not in _MODES:
        raise p.op_error(
            "expected string or keyword containing one of the following enum values for attribute "
            f"'failure_propagation_mode' [{', '.join(_MODES)}]"
        )
    return _MODES[keyword]


def failure_mode() -> IntegerAttr:
    """Declare what an op does when one inside it fails silenceably."""
    keywords = {mode: keyword for keyword, mode in _MODES.items()}
    return field.attribute(
        IntegerAttr,
        where=keywords.__contains__,
        description="Silenceable error propagation policy",
        wrap=_MODES.__getitem__,
        spell=lambda mode, speller: keywords[mode],
    )


def suppresses(mode: IntegerAttr | None) -> bool:
    return mode is _MODES["suppress"]


def on_failure(mode: IntegerAttr) -> Callable[[Silenceable], None] | None:
    """The argument of `State.run_block` for this mode."""
    return (lambda failure: None) if suppresses(mode) else None


class Yield(CustomOp, name="transform.yield"):
    traits = Trait.TERMINATOR
    syntax = GRAMMAR.rule("yield_op")
    format = "$values $attributes{ : $type(values)}"
    values = field.operands(ANY_HANDLE)

    def effects(self) -> Effects:
        return [(Effect.READ, value) for value in self.operands]


class BlockOp(TransformOp):
    """Runs the ops of its block. It consumes an operand if the block consumes the argument that stands for it."""

    traits = Trait.SINGLE_BLOCK
    region_count: ClassVar[int | None] = 1
    runs_other_ops = True

    @property
    def changes_payload(self) -> bool:  # type: ignore[override]
        return any(isinstance(op, TransformOp) and op.changes_payload for op in self.body.ops)

    def consumed_operands(self) -> Sequence[Value]:
        arguments = self.body.arguments if self.operands and self.regions[0].blocks else ()
        return [value for value, argument in zip(self.operands, arguments, strict=False) if is_consumed(argument)]

    def verify_blocks(self, name: str, terminator: type[Op] = Yield) -> None:
        for number, region in enumerate(self.regions):
            if not region.blocks:
                raise self.error(f"region #{number} ('{name}') failed to verify constraint: region with 1 blocks")
            if not isinstance(last := region.blocks[0].terminator, terminator):
                error = self.error(f"expects regions to end with '{terminator.name}', found '{last.name}'")
                raise error.note(f"in custom textual format, the absence of terminator implies '{terminator.name}'")


def consumers(handle: Value) -> list[tuple[Op, int]]:
    """The uses that consume a handle, newest first."""
    return [
        (user, number)
        for user, number in reversed(handle.uses)
        if isinstance(user, TransformOp) and handle in user.consumed_operands()
    ]


def is_consumed(handle: Value) -> bool:
    return bool(consumers(handle))


def top_level_arguments(op: Op, state: State) -> Results:
    """What the block of an op without operands starts from: the payload's root, and what the interpreter was given."""
    wanted = len(op.body.arguments) - 1
    if wanted != len(state.extra_arguments):
        raise op.plain_error(
            f"operation expects {wanted} extra value bindings, but {len(state.extra_arguments)} were provided to the "
            "interpreter"
            if wanted >= 0
            else "the entry point needs an argument for the root of the payload"
        )
    return [[state.root], *state.extra_arguments]
