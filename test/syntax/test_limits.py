"""Small inputs that would otherwise overflow the stack or fill the memory."""

import sys
import tracemalloc

import pytest

import pyopt
from pyopt.syntax.printer import PrintOptions, print_pieces


def holding(attribute):
    return f'"test.op"() {{a = {attribute}}} : () -> ()'


def chain(first, link, depth):
    links = "".join(f"#a{n + 1} = {link.format(previous=f'#a{n}', n=n)}\n" for n in range(depth))
    return f"#a0 = {first}\n{links}{holding(f'#a{depth}')}"


NESTINGS = {
    "regions": lambda n: '"test.op"() ({' * n + "}) : () -> ()" * n,
    "modules": lambda n: "module {" * n + "}" * n,
    "arrays": lambda n: holding("[" * n + "]" * n),
    "dictionaries": lambda n: holding("{a = " * n + "1" + "}" * n),
    "function types": lambda n: holding("(" * n + "i1" + ") -> i1" * n),
    "parentheses": lambda n: holding(f"affine_map<(d) -> ({'(' * n}d{')' * n})>"),
    "affine operators": lambda n: holding(f"affine_map<(d)[s] -> (d{' mod s' * n})>"),
    "literals": lambda n: holding(f"dense<{'[' * n}1{']' * n}> : tensor<{'1x' * n}i8>"),
    "locations": lambda n: holding("loc(" + '"a"(' * n + '"b"' + ")" * n + ")"),
    "opaque attributes": lambda n: holding("#other.a" + "<" * n + ">" * n),
    "aliases": lambda n: chain("1", "[{previous}]", n),
    "distinct aliases": lambda n: chain("1", "distinct[{n}]<{previous}>", n),
}


@pytest.mark.parametrize("nested", NESTINGS.values(), ids=NESTINGS)
def test_deep_nesting_works_at_the_callers_recursion_limit(nested):
    limit = sys.getrecursionlimit()
    module = pyopt.parse(nested(300))
    pyopt.run_passes(module, "canonicalize")
    assert str(pyopt.parse(str(module))) == str(module)
    assert module.walk()[0] is module
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize("nested", NESTINGS.values(), ids=NESTINGS)
def test_deeper_nesting_is_refused(nested):
    with pytest.raises(pyopt.Error, match="deeper than the limit") as refusal:
        pyopt.parse(nested(100_000))
    assert refusal.value.place is not None


@pytest.mark.parametrize(
    "text",
    [
        chain("1", "[{previous}, {previous}]", 100),
        holding(f"{'9' * 5000} : i20000"),
        holding(f"0x{'F' * 5000} : i20001"),
        holding(f"dense<[{'1, ' * 999}2]> : tensor<1000xi16000000>"),
    ],
    ids=["doubling aliases", "decimal", "hexadecimal", "wide elements"],
)
def test_huge_values_are_refused(text):
    with pytest.raises(pyopt.Error, match="the limit of"):
        pyopt.parse(text)


def test_a_huge_splat_folds_without_being_expanded():
    type = "tensor<1000000x1000000xf32>"
    module = pyopt.parse(
        f"func.func @f() -> {type} {{ %a = arith.constant dense<1.5> : {type}\n"
        f"%b = arith.addf %a, %a : {type}\n return %b : {type} }}"
    )
    pyopt.run_passes(module, "canonicalize")
    assert f"dense<3.000000e+00> : {type}" in str(module)


def test_no_recursion_follows_a_long_chain_of_uses():
    steps = "".join(f"%v{n + 1} = arith.muli %v{n}, %v0 : i32\n" for n in range(21_000))
    module = pyopt.parse(f"func.func @f(%v0: i32) {{ {steps} return }}")
    pyopt.run_passes(module, "cse, canonicalize")
    assert [op.name for op in module.walk()] == ["builtin.module", "func.func", "func.return"]


def test_a_weight_is_never_copied_whole():
    digits = bytes(range(256)).hex().upper() * 8000
    text = holding(f'dense<"0x{digits}"> : tensor<2048000xi8>')
    pyopt.parse(holding('dense<"0x00"> : tensor<1xi8>'))
    tracemalloc.start()
    module = pyopt.parse(text)
    length = sum(map(len, print_pieces(module, PrintOptions())))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(digits) / 4 < length
    assert f'dense<"0x{digits}">' in str(module)
