"""The public API, used as docs/python-api.md promises."""

import subprocess
import sys

import pytest

import pyopt

TEXT = """\
func.func @f(%x: f32) -> f32 {
  %a = arith.mulf %x, %x : f32
  %b = arith.mulf %x, %x : f32
  %sum = arith.addf %a, %b : f32
  return %sum : f32
}
"""


def test_import_loads_nothing_else():
    code = "import sys, pyopt; print([name for name in sys.modules if name.startswith('pyopt')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['pyopt']\n"


def test_every_public_name_exists_and_has_a_docstring():
    assert sorted(name for names in pyopt._HOMES.values() for name in names if name[0] != "_") == sorted(pyopt.__all__)
    assert [name for name in pyopt.__all__ if not getattr(pyopt, name).__doc__] == []
    assert set(pyopt.__all__) <= set(dir(pyopt))
    assert not hasattr(pyopt, "no_such_name")


@pytest.mark.parametrize("pipeline", ["cse", "func.func(cse), canonicalize{top-down=0}", "builtin.module(any(cse))"])
def test_passes_run_in_place(pipeline):
    module = pyopt.parse(TEXT)
    pyopt.run_passes(module, pipeline)
    assert str(module).count("arith.mulf") == 1
    assert "%sum = arith.addf %a, %a" in pyopt.to_text(module, keep_names=True)


def test_an_inner_op_prints_with_its_functions_names():
    assert str(pyopt.parse(TEXT).walk()[4]) == "%2 = arith.addf %0, %1 : f32"


def test_errors_carry_their_place(tmp_path):
    file = tmp_path / "bad.mlir"
    file.write_text(TEXT.replace("%a, %b", "%a, %c"))
    with pytest.raises(pyopt.Error) as caught:
        pyopt.parse_file(file)
    place = caught.value.place
    assert (place.file, place.line, place.column) == (str(file), 4, 25)
    assert str(caught.value) == f"{file}:4:25: error: use of undeclared SSA value name"


def test_a_bad_edit_is_the_callers_error():
    module = pyopt.parse(TEXT)
    module.walk()[2].detach()
    assert "<<UNKNOWN SSA VALUE>>" in str(module)
    for check in pyopt.verify, lambda op: pyopt.run_passes(op, "cse"):
        with pytest.raises(pyopt.Error, match=r"operand #0 does not dominate|using value defined outside"):
            check(module)


def test_names_and_parts_are_checked():
    assert pyopt.parse_type("tensor<2 x f32>") is pyopt.parse_type("tensor<2xf32>")
    with pytest.raises(pyopt.Error, match="expected the end of the text"):
        pyopt.parse_attribute("1 2")
    with pytest.raises(pyopt.Error, match=r"did you mean 'arith\.addf'"):
        pyopt.op_class("arith.adddf")
