"""Schedules that pack, pad, transpose and lower."""

from programs.schedules.draft import HANDLE
from programs.writer import commas
from pyopt.dialects import linalg, tensor
from pyopt.ir.types import DYNAMIC, FloatType, IntegerType
from pyopt.transforms.layouts.packing import check_packing
from pyopt.transforms.refusal import RefusalError


def _structured(d, kinds=linalg.Structured):
    return d.choose(lambda op: isinstance(op, kinds) and op.results and not isinstance(op, linalg.Fill))


def _order(d, count):
    return d.rng.sample(range(count), count)


def pack(d):
    if not (op := _structured(d)):
        return
    tiles = [d.pick(0, 0, 1, 2, 2, 3, 4) for _ in op.iterators]
    try:
        check_packing(op, tiles)
    except RefusalError:  # No sequence can silence this refusal.
        return
    [packed] = d.step(f"structured.pack {d.handle(op)} packed_sizes = {tiles}", 1)
    position = d.rng.randrange(len(op.operands))
    loops = op.maps[position].result_dims
    if d.chance(0.5) and (count := sum(loop is not None and tiles[loop] != 0 for loop in loops)):
        [operand] = d.step(f"get_producer_of_operand {packed}[{position}]", 1)
        orders = f"outer_perm = {_order(d, len(loops))} inner_perm = {_order(d, count)}"
        d.step(f"structured.pack_transpose {operand} with_compute_op({packed}) {orders}", 3, 2)


def pack_greedily(d):
    if op := _structured(d):
        multiples = [d.pick(0, 0, 0, 2, 3) for _ in "mnk"]
        sizes = [0 if multiple else d.pick(0, 1, 2, 3, 4) for multiple in multiples]
        options = f"matmul_padded_sizes_next_multiple_of = {multiples} matmul_inner_dims_order = {_order(d, 3)}"
        d.step(f"structured.pack_greedily {d.handle(op)} matmul_packed_sizes = {sizes} {options}", 1)


def pack_in_blocks(d):
    options = {
        "block-factors": [d.pick(1, 2, 3, 4) for _ in "mnk"],
        "mnk-padded-multiples": [d.pick(0, 0, 0, 2, 3) for _ in "mnk"],
        "mnk-order": _order(d, 3),
        "allow-padding": d.pick("true", "true", "false"),
    }
    for factor in "lhs-transpose-outer", "lhs-transpose-inner", "rhs-transpose-outer", "rhs-transpose-inner":
        options[f"{factor}-blocks"] = d.pick("true", "false")
    spelled = commas(f'"{name}" = {value}' for name, value in options.items())
    d.step(f'apply_registered_pass "linalg-block-pack-matmul" with options = {{{spelled}}} to %function', 1)


def _padding_values(d, op):
    """None, which leaves the choice to pyopt, or ones that may well be harmful."""
    elements = [operand.type.element for operand in op.operands]
    if d.chance(0.5) or not all(isinstance(element, (FloatType, IntegerType)) for element in elements):
        return "padding_values = []"
    number = d.pick(0, 0, 1, None)
    values = [f"{float(number or 0) if isinstance(element, FloatType) else number} : {element}" for element in elements]
    return f"padding_values = [{commas(['#ub.poison'] * len(values) if number is None else values)}]"


def pad(d):
    if not (op := _structured(d)):
        return
    loops = [loop for loop in range(op.loop_count) if d.chance(0.6)]
    options = f"pad_to_multiple_of {[d.pick(1, 2, 3, 4) for _ in loops]} {d.pick('', 'use_prescribed_tensor_shapes')}"
    attributes = [
        _padding_values(d, op),
        f"padding_dimensions = {loops}",
        f"nofold_flags = {[d.pick(0, 1) for _ in op.operands]}",
        f'copy_back_op = "{d.pick("none", "linalg.copy", "bufferization.materialize_in_destination")}"',
    ]
    d.step(f"structured.pad {d.handle(op)} {options} {{{commas(attributes)}}}", 3)


def pad_to_sizes(d):
    if not (op := _structured(d)):
        return
    if d.chance(0.6):
        options = f"{[d.pick(0, 0, 2, 3, 4) for _ in op.iterators]} pad_to_multiple_of"
    else:
        options = str([0 if size == DYNAMIC else d.pick(0, size, size + 2) for size in op.known_loop_sizes])
    d.step(f"structured.pad_tiling_interface {d.handle(op)} to padding_sizes {options} {{{_padding_values(d, op)}}}", 2)


def lower_packs(d):
    for kind, name, parts in (
        (
            linalg.UnPack,
            "unpack",
            ["tensor.empty", "linalg.transpose", "tensor.collapse_shape", "tensor.extract_slice"],
        ),
        (linalg.Pack, "pack", ["tensor.pad", "tensor.expand_shape", "linalg.transpose"]),
    ):
        if op := d.choose(lambda op, kind=kind: isinstance(op, kind)):
            handle, *results = (f'!transform.op<"{each}">' for each in [kind.name, *parts])
            [typed] = d.line(f"transform.cast {d.handle(op)} : {HANDLE} to {handle}", 1)
            d.line(f"transform.structured.lower_{name} {typed} : ({handle}) -> ({commas(results)})", len(parts))


def _on_one(kinds, name, result_count=1, suffixes=("",)):
    def add_step(d):
        if op := d.choose(lambda op: isinstance(op, kinds) and not isinstance(op, linalg.Fill)):
            d.step(f"structured.{name} {d.handle(op)} {d.pick(*suffixes)}", result_count)

    return add_step


_TENSOR_SETS = "tensor.decompose_concat", "tensor.fold_tensor_empty", "tensor.rewrite_as_constant aggressive"
KINDS = {
    "pack": pack,
    "pack_greedily": pack_greedily,
    "pack_in_blocks": pack_in_blocks,
    "pad": pad,
    "pad_to_sizes": pad_to_sizes,
    "lower_packs": lower_packs,
    "decompose_packs": lambda d: d.patterns("linalg.decompose_pack_unpack", "linalg.fold_pack_unpack_into_empty"),
    "img2col": _on_one(linalg.SlidingWindow, "convert_conv2d_to_img2col", 2),
    "transpose_filter": _on_one(linalg.SlidingWindow, "transpose_conv2d"),
    "transpose_matmul": _on_one(linalg.Contraction, "transpose_matmul", suffixes=("<lhs>", "<rhs>")),
    "flatten": _on_one(linalg.Structured, "flatten_elementwise"),
    "destinations": _on_one((tensor.Pad, tensor.Generate, tensor.FromElements), "rewrite_in_destination_passing_style"),
    "insert_by_copy": _on_one(tensor.InsertSlice, "insert_slice_to_copy"),
    "fold_add": lambda d: d.patterns("linalg.fold_add_into_dest"),
    "tensor_sets": lambda d: d.patterns(*_TENSOR_SETS),
}
