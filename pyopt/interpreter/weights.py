"""Weights whose data is not in the program's file."""

from __future__ import annotations

import math
import zlib

import numpy as np

from pyopt.families.parameters import Parameter
from pyopt.interpreter.numbers import Data, Integers, format_of
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op
from pyopt.ir.elements import ResourceElements
from pyopt.ir.types import NONE, Type

_LONGEST_VARIANCE = 4096


def missing_name(attribute: Attribute) -> str | None:
    """The name of the weight, if the attribute names one and does not hold it."""
    if isinstance(attribute, ResourceElements) and attribute.resource.hex is None:
        return attribute.resource.key
    return attribute.key if isinstance(attribute, Parameter) else None


def missing_weights(root: Op) -> dict[Attribute, str]:
    attributes = [attribute for op in root.walk() for attribute in op.attributes.values()]
    return {attribute: name for attribute in attributes if (name := missing_name(attribute)) is not None}


def describe_missing(*roots: Op) -> str | None:
    """What to tell the user before running these programs."""
    named = [(name, item.value_type or NONE) for root in roots for item, name in missing_weights(root).items()]
    missing = dict.fromkeys([(name, math.prod(type.shape)) for name, type in named])
    if not missing:
        return None
    name, _ = next(iter(missing))
    some = f"the weight '{name}'" if len(missing) == 1 else f"{len(missing)} weights, such as '{name}'"
    return f"there is no data for {some}: the run uses seeded stand-ins"


def stand_in(name: str, type: Type) -> Data:
    """Numbers that depend on the name and the count alone, so that two programs get the same ones, even reshaped.

    They keep a network finite. A short weight may be a variance, so it is positive. A long one is scaled as a square
    matrix is at the start of training. Wide integers may be subscripts, so they are 0 or 1.
    """
    format, count = format_of(type), math.prod(type.shape)
    rng = np.random.default_rng(zlib.crc32(name.encode(errors="surrogateescape")))
    if isinstance(format, Integers):
        data: Data = rng.integers(256 if format.width <= 8 else 2, size=count, dtype=np.uint8)
    elif count <= _LONGEST_VARIANCE:
        data = (rng.random(count, np.float32) + np.float32(0.5)) * np.float32(max(count, 1) ** -0.5)
    else:
        data = rng.standard_normal(count, np.float32) * np.float32(count**-0.25)
    return format.fit(data).reshape(type.shape)
