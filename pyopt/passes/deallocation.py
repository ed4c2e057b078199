"""The passes that free buffers, and the one that moves allocations out of loops."""

from __future__ import annotations

from pyopt.analysis.buffer_origins import BufferFlow
from pyopt.dialects import func
from pyopt.ir.core import Op
from pyopt.ir.symbols import SymbolTables
from pyopt.passes.options import spell_value
from pyopt.patterns.bufferization.ownership import DEALLOC_PATTERNS
from pyopt.rewrite.driver import apply_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.deallocation.hoisting import hoist_allocations_from_loops
from pyopt.transforms.deallocation.lowering import dealloc_lowering, realloc_lowering
from pyopt.transforms.deallocation.ownership import insert_deallocations
from pyopt.transforms.deallocation.simplification import simplifications
from pyopt.transforms.lowering.conversion import convert


def _defined_functions(root: Op) -> list[func.Func]:
    return [op for op in root.walk() if isinstance(op, func.Func) and not op.is_declaration]


def buffer_deallocation_pipeline(*, private_function_dynamic_ownership: bool = False) -> str:
    """Free every buffer that a function allocates and does not return. The input must free none itself.

    private-function-dynamic-ownership: let a private function tell whether it owned a result, and not copy it.
    """
    ownership = f"private-function-dynamic-ownership={spell_value(private_function_dynamic_ownership)}"
    return (
        "expand-realloc{emit-deallocs=false}, canonicalize,"
        f"ownership-based-buffer-deallocation{{{ownership}}}, canonicalize,"
        "buffer-deallocation-simplification, bufferization-lower-deallocations, cse, canonicalize"
    )


def expand_realloc(root: Op, *, emit_deallocs: bool = True) -> None:
    """Write `memref.realloc` as an allocation and a copy if the buffer grows, and as a view if it does not.

    emit-deallocs: free the old buffer after the copy.
    """
    convert(root, [realloc_lowering(frees=emit_deallocs)], untouched=("arith", "memref", "scf"))


def ownership_based_buffer_deallocation(root: Op, *, private_function_dynamic_ownership: bool = False) -> None:
    """End each block with a `bufferization.dealloc` of the buffers that it owns and that nothing later needs.

    private-function-dynamic-ownership: let a private function tell whether it owned a result, and not copy it.
    """
    symbols = SymbolTables()
    for function in _defined_functions(root):
        insert_deallocations(function, symbols, is_dynamic=private_function_dynamic_ownership)


def buffer_deallocation_simplification(root: Op) -> None:
    """Split and shorten each `bufferization.dealloc` where it is known which of its buffers are the same."""
    apply_greedily(root, [*simplifications(BufferFlow(root)), *DEALLOC_PATTERNS], simplify="normal")


def lower_deallocations(root: Op) -> None:
    """Write each `bufferization.dealloc` as comparisons of pointers around `memref.dealloc`."""
    convert(root, [dealloc_lowering(root)], untouched=("arith", "func", "memref", "scf"))


def buffer_loop_hoisting(root: Op) -> None:
    """Move an allocation before a sequential loop if no iteration hands it on, frees it or decides its size."""
    for function in _defined_functions(root):
        hoist_allocations_from_loops(function, Rewriter())
