"""Programs for the layout changes. Each function writes a payload, and gives the lines of a schedule for it."""

from programs import awkward, effects, generics, layouts, named, scalars
from programs.layouts import Tiling
from programs.writer import Axis, commas, is_float

HANDLE = "!transform.any_op"


def _step(results, text, operands=1):
    """A transform op whose operands and results are all plain handles."""
    names = f"{commas(results)} = " if results else ""
    return f"{names}transform.{text} : ({commas([HANDLE] * operands)}) -> ({commas([HANDLE] * len(results))})"


def _match(*names):
    return _step(["%op"], f"structured.match ops{{[{commas(f'{chr(34)}{name}{chr(34)}' for name in names)}]}} in %root")


def _patterns(*names):
    body = " ".join(f"transform.apply_patterns.{name}" for name in names)
    return [_match("func.func"), f"transform.apply_patterns to %op {{ {body} }} : {HANDLE}"]


def _pass(name, options=""):
    return [_step(["%done"], f'apply_registered_pass "{name}" with options = {{{options}}} to %root')]


def _tensor(w, ranks=(1, 2, 2, 3)):
    w.sizes = tuple(size for size in w.sizes if size) + w.pick((), (4,), (5, 8))
    return w.tensor(w.axes(w.pick(*ranks)), w.element())


def _generic(w, source, **odds):
    first, *others = generics.generic(w, source, **odds)
    w.results += others
    return first


def _divide(w, source):
    """Padding a divisor with 0 would be undefined."""
    if is_float(source.element) or source.element == "i1":
        return source
    divisor, dest = w.fill(source.axes, w.constant(source.element, 3)), w.destination(source.axes, source.element)
    loops = list(range(source.rank))
    return w.generic([source, divisor], [dest], [loops] * 3, lambda x, y, _: [scalars.apply(w, "divui", x, y)])[0]


def _structured(w):
    """Writes a program that ends in a structured op, and gives a line that matches that op and its loop count."""
    by_source = [_generic, _generic, lambda w, x: _generic(w, x, reduce_odds=1), named.reduce, named.reduce]
    by_source += [named.matmul, named.matmul, named.elementwise, named.broadcast, _divide, effects.counting]
    by_source += [generics.order_sensitive_reduction, awkward.complex_arithmetic]
    if w.chance(0.3):
        _tensor(w)
        w.results.append(w.pick(named.convolution, named.spelled_out_contraction)(w))
    else:
        source = _tensor(w)
        w.results.append(w.pick(*by_source)(w, layouts.extract_slice(w, source) if w.chance(0.3) else source))


def _each(*lines):
    """Runs the lines on each structured op `%op`, and carries on where they refuse."""
    body = "\n".join(lines)
    return [
        _step(["%all"], "structured.match interface{LinalgOp} in %root"),
        f"transform.foreach %all : {HANDLE} {{\n^bb0(%each: {HANDLE}):\n"
        f"transform.sequence %each : {HANDLE} failures(suppress) {{\n^bb0(%op: {HANDLE}):\n{body}\n}}\n}}",
    ]


def _loop_count(w):
    """That of the last structured op, as the text shows it or as its name implies."""
    import pyopt

    return [op.loop_count for op in pyopt.parse(w.text()).walk() if hasattr(op, "loop_count")][-1:] or [0]


def pack(w):
    _structured(w)
    sizes = [w.pick(0, 0, 1, 2, 2, 3, 4) for _ in range(*_loop_count(w))]
    lines = [_step(["%packed"], f"structured.pack %op packed_sizes = {sizes}")]
    if w.chance(0.5):
        order = f"{w.pick('outer', 'inner')}_perm = {w.shuffled(range(w.pick(2, 2, 3)))}"
        lines.append(_step(["%pack"], f"get_producer_of_operand %packed[{w.between(0, 2)}]"))
        lines.append(_step(["%a", "%b", "%c"], f"structured.pack_transpose %pack with_compute_op(%packed) {order}", 2))
    return _each(*lines)


