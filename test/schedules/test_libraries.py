"""Libraries of named sequences, and the options of the interpreter."""

import pytest

import pyopt

OP = "!transform.any_op"
READ = f"{OP} {{transform.readonly}}"
PAYLOAD = 'func.func @a() attributes {transform.target_tag = "first"} { return }\nfunc.func @b() { return }\n'


def schedule(*sequences):
    return f"module attributes {{transform.with_named_sequence}} {{\n{''.join(sequences)}}}\n"


def sequence(name, step, arguments=f"%op: {READ}"):
    return f"transform.named_sequence {name}({arguments}) {{\n{step}\ntransform.yield\n}}\n"


def mark(name):
    return f'transform.annotate %op "mark.{name}" : {OP}'


def call(name):
    return f"transform.include {name} failures(propagate) (%op) : ({OP}) -> ()"


def run(tmp_path, text, *libraries, options=""):
    for number, library in enumerate(libraries):
        (tmp_path / f"{number}.mlir").write_text(library, "utf-8")
    module = pyopt.parse(text)
    preload = f"transform-preload-library{{transform-library-paths={tmp_path}}}"
    pyopt.run_passes(module, f"{preload},transform-interpreter{{{options}}}")
    return module


def marks(op):
    return sorted(name.removeprefix("mark.") for name in op.attributes if name.startswith("mark."))


def test_a_library_defines_what_the_input_and_other_libraries_declare(tmp_path):
    declare = f"transform.named_sequence private {{}}({OP} {{{{transform.readonly}}}})\n".format
    text = schedule(declare("@outer"), sequence("@__transform_main", call("@outer")))
    outer = schedule(declare("@inner"), sequence("@outer", call("@inner")))
    assert marks(run(tmp_path, text, outer, schedule(sequence("@inner", mark("inner"))))) == ["inner"]


def test_private_sequences_of_one_name_stay_apart(tmp_path):
    def library(name):
        return schedule(sequence("private @helper", mark(name)), sequence(f"@{name}", call("@helper")))

    for name in "one", "two":
        assert marks(run(tmp_path, PAYLOAD, library("one"), library("two"), options=f"entry-point={name}")) == [name]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (sequence("@step", ""), "doubly defined symbol @step"),
        ("transform.named_sequence private @step()\n", "mismatching signature"),
        (f"transform.named_sequence private @step({OP} {{transform.consumed}})\n", "mismatching consumption"),
    ],
)
def test_libraries_that_disagree_are_refused(tmp_path, other, message):
    with pytest.raises(pyopt.Error, match=message):
        run(tmp_path, PAYLOAD, schedule(sequence("@step", "")), schedule(other))


def test_a_library_lasts_for_one_pipeline(tmp_path):
    run(tmp_path, PAYLOAD, schedule(sequence("@__transform_main", "")))
    with pytest.raises(pyopt.Error, match="could not find a nested named sequence with name: __transform_main"):
        pyopt.run_passes(pyopt.parse(PAYLOAD), "transform-interpreter")


def test_a_missing_library_is_named(tmp_path):
    with pytest.raises(pyopt.Error, match=r"failed to open transform file .*none\.mlir"):
        pyopt.run_passes(
            pyopt.parse(PAYLOAD), f"transform-preload-library{{transform-library-paths={tmp_path}/none.mlir}}"
        )


def test_the_root_is_the_op_with_the_tag(tmp_path):
    text = PAYLOAD + schedule(sequence("@__transform_main", mark("root")))
    module = run(tmp_path, text, options="debug-payload-root-tag=first")
    assert [marks(op) for op in (module, *module.body.ops[:2])] == [[], ["root"], []]


def test_later_arguments_are_bound_to_ops_and_numbers(tmp_path):
    arguments = f"%root: {OP}, %op: {OP}, %n: !transform.param<i64>"
    step = f'transform.annotate %op "n" = %n : {OP}, !transform.param<i64>'
    text = PAYLOAD + schedule(sequence("@__transform_main", step, arguments))
    module = run(tmp_path, text, options="debug-bind-trailing-args=func.func,#7;8")
    assert [op.attributes["n"].value for op in module.body.ops[:2]] == [7, 8]
    with pytest.raises(pyopt.Error, match="expects 2 extra value bindings, but 0 were provided"):
        run(tmp_path, text)
