"""--weights, and the stand-ins for weights that have no data."""

import numpy as np
import pytest

RUN, EQUIV = {"module": "pyopt.cli.run"}, {"module": "pyopt.cli.equiv"}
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
def save(tmp_path):
    from safetensors.numpy import save_file

    (tmp_path / "model.mlir").write_text(MODEL)
    return lambda name, tensors: save_file(tensors, tmp_path / name)


def test_weights_are_found_by_name_in_any_file(pyopt, save):
    save("a.safetensors", {"layer.gain": np.float32([5, 7])})
    save("b.safetensors", {"shift": np.float32([1, 2]), "spare": np.int8([1])})
    done = pyopt("model.mlir", "--weights=a.safetensors", "--weights=b.safetensors", **RUN)
    assert (done.stdout, done.stderr) == ("result0: tensor<2xf32>\n[4., 5.]\n", "")


def test_what_the_files_lack_gets_a_stand_in_and_a_note(pyopt, save):
    save("a.safetensors", {"layer.gain": np.float32([5, 7])})
    done = pyopt("model.mlir", "--weights=a.safetensors", **RUN)
    assert done.returncode == 0
    assert "no data for the weight 'shift': the run uses seeded stand-ins" in done.stderr


@pytest.mark.parametrize(("operands", "status"), [("%gain, %shift", 0), ("%shift, %gain", 1)])
def test_both_sides_get_the_same_stand_ins(pyopt, save, operands, status):
    done = pyopt("model.mlir", "-", input=MODEL.replace("%gain, %shift", operands), **EQUIV)
    assert done.returncode == status
    assert "no data for 2 weights" in done.stderr


@pytest.mark.parametrize("tensor", [np.float32([1, 2, 3]), np.int32([1, 2]), np.float16([1, 2])])
def test_a_weight_of_another_type_is_refused(pyopt, save, tensor):
    save("a.safetensors", {"shift": tensor})
    done = pyopt("model.mlir", "--weights=a.safetensors", **RUN)
    assert done.returncode == 1
    assert "but 'tensor<2xf32>' is expected" in done.stderr


@pytest.mark.parametrize(("path", "message"), [("model.mlir", "is not a safetensors file"), ("gone", "cannot read")])
def test_a_bad_file_is_bad_input(pyopt, save, path, message):
    done = pyopt("model.mlir", "model.mlir", "--weights", path, **EQUIV)
    assert done.returncode == 2
    assert message in done.stderr
