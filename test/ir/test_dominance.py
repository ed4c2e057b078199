"""Dominance, against its definition."""

import random

import pytest

from pyopt.ir.core import Block, Op, Region
from pyopt.ir.dominance import is_available
from pyopt.ir.types import I1


def reachable(entry, avoided):
    found = [] if entry is avoided else [entry]
    for block in found:
        found += [other for other in dict.fromkeys(block.successors) if other is not avoided and other not in found]
    return found


@pytest.mark.parametrize("seed", range(3))
def test_a_value_is_available_where_every_path_passes_its_block(seed):
    rng = random.Random(seed)
    for _ in range(40):
        blocks = Region(*[Block([I1]) for _ in range(rng.randint(2, 8))]).blocks
        for block in blocks:
            block.insert(Op(successors=rng.choices(blocks[1:], k=rng.randint(0, 3))))
        for above in blocks:
            bypassed = reachable(blocks[0], above)
            for below in blocks:
                assert is_available(above.arguments[0], below.last) == (below not in bypassed)


def test_a_result_is_available_after_its_op_and_within_its_region():
    inner, nested_user = Op((), [I1]), Op()
    first, holder, last = Op((), [I1]), Op((), [I1], regions=[Region(Block(ops=[inner, nested_user]))]), Op()
    Op(regions=[Region(Block(ops=[first, holder, last]))])
    users = first, nested_user, last
    assert [is_available(first.result, user) for user in users] == [False, True, True]
    assert [is_available(holder.result, user) for user in users] == [False, False, True]
    assert [is_available(inner.result, user) for user in users] == [False, True, False]
