"""`--test-linalg-transform-patterns`"""

from __future__ import annotations

from pyopt.dialects import func, linalg, tensor
from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.rewrite.pattern import Pattern, deferred, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.decomposition.pad import decompose_pad
from pyopt.transforms.layouts import simplify_packing
from pyopt.transforms.layouts.fold_packing import fold_packing_patterns
from pyopt.transforms.unused_operands import UNNECESSARY_INPUT_PATTERNS, UNUSED_OPERAND_PATTERNS

_DECOMPOSITION = "pyopt.transforms.layouts.decomposition"
_SLICES = "pyopt.transforms.tiling.slices"


def linalg_transform_patterns(
    root: Op,
    *,
    test_erase_unused_operands_and_results: bool = False,
    test_erase_unnecessary_inputs: bool = False,
    test_fold_into_pack_and_unpack: bool = False,
    test_fold_into_pack_and_unpack_control: bool = False,
    test_simplify_pack_unpack_patterns: bool = False,
    test_decompose_pad_tensor: bool = False,
    test_decompose_linalg_pack: bool = False,
    test_decompose_tensor_unpack: bool = False,
    test_swap_subtensor_padtensor: bool = False,
    test_bubble_up_extract_slice_op_pattern: bool = False,
    test_swap_extract_slice_with_fill_pattern: bool = False,
    test_patterns: bool = False,
) -> None:
    """Run one set of linalg patterns on its own, on each function.

    test-erase-unused-operands-and-results: drop a generic's duplicate and unused operands and results.
    test-erase-unnecessary-inputs: read an input through the output that is the same tensor.
    test-fold-into-pack-and-unpack: fold pads, slices and transposes into packs and unpacks.
    test-fold-into-pack-and-unpack-control: likewise, but not a pad or transpose that has several uses.
    test-simplify-pack-unpack-patterns: turn a pack or unpack that moves nothing into a reshape.
    test-decompose-pad-tensor: write a pad as an insertion into a filled tensor.
    test-decompose-linalg-pack: write a pack of one tile as a pad, a transpose and an insertion.
    test-decompose-tensor-unpack: write an unpack of one tile as slices and a transpose.
    test-swap-subtensor-padtensor: write a slice of a pad as a pad of a slice.
    test-bubble-up-extract-slice-op-pattern: compute only the slice that is taken of a structured op's result.
    test-swap-extract-slice-with-fill-pattern: fill only the slice that is taken of a fill.
    test-patterns: only fold. Upstream also vectorises copies of static memrefs, so one of those is an error.
    """
    choices: list[tuple[bool, list[Pattern]]] = [
        (test_erase_unused_operands_and_results, UNUSED_OPERAND_PATTERNS),
        (test_erase_unnecessary_inputs, UNNECESSARY_INPUT_PATTERNS),
        (test_fold_into_pack_and_unpack, fold_packing_patterns()),
        (test_fold_into_pack_and_unpack_control, fold_packing_patterns(_unless_shared)),
        (test_simplify_pack_unpack_patterns, simplify_packing.PATTERNS),
        (test_decompose_pad_tensor, [decompose_pad]),
        (test_decompose_linalg_pack, [deferred(f"{_DECOMPOSITION}:decompose_pack", "linalg.pack")]),
        (test_decompose_tensor_unpack, [deferred(f"{_DECOMPOSITION}:decompose_unpack", "linalg.unpack")]),
        (test_swap_subtensor_padtensor, [deferred(f"{_SLICES}:slice_of_pad", Op)]),
        (test_bubble_up_extract_slice_op_pattern, [deferred(f"{_SLICES}:slice_of_structured", Op)]),
        (test_swap_extract_slice_with_fill_pattern, [deferred(f"{_SLICES}:slice_of_fill", Op)]),
        (test_patterns, [deferred(f"{__name__}:refuse_copy", "memref.copy")]),
    ]
    for patterns in [patterns for chosen, patterns in choices if chosen][:1]:
        for function in root.walk():
            if isinstance(function, func.Function):
                apply_greedily(function, patterns)


def _unless_shared(producer: Op, consumer: Op) -> bool:
    return producer.use_count == 1 or not isinstance(producer, (tensor.Pad, linalg.Transpose))


@pattern(Op)
def refuse_copy(op: Op, rewriter: Rewriter) -> bool:
    if all(type.is_static for type in op.operand_types):
        raise op.plain_error("pyopt lacks vectorisation, which test-patterns would apply to this copy")
    return False