def pack_products(w):
    source = _tensor(w, (2, 2, 3))
    w.results.append(
        named.matmul(w, source) if w.chance(0.5) else w.pick(named.spelled_out_contraction, _convolution)(w)
    )
    sizes, order = [w.between(1, 4) for _ in "mnk"], w.shuffled(range(3))
    multiples = [w.pick(0, 0, 0, 2, 3) for _ in "mnk"]
    if w.chance(0.5):
        sizes = [0 if multiple else size for size, multiple in zip(sizes, multiples, strict=True)]
        options = f"matmul_padded_sizes_next_multiple_of = {multiples} matmul_inner_dims_order = {order}"
        return _each(_step(["%packed"], f"structured.pack_greedily %op matmul_packed_sizes = {sizes} {options}"))
    options = {"block-factors": sizes, "mnk-order": order, "mnk-padded-multiples": multiples}
    flags = [f"{side}-transpose-{part}-blocks" for side in ("lhs", "rhs") for part in ("outer", "inner")]
    options |= {flag: w.pick("true", "false") for flag in [*flags, "allow-padding"]}
    return _pass("linalg-block-pack-matmul", commas(f'"{name}" = {value}' for name, value in options.items()))


def pad(w):
    _structured(w)
    [count] = _loop_count(w)
    values = w.pick([], [], ['"0"'] * 4, ['"0.0"'] * 4, ["#ub.poison"] * 4)
    values = [] if ("0.0" in str(values)) != is_float(w.usual_element) or w.mixed_type_odds else values
    attributes = f"padding_values = [{commas(values)}]"
    if w.chance(0.5):
        as_multiples = w.chance(0.6)
        sizes = [w.pick(0, 0, 2, 3, 4) if as_multiples else w.pick(0, 16, 17) for _ in range(min(count, 3))]
        options = f"padding_sizes {sizes} {'pad_to_multiple_of' * as_multiples}"
        return _each(_step(["%a", "%b"], f"structured.pad_tiling_interface %op to {options} {{{attributes}}}"))
    loops = [loop for loop in range(count) if w.chance(0.6)]
    attributes += f", padding_dimensions = {loops}, nofold_flags = {[w.between(0, 1) for _ in range(3)]}"
    attributes += f', copy_back_op = "{w.pick("none", "linalg.copy", "bufferization.materialize_in_destination")}"'
    options = f"pad_to_multiple_of {[w.between(1, 4) for _ in loops]} {w.pick('', 'use_prescribed_tensor_shapes')}"
    return _each(_step(["%a", "%b", "%c"], f"structured.pad %op {options} {{{attributes}}}"))


def _lowering(name, kinds):
    handle, results = f'!transform.op<"linalg.{name}">', [f'!transform.op<"{kind}">' for kind in kinds]
    return (
        f'%{name} = transform.structured.match ops{{["linalg.{name}"]}} in %root : ({HANDLE}) -> {handle}\n'
        f"%{name}ed:{len(kinds)} = transform.structured.lower_{name} %{name} : ({handle}) -> ({commas(results)})"
    )


def lower_packs(w):
    source = _tensor(w)
    tiling = Tiling.draw(w, source.rank)
    if w.chance(0.6):
        whole = [layouts.seldom_dynamic(w, source.shape[axis] + w.pick(0, 0, 1, 2)) for axis in tiling.tiled]
        tiling = tiling._replace(tiles=whole)
    packed = layouts.pack(w, source, tiling)
    w.results += [packed, layouts.unpack(w, w.argument(packed.axes, source.element), tiling, source.axes)]
    if w.chance(0.5):
        return _patterns("linalg.decompose_pack_unpack", "linalg.fold_pack_unpack_into_empty")
    return [
        _lowering("unpack", ["tensor.empty", "linalg.transpose", "tensor.collapse_shape", "tensor.extract_slice"]),
        _lowering("pack", ["tensor.pad", "tensor.expand_shape", "linalg.transpose"]),
    ]


def propagate(w):
    value = _tensor(w)
    if w.chance(0.5):
        tiling = Tiling.draw(w, value.rank)
        value = layouts.unpack(w, w.argument(tiling.packed(value.axes), value.element), tiling, value.axes)
    elif w.chance(0.4):
        value = layouts.extract_slice(w, value)
    steps = [*[lambda w, x: _generic(w, x, result_counts=(1,))] * 4, _divide, layouts.pad, layouts.pad]
    for _ in range(w.between(1, 2)):
        value = w.pick(*steps, layouts.collapse, layouts.expand, layouts.expand)(w, value)
        w.results += [value] * w.chance(0.1)
    w.results.append(layouts.pack(w, value) if w.chance(0.7) else value)
    return _pass("test-linalg-data-layout-propagation")


