"""Recognises the differences from upstream that pyopt has on purpose.

Most conditions that upstream lacks have a stand-in as lax as upstream: a difference is theirs if it goes away when
stand-ins replace them. The others are known by the remark that pyopt makes, which is weaker evidence.
"""

from contextlib import ExitStack
from unittest.mock import patch

import pyopt
from pyopt.dialects.affine.composition import composed_apply
from pyopt.dialects.arith import filled
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import DYNAMIC
from pyopt.patterns.linalg.fill import _advance
from pyopt.rewrite.observers import recording
from pyopt.transforms.collapse_loops import collapse_obstacle
from pyopt.transforms.named_ops.specialize import _if_same_body
from pyopt.transforms.unit_dims.ranks import Reshapes


def _yes(*_):
    return True


def _no(*_):
    return False


def _pads_with_no_other_constant(pack, element):
    return pack.padding_value is None or pack.padding_value.constant in (None, element)


def _collapse_obstacle_or_constant(op, group):
    is_plain = all(map.is_projected_permutation for map in op.maps)
    return collapse_obstacle(op, group) if is_plain else "a subscript is no loop"


def _without_cast_or_maps(op, kind, attributes, commute):
    kept = {name: value for name, value in attributes.items() if name not in ("cast", "indexing_maps")}
    return _if_same_body(op, kind, attributes, commute) and kind.build(op.inputs, op.inits, kept)


def _sizes_through_subscripts(op, builder):
    sizes = op.loop_sizes(builder)
    return [
        [
            builder.index(composed_apply(builder, op.maps[position].with_results([subscript]), sizes))
            if size == DYNAMIC
            else size
            for subscript, size in zip(op.maps[position].results, op.operands[position].type.shape, strict=True)
        ]
        for position in op.init_positions
    ]


def _filled_whatever_the_shape(type, bits):
    return filled(type, bits) or DenseElements.from_bits(type, [bits])


STAND_INS = {
    "keeps an outs that may not be overwritten": {
        "transforms.fusion.outs.reaches_every_element": _yes,
        "transforms.unit_dims.cleanup.reaches_every_element": _yes,
        "patterns.linalg.structured.covers": _yes,
    },
    "reads an outs that is written twice only as an outs": {
        "transforms.fusion.elementwise.is_injective": _yes,
        "transforms.unit_dims.cleanup.reaches_each_element_once_at_most": _yes,
        "transforms.unused_operands.reaches_each_element_once_at_most": _yes,
    },
    "sizes no loop by an axis that may be longer": {
        "transforms.fusion.elementwise.FusionCandidate._misleads_about_sizes": _no,
        "transforms.unit_dims.dropping._misstates_a_size": _no,
    },
    "leaves a producer that reads memory where it is": {"transforms.fusion.elementwise._depends_on_memory": _no},
    "erases no accumulation that calls a function": {"transforms.unused_operands.is_effect_free": _yes},
    "erases a fused producer at once": {"transforms.fusion.elementwise.Fuser._is_spent": _no},
    "collapses loops beside constant subscripts": {"passes.collapse.collapse_obstacle": _collapse_obstacle_or_constant},
    "keeps a pack that pads with an unknown value": {
        "dialects.linalg.packing.Pack.pads_only_with": _pads_with_no_other_constant
    },
    "keeps an unpack that may drop elements": {"patterns.linalg.packing.same_extent": _yes},
    "keeps an unpack of dynamic size": {"transforms.layouts.simplify_packing.DYNAMIC": None},
    "takes no slice on an axis of size 0": {"transforms.unit_dims.ranks.Slices.can_squeeze": Reshapes.can_squeeze},
    "gives a named op the generic's cast and maps": {
        "transforms.named_ops.specialize._if_same_body": _without_cast_or_maps
    },
    "asks an outs for its size": {"dialects.linalg.structured.Structured.reify_shapes": _sizes_through_subscripts},
    "makes no constant of dynamic shape": {
        f"dialects.arith.{module}.filled": _filled_whatever_the_shape for module in ("bitwise", "compare", "integer")
    },
    "takes no size from a product of 0": {
        f"{module}.follows_from_product": lambda sizes: sizes.count(DYNAMIC) < 2
        for module in ("families.reshaping", "patterns.tensor.regrouping", "transforms.fusion.bubble_reshapes")
    },
    "scales padding by the insert's stride": {
        "patterns.linalg.fill._advance": lambda rewriter, offset, steps, _: _advance(rewriter, offset, steps, 1)
    },
}

REMARKS = {
    "a parallel loop and a reduction": "collapses no parallel loop with a reduction",
    "would reorder a reduction": "keeps the order of a reduction",
    "does not index the loops side by side": "collapses no loops that an operand indexes apart",
    "keeping the inner strides": "keeps an inner insert's strides",
    "the producer does not just extend": "folds only an extension of the producer's own input",
    "another signedness": "folds only an extension of the op's own signedness",
    "so this is no softmax": "checks each step of a softmax",
    "over the sliced rows only": "rotates only the rows that were sliced",
    "the negation also moves": "checks a rotation's slices and maps",
    "the slices are not the first": "checks a rotation's slices and maps",
    "the inserts do not put": "checks a rotation's slices and maps",
}


def _laxly(module, pipeline, names):
    copy = module.clone()
    with ExitStack() as patches:
        for name in names:
            for target, stand_in in STAND_INS[name].items():
                patches.enter_context(patch(f"pyopt.{target}", stand_in))
        try:
            pyopt.run_passes(copy, pipeline)
        except Exception:  # Without its conditions a pass may well fail.
            return ""
    return pyopt.to_text(copy)


def by_stand_ins(module, pipeline, upstream_text):
    """The condition without which pyopt prints upstream's text, if there is one."""

    def suffice(names):
        return _laxly(module, pipeline, names).strip() == upstream_text.strip()

    alone = next((name for name in STAND_INS if suffice([name])), None)
    return alone or ("several conditions together" if suffice(STAND_INS) else None)


def by_remarks(module, pipeline):
    with recording() as heard:
        pyopt.run_passes(module.clone(), pipeline)
    return next((name for phrase, name in REMARKS.items() for remark in heard.remarks if phrase in remark.reason), None)
