"""Past some length a chain is rewritten in another order, so that time stays linear. The result must not change."""

import pytest

import pyopt
from pyopt.transforms import inline, result_dims
from pyopt.transforms.fusion import elementwise

SAME, SWAPPED = "affine_map<(i, j) -> (i, j)>", "affine_map<(i, j) -> (j, i)>"
SQUARE, DYNAMIC = "tensor<3x3xf32>", "tensor<?x?xf32>"


def generic(result, inputs, maps, body, init="%init", type=SQUARE):
    arguments = ", ".join(f"%in{at}: f32" for at in range(len(inputs) + 1))
    return f"""{result} = linalg.generic {{indexing_maps = [{", ".join(maps)}, {SAME}],
        iterator_types = ["parallel", "parallel"]}}
        ins({", ".join(inputs)} : {", ".join([type] * len(inputs))}) outs({init} : {type}) {{
      ^bb0({arguments}):
        {body}
        linalg.yield %r : f32
      }} -> {type}"""


def function(arguments, steps, type=SQUARE):
    init = f"%init = tensor.empty() : {type}" if type == SQUARE else ""
    typed = ", ".join(f"{name}: {type}" for name in arguments)
    return "\n".join([f"func.func @main({typed}) -> {type} {{", init, *steps, f"return %v{len(steps)} : {type} }}"])


def position(loop):
    return f"""%i = linalg.index {loop} : index
        %whole = arith.index_cast %i : index to i32
        %position = arith.sitofp %whole : i32 to f32"""


def wide(length):
    steps = [
        generic(
            f"%v{n + 1}",
            [f"%v{n}", f"%a{n}"][:: 1 if n % 3 else -1],
            [SWAPPED, SAME],
            "%r = arith.subf %in0, %in1 : f32",
        )
        for n in range(length)
    ]
    return function(["%v0", *[f"%a{n}" for n in range(length)]], steps)


def indexed(length):
    body = "\n%r = arith.subf %position, %in0 : f32"
    steps = [
        generic(f"%v{n + 1}", [f"%v{n}"], [SWAPPED if n % 3 else SAME], position(n % 2) + body) for n in range(length)
    ]
    return function(["%v0"], steps)


def dynamic(length):
    steps = [
        f"""%zero{n} = arith.constant 0 : index
        %one{n} = arith.constant 1 : index
        %rows{n} = tensor.dim %v{n}, %one{n} : {DYNAMIC}
        %columns{n} = tensor.dim %v{n}, %zero{n} : {DYNAMIC}
        %init{n} = tensor.empty(%rows{n}, %columns{n}) : {DYNAMIC}
        """
        + generic(f"%v{n + 1}", [f"%v{n}"], [SWAPPED], "%r = arith.negf %in0 : f32", f"%init{n}", DYNAMIC)
        for n in range(length)
    ]
    return function(["%v0"], steps, DYNAMIC)


def calls(length):
    callers = [
        f"""func.func {"@main" if n == length - 1 else f"private @f{n + 1}"}(%x: f32) -> f32 {{
          %before = math.cos %x : f32
          %inner = call @f{n}(%before) : (f32) -> f32
          %after = arith.addf %inner, %x : f32
          return %after : f32
        }}"""
        for n in range(length)
    ]
    return "\n".join(["func.func private @f0(%x: f32) -> f32 { return %x : f32 }", *callers])


class Edits(pyopt.Instrument):
    count = 0

    def inserted(self, op):
        self.count += 1 + len(op.operands)

    modified = inserted


def rewritten(text, pipeline):
    module, edits = pyopt.parse(text), Edits()
    pyopt.run_passes(module, pipeline, instruments=[edits])
    return module, edits.count


CHAINS = [
    (wide, "linalg-fuse-elementwise-ops", elementwise, "_WIDE"),
    (indexed, "linalg-fuse-elementwise-ops", elementwise, "_MANY_USERS"),
    (dynamic, "linalg-fold-unit-extent-dims", result_dims, "_LONG_CHAIN"),
    (calls, "inline", inline, "_DEEPEST_NEST"),
]


@pytest.mark.parametrize(("chain", "pipeline", "module", "threshold"), CHAINS)
def test_the_shortcut_saves_work_and_changes_nothing(chain, pipeline, module, threshold, monkeypatch):
    text = chain(60 if chain is dynamic else 250)
    quick, few_edits = rewritten(text, pipeline)
    monkeypatch.setattr(module, threshold, 10**6)
    plain, many_edits = rewritten(text, pipeline)
    assert str(quick) == str(plain)
    assert 2 * few_edits < many_edits
    assert pyopt.equivalent(pyopt.parse(text), quick)


def test_an_index_that_joins_a_fused_body_later_is_still_translated():
    """--optimize fuses arithmetic and copies with different fusers, and each remembers what a body held."""
    arithmetic = "\n".join(f"%t{n + 1} = arith.addf %t{n}, %in1 : f32" for n in range(6))
    steps = [
        generic("%v1", ["%v0"], [SAME], "%r = math.exp %in0 : f32"),
        generic("%v2", ["%v0"], [SAME], "%i = linalg.index 0 : index\n%r = tensor.extract %v0[%i, %i] : " + SQUARE),
        generic(
            "%v3",
            ["%v1", "%v2"],
            [SAME, SAME],
            f"%t0 = arith.negf %in0 : f32\n{arithmetic}\n%r = arith.negf %t6 : f32",
        ),
        generic("%v4", ["%v3"], [SWAPPED], "%r = math.tanh %in0 : f32"),
    ]
    text = function(["%v0"], steps)
    fused, _ = rewritten(text, "linalg-fuse-elementwise{no-recompute}")
    assert str(fused).count("linalg.generic") == 1
    assert pyopt.equivalent(pyopt.parse(text), fused)
