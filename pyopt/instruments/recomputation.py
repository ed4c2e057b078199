"""The warning, on a terminal, that plain fusion has multiplied a program's heavy math."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.core import Op
from pyopt.passes.pipeline import Instrument, Step

_PLAIN_FUSION = ("linalg-fuse-elementwise", "linalg-fuse-elementwise-ops")
_MOST_GROWTH = 10


def _is_plain_fusion(step: Step) -> bool:
    return step.name in _PLAIN_FUSION and not step.options.get("no_recompute")


def _heavy_math(op: Op) -> int:
    from pyopt.analysis.program_cost import cost_of  # A run without fusion needs no linalg.

    return cost_of(op).heavy


class RecomputationWarning(Instrument):
    """Warns once in a run."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.warn = warn
        self.has_warned = False
        self._before = 0

    def before(self, step: Step, op: Op) -> None:
        self._before = _heavy_math(op) if _is_plain_fusion(step) and not self.has_warned else 0

    def after(self, step: Step, op: Op) -> None:
        if self._before and (heavy := _heavy_math(op)) > _MOST_GROWTH * self._before:
            self.has_warned = True
            remedy = f"--optimize or --{step.name}=no-recompute avoids that"
            times = (2 * heavy + self._before) // (2 * self._before)
            self.warn(f"fusion made heavy math run {times} times as often; {remedy}")
