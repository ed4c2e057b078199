"""The hunks of a diff turn the old text into the new."""

import random
import re

from pyopt.report.diffs import unified_diff


def patched(old, diff):
    result, position = [], 0
    for line in diff:
        if header := re.match(r"@@ -(\d+),", line):
            result += old[position : int(header[1]) - 1]
            position = int(header[1]) - 1
            continue
        if line[0] != "+":
            assert old[position] == line[1:]
            position += 1
        if line[0] != "-":
            result.append(line[1:])
    return result + old[position:]


def test_a_diff_applies():
    generator = random.Random(0)
    for _ in range(500):
        old = [str(generator.randrange(40)) for _ in range(generator.randrange(1, 60))]
        new = [*old]
        for _ in range(generator.randrange(5)):
            start = generator.randrange(len(new) + 1)
            new[start : start + generator.randrange(4)] = generator.choices(old, k=generator.randrange(4))
        diff = unified_diff(old, new)
        assert patched(old, diff) == new
        assert bool(diff) == (old != new)


def test_a_moved_line_is_all_that_shows():
    old = [*"abcdefghij"]
    assert [line for line in unified_diff(old, old[1:] + old[:1]) if line[0] in "+-"] == ["-a", "+a"]
