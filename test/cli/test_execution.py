"""pyopt-run, pyopt-equiv and --verify-semantics, as a user runs them."""

import io
import os
import re
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from pyopt.cli import equiv, run
from pyopt.support import progress

SUBTRACT = """\
func.func @subtract(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %r = arith.subi %a, %b : tensor<?xi8>
  return %r : tensor<?xi8>
}
"""
FOREIGN = 'func.func @foreign() {\n  "other.op"() : () -> ()\n  return\n}\n'
PLUGIN = """
import pyopt

AddI, SubI = map(pyopt.op_class, ["arith.addi", "arith.subi"])

def swap(op, rewriter):
    if op.lhs.index > op.rhs.index:
        return False
    rewriter.replace(op, type(op)([op.rhs, op.lhs], op.result_types))
    return True

@pyopt.pattern(AddI)
def commute_sum(op, rewriter):
    return swap(op, rewriter)

@pyopt.pattern(SubI)
def commute_difference(op, rewriter):
    return swap(op, rewriter)

@pyopt.register_pass("commute")
def commute(root):
    pyopt.apply_greedily(root, [commute_sum, commute_difference])

@pyopt.register_pass("commute-unseen")
def unseen(root):
    for op in root.walk():
        if isinstance(op, SubI):
            op.set_operands(op.operands[::-1])
"""
THREE_SUMS = """\
func.func @sums(%a: i32, %b: i32, %c: i32) -> (i32, i32, i32) {
  %x = arith.addi %a, %b : i32
  %y = arith.subi %a, %c : i32
  %z = arith.addi %b, %c : i32
  return %x, %y, %z : i32, i32, i32
}
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {
        "subtract.mlir": SUBTRACT,
        "swapped.mlir": SUBTRACT.replace("%a, %b :", "%b, %a :"),
        "two.mlir": SUBTRACT + FOREIGN,
        "invalid.mlir": SUBTRACT.replace("return %r", "return %s"),
        "empty.mlir": "",
        "sums.mlir": THREE_SUMS,
        "plugin.py": PLUGIN,
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    np.savez("in.npz", arg0=[-128, 5], arg1=[1, 7])


@pytest.fixture(autouse=True)
def collector(monkeypatch):
    """The commands run in this process, whose garbage collector they must leave alone."""
    for name in "disable", "freeze":
        monkeypatch.setattr(f"gc.{name}", lambda: None)


def invoke(command, line, input=None):
    result = CliRunner().invoke(command.main, line, input, catch_exceptions=False)
    assert "internal error" not in result.output
    return result.exit_code, result.output


def test_run_prints_or_saves_the_results():
    assert invoke(run, "subtract.mlir --inputs in.npz") == (0, "result0: tensor<?xi8>\n[127,  -2]\n")
    assert invoke(run, "two.mlir --function subtract --inputs in.npz -o out") == (0, "")
    with np.load("out") as saved:
        assert list(saved) == ["result0"]
        np.testing.assert_array_equal(saved["result0"], np.array([127, -2], np.int8), strict=True)


def test_results_can_be_thrown_away(tmp_path):
    types = "tensor<9000xf32>, tensor<9000xf32>"
    (tmp_path / "a.mlir").write_text(f"func.func @f(%a: tensor<9000xf32>) -> ({types}) {{ return %a, %a : {types} }}")
    assert invoke(run, ["a.mlir", "-o", os.devnull]) == (0, "")


def test_drawn_inputs_follow_the_seed_and_can_be_replayed():
    first = invoke(run, "subtract.mlir --save-inputs drawn.npz")
    assert first == invoke(run, "subtract.mlir") == invoke(run, "subtract.mlir --inputs drawn.npz")
    assert first != invoke(run, "subtract.mlir --seed 1")


def test_bf16_is_exchanged_as_f32(tmp_path):
    (tmp_path / "bf16.mlir").write_text("func.func @main(%a: bf16) -> bf16 { return %a : bf16 }")
    np.savez("in.npz", arg0=np.float32(1.001))
    assert invoke(run, "bf16.mlir --inputs in.npz -o out.npz") == (0, "")
    with np.load("out.npz") as saved:
        assert (saved["result0"], saved["result0"].dtype) == (1, np.float32)


def test_undefined_elements_are_marked(tmp_path):
    text = "func.func @main() -> tensor<2xf32> {\n%r = tensor.empty() : tensor<2xf32>\nreturn %r : tensor<2xf32> }"
    (tmp_path / "unset.mlir").write_text(text)
    status, output = invoke(run, "unset.mlir")
    assert status == 0
    assert "warning: 2 of the 2 elements of result0 are uninitialised or poison" in output
    assert "[?, ?]" in output


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"a": [1], "b": [1]}, "no array 'arg0'"),
        ({"arg0": [1], "arg1": [1], "arg2": [1]}, "takes 2 arguments"),
        ({"arg0": [[1]], "arg1": [1]}, "'arg0' has shape [1, 1], which does not fit 'tensor<?xi8>'"),
        ({"arg0": [1], "arg1": [1.5]}, "'arg1' has dtype float64"),
        ({"arg0": [1], "arg1": ["1"]}, "'arg1' has dtype <U1"),
        ({"arg0": [300], "arg1": [1]}, "'arg0' holds 300, which does not fit 'i8'"),
        ({"arg0": [None], "arg1": [1]}, "cannot read 'in.npz' as an .npz file of numeric arrays"),
        ({"arg0": [1], "arg1": [1, 2]}, "subtract.mlir:2:8: error: 'arith.subi' op operand #0 has shape [1]"),
    ],
)
def test_bad_inputs_are_errors_that_leave_the_output_whole(tmp_path, arrays, message):
    np.savez("in.npz", **arrays)
    (tmp_path / "out.npz").write_text("older")
    status, output = invoke(run, "subtract.mlir --inputs in.npz -o out.npz")
    assert (status, (tmp_path / "out.npz").read_text()) == (1, "older")
    assert message in output


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_archive_is_never_a_crash(tmp_path, save):
    save("in.npz", arg0=np.zeros(5000, np.int8), arg1=np.zeros(5000, np.int8))
    intact = (tmp_path / "in.npz").read_bytes()
    for at in [*range(0, 140, 2), *range(len(intact) - 80, len(intact), 2)]:
        (tmp_path / "in.npz").write_bytes(intact[:at] + b"(" + intact[at + 1 :])
        status, output = invoke(run, "subtract.mlir --inputs in.npz")
        assert output.startswith("pyopt: error: " if status else "result0")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("missing.mlir", "missing.mlir"),
        ("invalid.mlir", "invalid.mlir:3:10: error:"),
        ("empty.mlir", "the file defines no function"),
        ("two.mlir", "choose one with --function: @subtract, @foreign"),
        ("subtract.mlir --function add", "no function @add"),
        ("two.mlir --function foreign", "two.mlir:6:3: error: 'other.op' cannot be executed"),
        ("subtract.mlir --inputs missing.npz", "cannot read 'missing.npz'"),
        ("subtract.mlir --inputs subtract.mlir", "as an .npz file"),
        ("subtract.mlir -o no/folder.npz", "cannot write output file"),
    ],
)
def test_run_explains_a_failure(line, message):
    status, output = invoke(run, line)
    assert status == 1
    assert message in output


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("subtract.mlir two.mlir", 0, "@subtract: agree"),
        ("two.mlir two.mlir --function subtract", 0, "@subtract: agree"),
        ("two.mlir swapped.mlir --save-inputs found.npz", 1, "@subtract: differ"),
        ("subtract.mlir invalid.mlir", 2, "invalid.mlir:3:10: error:"),
        ("missing.mlir subtract.mlir", 2, "missing.mlir"),
        ("subtract.mlir subtract.mlir --function add", 2, "no function @add"),
        ("- -", 2, "only one of the files"),
        ("subtract.mlir", 2, "give either AFTER or --dumps"),
        ("two.mlir two.mlir", 3, "@foreign: undecided: 'other.op' cannot be executed"),
        ("subtract.mlir empty.mlir", 3, "does not define it"),
        ("empty.mlir empty.mlir", 3, "no function to run"),
    ],
)
def test_equivs_exit_status(line, status, message):
    found, output = invoke(equiv, line)
    assert found == status
    assert message in output


def test_a_difference_comes_with_inputs_that_show_it():
    _, output = invoke(equiv, "subtract.mlir swapped.mlir --save-inputs found.npz")
    at, before, after = map(int, re.search(r"result 0 at \[(\d+)\] was (\S+) before and is (\S+)", output).groups())
    with np.load("found.npz") as saved:
        a, b = saved["arg0"], saved["arg1"]
    assert ((a - b)[at], (b - a)[at]) == (before, after)


@pytest.mark.parametrize("flag", ["--commute", "--pass-pipeline=builtin.module(func.func(cse,commute))"])
def test_bisection_names_the_pattern_and_the_op(pyopt, flag):
    result = pyopt("sums.mlir", "--load-pass-plugin=plugin.py", "--verify-semantics", flag, "-o", "out.mlir")
    assert (result.returncode, os.path.exists("out.mlir")) == (1, False)
    assert "error: pass 'commute' changed what @sums computes: result 1 was" in result.stderr
    assert "sums.mlir:3:8: note: at fault is rewrite 2: 'commute_difference' on 'arith.subi'" in result.stderr
    assert invoke(run, ["sums.mlir", "--inputs", re.search(r"saved in (.*)", result.stderr)[1]])[0] == 0


def test_a_pass_that_reports_no_rewrites_is_still_caught(pyopt):
    result = pyopt("sums.mlir", "--load-pass-plugin=plugin.py", "--verify-semantics", "--commute-unseen")
    assert result.returncode == 1
    assert "no rewrite that the pass reported is at fault" in result.stderr


def test_checking_changes_no_output_and_reports_each_skip_once(pyopt):
    flags = "two.mlir", "--allow-unregistered-dialect", "--canonicalize", "--cse"
    result = pyopt(*flags, "--verify-semantics")
    assert (result.returncode, result.stdout) == (0, pyopt(*flags).stdout)
    assert re.findall("warning: (.*)", result.stderr) == [
        "skipped @foreign when checking 'canonicalize': 'other.op' cannot be executed"
    ]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal_and_is_cleared(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    with progress.Progress().checking("cse on ") as update:
        update("main", 0, 8)
    assert stream.getvalue() == "\r\x1b[Kchecking cse on @main, inputs 1 of 8\r\x1b[K" * is_terminal
