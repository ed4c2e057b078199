"""Freeing, views of bytes, and nests of loops that run at once."""

import numpy as np
import pytest
from interpreter.running import main_of, run

from pyopt.interpreter import Array, Machine
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported

CONSTANTS = "\n".join([f"%c{number} = arith.constant {number} : index" for number in range(9)])


def program(arguments, body, results=""):
    return f"func.func @main({arguments}) -> ({results}) {{\n{CONSTANTS}\n{body}\n}}"


def test_a_dealloc_frees_each_allocation_once_unless_it_is_retained():
    text = program(
        "%p: i1",
        """%a = memref.alloc() : memref<f32>
        %b = memref.alloc() : memref<f32>
        %owned = bufferization.dealloc (%a, %a, %b : memref<f32>, memref<f32>, memref<f32>) if (%p, %p, %p)
          retain (%b : memref<f32>)
        return %owned : i1""",
        "i1",
    )
    for condition, unfreed in (True, 1), (False, 2):
        machine = Machine()
        (owned,) = machine.run(main_of(text), [Array(condition)])
        assert (bool(owned.data), len(machine.unfreed)) == (condition, unfreed)


def test_freeing_the_stack_is_undefined():
    with pytest.raises(UndefinedBehaviour, match="on the stack"):
        run(program("", "%a = memref.alloca() : memref<f32>\nmemref.dealloc %a : memref<f32>\nreturn"))


def test_views_of_bytes_see_each_others_writes():
    text = program(
        "%bytes: memref<8xi8>, %x: f32",
        """%floats = memref.view %bytes[%c4][] : memref<8xi8> to memref<1xf32>
        %halves = memref.view %bytes[%c2][%c3] : memref<8xi8> to memref<?xi16>
        %before = memref.load %halves[%c2] : memref<?xi16>
        memref.store %x, %floats[%c0] : memref<1xf32>
        %after = memref.load %halves[%c2] : memref<?xi16>
        memref.store %after, %halves[%c0] : memref<?xi16>
        return %before, %after : i16, i16""",
        "i16, i16",
    )
    assert run(text, np.arange(8, dtype=np.int8), np.float32(2)) == [0x0706, 0x4000, [0, 1, 0, 64, 0, 0, 0, 64]]


def test_a_view_of_unwritten_bytes_is_undefined_and_one_past_the_end_is_an_error():
    body = """%bytes = memref.alloc() : memref<8xi8>
        %view = memref.view %bytes[%c{}][] : memref<8xi8> to memref<f32>
        %x = memref.load %view[] : memref<f32>
        return %x : f32"""
    assert run(program("", body.format(4), "f32")) == [None]
    with pytest.raises(UndefinedBehaviour, match="views bytes 5 to 9"):
        run(program("", body.format(5), "f32"))


def nest(loaded, stored, source="%a"):
    """a[stored] = 3 * source[loaded] + b[i, j], at each point of an 8 by 8 nest."""
    return program(
        "%a: memref<8x8xi32>, %b: memref<8x8xi32>",
        f"""%three = arith.constant 3 : i32
        %turned = memref.transpose %a (i, j) -> (j, i) : memref<8x8xi32> to memref<8x8xi32, strided<[1, 8]>>
        affine.for %i = 0 to 8 {{
          scf.for %j = %c0 to %c8 step %c1 {{
            %before = affine.apply affine_map<(j) -> ((j + 7) mod 8)>(%j)
            %half = affine.apply affine_map<(j) -> (j floordiv 2)>(%j)
            %y = memref.load %b[%i, %j] : memref<8x8xi32>
            %chosen = arith.index_cast %y : i32 to index
            %x = memref.load {source}[{loaded}] : memref<8x8xi32{", strided<[1, 8]>" * (source == "%turned")}>
            %scaled = arith.muli %x, %three : i32
            %sum = arith.addi %scaled, %y : i32
            memref.store %sum, %a[{stored}] : memref<8x8xi32>
          }}
        }}
        return""",
    )


@pytest.mark.parametrize(
    ("text", "most_steps"),
    [
        (nest("%i, %j", "%i, %j"), 30),
        (nest("%i, %c0", "%i, %c0"), 100),
        (nest("%c0, %j", "%c0, %j"), 100),
        (nest("%chosen, %j", "%i, %j", "%b"), 30),
        (nest("%i, %before", "%i, %j"), None),
        (nest("%j, %i", "%i, %j"), None),
        (nest("%i, %j", "%i, %j", "%turned"), None),
        (nest("%i, %half", "%i, %half"), None),
        (nest("%i, %chosen", "%i, %chosen"), None),
        (nest("%chosen, %j", "%i, %j"), None),
    ],
)
def test_a_nest_gives_what_plain_iteration_does(text, most_steps):
    arguments = [Array(data) for data in np.random.default_rng(0).integers(8, size=(2, 8, 8), dtype=np.int32)]
    fast, plain = Machine(), Machine("reference")
    np.testing.assert_array_equal(*[machine.run(main_of(text), arguments)[0].data for machine in (fast, plain)])
    assert plain.steps > 500
    assert most_steps is None or fast.steps <= most_steps


def test_a_nest_still_checks_its_bounds():
    with pytest.raises(UndefinedBehaviour, match="index 8 is out of bounds"):
        run(nest("%i, %j", "%i, %j").replace("0 to 8", "0 to 9"), *np.zeros((2, 8, 8), np.int32))


def test_a_poison_memref_may_be_passed_on_but_not_read():
    body = """%bad = ub.poison : memref<f32>
        %chosen = arith.select %p, %bad, %a : memref<f32>
        %x = memref.load %chosen[] : memref<f32>
        return %x : f32"""
    text = program("%a: memref<f32>, %p: i1", body, "f32")
    assert run(text, np.float32(2), False) == [2, 2]
    with pytest.raises(UndefinedBehaviour):
        run(text, np.float32(2), True)


@pytest.mark.parametrize("type", ["memref<?xf32>", "tensor<?xf32>"])
def test_an_unused_poison_may_have_a_dynamic_size(type):
    body = f"""%bad = ub.poison : {type}
        return %a : i32"""
    assert run(program("%a: i32", body, "i32"), np.int32(3)) == [3]


def test_a_layout_that_is_a_map_gives_its_offset_and_strides():
    type = "memref<2x3xf32, affine_map<(i, j) -> (i * 8 + j * 2 + 5)>>"
    body = f"""%m = memref.alloc() : {type}
        %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
          : {type} -> memref<f32>, index, index, index, index, index
        return %offset, %strides#0, %strides#1 : index, index, index"""
    assert run(program("", body, "index, index, index")) == [5, 8, 2]


def test_a_structured_op_runs_only_on_views_of_bytes_that_are_apart():
    body = """%a = memref.view %bytes[%c0][] : memref<4xi8> to memref<2xi8>
        %b = memref.view %bytes[%cSTART][] : memref<4xi8> to memref<2xi8>
        linalg.copy ins(%a : memref<2xi8>) outs(%b : memref<2xi8>)
        return"""
    text, bytes = program("%bytes: memref<4xi8>", body), np.int8([1, 2, 3, 4])
    assert run(text.replace("START", "2"), bytes) == [[1, 2, 1, 2]]
    with pytest.raises(Unsupported, match="overlapping views"):
        run(text.replace("START", "1"), bytes)
