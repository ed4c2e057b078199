"""What the equivalence check catches, what it lets pass, and what it leaves undecided."""

import pytest
from interpreter.running import function, generic

import pyopt
from pyopt.checking import check_equivalence, overall


def check(before, after, **options):
    return check_equivalence(*[pyopt.parse(text, allow_unregistered=True) for text in (before, after)], **options)


def scalar(type, body):
    return function(f"%a: {type}, %b: {type}", body.replace("T", type), type)


def vector(body, type="f32"):
    sizes = "%0 = arith.constant 0 : index\n%n = tensor.dim %v, %0 : V\n"
    return function("%v: V, %i: index", sizes + body, "V").replace("V", f"tensor<?x{type}>")


def row_sums(loops, type="f32"):
    a, o = ("%a", f"tensor<4x9x30x{type}>"), ("%o", f"tensor<4x{type}>")
    body = f"%s = arith.addf %a_, %o_ : {type}\nlinalg.yield %s : {type}"
    return function(f"%a: {a[1]}, %o: {o[1]}", generic(f"{loops}: i, j, k; i", "prr", [a], [o], body), o[1])


def scaled(type, factor):
    return scalar(type, f"%c = arith.constant {factor} : T\n%r = arith.mulf %a, %c : T")


SAME = vector("%r = tensor.cast %v : V to V")
EMPTY = vector("%r = tensor.empty(%n) : V")
SPREAD = vector("%e = tensor.extract %v[%i] : V\n%r = tensor.splat %e[%n] : V")
ALWAYS_FAILS = vector("%e = tensor.extract %v[%n] : V\n%r = tensor.cast %v : V to V")
ONLY_AT = "%k = arith.constant {} : index\n%c = arith.cmpi eq, %n, %k : index\n%m = arith.negf %v : V\n"
ADDS = scalar("i32", "%r = arith.addi %a, %b : T")
ADDS_WITHOUT_OVERFLOW = scalar("i32", "%r = arith.addi %a, %b overflow<nsw> : T")
THRESHOLD = "%k = arith.constant {} : T\n%c = arith.{}, %a, %k : T\n%r = arith.select %c, %a, %b : T"

DIFFERENT = {
    "only at an integer constant": [scalar("i32", THRESHOLD.format(1234, f"cmpi {test}")) for test in ("slt", "sle")],
    "only at a float constant": [scalar("f32", THRESHOLD.format(0.3, f"cmpf {test}")) for test in ("olt", "ole")],
    "negative integers": (scalar("i8", "%r = arith.maxsi %a, %b : T"), scalar("i8", "%r = arith.maxui %a, %b : T")),
    "extreme integers": (
        scalar("i64", "%c = arith.constant 2 : T\n%d = arith.muli %a, %c : T\n%r = arith.divsi %d, %c : T"),
        scalar("i64", "%r = arith.andi %a, %a : T"),
    ),
    "NaN": (scalar("f32", "%r = arith.maximumf %a, %b : T"), scalar("f32", "%r = arith.maxnumf %a, %b : T")),
    "infinity": (scalar("f32", "%r = arith.subf %a, %a : T"), scalar("f32", "%r = arith.constant 0.0 : T")),
    "beyond f32's tolerance": (scaled("f32", 1.0), scaled("f32", 1.0001)),
    "beyond f64's tolerance": (scaled("f64", 1.0), scaled("f64", 1.00000001)),
    "tiny results": (scaled("tensor<16xf32>", "dense<1.0e-20>"), scaled("tensor<16xf32>", "dense<2.0e-20>")),
    "new poison": (ADDS, ADDS_WITHOUT_OVERFLOW),
    "newly uninitialised": (SAME, EMPTY),
    "a new error": (SAME, ALWAYS_FAILS),
    "another shape": (SAME, vector("%r = tensor.concat dim(0) %v, %v : (V, V) -> V")),
    "only at size 1": (SAME, vector(ONLY_AT.format(1) + "%r = arith.select %c, %m, %v : V")),
    "only when long": (SAME, vector(ONLY_AT.format(16).replace("eq", "sgt") + "%r = arith.select %c, %m, %v : V")),
    "an index that is ignored": (SPREAD, SPREAD.replace("%v[%i]", "%v[%0]")),
    "a store that is lost": (
        "func.func @main(%m: memref<f32>, %x: f32) {\nmemref.store %x, %m[] : memref<f32>\nreturn }",
        "func.func @main(%m: memref<f32>, %x: f32) { return }",
    ),
}
ALIKE = {
    "swapped operands": (ADDS, ADDS.replace("%a, %b :", "%b, %a :")),
    "poison made definite": (ADDS_WITHOUT_OVERFLOW, ADDS),
    "indices stay in range": (SPREAD, SPREAD),
    "divisors avoid zero": (scalar("i8", "%r = arith.divsi %a, %b : T"),) * 2,
    "one rounding apart": (scaled("f32", 1.0), scaled("f32", 1.0000001)),
    "another order of summing": (row_sums("i, j, k"), row_sums("i, k, j")),
    "another order of summing in f16": (row_sums("i, j, k", "f16"), row_sums("i, k, j", "f16")),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_found(name, seed):
    assert overall(check(*DIFFERENT[name], seed=seed)) == "differ"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ALIKE)
