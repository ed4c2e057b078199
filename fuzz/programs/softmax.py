"""A softmax spelled out as generics, and its near misses."""

from programs import generics, scalars

_FLAWS = (
    *("sum from one", "maximum from zero", "minimum", "other tensor", "maximum of columns", "sum of columns"),
    *("sum of source", "product", "reversed subtraction", "reversed division", "tanh", "twice the reciprocal"),
    *(
        "transposed subtraction",
        "transposed exp",
        "transposed division",
        "spread over columns",
        "transposed reciprocal",
    ),
    "transposed sums",
)


def softmax(w):
    flaw = w.flaw(*_FLAWS)
    is_square = (flaw and flaw.startswith("transposed")) or flaw in (
        "maximum of columns",
        "sum of columns",
        "spread over columns",
    )
    rank = 3 if flaw in ("transposed reciprocal", "transposed sums") else w.between(1 + bool(is_square), 3)
    axes = [w.axis(w.pick(2, 3))] * rank if is_square else w.axes(rank)
    whole = list(range(rank))
    rows, columns, swapped = whole[:-1], whole[1:], whole[::-1]

    def step(inputs, maps, compute):
        dest = w.destination([axes[loop] for loop in sorted(maps[-1])], "f32")
        return w.generic(inputs, [dest], maps, lambda *elements: [compute(*elements[:-1])])[0]

    def reduced(tensor, name, start, kept):
        init = w.fill(axes[:-1], w.scalar_op(f"arith.constant {start} : f32", "f32"))
        loops = [loop for loop in whole if loop not in kept]
        return w.generic(
            [tensor], [init], [whole, kept], lambda *pair: [scalars.apply(w, name, *w.shuffled(pair))], reductions=loops
        )[0]

    def with_rows(tensor, row_values, name, *, is_reversed, written):
        read = columns if flaw == "spread over columns" and w.chance(0.6) else rows
        if w.chance(0.3):
            row_values, read = generics.copy(w, row_values, read, whole, axes), whole
        return step(
            [tensor, row_values],
            [whole, read, written],
            lambda *pair: scalars.apply(w, name, *pair[:: -1 if is_reversed else 1]),
        )

    def unless(name, usual, flawed):
        return flawed if flaw == name else usual

    source = w.tensor(axes, "f32")
    if flaw in ("maximum from zero", "other tensor") or w.chance(0.1):  # So low that only the true maximum saves exp.
        source = step([source], [whole, whole], lambda x: scalars.apply(w, "subf", x, w.constant("f32", 200)))
    elif flaw in ("minimum", "maximum of columns"):
        source = step([source], [whole, whole], lambda x: scalars.apply(w, "mulf", x, w.constant("f32", 200)))
    maximum = reduced(
        w.argument(axes, "f32") if flaw == "other tensor" else source,
        unless("minimum", w.pick("maximumf", "maxnumf"), "minimumf"),
        unless("maximum from zero", w.pick("0xFF800000", "-3.40282347E+38"), "0.0"),
        unless("maximum of columns", rows, columns),
    )
    written = unless("transposed subtraction", whole, swapped)
    shifted = with_rows(source, maximum, "subf", is_reversed=flaw == "reversed subtraction", written=written)
    exp = unless("tanh", "math.exp", "math.tanh")
    powers = step([shifted], [unless("transposed exp", whole, swapped), whole], lambda x: scalars.apply(w, exp, x))
    kept = {"sum of columns": columns, "transposed sums": rows[::-1]}.get(flaw, rows)
    total = reduced(
        unless("sum of source", powers, source),
        unless("product", "addf", "mulf"),
        unless("sum from one", "0.0", "1.0"),
        kept,
    )
    name = "divf"
    if flaw in ("twice the reciprocal", "transposed reciprocal") or w.chance(0.3):
        one, name = w.constant("f32", unless("twice the reciprocal", 1, 2)), "mulf"
        total = step(
            [total],
            [unless("transposed reciprocal", rows, rows[::-1]), rows],
            lambda x: scalars.apply(w, "divf", one, x),
        )
    written = unless("transposed division", whole, swapped)
    return with_rows(powers, total, name, is_reversed=flaw == "reversed division", written=written)
