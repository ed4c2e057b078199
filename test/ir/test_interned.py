"""Equal attributes are one object, and large ones go with the last module that uses them."""

import gc
import tracemalloc

import pytest

import pyopt

COUNT = 250_000
TYPE = f"tensor<{COUNT}xi32>"
HOLDERS = {
    "constant": '%c = arith.constant dense<"0xDATA"> : TYPE',
    "nested": 'module attributes {a.b = [{weight = dense<"0xDATA"> : TYPE}]} {}',
    "resource": "%c = arith.constant dense_resource<w> : TYPE\n"
    '{-# dialect_resources: {builtin: {w: "0x04000000DATA"}} #-}',
    "string": 'module attributes {a.b = "DATA"} {}',
    "opaque": 'module attributes {a.b = #a.blob<"DATA">} {}',
    "distinct": 'module attributes {a.b = [distinct[0]<dense<"0xDATA"> : TYPE>]} {}',
    "small beside large": '%c = arith.constant dense<"0xSEED00000000"> : tensor<2xi32> // DATA',
    "inlined": """func.func private @g(%x: i32) -> i32 { %y = arith.muli %x, %x : i32  return %y : i32 }
        func.func @f(%x: i32) -> i32 { %y = call @g(%x) : (i32) -> i32  return %y : i32 } // DATA""",
}


def text_of(holder, seed):
    data = f"{seed:08X}" + "0000803F" * (COUNT - 1)
    return holder.replace("TYPE", TYPE).replace("SEED", f"{seed:08X}").replace("DATA", data)


@pytest.mark.parametrize("holder", HOLDERS.values(), ids=HOLDERS)
def test_dropped_modules_leave_nothing_large(holder):
    def use(seed):
        module = pyopt.parse(text_of(holder, seed), allow_unregistered=True)
        pyopt.run_passes(module, "inline, canonicalize, cse")
        pyopt.to_text(module)

    use(1)
    tracemalloc.start()
    try:
        for seed in range(2, 5):
            use(seed)
        gc.collect()
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < COUNT


def test_large_constants_that_are_alive_are_still_one_object():
    first, second = (pyopt.parse(text_of(HOLDERS["constant"], 9)) for _ in range(2))
    gc.collect()
    assert first.body.ops[0].attributes["value"] is second.body.ops[0].attributes["value"]


def test_a_constant_is_one_object_however_it_was_written():
    as_hex = pyopt.parse_attribute('dense<"0x0100000002000000"> : tensor<2xi32> // ' + "padding " * 100)
    assert pyopt.parse_attribute("dense<[1, 2]> : tensor<2xi32>") is as_hex