_CONVOLUTIONS = {
    "conv_2d_nhwc_hwcf": ("nHWc", "hwcf", "nyxf"),
    "conv_2d_nhwc_fhwc": ("nHWc", "fhwc", "nyxf"),
    "conv_2d_nchw_fchw": ("ncHW", "fchw", "nfyx"),
    "conv_2d_ngchw_gfchw": ("ngcHW", "gfchw", "ngfyx"),
    "depthwise_conv_2d_nhwc_hwc": ("nHWc", "hwc", "nyxc"),
    "depthwise_conv_2d_nchw_chw": ("ncHW", "chw", "ncyx"),
}


def _convolution(w):
    name = w.pick(*_CONVOLUTIONS)
    axes = {loop: Axis(w.between(1, 3)) for loop in "gcfhwyx"} | {"n": w.axis(w.pick(1, 1, 2))}
    strides, dilations = ([w.pick(1, 1, 2) for _ in "hw"] for _ in range(2))
    for whole, window, out, stride, dilation in zip("HW", "hw", "yx", strides, dilations, strict=True):
        axes[whole] = Axis((axes[out].size - 1) * stride + (axes[window].size - 1) * dilation + w.pick(1, 1, 2))
    elements = w.pick(("f32",) * 3, ("i8", "i8", "i32"), ("i8", "i16", "i32"), ("f16", "f32", "f32"), ("i1",) * 3)
    image, filter, init = map(w.tensor, [[axes[loop] for loop in each] for each in _CONVOLUTIONS[name]], elements)
    steps = f"{{strides = dense<{strides}> : tensor<2xi64>, dilations = dense<{dilations}> : tensor<2xi64>}}"
    return named.named(w, f"{name} {steps}", [image, filter], init)


def convolve(w):
    w.results.append(_convolution(w) if w.chance(0.8) else named.convolution(w))
    gather = _step(["%a", "%b"], "structured.convert_conv2d_to_img2col %op")
    return _each(w.pick(gather, gather, _step(["%a"], "structured.transpose_conv2d %op")))


def transpose_or_flatten(w):
    if w.chance(0.5):
        w.results.append(named.matmul(w, _tensor(w, (2, 3))))
        return _each(_step(["%a"], f"structured.transpose_matmul %op <{w.pick('lhs', 'rhs')}>"))
    w.permute_odds /= 3
    w.results.append(w.pick(_generic, named.elementwise, named.copy, named.broadcast, named.transpose)(w, _tensor(w)))
    return _each(_step(["%a"], "structured.flatten_elementwise %op"))


def add_to_product(w):
    source = _tensor(w, (2,))
    element, n = w.pick("i32", "f32"), w.axis()
    (m, k), zero = source.axes, w.constant(element, w.pick(0, 0, 0, 1))
    addend, factors = w.tensor([m, n], element), [w.tensor([m, k], element), w.tensor([k, n], element)]
    product = named.named(w, "matmul", factors, w.fill([m, n], zero))
    addend = named.elementwise(w, w.pick(product, addend)) if w.chance(0.3) else addend
    w.results.append(named.named(w, "add", w.shuffled([product, addend]), w.destination([m, n], element)))
    return _patterns("linalg.fold_add_into_dest")


def give_destinations(w):
    value = w.dense([Axis(2), Axis(3)], w.element(), splat=w.chance(0.3)) if w.chance(0.3) else _tensor(w)
    for _ in range(w.between(1, 2)):
        value = w.pick(layouts.pad, layouts.pad, layouts.insert_slice, layouts.concat)(w, value)
    w.results.append(value)
    return w.pick(
        [_match("tensor.pad"), _step(["%a"], "structured.rewrite_in_destination_passing_style %op")],
        [_match("tensor.insert_slice"), _step(["%a"], "structured.insert_slice_to_copy %op")],
        _patterns("tensor.decompose_concat", "tensor.fold_tensor_empty", "tensor.rewrite_as_constant aggressive"),
    )


SCENARIOS = [pack, pack, pack_products, pad, pad, lower_packs, propagate, propagate, propagate]
SCENARIOS += [convolve, transpose_or_flatten, add_to_product, give_destinations]
