import pytest

from pyopt import parse, run_passes
from pyopt.analysis.memory_cost import MemoryCost, memory_cost_of
from pyopt.analysis.program_cost import cost_of
from pyopt.analysis.sizing import GivenSizes

NEW, FREE = "memref.alloc() : !b", "memref.dealloc %{} : !b"


def measured(*lines):
    helper = f"func.func private @make() -> !b {{ %t = {NEW} %r = {NEW} {FREE.format('t')} return %r : !b }}"
    body = "\n".join(lines)
    text = f"!b = memref<25xf32>\nfunc.func @main(%x: !b) {{\n{body}\nreturn\n}}\n{helper * ('@make' in body)}"
    return memory_cost_of(parse(text))


def test_a_freed_buffer_makes_room():
    lines = f"%a = {NEW}", "memref.copy %x, %a : !b to !b", FREE.format("a"), f"%b = {NEW}", f"%c = {NEW}"
    assert measured(*lines) == MemoryCost(3, 300, 1, 100, peak_bytes=200)


def test_a_loop_that_frees_nothing_piles_up():
    assert measured("affine.for %i = 0 to 7 {", f"%a = {NEW}", "}") == MemoryCost(7, 700, peak_bytes=700)
    assert measured("affine.for %i = 0 to 7 {", f"%a = {NEW}", FREE.format("a"), "}").peak_bytes == 100


def test_a_carried_buffer_overlaps_the_next():
    loop = "%r = affine.for %i = 0 to 7 iter_args(%old = %x) -> !b {"
    assert measured(loop, f"%a = {NEW}", FREE.format("old"), "affine.yield %a : !b", "}").peak_bytes == 200


def test_a_call_adds_its_own_peak_and_leaves_its_result():
    calls = [f"%{name} = call @make() : () -> !b" for name in "ab"]
    assert measured(*calls) == MemoryCost(4, 400, peak_bytes=300)
    assert measured(calls[0], FREE.format("a"), calls[1]).peak_bytes == 200


def test_dynamic_sizes_follow_from_those_given():
    module = parse("""func.func @f(%x: memref<?xi16>) -> memref<?xi16> {
      %copy = bufferization.clone %x : memref<?xi16> to memref<?xi16>
      return %copy : memref<?xi16>
    }""")
    assert memory_cost_of(module).dynamic
    assert memory_cost_of(module, GivenSizes(every_axis=5)) == MemoryCost(1, 10, 1, 10, 10)


@pytest.mark.parametrize("loops", ["loops", "affine-loops", "parallel-loops"])
def test_lowering_leaves_the_work_as_it_was(loops):
    module = parse("""func.func @f(%a: memref<2x3xf32>, %b: memref<3x5xf32>, %c: memref<2x5xf32>, %zero: f32) {
      linalg.fill ins(%zero : f32) outs(%c : memref<2x5xf32>)
      linalg.matmul ins(%a, %b : memref<2x3xf32>, memref<3x5xf32>) outs(%c : memref<2x5xf32>)
      return
    }""")
    before = cost_of(module)
    run_passes(module, f"convert-linalg-to-{loops}")
    assert cost_of(module) == before == (1, 40, 60, 0, 0)
