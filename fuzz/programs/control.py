"""Puts a consumer into another block than its producer."""

from programs import generics, scalars
from programs.writer import typed


def _nested_consumer(w, source):
    """The result of a generic, and its lines. Nothing outside them may read it."""
    visible = list(w.tensors)
    with w.region() as lines:
        (result,) = generics.generic(w, source, result_counts=(1,))
    w.tensors = visible
    return result, lines


def _block(lines, result):
    return "\n  ".join(["{", *lines, f"scf.yield {typed([result])}"]) + "\n}"


def in_branch(w, source):
    result, lines = _nested_consumer(w, source)
    arms = _block(lines, result), _block([], w.tensor(result.axes, result.element))
    text = f"scf.if {w.scalar('i1')} -> {result.type} {arms[0]} else {arms[1]}"
    return w.define(w.new(result.axes, result.element), text)


def in_loop(w, source):
    result, lines = _nested_consumer(w, source)
    total = w.new(result.axes, result.element)
    with w.region() as update:
        updated = scalars.on_tensors(w, total, result)
    bounds = f"{w.constant('index', 0)} to {w.index(w.between(0, 2))} step {w.constant('index', 1)}"
    head = f"scf.for {w.fresh()} = {bounds} iter_args({total} = {w.tensor(result.axes, result.element)})"
    return w.define(w.new(result.axes, result.element), f"{head} -> {result.type} {_block(lines + update, updated)}")
