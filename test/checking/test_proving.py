"""Proofs, confirmed counterexamples and "undecided"; and that the prover's meanings are the interpreter's."""

import numpy as np
import pytest
from interpreter.running import function, main_of

import pyopt
from pyopt.checking import check_equivalence
from pyopt.checking.draws import draw
from pyopt.interpreter import Array, Machine, UndefinedBehaviour
from pyopt.interpreter.numbers import format_of

z3 = pytest.importorskip("z3")

from pyopt.checking.proving.execution import SymbolicMachine, array_of, terms_of  # noqa: E402
from pyopt.checking.proving.terms import any_of  # noqa: E402


def scalar(body, type="i32"):
    return function(f"%a: {type}, %b: {type}", body.replace("T", type).replace(";", "\n"), type)


def wide_sum(mode):
    """It cannot overflow. There the modes truly differ, and the verdict would depend on which inputs Z3 picks."""
    widened = "%x = arith.extf %a : f16 to f32\n%y = arith.extf %b : f16 to f32"
    return function("%a: f16, %b: f16", f"{widened}\n%r = arith.addf %x, %y {mode} : f32", "f32")


def proved(before, after, seconds=60):
    (verdict,) = check_equivalence(pyopt.parse(before), pyopt.parse(after), trials=2, proof_seconds=seconds)
    return verdict


