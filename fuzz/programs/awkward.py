"""Bodies that tell one nest's indices from another's, and zeros, infinities and NaNs from each other."""

from programs import scalars
from programs.writer import Axis, commas

_COMPLEX = "complex<f32>"


def _weighted_sum(w, table):
    """The sum of table[k] * k, by a generic of its own."""

    def compute(x, total):
        position = scalars.cast(w, "index_cast", scalars.loop_index(w, 0), "i32")
        return [scalars.apply(w, "addi", total, scalars.apply(w, "muli", x, position))]

    (total,) = w.generic([table], [w.dense([], "i32", splat=True)], [[0], []], compute, reductions=[0])
    return scalars.extract(w, total, [])


def _called_weighted_sum(w, table):
    name, parameter = f"@helper{len(w.helpers)}", w.new(table.axes, table.element)
    with w.region() as lines, w.without_effects():
        w.line(f"return {_weighted_sum(w, parameter)} : i32")
    body = "\n".join(lines).replace("\n", "\n  ")
    w.helpers.append(f"func.func private {name}({parameter}: {table.type}) -> i32 {{\n  {body}\n}}\n")
    return w.scalar_op(f"func.call {name}({table}) : ({table.type}) -> i32", "i32")


def _mapped(w, source, element, compute):
    loops = list(range(source.rank))
    return w.generic([source], [w.destination(source.axes, element)], [loops, loops], lambda x, _: [compute(x)])[0]


def nested_indices(w, source):
    """A generic inside a generic, or inside a function that it calls. Both ask for their own indices."""
    table = w.argument([Axis(w.between(2, 3))], "i32")

    def compute(x):
        indices = [scalars.loop_index(w, loop) for loop in range(source.rank)]
        inner = w.pick(_weighted_sum, _called_weighted_sum)(w, table)
        return scalars.combine(w, [x, inner, *indices], source.element)

    return _mapped(w, source, source.element, compute)


def _awkward_float(w, x):
    """x, or a zero or an infinity of its sign, or NaN."""
    zero = w.constant("f32", 0)
    for name in w.pick((), ("mulf",), ("mulf",), ("divf",), ("mulf", "divf")):
        x = scalars.apply(w, name, x, zero)
    return x


def _kind_of(w, x):
    """2 for a NaN, and otherwise 1 or -1 by the sign, even that of a zero."""
    is_nan = w.scalar_op(f"arith.cmpf uno, {x}, {x} : f32", "i1")
    sign = scalars.apply(w, "math.copysign", w.constant("f32", 1), x)
    return w.scalar_op(f"arith.select {is_nan}, {w.constant('f32', 2)}, {sign} : f32", "f32")


def _complex_step(w, z):
    name = w.pick("add", "sub", "mul", "div", "neg", "conj")
    if name in ("neg", "conj"):
        return scalars.apply(w, f"complex.{name}", z)
    parts = w.pick("0.0", "-0.0") if name in ("add", "sub") else w.pick("1.0", "1.0", "-2.0"), w.pick("0.0", "-0.0")
    constant = w.scalar_op(f"complex.constant [{commas(f'{part} : f32' for part in parts)}] : {_COMPLEX}", _COMPLEX)
    return scalars.apply(w, f"complex.{name}", z, constant)


def complex_arithmetic(w, source):
    """Complex ops with constants that change little but signs and NaNs, which the result shows."""

    def compute(x):
        x = scalars.convert(w, x, "f32")
        z = w.scalar_op(f"complex.create {_awkward_float(w, x)}, {_awkward_float(w, x)} : {_COMPLEX}", _COMPLEX)
        for _ in range(w.between(1, 2)):
            z = _complex_step(w, z)
        real, imaginary = (_kind_of(w, w.scalar_op(f"complex.{part} {z} : {_COMPLEX}", "f32")) for part in ("re", "im"))
        return scalars.apply(w, "addf", scalars.apply(w, "mulf", real, w.constant("f32", 4)), imaginary)

    return _mapped(w, source, "f32", compute)
