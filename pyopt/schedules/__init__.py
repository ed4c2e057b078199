"""The transform dialect: ops that say how to transform other ops, and the interpreter that runs them.

A *schedule* is a program in this dialect, and the *payload* is the IR that it works on.
"""

from pyopt.ir.dialect import Dialect

_MODULES = (
    "named",
    "match",
    "handles",
    "control",
    "cleanup",
    "pattern_sets",
    "navigation",
    "params",
    "debug",
    "matchers",
    "structured",
    "structured_matchers",
    "registered_pass",
    "tiling",
    "tile_fusion",
    "splitting",
    "loops",
    "packing",
    "padding",
    "layouts",
    "buffers",
)
"""Imported in this order until the wanted op appears, so those that import little come first."""

_LACKING = {
    "vectorisation": "structured.vectorize structured.hoist_redundant_vector vector. apply_patterns.vector. "
    "apply_patterns.linalg.pad_vectorization apply_patterns.arm_ apply_patterns.x86",
    "promotion": "structured.promote",
    "hoisting of pads": "structured.hoist_pad",
    "Winograd convolution": "structured.winograd_ structured.decompose_winograd_",
    "GPU mapping": "structured.gpu. gpu. nvgpu. xegpu. apply_patterns.gpu.",
    "sharding": "shard. mesh.",
    "dialect conversion": "apply_conversion_patterns type_conversion.",
    "PDL": "pdl_match with_pdl_patterns",
    "loop pipelining": "loop.pipeline",
    "this extension": "affine. dlti. func. irdl. iree. memref. smt. sparse_tensor. tensor. test tune. "
    "apply_patterns.iree. apply_patterns.memref.alloc_to_alloca apply_patterns.memref.expand_ops "
    "apply_patterns.memref.extract_address",
}
"""How the names of upstream's other ops begin."""

DIALECT = Dialect(
    types="pyopt.schedules.types:TYPES",
    attributes="pyopt.schedules.types:ATTRIBUTES",
    lacking={f"transform.{start}": topic for topic, starts in _LACKING.items() for start in starts.split()},
    op_modules=[f"{__name__}.{name}" for name in _MODULES],
    is_complete=True,
)
