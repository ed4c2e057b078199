import pytest

import pyopt
from pyopt.transforms import empty_tensors


def folded(op, type):
    module = pyopt.parse(
        f"""func.func @f(%n: index, %data: tensor<?x4xf32>) -> {type} {{
          %empty = tensor.empty(%n) : tensor<?x4xf32>
          %result = tensor.{op} {type}
          return %result : {type}
        }}"""
    )
    pyopt.apply_greedily(module, empty_tensors.PATTERNS)
    pyopt.verify(module)
    return module.body.first.body.terminator.operands[0].producer, pyopt.to_text(module)


@pytest.mark.parametrize(
    ("op", "type", "size"),
    [
        ("extract_slice %empty[0, 1] [%n, 1] [1, 1] : tensor<?x4xf32> to", "tensor<?xf32>", "empty(%arg0)"),
        ("collapse_shape %empty [[0, 1]] : tensor<?x4xf32> into", "tensor<?xf32>", "s0 * 4"),
        (
            "expand_shape %empty [[0], [1, 2]] output_shape [%n, 2, 2] : tensor<?x4xf32> into",
            "tensor<?x2x2xf32>",
            "empty(%arg0)",
        ),
        ("concat dim(0) %empty, %empty : (tensor<?x4xf32>, tensor<?x4xf32>) ->", "tensor<?x4xf32>", "s0 + s1"),
    ],
)
def test_views_of_empty_are_empty(op, type, size):
    producer, text = folded(op, type)
    assert producer.name == "tensor.empty"
    assert size in text


def test_concatenation_with_data_stays():
    producer, _ = folded("concat dim(0) %empty, %data : (tensor<?x4xf32>, tensor<?x4xf32>) ->", "tensor<?x4xf32>")
    assert producer.name == "tensor.concat"
