"""A random `linalg.generic` that reads a given tensor."""

import math

from programs import scalars
from programs.writer import Axis, Tensor

_MOST_LOOPS, _MOST_ITERATIONS = 5, 150


class Nest:
    """The loops of one generic, and the operands chosen so far."""

    def __init__(self, w):
        self.w = w
        self.loops = []
        self.inputs, self.input_maps = [], []
        self.inits, self.init_maps = [], []

    def add_loop(self, axis):
        self.loops.append(axis)
        return len(self.loops) - 1

    def has_room(self):
        iterations = math.prod(max(loop.size, 1) for loop in self.loops)
        return len(self.loops) < _MOST_LOOPS and iterations * max(self.w.sizes) <= _MOST_ITERATIONS

    def loops_to_read(self, source):
        """Make the loops that read this tensor, in any order, and give a function that spells each subscript."""
        w = self.w
        recipes = [self._subscript_for(axis) for axis in source.axes]
        while w.chance(0.2) and self.has_room():
            self.add_loop(w.axis())
        order = list(range(len(self.loops)))
        if w.chance(w.permute_odds):
            order = w.shuffled(order)
        elif len(order) > source.rank and w.chance(0.5):
            order.insert(w.between(0, source.rank), order.pop())
        self.loops = [self.loops[loop] for loop in order]
        names = [f"d{order.index(loop)}" for loop in range(len(order))]
        self.read(
            source, [order.index(recipe) if isinstance(recipe, int) else recipe.format(*names) for recipe in recipes]
        )

    def _subscript_for(self, axis):
        """A loop, or a format string over the loops' names."""
        w, size = self.w, axis.size
        if axis == (1, False) and w.chance(0.3):
            return "0"
        if not size or not w.chance(w.odd_map_odds):
            return self.add_loop(self._loosely(axis))
        twins = [loop for loop, other in enumerate(self.loops) if other.size == size]
        if twins and w.chance(0.5):
            return w.pick(*twins)
        kind, part = w.pick("constant", "strided", "shifted", "reversed", "window", "repeated"), w.between(1, size)
        if kind == "constant":
            return str(w.pick(0, size - 1))
        count, recipe = {
            "strided": ((size + 1) // 2, "{} * 2"),
            "shifted": (part, f"{{}} + {w.between(1, size - part)}" if part < size else "{}"),
            "reversed": (size, f"{size - 1} - {{}}"),
            "window": (part, "{}"),
            "repeated": (size * 2, "{} floordiv 2") if size < 3 else (size, "{}"),
        }[kind]
        recipe = recipe.format(f"{{{self.add_loop(w.axis(count))}}}")
        return f"{recipe} + {{{self.add_loop(w.axis(size - part + 1))}}}" if kind == "window" else recipe

    def _loosely(self, axis):
        """The same size, which one operand may know statically and another not."""
        return self.w.axis(axis.size) if self.w.chance(0.1) else axis

    def read(self, value, map):
        position = self.w.between(0, len(self.inputs))
        self.inputs.insert(position, value)
        self.input_maps.insert(position, map)

    def view(self, loops, *, for_writing=False):
        """Subscripts over these loops, and axes that they fit. For writing, distinct points get distinct elements."""
        w, pairs = self.w, []
        for loop in w.shuffled(loops) if w.chance(w.permute_odds) else loops:
            size = self.loops[loop].size
            if self.loops[loop] == (1, False) and w.chance(0.3):
                pairs.append(("0", Axis(1)))
            elif size and w.chance(w.odd_map_odds):
                pairs += w.pick(
                    [(loop, self.loops[loop])] * 2,
                    [(f"d{loop} * 2", w.axis(size * 2 - w.pick(0, 1)))],
                    [(f"d{loop} + 1", w.axis(size + 1))],
                    [(f"{size - 1} - d{loop}", self.loops[loop])],
                    [(loop, self.loops[loop]), (w.pick("0", "1"), w.axis(2))],
                    [("0", w.axis(1)), (loop, self.loops[loop])],
                )
            elif size and not for_writing and w.chance(0.08):
                pairs.append(("0", w.pick(Axis(1), Axis(1), Axis(2), self.loops[loop])))
            else:
                pairs.append((loop, self._loosely(self.loops[loop])))
        if len(pairs) > 1 and w.chance(w.odd_map_odds):
            pairs[:2] = self._linearized(*pairs[:2])
        return [subscript for subscript, _ in pairs], [axis for _, axis in pairs]

    def _linearized(self, outer, inner):
        if not all(isinstance(subscript, int) and axis.size for subscript, axis in (outer, inner)):
            return [outer, inner]
        stride = inner[1].size + self.w.pick(0, 0, 1)
        return [(f"d{outer[0]} * {stride} + d{inner[0]}", self.w.axis(outer[1].size * stride))]

    def add_input(self):
        w, everywhere = self.w, range(len(self.loops))
        if w.chance(0.08):
            self.read(w.scalar(w.element()), [])
        elif w.chance(0.1) and self.inputs:
            self.read(*w.pick(*zip(self.inputs, self.input_maps, strict=True)))
        elif w.chance(0.5) and (known := self._known_input()):
            self.read(*known)
        else:
            map, axes = self.view([loop for loop in everywhere if w.chance(0.8)])
            self.read(w.tensor(axes, w.element()), map)

    def _known_input(self):
        """A recent tensor whose axes these loops fit, which so gets several uses."""
        w = self.w
        for tensor in w.shuffled(w.tensors[-4:]):
            free, map = list(range(len(self.loops))), []
            for size in tensor.shape:
                if fitting := [loop for loop in free if self.loops[loop].size == size]:
                    map.append(w.pick(*fitting) if w.chance(w.permute_odds) else fitting[0])
                    free.remove(map[-1])
            if len(map) == tensor.rank:
                return tensor, map
        return None

    def add_init(self, reductions):
        """Gives how the body is to treat it: "write", "update", "reduce", or "scatter" where parallel points meet."""
        w = self.w
        loops = [loop for loop in range(len(self.loops)) if loop not in reductions]
        mode = "update" if w.chance(0.15) else "write"
        if reductions:
            mode = "reduce" if w.chance(0.85) else "write"
        if loops and w.chance(w.odd_map_odds / 2):
            left_out = loops.pop(w.between(0, len(loops) - 1))
            mode = "scatter" if self.loops[left_out].size > 1 else mode
        map, axes = self.view(loops, for_writing=True)
        is_overwritten = mode == "write" and len(map) == len(self.loops) and set(map) == set(range(len(self.loops)))
        self.inits.append((w.destination if is_overwritten else w.tensor)(axes, w.element()))
        self.init_maps.append(map)
        return mode

    def size_every_loop(self):
        """A loop takes its size from an axis that it indexes alone."""
        named = {subscript for map in self.input_maps + self.init_maps for subscript in map}
        if missing := [loop for loop in range(len(self.loops)) if loop not in named]:
            self.read(self.w.tensor([self.loops[loop] for loop in missing], self.w.element()), missing)

    def terms(self, elements):
        """What the body computes from: most of the inputs, and perhaps indices and a gather."""
        w = self.w
        terms = [element for element in elements if w.chance(0.92)]
        if not self.loops or not w.chance(0.25):
            return terms
        for loop in w.shuffled(range(len(self.loops)))[: w.between(1, 3)]:
            terms.append(scalars.loop_index(w, loop))
        position = terms[-1]
        if w.chance(0.1):
            scalars.assert_in_range(w, position, self.loops[loop].size)
        tables = [tensor for tensor in w.tensors[-3:] if tensor.kind == "tensor" and 0 not in tensor.shape]
        if tables and w.chance(0.2):
            terms.append(scalars.gathered(w, w.pick(*tables), position))
        return terms


def generic(
    w, source: Tensor | None, *, reduce_odds=0.2, input_counts=(0, 0, 1, 1, 2), result_counts=(1, 1, 1, 1, 2, 3)
):
    nest = Nest(w)
    if source:
        nest.loops_to_read(source)
    else:
        nest.loops = w.axes(w.between(1, 3))
    for _ in range(w.pick(*input_counts)):
        nest.add_input()
    reductions = [loop for loop in range(len(nest.loops)) if w.chance(0.55)] if w.chance(reduce_odds) else []
    modes = [nest.add_init(reductions) for _ in range(w.pick(*result_counts))]
    nest.size_every_loop()

    def compute(*arguments):
        count = len(nest.inputs)
        terms, yielded = nest.terms(arguments[:count]), []
        if terms and w.kind == "tensor" and terms[0].element != "index" and w.chance(0.02):
            terms[0] = scalars.through_inner_generic(w, terms[0])
        for mode, old in zip(modes, arguments[count:], strict=True):
            mine = [term for term in terms if len(modes) == 1 or w.chance(0.7)]
            value = scalars.combine(w, [*mine, old] if mode == "update" else mine, old.element)
            if mode in ("reduce", "scatter"):
                value = scalars.accumulate(w, old, value, in_any_order=mode == "scatter")
            yielded.append(value)
        return yielded

    maps = nest.input_maps + nest.init_maps
    results = w.generic(nest.inputs, nest.inits, maps, compute, reductions=reductions, loop_count=len(nest.loops))
    w.tensors += results
    return results


def order_sensitive_reduction(w, source):
    """Folds all elements into one integer, in an order of axes that shows. A loop of size 1 may be parallel."""

    def compute(element, total):
        return [scalars.ordered_step(w, total, scalars.convert(w, element, "i32"))]

    read = w.shuffled(range(source.rank))
    reductions = [loop for loop, axis in zip(read, source.axes, strict=True) if axis != (1, False) or w.chance(0.4)]
    return w.generic([source], [w.tensor([], "i32")], [read, []], compute, reductions=reductions)[0]


def first_windows(w):
    """out[i] = f(x[i + 0]), through a generic over all the windows of x: x is longer than the loop that is left."""
    count, length = w.axis(2), w.axis(w.between(2, 3))
    source = w.argument([w.axis(count.size + length.size - 1)], w.element())
    dest = w.destination([count, length], source.element)
    (windows,) = w.generic([source], [dest], [["d0 + d1"], [0, 1]], lambda x, _: [scalars.unary(w, x)])
    return copy(w, windows, [0, "0"], [0])


def copy(w, source, read, written, axes=None):
    """A generic that only moves elements. By default its result is as large as `written` needs."""
    axes = [source.axes[read.index(loop)] for loop in written] if axes is None else axes
    return w.generic([source], [w.destination(axes, source.element)], [read, written], lambda x, _: [x])[0]


def permuted_copy(w, source):
    loops = list(range(source.rank))
    return copy(w, source, *w.shuffled([w.pick(loops, loops, w.shuffled(loops)), w.shuffled(loops)]))
