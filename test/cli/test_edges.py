"""What the commands do when a disk is full, a run fails late, or a file is of a neighbouring kind."""

import os
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

IDENTITY = "func.func @main(%x: tensor<3x{0}>) -> tensor<3x{0}> {{ return %x : tensor<3x{0}> }}"
PROGRAM = IDENTITY.format("f32")
PLUGIN = """
import pyopt

class Twice(pyopt.Op, name="toy.twice"):
    x, y = pyopt.field.operand(), pyopt.field.result()

def twice(op, x):
    return 2 * x

pyopt.register_dialect("toy", pyopt.Dialect(execution={Twice: twice}))
"""
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")


@pytest.fixture
def command(tmp_path):
    """Runs pyopt-run or pyopt-equiv in a folder that holds in.mlir."""
    (tmp_path / "in.mlir").write_text(PROGRAM)

    def run(name, *arguments, **streams):
        launch = [sys.executable, "-c", f"from pyopt.cli.{name} import main; main()", *arguments]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        return subprocess.run(launch, cwd=tmp_path, text=True, **streams)

    return run


@pytest.mark.parametrize("flag", ["--report=missing/r.html", "--explain-json=missing/r.json"])
def test_a_run_that_fails_after_its_passes_leaves_the_output_whole(pyopt, tmp_path, flag):
    (tmp_path / "out.mlir").write_text("old")
    assert pyopt(flag, "-o", "out.mlir", input=PROGRAM).returncode == 1
    assert (tmp_path / "out.mlir").read_text() == "old"


def test_so_does_an_interrupt_while_the_report_is_drawn(pyopt, tmp_path):
    (tmp_path / "out.mlir").write_text("old")
    (tmp_path / "stop.py").write_text(
        "import pyopt.cli.insight\ndef stop(*_): raise KeyboardInterrupt\npyopt.cli.insight.render_page = stop"
    )
    assert pyopt("--load-pass-plugin=stop.py", "--report=r.html", "-o", "out.mlir", input=PROGRAM).returncode == 130
    assert (tmp_path / "out.mlir").read_text() == "old"


@pytest.mark.parametrize("path", ["/dev/fd/1", "/dev/stdout", "/dev/stderr", "link"])
def test_a_path_to_a_stream_writes_to_that_stream(pyopt, tmp_path, path):
    (tmp_path / "link").symlink_to("/dev/fd/1")
    (tmp_path / "log").write_text("before\n")
    with open(tmp_path / "log", "a") as log:
        assert pyopt("-o", path, input=PROGRAM, stdout=log, stderr=log).returncode == 0
        log.write("after\n")
    text = (tmp_path / "log").read_text()
    assert text.startswith("before\nmodule {")
    assert text.endswith("after\n")


@needs_full_device
def test_a_full_disk_is_not_a_difference(command):
    with open("/dev/full", "w") as full:
        result = command("equiv", "in.mlir", "in.mlir", stdout=full)
        assert (result.returncode, result.stderr) == (
            2,
            "pyopt: error: cannot write the output: No space left on device\n",
        )
        assert command("equiv", "in.mlir", "missing.mlir", stdout=full, stderr=full).returncode == 2


@pytest.mark.parametrize(
    ("element", "dtype"), [("bf16", ml_dtypes.bfloat16), ("f8E4M3FN", ml_dtypes.float8_e4m3fn), ("i4", ml_dtypes.int4)]
)
def test_narrow_arrays_are_read_from_files_and_from_python(command, tmp_path, element, dtype):
    from pyopt import parse
    from pyopt.interpreter import execute, functions_of

    data = np.array([1, -2, 3]).astype(dtype)
    (tmp_path / "in.mlir").write_text(IDENTITY.format(element))
    np.savez(tmp_path / "in.npz", arg0=data)
    assert command("run", "in.mlir", "--inputs=in.npz", "-o", "out.npz").stderr == ""
    assert np.load(tmp_path / "out.npz")["result0"].tolist() == [1, -2, 3]
    assert execute(functions_of(parse(IDENTITY.format(element)))["main"], data)[0].tolist() == [1, -2, 3]


def test_an_npy_file_is_the_first_argument(command, tmp_path):
    np.save(tmp_path / "in.npy", [1.5, 2.5, 3.5])
    assert "[1.5, 2.5, 3.5]" in command("run", "in.mlir", "--inputs=in.npy").stdout
    assert "numpy.savez" in command("run", "in.mlir", "--inputs=in.mlir").stderr


def test_the_executing_commands_load_plugins(command, tmp_path):
    program = "func.func @main() -> f32 {{ %x = arith.constant 1.5 : f32  %y = {}  return %y : f32 }}"
    (tmp_path / "toy.py").write_text(PLUGIN)
    (tmp_path / "toy.mlir").write_text(program.format('"toy.twice"(%x) : (f32) -> f32'))
    (tmp_path / "sum.mlir").write_text(program.format("arith.addf %x, %x : f32"))
    assert command("run", "toy.mlir", "--load-dialect-plugin=toy.py").stdout == "result0: f32\n3.\n"
    assert command("equiv", "toy.mlir", "sum.mlir", "--load-pass-plugin", "toy.py").returncode == 0
    assert command("equiv", "toy.mlir", "sum.mlir").returncode == 3
    assert command("equiv", "toy.mlir", "sum.mlir", "--load-pass-plugin=missing.py").returncode == 2
