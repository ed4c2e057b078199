"""`--one-shot-bufferize` and `--drop-equivalent-buffer-results`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferize.one_shot import bufferize
from pyopt.transforms.bufferize.options import Heuristic, Layout, Options
from pyopt.transforms.bufferize.results import drop_returned_arguments


def one_shot_bufferize(
    root: Op,
    *,
    allow_return_allocs_from_loops: bool = False,
    allow_unknown_ops: bool = False,
    analysis_fuzzer_seed: int = 0,
    analysis_heuristic: Heuristic = "bottom-up",
    buffer_alignment: int = 64,
    bufferize_function_boundaries: bool = False,
    check_parallel_regions: bool = True,
    copy_before_write: bool = False,
    dialect_filter: tuple[str, ...] = (),
    dump_alias_sets: bool = False,
    function_boundary_type_conversion: Layout = "infer-layout-map",
    must_infer_memory_space: bool = False,
    no_analysis_func_filter: tuple[str, ...] = (),
    print_conflicts: bool = False,
    test_analysis_only: bool = False,
    unknown_type_conversion: Layout = "fully-dynamic-layout-map",
    use_encoding_for_memory_space: bool = False,
) -> None:
    """Turn tensors into buffers, and update them in place wherever no later read would notice.

    allow-return-allocs-from-loops: let a loop yield another buffer than the one that it was given.
    allow-unknown-ops: leave ops that have no rule on tensors, and do not fail.
    analysis-fuzzer-seed: the seed of the heuristic `fuzzer`.
    analysis-heuristic: the order of the decisions. Of two operands that conflict, the later is copied.
    buffer-alignment: the alignment of new buffers in bytes, or 0 for none.
    bufferize-function-boundaries: also rewrite signatures, calls and returns. Arguments may then be written.
    check-parallel-regions: give each iteration of a parallel loop its own copy of what it writes.
    copy-before-write: skip the analysis, and give every write a new buffer.
    dialect-filter: rewrite only the ops of these dialects.
    dump-alias-sets: with test-analysis-only, list the tensors that share each buffer.
    function-boundary-type-conversion: the layout of arguments and results. Only those of results can be inferred.
    must-infer-memory-space: fail where nothing says which memory space a buffer is in.
    no-analysis-func-filter: treat the functions with these names as copy-before-write does.
    print-conflicts: with test-analysis-only, mark the definition, the write and the read of each conflict.
    test-analysis-only: rewrite nothing, and show the decisions as attributes.
    unknown-type-conversion: the layout of a buffer that comes from an op that is not rewritten.
    use-encoding-for-memory-space: take a tensor's encoding as its memory space.
    """
    options = dict(locals())
    bufferize(options.pop("root"), Options(**options))


def drop_equivalent_buffer_results(root: Op) -> None:
    """Remove each result of a private function that is always one of its arguments."""
    drop_returned_arguments(root, Rewriter())
