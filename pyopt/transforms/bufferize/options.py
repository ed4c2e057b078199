"""What a run of bufferization may be told."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

Layout: TypeAlias = Literal["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"]
Heuristic: TypeAlias = Literal["bottom-up", "top-down", "bottom-up-from-terminators", "fuzzer"]


class Options(NamedTuple):
    """The options of `--one-shot-bufferize`, whose help describes them."""

    allow_return_allocs_from_loops: bool = False
    allow_unknown_ops: bool = False
    analysis_fuzzer_seed: int = 0
    analysis_heuristic: Heuristic = "bottom-up"
    buffer_alignment: int = 64
    bufferize_function_boundaries: bool = False
    check_parallel_regions: bool = True
    copy_before_write: bool = False
    dialect_filter: tuple[str, ...] = ()
    dump_alias_sets: bool = False
    function_boundary_type_conversion: Layout = "infer-layout-map"
    must_infer_memory_space: bool = False
    no_analysis_func_filter: tuple[str, ...] = ()
    print_conflicts: bool = False
    test_analysis_only: bool = False
    unknown_type_conversion: Layout = "fully-dynamic-layout-map"
    use_encoding_for_memory_space: bool = False
    copy_op: str = "memref.copy"
    """The op that copies a buffer. Only a schedule chooses another."""

    def fault(self) -> str | None:
        """Why these options cannot go together."""
        if self.must_infer_memory_space and self.use_encoding_for_memory_space:
            both = "'must-infer-memory-space' and 'use-encoding-for-memory-space'"
            return f"only one of {both} are allowed in one-shot-bufferize"
        for is_broken, message in (
            (
                self.unknown_type_conversion == "infer-layout-map",
                "'infer-layout-map' is not a valid value for 'unknown-type-conversion'",
            ),
            (
                self.copy_before_write and self.test_analysis_only,
                "'copy-before-write' cannot be used with 'test-analysis-only'",
            ),
            (self.print_conflicts and not self.test_analysis_only, "'print-conflicts' requires 'test-analysis-only'"),
            (self.dump_alias_sets and not self.test_analysis_only, "'dump-alias-sets' requires 'test-analysis-only'"),
            (
                self.no_analysis_func_filter and not self.bufferize_function_boundaries,
                "'no-analysis-func-filter' requires 'bufferize-function-boundaries'",
            ),
            (self.buffer_alignment & (self.buffer_alignment - 1), "'buffer-alignment' must be 0 or a power of two"),
        ):
            if is_broken:
                return f"Invalid option: {message}"
        return None
