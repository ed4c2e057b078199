"""The flags of `pyopt`, other than those that name passes."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.syntax.sources import SPLIT_MARKER

SWITCH, COUNT, INTEGER = "", "N", "INT"


class Flag(NamedTuple):
    name: str
    help: str
    value: str | tuple[str, ...] = SWITCH
    """What it takes: nothing, a number, one of some words, or text that the help calls by this name."""
    default: object = None
    bare: str | None = None
    """What the flag alone means. Such a flag takes a value only after `=`."""
    repeats: bool = False
    details: tuple[str, ...] = ()
    """Further lines, for `--help=NAME`."""

    @property
    def key(self) -> str:
        return self.name.replace("-", "_")

    @property
    def absent(self) -> object:
        """Its setting when the command line does not name it."""
        if self.repeats:
            return ()
        return bool(self.default) if self.value == SWITCH else self.default

    @property
    def alone(self) -> object:
        """Its setting when it is given no value; None if it needs one."""
        return True if self.value == SWITCH else self.bare

    @property
    def takes_text(self) -> bool:
        return isinstance(self.value, str) and self.value not in (SWITCH, COUNT, INTEGER)

    def read(self, text: str | None) -> object:
        """Its setting for the value as written. click is slow to import, so it loads when there is one to convert."""
        if text is None:
            return self.alone
        if self.takes_text:
            return text
        from pyopt.cli.command import convert

        return convert(self, text)


_FILTER_HELP = (
    "A remark is shown if it matches each of FILTER's comma-separated terms:",
    "  applied, missed                     what came of it",
    "  fuse, collapse, raise, preprocess   what was tried",
    "  evaluate, arrange, reassociate,",
    "  hoist, name                         likewise, in --optimize",
    "  anything else                       text in its line, such as matmul, %12 or :340:",
)
_SIZES_HELP = (
    "SIZES makes the arguments' dynamic axes concrete, by comma-separated terms:",
    "  8            the size of every dynamic axis",
    "  arg0=2x128   the whole shape of one argument",
)
SECTIONS = {
    "Input and output": [
        Flag("output", "Write here; the file changes only on success.", "FILE", "-"),
        Flag("allow-unregistered-dialect", "Keep unknown ops that are in generic form."),
        Flag("no-implicit-module", "Do not wrap the input in a module."),
        Flag("split-input-file", "Process each section on its own.", "MARKER", "", SPLIT_MARKER),
        Flag("output-split-marker", "What joins the sections' output.", "MARKER", SPLIT_MARKER),
        Flag("keep-names", "Keep the input's value and block names."),
    ],
    "Running passes": [
        Flag("pass-pipeline", "For example 'builtin.module(func.func(cse))'.", "TEXT"),
        Flag("load-pass-plugin", "Run a Python file that registers passes or ops.", "FILE", repeats=True),
        Flag("verify-each", "Verify after each pass (on; =false stops it).", default=True),
        Flag("verify-semantics", "Execute around each pass; strict: skip nothing.", "strict", bare="true"),
        Flag("verify-roundtrip", "Check that the IR prints and reads back."),
        Flag("verify-diagnostics", "Check expected-error comments.", ("all", "only-expected"), bare="all"),
    ],
    "Printing": [
        Flag("mlir-print-op-generic", "Print every op in generic form."),
        Flag("mlir-print-local-scope", "Print without aliases."),
        Flag("mlir-print-debuginfo", "Print locations."),
        Flag("mlir-pretty-debuginfo", "Print those in a short form that cannot be read."),
        Flag("mlir-use-nameloc-as-prefix", "Name values after their locations."),
        Flag("mlir-print-unique-ssa-ids", "Use no value's number twice."),
        Flag("mlir-print-skip-regions", "Print each region as {...}."),
        Flag("mlir-elide-elementsattrs-if-larger", "Leave out data of over N elements.", COUNT),
        Flag("mlir-elide-resource-strings-if-larger", "Leave out blobs of over N characters.", COUNT),
        Flag("mlir-print-elementsattrs-with-hex-if-larger", "Default 100; -1 means never.", INTEGER, 100),
        Flag("print-syntax", "Whose syntax to print.", ("llvm-18", "llvm-22"), "llvm-22"),
    ],
    "Seeing what happened": [
        Flag("explain", "Say why each edge fused or did not.", "FILTER", bare="", details=_FILTER_HELP),
        Flag("explain-all", "The same, with no repeats grouped or left out.", "FILTER", bare="", details=_FILTER_HELP),
        Flag("explain-json", "Write those remarks as JSON; - is standard output.", "FILE"),
        Flag("print-cost", "Show kernels, bytes and work after each pass.", "SIZES", bare="", details=_SIZES_HELP),
        Flag("mlir-print-ir-diff", "Show what each pass changed."),
        Flag("report", "Write all that, with graphs, as an HTML page.", "FILE"),
    ],
    "Watching passes (on standard error)": [
        Flag("mlir-print-ir-before", "Print the IR before these passes.", "PASS", repeats=True),
        Flag("mlir-print-ir-after", "Print the IR after these passes.", "PASS", repeats=True),
        Flag("mlir-print-ir-before-all", "Print the IR before each pass."),
        Flag("mlir-print-ir-after-all", "Print the IR after each pass."),
        Flag("mlir-print-ir-after-change", "Of those, only after a pass that changed it."),
        Flag("mlir-print-ir-after-failure", "Print the IR only after a pass that failed."),
        Flag("mlir-print-ir-module-scope", "Print the whole module for a nested pass."),
        Flag("mlir-print-ir-tree-dir", "Print the IR to files under this folder.", "DIR"),
        Flag("mlir-timing", "Show how long each pass took."),
        Flag("mlir-timing-display", "As the pipeline, or slowest first.", ("tree", "list"), "tree"),
        Flag("mlir-pass-statistics", "Show how often each rewrite fired."),
        Flag("debug-only", "Trace each rewrite.", ("greedy-rewriter",)),
        Flag("dump-pass-pipeline", "Show the pipeline, with every option."),
    ],
    "About pyopt": [
        Flag("help", "Show this, or one pass with an example.", "PASS", bare=""),
        Flag("list-passes", "List the passes and their options."),
        Flag("show-dialects", "List the dialects."),
        Flag("version", "Show the version."),
    ],
}
UNLISTED = [
    Flag("mlir-disable-threading", "Accepted; pyopt has one thread."),
    Flag("mlir-print-assume-verified", "Accepted; printing never verifies."),
    Flag("mlir-print-op-on-diagnostic", "Accepted; an error shows the op's line."),
    Flag("load-dialect-plugin", "The same as --load-pass-plugin.", "FILE", repeats=True),
]
FLAGS = {flag.name: flag for flags in (*SECTIONS.values(), UNLISTED) for flag in flags}
SHORT_NAMES = {"o": "output", "p": "pass-pipeline", "h": "help"}