SUM = scalar("%r = arith.addi %a, %b : T")
RARE = "%k = arith.constant 77777 : T; %m = arith.muli %a, %k : T; %c = arith.cmpi eq, %m, %b : T;"
RARE += "%d = arith.cmpi ugt, %a, %k : T; %rare = arith.andi %c, %d : i1; %s = arith.addi %a, %b : T;"
PAIR = "tensor<2xi8>"
SWAPPED = "%0 = tensor.extract_slice %a[0] [1] [1] : T to U; %1 = tensor.extract_slice %a[1] [1] [1] : T to U;"
SWAPPED = (SWAPPED + "%s = tensor.concat dim(0) %1, %0 : (U, U) -> T;").replace("U", "tensor<1xi8>")
TOTAL = (
    "%z = arith.constant dense<0> : tensor<i8>; %d = linalg.dot ins(%s, %s : T, T) outs(%z : tensor<i8>) -> tensor<i8>;"
)
TOTAL += "%e = tensor.extract %d[] : tensor<i8>; %r = tensor.splat %e : T"
CASES = {
    "a sum by its carries": (
        SUM,
        scalar("%x = arith.ori %a, %b : T; %y = arith.andi %a, %b : T; %r = arith.addi %x, %y : T"),
        "agree",
    ),
    "poison made definite": (SUM.replace("%b :", "%b overflow<nsw> :"), SUM, "agree"),
    "tensors": (scalar(SWAPPED + TOTAL, PAIR), scalar(TOTAL.replace("%s", "%a"), PAIR), "agree"),
    "a rare value": (SUM, scalar(RARE + "%r = arith.select %rare, %a, %s : T"), "differ"),
    "rare poison": (SUM, scalar(RARE + "%p = ub.poison : T; %r = arith.select %rare, %p, %s : T"), "differ"),
    "a rare trap": (
        SUM,
        scalar(RARE + 'scf.if %rare { cf.assert %no, "rare" }; %r = arith.addi %a, %b : T').replace(
            "scf.if", "%no = arith.cmpi ult, %a, %k : i32\nscf.if"
        ),
        "differ",
    ),
    "only rounding": (
        scalar("%k = arith.constant 3.0 : T; %r = arith.divf %a, %k : T", "f16"),
        scalar("%k = arith.constant 0.33333 : T; %r = arith.mulf %a, %k : T", "f16"),
        "undecided",
    ),
    "an unknown function of equal values": (
        scalar("%s = arith.negf %a : T; %t = arith.negf %s : T; %r = math.exp %t : T", "f32"),
        scalar("%r = math.exp %a : T", "f32"),
        "agree",
    ),
    "what an unknown function does": (
        scalar("%s = arith.negf %a : T; %r = math.cos %s : T", "f32"),
        scalar("%r = math.cos %a : T", "f32"),
        "undecided",
    ),
    "another rounding mode": (
        wide_sum(""),
        wide_sum("upward"),
        "undecided",
    ),
    "one rounding mode": (
        scalar("%r = arith.addf %a, %b upward : T", "f16"),
        scalar("%s = arith.negf %a : T; %t = arith.negf %s : T; %r = arith.addf %t, %b upward : T", "f16"),
        "agree",
    ),
    "an unknown function with other attributes": (
        scalar("%c = arith.convertf %a upward : T to bf16; %r = arith.convertf %c : bf16 to T", "f16"),
        scalar("%c = arith.convertf %a downward : T to bf16; %r = arith.convertf %c : bf16 to T", "f16"),
        "undecided",
    ),
    "an unknown property": (SUM, scalar('%r = "arith.addi"(%a, %b) <{saturates}> : (T, T) -> T'), "undecided"),
    "nothing defined": (scalar("%r = ub.poison : T"), SUM, "undecided"),
    "dynamic shapes": (*[scalar("%r = arith.addi %a, %a : T", "tensor<?xi8>")] * 2, "undecided"),
    "a loop of unknown length": (
        *[
            scalar(
                "%r = scf.for %i = %a to %b step %b iter_args(%x = %a) -> T { scf.yield %i : T }",
                "index",
            )
        ]
        * 2,
        "undecided",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(name):
    before, after, outcome = CASES[name]
    verdict = proved(before, after)
    assert (verdict.outcome, verdict.is_proof) == (outcome, outcome == "agree"), verdict.detail
    if outcome == "differ":
        assert (
            pyopt.equivalent(
                pyopt.parse(before), pyopt.parse(after), inputs=[a.data for a in verdict.arguments]
            ).outcome
            == "differ"
        )


def test_running_out_of_time_is_undecided_and_sampling_is_no_proof():
    before = scalar("%r = arith.remui %a, %b : T", "i64")
    after = scalar("%q = arith.divui %a, %b : T; %m = arith.muli %q, %b : T; %r = arith.subi %a, %m : T", "i64")
    assert "no answer within" in proved(before, after, 0.01).detail
    sampled = pyopt.equivalent(pyopt.parse(before), pyopt.parse(after))
    assert sampled and not sampled.is_proof and "prove" not in repr(sampled)


def ops(template, names, source, target=None):
    return [(template.replace("OP", name), source, target or source) for name in names.split()]


DIVISIONS = "divsi divui remsi remui floordivsi ceildivsi ceildivui"
OPS = [
    *ops("arith.OP %a, %b : S", f"addi muli maxsi minui shli shrsi shrui {DIVISIONS}", "i3"),
    *ops("arith.OP %a, %b overflow<nsw> : S", "addi subi muli shli", "i3"),
    *ops("arith.OP %a, %b overflow<nuw> : S", "addi subi muli shli", "i3"),
    *ops("arith.OP %a, %b exact : S", "divsi divui shrsi shrui", "i3"),
    *ops("math.OP %a : S", "absi ctpop ctlz cttz", "i3"),
    *ops("arith.OP %a, %b : S", "addf divf maximumf minimumf maxnumf minnumf", "f16"),
    *ops("arith.mulf %a, %b OP : S", "upward downward toward_zero", "f16"),
    *ops("math.OP %a : S", "round roundeven floor ceil trunc sqrt", "bf16"),
    *ops("arith.cmpf OP, %a, %b : S", "oeq one ueq une olt uge ord uno", "f32", "i1"),
    *ops("arith.OP %a : S to R", "fptosi fptoui", "f16", "i3"),
    *ops("arith.OP %a : S to R", "fptosi fptoui", "f16", "i32"),
    *ops("arith.OP %a : S to R", "sitofp uitofp", "i32", "bf16"),
    *ops("arith.truncf %a OP : S to R", "downward toward_zero", "f32", "f16"),
]


@pytest.mark.parametrize(("op", "source", "target"), OPS)
def test_a_formula_means_what_the_interpreter_computes(op, source, target):
    main = main_of(
        function(f"%a: {source}, %b: {source}", "%r = " + op.replace("S", source).replace("R", target), target)
    )
    type, result_type, rng = main.signature.inputs[0], main.signature.results[0], np.random.default_rng(0)
    for style in ("halves", "special", "wide", "signed") * 6:
        arguments = [Array(draw(rng, format_of(type), (), style)) for _ in "ab"]
        machine = SymbolicMachine()
        (found,) = terms_of(
            *machine.run(main, [array_of(terms_of(array, type), ()) for array in arguments]), result_type
        )
        try:
            (wanted,) = terms_of(*Machine().run(main, arguments), result_type)
            claim = z3.And(found.poison == wanted.poison, z3.Or(wanted.poison, found.value == wanted.value))
            claim = z3.And(claim, z3.Not(any_of(machine.undefined_behaviour)))
        except UndefinedBehaviour:
            claim = any_of(machine.undefined_behaviour)
        assert z3.is_true(z3.simplify(claim)), [array.data for array in arguments]
