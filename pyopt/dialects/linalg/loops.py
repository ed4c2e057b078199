"""What a structured op's maps and operand types say about its loops. Models repeat these, so answers are kept."""

from __future__ import annotations

from functools import cache

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.types import DYNAMIC, BufferType, TensorType, Type

Maps = tuple[AffineMap, ...]


@cache
def loop_sources(maps: Maps) -> tuple[tuple[int, int], ...] | None:
    """For each loop, the first (operand, axis) that it indexes alone; None if some loop has none."""
    found: dict[int | None, tuple[int, int]] = {}
    for operand, map in enumerate(maps):
        for axis, dim in enumerate(map.result_dims):
            found.setdefault(dim, (operand, axis))
    loops = range(maps[0].dim_count if maps else 0)
    return tuple(found[loop] for loop in loops) if all(loop in found for loop in loops) else None


@cache
def static_loop_sizes(maps: Maps, types: tuple[Type, ...]) -> tuple[int, ...]:
    """Each loop's size as its first source gives it, which is what upstream goes by."""
    return tuple(types[operand].shape[axis] for operand, axis in loop_sources(maps) or ())


@cache
def known_loop_sizes(maps: Maps, types: tuple[Type, ...]) -> tuple[int, ...]:
    """Each loop's size if any operand gives it statically, else DYNAMIC."""
    sizes = [DYNAMIC] * (maps[0].dim_count if maps else 0)
    for map, type in zip(maps, types, strict=True):
        for dim, size in zip(map.result_dims, type.shape, strict=False):  # A vector is one element, with no subscript.
            if dim is not None and sizes[dim] == DYNAMIC:
                sizes[dim] = size
    return tuple(sizes)


def sizes_agree(maps: Maps, types: tuple[Type, ...]) -> bool:
    """Whether the static axes along each loop have one size. `indexing_fault` asks only when all loops are static."""
    sizes = known_loop_sizes(maps, types)
    return all(
        dim is None or size in (DYNAMIC, sizes[dim])
        for map, type in zip(maps, types, strict=True)
        for dim, size in zip(map.result_dims, type.shape, strict=False)
    )


@cache
def indexing_fault(maps: Maps, types: tuple[Type, ...], loop_count: int) -> str | None:
    """Why these maps cannot index these operands, if they cannot."""
    if len(maps) != len(types):
        return (
            f"expected the number of indexing_map ({len(maps)}) to be equal to "
            f"the number of input/output operands ({len(types)})"
        )
    for index, (map, type) in enumerate(zip(maps, types, strict=True)):
        if map.symbol_count:
            return f"unexpected symbols in indexing_map #{index}"
        if not type.has_rank:
            return f"operand #{index} must be a ranked tensor or memref, but got '{type}'"
        rank = type.rank if isinstance(type, (TensorType, BufferType)) else 0
        if len(map.results) != rank:
            return (
                f"expected operand #{index} rank ({rank}) to match the result rank of indexing_map ({len(map.results)})"
            )
        if map.dim_count != loop_count:
            return f"expected indexing_map #{index} to have {loop_count} dim(s) to match the number of loops"
    if loop_sources(maps) is None or (loop_count and not maps):
        together = AffineMap(loop_count, [expr for map in maps for expr in map.results])
        return f"invalid indexing maps are non-invertible: ({_bare(together)})"
    sizes = static_loop_sizes(maps, types)
    if DYNAMIC in sizes:
        return None
    faults = (_bounds_fault(index, map, types[index].shape, sizes) for index, map in enumerate(maps))
    return next(filter(None, faults), None)


def _bare(map: AffineMap) -> str:
    return str(map)[len("affine_map<") : -1]


def _bounds_fault(operand: int, map: AffineMap, shape: tuple[int, ...], sizes: tuple[int, ...]) -> str | None:
    """Looks at the first and last iterations only, as upstream does."""
    if map.is_projected_permutation:
        firsts, lasts = [0] * len(map.results), [sizes[dim] - 1 for dim in map.bare_dims]
    else:
        firsts, lasts = map.evaluate([0] * len(sizes)) or [], map.evaluate([size - 1 for size in sizes]) or []
        if firsts and not lasts and DYNAMIC not in shape:
            return f"the last index of operand #{operand} overflows in {_bare(map)}"
    for axis, (size, first, last) in enumerate(zip(shape, firsts, lasts, strict=False)):
        if size in (0, DYNAMIC):
            continue
        if min(first, last) < 0:
            return f"unexpected result less than 0 at expression #{axis} in {_bare(map)}"
        reach, exact = max(first, last) + 1, map.result_dims[axis] is not None
        if reach != size if exact else reach > size:
            return (
                f"inferred input/output operand #{operand} has shape's dimension #{axis} to be "
                f"{'' if exact else 'greater than or equal to '}{reach}, but found {size}"
            )
    return None
