"""util, hal, flow, iree_tensor_ext and check."""

import numpy as np
import pytest
from interpreter.running import function, main_of, run

import pyopt
from pyopt.analysis.program_cost import cost_of
from pyopt.analysis.sizing import GivenSizes
from pyopt.checking import check_equivalence
from pyopt.interfaces.constants import constant_value, is_constant
from pyopt.interpreter import UndefinedBehaviour, execute
from pyopt.interpreter.entry_points import choose_function

BOUND = "!iree_tensor_ext.dispatch.tensor"
ROWS = "tensor<?x2xf32>"

STAGE = f"""
util.func @main$async(%view: !hal.buffer_view, %wait: !hal.fence, %done: !hal.fence) -> !hal.buffer_view {{
  %n = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %x = hal.tensor.import wait(%wait) => %view : !hal.buffer_view -> {ROWS}{{%n}}
  %y = flow.dispatch.workgroups[%n](%x, %n) : ({ROWS}{{%n}}, index) -> {ROWS}{{%n}} =
      (%in: {BOUND}<readonly:{ROWS}>, %size: index, %out: {BOUND}<writeonly:{ROWS}>) {{
    %m = iree_tensor_ext.dispatch.workload.ordinal %size, 0 : index
    %a = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0, 0], sizes = [%m, 2], strides = [1, 1]
        : {BOUND}<readonly:{ROWS}>{{%m}} -> {ROWS}
    %b = linalg.mul ins(%a, %a : {ROWS}, {ROWS}) outs(%a : {ROWS}) -> {ROWS}
    iree_tensor_ext.dispatch.tensor.store %b, %out, offsets = [0, 0], sizes = [%m, 2], strides = [1, 1]
        : {ROWS} -> {BOUND}<writeonly:{ROWS}>{{%m}}
    flow.return
  }}
  %ready = hal.tensor.barrier join(%y : {ROWS}) => %done : !hal.fence
  %result = hal.tensor.export %ready : {ROWS}{{%n}} -> !hal.buffer_view
  util.return %result : !hal.buffer_view
}}
util.func @main(%view: !hal.buffer_view) -> !hal.buffer_view {{
  %none = util.null : !hal.fence
  %result = util.call @main$async(%view, %none, %none) : (!hal.buffer_view, !hal.fence, !hal.fence) -> !hal.buffer_view
  util.return %result : !hal.buffer_view
}}
"""


def test_a_buffer_view_is_the_tensor_that_it_carries():
    assert run(STAGE, [[1.0, 2.0], [3.0, 4.0]]) == [[[1, 4], [9, 16]]]


def test_an_asynchronous_twin_is_not_the_default_function():
    assert choose_function(pyopt.parse(STAGE.replace("@main", "@model")), None).sym_name.value == "model"


def test_sizes_reach_a_kernel_through_a_buffer_view_and_a_dispatch():
    cost = cost_of(pyopt.parse(STAGE), GivenSizes.read("arg0=5x2"))
    assert (cost.kernels, cost.bytes, cost.work, cost.dynamic) == (1, 40, 10, 0)


def test_storage_that_is_written_is_an_output_and_an_unread_view_takes_anything():
    text = """util.func @main(%cache: !hal.buffer_view, %unread: !hal.buffer_view) -> !hal.buffer_view {
      %old = hal.tensor.import %cache : !hal.buffer_view -> tensor<2xi8>
      %new = arith.addi %old, %old : tensor<2xi8>
      %kept = hal.tensor.alias %new : tensor<2xi8> to %cache : !hal.buffer_view
      %result = hal.tensor.export %old : tensor<2xui8> as tensor<2xi8> -> !hal.buffer_view
      util.return %result : !hal.buffer_view }"""
    assert [output.tolist() for output in execute(main_of(text), [1, -1], [0.5])] == [[1, 255], [2, -2]]


GLOBALS = """
util.global private @seed = 3 : i32
util.global private @late : i32
util.global private mutable @total : i32
util.initializer {
  %seed = util.global.load @seed : i32
  %square = arith.muli %seed, %seed : i32
  util.global.store %square, @late : i32
  %unsettled = util.global.load @late : i32
  util.return
}
util.func @main() -> (i32, i32) {
  %late = util.global.load @late : i32
  %before = util.global.load @total : i32
  %pointer = util.global.address @total : !util.ptr<i32>
  util.global.store.indirect %late, %pointer : i32 -> !util.ptr<i32>
  %after = util.global.load @total : i32
  util.return %before, %after : i32, i32
}
"""


def test_initializers_run_first_and_a_global_without_a_value_is_zero():
    assert run(GLOBALS) == [0, 9]


def test_only_a_load_that_cannot_change_is_a_constant():
    loads = [op for op in pyopt.parse(GLOBALS).walk() if op.name == "util.global.load"]
    assert [is_constant(load) for load in loads] == [True, False, True, False, False]
    assert [str(constant_value(load)) for load in loads[:3]] == ["3 : i32", "None", "None"]


