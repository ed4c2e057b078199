"""The legality conditions of the rewrites, each as an edit of the source that removes it.

Checks that change no value are not here: those that only keep upstream's text, or name a reason that another finds too.
"""

from typing import NamedTuple

from programs.pipelines import COLLAPSE, FUSE, FUSE_KEEPING_OUTS, PREPROCESS, RAISE

_FUSION_SET = "test-linalg-elementwise-fusion-patterns{%s}"


class Change(NamedTuple):
    name: str
    family: str
    """The programs that aim at it."""
    pipelines: list[str]
    conditions: dict[str, list[tuple[str, str, str]]]
    """By file: what must hold, the code that checks it, and code that does not."""


FUSED_RESULT_MAP = {
    "transforms/fusion/elementwise.py": [
        ("the result's map is a permutation", "not self.result_map.is_permutation", "False"),
        (
            "that map is the fused result's own",
            "not self.result_map.is_permutation",
            "not producer.maps[producer.input_count].is_permutation",
        ),
        (
            "an outs that is read is visited once",
            "not is_injective(maps[position], consumer.known_loop_sizes)",
            "False",
        ),
        ("an outs that is read stays an operand", "producer.reads(position)\n                or ", ""),
        ("no operand misstates a loop's size", "self._misleads_about_sizes(maps)", "False"),
        ("every loop keeps a size", 'return "a loop would lose its size"', "pass"),
        ("the producer reads no memory", 'return "producer\'s body accesses memory"', "pass"),
        ("a shared result is made whole", " and edge.makes_whole(result)", ""),
    ],
}
KEPT_OUTS = {
    "transforms/fusion/outs.py": [
        ("an argument is kept", "keep_arguments and _is_argument(init)", "False"),
        ("so is a view of one", "_is_argument(init)", "not init.producer"),
        ("the body does not read the outs", " or op.reads(position)", ""),
    ],
    "analysis/coverage.py": [
        ("no diagonal is written", "len(moving) == len(set(moving))", "True"),
        ("each subscript sweeps its axis", "return reach >= size", "return True"),
        ("the other loops run", "all(size > 0 for loop", "all(True for loop"),
        ("they are known to run", "all(size > 0 for loop", "all(size != 0 for loop"),
    ],
}
COLLAPSED_LOOPS = {
    "transforms/collapse_loops.py": [
        ("a 0 indexes an axis of size 1", "op.operands[position].type.shape[axis] == 1 and ", ""),
        ("a 0 stands for a loop of size 1", "== 1 and op.known_loop_sizes[loop] == 1", "== 1"),
        ("an operand skips only loops of size 1", "skip_units and op.known_loop_sizes[loop] == 1", "skip_units"),
        ("the loops index no other axis", "all(start <= axis < end for axis in touched)", "True"),
        ("the axes lie side by side", "return None if touched else range(0)", "return range(0)"),
        ("the loops are of one kind", "len({op.iterators[loop] for loop in group}) > 1", "False"),
        ("a reduction keeps its order", 'return "would reorder a reduction"', "pass"),
        (
            "a memref is contiguous there",
            "isinstance(value.type, MemRefType):\n            from",
            "False:\n            from",
        ),
    ],
}
RAISED_OPS = {
    "transforms/raising/extension.py": [
        ("the extension's maps are identities", "not all(map.is_identity for map in producer.maps)", "False"),
        ("it extends its own input", "extension.operands != producer.body.arguments[:1] or ", ""),
        ("the op has its signedness", "not _converts_alike(op, position, producer, extension)", "False"),
    ],
    "transforms/raising/transpose.py": [
        ("the last two axes are swapped", "read.is_identity and written is swap and ", ""),
        ("the generic only copies", " and only_copies(producer)", " and len(producer.operands) == 2"),
        ("the cast is kept", "{**op.attributes, ", "{"),
    ],
    "transforms/raising/fill.py": [
        ("the scalar comes from outside", "op.defines(value := op.yielded[0])", "not (value := op.yielded[0])"),
        ("every element is written", "op.maps[0].is_identity and ", ""),
    ],
    "transforms/raising/gather.py": [
        ("each loop spans its axis", "not _loops_span_axes(op, read, source)", "False"),
        ("extents come through the output's map", " == shape[written.index(loop)]", ""),
        ("a constant subscript is 0", "constant_int(index) == 0", "constant_int(index) is not None"),
        ("the op is elementwise", "not is_elementwise(op)", "False"),
    ],
    "transforms/raising/view.py": [
        (
            "the generic only copies",
            "op.results and only_copies(op)",
            "op.results and len(op.operands) == 2 == op.input_count + 1",
        ),
        ("it writes in order", "not written.is_identity or ", ""),
        ("it reads in order", "not _keeps_loops_in_order(read)", "False"),
        ("the slice starts in bounds", "0 in source.type.shape or ", ""),
    ],
    "transforms/raising/pad.py": [
        ("the insert is not strided", "not op.window.has_unit_strides", "False"),
        ("it adds no axis", "op.source.type.rank != op.dest.type.rank", "False"),
    ],
    "transforms/raising/rotation.py": [
        ("both halves come from one tensor", " and high.source is low.source", ""),
        ("the generic negates", "isinstance(scalar, arith.NegF)", "scalar is not None"),
        ("it negates its own input", " and scalar.operands == op.body.arguments[:1]", ""),
        ("it moves no element", "read is written and ", ""),
        ("the slices start at the halves", "_same_extents(part.mixed_offsets, [*rows, start])", "True"),
        ("they are not strided", "and part.window.has_unit_strides", ""),
        ("the width is even", " or width % 2", ""),
        ("the result has the source's type", "source.type is not join.result.type or ", ""),
        ("the inserts swap the halves", "_are_halves(first, op) and ", ""),
        ("the halves span the source's rows", "if _spans_rows(low, low.source):", "if True:"),
        ("they span the destination's rows", "if _spans_rows(first, dest):", "if True:"),
    ],
    "transforms/raising/softmax.py": [
        ("the power is exp", "_computes(exp, math_ops.Exp)", "_computes(exp, Op)"),
        ("exp moves no element", "not _is_pointwise(exp)", "False"),
        ("operands come in order", "return bool(in_order) and ", "return "),
        (
            "rows are spread along the last axis",
            "op.maps == (whole, rows, whole)",
            "len(op.maps[1].results) < op.loop_count",
        ),
        ("so are rows that a copy spreads", " and copy.maps == (rows, whole)", ""),
        ("the reciprocal is 1 / r", "FloatAttr(value=1.0)", "FloatAttr()"),
        ("it moves no element", " and _is_pointwise(reciprocal)", ""),
        ("the reductions read the right tensors", "op.inputs == [source] and ", ""),
        ("they keep the rows in order", "op.maps != (AffineMap.identity(rank), _row_map(rank))", "False"),
        ("the sum adds", "source, arith.AddF)", "source, Op)"),
        ("it starts at 0", " and start.equals(0)", ""),
        ("the maximum is one", "(arith.MaximumF, arith.MaxNumF)", "Op"),
        (
            "it starts at the lowest number",
            " or not start.value < 0:\n        return False\n",
            ":\n        return False\n    return True\n",
        ),
    ],
}
PREPROCESSING = {
    "transforms/interchange.py": [("linalg.index follows its loop", "in op.index_ops", "in ()")],
    "transforms/preprocessing.py": [
        ("interchanged loops are elementwise", " or not is_elementwise(op)", ""),
        ("both fills have one value", "inner_fill.inputs != outer_fill.inputs", "False"),
        ("the outer insert is not strided", "not op.window.has_unit_strides", "False"),
        ("the inner strides carry over", "1 if constant_int(stride) == 1 else stride", "1"),
        (
            "so do the outer insert's new axes",
            "without_axes(range(len(offsets)), op.dropped_axes)",
            "range(op.source.type.rank)",
        ),
    ],
    "transforms/layouts/fold_packing.py": [
        ("a slice only trims the last tiles", " and trims_only_last_tiles(unpack, op)", ""),
        ("the pad and the pack pad alike", " or not same_mixed(op.padding_value or value, value)", ""),
        ("the pad has no low padding", "any(constant_int(low) != 0 for low in pad.mixed_low)", "False"),
        ("it pads only tiled axes", "if high != 0:", "if False:"),
        ("it pads by less than a tile", " or count * tile - (size - high) >= tile", ""),
        ("no tile becomes an outer axis", "any(position >= rank for position in outer)", "False"),
    ],
}

