"""Scalar arithmetic for bodies. It is defined for all operands, and sensitive to their order."""

from programs.writer import Scalar, commas, is_float, typed, width

_FLOAT_OPS = ("addf", "subf", "subf", "mulf", "maximumf", "minnumf")
_INTEGER_OPS = ("addi", "subi", "subi", "muli", "xori", "maxsi", "minui", "andi")


def apply(w, name, *operands):
    element = operands[0].element
    return w.scalar_op(f"{name if '.' in name else f'arith.{name}'} {commas(operands)} : {element}", element)


def cast(w, name, value, element):
    return w.scalar_op(f"arith.{name} {value} : {value.type} to {element}", element)


def loop_index(w, loop):
    return w.scalar_op(f"linalg.index {loop} : index", "index")


def extract(w, tensor, indices):
    return w.scalar_op(f"tensor.extract {tensor}[{commas(indices)}] : {tensor.type}", tensor.element)


def convert(w, value, element):
    """The value as another type, reading integers as signed or as unsigned."""
    source = value.element
    if source == element:
        return value
    if source == "index":
        return convert(w, cast(w, w.pick("index_cast", "index_castui"), value, "i32"), element)
    if is_float(source) and is_float(element):
        if width(source) == width(element):
            return convert(w, convert(w, value, "f32"), element)
        return cast(w, "extf" if width(source) < width(element) else "truncf", value, element)
    if is_float(source):
        name, lowest = w.pick(("fptosi", -100), ("fptoui", 0))
        in_range = apply(w, "minnumf", apply(w, "maxnumf", value, w.constant(source, lowest)), w.constant(source, 100))
        return convert(w, cast(w, name, in_range, "i16"), element)
    if is_float(element):
        return cast(w, w.pick("sitofp", "uitofp"), value, element)
    return cast(w, w.pick("extsi", "extui") if width(source) < width(element) else "trunci", value, element)


def _compare(w, a, b):
    test = f"cmpf {w.pick('olt', 'uge', 'one')}" if is_float(a.element) else f"cmpi {w.pick('slt', 'ult', 'ne')}"
    return w.scalar_op(f"arith.{test}, {a}, {b} : {a.type}", "i1")


def _branch(w, a, b):
    condition, arms = _compare(w, a, b), []
    for operands in (a, b), (b, a):
        with w.region() as lines:
            w.line(f"scf.yield {typed([plain_binary(w, *operands)])}")
        arms.append("\n  ".join(lines))
    return w.scalar_op(f"scf.if {condition} -> {a.type} {{\n  {arms[0]}\n}} else {{\n  {arms[1]}\n}}", a.element)


def _binary_name(w, element):
    return w.pick(*(_FLOAT_OPS if is_float(element) else _INTEGER_OPS))


def plain_binary(w, a, b):
    return apply(w, _binary_name(w, a.element), a, b)


def on_tensors(w, a, b=None):
    """An arith op on whole tensors."""
    b = b or w.tensor(a.axes, a.element)
    return w.define(w.new(a.axes, a.element), f"arith.{_binary_name(w, a.element)} {a}, {b} : {a.type}")


def _call(w, a, b):
    name, x, y = f"@helper{len(w.helpers)}", Scalar("%x", a.element), Scalar("%y", a.element)
    with w.region() as lines:
        w.line(f"return {typed([plain_binary(w, x, y)])}")
    body = "\n  ".join(lines)
    w.helpers.append(f"func.func private {name}(%x: {a.type}, %y: {a.type}) -> {a.type} {{\n  {body}\n}}\n")
    return w.scalar_op(f"func.call {name}({a}, {b}) : ({a.type}, {a.type}) -> {a.type}", a.element)


def binary(w, a, b):
    if w.chance(0.05):
        return w.scalar_op(f"arith.select {_compare(w, a, b)}, {a}, {b} : {a.type}", a.element)
    if w.chance(0.03):
        return w.pick(_branch, _branch, _call)(w, a, b)
    if w.chance(0.04) and not is_float(a.element):
        return apply(w, w.pick("divui", "remui"), a, apply(w, "ori", b, w.constant(b.element, 1)))
    return plain_binary(w, a, b)


def unary(w, value):
    if is_float(value.element) and w.chance(0.4):
        return apply(w, w.pick("negf", "math.absf", "math.tanh"), value)
    return plain_binary(w, value, w.constant(value.element) if w.chance(0.5) else w.scalar(value.element))


def combine(w, values, element):
    """One scalar that depends on all the values."""
    if not values:
        return w.scalar(element)
    result, *rest = [convert(w, value, element) for value in w.shuffled(values)]
    for value in rest:
        result = binary(w, result, value)
    return unary(w, result) if w.chance(0.2 if rest else 0.7) else result


def ordered_step(w, total, value):
    return apply(w, "addi", apply(w, "muli", total, w.constant(total.element, 3)), value)


def accumulate(w, total, value, *, in_any_order):
    """One step of a reduction. Unless told otherwise it may be one whose order shows."""
    if is_float(total.element):
        return apply(w, w.pick("addf", "addf", "maximumf"), *w.shuffled([total, value]))
    if not in_any_order and w.chance(0.4):
        return ordered_step(w, total, value)
    return apply(w, w.pick("addi", "addi", "xori", "maxsi"), *w.shuffled([total, value]))


def gathered(w, table, position):
    """An element of the table that the position picks."""
    return extract(w, table, [apply(w, "remui", position, w.constant("index", size)) for size in table.shape])


def assert_in_range(w, position, size):
    holds = w.scalar_op(f"arith.cmpi ult, {position}, {w.constant('index', size)} : index", "i1")
    w.line(f'cf.assert {holds}, "out of range"')


def through_inner_generic(w, value):
    """The value again, yielded by a generic nested in the body."""
    (inner,) = w.generic([], [w.empty([], value.element)], [[]], lambda _: [value])
    return extract(w, inner, [])
