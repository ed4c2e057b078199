"""`--debug-only=greedy-rewriter`"""

from __future__ import annotations

import sys
from collections.abc import Sequence

from pyopt.ir.core import Op, Value
from pyopt.passes.pipeline import Instrument, Step
from pyopt.rewrite.observers import Remark


def _origin(value: Value) -> str:
    return f"'{value.producer.name}'" if value.producer else f"block argument {value.index}"


class Trace(Instrument):
    """Prints each rewrite to standard error, with the edits that it made, and the reason for each near miss."""

    def __init__(self) -> None:
        self.edits: list[str] = []

    def before(self, step: Step, op: Op) -> None:
        print(f"//===-- {step.name} on '{op.name}' --===//", file=sys.stderr)

    def after(self, step: Step, op: Op) -> None:
        if self.edits:
            self._print("edits outside any finished rewrite")

    failed = after

    def inserted(self, op: Op) -> None:
        self.edits.append(f"Insert  : '{op.name}'")

    def modified(self, op: Op) -> None:
        self.edits.append(f"Modified: '{op.name}'")

    def replaced(self, op: Op, values: Sequence[Value]) -> None:
        self.edits.append(f"Replace : '{op.name}' with {', '.join(map(_origin, values)) or 'nothing'}")

    def erased(self, op: Op) -> None:
        self.edits.append(f"Erase   : '{op.name}'")

    def rewritten(self, name: str, op: Op) -> None:
        self._print(f"{name} on '{op.name}' at {op.place() or 'an unknown place'}")

    def remarked(self, remark: Remark) -> None:
        if not remark.applied:
            op = remark.op
            where = f"'{op.name}' at {op.place() or 'an unknown place'}"
            print(f"did not {remark.topic} {where}: {remark.reason}", file=sys.stderr)

    def _print(self, heading: str) -> None:
        print(heading, *[f"  ** {edit}" for edit in self.edits], sep="\n", file=sys.stderr)
        self.edits = []
