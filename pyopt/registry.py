"""Names of dialects and passes, mapped to code that loads on first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, cast

from pyopt.ir.core import OP_CLASSES, Op, UnregisteredOp
from pyopt.ir.dialect import Dialect

DIALECTS = {
    name: f"pyopt.dialects.{name}:DIALECT"
    for name in (
        "affine",
        "arith",
        "bufferization",
        "builtin",
        "cf",
        "complex",
        "func",
        "index",
        "linalg",
        "math",
        "memref",
        "ml_program",
        "scf",
        "shape",
        "tensor",
        "test",
        "ub",
        "util",
    )
}

PASSES = {
    name: f"pyopt.passes.{target}"
    for name, target in {
        "canonicalize": "canonicalize:canonicalize",
        "convert-elementwise-to-linalg": "elementwise_to_linalg:convert_elementwise_to_linalg",
        "cse": "cleanup:cse",
        "fold-tensor-subset-ops": "tensor:fold_tensor_subset_ops",
        "inline": "cleanup:inline",
        "iree-dispatch-creation-fusion-preprocessing": "preprocessing:fusion_preprocessing",
        "iree-global-opt-raise-special-ops": "raising:raise_special_ops",
        "linalg-collapse-dimensions": "collapse:collapse_dimensions",
        "linalg-fold-unit-extent-dims": "unit_dims:fold_unit_extent_dims",
        "linalg-fuse-elementwise": "fusion:fuse_elementwise",
        "linalg-fuse-elementwise-ops": "fusion:fuse_elementwise_ops",
        "linalg-generalize-named-ops": "named_ops:generalize_named_ops",
        "linalg-inline-scalar-operands": "scalar_operands:inline_scalar_operands",
        "linalg-specialize-generic-ops": "named_ops:specialize_generic_ops",
        "resolve-ranked-shaped-type-result-dims": "result_dims:resolve_ranked_result_dims",
        "resolve-shaped-type-result-dims": "result_dims:resolve_result_dims",
        "symbol-dce": "cleanup:symbol_dce",
        "test-linalg-elementwise-fusion-patterns": "fusion_pattern_sets:elementwise_fusion_patterns",
        "test-linalg-transform-patterns": "linalg_pattern_sets:linalg_transform_patterns",
        "test-tensor-transform-patterns": "tensor:tensor_transform_patterns",
    }.items()
}

Pass = Callable[..., None]
"""Takes the root op. Its keyword-only parameters are its options."""


@cache
def _load(target: str) -> Any:
    module, _, attribute = target.partition(":")
    return getattr(import_module(module), attribute)


def find_dialect(name: str) -> Dialect | None:
    return cast("Dialect", _load(DIALECTS[name])) if name in DIALECTS else None


def find_pass(name: str) -> Pass | None:
    return cast("Pass", _load(PASSES[name])) if name in PASSES else None


def find_op(name: str) -> type[Op] | None:
    if name not in OP_CLASSES:
        dialect = find_dialect(name.partition(".")[0])
        if dialect and name not in OP_CLASSES and name in dialect.lazy_ops:
            dialect.lazy_ops[name]()
    return OP_CLASSES.get(name)


@cache
def unregistered_op(name: str) -> type[Op]:
    return type("UnregisteredOp", (UnregisteredOp,), {"name": name, "dialect": name.partition(".")[0]})
