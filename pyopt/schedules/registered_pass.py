"""`transform.apply_registered_pass`: runs any of pyopt's passes on a part of the payload."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from pyopt import registry
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, FloatAttr, IntegerAttr, StringAttr
from pyopt.ir.traits import Trait
from pyopt.passes.pipeline import parse_flag, run_pipeline
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, TransformOp
from pyopt.schedules.cleanup import refuse_own_schedule
from pyopt.schedules.state import State
from pyopt.schedules.types import A_PARAM, AN_OP_HANDLE, ParamOperand, Results
from pyopt.support.diagnostics import Error, emit
from pyopt.support.spelling import quote
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

Written: TypeAlias = "Attribute | Token | list[Written]"


class ApplyPass(TransformOp, name="transform.apply_registered_pass"):
    syntax = GRAMMAR.rule("apply_pass_op")
    format = "$pass_name{ with options = $settings(options, params)} to $target $attributes : $signature"
    consumes = ("target",)
    reports_lost_handles = False
    target, params = field.operand(AN_OP_HANDLE), field.operands(A_PARAM)
    transformed = field.result(AN_OP_HANDLE)
    pass_name = field.string()
    options = field.attribute(DictionaryAttr, default=DictionaryAttr({}))

    @classmethod
    def read_settings(cls, p: Parser, pairs: list[tuple[str, Written]] | None) -> tuple[Attribute, list[Token]]:
        params: list[Token] = []

        def attribute(written: Written) -> Attribute:
            if isinstance(written, list):
                return ArrayAttr(map(attribute, written))
            if isinstance(written, ParamOperand):
                raise p.op_error(
                    "the param_operand attribute is a marker reserved for indicating a value will be passed via params "
                    "and is only used in the generic print format"
                )
            if isinstance(written, Attribute):
                return written
            params.append(written)
            return ParamOperand(IntegerAttr(len(params) - 1))

        options = {name: attribute(value) for name, value in pairs or ()}
        if len(options) != len(pairs or ()):
            raise p.op_error("duplicate keys found in options dictionary")
        return DictionaryAttr(options), params

    def write_settings(self, p: Printer) -> str:
        def spell(value: Attribute) -> str:
            if isinstance(value, ArrayAttr):
                return f"[{', '.join(map(spell, value.items))}]"
            return p.value(self.params[value.index.value]) if isinstance(value, ParamOperand) else p.attribute(value)

        return f"{{{', '.join([f'{quote(name)} = {spell(value)}' for name, value in self.options.items])}}}"

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        name = self.pass_name.value
        if registry.find_pass(name) is None:
            raise self.plain_error(f"unknown pass or pass pipeline: {name}")
        options = [f"{option}={self._text(value, state)}" for option, value in self.options.items]
        try:
            steps = parse_flag(name, " ".join(options))
        except Error as fault:
            emit("error", self.plain_error(fault.message))
            raise self.plain_error(f"failed to add pass or pass pipeline to pipeline: {name}") from None
        targets = state.ops(self.target)
        for target in targets:
            refuse_own_schedule(self, target)
            try:
                if not target.traits & Trait.ISOLATED:
                    raise target.error("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'")
                run_pipeline(target, steps)
            except Error as fault:
                emit("error", fault)
                raise self.silenceable("pass pipeline failed").note("target op", target.place()) from None
        return [targets]

    def _text(self, value: Attribute, state: State) -> str:
        """The value as it would stand on the command line."""
        if isinstance(value, (ArrayAttr, ParamOperand)):
            items = value.items if isinstance(value, ArrayAttr) else state.params(self.params[value.index.value])
            return ",".join([self._text(item, state) for item in items])
        if isinstance(value, (StringAttr, FloatAttr)):
            return str(value.value)
        return value.literal if isinstance(value, IntegerAttr) else str(value)

    def verify(self) -> None:
        unused = set(range(len(self.params)))
        for index in _param_indices(ArrayAttr(self.options.entries.values())):
            if not 0 <= index < len(self.params):
                raise self.error(
                    f"dynamic option index {index} is out of bounds for the number of dynamic options: "
                    f"{len(self.params)}"
                )
            if index not in unused:
                raise self.error(f"dynamic option index {index} is already used in options")
            unused.remove(index)
        if unused:
            raise self.error("a param operand does not have a corresponding param_operand attr in the options dict")


def _param_indices(value: Attribute) -> Iterator[int]:
    if isinstance(value, ParamOperand):
        yield value.index.value
    for item in value.items if isinstance(value, ArrayAttr) else ():
        yield from _param_indices(item)
