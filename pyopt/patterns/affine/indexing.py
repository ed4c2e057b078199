"""Canonical forms of `affine.delinearize_index` and `affine.linearize_index`."""

from __future__ import annotations

import math
from typing import NamedTuple

from pyopt.dialects import arith
from pyopt.dialects.affine import Apply
from pyopt.dialects.affine.indexing import Delinearize, Linearize, Radices
from pyopt.dialects.affine.operands import Inputs
from pyopt.ir.affine_expr import AffineExpr, Const
from pyopt.ir.core import Value
from pyopt.ir.dominance import is_available
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _is_one(radix: Mixed | None) -> bool:
    return radix is not None and constant_int(radix) == 1


@pattern(Delinearize)
def drop_unit_digits(op: Delinearize, rewriter: Rewriter) -> bool:
    """A digit of radix 1 is 0, and leaves the others as they are."""
    radices = op.radices
    kept = [radix for radix in radices if not _is_one(radix)]
    if len(kept) == len(radices):
        return False
    zero = rewriter.add(arith.index(0))
    digits = iter(rewriter.insert(Delinearize.build(op.linear, kept)).results if kept else ())
    rewriter.replace(op, [zero if _is_one(radix) else next(digits) for radix in radices])
    return True


def _disjoint_source(op: Delinearize) -> Linearize | None:
    source = op.linear.producer
    return source if isinstance(source, Linearize) and source.is_disjoint else None


def _regroup_head(op: Delinearize, source: Linearize, taken: int, given: int, rewriter: Rewriter) -> list[Value]:
    """All but the last `given` results, from all but the last `taken` digits of the source."""
    head = rewriter.add(Linearize.build(source.digits[:-taken], source.radices[:-taken], is_disjoint=True))
    return rewriter.insert(Delinearize.build(head, op.radices[:-given])).results


@pattern(Delinearize)
def cancel_common_tail(op: Delinearize, rewriter: Rewriter) -> bool:
    """Disjoint digits come back unchanged for as long as the two bases agree, counting from the last."""
    source = _disjoint_source(op)
    if source is None:
        return False
    pairs = list(zip(reversed(source.basis), reversed(op.basis), strict=False))
    count = next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs))
    if not count:
        return False
    if source.radices == op.radices:
        rewriter.replace(op, source.digits)
    else:
        rewriter.replace(op, _regroup_head(op, source, count, count, rewriter) + source.digits[-count:])
    return True


@pattern(Delinearize)
def split_last_digit(op: Delinearize, rewriter: Rewriter) -> bool:
    """If the last radices multiply to the radix of the last disjoint digit, they divide up that digit alone."""
    source = _disjoint_source(op)
    if source is None or not source.static_basis:
        return False
    count, size, target = 0, 1, source.static_basis[-1]
    for radix in reversed(op.static_basis):
        if radix == DYNAMIC or size >= target:
            break
        count, size = count + 1, size * radix
    if size != target or count < 2:
        return False
    head = _regroup_head(op, source, 1, count, rewriter)
    rewriter.replace(op, head + rewriter.insert(Delinearize.build(source.digits[-1], op.radices[-count:])).results)
    return True


class Run(NamedTuple):
    """Consecutive digits of a linearisation that are consecutive results of `source`, with the same radices."""

    source: Delinearize
    start: int
    source_start: int
    length: int


def _run_at(op: Linearize, start: int) -> Run | None:
    digits, radices = op.digits[start:], op.radices[start:]
    source, first = digits[0].producer, digits[0].index
    if not isinstance(source, Delinearize):
        return None
    results, source_radices = source.results[first:], source.radices[first:]
    # The outermost digit's radix is only a promise, which either op may make.
    is_outermost = first == 0 and (start == 0 or (op.is_disjoint and source_radices[0] is None))
    if radices[0] != source_radices[0] and not is_outermost:
        return None
    length, limit = 1, min(len(digits), len(results))
    while length < limit and digits[length] is results[length] and radices[length] == source_radices[length]:
        length += 1
    return Run(source, start, first, length) if length > 1 else None


