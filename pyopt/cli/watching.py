"""Chooses the instruments that the flags ask for, each loaded only then, and prints their reports."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING

from pyopt.cli.errors import show
from pyopt.cli.flags import SECTIONS, Flag
from pyopt.passes.pipeline import Instrument, Pipeline
from pyopt.syntax.printer import PrintOptions

if TYPE_CHECKING:
    from pyopt.cli.insight import Insight
    from pyopt.instruments.measures import Statistics, Timing


class Watchers:
    """`given` holds the names of the flags on the command line."""

    def __init__(
        self, settings: SimpleNamespace, given: Collection[str], options: PrintOptions, steps: Pipeline
    ) -> None:
        self.instruments: list[Instrument] = []
        self.insight: Insight | None = None
        self.statistics: Statistics | None = None
        self.timing: Timing | None = None
        if _is_on(settings.verify_semantics):
            self.instruments.append(_semantics_check(settings))
        if any(name.startswith("mlir-print-ir-") for name in given):
            self.instruments.append(_dumps(settings, options))
        if any(flag.name in given for flag in SECTIONS["Seeing what happened"]):
            from pyopt.cli import insight

            self.insight = insight.Insight(settings, options, steps)
            self.instruments += self.insight.instruments
        if settings.debug_only:
            from pyopt.instruments.trace import Trace

            self.instruments.append(Trace())
        if os.isatty(2):
            from pyopt.instruments.recomputation import RecomputationWarning

            self.instruments.append(RecomputationWarning(partial(show, "warning")))
        if settings.mlir_pass_statistics or settings.mlir_timing:
            from pyopt.instruments import measures

            self.statistics = measures.Statistics() if settings.mlir_pass_statistics else None
            self.timing = (
                measures.Timing(as_list=settings.mlir_timing_display == "list") if settings.mlir_timing else None
            )
            # Last, so that they measure the pass and not the other instruments.
            self.instruments += filter(None, [self.statistics, self.timing])

    def print_measures(self, parsing: float, output: float, total: float) -> None:
        if self.statistics:
            print(self.statistics.report(), file=sys.stderr)
        if self.timing:
            print(self.timing.report(parsing=parsing, output=output, total=total), file=sys.stderr)


def _is_on(mode: str | None) -> bool:
    """Besides `strict`, `--verify-semantics` takes what a switch takes."""
    return mode is not None and (mode == "strict" or bool(Flag("verify-semantics", "").read(mode)))


def _semantics_check(settings: SimpleNamespace) -> Instrument:
    from pyopt.cli.arrays import save_counterexample
    from pyopt.instruments.semantics import SemanticsCheck

    is_strict = settings.verify_semantics == "strict"
    return SemanticsCheck(settings.verify_each, partial(show, "warning"), save_counterexample, is_strict)


def _dumps(settings: SimpleNamespace, options: PrintOptions) -> Instrument:
    from pyopt.instruments.dumps import PrintIR

    return PrintIR(
        before=settings.mlir_print_ir_before_all or settings.mlir_print_ir_before,
        after=settings.mlir_print_ir_after_all or settings.mlir_print_ir_after,
        only_changes=settings.mlir_print_ir_after_change,
        only_failures=settings.mlir_print_ir_after_failure,
        module_scope=settings.mlir_print_ir_module_scope,
        folder=settings.mlir_print_ir_tree_dir,
        options=options,
    )