POSITION = {
    "dialects/linalg/structured.py": [("an index belongs to its own op", " | Trait.POSITIONAL", "")],
}

SPECULATION = {
    "dialects/affine/arithmetic.py": [("a map divides safely", "divides_safely(self.map, self.operands)", "True")],
    "dialects/affine/indexing.py": [("a radix is positive", "(constant_int(radix) or 0) > 0", "True")],
    "dialects/arith/division.py": [("a divisor is not 0", "uniform_int(self.rhs) not in unsafe", "True")],
    "dialects/tensor/access.py": [
        ("an index is in bounds", "_is_surely_inside(self.indices, self.tensor.type.shape)", "True")
    ],
    "transforms/fusion/expansion.py": [
        ("a reshape stays behind its guard", "reshape.block is not op.block and not reshape.is_speculatable()", "False")
    ],
    "patterns/tensor/pads.py": [("a cast stays behind its guard", " or cast.block is not op.block", "")],
}

BODY_EFFECTS = {
    "transforms/fusion/elementwise.py": [
        ("a call meets no access of the consumer", "if may_access_memory(consumer) and", "if False and"),
        ("a call runs as often, in the same order", "not edge.to_producer_loops.is_identity or ", ""),
    ],
    "dialects/tensor/pad.py": [("a pad has its region's effects", "Trait.RECURSIVE_EFFECTS", "Trait.PURE")],
}

