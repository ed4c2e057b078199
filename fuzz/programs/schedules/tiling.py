"""Schedules that tile, split and fuse."""

from programs.schedules.draft import HANDLE
from pyopt.dialects import linalg
from pyopt.ir.effects import is_effect_free
from pyopt.transforms.tiling.interface import tileable


def _is_tileable(op):
    """Tiles visit parallel loops in another order, which a body with effects could tell."""
    tiles = tileable(op)
    return tiles and tiles.iterators and all(is_effect_free(inner) for inner in op.walk()[1:])


def _is_structured(op):
    return isinstance(op, linalg.Structured) and _is_tileable(op)


def _is_reduction(op):
    return _is_structured(op) and not op.is_all_parallel


def _is_consumer(op):
    return op.results and _is_tileable(op)


def _sizes(d, op, kinds=(linalg.PARALLEL, linalg.REDUCTION)):
    return [d.pick(0, 1, 2, 2, 3, 4, 5) if kind in kinds else 0 for kind in tileable(op).iterators]


def _loop_count(sizes):
    return len(sizes) - sizes.count(0)


def _order(d, sizes):
    return d.rng.sample(range(len(sizes)), len(sizes)) if d.chance(0.4) else list(range(len(sizes)))


def _tidy(d):
    if d.chance(0.3):
        d.patterns("canonicalization", *["scf.for_loop_canonicalization"] * d.chance(0.5))


def _tile_using_for(d, handle, op):
    sizes = _sizes(d, op)
    text = f"structured.tile_using_for {handle} tile_sizes {sizes} interchange = {_order(d, sizes)}"
    return d.step(text, 1 + _loop_count(sizes))


def _tile_using_forall(d, handle, op):
    sizes = _sizes(d, op, [linalg.PARALLEL])
    if not _loop_count(sizes):
        return [handle]
    return d.step(f"structured.tile_using_forall {handle} {d.pick('tile_sizes', 'num_threads')} {sizes}", 2)


def tile(d):
    if op := d.choose(_is_tileable):
        handle = d.handle(op)
        for _ in range(d.pick(1, 1, 2)):
            handle, *_ = d.pick(_tile_using_for, _tile_using_for, _tile_using_forall)(d, handle, op)
        _tidy(d)


def scalarize(d):
    if op := d.choose(_is_structured):
        d.step(f"structured.scalarize {d.handle(op)}", 1)


def fuse(d):
    if op := d.choose(_is_consumer):
        in_parallel = d.chance(0.3)
        sizes = _sizes(d, op, [linalg.PARALLEL]) if in_parallel else _sizes(d, op)
        flags = ", ".join([*["use_forall"] * in_parallel, *["apply_cleanup"] * d.chance(0.5)])
        text = f"structured.fuse {d.handle(op)} tile_sizes {sizes} interchange {_order(d, sizes)} {{{flags}}}"
        if _loop_count(sizes):
            d.step(text, 2 if in_parallel else 1 + _loop_count(sizes))
            _tidy(d)


def fuse_into_containing(d):
    if not (op := d.choose(_is_consumer)):
        return
    _, *loops = d.pick(_tile_using_for, _tile_using_forall, _tile_using_forall)(d, d.handle(op), op)
    pending, seen = [op], {op}
    while loops and pending:
        for producer in [value.producer for value in pending.pop(0).operands]:
            if producer and producer not in seen and producer.operands and d.chance(0.8):
                seen.add(producer)
                pending.append(producer)
                _, loops[0] = d.step(f"structured.fuse_into_containing_op {d.handle(producer)} into {loops[0]}", 2, 2)
    _tidy(d)


def fuse_greedily(d):
    if op := d.choose(_is_consumer):
        _tile_using_for(d, d.handle(op), op)
        d.step('apply_registered_pass "test-linalg-greedy-fusion" to %function', 1)


def split(d):
    if not (op := d.choose(_is_structured)):
        return
    handle, loop = d.handle(op), f"dimension = {d.rng.randrange(op.loop_count)}"
    if d.chance(0.6):
        d.line(f"transform.structured.split {handle} after {d.pick(1, 2, 3)} {{{loop}}} : {HANDLE}", 1)
        return
    kind, target = d.pick(HANDLE, "!transform.param<i64>"), f"target_size = {d.pick(2, 3, 5)}"
    name, count = ("continuous_tile_sizes", 2) if d.chance(0.5) else ("multitile_sizes", 3)
    *_, points = d.line(f"transform.structured.{name} {handle} {{{loop}, {target}}} : ({HANDLE}) -> {kind}", count)
    d.line(f"transform.structured.split {handle} after {points} {{{loop}, multiway}} : {HANDLE}, {kind}", 1)


def tile_reduction(d):
    if op := d.choose(_is_reduction):
        sizes = _sizes(d, op, [linalg.REDUCTION])
        name, clause = d.pick(("for", "tile_sizes"), ("forall", "tile_sizes"), ("forall", "num_threads"))
        d.step(f"structured.tile_reduction_using_{name} {d.handle(op)} by {clause} = {sizes}", 2 + 2 * len(op.inits))
        _tidy(d)


def split_reduction(d):
    if op := d.choose(_is_reduction):
        axis = d.rng.randint(0, op.inits[0].type.rank)
        flags = d.pick("", "", ", inner_parallel", ", use_scaling_algorithm", ", use_alloc")
        options = f"split_factor = {d.pick(2, 2, 3)}, insert_split_dimension = {axis}{flags}"
        d.step(f"structured.split_reduction {d.handle(op)} {{{options}}}", 4)


def bubble_slices(d):
    d.patterns("tensor.bubble_up_extract_slice")


_KINDS = (
    tile,
    scalarize,
    fuse,
    fuse_into_containing,
    fuse_greedily,
    split,
    tile_reduction,
    split_reduction,
    bubble_slices,
)
KINDS = {kind.__name__: kind for kind in _KINDS}
