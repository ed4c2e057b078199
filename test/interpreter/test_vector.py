"""What mlir-runner cannot tell about vector ops: undefined lanes, undefined behaviour and scalable axes."""

import numpy as np
import pytest
from interpreter.running import function, run

import pyopt
from pyopt.checking import check_equivalence
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported

ROW = np.array([1, 2, 3], np.int32)
READ = "vector.transfer_read %t[%i], %pad {in_bounds = [true]} : tensor<?xi32>, vector<3xi32>"


def read(body, start, lanes=(True, True, True)):
    constants = "%pad = arith.constant 9 : i32\n%other = arith.constant dense<7> : vector<3xi32>"
    text = function("%t: tensor<?xi32>, %i: index, %m: vector<3xi1>", f"{constants}\n%r = {body}", "vector<3xi32>")
    return run(text, ROW, start, np.array(lanes))[0]


def masked(op, passthru=""):
    return f"vector.mask %m{passthru} {{ {op} }} : vector<3xi1> -> vector<3xi32>"


def test_lanes_past_the_end_are_padding():
    assert read(READ.replace("true", "false"), 2) == [3, 9, 9]


@pytest.mark.parametrize(("op", "start"), [(READ, 1), (READ.replace("true", "false"), -1), (masked(READ), 1)])
def test_a_lane_outside_is_undefined_behaviour(op, start):
    with pytest.raises(UndefinedBehaviour, match="out of bounds"):
        read(op, start)


def test_a_lane_that_is_masked_off_may_lie_outside():
    assert read(masked(READ), 1, [True, True, False]) == [2, 3, 9]
    assert read(masked(READ, ", %other"), -1, [False, True, True]) == [7, 1, 2]


def test_a_gather_must_stay_inside():
    gather = "vector.gather %t[%i][%other], %m, %other"
    gather += " : tensor<?xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>"
    assert read(gather, -5, [True, False, True]) == [3, 7, 3]
    with pytest.raises(UndefinedBehaviour, match="out of bounds"):
        read(gather, -4)


def test_a_write_leaves_the_old_tensor():
    body = """%c1 = arith.constant 1 : index
    %w = vector.transfer_write %v, %t[%c1] : vector<3xi32>, tensor<3xi32>
    %r = arith.subi %w, %t : tensor<3xi32>"""
    assert run(function("%t: tensor<3xi32>, %v: vector<3xi32>", body, "tensor<3xi32>"), ROW, ROW * 10) == [[0, 8, 17]]


def test_poison_stays_in_its_lane():
    body = """%s = vector.shuffle %v, %v [0, -1] : vector<3xi32>, vector<3xi32>
    %r = vector.bitcast %s : vector<2xi32> to vector<4xi16>"""
    assert run(function("%v: vector<3xi32>", body, "vector<4xi16>"), ROW) == [[1, 0, None, None]]


@pytest.mark.parametrize(("count", "total"), [(1, 3), (2, None)])
def test_poison_counts_only_in_an_active_lane(count, total):
    body = """%s = vector.shuffle %v, %v [2, -1] : vector<3xi32>, vector<3xi32>
    %m = vector.create_mask %n : vector<2xi1>
    %r = vector.mask %m { vector.reduction <add>, %s : vector<2xi32> into i32 } : vector<2xi1> -> i32"""
    assert run(function("%v: vector<3xi32>, %n: index", body, "i32"), ROW, count) == [total]


def test_extracting_outside_gives_poison():
    text = function("%v: vector<3xi32>, %i: index", "%r = vector.extract %v[%i] : i32 from vector<3xi32>", "i32")
    assert run(text, ROW, 3) == [None]


def test_a_contraction_extends_by_the_sign():
    maps = "affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>"
    body = f"""%r = vector.contract {{iterator_types = ["reduction"], indexing_maps = [{maps}]}}
      %a, %b, %c : vector<2xi8>, vector<2xi8> into i32"""
    text = function("%a: vector<2xi8>, %b: vector<2xi8>, %c: i32", body, "i32")
    assert run(text, np.array([-100, 3]), np.array([100, 2]), 1) == [-9993]


def test_scalable_axes_have_twice_their_size():
    body = """%step = vector.step : vector<[2]xindex>
    %scale = vector.vscale
    %all = vector.broadcast %scale : index to vector<[2]xindex>
    %half = vector.scalable.extract %all[0] : vector<[1]xindex> from vector<[2]xindex>
    %r = vector.scalable.insert %half, %step[1] : vector<[1]xindex> into vector<[2]xindex>"""
    assert run(function("", body, "vector<[2]xindex>")) == [[0, 1, 2, 2]]


@pytest.mark.parametrize(
    ("op", "error"),
    [
        ("insert %w, %v[0] : vector<3xf32> into vector<2x4xf32>", UndefinedBehaviour),
        ("multi_reduction <xor>, %v, %v [] : vector<2x4xf32> to vector<2x4xf32>", Unsupported),
    ],
)
def test_nonsense_that_verifies_is_an_error(op, error):
    text = function("%v: vector<2x4xf32>, %w: vector<3xf32>", f"%r = vector.{op}", "vector<2x4xf32>")
    with pytest.raises(error):
        run(text, np.ones((2, 4)), np.ones(3))


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ("vector.print %a : i32", "vector.print %a : i32 punctuation <no_punctuation> vector.print", "agree"),
        ("vector.print %a : i32", "vector.print %b : i32", "differ"),
        ("vector.print %a : i32", "", "differ"),
        ("", 'vector.print str "a"', "differ"),
    ],
)
def test_what_is_printed_is_compared(before, after, outcome):
    programs = [pyopt.parse(function("%a: i32, %b: i32, %r: i32", body, "i32")) for body in (before, after)]
    assert [verdict.outcome for verdict in check_equivalence(*programs)] == [outcome]