COMPLEX_FOLDS = {
    "dialects/complex.py": [
        ("a neutral operand keeps signs and NaNs", "self.needed_flags <= FASTMATH.members(self.fastmath)", "True")
    ],
}

CONTRADICTIONS = {
    "patterns/tensor/casts.py": [
        ("absorbed casts agree", "not op.accepts_operand_types([value.type for value in operands])", "False")
    ],
}

TILES = {
    "transforms/tiling/producers.py": [
        ("the loops write each element of a fused init once", "if position is not None:\n", "if False:\n"),
    ],
    "transforms/tiling/subscripts.py": [
        ("a sliced subscript moves with its tile", "not moved.dims and _never_falls(subscript)", "True"),
    ],
    "transforms/tiling/structured.py": [
        ("a tile's positions are shifted", "self.box.offsets[index.dim.value]", "0"),
    ],
}

CHANGES = [
    Change("fusion", "fusion", [FUSE, _FUSION_SET % "fuse-multiuse-producer"], FUSED_RESULT_MAP),
    Change("outs", "fusion", [FUSE_KEEPING_OUTS, FUSE], KEPT_OUTS),
    Change("collapse", "collapse", [COLLAPSE, _FUSION_SET % "collapse-dimensions-control=1,0"], COLLAPSED_LOOPS),
    Change("raising", "raising", [RAISE], RAISED_OPS),
    Change("preprocessing", "preprocessing", [PREPROCESS], PREPROCESSING),
    Change("position", "bodies", ["cse", "inline,cse"], POSITION),
    Change("speculation", "idle", ["optimize", FUSE, "canonicalize"], SPECULATION),
    Change("effects", "bodies", [FUSE, "cse"], BODY_EFFECTS),
    Change("folds", "bodies", ["canonicalize"], COMPLEX_FOLDS),
    Change("dead code", "idle", ["canonicalize"], CONTRADICTIONS),
    Change("tiling", "tiles", ["schedule:fuse", "schedule:fuse_into_containing"], TILES),
]
