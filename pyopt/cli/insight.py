"""`--explain`, `--explain-json`, `--print-cost`, `--mlir-print-ir-diff` and `--report`."""

from __future__ import annotations

import os
import shlex
import sys
from types import SimpleNamespace

from pyopt.analysis.sizing import GivenSizes
from pyopt.cli.errors import paint
from pyopt.cli.streams import write_output
from pyopt.instruments.dumps import title
from pyopt.ir.core import Op
from pyopt.passes.pipeline import Instrument, Pipeline
from pyopt.report.costs import CostLog, cost_report
from pyopt.report.diffs import Diff, Diffs
from pyopt.report.digest import digest
from pyopt.report.findings import Finding, selected, summary, to_json
from pyopt.report.listing import BRIEF
from pyopt.report.page import render_page
from pyopt.report.pictures import Pictures
from pyopt.report.remarks import Remarks
from pyopt.support.diagnostics import Error, Place
from pyopt.syntax.printer import PrintOptions

_DIFF_STYLES = {"+": "32", "-": "31", "@": "36"}


def _print_diff(diff: Diff) -> None:
    where = "" if diff.symbol is None else f" on @{diff.symbol}"
    if not diff.lines:
        where += ": no change"
    lines = [paint(line, _DIFF_STYLES[line[0]]) if line[0] in _DIFF_STYLES else line for line in diff.lines]
    print(f"// -----// IR Diff {title(diff.step)} ({diff.step.name}){where} //----- //", file=sys.stderr)
    sys.stderr.write("".join([f"{line}\n" for line in lines]))


class Insight(Instrument):
    """Chooses the instruments that the flags need, and shows what they found."""

    def __init__(self, settings: SimpleNamespace, options: PrintOptions, steps: Pipeline) -> None:
        for flag, path in ("report", settings.report), ("explain-json", settings.explain_json):
            if path and path.endswith(".mlir"):  # With its file left out, the flag has taken the input's name.
                raise Error(f"--{flag} would overwrite '{path}'; give it a file of its own, as --{flag}=FILE")
        self.settings = settings
        self.filter: str | None = settings.explain if settings.explain_all is None else settings.explain_all
        self.findings: list[Finding] = []
        self.unshown: list[Finding] = []
        self.diffs: list[Diff] = []
        self.prints_cost = settings.print_cost not in (None, "false")
        sizes = GivenSizes.read("" if settings.print_cost in (None, "true", "false") else settings.print_cost)
        self.remarks, self.costs = Remarks(), CostLog(steps, sizes)
        self.pictures = Pictures(self.remarks)
        explains = self.filter is not None or settings.explain_json or settings.report
        wanted: list[tuple[object, list[Instrument]]] = [
            (explains, [self.remarks, self]),
            (settings.report, [self.pictures, Diffs(BRIEF, self.diffs.append)]),
            (self.prints_cost or settings.report, [self.costs]),
            (settings.mlir_print_ir_diff, [Diffs(options, _print_diff)]),
        ]
        self.instruments = [instrument for asked, instruments in wanted if asked for instrument in instruments]

    def finish(self, root: Op) -> None:
        findings = selected(self.remarks.findings(), self.filter or "")
        self.findings += findings
        self.unshown = [] if self.filter is None else findings

    def take_remarks(self) -> list[tuple[str, Place | None]]:
        """The messages of `--explain` for the section that has just run."""
        findings, self.unshown = self.unshown, []
        return digest(findings, whole=self.settings.explain_all is not None or bool(self.settings.verify_diagnostics))

    def close(self, succeeded: bool) -> None:
        settings = self.settings
        if self.filter is not None and (succeeded or self.findings):
            print(summary(self.findings), file=sys.stderr)
        if self.prints_cost and self.costs.sections:
            print(cost_report(self.costs), file=sys.stderr)
        if settings.explain_json and succeeded:
            write_output(settings.explain_json, [to_json(self.findings)])
        if settings.report and succeeded:
            name = "<stdin>" if settings.file == "-" else os.path.basename(settings.file)
            command = shlex.join(["pyopt", *sys.argv[1:]])
            page = render_page(name, command, self.costs, self.pictures, self.findings, self.diffs)
            write_output(settings.report, [page])
