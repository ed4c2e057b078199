"""The builtin types, attributes and ops: how each prints, and what is refused. Each agrees with `mlir-opt` 22."""

import re

import pytest

import pyopt


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("tensor<0x1xf32>", None),
        ("tensor<4 x ? x f8E4M3FN>", "tensor<4x?xf8E4M3FN>"),
        ("tensor<4xf32, >", "tensor<4xf32>"),
        ("memref<4xi8, affine_map<(i) -> (i)>, 0>", "memref<4xi8>"),
        ("memref<4xi8, strided<[-1], offset: ?>, 3>", None),
        ("vector<[4]x2xbf16>", None),
        ("tuple<complex<si7>, () -> (i1), none>", "tuple<complex<si7>, () -> i1, none>"),
        ("!my<box<3>>", "!my.box<3>"),
        ("255 : i8", "-1 : i8"),
        ("[1, 2.0, 3 : i32]", "[1, 2.000000e+00, 3 : i32]"),
        ('{z, "a b" = "\\n", B = unit}', '{B, "a b" = "\\0A", z}'),
        ("array<i8: 255, 1>", "array<i8: -1, 1>"),
        ("array<ui1: true>", None),
        ("dense<[7, 7]> : tensor<2xi4>", "dense<7> : tensor<2xi4>"),
        ("dense<[-1, 0]> : tensor<2xsi1>", "dense<[true, false]> : tensor<2xsi1>"),
        ('dense<"0x05"> : tensor<3xi1>', "dense<[true, false, true]> : tensor<3xi1>"),
        ("dense<(1, 2)> : tensor<2xcomplex<i8>>", "dense<(1,2)> : tensor<2xcomplex<i8>>"),
        ("sparse<[[0, 1]], [5]> : tensor<2x2xi8>", "sparse<[[0, 1]], 5> : tensor<2x2xi8>"),
        ("distinct[18446744073709551615]<>", "distinct[0]<>"),
        ("affine_set<(i)[n] : (i <= n)>", "affine_set<(d0)[s0] : (-d0 + s0 >= 0)>"),
    ],
)
def test_printed(written, printed):
    assert str(pyopt.parse_attribute(written)) == (printed or written)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("tensor<2xtuple<>>", "invalid tensor element type"),
        ("vector<0xf32>", "positive constant sizes"),
        ("complex<index>", "invalid element type"),
        ("memref<2xi8, strided<[1, 1]>>", "strides to match the rank"),
        ("strided<[-9223372036854775808]>", "64-bit signed integer or '?'"),
        ("128 : si8", "out of range"),
        ("array<i1: 1>", "'true' or 'false'"),
        ("dense<[1]> : tensor<2xi8>", "does not match type"),
        ("sparse<[[2]], [1]> : tensor<2xi8>", "not contained within"),
        ("distinct[-1]<>", "expected integer"),
        ("!my.box <3>", "expected no space"),
        ("!arith.number", "has no types"),
        ("#linalg.iterator<parallel>", "unknown attribute `iterator`"),
        ('loc("f":-1:2)', "expected integer"),
        ('loc("f":4294967296:2)', "fits in 32 bits"),
        ('loc("f":1 to 2:3)', "expected"),
    ],
)
def test_refused_attribute(written, message):
    with pytest.raises(pyopt.Error, match=re.escape(message)):
        pyopt.parse_attribute(written)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("module attributes {plain} {}", "dialect-prefixed names"),
        ("module { ^a(%x: i1): }", "should have no arguments"),
        ("module @m {} module @m {}", "redefinition of symbol"),
        ("func.func @f()", "cannot have public visibility"),
        ("func.func private @f(i1 {plain})", "only have dialect attributes"),
        ("func.func @f(i1) { return }", "entry block must have 1 arguments"),
        ("func.func @f() -> i1 { return }", "has 0 operands"),
        ("func.func @f(%x: i8) -> i1 { return %x : i8 }", "doesn't match function result type"),
        ("func.func @f() { call @g() : () -> () return }", "does not reference a valid function"),
        ("func.func @f(%x: i1) { call @f() : () -> () return }", "incorrect number of operands"),
        ("func.func @f() { %g = constant @f : (i1) -> () return }", "mismatched type"),
        ("func.func @f() { return return }", "must be the last operation"),
        ('func.func @f() { "func.return"() <{}> : () -> () }', "does not support properties"),
        ('func.func @f() { "a.b"(%x) : (i1) -> () %x = arith.constant true return }', "does not dominate"),
        ("%x = arith.constant true func.func @f() -> i1 { return %x : i1 }", "defined outside the region"),
        ("func.func @f() { ^a: cf.br ^a }", "may not have predecessors"),
        ("func.func @f(%c: i1) { cf.cond_br %c weights([4294967296, 1]), ^a, ^a ^a: return }", "too large"),
        ("func.func @f() { cf.br ^nowhere }", "undefined block"),
        (
            '"affine.linearize_index"() <{operandSegmentSizes = array<i8: 0, 0>, static_basis = array<i64>}>'
            " : () -> index",
            "operandSegmentSizes",
        ),
        (
            "func.func @f(%n: index) { scf.parallel (%i) = (%n) to (%n) step (%n) {"
            ' "scf.reduce"(%i) : (index) -> () } return }',
            "number of reduction regions",
        ),
        (
            'func.func @f(%a: memref<4xi8>) { linalg.generic {iterator_types = ["parallel"], indexing_maps ='
            " [affine_map<(i) -> (i * 9223372036854775807)>, affine_map<(i) -> (i)>]}"
            " ins(%a : memref<4xi8>) outs(%a : memref<4xi8>) { ^b(%x: i8, %y: i8): linalg.yield %x : i8 } return }",
            "overflows",
        ),
    ],
)
def test_refused_op(text, message):
    with pytest.raises(pyopt.Error, match=re.escape(message)) as raised:
        pyopt.parse(text, allow_unregistered=True)
    assert raised.value.place is not None


@pytest.mark.parametrize("written", ["", "{nontemporal = false}"])
def test_generic_form_shows_an_optional_default_only_if_it_was_written(written):
    module = pyopt.parse(f"func.func @f(%m: memref<i8>) {{ %x = memref.load %m[] {written} : memref<i8> return }}")
    assert ("nontemporal" in pyopt.to_text(module, generic=True)) == bool(written)
    assert "nontemporal" not in pyopt.to_text(module)
