"""Names of dialects and passes, mapped to code that loads on first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from pyopt.ir.core import OP_CLASSES, Op, UnregisteredOp
from pyopt.ir.dialect import Dialect, load
from pyopt.support.diagnostics import Error
from pyopt.support.suggestions import did_you_mean

Pass = Callable[..., None]
"""Takes the root op. Its keyword-only parameters are its options."""
APass = TypeVar("APass", bound=Pass)

DIALECTS: dict[str, str | Dialect] = {
    name: f"pyopt.dialects.{name}:DIALECT"
    for name in (
        "affine",
        "arith",
        "bufferization",
        "builtin",
        "cf",
        "check",
        "complex",
        "flow",
        "func",
        "hal",
        "index",
        "iree_encoding",
        "iree_linalg_ext",
        "iree_tensor_ext",
        "linalg",
        "math",
        "memref",
        "ml_program",
        "scf",
        "shape",
        "stream",
        "tensor",
        "test",
        "tm_tensor",
        "ub",
        "util",
        "vector",
    )
}
DIALECTS["transform"] = "pyopt.schedules:DIALECT"

PASSES: dict[str, str | Pass] = {
    name: f"pyopt.passes.{target}"
    for name, target in {
        "buffer-deallocation-simplification": "deallocation:buffer_deallocation_simplification",
        "buffer-loop-hoisting": "deallocation:buffer_loop_hoisting",
        "bufferization-lower-deallocations": "deallocation:lower_deallocations",
        "canonicalize": "canonicalize:canonicalize",
        "control-flow-sink": "dataflow:control_flow_sink",
        "convert-elementwise-to-linalg": "elementwise_to_linalg:convert_elementwise_to_linalg",
        "convert-linalg-to-affine-loops": "lowering:convert_linalg_to_affine_loops",
        "convert-linalg-to-loops": "lowering:convert_linalg_to_loops",
        "convert-linalg-to-parallel-loops": "lowering:convert_linalg_to_parallel_loops",
        "cse": "cleanup:cse",
        "drop-equivalent-buffer-results": "bufferize:drop_equivalent_buffer_results",
        "duplicate-function-elimination": "dataflow:duplicate_function_elimination",
        "eliminate-empty-tensors": "empty_tensors:eliminate_empty_tensors",
        "empty-tensor-to-alloc-tensor": "empty_tensors:empty_tensor_to_alloc_tensor",
        "evaluate-constants": "optimize:evaluate_constants",
        "expand-realloc": "deallocation:expand_realloc",
        "expand-strided-metadata": "lowering:expand_strided_metadata",
        "fold-memref-alias-ops": "lowering:fold_memref_alias_ops",
        "fold-tensor-subset-ops": "tensor:fold_tensor_subset_ops",
        "inline": "cleanup:inline",
        "iree-dispatch-creation-bubble-up-expand-shapes": "iree.reshapes:bubble_up_expand_shapes",
        "iree-dispatch-creation-elementwise-op-fusion": "iree.fusion:elementwise_op_fusion",
        "iree-dispatch-creation-fuse-horizontal-contractions": "iree.fusion:fuse_horizontal_contractions",
        "iree-dispatch-creation-fuse-multi-use-elementwise-producer": "iree.fusion:fuse_multi_use_producer",
        "iree-dispatch-creation-fusion-preprocessing": "preprocessing:fusion_preprocessing",
        "iree-dispatch-creation-sink-reshapes": "iree.reshapes:sink_reshapes",
        "iree-dispatch-creation-transpose-generic-ops": "iree.preparation:transpose_generic_ops",
        "iree-flow-canonicalize": "iree.canonicalize:flow_canonicalize",
        "iree-global-opt-decompose-concat": "iree.preparation:decompose_inner_concats",
        "iree-global-opt-detach-elementwise-from-named-ops": "iree.preparation:detach_elementwise_from_named_ops",
        "iree-global-opt-generalize-linalg-named-ops": "iree.preparation:generalize_linalg_named_ops",
        "iree-global-opt-propagate-linalg-transpose": "iree.transposes:propagate_linalg_transpose",
        "iree-global-opt-quantized-matmul-to-matmul": "iree.preparation:quantized_matmul_to_matmul",
        "iree-global-opt-raise-special-ops": "raising:raise_special_ops",
        "iree-global-opt-remove-zero-extent-tensors": "iree.preparation:remove_zero_extent_tensors",
        "linalg-block-pack-matmul": "layouts:block_pack_matmul",
        "linalg-channels-last": "cpu_layouts:channels_last",
        "linalg-collapse-dimensions": "collapse:collapse_dimensions",
        "linalg-convolutions-to-matmuls": "cpu_layouts:convolutions_to_matmuls",
        "linalg-factor-scales": "reassociation:factor_scales",
        "linalg-fold-into-elementwise": "named_ops:fold_into_elementwise",
        "linalg-fold-scales-into-weights": "reassociation:fold_scales_into_weights",
        "linalg-fold-unit-extent-dims": "unit_dims:fold_unit_extent_dims",
        "linalg-fuse-elementwise": "fusion:fuse_elementwise",
        "linalg-fuse-elementwise-ops": "fusion:fuse_elementwise_ops",
        "linalg-fuse-into-readers": "optimize:fuse_into_readers",
        "linalg-generalize-for-fusion": "optimize:generalize_for_fusion",
        "linalg-generalize-named-ops": "named_ops:generalize_named_ops",
        "linalg-hoist-invariants": "optimize:hoist_invariants",
        "linalg-inline-scalar-operands": "scalar_operands:inline_scalar_operands",
        "linalg-morph-ops": "named_ops:morph_ops",
        "linalg-raise-rotations": "optimize:raise_rotations",
        "linalg-raise-softmax": "optimize:raise_softmax",
        "linalg-reassociate": "reassociation:reassociate",
        "linalg-restore-named-ops": "optimize:restore_named_ops",
        "linalg-specialize-generic-ops": "named_ops:specialize_generic_ops",
        "linalg-tile-and-fuse": "tiling:tile_and_fuse",
        "linalg-weights-to-panels": "cpu_layouts:store_weights_in_panels",
        "loop-invariant-code-motion": "dataflow:loop_invariant_code_motion",
        "lower-affine": "lowering:lower_affine",
        "ownership-based-buffer-deallocation": "deallocation:ownership_based_buffer_deallocation",
        "one-shot-bufferize": "bufferize:one_shot_bufferize",
        "reify-result-shapes": "decompose:reify_result_shapes",
        "remove-dead-values": "dataflow:remove_dead_values",
        "resolve-ranked-shaped-type-result-dims": "result_dims:resolve_ranked_result_dims",
        "resolve-shaped-type-result-dims": "result_dims:resolve_result_dims",
        "sccp": "dataflow:sccp",
        "scf-for-loop-canonicalization": "dataflow:for_loop_canonicalization",
        "scf-for-loop-peeling": "scf:for_loop_peeling",
        "scf-forall-to-for": "scf:forall_to_for",
        "scf-forall-to-parallel": "scf:forall_to_parallel",
        "scf-parallel-for-to-nested-fors": "scf:parallel_to_for",
        "simplify-depthwise-conv": "decompose:simplify_depthwise_conv",
        "strip-debuginfo": "cleanup:strip_debuginfo",
        "symbol-dce": "cleanup:symbol_dce",
        "test-linalg-data-layout-propagation": "layouts:propagate_data_layouts",
        "test-linalg-decompose-ops": "decompose:decompose_ops",
        "test-linalg-elementwise-fusion-patterns": "fusion_pattern_sets:elementwise_fusion_patterns",
        "test-linalg-greedy-fusion": "tiling:greedy_fusion",
        "test-linalg-pad-fusion": "decompose:pad_fusion",
        "test-linalg-rank-reduce-contraction-ops": "decompose:rank_reduce_contractions",
        "test-linalg-transform-patterns": "linalg_pattern_sets:linalg_transform_patterns",
        "test-tensor-transform-patterns": "tensor:tensor_transform_patterns",
    }.items()
}
PASSES["view-op-graph"] = "pyopt.report.graphviz:view_op_graph"
PASSES |= {
    "test-transform-dialect-erase-schedule": "pyopt.schedules.passes:erase_schedule",
    "transform-infer-effects": "pyopt.schedules.passes:infer_effects",
    "transform-interpreter": "pyopt.schedules.passes:transform_interpreter",
    "transform-preload-library": "pyopt.schedules.passes:preload_library",
}

PIPELINES = {
    "buffer-deallocation-pipeline": "pyopt.passes.deallocation:buffer_deallocation_pipeline",
    "optimize": "pyopt.passes.optimize:optimize",
}
"""Flags that stand for several passes. Each names a function that takes only options, and gives pipeline text."""


_load = cache(load)


@cache
def _installed(group: str) -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=group)}


def _find(name: str, table: dict[str, Any], group: str) -> Any:
    if name not in table and name in _installed(group):
        entry = _installed(group)[name]
        try:
            table[name] = entry.load()
        except Exception as fault:
            raise Error(f"cannot load the plug-in '{name}' ({entry.value}): {fault!r}") from fault
    found = table.get(name)
    return _load(found) if isinstance(found, str) else found


def find_dialect(name: str) -> Dialect | None:
    return cast("Dialect | None", _find(name, DIALECTS, "pyopt.dialects"))


def find_pass(name: str) -> Callable[..., Any] | None:
    """The function behind a pass's flag, or a named pipeline's."""
    target = _load(PIPELINES[name]) if name in PIPELINES else _find(name, PASSES, "pyopt.passes")
    return cast("Callable[..., Any] | None", target)


def dialect_names() -> list[str]:
    return sorted({*DIALECTS, *_installed("pyopt.dialects")})


def pass_names() -> list[str]:
    return sorted({*PASSES, *PIPELINES, *_installed("pyopt.passes")})


def op_names(dialect: str) -> list[str]:
    found = find_dialect(dialect)
    if found is None:
        return []
    for module in found.op_modules:
        load(module)
    return sorted({name for name in (*OP_CLASSES, *found.lazy_ops) if name.startswith(f"{dialect}.")})


def register_pass(name: str, *, on: str = "") -> Callable[[APass], APass]:
    """Decorate a function to make it the pass `--name`.

    It takes the op to run on. Its keyword-only parameters are its options, and its docstring is its help.
    With `on`, such as "func.func", it runs on each op of that name and on no other.
    The module that registered a name may do so again, as a notebook does when a cell is run twice.
    """

    def register(function: APass) -> APass:
        earlier = PASSES.get(name, function)
        if name in PIPELINES or isinstance(earlier, str) or earlier.__module__ != function.__module__:
            raise Error(f"a pass named '{name}' is already registered")
        PASSES[name] = function
        vars(function)["runs_on"] = on
        return function

    return register


def register_dialect(name: str, dialect: Dialect | None = None) -> None:
    """Let the parser read the ops whose names start with `name.`; defining an op's class registers that op.

    Registering a name again replaces the dialect, unless it is one of pyopt's own.
    """
    if isinstance(DIALECTS.get(name), str):
        raise Error(f"a dialect named '{name}' is already registered")
    DIALECTS[name] = dialect or Dialect()


def find_op(name: str) -> type[Op] | None:
    if name not in OP_CLASSES:
        dialect = find_dialect(name.partition(".")[0])
        if dialect and name not in OP_CLASSES and name in dialect.lazy_ops:
            dialect.lazy_ops[name]()
        for module in dialect.op_modules if dialect else ():
            if name not in OP_CLASSES:
                load(module)
    return OP_CLASSES.get(name)


def op_class(name: str) -> type[Op]:
    """The class of the ops with this name, such as `arith.addf`: it builds them, and roots a pattern."""
    kind = find_op(name)
    if kind is None:
        raise Error(f"no op is named '{name}'{did_you_mean(name, op_names(name.partition('.')[0]))}")
    return kind


@cache
def unregistered_op(name: str) -> type[Op]:
    return type("UnregisteredOp", (UnregisteredOp,), {"name": name, "dialect": name.partition(".")[0]})
