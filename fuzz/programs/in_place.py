"""Tensors that are updated while their old values are still needed, in straight lines, branches and loops."""

from programs import scalars
from programs.writer import Axis, commas, typed


def _alike(w, like):
    return [tensor for tensor in w.tensors if (tensor.axes, tensor.element) == (like.axes, like.element)]


def _any_like(w, like):
    return w.pick(*_alike(w, like))


def _update(w, like):
    """Combines some tensors into one that may be among them, and that may be read again later."""
    inputs = [_any_like(w, like) for _ in range(w.between(1, 2))]
    loops = list(range(like.rank))
    is_square = like.rank == 2 and like.axes[0] == like.axes[1]
    maps = [loops[::-1] if is_square and w.chance(0.3) else loops for _ in inputs]
    is_new = w.chance(0.25)

    def compute(*elements):
        return [scalars.combine(w, list(elements[:-1] if is_new or w.chance(0.5) else elements), like.element)]

    init = w.empty(like.axes, like.element) if is_new else _any_like(w, like)
    return w.generic(inputs, [init], [*maps, loops], compute)


def _refill(w, like):
    value, dest, result = w.scalar(like.element), _any_like(w, like), w.new(like.axes, like.element)
    return [w.define(result, f"linalg.fill ins({typed([value])}) outs({typed([dest])}) -> {result.type}")]


def _move_element(w, like):
    def position():
        return commas(w.constant("index", w.between(0, size - 1)) for size in like.shape)

    element = w.scalar_op(f"tensor.extract {_any_like(w, like)}[{position()}] : {like.type}", like.element)
    text = f"tensor.insert {element} into {_any_like(w, like)}[{position()}] : {like.type}"
    return [w.define(w.new(like.axes, like.element), text)]


def _move_slice(w, like):
    """Often back to where it came from, which needs no copy."""
    axes = [Axis(w.between(1, size)) for size in like.shape]

    def window():
        offsets = [w.between(0, whole - part.size) for whole, part in zip(like.shape, axes, strict=True)]
        return f"{offsets} {w.mixed(axes)} {[1] * like.rank}"

    source, taken, part = _any_like(w, like), window(), w.new(axes, like.element)
    w.tensors.append(w.define(part, f"tensor.extract_slice {source}{taken} : {like.type} to {part.type}"))
    for _ in range(w.between(0, 2)):
        w.tensors += w.pick(_update, _update, _refill)(w, part)
    dest, put = (source, taken) if w.chance(0.5) else (_any_like(w, like), window())
    text = f"tensor.insert_slice {_any_like(w, part)} into {dest}{put} : {part.type} into {like.type}"
    return [w.define(w.new(like.axes, like.element), text)]


def _select(w, like):
    text = f"arith.select {w.scalar('i1')}, {_any_like(w, like)}, {_any_like(w, like)} : {like.type}"
    return [w.define(w.new(like.axes, like.element), text)]


def _block(w, like, count, arguments=(), leading=list):
    """Some steps, and a yield of so many tensors. Nothing outside may read them."""
    visible, w.tensors = w.tensors, [*w.tensors, *arguments, *arguments]
    with w.region() as lines:
        _steps(w, like, w.between(0, 2))
        recent = _alike(w, like)[-count - 1 :]
        w.line(f"scf.yield {typed([*leading(), *[w.pick(*recent) for _ in range(count)]])}")
    w.tensors = visible
    return "\n  ".join(lines).replace("\n", "\n  ")


def _new_results(w, like):
    return [w.new(like.axes, like.element) for _ in range(w.between(1, 2))]


def _branch(w, like):
    results = _new_results(w, like)
    arms = [_block(w, like, len(results)) for _ in range(2)]
    types = commas(result.type for result in results)
    w.line(f"{commas(results)} = scf.if {w.scalar('i1')} -> ({types}) {{\n  {arms[0]}\n}} else {{\n  {arms[1]}\n}}")
    return results


def _loop(w, like):
    results = _new_results(w, like)
    carried = [w.new(like.axes, like.element) for _ in results]
    bounds = f"{w.constant('index', 0)} to {w.index(w.between(0, 3))} step {w.constant('index', 1)}"
    starts = commas(f"{argument} = {_any_like(w, like)}" for argument in carried)
    head = f"scf.for {w.fresh()} = {bounds} iter_args({starts}) -> ({commas(result.type for result in results)})"
    w.line(f"{commas(results)} = {head} {{\n  {_block(w, like, len(results), carried)}\n}}")
    return results


def _while_loop(w, like):
    result, before, after = (w.new(like.axes, like.element) for _ in range(3))
    count, tested, seen = w.fresh(), w.fresh(), w.fresh()
    zero, one, limit = (w.constant("index", number) for number in (0, 1, w.between(0, 3)))
    types = f"index, {like.type}"
    head = f"scf.while ({tested} = {zero}, {before} = {_any_like(w, like)}) : ({types}) -> ({types})"
    test = f"{(more := w.fresh())} = arith.cmpi slt, {tested}, {limit} : index"
    body = _block(w, like, 1, [after], lambda: [w.scalar_op(f"arith.addi {seen}, {one} : index", "index")])
    w.line(
        f"{count}, {result} = {head} {{\n  {test}\n  scf.condition({more}) {tested}, {before} : {types}\n"
        f"}} do {{\n^bb0({seen}: index, {after}: {like.type}):\n  {body}\n}}"
    )
    return [result]


def _steps(w, like, count):
    plain = [_update, _update, _update, _refill, _move_element, _move_slice, _move_slice, _select]
    for _ in range(count):
        nesting = [_branch, _branch, _loop, _loop, _while_loop] if w.depth < 3 else []
        w.tensors += w.pick(*plain, *nesting)(w, like)


def updates(w):
    like = w.argument([w.axis(w.pick(2, 3)) for _ in range(w.between(1, 2))], w.usual_element)
    for _ in range(w.between(0, 2)):
        w.tensors += [w.tensor(like.axes, like.element)]
    _steps(w, like, w.between(2, 5))
    w.results += [_alike(w, like)[-1], *[_any_like(w, like) for _ in range(w.between(0, 2))]]
