"""iree_linalg_ext and tm_tensor, against NumPy."""

import numpy as np
import pytest
from interpreter.running import main_of, run

from pyopt.interpreter import UndefinedBehaviour, execute

EXT = "iree_linalg_ext"
both_strategies = pytest.mark.parametrize("strategy", ["fast", "reference"])


def program(op, **types):
    """A @main that applies the op to its arguments. `ins(a b)` stands for `ins(%a, %b : their types)`."""
    for keyword in "ins", "outs":
        if f"{keyword}(" in op:
            names = op.partition(f" {keyword}(")[2].partition(")")[0]
            listed = ", ".join([types[name] for name in names.split()])
            op = op.replace(f" {keyword}({names})", f" {keyword}(%{', %'.join(names.split())} : {listed})")
    arguments, count = ", ".join([f"%{name}: {type}" for name, type in types.items()]), len(names.split())
    results = ", ".join([f"%r#{position}" for position in range(count)])
    arrow = ":" if ".fft" in op else "->"
    lines = f"%r:{count} = {op} {arrow} {listed}\nreturn {results} : {listed}"
    return f"func.func @main({arguments}) -> ({listed}) {{\n{lines} }}"


def body(line, type, dialect=EXT, more=""):
    return f"{{ ^bb0(%a: f32, %b: f32{more}): %c = {line} %a, %b : f32\n{dialect}.yield %c : {type} }}"


def floats(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float32)


@pytest.mark.parametrize("predicate", ["ogt", "oge"])
@pytest.mark.parametrize("length", [0, 1, 2, 7, 16, 45])
def test_a_sort_is_stable_under_strict_and_loose_comparisons(predicate, length):
    compare = body(f"arith.cmpf {predicate},", "i1", "tm_tensor", ", %i: i32, %j: i32")
    text = program(f"tm_tensor.sort dimension(0) outs(k v) {compare}", k="tensor<?x3xf32>", v="tensor<?x3xi32>")
    keys = np.round(floats(length, 3) * 2)
    order = np.argsort(-keys, 0, kind="stable")
    expected = [np.take_along_axis(keys, order, 0).tolist(), order.tolist()]
    assert run(text, keys, np.indices(keys.shape)[0]) == expected


@both_strategies
def test_a_sort_reads_its_ins_and_not_its_outs(strategy):
    op = f"{EXT}.sort dimension(0) ins(x) outs(o) {body('arith.cmpf olt,', 'i1')}"
    text = program(op, x="tensor<3xf32>", o="tensor<3xf32>")
    assert run(text, [2.0, 3.0, 1.0], [9.0, 8.0, 7.0], strategy=strategy) == [[1, 2, 3]]


@both_strategies
@pytest.mark.parametrize(("inclusive", "expected"), [("true", [[8, 6, 5], 5]), ("false", [[20, 12, 10], 10])])
def test_scan(inclusive, expected, strategy):
    op = f"{EXT}.scan dimension(0) inclusive({inclusive}) ins(x) outs(x start) {body('arith.subf', 'f32')}"
    text = program(op, x="tensor<3xf32>", start="tensor<f32>")
    assert run(text, [8.0, 2.0, 1.0], 20.0, strategy=strategy) == expected


@pytest.mark.parametrize("name", [f"{EXT}.topk", f"{EXT}.topk_v2", "tm_tensor.topk"])
def test_top_k_prefers_low_indices_and_keeps_a_better_start(name):
    op = f"{name} dimension(0) ins(x) outs(best at) {body('arith.cmpf ogt,', 'i1', name.partition('.')[0])}"
    text = program(op, x="tensor<5xf32>", best="tensor<3xf32>", at="tensor<3xi32>")
    assert run(text, [4.0, 7.0, 4.0, 1.0, 4.0], [9, -np.inf, -np.inf], [77, 99, 99]) == [[9, 7, 4], [77, 1, 0]]


