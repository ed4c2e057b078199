"""The index of an alias set must offer every write that a plain search would."""

import random

from pyopt.ir.core import Value
from pyopt.ir.types import INDEX
from pyopt.transforms.bufferize.alias_sets import AliasSet, Read, Write


def drawn_set(draw, name):
    shared = AliasSet(Value(INDEX), is_writable=True)
    for index in range(draw.randrange(12)):
        start = draw.randrange(70)
        shared.reads.append(Read((name, index), (), [range(start, start + draw.randrange(1, 40))]))
    for index in range(draw.randrange(12)):
        shared.add_write(Write((name, index), draw.randrange(100)))
    return shared


def test_meetings_are_the_pairs_across_two_sets_whose_write_is_in_range():
    draw = random.Random(1)
    for _ in range(300):
        first, second = drawn_set(draw, "first"), drawn_set(draw, "second")
        expected = [
            (read.use, write.use)
            for readers, writers in ((first, second), (second, first))
            for read in readers.reads
            for write in writers.writes
            if write.number in read.exposure[0]
        ]
        assert sorted((read.use, write.use) for read, write in first.meetings(second)) == sorted(expected)
