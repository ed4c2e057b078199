"""The passes that programs go through, and which of them each family aims at."""

import random

from programs import family_of, schedules
from pyopt import registry

FUSE, FUSE_KEEPING_OUTS = "linalg-fuse-elementwise-ops", "linalg-fuse-elementwise"
COLLAPSE = "linalg-collapse-dimensions"
RAISE, PREPROCESS = "iree-global-opt-raise-special-ops", "iree-dispatch-creation-fusion-preprocessing"
FIVE_PASSES = f"linalg-generalize-named-ops,linalg-fold-unit-extent-dims,{FUSE},canonicalize,cse"
_OPTIMIZE_OPTIONS = "target=cpu", "reassociate", "target=cpu reassociate"
_BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}"
_LOWERINGS = [
    f"convert-elementwise-to-linalg,{_BUFFERIZE},buffer-deallocation-pipeline,convert-linalg-to-loops",
    f"eliminate-empty-tensors,{_BUFFERIZE},buffer-loop-hoisting,ownership-based-buffer-deallocation,"
    "convert-linalg-to-parallel-loops,fold-memref-alias-ops",
    f"empty-tensor-to-alloc-tensor,{_BUFFERIZE},drop-equivalent-buffer-results,convert-linalg-to-affine-loops,"
    "expand-strided-metadata,lower-affine",
]


def _sets(name, *options):
    return [f"test-{name}-patterns{{{option}}}" for option in options]


def _fusion_sets(*options):
    return _sets("linalg-elementwise-fusion", *options)


def _linalg_sets(*options):
    return _sets("linalg-transform", *options)


_TRANSPOSES = "iree-global-opt-propagate-linalg-transpose"
_GRAPH_PASSES = [
    _TRANSPOSES,
    f"{_TRANSPOSES}{{enable-aggressive-propagation enable-aggressive-propagation-through-conv}}",
    f"{_TRANSPOSES}{{enable-edge-reshape-propagation enable-sink-transpose-through-pad}}",
    "iree-global-opt-decompose-concat",
    "iree-global-opt-decompose-concat{enable-concat-transposition}",
    "iree-global-opt-detach-elementwise-from-named-ops",
    "iree-global-opt-generalize-linalg-named-ops{enable-generalize-matmul}",
    "iree-global-opt-quantized-matmul-to-matmul",
    "iree-global-opt-remove-zero-extent-tensors",
    "iree-dispatch-creation-bubble-up-expand-shapes{enable-reshape-movement-across-reductions}",
    "iree-dispatch-creation-elementwise-op-fusion",
    "iree-dispatch-creation-elementwise-op-fusion{fuse-broadcast-ops fuse-truncate-ops}",
    "iree-dispatch-creation-fuse-horizontal-contractions",
    "iree-dispatch-creation-fuse-multi-use-elementwise-producer",
    "iree-dispatch-creation-sink-reshapes",
    "iree-dispatch-creation-transpose-generic-ops",
    "iree-flow-canonicalize",
]
AIMS = {
    "fusion": [FUSE, FUSE_KEEPING_OUTS, "optimize", *_fusion_sets("fuse-generic-ops", "fuse-multiuse-producer")],
    "reshapes": [FUSE, "optimize", *_fusion_sets("fuse-with-reshape-by-expansion", "fuse-with-reshape-by-collapsing")],
    "collapse": [
        COLLAPSE,
        "linalg-fold-unit-extent-dims",
        *_fusion_sets(*(f"collapse-dimensions-control={loops}" for loops in ("0,1", "1,2", "1,0"))),
    ],
    "raising": [RAISE],
    "preprocessing": [PREPROCESS, "canonicalize", *_linalg_sets("test-fold-into-pack-and-unpack")],
    "layouts": [FUSE, "canonicalize", "linalg-fold-unit-extent-dims"],
    "named": ["canonicalize", "optimize", "linalg-generalize-named-ops,linalg-specialize-generic-ops"],
    "mixed": [FUSE, FIVE_PASSES, "optimize"],
    "networks": ["optimize", *(f"optimize{{{options}}}" for options in _OPTIMIZE_OPTIONS)],
    "tiles": ["linalg-tile-and-fuse{sizes=2,2}", "linalg-tile-and-fuse{sizes=3 forall}", *schedules.PIPELINES],
    "relayouts": ["test-linalg-data-layout-propagation", *schedules.LAYOUT_PIPELINES],
    "buffers": [_BUFFERIZE, *_LOWERINGS],
    "graphs": _GRAPH_PASSES,
    "bodies": [FUSE, "optimize", "cse", "inline,cse"],
    "idle": [FUSE, "optimize", "canonicalize", "loop-invariant-code-motion"],
}
_PASSES = [
    name
    for name, target in registry.PASSES.items()
    if isinstance(target, str) and target.startswith("pyopt.passes.") and not name.startswith("test-")
]
_UNAIMED = [
    *_PASSES,
    f"{COLLAPSE}{{dims=0,1,2}}",
    f"{COLLAPSE}{{dims=0,2}}",
    "linalg-fold-unit-extent-dims{use-rank-reducing-slices}",
    f"{FUSE_KEEPING_OUTS}{{no-recompute}}",
    "linalg-morph-ops{named-to-category},linalg-fold-into-elementwise",
    *_fusion_sets("fuse-generic-ops-control", "control-fusion-by-expansion", "fuse-with-reshape-by-collapsing-control"),
    *_linalg_sets(
        "test-erase-unused-operands-and-results",
        "test-erase-unnecessary-inputs",
        "test-fold-into-pack-and-unpack-control",
        "test-simplify-pack-unpack-patterns",
        "test-decompose-pad-tensor",
        "test-swap-subtensor-padtensor",
        "test-bubble-up-extract-slice-op-pattern",
        "test-swap-extract-slice-with-fill-pattern",
    ),
    f"linalg-tile-and-fuse{{sizes=2,2}},{_LOWERINGS[0]}",
    f"linalg-tile-and-fuse{{sizes=3 forall}},{_LOWERINGS[1]}",
    "test-linalg-decompose-ops",
    "test-linalg-decompose-ops{remove-dead-args-and-results}",
    "test-linalg-pad-fusion",
    "test-linalg-rank-reduce-contraction-ops",
    *_sets(
        "tensor-transform",
        "test-fold-constant-extract-slice",
        "test-fold-consecutive-insert-extract-slice",
        "test-reassociative-reshape-folding",
        "test-expand-shape-bubbling",
        "test-drop-redundant-insert-slice-rank-expansion",
        "test-fold-extract-from-collapse-shape",
    ),
]
PIPELINES = list(dict.fromkeys([*(pipeline for aims in AIMS.values() for pipeline in aims), *_UNAIMED]))


def pipelines_for(seed, others):
    """Those that the seed's program aims at, and a seeded choice of so many others."""
    aims = AIMS[family_of(seed)]
    rest = [pipeline for pipeline in PIPELINES if pipeline not in aims]
    return aims + random.Random(seed).sample(rest, min(others, len(rest)))
