"""Graphs for IREE's passes: transposes and reshapes among elementwise ops, and contractions side by side."""

from programs import generics, layouts, named, scalars
from programs.layouts import Window
from programs.writer import INTEGERS, Axis, is_float

_WIDTHS = {True: ("f16", "f32", "f64"), False: ("i8", "i16", "i32")}


def elementwise(w, source, element=None):
    """Mostly in place, with other inputs that are whole, broadcast or permuted."""
    loops, element = list(range(source.rank)), element or source.element
    read = w.shuffled(loops) if w.chance(0.15) else loops
    axes = [source.axes[read.index(loop)] for loop in loops]
    inputs, maps = [source], [read]
    for _ in range(w.pick(0, 0, 1, 1, 2)):
        map = w.pick(loops, [loop for loop in loops if w.chance(0.5)], w.shuffled(loops)[w.between(0, 1) :])
        inputs.append(w.tensor([axes[loop] for loop in map], source.element))
        maps.append(map)
    if w.chance(0.3):
        inputs, maps = inputs[::-1], maps[::-1]
    reads_outs = w.chance(0.07)
    init = (w.tensor if reads_outs else w.destination)(axes, element)

    def compute(*arguments):
        terms = list(arguments if reads_outs else arguments[:-1])
        terms += [scalars.loop_index(w, loop) for loop in loops if w.chance(0.05)]
        total, *others = [scalars.convert(w, term, element) for term in terms]
        for term in others:
            total = scalars.plain_binary(w, total, term)
        return [total if others or element != source.element else scalars.unary(w, total)]

    return w.generic(inputs, [init], [*maps, loops], compute, loop_count=len(loops))[0]


def resized(w, source):
    """Widens or narrows the elements."""
    return elementwise(w, source, w.pick(*_WIDTHS[is_float(source.element)]))


def summed(w, source):
    loops = w.shuffled(range(source.rank)) if w.chance(0.6) else list(range(source.rank))
    reductions = [loop for loop in loops if w.chance(0.5)]
    kept = sorted(set(loops) - set(reductions))
    init = w.tensor([source.axes[loops.index(loop)] for loop in kept], source.element)
    is_commuting = w.chance(0.7)

    def compute(term, total):
        return [scalars.accumulate(w, total, term, in_any_order=is_commuting)]

    return w.generic([source], [init], [loops, kept], compute, reductions=reductions)[0]


def broadcast(w, source):
    loops = list(range(source.rank + 1))
    added = w.pick(*loops)
    axes = [*source.axes[:added], w.axis(), *source.axes[added:]]
    return generics.copy(w, source, [loop for loop in loops if loop != added], loops, axes)


def gather(w, source):
    """Reads the source backwards along some axes, by `tensor.extract`."""
    loops = w.shuffled(range(source.rank))

    def compute(_):
        indices = [scalars.loop_index(w, loop) for loop in loops]
        for axis, size in enumerate(source.shape):
            if w.chance(0.3):
                indices[axis] = scalars.apply(w, "arith.subi", w.constant("index", size - 1), indices[axis])
        return [scalars.extract(w, source, indices)]

    init = w.destination([source.axes[loops.index(loop)] for loop in sorted(loops)], source.element)
    return w.generic([], [init], [sorted(loops)], compute)[0]


def plain_slice(w, source):
    """With unit strides, and many axes taken whole."""
    sizes = [axis if w.chance(0.6) or not axis.size else Axis(w.between(1, axis.size)) for axis in source.axes]
    offsets = [Axis(w.between(0, axis.size - size.size)) for axis, size in zip(source.axes, sizes, strict=True)]
    if 0 in source.shape:
        return source
    kept = [size for size in sizes if size != (1, False)] if w.chance(0.4) else None
    return layouts.extract_window(w, source, Window(offsets, sizes, [Axis(1)] * source.rank), kept)


