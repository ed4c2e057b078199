"""The shapes that `--iree-global-opt-raise-special-ops` looks for, each with its near misses."""

from programs import layouts, named, scalars
from programs.layouts import Window
from programs.writer import Axis


def _identity(rank):
    return list(range(rank))


def _swapped(rank):
    """The identity with its last two loops exchanged, if it has two."""
    loops = _identity(rank)
    return loops[:-2] + loops[-2:][::-1]


def _extended(w, axes, wide, flaw):
    """A tensor of the wide type, made by extending a narrow one."""
    narrow, name = ("f16", "extf") if wide == "f32" else ("i1" if flaw == "boolean" else "i8", "extsi")
    name = "extui" if flaw == "unsigned extension" and wide != "f32" else name
    read = written = _identity(len(axes))
    if flaw == "transposed":
        read, written = w.shuffled([read, _swapped(len(axes))])
    elif flaw == "both transposed":
        read = written = _swapped(len(axes))
    elif flaw == "broadcast":
        read = read[1:]
    source = w.tensor(
        [w.axis(axes[written.index(loop)].size) if w.chance(0.1) else axes[written.index(loop)] for loop in read],
        narrow,
    )

    def compute(element, _):
        if flaw == "captured":
            element = w.scalar(narrow)
        elif flaw == "computed":
            element = scalars.unary(w, element)
        return [scalars.cast(w, name, element, wide)]

    return w.generic([source], [w.destination(axes, wide)], [read, written], compute)[0]


def extension(w):
    flaws = ("transposed", "both transposed", "broadcast", "captured", "computed", "boolean", "unsigned extension")
    flaw = w.flaw(*flaws, "unsigned op", "wider accumulator", "float accumulator")
    name = w.pick("matmul", "batch_matmul", *named.CONTRACTIONS, *named.WINDOWED)
    if name in named.WINDOWED:
        attributes, axes = named.windowed_axes(w, named.WINDOWED[name])
    else:
        is_unsigned = name.endswith("matmul") and (flaw == "unsigned op" or w.chance(0.2))
        attributes, axes = named.UNSIGNED * is_unsigned, named.contraction_axes(w, named.CONTRACTIONS[name])
    wide = "i32" if "unsigned" in name else w.pick("i32", "i32", "f32")
    total = {"wider accumulator": wide.replace("32", "64"), "float accumulator": "f32"}.get(flaw, wide)
    total = wide if "unsigned" in name and total == "f32" else total
    inputs = [_extended(w, operand, wide, flaw) if w.chance(0.7) else w.tensor(operand, wide) for operand in axes[:2]]
    return named.named(w, f"{name} {attributes}", inputs, w.tensor(axes[2], total))


def transposed_rhs(w):
    flaw = w.flaw("own maps", "read transposed", "other axes", "computes", "unsigned", "left side")
    name = w.pick("matmul", "batch_matmul")
    lhs_axes, rhs_axes, init_axes = named.contraction_axes(w, named.CONTRACTIONS[name])
    rank = len(lhs_axes)
    element, total = ("i8", "i32") if flaw == "unsigned" else (w.usual_element,) * 2
    if flaw == "own maps":
        rhs_axes = [rhs_axes[axis] for axis in _swapped(rank)]

    def transposed(axes):
        read, written = _identity(rank), _swapped(rank)
        if flaw == "read transposed":
            read, written = written, read
        elif flaw == "other axes":
            read, written = w.shuffled(read), w.shuffled(written)
        source = w.tensor([axes[written.index(loop)] for loop in read], element)
        dest = w.destination(axes, element)
        return w.generic(
            [source], [dest], [read, written], lambda x, _: [scalars.unary(w, x) if flaw == "computes" else x]
        )[0]

    lhs = transposed(lhs_axes) if flaw == "left side" else w.tensor(lhs_axes, element)
    head = {"own maps": named.transposed_rhs_maps(rank), "unsigned": named.UNSIGNED}.get(flaw, "")
    return named.named(w, f"{name} {head}", [lhs, transposed(rhs_axes)], w.tensor(init_axes, total))


