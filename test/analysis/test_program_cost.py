"""Costs at concrete sizes, and by trip count."""

import pytest

from pyopt import Error, parse
from pyopt.analysis.cost import Cost
from pyopt.analysis.program_cost import check_sizes, cost_of
from pyopt.analysis.sizing import GivenSizes

ROW = "tensor<?xf32>"
NUMBERS = "\n".join(f"%c{number} = arith.constant {number} : index" for number in (0, 1, 4))


def exp(value):
    return f"%e = linalg.exp ins({value} : {ROW}) outs({value} : {ROW}) -> {ROW}"


def program(body):
    return parse(f"""func.func private @helper(%x: {ROW}) {{ {exp("%x")} return }}
        func.func @f(%x: {ROW}, %count: index) {{
          {NUMBERS}
          %n = tensor.dim %x, %c0 : {ROW}
          func.call @helper(%x) : ({ROW}) -> ()
          {body}
          return
        }}""")


def exps(kernels, elements):
    """With the call that every program makes, on 10 elements."""
    return Cost(kernels + 1, 4 * (elements + 10), elements + 10, elements + 10)


TILES = f"""scf.for %i = %c0 to %n step %c4 {{
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %tile = tensor.extract_slice %x[%i] [%size] [1] : {ROW} to {ROW}
    {exp("%tile")} }}"""
DOUBLING = f"""scf.for %i = %c0 to %c4 step %c1 iter_args(%a = %x) -> {ROW} {{
    %b = tensor.concat dim(0) %a, %a : ({ROW}, {ROW}) -> {ROW}
    scf.yield %b : {ROW} }}"""
WHILE = f"""scf.while (%i = %c1) : (index) -> index {{
    %less = arith.cmpi slt, %i, %n : index
    scf.condition(%less) %i : index
  }} do {{ ^bb0(%i: index):
    {exp("%x")}
    %next = arith.addi %i, %i : index
    scf.yield %next : index }}"""


@pytest.mark.parametrize(
    ("body", "cost"),
    [
        (exp("%x"), exps(1, 10)),
        (f"scf.for %i = %c0 to %n step %c4 {{ {exp('%x')} }}", exps(3, 30)),
        (f"scf.for %i = %n to %c4 step %c1 {{ {exp('%x')} }}", exps(0, 0)),
        (f"scf.forall (%i, %j) in (2, %n) {{ {exp('%x')} }}", exps(20, 200)),
        (f"affine.for %i = 0 to 1000000000 {{ func.call @helper(%x) : ({ROW}) -> () }}", exps(10**9, 10**10)),
        (f"scf.for %i = %c0 to %count step %c1 {{ {exp('%x')} }}", exps(1, 10)._replace(dynamic=1)),
        (TILES, exps(3, 10)),
        (DOUBLING, exps(4, 0)._replace(bytes=4 * (10 + 20 + 40 + 80 + 160))),
        (WHILE, exps(4, 40)),
    ],
)
@pytest.mark.parametrize("sizes", ["10", "3,arg0=10"])
def test_cost_at_given_sizes(body, cost, sizes):
    module = program(body)
    before = str(module)
    assert cost_of(module, GivenSizes.read(sizes)) == cost
    assert str(module) == before


def test_without_sizes_the_figures_are_lower_bounds():
    assert cost_of(program(TILES)) == Cost(2, 8, 2, 2, dynamic=2)


@pytest.mark.parametrize(
    ("sizes", "message"),
    [("batch", "expected a size"), ("arg0=2x3", "it is tensor<"), ("arg7=2", "no function has that argument")],
)
def test_wrong_sizes(sizes, message):
    with pytest.raises(Error, match=message):
        check_sizes(program(""), GivenSizes.read(sizes))
