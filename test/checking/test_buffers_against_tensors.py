"""A function on tensors against forms of it on buffers, each with one planted fault."""

import pytest

from pyopt import parse, run_passes
from pyopt.checking import check_equivalence

TENSORS = """
func.func @f(%a: tensor<4xf32> {bufferization.writable = false}, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  %negated = linalg.negf ins(%a : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %sum = linalg.add ins(%negated, %b : tensor<4xf32>, tensor<4xf32>) outs(%b : tensor<4xf32>) -> tensor<4xf32>
  %square = linalg.square ins(%sum : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %sum, %square : tensor<4xf32>, tensor<4xf32>
}"""
BUFFERS = """!b = memref<4xf32>
func.func @f(%a: !b, %b: !b) -> (!b, !b) {
  %negated = memref.alloc() : !b
  %copy = memref.alloc() : !b
  %square = memref.alloc() : !b
  linalg.negf ins(%a : !b) outs(%negated : !b)
  linalg.add ins(%negated, %b : !b, !b) outs(%b : !b)
  memref.copy %b, %copy : !b to !b
  linalg.square ins(%copy : !b) outs(%square : !b)
  memref.dealloc %negated : !b
  memref.dealloc %copy : !b
  return %b, %square : !b, !b
}"""
FREE_NEGATED, FREE_COPY = "  memref.dealloc %negated : !b\n", "  memref.dealloc %copy : !b\n"
DROPPED = BUFFERS.replace("-> (!b, !b)", "-> !b").replace("%b, %square : !b, !b", "%square : !b")


def verdict(after, before=TENSORS):
    (found,) = check_equivalence(parse(before), parse(after), trials=3)
    return found


@pytest.mark.parametrize(("after", "before"), [(BUFFERS, TENSORS), (DROPPED, TENSORS), (DROPPED, BUFFERS)])
def test_the_right_forms_agree(after, before):
    assert str(verdict(after, before)) == "@f: agree: on 3 sets of inputs"


@pytest.mark.parametrize(
    ("after", "detail", "line"),
    [
        (BUFFERS.replace(FREE_COPY, ""), "it leaks memory: 1 buffer is never freed", 4),
        (BUFFERS.replace(FREE_COPY, FREE_COPY * 2), "frees a buffer twice", 12),
        (BUFFERS.replace("  linalg.square", FREE_COPY + "  linalg.square"), "has been deallocated", 10),
        (BUFFERS.replace(FREE_COPY, FREE_COPY + "memref.dealloc %a : !b\n"), "frees argument 0", 12),
        (BUFFERS.replace("outs(%negated", "outs(%a").replace("ins(%negated", "ins(%a"), "0, which is not writable", 6),
        (BUFFERS.replace(FREE_COPY, FREE_COPY + "memref.dealloc %square : !b\n"), "is undefined after", None),
        (BUFFERS.replace("linalg.add", "linalg.sub"), "result 0", None),
        (DROPPED.replace("  return", "linalg.negf ins(%b : !b) outs(%b : !b)\nreturn"), "result 0", None),
    ],
)
def test_each_planted_fault_is_found(after, detail, line):
    found = verdict(after)
    assert (found.outcome, found.place and found.place.line) == ("differ", line)
    assert detail in found.detail


def test_a_function_that_frees_nothing_yet_agrees_with_a_note():
    found = verdict(BUFFERS.replace(FREE_COPY, "").replace(FREE_NEGATED, ""))
    assert (found.outcome, found.detail) == ("agree", "on 3 sets of inputs; 2 buffers are never freed")


def test_losing_every_dealloc_is_a_leak():
    assert "leaks memory" in verdict(BUFFERS.replace(FREE_COPY, "").replace(FREE_NEGATED, ""), BUFFERS).detail


def test_a_leak_that_was_there_before_is_no_difference():
    leaking = BUFFERS.replace(FREE_COPY, "")
    assert verdict(leaking, leaking).outcome == "agree"


def test_other_elements_are_not_compared():
    assert verdict(BUFFERS.replace("f32", "f64")).outcome == "undecided"


def test_a_sum_in_another_order_is_not_blamed_for_a_later_fault():
    before = """!t = tensor<16x16xf32>
    func.func @f(%a: !t, %b: !t, %c: !t) -> !t {
      %product = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
      %r = linalg.sub ins(%product, %a : !t, !t) outs(%product : !t) -> !t
      return %r : !t
    }"""
    lowered = parse(before.replace("linalg.sub", "linalg.add"))
    run_passes(lowered, "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops")
    (found,) = check_equivalence(parse(before), lowered)
    assert (found.origin.old.place().line, found.origin.new.place().line) == (4, 4)
