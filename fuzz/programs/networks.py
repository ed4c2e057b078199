"""Small layers as front ends print them, with constant weights: what `--optimize` and its options work on."""

from programs import scalars
from programs.writer import Axis, commas

_CONVOLUTIONS = {
    "conv_2d_nchw_fchw": ("nchw", "fcHW", "nfhw"),
    "conv_2d_nhwc_hwcf": ("nhwc", "HWcf", "nhwf"),
    "conv_2d_nhwc_fhwc": ("nhwc", "fHWc", "nhwf"),
    "conv_2d_ngchw_gfchw": ("ngchw", "gfcHW", "ngfhw"),
    "conv_2d_ngchw_fgchw": ("ngchw", "fgcHW", "ngfhw"),
    "conv_1d_ncw_fcw": ("ncw", "fcW", "nfw"),
    "depthwise_conv_2d_nchw_chw": ("nchw", "cHW", "nchw"),
    "depthwise_conv_2d_nhwc_hwc": ("nhwc", "HWc", "nhwc"),
    "depthwise_conv_1d_ncw_cw": ("ncw", "cW", "ncw"),
    "pooling_nchw_max": ("nchw", "HW", "nchw"),
    "pooling_nchw_sum": ("nchw", "HW", "nchw"),
}
"""The axes of the image, the filter and the result. A capital is the window along that axis."""
_COLUMNS = (3, 8, 16, 24, 32, 48)


def _static(*sizes):
    return [Axis(size) for size in sizes]


def _weights(w, sizes, element="f32"):
    axes = _static(*sizes)
    return w.argument(axes, element) if w.chance(0.1) else w.dense(axes, element, splat=w.chance(0.05))


def _step(w, inputs, maps, compute, element=None):
    """An elementwise op with the shape of its first input."""
    whole = list(range(inputs[0].rank))
    dest = w.empty(inputs[0].axes, element or inputs[0].element)
    return w.generic(inputs, [dest], [whole, *maps, whole], lambda *elements: [compute(*elements[:-1])])[0]


def _cast(w, value, name, element):
    return _step(w, [value], [], lambda x: w.scalar_op(f"arith.{name} {x} : {x.type} to {element}", element), element)


def _along(w, value, axis, name, *, is_reversed=False):
    """Combines the value with positive constants that vary along one axis."""
    amounts = _weights(w, [value.shape[axis]])
    amounts = _step(w, [amounts], [], lambda x: scalars.apply(w, "addf", x, w.constant("f32", 6)))
    return _step(
        w, [value, amounts], [[axis]], lambda *pair: scalars.apply(w, name, *pair[:: -1 if is_reversed else 1])
    )


def _epilogue(w, value, channel):
    """A batch norm or a bias, some of whose steps cannot go into the weights, and perhaps a ReLU."""
    for _ in range(w.between(0, 4)):
        axis = channel if w.chance(0.9) else w.between(0, value.rank - 1)
        name = w.pick("subf", "mulf", "addf", "divf")
        if not value.axes[axis].is_dynamic:
            value = _along(w, value, axis, name, is_reversed=name != "divf" and w.chance(0.2))
        if w.chance(0.05):
            w.results.append(value)
    if w.chance(0.5):
        value = _step(w, [value], [], lambda x: scalars.apply(w, "maximumf", x, w.constant("f32", 0)))
    return value


def _start(w, axes, channel):
    if w.chance(0.7):
        return w.fill(axes, w.constant("f32", 0 if w.chance(0.9) else 2))
    if w.chance(0.3):
        return w.argument(axes, "f32")
    bias, whole = _weights(w, [axes[channel].size]), list(range(len(axes)))
    return w.generic([bias], [w.empty(axes, "f32")], [[channel], whole], lambda x, _: [x])[0]


