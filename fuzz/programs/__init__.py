"""A seeded generator of valid, well-defined programs, each aimed at some of the passes."""

import math
from typing import NamedTuple

from programs import (
    aliasing,
    awkward,
    buffers,
    control,
    effects,
    generics,
    graphs,
    idle,
    in_place,
    layouts,
    named,
    networks,
    preprocessing,
    raising,
    relayouts,
    scalars,
    softmax,
)
from programs.writer import Argument, Writer

_MOST_ELEMENTS = 400


class Program(NamedTuple):
    seed: int
    family: str
    text: str
    """`@main`, and any functions that it calls."""
    arguments: list[Argument]
    """With sizes for which it is defined."""


def _generic(w, source, **odds):
    """One result goes on. The others are returned, or read later, or left unused."""
    chosen, *others = w.shuffled(generics.generic(w, source, **odds))
    w.results += [result for result in others if w.chance(0.4)]
    return chosen


def _simple_generic(w, source):
    return _generic(w, source, input_counts=(0, 1), result_counts=(1,))


def _reduction(w, source):
    return _generic(w, source, reduce_odds=1)


def _start(w, ranks=(0, 1, 1, 2, 2, 2, 3, 3)):
    return _generic(w, None) if w.chance(0.1) else w.tensor(w.axes(w.pick(*ranks)), w.element())


def _chain(w, value, steps):
    for step in steps:
        if math.prod(value.shape) > _MOST_ELEMENTS or value.rank > 5:
            break
        if w.chance(0.07):
            w.results.append(value)
        value = step(w, value)
        if value not in w.tensors:
            w.tensors.append(value)
    w.results.append(value)
    if value.rank and w.chance(w.dynamic_odds / 2):
        w.results.append(w.dim(value, w.between(0, value.rank - 1)))


def _some(w, steps, least, most):
    return [w.pick(*steps) for _ in range(w.between(least, most))]


_GENERICS = [_generic, _generic, _generic, _simple_generic, _simple_generic, _reduction, generics.permuted_copy]
_RESHAPES = [layouts.collapse, layouts.expand]
_SLICES = [layouts.extract_slice, layouts.insert_slice, layouts.pad, layouts.cast]
_LAYOUTS = [*_RESHAPES, *_SLICES, *_RESHAPES, *_SLICES, layouts.concat, layouts.pack, layouts.repack]
_NAMED = [named.transpose, named.broadcast, named.copy, named.elementwise, named.reduce, named.matmul]
_OTHERS = [control.in_branch, control.in_loop, scalars.on_tensors, buffers.reading_memory]


def _fusion(w):
    is_oddest = (w.dynamic_odds, w.odd_map_odds, w.permute_odds) == (1, 0.3, 0)
    start = generics.first_windows(w) if is_oddest else _start(w)
    _chain(w, start, _some(w, [*_GENERICS * 8, buffers.reading_memory], 2, 4))


def _reshapes(w):
    steps = [*_some(w, _RESHAPES, 1, 2), *_some(w, [*_GENERICS, *_GENERICS, *_NAMED, *[layouts.pad] * 5], 1, 2)]
    _chain(w, _start(w, (1, 2, 2, 3, 3)), w.shuffled(steps))


def _collapse(w):
    w.permute_odds /= 3
    w.sizes = w.pick((1, 2), (1, 1, 2, 3), (2, 3), w.sizes)
    if w.chance(0.25):
        buffers.buffer_loops(w)
    else:
        steps = [*[_generic] * 5, _reduction, _reduction, named.copy, generics.order_sensitive_reduction]
        _chain(w, _start(w, (2, 3, 3, 4)), _some(w, steps, 1, 1))


def _layouts(w):
    start = preprocessing.padded_insert(w) if w.chance(0.1) else _start(w)
    _chain(w, start, _some(w, _LAYOUTS, 1, 4))


