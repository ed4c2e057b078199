"""pyopt-equiv --inputs, pyopt-run --expect and --verify-semantics=strict."""

import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from pyopt.cli import equiv, run

PROGRAM = "func.func @main(%a: T, %b: T) -> T {\n%r = arith.addf %a, %b : T\nreturn %r : T\n}".replace(
    "T", "tensor<2xf32>"
)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "add.mlir").write_text(PROGRAM)
    (tmp_path / "subtract.mlir").write_text(PROGRAM.replace("addf", "subf"))
    np.savez("in.npz", arg0=[1.0, 2.0], arg1=[0.0, 3.0])


def invoke(command, line):
    result = CliRunner().invoke(command.main, line.split())
    return result.exit_code, result.output


@pytest.mark.parametrize(
    ("b", "status", "message"),
    [
        ([0.0, 0.0], 0, "agree: on 1 set of inputs"),
        ([0.0, 3.0], 1, "after:  'arith.subf' at subtract.mlir:2:6"),
        ([np.nan, np.nan], 3, "no defined number"),
        ([0.0], 2, "'arg1' has shape [1]"),
    ],
)
def test_equiv_on_the_users_inputs(b, status, message):
    np.savez("in.npz", arg0=[1.0, 2.0], arg1=b)
    found, output = invoke(equiv, "add.mlir subtract.mlir --inputs in.npz")
    assert (found, message in output) == (status, True), output


@pytest.mark.parametrize(
    ("expected", "status", "message"),
    [
        ({"result0": [1.0, 5.000001]}, 0, "agree"),
        ({"result0": [1.0, 5.001]}, 1, "result 0 at [1] is 5.0 and should be 5.001"),
        ({"result0": [1.0]}, 1, "has shape [2], but [1] is expected"),
        ({"logits": [1.0, 5.0]}, 1, "error: the expected results have no array 'result0'"),
    ],
)
def test_run_against_expected_results(expected, status, message):
    np.savez("out.npz", **expected)
    found, output = invoke(run, "add.mlir --inputs in.npz --expect out.npz")
    assert (found, message in output) == (status, True), output


@pytest.mark.parametrize(
    ("mode", "status", "message"), [("", 0, "warning: skipped @main"), ("=strict", 1, "error: could not check")]
)
def test_strict_fails_on_a_function_that_cannot_be_checked(mode, status, message):
    text = "func.func private @f() -> i8\nfunc.func @main() -> i8 {\n%r = call @f() : () -> i8\nreturn %r : i8\n}"
    command = [sys.executable, "-m", "pyopt", "--cse", f"--verify-semantics{mode}"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr
