"""Linalg's named ops, and generics that look like them."""

from programs import scalars
from programs.writer import FLOATS, INTEGERS, Axis, affine_map, commas, is_float

UNSIGNED = "{cast = #linalg.type_fn<cast_unsigned>}"
CONTRACTIONS = {
    "matmul": ("mk", "kn", "mn"),
    "batch_matmul": ("bmk", "bkn", "bmn"),
    "batch_reduce_matmul": ("bmk", "bkn", "mn"),
    "matvec": ("mk", "k", "m"),
    "vecmat": ("k", "kn", "n"),
    "dot": ("k", "k", ""),
}
"""The loops that index each operand."""
WINDOWED = {
    "conv_1d_nwc_wcf": ("nWc", "wcf", "nof"),
    "conv_1d_ncw_fcw": ("ncW", "fcw", "nfo"),
    "depthwise_conv_1d_nwc_wc": ("nWc", "wc", "noc"),
    "pooling_nwc_sum": ("nWc", "w", "noc"),
    "pooling_nwc_max": ("nWc", "w", "noc"),
    "pooling_nwc_max_unsigned": ("nWc", "w", "noc"),
}
"""W is the axis that the window w slides along, to give the axis o."""


def named(w, head, inputs, init):
    return w.structured(f"linalg.{head}", inputs, [init], w.arrow([init]))[0]


def transpose(w, source, permutation=None):
    if not source.rank:  # mlir-opt 22 crashes on reading that.
        return source
    permutation = permutation or w.shuffled(range(source.rank))
    init = w.destination([source.axes[axis] for axis in permutation], source.element)
    return w.structured("linalg.transpose", [source], [init], f"permutation = {permutation}")[0]


def broadcast(w, source):
    if source.rank > 3:
        return source
    rank = source.rank + w.between(0, 2 if source.rank < 3 else 1)
    added, kept = sorted(w.shuffled(range(rank))[source.rank :]), iter(source.axes)
    init = w.destination([w.axis() if axis in added else next(kept) for axis in range(rank)], source.element)
    return w.structured("linalg.broadcast", [source], [init], f"dimensions = {added}")[0]


def copy(w, source):
    element = w.pick(source.element, source.element, *([] if is_float(source.element) else INTEGERS + FLOATS))
    return named(w, f"copy {w.pick('', UNSIGNED)}", [source], w.destination(source.axes, element))


def elementwise(w, source):
    if source.element == "i1":
        return source
    if is_float(source.element) and w.chance(0.3):
        return named(w, w.pick("negf", "abs", "tanh", "square"), [source], w.destination(source.axes, source.element))
    inputs = w.shuffled([source, w.tensor(source.axes, source.element)])
    return named(w, w.pick("add", "sub", "mul", "max"), inputs, w.destination(source.axes, source.element))


def reduce(w, source):
    reduced = [axis for axis in range(source.rank) if w.chance(0.5)]
    init = w.tensor([axis for at, axis in enumerate(source.axes) if at not in reduced], source.element)
    arguments, lines = w.body([source, init], lambda x, total: [scalars.accumulate(w, total, x, in_any_order=True)])
    return w.structured("linalg.reduce", [source], [init], f"dimensions = {reduced} ({arguments}) {{\n  {lines}\n}}")[0]


def softmax(w, source):
    if not source.rank or source.element not in ("f32", "f64") or 0 in source.shape:
        return source
    head = f"softmax dimension({w.between(0, source.rank - 1)})"
    init = w.destination(source.axes, source.element)
    return w.structured(f"linalg.{head}", [source], [init], f"-> {init.type}")[0]


def contraction_axes(w, layouts):
    axes = {loop: w.axis() for loop in "bmnk"}
    return [[axes[loop] for loop in layout] for layout in layouts]


def windowed_axes(w, layouts):
    """The attributes of a convolution or pooling, and its operands' axes."""
    axes = {loop: w.axis(w.between(1, 3)) for loop in "ncfwo"}
    stride, dilation = w.pick(1, 2), w.pick(1, 2)
    axes["W"] = Axis((axes["o"].size - 1) * stride + (axes["w"].size - 1) * dilation + 1, axes["o"].is_dynamic)
    attributes = f"{{strides = dense<{stride}> : tensor<1xi64>, dilations = dense<{dilation}> : tensor<1xi64>}}"
    return attributes, [[axes[loop] for loop in layout] for layout in layouts]


def transposed_rhs_maps(rank):
    """The `indexing_maps` clause of a matmul of this rank that reads its right-hand side transposed."""
    *batch, m, n, k = range(rank + 1)
    return f"indexing_maps = [{commas(affine_map(rank + 1, [*batch, *map]) for map in ([m, k], [n, k], [m, n]))}]"


def matmul(w, source):
    if source.rank not in (2, 3) or source.element == "i1":
        return source
    *batch, m, k = source.axes
    n, head = w.axis(), "matmul" if source.rank == 2 else "batch_matmul"
    element = source.element if is_float(source.element) else w.pick(source.element, "i64")
    is_transposed = w.chance(0.2)
    rhs = w.tensor([*batch, n, k] if is_transposed else [*batch, k, n], source.element)
    head += f" {transposed_rhs_maps(source.rank) * is_transposed} {w.pick('', UNSIGNED)}"
    return named(w, head, [source, rhs], w.tensor([*batch, m, n], element))


def convolution(w):
    name = w.pick(*WINDOWED)
    attributes, axes = windowed_axes(w, WINDOWED[name])
    element = w.pick(*INTEGERS) if "unsigned" in name else w.usual_element
    image, window, init = (w.tensor(operand, element) for operand in axes)
    return named(w, f"{name} {attributes}", [image, window], init)


def spelled_out_contraction(w):
    """A generic that is a contraction, or nearly."""
    flaw = w.flaw("negated", "accumulator", "square", "maximum", "unsigned", "mixed signs", "transposed", "loop order")
    layouts = [list(layout) for layout in w.pick(*CONTRACTIONS.values())]
    if flaw == "transposed":
        w.pick(*layouts).reverse()
    loops = [loop for loop in "bmnk" if any(loop in layout for layout in layouts)]
    loops = w.shuffled(loops) if flaw == "loop order" else loops
    narrow, wide = w.pick(("i8", "i32"), ("f32", "f32"), ("i32", "i32"), ("f16", "f32"), ("i8", "f32"))
    lhs, rhs, init = map(w.tensor, contraction_axes(w, layouts), (narrow, narrow, wide))
    suffix = "f" if is_float(wide) else "i"

    def widen(value, is_unsigned):
        names = ("extf", "extf") if is_float(narrow) else ("sitofp", "uitofp") if is_float(wide) else ("extsi", "extui")
        return value if narrow == wide else scalars.cast(w, names[is_unsigned], value, wide)

    def compute(a, b, total):
        a, b = widen(a, flaw == "unsigned"), widen(b, flaw in ("unsigned", "mixed signs"))
        product = scalars.apply(w, f"mul{suffix}", a, a if flaw == "square" else b)
        step = {"negated": f"sub{suffix}", "maximum": "maximumf" if is_float(wide) else "maxsi"}.get(
            flaw, f"add{suffix}"
        )
        updated = scalars.apply(w, step, total, product)
        return [total if flaw == "accumulator" else updated]

    maps = [[loops.index(loop) for loop in layout] for layout in layouts]
    reductions = [at for at, loop in enumerate(loops) if loop not in layouts[2]]
    return w.generic([lhs, rhs], [init], maps, compute, reductions=reductions)[0]
