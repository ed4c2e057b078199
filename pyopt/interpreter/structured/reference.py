"""One point at a time, in loop order: the definition of a structured op, which the fast path is held to."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pyopt.interpreter.indexing import evaluate
from pyopt.interpreter.structured.nest import Nest
from pyopt.interpreter.values import Array


def run_points(nest: Nest, outputs: Sequence[Array]) -> None:
    """Update `outputs`, which start as the inits, in place."""
    op, frame = nest.op, nest.frame
    operands = [*nest.operands[: op.input_count], *outputs]
    # The body of a linalg.map may take no argument for the output.
    passed = range(len(op.body.arguments))
    for point in np.ndindex(nest.sizes):
        loops = [np.asarray(value, np.int64) for value in point]
        keys = [tuple(evaluate(op, frame, map, loops)) for map in nest.maps]
        elements = [operands[at][keys[at]] if nest.is_indexed(at) else operands[at] for at in passed]
        with frame.at(loops.__getitem__):
            yielded = frame.run_block(op.body, [element.settled() for element in elements])
        for output, key, value in zip(outputs, keys[op.input_count :], yielded, strict=True):
            output[key] = value