def _is_known_early(op: Linearize, run: Run) -> bool:
    """Whether the run's first radix, which may be the linearisation's own, is defined before the source."""
    radix = op.radices[run.start]
    return not isinstance(radix, Value) or is_available(radix, run.source)


def _can_split(op: Linearize, run: Run) -> bool:
    """The source's two parts take the run's first radix, where a 1 would make the digit 0 on no one's promise."""
    radix = op.radices[run.start]
    is_promised = op.is_disjoint or radix == run.source.radices[run.source_start]
    return _is_known_early(op, run) and (is_promised or not _is_one(radix))


def _product(radices: Radices, rewriter: Rewriter) -> Mixed | None:
    inputs = Inputs()
    factors: list[AffineExpr] = []
    for radix in radices:
        if radix is None:
            return None
        number = radix if isinstance(radix, int) else constant_int(radix)
        factors.append(inputs.symbol(radix) if isinstance(radix, Value) and number is None else Const(number or 0))
    product: AffineExpr = math.prod(factors, start=Const(1))
    return product.value if isinstance(product, Const) else rewriter.add(Apply.build(*inputs.applied([product])))


@pattern(Linearize)
def merge_runs(op: Linearize, rewriter: Rewriter) -> bool:
    """Digits that one op took apart and this one puts together in the same radices are one larger digit.

    Where the source has other digits too, it is split in two, if `_can_split`.
    """
    runs: dict[Delinearize, Run] = {}
    start = 0
    while start < len(op.digits):
        run = _run_at(op, start)
        if run and run.source not in runs and (run.length == len(run.source.results) or _can_split(op, run)):
            runs[run.source] = run
            start += run.length - 1
        start += 1
    if not runs:
        return False
    digits, radices, removed = op.digits, op.radices, 0
    regrouped: dict[Delinearize, list[Value]] = {}
    for run in runs.values():
        source, start, first, length = run
        merging, digit = op.radices[start : start + length], source.linear
        with rewriter.excursion():
            rewriter.before(source if _is_known_early(op, run) else op)
            radix = _product(merging, rewriter)
            if length < len(source.results):
                coarse = [*source.radices[:first], radix, *source.radices[first + length :]]
                outer = rewriter.insert(Delinearize.build(source.linear, coarse)).results
                digit = outer[first]
                inner = rewriter.insert(Delinearize.build(digit, merging)).results
                regrouped[source] = outer[:first] + inner + outer[first + 1 :]
        span = slice(start - removed, start - removed + length)
        digits[span], radices[span] = [digit], [radix]
        removed += length - 1
    rewriter.replace(op, Linearize.build(digits, radices, op.is_disjoint))
    for source, results in regrouped.items():
        rewriter.replace(source, results)
    return True


@pattern(Linearize)
def drop_leading_zero(op: Linearize, rewriter: Rewriter) -> bool:
    """A first digit of 0 adds nothing."""
    if len(op.digits) < 2 or constant_int(op.digits[0]) != 0:
        return False
    rewriter.replace(op, Linearize.build(op.digits[1:], op.radices[1:], op.is_disjoint))
    return True


@pattern(Linearize)
def drop_unit_radices(op: Linearize, rewriter: Rewriter) -> bool:
    """A digit of radix 1 adds nothing if it is 0, as a disjoint one must be."""
    kept = [
        (digit, radix)
        for digit, radix in zip(op.digits, op.radices, strict=True)
        if not (_is_one(radix) and (op.is_disjoint or constant_int(digit) == 0))
    ]
    if len(kept) == len(op.digits):
        return False
    digits, radices = [digit for digit, _ in kept], [radix for _, radix in kept]
    rewriter.replace(op, Linearize.build(digits, radices, op.is_disjoint) if kept else arith.index(0))
    return True


PATTERNS = [drop_unit_digits, cancel_common_tail, split_last_digit, merge_runs, drop_leading_zero, drop_unit_radices]
