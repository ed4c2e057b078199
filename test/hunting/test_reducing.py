"""pyopt-reduce: each edit in this process, and the command on shell tests."""

import os
import shlex
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import pyopt
from pyopt.hunting.reducing.edits import STRUCTURAL_EDITS
from pyopt.hunting.reducing.goals import Run, SameFailure
from pyopt.hunting.reducing.shapes import SHAPE_EDITS

LAYER = Path(__file__).parents[2] / "examples" / "hunting" / "layer.mlir"
COMMAND = [sys.executable, "-c", "from pyopt.cli.reduce import main; main()"]

PROGRAM = """
memref.global "private" @table : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func private @helper(%x: f32) -> f32 {
  %y = math.sin %x : f32
  return %y : f32
}
func.func @loops(%x: f32, %n: index, %c: i1, %buffer: memref<12xf32> {test.note}) -> (f32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c12 = arith.constant 12 : index
  %sum = scf.for %i = %c0 to %c12 step %c1 iter_args(%partial = %x) -> f32 {
    %item = memref.load %buffer[%i] : memref<12xf32>
    %next = scf.if %c -> f32 {
      %called = func.call @helper(%item) : (f32) -> f32
      scf.yield %called : f32
    } else {
      %root = math.sqrt %partial {test.mark} : f32
      scf.yield %root : f32
    }
    scf.yield %next : f32
  }
  cf.cond_br %c, ^left(%sum : f32), ^right
^left(%value: f32):
  %cos = math.cos %value : f32
  return %cos, %n : f32, index
^right:
  return %x, %c0 : f32, index
}
func.func @shapes(%x: tensor<4x6xf32>, %unused: tensor<24xf32>) -> tensor<3xf32> {
  %weight = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %tanh = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%flat, %unused : tensor<24xf32>, tensor<24xf32>) outs(%flat : tensor<24xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %exp = math.exp %a : f32
    %result = math.tanh %exp : f32
    linalg.yield %result : f32
  } -> tensor<24xf32>
  %slice = tensor.extract_slice %tanh[0] [3] [1] : tensor<24xf32> to tensor<3xf32>
  %product = arith.mulf %slice, %weight : tensor<3xf32>
  return %product : tensor<3xf32>
}
"""


@pytest.fixture
def reduce(tmp_path):
    def run(*arguments, text=PROGRAM):
        (tmp_path / "in put.mlir").write_text(text)
        words = [*COMMAND, "in put.mlir", "-o", "small.mlir", *arguments]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=600)
        small = tmp_path / "small.mlir"
        return done, small.read_text() if small.exists() else None

    return run


def op_names(text):
    return [op.name for op in pyopt.parse(text).walk() if op.dialect not in ("builtin", "func")]


@pytest.mark.parametrize("edit", [*STRUCTURAL_EDITS, *SHAPE_EDITS], ids=lambda edit: edit.name)
def test_each_edit_gives_some_valid_other_program(edit):
    """A worker drops a try that raises, so only here would a fault in an edit show."""
    text = PROGRAM.replace("%unused: ", "%idle: i8, %unused: ")
    results = set()
    for position in range(len(edit.targets(pyopt.parse(text)))):
        root = pyopt.parse(text)
        edit.apply([edit.targets(root)[position]])
        try:
            pyopt.verify(root)
        except pyopt.Error:
            continue
        results.add(str(root))
    assert results - {str(pyopt.parse(text))}


@pytest.mark.parametrize("op", ["math.sqrt", "math.sin", "math.cos", "memref.load"])
def test_only_the_wanted_op_is_left(reduce, op):
    done, small = reduce("--test", f"grep -q {op}")
    assert done.returncode == 0, done.stderr
    assert [name for name in op_names(small) if name not in ("arith.constant", "cf.br")] == [op]
    assert small.count("func.func") == 1 and "test." not in small and "12x" not in small


def test_shapes_shrink_through_a_reshape(reduce):
    _, small = reduce("--test", """sh -c 'grep -q "into tensor" "$0" && grep -q "math.tanh %" "$0"'""")
    assert "tensor<1x1xf32> into tensor<1xf32>" in small and "math.exp" not in small


