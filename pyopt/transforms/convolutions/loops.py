"""What each loop of a convolution or pooling is for, read from its maps."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.linalg import REDUCTION, Structured


class WindowLoops(NamedTuple):
    """Parallel loops are in the order of the result's axes, and reductions in the op's own order."""

    batch: list[int]
    """The image has them as they are, and the filter lacks them. A pooling's channels are among them."""
    positions: list[int]
    """Where the window stands."""
    groups: list[int]
    """The image and the filter both have them, as in a depthwise convolution."""
    features: list[int]
    """Only the filter has them."""
    window: list[int]
    """The reductions within the window."""
    channels: list[int]
    """The other reductions."""


def window_loops_of(op: Structured) -> WindowLoops:
    image, filter, result = op.maps[0], op.maps[1], op.maps[-1]
    plain, sliding = set(image.bare_dims), image.used_dims - set(image.bare_dims)
    parallel = result.bare_dims
    reductions = [loop for loop, iterator in enumerate(op.iterators) if iterator == REDUCTION]
    return WindowLoops(
        batch=[loop for loop in parallel if loop in plain and loop not in filter.used_dims],
        positions=[loop for loop in parallel if loop in sliding],
        groups=[loop for loop in parallel if loop in plain and loop in filter.used_dims],
        features=[loop for loop in parallel if loop not in image.used_dims],
        window=[loop for loop in reductions if loop in sliding],
        channels=[loop for loop in reductions if loop not in sliding],
    )
