"""Blocks know the branches into them, and which blocks dominate them."""

import random

import pytest

import pyopt
from pyopt.ir.dominance import block_dominates, dominated_spans


def random_function(seed, size=8):
    choose = random.Random(seed).randrange
    lines = ["func.func @f(%c: i1, %d: i1) {"]
    for number in range(size):
        a, b = (f"^b{choose(1, size)}" for _ in range(2))
        ends = "return", f"cf.br {a}", f"cf.cond_br %c, {a}, {b}", f"cf.cond_br %d, {a}, {b}"
        lines += [f"^b{number}:" if number else "", ends[choose(len(ends))]]
    return pyopt.parse("\n".join([*lines, "}"]))


def reachable(entry, avoided):
    found = [entry] if entry is not avoided else []
    for block in found:
        found += [successor for successor in block.successors if successor not in (avoided, *found)]
    return found


@pytest.mark.parametrize("seed", range(20))
def test_a_block_dominates_those_that_no_path_reaches_without_it(seed):
    region = random_function(seed).body.first.regions[0]
    spans = dominated_spans(region)
    for above in region.blocks:
        others = reachable(region.blocks[0], above)
        assert [below for below in region.blocks if block_dominates(spans, above, below) == (below in others)] == []


@pytest.mark.parametrize("seed", range(20))
def test_rewrites_keep_the_uses_of_blocks(seed):
    module = random_function(seed)
    pyopt.run_passes(module, "canonicalize{region-simplify=aggressive}")
    for block, edges in module.body.first.regions[0].predecessors().items():
        assert set(block.uses) == set(edges)