def test_arg_compare_finds_the_first_and_counts_from_its_base():
    op = f"{EXT}.arg_compare dimension(0) ins(x) outs(best at) index_base(%n : index) {body('arith.cmpf olt,', 'i1')}"
    text = program(op, x="tensor<4xf32>", best="tensor<f32>", at="tensor<i32>", n="index")
    assert run(text, [3.0, 1.0, 1.0, 2.0], np.inf, 0, 10) == [1, 11]


SCATTER = program(
    f"{EXT}.scatter dimension_map = [0] unique_indices(false) ins(u at mask) outs(x) {body('arith.subf', 'f32')}",
    u="tensor<4x1xf32>",
    at="tensor<4xi32>",
    mask="tensor<4xi1>",
    x="tensor<2x1xf32>",
)


@both_strategies
def test_scattered_updates_land_in_order_unless_masked(strategy):
    updates = [[10.0], [100.0], [5.0], [1000.0]]
    outputs = run(SCATTER, updates, [1, 1, 50, 1], [1, 1, 0, 1], [[0.5], [1.0]], strategy=strategy)
    assert outputs == [[[0.5], [1000 - (100 - (10 - 1))]]]


def test_a_scatter_out_of_bounds_is_undefined():
    with pytest.raises(UndefinedBehaviour, match="index 2 is out of bounds"):
        run(SCATTER, floats(4, 1), [0, 1, 2, 0], [1] * 4, floats(2, 1))


def test_a_torch_scatter_adds_its_index_to_the_position_in_the_slice():
    op = "tm_tensor.scatter {dimension_map = array<i64: 1>} unique_indices(true) ins(u at) outs(x) "
    text = program(
        op + body("arith.addf", "f32", "tm_tensor"), u="tensor<1x2x2xf32>", at="tensor<1x1xi64>", x="tensor<2x3xf32>"
    )
    assert run(text, [[[1.0, 2.0], [3.0, 4.0]]], [[1]], np.zeros((2, 3))) == [[[0, 1, 2], [0, 3, 4]]]


def test_a_gather_follows_its_dimension_map():
    types = {"x": "tensor<2x3x4xf32>", "at": "tensor<2x2xi32>", "o": "tensor<2x4xf32>"}
    text, data = program(f"{EXT}.gather dimension_map = [1, 0] ins(x at) outs(o)", **types), floats(2, 3, 4)
    assert run(text, data, [[2, 0], [0, 1]], floats(2, 4)) == [data[[0, 1], [2, 0]].tolist()]


def test_the_stages_of_an_fft_make_a_fourier_transform():
    stage = main_of(program(f"{EXT}.fft ins(n) outs(re im)", n="index", re="tensor<8xf32>", im="tensor<8xf32>"))
    signal = floats(8)
    parts = [signal[[0, 4, 2, 6, 1, 5, 3, 7]], np.zeros(8)]
    for level in 1, 2, 3:
        parts = execute(stage, level, *parts)
    np.testing.assert_allclose(parts[0] + 1j * parts[1], np.fft.fft(signal), atol=1e-5)


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum(-1, keepdims=True)


@both_strategies
def test_attention_with_a_transposed_value_and_a_body_that_reads_its_position(strategy):
    maps = [f"affine_map<(m, k, l, n) -> ({loops})>" for loops in ("m, k", "l, k", "n, l", "", "m, l", "n, m")]
    op = f"""{EXT}.attention <indexing_maps = [{", ".join(maps)}]> ins(q k v scale mask) outs(o) {{
      ^bb0(%score: f32):
        %column = {EXT}.index 2 : index
        %whole = arith.index_cast %column : index to i32
        %bias = arith.sitofp %whole : i32 to f32
        %biased = arith.subf %score, %bias : f32
        {EXT}.yield %biased : f32 }}"""
    types = {"q": "tensor<2x4xf32>", "k": "tensor<3x4xf32>", "v": "tensor<5x3xf32>", "scale": "f32"}
    function = main_of(program(op, **types, mask="tensor<2x3xi1>", o="tensor<5x2xf32>"))
    query, key, value, mask = floats(2, 4), floats(3, 4, seed=1), floats(5, 3), np.tri(2, 3, 1, bool)
    (found,) = execute(function, query, key, value, 0.5, mask, floats(5, 2), strategy=strategy)
    weights = softmax(np.where(mask, query @ key.T * 0.5 - np.arange(3), -np.inf))
    np.testing.assert_allclose(found, value @ weights.T, atol=1e-6)