def fill(w):
    flaw = w.flaw("own output", "index", "diagonal", "permuted", "inner constant", "assert", "one row")
    axes = w.axes(w.between(flaw is not None, 3))
    written = _identity(len(axes))
    if flaw == "permuted":
        written = w.shuffled(written)
    elif flaw == "diagonal":
        axes, written = [axes[0], *axes], [0, *written]
    elif flaw == "one row":
        axes, written = [w.axis(2), *axes], ["1", *written]

    def compute(old):
        if flaw == "assert":
            scalars.assert_in_range(w, scalars.loop_index(w, 0), axes[0].size)
        if flaw == "index":
            return [scalars.convert(w, scalars.loop_index(w, 0), old.element)]
        return [old if flaw == "own output" else (w.constant if flaw == "inner constant" else w.scalar)(old.element)]

    return w.generic([], [w.tensor(axes, w.element())], [written], compute)[0]


def gather(w):
    flaw = w.flaw(
        "larger", "local", "transposed", "broadcast", "diagonal", "other row", "reduction", "shifted", "guarded"
    )
    loops, element = w.axes(w.between(1, 3)), w.element()
    read, written = _identity(len(loops)), _identity(len(loops))
    read = w.shuffled(read) if w.chance(w.permute_odds) else read
    if flaw == "transposed":
        written = w.shuffled(written)
    elif flaw == "broadcast":
        read.pop(w.between(0, len(read) - 1))
    elif flaw == "diagonal":
        read.append(read[0])
    axes = [loops[loop] for loop in read]
    if flaw == "transposed":  # As long as the result's axis of the same number, where that is long enough.
        read = [loop for loop in read if loops[written[loop]].size >= loops[loop].size]
        axes = [loops[written[loop]] for loop in read]
    elif flaw in ("larger", "shifted"):
        axes = [Axis(axis.size + 1, axis.is_dynamic) for axis in axes]
    elif flaw == "guarded":
        axes = [Axis(max(axis.size - 1, 1), axis.is_dynamic) for axis in axes]
    while len(read) < 4 and (w.chance(0.35) or (flaw == "other row" and "1" not in read)):
        at = w.between(0, len(read))
        read.insert(at, "1" if flaw == "other row" else "0")
        axes.insert(at, w.axis(w.pick(2, 3) if flaw == "other row" else w.pick(1, 1, 2)))
    table = w.tensor(axes, element)
    inputs = [w.tensor(loops, element)] if flaw == "reduction" or w.chance(0.3) else []
    reductions = [written.pop()] if flaw == "reduction" else []

    def subscript(entry, axis):
        if isinstance(entry, str):
            return w.constant("index", int(entry))
        position = scalars.loop_index(w, entry)
        if flaw == "guarded":
            return scalars.apply(w, "minui", position, w.constant("index", axis.size - 1))
        return scalars.apply(w, "addi", position, w.constant("index", 1)) if flaw == "shifted" else position

    def compute(*arguments):
        source = table
        if flaw == "local" and not any(axis.is_dynamic for axis in axes):
            source = w.new(axes, element)
            w.define(source, f"tensor.splat {scalars.convert(w, scalars.loop_index(w, 0), element)} : {source.type}")
        value = scalars.extract(w, source, list(map(subscript, read, axes)))
        if inputs or w.chance(0.3):
            value = scalars.combine(w, [value, *arguments[:-1]], element)
        return [scalars.accumulate(w, arguments[-1], value, in_any_order=True) if reductions else value]

    init = (w.tensor if reductions else w.destination)([loops[loop] for loop in written], element)
    maps = [_identity(len(loops))] * len(inputs) + [written]
    return w.generic(inputs, [init], maps, compute, reductions=reductions)[0]


def view(w):
    flaw = w.flaw("reordered", "written reordered", "broadcast", "diagonal", "shifted", "computes")
    loops, element = w.axes(w.between(flaw is not None, 3)), w.element()
    read, written = _identity(len(loops)), _identity(len(loops))
    if flaw == "reordered":
        read = _swapped(len(loops))
    elif flaw == "written reordered":
        written = _swapped(len(loops))
    elif flaw == "diagonal":
        read.append(read[-1])
    axes = [loops[loop] for loop in read]
    if flaw == "broadcast":
        read[0], axes[0] = "0", w.axis(2)
    elif flaw == "shifted" and loops[0].size:
        read[0], axes[0] = "d0 + 1", w.axis(loops[0].size + 1)
    for _ in range(w.pick(1, 1, 2)):
        at, size = w.between(0, len(read)), w.between(1, 3)
        read.insert(at, str(w.between(0, size - 1)))
        axes.insert(at, w.axis(size))
    source, dest = w.tensor(axes, element), w.destination([loops[loop] for loop in written], element)
    return w.generic(
        [source], [dest], [read, written], lambda x, _: [scalars.unary(w, x) if flaw == "computes" else x]
    )[0]


