"""Programs that the layout changes apply to. Each function gives the value to return."""

from programs import awkward, effects, generics, layouts, named, scalars
from programs.layouts import Tiling
from programs.writer import Axis, is_float

_CONVOLUTIONS = {
    "conv_2d_nhwc_hwcf": ("nHWc", "hwcf", "nyxf"),
    "conv_2d_nhwc_fhwc": ("nHWc", "fhwc", "nyxf"),
    "conv_2d_nchw_fchw": ("ncHW", "fchw", "nfyx"),
    "conv_2d_ngchw_gfchw": ("ngcHW", "gfchw", "ngfyx"),
    "depthwise_conv_2d_nhwc_hwc": ("nHWc", "hwc", "nyxc"),
    "depthwise_conv_2d_nchw_chw": ("ncHW", "chw", "ncyx"),
}
"""The window h slides along H to give y, and w along W to give x."""


def _tensor(w, ranks=(1, 2, 2, 3)):
    w.sizes = tuple(size for size in w.sizes if size) + w.pick((), (4,), (5,))
    return w.tensor(w.axes(w.pick(*ranks)), w.element())


def _generic(w, source, **odds):
    first, *others = generics.generic(w, source, **odds)
    w.results += others
    return first


def _lone_generic(w, source):
    return _generic(w, source, result_counts=(1,))


def _divide(w, source):
    """Padding a divisor with 0 would be undefined."""
    if is_float(source.element) or source.element == "i1":
        return source
    divisor, dest = w.fill(source.axes, w.constant(source.element, 3)), w.destination(source.axes, source.element)
    loops = list(range(source.rank))
    return w.generic([source, divisor], [dest], [loops] * 3, lambda x, y, _: [scalars.apply(w, "divui", x, y)])[0]


def one_op(w):
    """On a slice, whose dynamic sizes may have a bound."""
    steps = [_generic, _generic, lambda w, source: _generic(w, source, reduce_odds=1), named.reduce, named.reduce]
    steps += [named.matmul, named.elementwise, named.broadcast, named.transpose, _divide, effects.counting]
    steps += [generics.order_sensitive_reduction, awkward.complex_arithmetic]
    source = _tensor(w)
    return w.pick(*steps)(w, layouts.extract_slice(w, source) if w.chance(0.3) else source)


def product(w):
    source = _tensor(w, (2, 2, 3))
    return named.matmul(w, source) if w.chance(0.6) else named.spelled_out_contraction(w)


def product_and_sum(w):
    element, (m, k), n = w.pick("i32", "f32"), _tensor(w, (2,)).axes, w.axis()
    addend, factors = w.tensor([m, n], element), [w.tensor([m, k], element), w.tensor([k, n], element)]
    total = named.named(w, "matmul", factors, w.fill([m, n], w.constant(element, w.pick(0, 0, 0, 1))))
    addend = named.elementwise(w, w.pick(total, addend)) if w.chance(0.3) else addend
    return named.named(w, "add", w.shuffled([total, addend]), w.destination([m, n], element))


def convolution(w):
    name = w.pick(*_CONVOLUTIONS)
    axes = {loop: Axis(w.between(1, 3)) for loop in "gcfhwyx"} | {"n": w.axis(w.pick(1, 1, 2))}
    strides, dilations = ([w.pick(1, 1, 2) for _ in "hw"] for _ in range(2))
    for whole, window, out, stride, dilation in zip("HW", "hw", "yx", strides, dilations, strict=True):
        axes[whole] = Axis((axes[out].size - 1) * stride + (axes[window].size - 1) * dilation + w.pick(1, 1, 2))
    elements = w.pick(("f32",) * 3, ("i8", "i8", "i32"), ("i8", "i16", "i32"), ("f16", "f32", "f32"), ("i1",) * 3)
    image, filter, init = map(w.tensor, [[axes[loop] for loop in each] for each in _CONVOLUTIONS[name]], elements)
    steps = f"{{strides = dense<{strides}> : tensor<2xi64>, dilations = dense<{dilations}> : tensor<2xi64>}}"
    return named.named(w, f"{name} {steps}", [image, filter], init)


def pack_and_unpack(w):
    """More often than not, of one tile."""
    source = _tensor(w)
    tiling = Tiling.draw(w, source.rank)
    if w.chance(0.6):
        whole = [layouts.seldom_dynamic(w, source.shape[axis] + w.pick(0, 0, 1, 2)) for axis in tiling.tiled]
        tiling = tiling._replace(tiles=whole)
    w.results.append(packed := layouts.pack(w, source, tiling))
    return layouts.unpack(w, w.argument(packed.axes, source.element), tiling, source.axes)


def between_layouts(w):
    """Ops below an unpack or a slice, or above a pack."""
    value = _tensor(w)
    if w.chance(0.5):
        tiling = Tiling.draw(w, value.rank)
        value = layouts.unpack(w, w.argument(tiling.packed(value.axes), value.element), tiling, value.axes)
    elif w.chance(0.4):
        value = layouts.extract_slice(w, value)
    steps = [*[_lone_generic] * 4, _divide, layouts.pad, layouts.pad, layouts.collapse, layouts.expand, layouts.expand]
    for _ in range(w.between(1, 2)):
        value = w.pick(*steps)(w, value)
        if w.chance(0.1):
            w.results.append(value)
    return layouts.pack(w, value) if w.chance(0.7) else value


def without_destinations(w):
    value = w.dense([Axis(2), Axis(3)], w.element(), splat=w.chance(0.3)) if w.chance(0.3) else _tensor(w)
    for _ in range(w.between(1, 2)):
        value = w.pick(layouts.pad, layouts.pad, layouts.insert_slice, layouts.concat)(w, value)
    return value


SHAPES = [*[one_op] * 3, *[between_layouts] * 3, product, product_and_sum, convolution, named.convolution]
SHAPES += [pack_and_unpack, without_destinations]
