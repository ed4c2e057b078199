"""`--iree-dispatch-creation-fusion-preprocessing`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.transforms.layouts.fold_packing import fold_packing_patterns
from pyopt.transforms.preprocessing import interchange_elementwise, merge_nested_inserts
from pyopt.transforms.result_dims import RANKED_PATTERNS


def fusion_preprocessing(root: Op) -> None:
    """Prepare for fusion: straighten elementwise loops, merge nested inserts, resolve dims and fold into packs."""
    apply_greedily(root, [interchange_elementwise, merge_nested_inserts, *RANKED_PATTERNS, *fold_packing_patterns()])