def insert_into_splat(w):
    flaw = w.flaw("strided", "new axis", "not a splat")
    source = w.tensor(w.axes(w.between(1, 3)), w.element())
    odds = {"stride_odds": 0.6 * (flaw == "strided"), "new_axis_odds": 0.6 * (flaw == "new axis")}
    window, axes = layouts.window_around(w, source.axes, **odds)
    dest = w.dense([Axis(axis.size) for axis in axes], source.element, splat=flaw != "not a splat")
    return layouts.insert_window(w, source, dest, window)


def rotation(w):
    flaws = (
        "odd width",
        "interleaved",
        "not swapped",
        "same half",
        "negates low",
        "transposed",
        "absolute",
        "captured",
    )
    flaw = w.flaw(*flaws, "some rows", "other rows", "other tensor", "other axis", "overlap", "strided rows", "wider")
    half, element = w.between(1 + (flaw == "transposed"), 3), w.pick("f32", "f32", "f16")
    rows = [w.axis(half if flaw == "transposed" else w.between(1, 3)) for _ in range(w.between(1, 2))]
    spare = flaw in ("some rows", "other rows", "strided rows")
    whole = [Axis(rows[0].size * 2, rows[0].is_dynamic) if spare else rows[0], *rows[1:]]
    source = w.argument([*whole, Axis(half * 2 + (flaw == "odd width"))], element)
    rows = [Axis(axis.size) if w.chance(0.2) else axis for axis in rows]
    counts = [
        w.dim(source, at) if axis.is_dynamic and not (spare and at == 0) else axis for at, axis in enumerate(rows)
    ]
    counts = [w.index(count.size) if isinstance(count, Axis) and count.is_dynamic else count for count in counts]

    skipped_rows = w.pick(0, 1) if flaw == "some rows" else 0

    def window(start, stride=1, first_row=skipped_rows, row_stride=1):
        inner = len(rows) - 1
        offsets, strides = [first_row, *[0] * inner, start], [row_stride, *[1] * inner, stride]
        return Window(list(map(Axis, offsets)), [*counts, Axis(half)], list(map(Axis, strides)))

    low, high = window(0), window(half)
    if flaw == "interleaved":
        low, high = window(0, 2), window(1, 2)
    elif flaw == "same half":
        high = low
    elif flaw == "negates low":
        low, high = high, low
    elif spare and flaw != "some rows":
        high = window(half, first_row=1) if flaw == "other rows" else window(half, row_stride=2)
    axes = [*rows, Axis(half)]
    plain = layouts.extract_window(w, w.argument(source.axes, element) if flaw == "other tensor" else source, low, axes)

    def negate(x, _):
        return [
            scalars.apply(
                w, "math.absf" if flaw == "absolute" else "negf", w.scalar(element) if flaw == "captured" else x
            )
        ]

    read = _swapped(len(axes)) if flaw == "transposed" else _identity(len(axes))
    operands = [layouts.extract_window(w, source, high, axes)], [w.destination(axes, element)]
    (negated,) = w.generic(*operands, [read, _identity(len(axes))], negate)
    if w.chance(0.5):
        parts = [plain, negated] if flaw == "not swapped" else [negated, plain]
        return layouts.concatenate(w, parts, 0 if flaw == "other axis" else len(rows))
    first, second = window(0), window(half - 1 if flaw == "overlap" else half)
    if flaw == "not swapped":
        first, second = second, first
    dest = w.tensor([*whole, Axis(half * 2 + 2)] if flaw == "wider" else source.axes, element)
    return layouts.insert_window(w, plain, layouts.insert_window(w, negated, dest, first), second)


SHAPES = [extension, extension, transposed_rhs, fill, gather, gather, view, insert_into_splat, rotation, rotation]
