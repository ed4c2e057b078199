"""`--mlir-print-ir-before`, `--mlir-print-ir-after` and their relatives."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from pyopt import registry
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


def _pass_names(wanted: bool | str | Iterable[str]) -> set[str] | None:
    """None stands for every pass."""
    if isinstance(wanted, bool):
        return None if wanted else set()
    texts = [wanted] if isinstance(wanted, str) else wanted
    names = [name.strip() for text in texts for name in text.split(",")]
    for name in names:
        if name in registry.PIPELINES:
            raise Error(f"'{name}' stands for several passes; name one of those that --dump-pass-pipeline shows")
        if registry.find_pass(name) is None:
            raise Error(f"cannot print the IR at the unknown pass '{name}'{did_you_mean(name, registry.pass_names())}")
    return set(names)


class PrintIR(Instrument):
    """Prints the IR around passes, to standard error or to files under `folder`.

    `before` and `after` are names of passes, or True for all.
    """

    def __init__(
        self,
        *,
        before: bool | str | Iterable[str] = False,
        after: bool | str | Iterable[str] = False,
        only_changes: bool = False,
        only_failures: bool = False,
        module_scope: bool = False,
        folder: str | os.PathLike[str] | None = None,
        options: PrintOptions | None = None,
    ) -> None:
        self.before_passes = _pass_names(before)
        self.after_passes = _pass_names(after)
        self.only_changes = only_changes
        self.only_failures = only_failures
        self.module_scope = module_scope
        self.folder = folder
        self.options = options or PrintOptions()
        self.text_before = ""
        self.last_numbers: dict[Op, int] = {}

    def _wanted_after(self, step: Step) -> bool:
        return self.after_passes is None or step.name in self.after_passes

    def before(self, step: Step, op: Op) -> None:
        if self.only_changes and self._wanted_after(step):
            self.text_before = print_op(op)
        if self.before_passes is None or step.name in self.before_passes:
            self._dump(f"Before {title(step)}", step, op, self.options)

    def after(self, step: Step, op: Op) -> None:
        if self.only_failures or not self._wanted_after(step):
            return
        if not self.only_changes or print_op(op) != self.text_before:
            self._dump(f"After {title(step)}", step, op, self.options)

    def failed(self, step: Step, op: Op) -> None:
        if self.only_failures or self._wanted_after(step):
            self._dump(f"After {title(step)} Failed", step, op, self.options._replace(generic=True))

    def _dump(self, moment: str, step: Step, op: Op, options: PrintOptions) -> None:
        shown, scope = op, ""
        if self.module_scope:
            shown = [op, *op.ancestors()][-1]
            scope = f" ('{op.name}' operation{f': @{symbol_name(op)}' if symbol_name(op) else ''})"
        text = print_op(shown, options)
        if shown.parent is None and not options.local_scope:
            text += "\n"
        text = f"// -----// IR Dump {moment} ({step.name}){scope} //----- //\n{text}"
        if not self.folder:
            print(text, file=sys.stderr)
            return
        file = Path(self.folder, self._next_file(step, op))
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(f"{text}\n".encode(errors="surrogateescape"))
        except OSError as fault:
            raise Error(f"cannot write output file '{file}': {fault.strerror}") from None

    def _next_file(self, step: Step, op: Op) -> Path:
        """A folder for each op around this one; the name counts the dumps made so far at each level."""
        chain = [op, *op.ancestors()][::-1]
        names = [f"{link.name.replace('.', '_')}_{symbol_name(link) or 'no-symbol-name'}" for link in chain]
        self.last_numbers[op] = self.last_numbers.get(op, -1) + 1
        counts = [str(self.last_numbers.setdefault(link, 0)) for link in chain]
        return Path(*[re.sub(r"[/\\\0]", "_", name) for name in names], f"{'_'.join(counts)}_{step.name}.mlir")
