"""--weights, and the stand-ins for weights that have no data."""

import numpy as np
import pytest
from click.testing import CliRunner
from safetensors.numpy import save_file

from pyopt.cli import equiv, run

MODEL = """
util.global private @gain = #flow.parameter.named<"model"::"layer.gain"> : tensor<2xf32>
func.func @main() -> tensor<2xf32> {
  %gain = util.global.load @gain : tensor<2xf32>
  %shift = arith.constant dense_resource<shift> : tensor<2xf32>
  %r = arith.subf %gain, %shift : tensor<2xf32>
  return %r : tensor<2xf32>
}
"""


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "model.mlir").write_text(MODEL)
    return lambda name, tensors: save_file(tensors, tmp_path / name)


def invoke(command, *arguments):
    return CliRunner().invoke(command.main, arguments)


def test_weights_are_found_by_name_in_any_file(save):
    save("a.safetensors", {"layer.gain": np.float32([[5], [7]])})
    save("b.safetensors", {"shift": np.float32([1, 2]), "spare": np.int8([1])})
    done = invoke(run, "model.mlir", "--weights=a.safetensors", "--weights=b.safetensors")
    assert done.output == "result0: tensor<2xf32>\n[4., 5.]\n"


def test_what_the_files_lack_gets_a_stand_in_and_a_note(save):
    save("a.safetensors", {"layer.gain": np.float32([5, 7])})
    done = invoke(run, "model.mlir", "--weights=a.safetensors")
    assert done.exit_code == 0
    assert "no data for the weight 'shift': the run uses seeded stand-ins" in done.output


@pytest.mark.parametrize(("operands", "status"), [("%gain, %shift", 0), ("%shift, %gain", 1)])
def test_both_sides_get_the_same_stand_ins(save, tmp_path, operands, status):
    (tmp_path / "other.mlir").write_text(MODEL.replace("%gain, %shift", operands))
    done = invoke(equiv, "model.mlir", "other.mlir")
    assert done.exit_code == status
    assert "no data for 2 weights" in done.output


@pytest.mark.parametrize("tensor", [np.float32([1, 2, 3]), np.int32([1, 2]), np.float16([1, 2])])
def test_a_weight_of_another_type_is_refused(save, tensor):
    save("a.safetensors", {"shift": tensor})
    done = invoke(run, "model.mlir", "--weights=a.safetensors")
    assert done.exit_code == 1
    assert "but 'tensor<2xf32>' is expected" in done.output


@pytest.mark.parametrize(("path", "message"), [("model.mlir", "is not a safetensors file"), ("gone", "cannot read")])
def test_a_bad_file_is_bad_input(save, path, message):
    done = invoke(equiv, "model.mlir", "model.mlir", "--weights", path)
    assert done.exit_code == 2
    assert message in done.output
