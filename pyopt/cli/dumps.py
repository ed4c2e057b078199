"""`--mlir-print-ir-before`, `--mlir-print-ir-after` and their relatives."""

from __future__ import annotations

import os
import re
import sys
from types import SimpleNamespace

from pyopt import registry
from pyopt.cli.streams import write_output
from pyopt.ir.core import Op
from pyopt.ir.symbols import symbol_name
from pyopt.passes.pipeline import Instrument, Step
from pyopt.support.diagnostics import Error
from pyopt.support.suggestions import did_you_mean
from pyopt.syntax.printer import PrintOptions, print_op

_TITLES = {
    "canonicalize": "Canonicalizer",
    "cse": "CSE",
    "inline": "Inliner",
    "iree-dispatch-creation-fusion-preprocessing": "FusionPreprocessingPass",
    "iree-global-opt-raise-special-ops": "RaiseSpecialOpsPass",
    "linalg-fuse-elementwise-ops": "LinalgElementwiseOpFusionPass",
    "resolve-ranked-shaped-type-result-dims": "ResolveRankedShapeTypeResultDimsPass",
    "symbol-dce": "SymbolDCE",
}


def title(step: Step) -> str:
    """The name that upstream's dumps and reports give the pass."""
    return _TITLES.get(step.name) or f"{step.name.title().replace('-', '')}Pass"


def _pass_names(lists: tuple[str, ...]) -> set[str]:
    names = [name.strip() for text in lists for name in text.split(",")]
    for name in names:
        if name in registry.PIPELINES:
            raise Error(f"'{name}' stands for several passes; name one of those that --dump-pass-pipeline shows")
        if registry.find_pass(name) is None:
            raise Error(f"cannot print the IR at the unknown pass '{name}'{did_you_mean(name, registry.pass_names())}")
    return set(names)


class Dumps(Instrument):
    def __init__(self, settings: SimpleNamespace, options: PrintOptions) -> None:
        self.settings = settings
        self.options = options
        self.before_passes = _pass_names(settings.mlir_print_ir_before)
        self.after_passes = _pass_names(settings.mlir_print_ir_after)
        self.text_before = ""
        self.last_numbers: dict[Op, int] = {}

    def _wanted_after(self, step: Step) -> bool:
        return self.settings.mlir_print_ir_after_all or step.name in self.after_passes

    def before(self, step: Step, op: Op) -> None:
        if self.settings.mlir_print_ir_after_change and self._wanted_after(step):
            self.text_before = print_op(op)
        if self.settings.mlir_print_ir_before_all or step.name in self.before_passes:
            self._dump(f"Before {title(step)}", step, op, self.options)

    def after(self, step: Step, op: Op) -> None:
        if self.settings.mlir_print_ir_after_failure or not self._wanted_after(step):
            return
        if not self.settings.mlir_print_ir_after_change or print_op(op) != self.text_before:
            self._dump(f"After {title(step)}", step, op, self.options)

    def failed(self, step: Step, op: Op) -> None:
        if self.settings.mlir_print_ir_after_failure or self._wanted_after(step):
            self._dump(f"After {title(step)} Failed", step, op, self.options._replace(generic=True))

    def _dump(self, moment: str, step: Step, op: Op, options: PrintOptions) -> None:
        shown, scope = op, ""
        if self.settings.mlir_print_ir_module_scope:
            shown = [op, *op.ancestors()][-1]
            scope = f" ('{op.name}' operation{f': @{symbol_name(op)}' if symbol_name(op) else ''})"
        text = print_op(shown, options)
        text += "\n" * (shown.parent is None and not options.local_scope)
        text = f"// -----// IR Dump {moment} ({step.name}){scope} //----- //\n{text}"
        if self.settings.mlir_print_ir_tree_dir:
            write_output(self._next_file(step, op), [text, "\n"])
        else:
            print(text, file=sys.stderr)

    def _next_file(self, step: Step, op: Op) -> str:
        """A folder for each op around this one; the name counts the dumps made so far at each level."""
        chain = [op, *op.ancestors()][::-1]
        names = [f"{link.name.replace('.', '_')}_{symbol_name(link) or 'no-symbol-name'}" for link in chain]
        folder = os.path.join(self.settings.mlir_print_ir_tree_dir, *[re.sub(r"[/\\\0]", "_", name) for name in names])
        self.last_numbers[op] = self.last_numbers.get(op, -1) + 1
        counts = [str(self.last_numbers.setdefault(link, 0)) for link in chain]
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as fault:
            raise Error(f"cannot create the folder '{folder}': {fault.strerror}") from None
        return os.path.join(folder, f"{'_'.join(counts)}_{step.name}.mlir")
