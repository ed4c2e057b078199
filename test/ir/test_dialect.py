"""What a plug-in's `Dialect` owns: types, attributes, canonicalisations, execution rules and interfaces."""

import numpy as np
import pytest

import pyopt
from pyopt import Trait, field, registry
from pyopt.interfaces import interface
from pyopt.interpreter import execute
from pyopt.ir.parametrized import DialectAttribute, DialectType


class Fixed(DialectType, name="door.fixed"):
    bits: int
    element: pyopt.Type
    is_signed: bool = True

    def verify(self):
        if self.bits <= 0:
            raise ValueError("needs at least one bit")


class Tiles(DialectAttribute, name="door.tiles"):
    label: str
    sizes: tuple[int, ...]


class Twice(pyopt.SameTypeForm, name="door.twice"):
    traits = Trait.PURE | Trait.SAME_TYPES
    input, output = field.operand(), field.result()


class Same(Twice, name="door.same"):
    pass


@pyopt.pattern(Same)
def drop_same(op, rewriter):
    rewriter.replace(op, [op.input])
    return True


@pytest.fixture(autouse=True)
def door(monkeypatch):
    monkeypatch.setattr(registry, "DIALECTS", dict(registry.DIALECTS))
    execution = {Twice: lambda op, x: x + x}
    dialect = pyopt.Dialect(types=[Fixed], attributes=[Tiles], canonicalizations=[drop_same], execution=execution)
    pyopt.register_dialect("door", dialect)


def test_types_and_attributes_are_read_into_their_classes_and_printed_back():
    fixed = pyopt.parse_type("tensor<2x!door.fixed< 8,i16 , true>>").element
    assert fixed is Fixed(8, element=pyopt.parse_type("i16"))
    assert str(fixed) == "!door.fixed<8, i16>"
    assert str(pyopt.parse_type("!door.fixed<8, i16, false>")) == "!door.fixed<8, i16, false>"
    assert pyopt.parse_attribute('#door.tiles<"a", [1, 2]>') is Tiles("a", [1, 2])
    assert str(Tiles("a", [1, 2])) == '#door.tiles<"a", [1, 2]>'


def test_a_type_may_have_a_rule_of_its_own(tmp_path):
    (tmp_path / "door.lark").write_text('span_parameters: "<" integer "to" integer ">"\n')

    class Span(DialectType, name="door.span"):
        syntax = pyopt.Grammar(tmp_path / "door.lark").rule("span_parameters")
        low: int
        high: int

        def write(self, p):
            return f"<{self.low} to {self.high}>"

    pyopt.register_dialect("door", pyopt.Dialect(types=[Span]))
    assert pyopt.parse_type("!door.span<-1  to 4>") is Span(-1, 4)
    assert str(pyopt.parse_type("tuple<!door.span<1 to 4>, i1>")) == "tuple<!door.span<1 to 4>, i1>"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!door.fixed<0, i8>", "needs at least one bit"),
        ("!door.fixed<f32, i8>", "expected int for parameter 'bits'"),
        ("!door.fixed", "takes the parameters <bits, element, is_signed>"),
        ("!door.fixed<1, i8, true, 2>", "takes the parameters"),
        ("!door.fixt<1>", "unknown type `fixt` in dialect `door`"),
    ],
)
def test_bad_parameters_are_errors(text, message):
    with pytest.raises(pyopt.Error, match=message):
        pyopt.parse_type(text)


def test_a_dialect_that_lists_no_types_keeps_them_as_text():
    pyopt.register_dialect("door")
    assert str(pyopt.parse_type("!door.fixed<any thing>")) == "!door.fixed<any thing>"


def test_canonicalisations_and_execution_rules():
    module = pyopt.parse(
        "func.func @f(%x: f32) -> f32 {\n%a = door.same %x : f32\n%b = door.twice %a : f32\nreturn %b : f32 }"
    )
    pyopt.run_passes(module, "canonicalize")
    assert "door.same" not in str(module)
    assert execute(module.body.first, np.float32(3)) == [6]


def test_an_interface_answers_by_the_nearest_class_or_safely():
    @interface
    def factor(op, scale):
        return None

    twice, same, other = Twice(), Same(), pyopt.op_class("arith.addf")()
    assert factor(same, 1) is None
    factor.of(Twice)(lambda op, scale: 2 * scale)
    assert [factor(op, 3) for op in (twice, same, other)] == [6, 6, None]
    factor.always(1, Same)
    assert [factor(op, 3) for op in (twice, same)] == [6, 1]
    assert not factor.is_attached(other)


def test_a_pass_can_be_registered_again_but_not_over_a_built_in_one(monkeypatch):
    monkeypatch.setattr(registry, "PASSES", dict(registry.PASSES))
    pyopt.register_pass("door")(lambda root: None)
    second = pyopt.register_pass("door")(lambda root: None)
    assert registry.find_pass("door") is second
    with pytest.raises(pyopt.Error, match="already registered"):
        pyopt.register_pass("cse")(second)
    with pytest.raises(pyopt.Error, match="already registered"):
        pyopt.register_dialect("arith")
