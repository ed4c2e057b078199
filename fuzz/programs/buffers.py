"""Memrefs: their axes merge only where they are contiguous, and their contents change."""

import math

from programs import generics, named, scalars
from programs.writer import Axis


def _window_of_larger(w, axes, element):
    """A subview with these axes, of an argument that is longer on some."""
    whole = w.argument([Axis(axis.size + w.pick(0, 0, 1)) for axis in axes], element)
    w.tensors.remove(whole)
    strides = [math.prod(whole.shape[axis + 1 :]) for axis in range(whole.rank)]
    result = w.new(axes, element)._replace(layout=f", strided<{strides}>")
    window = f"{[0] * whole.rank} {w.mixed(axes)} {[1] * whole.rank}"
    return w.define(result, f"memref.subview {whole}{window} : {whole.type} to {result.type}")


def reading_memory(w, source):
    """A generic whose body loads from a memref, which is overwritten straight afterwards."""
    w.kind = "memref"
    cell = w.argument([], source.element)
    w.kind = "tensor"
    w.tensors.remove(cell)

    def compute(element, _):
        return [scalars.binary(w, element, w.scalar_op(f"memref.load {cell}[] : {cell.type}", cell.element))]

    loops = list(range(source.rank))
    (result,) = w.generic([source], [w.destination(source.axes, source.element)], [loops, loops], compute)
    w.line(f"memref.store {w.scalar(cell.element)}, {cell}[] : {cell.type}")
    return result


def buffer_loops(w):
    w.kind = "memref"
    axes, element = w.axes(w.between(2, 4)), w.element()
    is_view = w.chance(0.5) and all(axis.size for axis in axes)
    source = _window_of_larger(w, axes, element) if is_view else w.argument(axes, element)
    for _ in range(w.between(1, 2)):
        source = named.copy(w, source) if w.chance(0.4) else generics.generic(w, source)[0]
