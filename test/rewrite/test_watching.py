"""Listeners, instruments, and what the driver says of a pattern that goes wrong."""

import threading

import pytest

import pyopt
from pyopt import registry
from pyopt.rewrite.driver import apply_once

AddI, MulI, SubI = map(pyopt.op_class, ["arith.addi", "arith.muli", "arith.subi"])
SUM = "func.func @f(%x: i32, %y: i32) -> i32 {\n  %r = arith.addi %x, %y : i32\n  return %r : i32\n}"


def turn(name, old, new, type=None):
    def rewrite(op, rewriter):
        rewriter.replace(op, new(op.operands, [type or op.result.type]))
        return True

    rewrite.__name__ = name
    return pyopt.pattern(old)(rewrite)


@pytest.fixture
def as_pass(monkeypatch):
    def register(*patterns):
        monkeypatch.setitem(registry.PASSES, "mine", lambda root: pyopt.apply_greedily(root, patterns))
        return "mine"

    return register


class Events(pyopt.Instrument):
    def __init__(self):
        self.heard = []

    def replaced(self, op, values):
        self.heard.append(("replaced", op.name, values[0].producer.name))

    def erased(self, op):
        self.heard.append(("erased", op.name))

    def rewritten(self, name, op):
        self.heard.append(("rewritten", name))


def test_an_instrument_hears_its_own_run_and_no_other(as_pass):
    events, pipeline = Events(), as_pass(turn("to_product", AddI, MulI))
    pyopt.run_passes(pyopt.parse(SUM), pipeline, instruments=[events])
    pyopt.run_passes(pyopt.parse(SUM), pipeline)
    expected = [("replaced", "arith.addi", "arith.muli"), ("erased", "arith.addi"), ("rewritten", "to_product")]
    assert events.heard == expected


def test_a_listener_does_not_hear_another_thread():
    events, module = Events(), pyopt.parse(SUM)
    with pyopt.listening(events):
        thread = threading.Thread(target=pyopt.apply_greedily, args=[module, [turn("to_product", AddI, MulI)]])
        thread.start()
        thread.join()
    assert "arith.muli" in str(module)
    assert events.heard == []


def test_the_commands_instruments_work_from_python(as_pass, capsys):
    timing, statistics = pyopt.Timing(), pyopt.Statistics()
    instruments = [pyopt.PrintIR(after="cse"), pyopt.Trace(), timing, statistics]
    pyopt.run_passes(pyopt.parse(SUM), f"{as_pass(turn('to_product', AddI, MulI))}, cse", instruments=instruments)
    errors = capsys.readouterr().err
    assert errors.count("IR Dump") == errors.count("IR Dump After CSE") == 1
    assert "to_product on 'arith.addi' at <string>:2:8\n  ** Insert  : 'arith.muli'\n" in errors
    assert "** Replace : 'arith.addi' with 'arith.muli'" in errors
    assert "(S) 1 to_product" in statistics.report()
    assert "%)  CSE" in timing.report()


def test_semantics_are_verified_from_python(as_pass):
    pyopt.run_passes(pyopt.parse(SUM), "canonicalize", verify_semantics=True)
    with pytest.raises(pyopt.Error, match="pass 'mine' changed what @f computes") as caught:
        pyopt.run_passes(pyopt.parse(SUM), as_pass(turn("to_product", AddI, MulI)), verify_semantics=True)
    assert any("'to_product'" in message for message, _ in caught.value.notes)


@pytest.mark.parametrize("driver", [pyopt.apply_greedily, apply_once])
def test_an_invalid_op_names_the_pattern_that_built_it(as_pass, driver):
    widen, module = turn("widen", AddI, MulI, pyopt.parse_type("i64")), pyopt.parse(SUM)
    driver(module, [widen])
    with pytest.raises(pyopt.Error, match="built or changed by pattern 'widen'"):
        pyopt.verify(module)
    with pytest.raises(Exception, match=r"pass 'mine' left invalid IR: .* pattern 'widen'"):
        pyopt.run_passes(pyopt.parse(SUM), as_pass(widen))


def test_also_when_a_fold_trips_over_it_first():
    @pyopt.pattern(AddI)
    def drop_an_operand(op, rewriter):
        rewriter.replace(op, SubI(op.operands[:1], op.result_types))
        return True

    with pytest.raises(Exception, match="fold failed") as caught:
        pyopt.apply_greedily(pyopt.parse(SUM), [drop_an_operand])
    assert "pattern 'drop_an_operand'" in str(caught.value.__cause__)


def test_patterns_that_never_stop_are_stopped_and_named():
    with pytest.raises(pyopt.Error, match="2:8: error: pattern 'again' never stops"):
        pyopt.apply_greedily(pyopt.parse(SUM), [turn("again", AddI, AddI)])
    with pytest.raises(pyopt.Error, match="'back', 'forth' never stop"):
        pyopt.apply_greedily(pyopt.parse(SUM), [turn("forth", AddI, MulI), turn("back", MulI, AddI)])


def test_so_is_one_that_claims_a_change_when_iterations_have_no_limit():
    @pyopt.pattern(AddI)
    def boast(op, rewriter):
        return True

    assert not pyopt.apply_greedily(pyopt.parse(SUM), [boast])
    with pytest.raises(pyopt.Error, match="pattern 'boast' never stops"):
        pyopt.apply_greedily(pyopt.parse(SUM), [boast], max_iterations=-1)


def test_a_pattern_with_much_to_do_is_not_stopped():
    @pyopt.pattern(AddI)
    def unroll(op, rewriter):
        value = op.lhs
        for _ in range(8000):
            value = rewriter.add(SubI([value, op.rhs], op.result_types))
        rewriter.replace(op, value)
        return True

    assert pyopt.apply_greedily(pyopt.parse(SUM), [unroll, turn("to_product", SubI, MulI)])