def _contraction(w, lhs, rhs_layout, n, element):
    """`lhs` is indexed by m and k."""
    axes = {"m": lhs.axes[0], "k": lhs.axes[1], "n": n}
    loops, written = w.pick("mnk", "mnk", "nmk", "mkn"), w.pick("mn", "mn", "nm")
    rhs = w.tensor([axes[loop] for loop in rhs_layout], lhs.element)
    rhs = elementwise(w, rhs) if w.chance(0.2) else rhs
    if [*rhs.axes] != [axes[loop] for loop in rhs_layout]:
        return rhs
    sizes = [axes[loop] for loop in written]
    init = w.fill(sizes, w.constant(element, 0)) if w.chance(0.6) else w.tensor(sizes, element)
    if (loops, written, rhs_layout) == ("mnk", "mn", "kn"):
        return named.named(w, "matmul", [lhs, rhs], init)
    suffix = "f" if is_float(element) else "i"

    def compute(a, b, total):
        product = scalars.apply(w, f"arith.mul{suffix}", scalars.convert(w, a, element), scalars.convert(w, b, element))
        return [scalars.apply(w, f"arith.add{suffix}", total, product)]

    maps = [[loops.index(loop) for loop in layout] for layout in ("mk", rhs_layout, written)]
    return w.generic([lhs, rhs], [init], maps, compute, reductions=[loops.index("k")])[0]


def contraction(w, source):
    if source.rank != 2 or source.element == "i1":
        return named.matmul(w, source)
    return _contraction(w, source, w.pick("kn", "nk"), w.axis(), source.element)


def siblings(w):
    """Contractions with one left-hand side, mostly of enough rows to merge. One may read another's result."""
    rows = Axis(16) if w.chance(0.9) else w.axis()
    lhs, n = w.argument([rows, w.axis()], w.usual_element), w.axis()
    for _ in range(w.between(2, 4)):
        element = w.pick(*[lhs.element] * 9, _WIDTHS[is_float(lhs.element)][-1])
        result = _contraction(w, lhs, w.pick("kn", "kn", "nk"), w.axis() if w.chance(0.1) else n, element)
        w.tensors.append(result)
        w.results.append(result)
    return w.results.pop()


def biased(w):
    """A contraction, convolution or pooling that starts from a computed tensor."""
    is_windowed = w.chance(0.6)
    name = w.pick(*(named.WINDOWED if is_windowed else named.CONTRACTIONS))
    if is_windowed:
        attributes, axes = named.windowed_axes(w, named.WINDOWED[name])
    else:
        attributes, axes = "", named.contraction_axes(w, named.CONTRACTIONS[name])
    element = w.pick(*INTEGERS) if "unsigned" in name else w.usual_element
    *inputs, init = (w.tensor(operand, element) for operand in axes)
    if w.chance(0.5):
        inputs[0] = _spelled_transposed(w, inputs[0])
    start = named.named(w, "copy", [init], w.destination(init.axes, element)) if w.chance(0.8) else init
    return named.named(w, f"{name} {attributes}", inputs, start)


def _spelled_transposed(w, like):
    permutation = w.shuffled(range(like.rank))
    source = w.tensor([like.axes[permutation.index(axis)] for axis in range(like.rank)], like.element)
    return named.transpose(w, source, permutation)


def quantised(w):
    name = w.pick("matmul", "batch_matmul")
    lhs, rhs, init = map(w.tensor, named.contraction_axes(w, named.CONTRACTIONS[name]), ("i8", "i8", "i32"))
    zero_points = [w.constant("i32", 0) if w.chance(0.3) else w.scalar("i32") for _ in range(2)]
    return named.named(w, f"quantized_{name}", [lhs, rhs, *zero_points], init)


_TRANSPOSES = [*[named.transpose] * 5, generics.permuted_copy]
_RESHAPES = [layouts.expand, layouts.collapse, layouts.expand, plain_slice, layouts.concat]
_ARITHMETIC = [elementwise, elementwise, elementwise, resized, resized, summed, contraction]
STEPS = [
    [*_TRANSPOSES, *_ARITHMETIC, contraction, layouts.pad],
    [*_TRANSPOSES, *_RESHAPES, layouts.extract_slice, elementwise, contraction],
    [*_RESHAPES, *_RESHAPES, *_ARITHMETIC],
    [*_ARITHMETIC, *_ARITHMETIC, gather, broadcast, generics.permuted_copy],
]
"""A program draws all its steps from one of these lists."""
SHAPES = [siblings, siblings, biased, biased, quantised]
