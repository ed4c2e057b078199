"""The cost model, `--print-cost`, and the warning about recomputation."""

import os
import pty
from pathlib import Path

import pytest

from pyopt import parse, parse_file
from pyopt.analysis.cost import Cost
from pyopt.analysis.program_cost import cost_of
from pyopt.report.costs import spell_count, spell_ratio

EXAMPLE = Path(__file__).parents[2] / "examples" / "feed_forward.mlir"
PLAIN_FUSION = "--linalg-generalize-named-ops", "--linalg-fuse-elementwise"
EXP = """
func.func @NAME(%x: tensor<10xf32>) -> tensor<10xf32> {
  %unused = linalg.exp ins(%x : tensor<10xf32>) outs(%x : tensor<10xf32>) -> tensor<10xf32>
  %y = linalg.log ins(%x : tensor<10xf32>) outs(%x : tensor<10xf32>) -> tensor<10xf32>
  return %y : tensor<10xf32>
}
"""


@pytest.mark.parametrize(
    ("type", "op", "cost"),
    [
        ("tensor<2x3xf16>", "%0 = linalg.div ins(%x, %x : !t, !t) outs(%x : !t) -> !t", Cost(1, 12, 6, 6)),
        ("tensor<4x4xf32>", "%0 = linalg.matmul ins(%x, %x : !t, !t) outs(%x : !t) -> !t", Cost(1, 64, 128, 0)),
        ("memref<4x4xf32>", "linalg.matmul ins(%x, %x : !t, !t) outs(%x : !t)", Cost(1, 64, 128, 0)),
        ("tensor<?x3xf32>", "%0 = linalg.exp ins(%x : !t) outs(%x : !t) -> !t", Cost(1, 12, 3, 3, dynamic=1)),
        ("tensor<4xf32>", "%0 = linalg.fill ins(%s : f32) outs(%x : !t) -> !t", Cost()),
        ("tensor<3xvector<2xf32>>", "%0 = linalg.fill ins(%v : vector<2xf32>) outs(%x : !t) -> !t", Cost()),
        ("tensor<3xvector<2xf32>>", "%0 = tensor.concat dim(0) %x : (!t) -> !t", Cost(1, 24)),
        ("tensor<4xi1>", "%0 = tensor.concat dim(0) %x, %x : (!t, !t) -> tensor<8xi1>", Cost(1, 8)),
        ("tensor<4xindex>", "%0 = linalg.copy ins(%x : !t) outs(%x : !t) -> !t", Cost(1, 32)),
        ("tensor<4xf32>", "%0 = tensor.extract_slice %x[0] [2] [1] : !t to tensor<2xf32>", Cost()),
    ],
)
def test_the_cost_of_one_op(type, op, cost):
    assert cost_of(parse(f"!t = {type}\nfunc.func @f(%x: !t, %s: f32, %v: vector<2xf32>) {{\n{op}\nreturn\n}}")) == cost


def test_the_cost_of_the_example():
    narrow, wide = 64 * 256, 64 * 1024
    elements = 4 * narrow + 3 * wide + 3 * 64 + 2 * 256 * 1024
    work = 4 * narrow + 6 * wide + 3 * 64 + 2 * 2 * 64 * 256 * 1024
    assert cost_of(parse_file(EXAMPLE)) == Cost(12, 4 * elements, work, wide + 2 * 64)


def test_figures():
    assert [spell_count(count) for count in (9999, 14_160_000, 999_999, 10**400)] == [
        *("9999", "1.42e7", "1.00e6", "1.00e400")
    ]
    assert [spell_ratio(200, after) for after in (90, 200, 300, 104_600)] == ["x0.45", "", "x1.50", "x523"]


def test_the_table_adds_up_over_functions_and_the_sections_that_succeed(pyopt):
    text = EXP.replace("NAME", "f") + EXP.replace("NAME", "g") + "// -----\n}\n// -----" + EXP
    result = pyopt("-p", "builtin.module(func.func(cse))", "--print-cost", "--split-input-file", input=text)
    rows = [" ".join(line.split()) for line in result.stderr.splitlines()]
    assert rows[-6:-3] == ["input 6 240 B 60 60", "cse 3 120 B 30 30", "output / input x0.50 x0.50 x0.50 x0.50"]
    assert rows[-1] == "<stdin>:4:8 %y linalg.log 3 100.0% 33.3% 40 B 10 10"


def on_a_terminal(pyopt, *flags):
    screen, terminal = pty.openpty()
    pyopt(EXAMPLE, *flags, stderr=terminal, env={"NO_COLOR": "1"})
    os.write(terminal, b"end")
    text = b""
    while not text.endswith(b"end"):
        text += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    return text.decode().splitlines()[:-1]


def test_recomputation_is_pointed_out_on_a_terminal_only(pyopt):
    [line] = on_a_terminal(pyopt, *PLAIN_FUSION)
    assert line.startswith("pyopt: warning: fusion made heavy math run 767 times as often; --optimize or ")
    assert pyopt(EXAMPLE, *PLAIN_FUSION).stderr == ""


@pytest.mark.parametrize("flag", ["--linalg-fuse-elementwise", "--optimize"])
def test_modest_recomputation_is_not(pyopt, flag):
    assert on_a_terminal(pyopt, flag) == []