def _named(w):
    start = w.pick(_start, _start, _start, _start, named.convolution, named.spelled_out_contraction)(w)
    _chain(w, start, _some(w, [*_NAMED, *_NAMED, _simple_generic], 1, 3))


def _raising(w):
    _chain(w, w.pick(*raising.SHAPES, softmax.softmax, softmax.softmax)(w), _some(w, _GENERICS, 0, w.chance(0.1)))


def _preprocessing(w):
    _chain(w, w.pick(*preprocessing.SHAPES)(w), [])


def _mixed(w):
    _chain(w, _start(w), _some(w, [*_GENERICS, *_GENERICS, *_LAYOUTS, *_NAMED, *_OTHERS], 3, 5))


def _bodies(w):
    special = [*[effects.calling] * 3, effects.counting, effects.around_a_store]
    special += [awkward.nested_indices, awkward.complex_arithmetic]
    _chain(w, _start(w, (1, 1, 2)), [w.pick(*special), *_some(w, [*special, *_GENERICS, named.broadcast], 0, 2)])


def _idle(w):
    if w.chance(0.3):
        start = w.pick(idle.guarded_by_a_generic, idle.guarded_by_control_flow)(w)
        _chain(w, start, _some(w, _GENERICS, 0, 1))
        return
    steps = _some(w, [*_LAYOUTS, *_NAMED, *_NAMED, *[_lone_generic] * 4, scalars.on_tensors], 1, 2)
    before = _some(w, [_simple_generic, layouts.pad, *_LAYOUTS], 0, 1)
    if w.dynamic_odds == 1:  # No cast then hides the producer from a user that could hand it wrong sizes.
        producer, user = w.pick((_simple_generic, layouts.expand), (layouts.pad, layouts.cast))
        before, steps = [producer], [user]
    _chain(w, _start(w, (1, 2, 2, 3)), [*before, lambda w, source: idle.with_wrong_sizes(w, source, steps)])


def _networks(w):
    _chain(w, w.pick(*networks.SHAPES)(w), [])


def _tiles(w):
    w.sizes = w.pick((2, 4, 6), (3, 4, 5), (4, 5, 6), (1, 4, 7), w.sizes)
    if w.chance(0.1):
        buffers.buffer_loops(w)
        return
    start = w.pick(_start, _start, _start, named.convolution, named.spelled_out_contraction)(w)
    steps = [*_GENERICS, *_NAMED, *[named.matmul, named.elementwise] * 3, *_LAYOUTS[:6], layouts.pack, layouts.repack]
    _chain(w, start, _some(w, [*steps, named.softmax], 1, 4))


def _relayouts(w):
    w.results.append(w.pick(*relayouts.SHAPES)(w))


def _buffers(w):
    w.write_effect = None
    w.pick(in_place.updates, in_place.updates, aliasing.ownership, aliasing.views)(w)


def _graphs(w):
    if w.chance(0.25):
        _chain(w, w.pick(*graphs.SHAPES)(w), _some(w, graphs.STEPS[0], 0, 1))
    else:
        _chain(w, _start(w, (1, 2, 2, 2, 3, 3)), _some(w, w.pick(*graphs.STEPS), 2, 5))


def _lone_generic(w, source):
    return generics.generic(w, source, result_counts=(1,))[0]


_ROTATION = [_fusion, _reshapes, _collapse, _raising, _fusion, _preprocessing, _layouts, _raising, _named, _mixed]
_ROTATION += [_bodies, _idle, _bodies, _idle, _networks, _tiles, _buffers, _relayouts, _graphs]
_EFFECT_ODDS = 0.1
"""Of a program, in any family, whose bodies count how often they run."""


def family_of(seed):
    return _ROTATION[seed % len(_ROTATION)].__name__.lstrip("_")


def generate(seed):
    w = Writer(seed)
    if w.chance(_EFFECT_ODDS):
        w.write_effect = effects.sometimes_count
    _ROTATION[seed % len(_ROTATION)](w)
    effects.return_counter(w)
    return Program(seed, family_of(seed), w.text(), w.arguments)