def test_each_workgroup_runs_and_a_tied_result_starts_as_its_operand():
    line, bound = "tensor<4xi32>", f"{BOUND}<readwrite:tensor<4xi32>>"
    window = "offsets = [%id], sizes = [1], strides = [1]"
    body = f"""%r = flow.dispatch.workgroups[%n](%x) : ({line}) -> %x = (%io: {bound}) {{
      %id = flow.dispatch.workgroup.id[0] : index
      %mine = iree_tensor_ext.dispatch.tensor.load %io, {window} : {bound} -> tensor<i32>
      %twice = arith.addi %mine, %mine : tensor<i32>
      iree_tensor_ext.dispatch.tensor.store %twice, %io, {window} : tensor<i32> -> {bound}
      flow.return }}"""
    assert run(function(f"%x: {line}, %n: index", body, line), [1, 2, 3, 4], 3) == [[2, 4, 6, 4]]


MOVE = function(
    "%x: tensor<4xi32>, %from: index, %to: index, %n: index",
    """%part = flow.tensor.slice %x[%from for %n] : tensor<4xi32> -> tensor<?xi32>{%n}
    %r = flow.tensor.update %part, %x[%to] : tensor<?xi32>{%n} -> %x as tensor<4xi32>""",
    "tensor<4xi32>",
)


def test_slice_and_update():
    assert run(MOVE, [1, 2, 3, 4], 0, 2, 2) == [[1, 2, 1, 2]]
    for starts in (3, 0), (0, 3), (-1, 0):
        with pytest.raises(UndefinedBehaviour, match="out of bounds"):
            run(MOVE, [1, 2, 3, 4], *starts, 2)


@pytest.mark.parametrize(
    ("source", "data", "target", "expected"),
    [
        ("1xi8", [0x7A], "2xi4", [-6, 7]),
        ("2xi16", [0, 0x3F80], "1xf32", [1.0]),
        ("1xcomplex<f32>", [1 - 2j], "2xf32", [1.0, -2.0]),
        ("2xf32", [1.0, -2.0], "1xcomplex<f32>", [1 - 2j]),
    ],
)
def test_a_bitcast_is_little_endian(source, data, target, expected):
    line = f"%r = iree_tensor_ext.bitcast %x : tensor<{source}> -> tensor<{target}>"
    assert run(function(f"%x: tensor<{source}>", line, f"tensor<{target}>"), data) == [expected]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("flow.tensor.reshape %x : tensor<2xi8> -> tensor<3xi8>", "cannot reshape"),
        ("flow.tensor.bitcast %x : tensor<2xi8> -> tensor<3xi8>", "cannot turn 16 bits into 24"),
        ("flow.dispatch.workgroups() : () -> tensor<3xi8> = () { flow.return }", "to have 1 arguments"),
    ],
)
def test_what_irees_verifier_lets_pass_stops_a_run(line, message):
    with pytest.raises(UndefinedBehaviour, match=message):
        run(function("%x: tensor<2xi8>", f"%r = {line}", "tensor<3xi8>"), [1, 2])


def test_an_encoding_changes_no_element():
    lines = """%tiled = flow.tensor.encode %x : tensor<2xi8> -> tensor<2xi8, #iree_encoding.testing<>>
      %r = iree_encoding.unset_encoding %tiled : tensor<2xi8, #iree_encoding.testing<>> -> tensor<2xi8>"""
    assert run(function("%x: tensor<2xi8>", lines, "tensor<2xi8>"), [1, 2]) == [[1, 2]]


def test_a_broken_assumption_is_undefined():
    text = function("%n: index", "%r = util.assume.int %n[<umin = 8, udiv = 4>, <umax = 1>] : index", "index")
    assert [run(text, number) for number in (1, 12)] == [[1], [12]]
    for number in 4, 10:
        with pytest.raises(UndefinedBehaviour, match="break its assumptions"):
            run(text, number)


def test_a_failed_check_ends_the_run():
    text = """func.func @main(%x: tensor<f32>) {
      check.expect_almost_eq_const(%x, dense<1.0> : tensor<f32>, atol 0.25) : tensor<f32>
      return }"""
    assert run(text, np.float32(1.125)) == []
    with pytest.raises(UndefinedBehaviour, match="failed"):
        run(text, np.float32(1.5))


@pytest.mark.parametrize(("op", "outcome"), [("arith.mulf", "agree"), ("arith.addf", "differ")])
def test_a_stage_is_compared_with_its_model(op, outcome):
    model = function(f"%x: {ROWS}", f"%r = {op} %x, %x : {ROWS}", ROWS)
    for before, after in (model, STAGE), (STAGE, model):
        root = pyopt.parse(before)
        only = next(op for op in root.walk() if str(op.attributes.get("sym_name")) == '"main"')
        assert [verdict.outcome for verdict in check_equivalence(root, pyopt.parse(after), only=only)] == [outcome]
