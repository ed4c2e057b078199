"""`--verify-semantics` names the step of a schedule that changed a value. The faults here are planted."""

import subprocess
import sys

import pytest

PLUGIN = """
import pyopt

Sub = pyopt.op_class("arith.subi")


@pyopt.pattern(Sub)
def swap_operands(op, rewriter):
    if op.operands[0].producer:
        return False
    rewriter.set_operands(op, op.operands[::-1])
    return True


class Swap(pyopt.EachOp, name="transform.faulty.swap"):
    format = "$target $attributes : $type(target)"
    target = pyopt.field.operand(pyopt.AN_OP_HANDLE)

    def apply_to(self, op, rewriter, state):
        for inner in op.walk():
            if isinstance(inner, Sub):
                swap_operands.rewrite(inner, rewriter)


pyopt.pattern_set("faulty", swap_operands)
"""
PAYLOAD = """func.func @f(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  %r = arith.subi %x, %square : i32
  return %r : i32
}
"""
SCHEDULE = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.debug.emit_remark_at %f, "once" : !transform.any_op
    transform.apply_cse to %f : !transform.any_op
    transform.foreach %f : !transform.any_op {
    ^bb0(%op: !transform.any_op):
      transform.apply_dce to %op : !transform.any_op
      STEP : !transform.any_op
    }
    transform.annotate %root "is.done" : !transform.any_op
    transform.yield
  }
}
"""


@pytest.mark.parametrize(
    ("step", "pattern"),
    [("transform.faulty.swap %op", False), ("transform.apply_patterns to %op {transform.apply_patterns.faulty}", True)],
)
def test_the_line_of_the_faulty_step_is_named(tmp_path, step, pattern):
    for name, text in ("faulty.py", PLUGIN), ("in.mlir", PAYLOAD), ("steps.mlir", SCHEDULE.replace("STEP", step)):
        (tmp_path / name).write_text(text, "utf-8")
    flags = "--load-dialect-plugin=faulty.py", "--transform-preload-library=transform-library-paths=steps.mlir"
    command = [sys.executable, "-m", "pyopt", "in.mlir", *flags, "--transform-interpreter", "--verify-semantics"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert "steps.mlir:9:7: note: at fault is this step of the schedule" in result.stderr
    assert ("'swap_operands' on 'arith.subi'" in result.stderr) == pattern
    assert result.stderr.count("remark: once") == 1
