"""Permutations, as lists: position i of the result takes the item at `permutation[i]`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def permuted(items: Sequence[Item], permutation: Sequence[int]) -> list[Item]:
    return [items[position] for position in permutation]


def inverted(permutation: Sequence[int]) -> list[int]:
    return [permutation.index(position) for position in range(len(permutation))]