def _padded(w, image, layout):
    low, high = ([w.between(0, 1) if letter in "hw" else 0 for letter in layout] for _ in range(2))
    axes = [axis._replace(size=axis.size + a + b) for axis, a, b in zip(image.axes, low, high, strict=True)]
    padding, result = w.constant("f32", w.pick(0, 1)), w.new(axes, "f32")
    body = f"{{\n^bb0({commas(f'{w.fresh()}: index' for _ in layout)}):\n  tensor.yield {padding} : f32\n}}"
    return w.define(result, f"tensor.pad {image} low{low} high{high} {body} : {image.type} to {result.type}")


def _convolution(w, image, name):
    layout, filter_layout, result_layout = _CONVOLUTIONS[name]
    image = _padded(w, image, layout) if w.chance(0.5) else image
    axes = dict(zip(layout, image.axes, strict=True)) | {"f": Axis(w.pick(2, 8, 16, 32))}
    strides, dilations = [], []
    for letter in filter(layout.__contains__, "hw"):
        size, stride, dilation = axes[letter].size, w.pick(1, 1, 2), w.pick(1, 1, 2)
        window = w.between(1, min(3, (size - 1) // dilation + 1))
        axes[letter.upper()] = Axis(window)
        axes[letter] = axes[letter]._replace(size=(size - 1 - (window - 1) * dilation) // stride + 1)
        strides, dilations = [*strides, stride], [*dilations, dilation]
    weights = _weights(w, [axes[letter].size for letter in filter_layout])
    channel = result_layout.index("f" if "f" in result_layout else "c")
    start = _start(w, [axes[letter] for letter in result_layout], channel)
    kind = f"tensor<{len(strides)}xi64>"
    head = f"linalg.{name} {{strides = dense<{strides}> : {kind}, dilations = dense<{dilations}> : {kind}}}"
    return _epilogue(w, w.structured(head, [image, weights], [start], w.arrow([start]))[0], channel)


def convolutions(w):
    layout = w.pick(*[layouts[0] for layouts in _CONVOLUTIONS.values()])
    axes = {"n": w.axis(w.pick(1, 1, 2)), "g": Axis(2), "c": Axis(w.pick(1, 2, 3))}
    axes |= {letter: Axis(w.between(2, 5), w.chance(w.dynamic_odds / 2)) for letter in "hw"}
    value = w.argument([axes[letter] for letter in layout], "f32")
    for _ in range(w.between(1, 2)):
        value = _convolution(w, value, w.pick(*[name for name, row in _CONVOLUTIONS.items() if row[0] == layout]))
        if w.chance(0.2):
            axis, result = w.between(0, value.rank - 1), list(value.axes)
            result[axis] = result[axis]._replace(size=2 * result[axis].size)
            other, result = _step(w, [value], [], lambda x: scalars.apply(w, "negf", x)), w.new(result, "f32")
            signature = f"({value.type}, {other.type}) -> {result.type}"
            value = w.define(result, f"tensor.concat dim({axis}) {value}, {other} : {signature}")
    return value


def _reshaped(w, value, groups, axes):
    result = w.new(axes, value.element)
    if len(axes) < value.rank:
        return w.define(result, f"tensor.collapse_shape {value} {groups} : {value.type} into {result.type}")
    sizes = f"output_shape {w.mixed(axes)}"
    return w.define(result, f"tensor.expand_shape {value} {groups} {sizes} : {value.type} into {result.type}")


def _transposed(w, value, permutation):
    dest = w.empty([value.axes[axis] for axis in permutation], value.element)
    return w.structured("linalg.transpose", [value], [dest], f"permutation = {permutation}")[0]


def _nibbles(w, columns, groups, size):
    """Two 4-bit numbers in each byte, either side by side or half a group apart."""
    packed = _weights(w, [columns, groups, size // 2], "i8")
    sources = [packed, packed if w.chance(0.9) else _weights(w, packed.shape, "i8")]
    fields = [
        _step(w, [source], [], lambda x, name=name, number=number: scalars.apply(w, name, x, w.constant("i8", number)))
        for source, (name, number) in zip(sources, w.shuffled([("andi", 3), ("shrui", 4)]), strict=True)
    ]
    axes = _static(columns, groups, size)
    if is_stacked := w.chance(0.6):
        fields = [_reshaped(w, field, [[0], [1], [2, 3]], [*field.axes, Axis(1)]) for field in fields]
    joined = w.new([*packed.axes, Axis(2)] if is_stacked else axes, "i8")
    signature = f"({commas(field.type for field in fields)}) -> {joined.type}"
    w.define(joined, f"tensor.concat dim({joined.rank - 1}) {commas(fields)} : {signature}")
    return _reshaped(w, joined, [[0], [1], [2, 3]], axes) if is_stacked else joined


def _linear_weights(w, columns, depth):
    """As [columns, depth]: plain, widened, or dequantised by column or by group."""
    kind = w.pick("plain", "plain", "half", "bytes", "half bytes", "groups", "nibbles")
    if kind == "plain" or depth % 4:
        return _weights(w, [columns, depth])
    if kind == "half":
        return _cast(w, _weights(w, [columns, depth], "f16"), "extf", "f32")
    if kind == "half bytes":
        inputs = [_weights(w, [columns, depth], "i8"), _weights(w, [columns], "f16")]
        inputs[0] = _cast(w, inputs[0], "sitofp", "f16")
        return _cast(w, _step(w, inputs, [[0]], lambda x, y: scalars.apply(w, "mulf", x, y)), "extf", "f32")
    shape = [columns, depth] if kind == "bytes" else [columns, 2, depth // 2]
    value = _nibbles(w, *shape) if kind == "nibbles" else _weights(w, shape, "i8")
    value = _cast(w, value, w.pick("sitofp", "uitofp"), "f32")
    for name in ["subf"] * w.chance(0.4) + ["mulf"]:
        amounts, rows = _weights(w, shape[:-1]), list(range(len(shape) - 1))
        value = _step(w, [value, amounts], [rows], lambda x, y, name=name: scalars.apply(w, name, x, y))
    return value if kind == "bytes" else _reshaped(w, value, [[0], [1, 2]], _static(columns, depth))


def _linear(w, value):
    rows, columns = value.axes[0], 257 if value.shape[1] == 4 and w.chance(0.15) else w.pick(*_COLUMNS)
    weights = _transposed(w, _linear_weights(w, columns, value.shape[1]), [1, 0])
    if w.chance(0.1):
        w.results.append(weights)
    start = _start(w, [rows, Axis(columns)], 1)
    return _epilogue(w, w.structured("linalg.matmul", [value, weights], [start], w.arrow([start]))[0], 1)


def _normalised(w, value):
    """Divides each row by one more than the sum of its squares, which is taken in f64."""
    wide = _cast(w, value, "extf", "f64")
    start = w.fill(value.axes[:1], w.constant("f64", 1))

    def add_square(x, total):
        return [scalars.apply(w, "addf", total, scalars.apply(w, "mulf", x, x))]

    total = w.generic([wide], [start], [[0, 1], [0]], add_square, reductions=[1])[0]
    if w.chance(0.2):
        w.results.append(total)
    return _step(w, [value, _cast(w, total, "truncf", "f32")], [[0]], lambda x, y: scalars.apply(w, "divf", x, y))


def linear_layers(w):
    value = w.argument([w.axis(w.pick(1, 1, 3, 9)), Axis(w.pick(4, 8))], "f32")
    for step in w.pick([_linear], [_linear], [_normalised, _linear], [_linear, _linear]):
        value = step(w, value) if value.shape[1] <= max(_COLUMNS) else value
    if value.shape[1] % 2 or w.chance(0.6):
        return value
    heads = _reshaped(w, value, [[0], [1, 2]], [value.axes[0], Axis(2), Axis(value.shape[1] // 2)])
    return _transposed(w, heads, [1, 0, 2])


SHAPES = [convolutions, linear_layers]
