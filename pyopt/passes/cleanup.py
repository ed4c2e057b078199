"""`--cse`, `--inline`, `--symbol-dce` and `--strip-debuginfo`. Each imports only its own work."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.ir.locations import UNKNOWN
from pyopt.ir.traits import Trait
from pyopt.passes.pipeline import Nest, parse_pipeline, run_pipeline
from pyopt.support.diagnostics import Error


def cse(root: Op) -> None:
    """Replace ops by equal ones that come before them, and erase dead ops."""
    from pyopt.transforms.cse import eliminate_common_subexpressions

    eliminate_common_subexpressions(root)


def inline(
    root: Op,
    *,
    default_pipeline: str = "canonicalize",
    op_pipelines: str = "",
    max_iterations: int = 4,
    inlining_threshold: int = -1,
) -> None:
    """Inline calls, callees first, and erase the private functions that are left unused.

    default-pipeline: the passes that tidy each function before and after its calls are inlined.
    op-pipelines: passes to run instead on functions of one kind, as in `func.func(cse)`.
    max-iterations: the most rounds of tidying and inlining for one group of recursive functions.
    inlining-threshold: the largest callee to inline, as a percentage of its caller's ops; -1 for any.
    """
    from pyopt.transforms.inline import Inliner

    _require_symbol_table(root, "the inliner")
    default = parse_pipeline(default_pipeline)
    by_op = {}
    for nest in parse_pipeline(op_pipelines):
        if not isinstance(nest, Nest):
            raise Error(f"inline: op-pipelines expects an op's name around '{nest}', as in func.func({nest})")
        by_op[nest.anchor] = nest.steps

    def optimize(function: Op) -> None:
        run_pipeline(function, by_op.get(function.name, default), verify_each=False)

    Inliner(root, optimize, max_iterations, inlining_threshold).run()


def symbol_dce(root: Op) -> None:
    """Erase private functions and globals that nothing public leads to."""
    from pyopt.transforms.symbol_dce import erase_dead_symbols

    _require_symbol_table(root, "SymbolDCE")
    erase_dead_symbols(root)


def strip_debuginfo(root: Op) -> None:
    """Forget the location of every op and block argument."""
    for op in root.walk():
        op.location = UNKNOWN
        for argument in [argument for region in op.regions for block in region.blocks for argument in block.arguments]:
            argument.location = UNKNOWN


def _require_symbol_table(root: Op, user: str) -> None:
    if not root.traits & Trait.SYMBOL_TABLE:
        raise root.error(f" was scheduled to run under {user}, but does not define a symbol table")
