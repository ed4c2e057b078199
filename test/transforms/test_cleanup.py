"""The options of --inline and --canonicalize, and what --symbol-dce keeps."""

import re

import pytest

import pyopt

CALL = """
func.func private @callee(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}
func.func @caller(%x: i32) -> i32 {
  %0 = call @callee(%x) : (i32) -> i32
  return %0 : i32
}
"""
SUMS = """
func.func @f(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %0 = arith.addi %x, %c1 : i32
  %1 = arith.addi %0, %c1 : i32
  %2 = arith.addi %1, %c1 : i32
  return %2 : i32
}
"""
SYMBOLS = """
func.func private @dead_declaration()
func.func nested @dead_nested()
func.func private @dead_ping() {
  call @dead_pong() : () -> ()
  return
}
func.func private @dead_pong() {
  call @dead_ping() : () -> ()
  return
}
memref.global "private" @dead_global : memref<i32>
memref.global "private" @live_global : memref<i32>
func.func private @live_helper() {
  %0 = memref.get_global @live_global : memref<i32>
  return
}
module @live_table attributes {sym_visibility = "private"} {
  func.func nested @live_inner()
  func.func nested @dead_inner()
}
func.func @live_public() attributes {uses = [{deep = @live_table::@live_inner}]} {
  call @live_helper() : () -> ()
  return
}
"""


def after(pipeline, text):
    module = pyopt.parse(text, allow_unregistered=True)
    pyopt.run_passes(module, pipeline)
    return str(module)


@pytest.mark.parametrize(
    ("options", "products"),
    [
        ("default-pipeline=", 2),
        ("default-pipeline=cse", 1),
        ("default-pipeline=cse,canonicalize", 0),
        ("op-pipelines=func.func(cse)", 1),
    ],
)
def test_inline_tidies_with_the_chosen_passes(options, products):
    text = after(f"inline{{{options}}}", CALL)
    assert "@callee" not in text
    assert text.count("arith.muli") == products


@pytest.mark.parametrize(("threshold", "inlined"), [(0, False), (199, False), (200, True)])
def test_inlining_threshold_is_a_percentage_of_the_caller(threshold, inlined):
    assert ("@callee" not in after(f"inline{{inlining-threshold={threshold}}}", CALL)) == inlined


def test_inlined_ops_remember_their_call():
    module = pyopt.parse(CALL, name="a.mlir")
    pyopt.run_passes(module, "inline")
    assert "callsite(" in pyopt.to_text(module, locations=True)


def test_canonicalize_stops_at_its_limits():
    assert after("canonicalize", SUMS).count("arith.addi") == 1
    assert after("canonicalize{max-iterations=1 max-num-rewrites=1}", SUMS).count("arith.addi") == 2


def test_symbol_dce_keeps_what_public_symbols_lead_to():
    live = {name for name in re.findall(r"@\w+", SYMBOLS) if name.startswith("@live")}
    assert set(re.findall(r"@\w+", after("symbol-dce", SYMBOLS))) == live


@pytest.mark.parametrize(
    ("pipeline", "text", "message"),
    [
        ("func.func(inline)", CALL, "does not define a symbol table"),
        ("func.func(symbol-dce)", CALL, "does not define a symbol table"),
        ("inline{op-pipelines=cse}", CALL, "expects an op's name around 'cse'"),
        ("symbol-dce", '"other.region"() ({}) : () -> ()', "potentially unknown symbol table"),
        ("canonicalize{max-iterations=1 test-convergence}", SUMS, "did not converge"),
    ],
)
def test_errors(pipeline, text, message):
    with pytest.raises(pyopt.Error, match=message):
        after(pipeline, text)