def test_the_result_does_not_depend_on_the_number_of_jobs(reduce):
    assert len({reduce("--test", "grep -q mulf", "-j", jobs)[1] for jobs in "13"}) == 1


def test_a_crash_stays_the_same_crash(reduce, tmp_path):
    (tmp_path / "tool").write_text(
        'if grep -q math.cos "$1"; then echo "$1:$(wc -l <"$1"):1: error: bad cosine" >&2\n'
        'else echo "$1:1:1: error: something else" >&2; fi; exit 1'
    )
    done, small = reduce("--crashes", "sh tool")
    assert "error: bad cosine" in done.stderr and "math.cos" in small and "scf." not in small


@pytest.mark.parametrize(
    ("first", "alike", "other"),
    [
        (
            "a.mlir:9:2: error: 'x.y' op operand #2 is 'tensor<4x?xf32>'",
            "a.mlir:1:5: error: 'x.y' op operand #0 is 'tensor<1xf32>'",
            "a.mlir:9:2: error: 'x.z' op operand #2 is 'tensor<4x?xf32>'",
        ),
        ("a.cpp:3: Assertion `a' failed.", "error: x\na.cpp:3: Assertion `a' failed.", "Assertion `b' failed."),
        ("PLEASE\n #4 0x12 fuse() (lib)", "PLEASE\n #4 0x34 fuse() (lib)", "PLEASE\n #4 0x12 tile() (lib)"),
    ],
)
def test_failures_are_told_apart(first, alike, other):
    goal = SameFailure("")
    goal.learn(None, Run(134, "", first))
    assert goal.holds(None, Run(134, "", alike))
    assert not goal.holds(None, Run(134, "", other)) and not goal.holds(None, Run(139, "", first))


def test_a_miscompile_is_kept(reduce):
    done, small = reduce("--miscompiles", "sed s/arith.subf/arith.addf/", text=LAYER.read_text())
    assert done.returncode == 0, done.stderr
    assert [name for name in op_names(small) if name != "tensor.empty"] == [
        "linalg.generic",
        "arith.subf",
        "linalg.yield",
    ]
    assert "64" not in small


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--test", "false"], "exits with 1 on the input"),
        (["--crashes", "true"], "does not fail"),
        (["--crashes", "./absent"], "cannot run"),
        (["--miscompiles", "cat"], "no value was seen to differ"),
        (["--miscompiles", "true"], "printed nothing"),
        (["--test", "sleep 60 #", "--timeout", "0.2"], "ran out of time"),
        (["--test", "grep -q 'as a front end'"], "comments or layout"),
        ([], "give one command"),
    ],
)
def test_an_input_of_no_interest_is_refused(reduce, arguments, message):
    done, small = reduce(*arguments, text=LAYER.read_text())
    assert done.returncode and message in done.stderr and "Traceback" not in done.stderr and small is None


def test_a_try_that_hangs_is_not_kept(reduce):
    text = "func.func @f(%x: f32) {\n%y = math.sin %x : f32\nreturn\n}"
    done, small = reduce("--test", """sh -c 'grep -q math.sin "$0" || sleep 60'""", "--timeout", "2", "-j8", text=text)
    assert "math.sin" in small and "were not kept" in done.stderr


def test_ctrl_c_leaves_the_best_result_and_stops_the_tries(tmp_path):
    (tmp_path / "in.mlir").write_text(PROGRAM)
    os.mkfifo(tmp_path / "held")
    # Once the global is gone, a try opens the pipe and hangs.
    script = 'grep -q @loops "$0" && { grep -q @table small.mlir || [ ! -e small.mlir ] || sleep 600 >held; }'
    words = [*COMMAND, "in.mlir", "-o", "small.mlir", "--timeout=600", "--test", f"sh -c {shlex.quote(script)}"]
    # A test run in the background inherits a SIGINT that is ignored.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(words, cwd=tmp_path, preexec_fn=hear) as process, open(tmp_path / "held") as held:
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert held.read() == ""  # It returns once no process holds the pipe.
    small = (tmp_path / "small.mlir").read_text()
    assert "@table" not in small and "scf.for" in op_names(small)
