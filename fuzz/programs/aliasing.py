"""Programs on memrefs: buffers that pass through branches, loops and calls, and elements reached through views."""

import math

from programs import scalars
from programs.writer import Axis, commas, typed

_MAKER = """func.func private @copy_of(%source: {0}) -> {0} {{
  %copy = memref.alloc() : {0}
  memref.copy %source, %copy : {0} to {0}
  return %copy : {0}
}}
"""


def _any(w):
    return w.pick(*w.tensors, *w.tensors[-2:])


def _like(w):
    return w.new(w.tensors[0].axes, w.tensors[0].element)


def _allocate(w):
    source, result = _any(w), _like(w)
    w.define(
        result, f"memref.{w.pick('alloc', 'alloc', 'alloc', 'alloca' if w.depth == 1 else 'alloc')}() : {result.type}"
    )
    w.line(f"memref.copy {source}, {result} : {source.type} to {result.type}")
    return [result]


def _call(w):
    result = _like(w)
    if (helper := _MAKER.format(result.type)) not in w.helpers:
        w.helpers.append(helper)
    return [w.define(result, f"func.call @copy_of({_any(w)}) : ({result.type}) -> {result.type}")]


def _update(w):
    w.generic([_any(w)], [_any(w)], [[0], [0]], lambda x, y: [scalars.binary(w, x, y)])
    return []


def _select(w):
    result = _like(w)
    return [w.define(result, f"arith.select {w.scalar('i1')}, {_any(w)}, {_any(w)} : {result.type}")]


def _cast_and_back(w):
    source = _any(w)
    loose = w.pick(f"memref<?x{source.element}>", f"memref<*x{source.element}>")
    vague = w.scalar_op(f"memref.cast {source} : {source.type} to {loose}", loose)
    return [w.define(_like(w), f"memref.cast {vague} : {loose} to {source.type}")]


def _arm(w, count, arguments=()):
    """Writes some steps, and gives so many of the buffers that are then in sight."""
    visible, w.tensors = w.tensors, [*w.tensors, *arguments]
    _steps(w, w.between(0, 3))
    chosen, w.tensors = [_any(w) for _ in range(count)], visible
    return typed(chosen)


def _region(w, count, arguments=()):
    with w.region() as lines:
        w.line(f"scf.yield {_arm(w, count, arguments)}")
    return "{\n  " + "\n".join(lines).replace("\n", "\n  ") + "\n}"


def _branch(w):
    results = [_like(w) for _ in range(w.between(1, 2))]
    arms = [_region(w, len(results)) for _ in range(2)]
    types = commas(result.type for result in results)
    w.line(f"{commas(results)} = scf.if {w.scalar('i1')} -> ({types}) {arms[0]} else {arms[1]}")
    return results


def _loop(w):
    results = [_like(w) for _ in range(w.between(1, 2))]
    carried = [_like(w) for _ in results]
    bounds = f"{w.constant('index', 0)} to {w.argument_holding(w.between(0, 3))} step {w.constant('index', 1)}"
    starts = commas(f"{argument} = {_any(w)}" for argument in carried)
    head = f"scf.for {w.fresh()} = {bounds} iter_args({starts}) -> ({commas(result.type for result in results)})"
    w.line(f"{commas(results)} = {head} {_region(w, len(results), carried)}")
    return results


def _diamond(w):
    left, right, join = (f"^{w.fresh()[1:]}" for _ in range(3))
    passed, result = _like(w), _like(w)
    w.line(f"cf.cond_br {w.scalar('i1')}, {left}({typed([_any(w)])}), {right}")
    for label, arguments in (f"{left}({passed}: {passed.type})", [passed]), (right, []):
        w.line(f"{label}:")
        w.line(f"cf.br {join}({_arm(w, 1, arguments)})")
    w.line(f"{join}({result}: {result.type}):")
    return [result]


def _steps(w, count):
    for _ in range(count):
        nesting = [_branch, _loop, *[_diamond] * (w.depth == 1 and len(w.tensors) < 5)] if w.depth < 3 else []
        w.tensors += w.pick(
            _allocate, _allocate, _allocate, _call, _update, _update, _select, _cast_and_back, *nesting
        )(w)


def ownership(w):
    w.kind = "memref"
    w.argument([Axis(3)], w.usual_element)
    _steps(w, w.between(2, 6))
    result = _any(w)
    w.generic([result], [w.tensors[0]], [[0], [0]], lambda x, y: [scalars.binary(w, x, y)])
    if w.chance(0.5) and "alloca" not in w.text():
        w.results += [result, _any(w)][: w.between(1, 2)]


def _laid_out(w, source, shape, strides):
    """A memref at an offset that is known only at run time."""
    view = w.new(map(Axis, shape), source.element)._replace(layout=f", strided<{strides}, offset: ?>")
    return view, strides


def _subview(w, source, strides):
    steps = [w.pick(1, 1, 2) for _ in strides]
    sizes = [w.between(1, -(-size // step)) for size, step in zip(source.shape, steps, strict=True)]
    rooms = [whole - (size - 1) * step for whole, size, step in zip(source.shape, sizes, steps, strict=True)]
    offsets = commas(w.argument_holding(w.between(0, room - 1)) for room in rooms)
    kept = [axis for axis, size in enumerate(sizes) if size > 1 or axis == 0 or w.chance(0.5)]
    view, moved = _laid_out(w, source, [sizes[at] for at in kept], [strides[at] * steps[at] for at in kept])
    return w.define(view, f"memref.subview {source}[{offsets}] {sizes} {steps} : {source.type} to {view.type}"), moved


def _expand(w, source, strides):
    groups, shape, moved = [], [], []
    for size, stride in zip(source.shape, strides, strict=True):
        inner = w.pick(*[part for part in range(1, size + 1) if size % part == 0])
        parts = [(size // inner, stride * inner), (inner, stride)] if w.chance(0.5) else [(size, stride)]
        groups.append(list(range(len(shape), len(shape) + len(parts))))
        shape += [part for part, _ in parts]
        moved += [step for _, step in parts]
    if len(shape) == source.rank:
        return source, strides
    view, _ = _laid_out(w, source, shape, moved)
    text = f"memref.expand_shape {source} {groups} output_shape {shape} : {source.type} into {view.type}"
    return w.define(view, text), moved


def _collapse(w, source, strides):
    groups = [[0]]
    for axis, size in list(enumerate(source.shape))[1:]:
        is_contiguous = strides[axis - 1] == strides[axis] * size and 1 not in source.shape[axis - 1 : axis + 1]
        groups[-1:] = [[*groups[-1], axis]] if is_contiguous else [groups[-1], [axis]]
    if len(groups) == source.rank:
        return source, strides
    shape = [math.prod(source.shape[axis] for axis in group) for group in groups]
    view, moved = _laid_out(w, source, shape, [strides[group[-1]] for group in groups])
    return w.define(view, f"memref.collapse_shape {source} {groups} : {source.type} into {view.type}"), moved


def _subscript(w, counter, size):
    """Always within the size."""
    term = f"{counter} * {w.pick(1, 2, -1, -3)} + {w.between(-4, 4)}"
    return w.pick(counter, counter, f"(({term}) {w.pick('floordiv', 'ceildiv')} {w.between(1, 3)}) mod {size}")


def _sweep(w, view):
    """Affine loops that combine each element of the view with another."""
    counters = [w.fresh() for _ in view.shape]
    for counter, size in zip(counters, view.shape, strict=True):
        w.line(f"affine.for {counter} = 0 to {size} step {w.pick(1, 1, 2)} {{")
    subscripts = commas(_subscript(w, *pair) for pair in zip(counters, view.shape, strict=True))
    other = w.scalar_op(f"affine.load {view}[{subscripts}] : {view.type}", view.element)
    own = w.scalar_op(f"memref.load {view}[{commas(counters)}] : {view.type}", view.element)
    w.line(f"memref.store {scalars.binary(w, own, other)}, {view}[{commas(counters)}] : {view.type}")
    w.line("}" * view.rank)


def views(w):
    w.kind = "memref"
    view = w.argument([Axis(w.pick(2, 4, 6)) for _ in range(w.between(1, 3))], w.usual_element)
    strides = [math.prod(view.shape[axis + 1 :]) for axis in range(view.rank)]
    loose, _ = _laid_out(w, view, view.shape, strides)
    view = w.define(loose, f"memref.cast {view} : {view.type} to {loose.type}")
    for _ in range(w.between(1, 3)):
        view, strides = w.pick(_subview, _expand, _collapse)(w, view, strides)
    _sweep(w, view)
