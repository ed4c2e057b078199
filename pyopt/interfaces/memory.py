"""Which elements of a tensor or buffer an op shows, reads or writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.interfaces import interface
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op, Value


class Element(NamedTuple):
    """`container[indices]`"""

    container: Value
    indices: Sequence[Value]


@interface
def accessed_element(op: Op) -> Element | None:
    """The one element that the op reads or writes."""
    return None


@interface
def viewed(op: Op) -> Value | None:
    """The tensor or buffer whose elements the first result shows, in part or rearranged. A buffer is aliased."""
    return None


@interface
def only_places_elements(op: Op) -> bool:
    """Whether its job is to make a tensor or to move elements between tensors, and not to compute them."""
    return False


@interface
def is_shape_cast(op: Op) -> bool:
    """Whether its result is its one operand, under a type that knows more or less of the sizes and layout."""
    return False


@interface
def constant_data(op: Op) -> Attribute | None:
    """What the buffer that the op gives always holds."""
    return None


@interface
def frees_allocas(op: Op) -> bool:
    """Whether what an `alloca` makes inside the op lasts only until its region ends."""
    return False
