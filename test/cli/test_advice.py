"""What the command says of things that belong to other tools: their passes, their flags and their bytecode."""

import pytest

from pyopt import Error, registry
from pyopt.cli.arguments import read_command_line
from pyopt.cli.expectations import mismatches
from pyopt.support.diagnostics import Source
from pyopt.syntax.sources import read_source


def refusal(*words):
    line = read_command_line(words)
    with pytest.raises(Error) as caught:
        line.pipeline(line.settings().pass_pipeline)
    return caught.value.message


@pytest.mark.parametrize("name", ["convert-func-to-llvm", "gpu-lower-to-nvvm-pipeline", "emit-bytecode", "irdl-file"])
def test_a_real_flag_is_said_to_be_lacking(name):
    assert f"pyopt lacks mlir-opt's '--{name}'" in refusal(f"-{name}=x")
    assert f"| mlir-opt --{name} |" in refusal(f"--{name}")


def test_so_is_a_pass_in_a_pipeline_or_one_of_iree():
    assert "pyopt lacks mlir-opt's '--convert-func-to-llvm'" in refusal("-p", "builtin.module(convert-func-to-llvm)")
    assert "| iree-opt --iree-vm-conversion |" in refusal("--iree-vm-conversion")


def test_a_slip_is_still_a_slip():
    assert "did you mean '--canonicalize'" in refusal("--canonicalise")
    assert "did you mean '--iree-global-opt-raise-special-ops'" in refusal("--iree-global-opt-raise-special-op")


def test_a_pass_that_pyopt_gains_is_no_longer_lacking(monkeypatch):
    monkeypatch.setitem(registry.PASSES, "convert-func-to-llvm", lambda root: None)
    assert read_command_line(["--convert-func-to-llvm"]).pipeline(None)[0].name == "convert-func-to-llvm"


def bytecode(producer, *dialects):
    """A header, a dialect section and a string section. A small number n is the byte 2n + 1."""

    def numbers(*values):
        return bytes(2 * value + 1 for value in values)

    strings = [name.encode() + b"\0" for name in (*dialects, "torch")]  # The last is no dialect's name.
    names = numbers(len(dialects), *[2 * position for position in range(len(dialects))])
    table = numbers(len(strings), *map(len, reversed(strings))) + b"".join(strings)
    sections = b"\1" + numbers(len(names)) + names + b"\0" + numbers(len(table)) + table
    return b"ML\xefR" + numbers(6) + producer.encode() + b"\0" + sections


def advice(tmp_path, data):
    (tmp_path / "in.mlirbc").write_bytes(data)
    with pytest.raises(Error, match="MLIR bytecode") as caught:
        read_source(str(tmp_path / "in.mlirbc"))
    return caught.value.message


@pytest.mark.parametrize(
    ("producer", "dialects", "command"),
    [
        ("MLIR22.1.8", ["builtin", "func"], "with: mlir-opt "),
        ("MLIR22.0.0git", ["builtin", "torch"], "with: torch-mlir-opt "),
        ("MLIR24.0.0git", ["builtin", "util"], "with: iree-opt "),
        ("MLIR24.0.0git", ["builtin", "linalg"], "with the tool that wrote it"),
        ("StableHLO_v1.9.0", ["vhlo"], "with: stablehlo-translate --deserialize "),
    ],
)
def test_bytecode_names_its_writer(tmp_path, producer, dialects, command):
    message = advice(tmp_path, bytecode(producer, *dialects))
    assert producer in message
    assert command in message


def test_bytecode_that_is_cut_short_still_gets_advice(tmp_path):
    whole = bytecode("MLIR24.0.0git", "builtin", "util")
    for size in range(4, len(whole)):
        assert "convert it with" in advice(tmp_path, whole[:size])


@pytest.mark.parametrize(
    ("regex", "matching", "other"),
    [
        ("[[:alnum:]]", "7", "_"),
        ("[[:alpha:]_]", "_", "7"),
        ("[[:blank:]]", "\t", "\n"),
        ("[[:cntrl:]]", "\x7f", " "),
        ("[^[:digit:]]", "a", "7"),
        ("[[:graph:]]", "~", " "),
        ("[[:lower:][:upper:]]+", "aZ", "a7"),
        ("[[:print:]]", " ", "\t"),
        ("[[:punct:]]+", "[\\]^-", "a"),
        ("[[:space:]]", "\n", "a"),
        ("0x[[:xdigit:]]+", "0xfF9", "0xg"),
        ("[][]", "[", "a"),
        (r"\[[a-c]\]", "[b]", "[d]"),
    ],
)
def test_posix_classes_in_expected_errors(regex, matching, other):
    source = Source(f"// expected-error-re {{{{<{{{{{regex}}}}}>}}}}")
    assert mismatches(source, [("error", Error(f"<{matching}>", source.place(0)))], False) == []
    assert mismatches(source, [("error", Error(f"<{other}>", source.place(0)))], False)
