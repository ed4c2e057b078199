"""Reading command lines, pass options and pipelines."""

from __future__ import annotations

from typing import Literal

import pytest

from pyopt import Error, registry
from pyopt.cli.arguments import read_command_line
from pyopt.passes.options import read_options, spell_options
from pyopt.passes.pipeline import Nest, parse_pipeline


def settings(*words):
    return read_command_line(words).settings()


def pipeline(*words):
    line = read_command_line(words)
    return line.pipeline(line.settings().pass_pipeline)


def test_flags_take_upstreams_spellings():
    found = settings("-split-input-file", "in.mlir", "-o", "out", "--verify-each=0", "-mlir-print-local-scope=true")
    assert (found.file, found.output, found.split_input_file) == ("in.mlir", "out", "// -----")
    assert (found.verify_each, found.mlir_print_local_scope, found.mlir_print_op_generic) == (False, True, False)
    assert (
        settings("-mlir-print-elementsattrs-with-hex-if-larger", "-1").mlir_print_elementsattrs_with_hex_if_larger == -1
    )
    assert settings("--", "-odd.mlir").file == "-odd.mlir"


def test_passes_keep_their_order_and_repeats():
    steps = pipeline("-cse", "--canonicalize=top-down=false max-iterations=3", "x.mlir", "--cse")
    assert [(step.name, step.options) for step in steps] == [
        ("cse", {}),
        ("canonicalize", {"top_down": False, "max_iterations": 3}),
        ("cse", {}),
    ]


def test_values_are_converted_and_the_last_one_counts():
    found = settings("--keep-names", "--keep-names=false", "--mlir-elide-elementsattrs-if-larger=7")
    assert (found.keep_names, found.mlir_elide_elementsattrs_if_larger) == (False, 7)
    assert settings("--mlir-print-ir-after=a", "--mlir-print-ir-after", "b").mlir_print_ir_after == ("a", "b")
    assert settings("--verify-diagnostics").verify_diagnostics == "all"


def test_response_files_nest_and_quote(tmp_path):
    (tmp_path / "inner").write_text("--canonicalize='top-down=false max-iterations=2'\n")
    (tmp_path / "outer").write_text(f'--cse\n@{tmp_path}/inner "my file.mlir"')
    line = read_command_line([f"@{tmp_path}/outer"])
    assert line.passes == [("cse", ""), ("canonicalize", "top-down=false max-iterations=2")]
    assert line.files == ["my file.mlir"]
    (tmp_path / "loop").write_text(f"@{tmp_path}/loop")
    with pytest.raises(Error, match="includes itself"):
        read_command_line([f"@{tmp_path}/loop"])


def sample(
    root,
    *,
    on: bool = False,
    size: int = 1,
    ratio: float = 0.5,
    loops: tuple[int, ...] = (),
    names: tuple[str, ...] = (),
    mode: Literal["fast", "exact"] = "fast",
    limit: int | None = None,
    text: str = "",
):
    pass


def test_options_take_their_types_from_the_function():
    options = read_options("p", sample, "on size=-2 ratio=1e-3 loops=2,3 names={a, b} mode=exact limit=4 text='a b'")
    assert options == {
        "on": True,
        "size": -2,
        "ratio": 0.001,
        "loops": (2, 3),
        "names": ("a", "b"),
        "mode": "exact",
        "limit": 4,
        "text": "a b",
    }
    assert read_options("p", sample, spell_options(sample, options)) == options


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("on=maybe", "option on takes true or false, but got 'maybe'"),
        ("size", "option size takes an integer"),
        ("loops=1,x", "option loops takes an integer"),
        ("mode=slow", "takes one of fast, exact"),
        ("sise=1", "no such option sise; did you mean 'size'"),
        ("text='a", "missing closing '"),
        ("text={a", "unbalanced brackets"),
    ],
)
def test_bad_options_are_plain_errors(text, message):
    with pytest.raises(Error, match=message):
        read_options("p", sample, text)


def test_a_pipeline_may_hold_whitespace_and_reads_back_from_its_dump():
    nest = pipeline(
        "--pass-pipeline", " builtin.module (\n func.func( canonicalize {\n top-down=0\n} , cse ),\n cse )\n"
    )
    function, last = nest.steps
    assert (function.anchor, function.steps[0].options, last.name) == ("func.func", {"top_down": False}, "cse")
    assert str(parse_pipeline(str(nest))[0]) == str(nest)


def test_a_named_pipeline_expands(monkeypatch):
    monkeypatch.setitem(registry.PIPELINES, "tidy", "here:tidy")
    load = registry._load

    def tidy(*, rounds: int = 1):
        return ",".join(["func.func(canonicalize),cse"] * rounds)

    monkeypatch.setattr(registry, "_load", lambda target: tidy if target == "here:tidy" else load(target))
    steps = pipeline("--tidy=rounds=2")
    assert [step.anchor if isinstance(step, Nest) else step.name for step in steps] == ["func.func", "cse"] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--canonicalise"], "did you mean '--canonicalize'"),
        (["-split-input-files"], "did you mean '--split-input-file'"),
        (["-o"], "requires a value"),
        (["a.mlir", "b.mlir"], "extra argument"),
        (["--mlir-elide-elementsattrs-if-larger=-1"], "Invalid value"),
        (["--print-syntax=llvm-3"], "Invalid value"),
        (["--cse", "-p", "builtin.module(cse)"], "can't be used with individual pass options"),
        (["-p", "cse"], "wrapped with the anchor operation type"),
        (["-p", "builtin.module(cse"], "is missing"),
        (["-p", "builtin.module(cse))"], "extra closing"),
        (["-p", "builtin.module(cse cse)"], "expected ','"),
        (["-p", "builtin.module(canonicalize{top-down)"], "missing closing '}'"),
        (["-p", "builtin.module(func.func, cse)"], r"write func.func\(...\)"),
        (["-p", "builtin.module(func.fun(cse))"], "did you mean 'func.func'"),
        (["-p", "builtin.module(func(cse))"], "full name"),
        (["-p", "builtin.module(canonicalize(cse))"], "is a pass"),
        (["-p", "builtin.module(func.call(cse))"], "not isolated"),
        (["-p", "builtin.module(func.func(func.func(cse)))"], "never directly inside"),
        (["-p", "builtin.module(css, cse)"], "'css' does not refer to a registered pass"),
        (["-p", "any(" * 5000], "limit of 100"),
    ],
)
def test_mistakes_are_plain_errors(arguments, message):
    with pytest.raises(Error, match=message):
        pipeline(*arguments)
