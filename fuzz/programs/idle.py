"""Code that does not run, and would be undefined if it did. It must neither start to run nor become invalid."""

from programs import layouts, scalars
from programs.writer import Axis, Scalar, typed


def _quotient(w, a, b):
    """Undefined where b is 0."""
    kind = w.pick("apply", "apply", "min", "max", "delinearize", "arith", "index")
    if kind == "arith":
        return scalars.apply(w, w.pick("divui", "divsi", "remui", "remsi", "ceildivsi", "floordivsi"), a, b)
    if kind == "index":
        return w.scalar_op(f"index.{w.pick('divu', 'divs', 'remu', 'ceildivs')} {a}, {b}", "index")
    if kind == "delinearize":
        high, low = w.fresh(), w.fresh()
        w.line(f"{high}, {low} = affine.delinearize_index {a} into ({b}) : index, index")
        return Scalar(w.pick(high, low), "index")
    results = f"s0 {w.pick('floordiv', 'ceildiv', 'mod')} s1{'' if kind == 'apply' else ', 3'}"
    return w.scalar_op(f"affine.{kind} affine_map<()[s0, s1] -> ({results})>()[{a}, {b}]", "index")


def _guarded_term(w, element):
    """A tensor that may be empty, its length, and a function that writes a scalar which needs it not to be."""
    row = w.argument([Axis(w.pick(0, 0, 2, 3), is_dynamic=True)], element)
    length, total = w.dim(row, 0), w.index(w.between(1, 9))

    def term():
        if w.chance(0.2):
            return scalars.extract(w, row, [w.constant("index", 0)])
        if w.chance(0.1):
            first = layouts.extract_window(w, row, layouts.Window([Axis(0)], [Axis(1)], [Axis(1)]), [])
            return scalars.extract(w, first, [])
        return scalars.convert(w, _quotient(w, total, length), element)

    return row, length, term


def _region(lines, *values):
    return "\n  ".join(["{", *lines, f"scf.yield {typed(values)}"]) + "\n}"


def _loop(w, turns, start, write_body):
    carried = start._replace(name=w.fresh())
    with w.region() as lines:
        updated = write_body(carried)
    head = f"scf.for {w.fresh()} = {w.constant('index', 0)} to {turns} step {w.constant('index', 1)}"
    text = f"{head} iter_args({carried} = {start}) -> {start.type} {_region(lines, updated)}"
    return w.define(start._replace(name=w.fresh()), text)


def _branch(w, turns, start, write_body):
    """Like a loop of at most one turn."""
    taken = w.scalar_op(f"arith.cmpi ne, {turns}, {w.constant('index', 0)} : index", "i1")
    with w.region() as lines:
        updated = write_body(start)
    text = f"scf.if {taken} -> {start.type} {_region(lines, updated)} else {_region([], start)}"
    return w.define(start._replace(name=w.fresh()), text)


def guarded_by_a_generic(w):
    row, _, term = _guarded_term(w, w.usual_element)
    return w.generic([], [row], [[0]], lambda old: [scalars.plain_binary(w, old, term())])[0]


def guarded_by_control_flow(w):
    _, length, term = _guarded_term(w, w.usual_element)
    guard = w.pick(_loop, _loop, _branch)
    return w.fill(
        w.axes(1), guard(w, length, w.scalar(w.usual_element), lambda old: scalars.plain_binary(w, old, term()))
    )


def _cast(w, source, axes):
    result = w.new(axes, source.element)
    return w.define(result, f"tensor.cast {source} : {source.type} to {result.type}")


def _forget_sizes(w, source):
    return _cast(w, source, [Axis(size, is_dynamic=True) for size in source.shape])


def with_wrong_sizes(w, source, steps):
    """Behind a guard that fails, the steps take the source, and another tensor, to have sizes that they do not have."""
    if not source.rank:
        return source
    visible = list(w.tensors)
    vague = source if all(axis.is_dynamic for axis in source.axes) else _forget_sizes(w, source)
    other = _forget_sizes(w, w.argument([Axis(w.between(1, 5)) for _ in source.axes], source.element))
    claimed = tuple(Axis(w.pick(*w.sizes, size) or 1, is_dynamic=True) for size in source.shape)
    turns = w.argument_holding(0)

    def write_body(_):
        w.tensors = [tensor._replace(axes=claimed) for tensor in (vague, other)]
        value = w.tensors[0]
        if w.chance(0.3):
            value = _cast(w, value, [Axis(axis.size, w.chance(0.3)) for axis in claimed])
        for step in steps:
            value = step(w, value)
        return scalars.extract(w, value, [turns] * value.rank)

    def keep_type(old):
        return scalars.convert(w, write_body(old), source.element)

    w.results.append(w.pick(_branch, _branch, _loop)(w, turns, w.scalar(source.element), keep_type))
    w.tensors = visible
    return source if w.chance(0.5) else other  # Some rewrites want the guarded use to be the only one.
