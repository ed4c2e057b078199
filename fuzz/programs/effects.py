"""Bodies with effects. They all work on one global counter, which the program returns."""

from programs import scalars
from programs.writer import Axis, Scalar, commas, typed

_COUNTER = """memref.global "private" @counter : memref<i32> = dense<0>
func.func private @peek() -> i32 {
  %cell = memref.get_global @counter : memref<i32>
  %count = memref.load %cell[] : memref<i32>
  return %count : i32
}
func.func private @next() -> i32 {
  %cell = memref.get_global @counter : memref<i32>
  %count = memref.load %cell[] : memref<i32>
  %one = arith.constant 1 : i32
  %more = arith.addi %count, %one : i32
  memref.store %more, %cell[] : memref<i32>
  return %count : i32
}
"""


def _need_counter(w):
    if _COUNTER not in w.helpers:
        w.helpers.append(_COUNTER)


def _cell(w):
    _need_counter(w)
    with w.outside():
        return w.scalar_op("memref.get_global @counter : memref<i32>", "memref<i32>")


def _load(w, cell=None):
    return w.scalar_op(f"memref.load {cell or _cell(w)}[] : memref<i32>", "i32")


def _call(w, name):
    _need_counter(w)
    return w.scalar_op(f"func.call @{name}() : () -> i32", "i32")


def count(w):
    """Adds one to the counter, which then shows how often this ran, in whatever order."""
    if w.chance(0.5):
        _call(w, "next")
    else:
        cell = _cell(w)
        w.line(f"memref.store {scalars.apply(w, 'addi', _load(w, cell), w.constant('i32', 1))}, {cell}[] : memref<i32>")


def sometimes_count(w):
    if w.chance(0.4):
        count(w)


def return_counter(w):
    if _COUNTER in w.helpers:
        w.results.append(_load(w))


def _elementwise(w, source, compute):
    loops = list(range(source.rank))
    return w.generic([source], [w.destination(source.axes, source.element)], [loops, loops], compute)[0]


def calling(w, source):
    """A generic whose elements depend on the counter, through a call that reads it or also advances it."""
    name = w.pick("peek", "next")
    return _elementwise(w, source, lambda x, _: [scalars.combine(w, [x, _call(w, name)], source.element)])


def counting(w, source):
    def compute(x, _):
        count(w)
        return [scalars.unary(w, x)]

    return _elementwise(w, source, compute)


def _load_in_region(w, source, cell):
    """The text and the axes of a pad or a generate whose region loads from the cell."""
    positions = commas(f"{Scalar(w.fresh(), 'index')}: index" for _ in source.axes)
    with w.region() as lines:
        w.line(f"tensor.yield {typed([scalars.convert(w, _load(w, cell), source.element)])}")
    region = "\n  ".join([f"{{\n^bb0({positions}):", *lines]) + "\n}"
    if w.chance(0.3):
        result = w.new(map(Axis, source.shape), source.element)
        return f"tensor.generate {region} : {result.type}", result.axes
    result = w.new([axis._replace(size=axis.size + 1) for axis in source.axes], source.element)
    edges = f"low{[0] * source.rank} high{[1] * source.rank}"
    return f"tensor.pad {source} {edges} {region} : {source.type} to {result.type}", result.axes


def around_a_store(w, source):
    """The same op twice, with a store between them that its region sees."""
    if not source.rank:
        return source
    text, axes = _load_in_region(w, source, _cell(w))
    w.results.append(w.define(w.new(axes, source.element), text))
    count(w)
    return w.define(w.new(axes, source.element), text)