def test_a_valid_change_agrees(name, seed):
    (verdict,) = check(*ALIKE[name], seed=seed)
    assert verdict.outcome == "agree", verdict.detail


FOREIGN = scalar("i32", '%r = "other.op"() : () -> T')
BUFFER_CASTS = [
    function("%m: memref<2xi32>", f"%r = arith.{cast} %m : memref<2xi32> to memref<2x{type}>", f"memref<2x{type}>")
    for cast, type in [("index_cast", "index"), ("index_castui", "index"), ("bitcast", "f32")]
]
ENDLESS = "func.func @main(%a: i32, %b: i32) -> i32 {\ncf.br ^again\n^again:\ncf.br ^again }"


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (FOREIGN, ADDS, "'other.op' cannot be executed"),
        (ADDS, FOREIGN, "'other.op' cannot be executed"),
        *[(cast, cast, "cannot be executed on a memref") for cast in BUFFER_CASTS],
        (ENDLESS, ENDLESS, "still running after 100 steps"),
        (ADDS, ENDLESS, "still running after 100 steps"),
        (ALWAYS_FAILS, ALWAYS_FAILS, "no inputs were found for which it is defined"),
        (EMPTY, SAME, "no defined number"),
        (scaled("f32", "0x7FC00000"), scaled("f32", "0xFFC00000"), "no defined number"),
        ("func.func @main() { return }", "func.func @main() { return }", "no defined number"),
        (ADDS, ADDS.replace("i32", "i16"), "its type changed"),
        (ADDS, ADDS.replace("@main", "@other"), "does not define it"),
    ],
)
def test_what_could_not_be_run_does_not_agree(before, after, reason):
    (verdict,) = check(before, after, max_steps=100)
    assert verdict.outcome == "undecided"
    assert reason in verdict.detail


def test_sizes_are_found_that_fit_a_reshape_and_a_slice():
    body = """%s = tensor.extract_slice %v[11] [%n] [2] : tensor<?xf32> to tensor<?xf32>
    %r = tensor.expand_shape %s [[0, 1]] output_shape [%m, 5] : tensor<?xf32> into tensor<?x5xf32>"""
    text = function("%v: tensor<?xf32>, %n: index, %m: index", body, "tensor<?x5xf32>")
    assert overall(check(text, text)) == "agree"
    assert overall(check(text, text.replace("[11]", "[10]"))) == "differ"


def test_a_private_function_may_be_dropped_and_nested_modules_are_searched():
    helper = ADDS.replace("@main", "private @helper")
    verdicts = check(f"{helper} module @inner {{ {ADDS} }}", f"{ADDS} module @inner {{ {ADDS} }}")
    assert [(verdict.name, verdict.outcome) for verdict in verdicts] == [("inner::@main", "agree")]