@both_strategies
def test_online_attention_over_two_halves_of_the_keys_is_attention(strategy):
    maps = [f"affine_map<(m, k, l, n) -> ({loops})>" for loops in ("m, k", "l, k", "l, n", "", "l", "n, m", "m", "m")]
    op = f"""{EXT}.online_attention <indexing_maps = [{", ".join(maps)}]> ins(q k v scale mask) outs(o max sum) {{
      ^bb0(%score: f32): {EXT}.yield %score : f32 }}"""
    types = {"q": "tensor<2x4xf32>", "k": "tensor<3x4xf32>", "v": "tensor<3x5xf32>", "scale": "f32"}
    types |= {"mask": "tensor<3xf32>", "o": "tensor<5x2xf32>", "max": "tensor<2xf32>", "sum": "tensor<2xf32>"}
    function = main_of(program(op, **types))
    query, key, value, mask = floats(2, 4), floats(6, 4, seed=1), floats(6, 5), np.arange(6, dtype="f")
    state = np.zeros((5, 2), "f"), np.full(2, -1e30, "f"), np.zeros(2, "f")
    for half in slice(3), slice(3, 6):
        state = execute(function, query, key[half], value[half], 0.5, mask[half], *state, strategy=strategy)
    (total, highest, weight), scores = state, query @ key.T * 0.5 + mask
    np.testing.assert_allclose((total / weight).T, softmax(scores) @ value, atol=1e-6)
    np.testing.assert_allclose(highest, scores.max(1) / np.log(2), rtol=1e-6)


def test_torch_attention_scales_by_the_depth_and_adds_a_float_mask():
    types = dict.fromkeys("qkv", "tensor<2x3x4xf32>")
    function = main_of(program("tm_tensor.attention ins(q k v mask) outs(q)", **types, mask="tensor<2x3x3xf32>"))
    query, key, value = (floats(2, 3, 4, seed=seed) for seed in range(3))
    (found,) = execute(function, query, key, value, mask := floats(2, 3, 3))
    np.testing.assert_allclose(found, softmax(query @ key.swapaxes(1, 2) / 2 + mask) @ value, atol=1e-6)


MAPS = "indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>, affine_map<(i) -> (i)>]"
QUANTISED = {"x": "tensor<5xf32>", "scale": "f32", "zero": "i8", "q": "tensor<5xi8>"}


def test_quantising_rounds_to_even_and_clamps():
    op = f"{EXT}.quantize_affine <{MAPS}, quant_min = 1, quant_max = 255, storage_unsigned, zp_unsigned>"
    text = program(f"{op} ins(x scale zero) outs(q)", **QUANTISED)
    (stored,) = execute(main_of(text), [1.0, 3.0, 1e9, -1e9, np.nan], 2.0, 130, [0] * 5)
    assert stored.view(np.uint8).tolist() == [130, 132, 255, 1, 1]


@pytest.mark.parametrize(("flags", "first"), [("", -57.0), (", input_unsigned", 199.0)])
def test_dequantising_reads_the_sign_as_told(flags, first):
    text = program(f"{EXT}.dequantize_affine <{MAPS}{flags}> ins(q scale zero) outs(x)", **QUANTISED)
    assert run(text, floats(5), 0.5, 1, [200, 1, 2, 3, 4]) == [[first / 2, 0, 0.5, 1, 1.5]]


def test_on_buffers_the_outs_are_written():
    text = f"""func.func @main(%x: memref<3xf32>) {{
      tm_tensor.sort dimension(0) outs(%x : memref<3xf32>) {body("arith.cmpf olt,", "i1", "tm_tensor")}
      return }}"""
    assert run(text, [2.0, 3.0, 1.0]) == [[1, 2, 3]]
